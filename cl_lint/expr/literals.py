"""The values of integer and character constants."""

import re

_INTEGER = re.compile(
    r"(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|(0[0-7]*)|([1-9][0-9]*))"
    r"([uU](?:ll|LL|[lL])?|(?:ll|LL|[lL])[uU]?)?"
)
_FLOAT = re.compile(r"[0-9]*\.|[0-9]+[eE][-+]?[0-9]|0[xX][0-9a-fA-F]*[.pP]")
_CHARACTER = re.compile(r"\\x([0-9a-fA-F]+)|\\([0-7]{1,3})|\\(.)|(.)")
_ESCAPES = {"a": 7, "b": 8, "e": 27, "f": 12, "n": 10, "r": 13, "t": 9, "v": 11}


def integer(token: str) -> tuple[int, bool]:
    """The value, and whether it is unsigned. Raises ValueError with the reason."""
    match = _INTEGER.fullmatch(token)
    shown = token if len(token) < 40 else token[:30] + "..."
    if match is None:
        if _FLOAT.match(token):
            raise ValueError(f"{shown} is a floating-point number, and guards take only integers")
        raise ValueError(f"{shown} is not a valid integer")
    digits, base = next(pair for pair in zip(match.groups(), (16, 2, 8, 10), strict=False) if pair[0])
    digits = digits.lstrip("0") or "0"
    if len(digits) > 64 or (value := int(digits, base)) >> 64:
        raise ValueError(f"{shown} does not fit in 64 bits")
    return value, "u" in (match[5] or "").lower() or value >> 63 > 0


def character(token: str) -> int:
    """OpenCL's char is signed; several characters pack into an int, as in gcc and clang."""
    codes: list[int] = []
    for hexadecimal, octal, escape, plain in _CHARACTER.findall(token[token.index("'") + 1 : -1]):
        if hexadecimal or octal:
            codes.append(int(hexadecimal, 16) if hexadecimal else int(octal, 8))
        elif escape:
            codes.append(_ESCAPES.get(escape, ord(escape)))
        else:
            codes += [ord(plain)] if token[0] == "L" else plain.encode("utf-8", "replace")
    if not codes:
        raise ValueError("'' is an empty character constant")
    if token[0] == "L":
        return codes[-1] & 0x7FFFFFFF
    return int.from_bytes(
        bytes(code & 0xFF for code in codes[-4:]).rjust(4 if len(codes) > 1 else 0, b"\0"), "big", signed=True
    )
