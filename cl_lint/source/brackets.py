"""Bracket matching."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from cl_lint.source.tokens import QUOTE, QUOTED

NESTING = {"(": 1, ")": -1}  # what a token adds to the depth of parentheses
PARTNER = {"(": ")", "[": "]", "{": "}", ")": "(", "]": "[", "}": "{"}
OPENERS = "([{"

_Item = TypeVar("_Item")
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
    return "".join(match(deep, closes)[1])


def unpaired_offsets(text: str) -> list[int]:
    """Where the characters of `unpaired(text)` stand."""
    return _match(text, 0, len(text))[1]


def pairs(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The offsets of the pairs in a stretch, in the order in which they close."""
    return _match(text, start, end)[0]


def closes(opener: str, closer: str) -> bool:
    return opener in OPENERS and closer == PARTNER[opener]


def match(
    items: Iterable[_Item], pair: Callable[[_Item, _Item], bool]
) -> tuple[list[tuple[_Item, _Item]], list[_Item]]:
    """Match with a stack: the pairs in the order in which they close, and the items left over."""
    paired = []
    left: list[_Item] = []
    for item in items:
        if left and pair(left[-1], item):
            paired.append((left.pop(), item))
        else:
            left.append(item)
    return paired, left


def _match(text: str, start: int, end: int) -> tuple[list[tuple[int, int]], list[int]]:
    offsets = (found.start() for found in _BRACKET.finditer(text, start, end) if found[0] in PARTNER)
    return match(offsets, lambda first, second: closes(text[first], text[second]))
