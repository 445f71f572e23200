"""Colour one line of OpenCL C. pygments has no lexer for it, so this extends C's."""

from collections.abc import Iterator
from typing import Any

import pygments
from pygments.formatters.terminal import TerminalFormatter
from pygments.lexers.c_cpp import CLexer
from pygments.token import Comment, Keyword, Name

from cl_lint.devices import opencl

_QUALIFIERS = ("kernel", "global", "local", "constant", "private", "read_only", "write_only", "read_write")
_KEYWORDS = frozenset(["defined", *_QUALIFIERS, *(f"__{word}" for word in _QUALIFIERS)])


class OpenCLLexer(CLexer):
    """Also colours the inside of a directive, which CLexer leaves as one comment."""

    name = "OpenCL C"

    def get_tokens_unprocessed(self, text: str, stack: Any = ("root",)) -> Iterator[tuple[int, Any, str]]:
        start = 0
        if text.lstrip().startswith("#"):
            rest = text.lstrip()[1:].lstrip()
            start = len(text) - len(rest.lstrip("abcdefghijklmnopqrstuvwxyz"))
            yield 0, Comment.Preproc, text[:start]
        for index, kind, value in super().get_tokens_unprocessed(text[start:], stack):
            if kind in Name and (value in _KEYWORDS or value in opencl.TYPE_NAMES):
                kind = Keyword if value in _KEYWORDS else Keyword.Type
            yield start + index, kind, value


_LEXER, _FORMATTER = OpenCLLexer(stripnl=False), TerminalFormatter(bg="dark")


def highlight(line: str) -> str:
    return pygments.highlight(line, _LEXER, _FORMATTER).replace("\n", "")
