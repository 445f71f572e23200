"""A kernel in a host's string, as a file of its own.

Its address is the host's path with a name: `ops.py#BLUR.cl`, or `.clh` for a fragment. Its text is the host's
lines, with each character at its line and column. What the string does not hold is replaced by a private-use
character, which `Source` drops as it drops a splice, and shows again in an excerpt:

    "int a;\\n"      the quotes and the backslash are hidden, and the `n` is a `NEWLINE`
"""

import re

NEWLINE, BLANK = "\ue000", "\ue001"  # the letter of an escape
JOIN = "\ue002"  # before a line end of the host's that the string does not hold
TEMPLATE = "\ue003"  # ends a text that is no code until the host has completed it
_FIRST_HIDDEN = 0xF0000
_HIDDEN = f"\U000f0000-\U000fffff{TEMPLATE}"
DROPPED = re.compile(rf"\\[ \t{_HIDDEN}]*[\n{NEWLINE}]|(?:[{_HIDDEN}]|{JOIN}\n)+")
_SHOWN = {NEWLINE: "n", BLANK: "t", JOIN: "", TEMPLATE: ""}
_PRIVATE = re.compile(f"[{_HIDDEN}{NEWLINE}-{JOIN}]")
_ADDRESS = re.compile(r"(.*\.\w+)#(\w+\.clh?)", re.DOTALL)


def split_address(path: str) -> tuple[str, str]:
    """The host's path and the literal's name, or any other path and no name."""
    found = _ADDRESS.fullmatch(path) if "#" in path else None
    return (found[1], found[2]) if found else (path, "")


def hidden(char: str) -> str:
    return chr(_FIRST_HIDDEN + min(ord(char), 0xFFFD))


def shown(text: str) -> str:
    """The text as the host file has it."""
    return _PRIVATE.sub(
        lambda it: _SHOWN[it[0]] if it[0] in _SHOWN else chr(ord(it[0]) - _FIRST_HIDDEN), text
    )
