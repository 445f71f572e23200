"""The brackets that a stretch of code leaves unpaired."""

import re

from cl_lint.source.tokens import QUOTE, QUOTED

PARTNER = {"(": ")", "[": "]", "{": "}", ")": "(", "]": "[", "}": "{"}
OPENERS = "([{"

_OTHER_BYTES = bytes(byte for byte in range(256) if chr(byte) not in PARTNER)
_BRACKET = re.compile(rf"{QUOTE}|[()\[\]{{}}]")


def unpaired(text: str) -> str:
    """What is left when every pair is struck out. Runs at C speed on ordinary nesting."""
    if '"' in text or "'" in text:
        text = QUOTED.sub("", text)
    left = text.encode("ascii", "ignore").translate(None, _OTHER_BYTES)
    for _ in range(16):
        shorter = left.replace(b"()", b"").replace(b"[]", b"").replace(b"{}", b"")
        if len(shorter) == len(left):
            return left.decode()
        left = shorter
    deep = left.decode()
    return "".join(deep[offset] for offset in unpaired_offsets(deep))


def unpaired_offsets(text: str) -> list[int]:
    """Where the characters of `unpaired(text)` stand."""
    return _match(text, 0, len(text))[1]


def pairs(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The offsets of the pairs in a stretch, in the order in which they close."""
    return _match(text, start, end)[0]


def _match(text: str, start: int, end: int) -> tuple[list[tuple[int, int]], list[int]]:
    paired = []
    left: list[int] = []
    for match in _BRACKET.finditer(text, start, end):
        char = match[0]
        if char not in PARTNER:
            continue
        if char not in OPENERS and left and text[left[-1]] == PARTNER[char]:
            paired.append((left.pop(), match.start()))
        else:
            left.append(match.start())
    return paired, left
