"""Tokens in the shape that pcpp expects, cut by C's rules: its own lexer splits numbers such as `2D`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from cl_lint.errors import ExpansionError
from cl_lint.source import tokens
from cl_lint.source.file import Source

NAME = "CPP_ID"
SPACE = "CPP_WS"
PASTE = "CPP_DPOUND"
OTHER = "OTHER"
# A name that was looked up and is no macro, and one that may never expand again (C99 6.10.3.4).
SCANNED = "SCANNED"
PAINTED = "PAINTED"

_PIECE = re.compile(rf"(\s+)|(?!L['\"])({tokens.NAME})|{tokens.TOKEN.pattern}")


class Token:
    """`source` and `lineno` (an offset in it) are set on tokens that come straight from a file."""

    __slots__ = ("lineno", "source", "type", "value")

    def __init__(self, kind: str, value: str, source: Source | None = None, offset: int = 0) -> None:
        self.type = kind
        self.value = value
        self.source = source
        self.lineno = offset

    def __copy__(self) -> Token:
        return Token(self.type, self.value, self.source, self.lineno)


def tokenize(text: str, source: Source | None = None, offset: int = 0) -> list[Token]:
    kinds = (OTHER, SPACE, NAME)
    return [Token(kinds[m.lastindex or 0], m[0], source, offset + m.start()) for m in _PIECE.finditer(text)]


def join(parts: Iterable[Token]) -> str:
    """Text that reads back as the same tokens."""
    pieces = []
    last = " "
    for token in parts:
        if token.type != SPACE and not last.isspace() and _would_merge(last, token.value):
            pieces.append(" ")
        pieces.append(token.value)
        last = token.value
    return "".join(pieces)


def _would_merge(left: str, right: str) -> bool:
    if left in "()[]{},;" or right in "()[]{},;":
        return False
    return left + right[0] in ("//", "/*", "..") or tokens.split(left + right) != [left, right]


class PasteLexer:
    """What pcpp calls to classify the result of `##`."""

    def __init__(self) -> None:
        self._pending: list[Token] = []
        self.results: list[str] = []

    def clone(self) -> PasteLexer:
        return self

    def input(self, text: str) -> None:
        self._pending = tokenize(text) or [Token(OTHER, "")]
        if len(self._pending) > 1:
            raise ExpansionError(f"pasting gives `{text[:60]}`, which is not one token")
        self.results.append(text)

    def token(self) -> Token | None:
        return self._pending.pop() if self._pending else None
