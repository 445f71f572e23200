"""One file's text and directives. Offsets count in the spliced text; `position` maps them back."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.source import comments, literal_text
from cl_lint.source.paths import identity
from cl_lint.source.tokens import IDENTIFIER, without_digraphs, words_in

_SPLICE = re.compile(r"\\[ \t]*\n")
_DIRECTIVE = re.compile(r"\n[^\S\n]*(#)[^\S\n]*(\w*)[^\S\n]*([^\n]*)")
_STRING_START = re.compile(r'^[^"\n]*=[ \t]*"[ \t]*$', re.MULTILINE)
_CONFLICT = re.compile(r"\n(<<<<<<<|>>>>>>>)(?: [^\n]*)?(?=\n|\Z)")
# Blanks to a compiler, or marks that editors and joined files leave behind.
_INVISIBLE = ("\0", "\ufeff", "\x1a")

Position = tuple[int, int]


class Span(NamedTuple):
    """A stretch of a file's spliced text."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def text(self) -> str:
        return self.source.code[self.start : self.end]

    def holds(self, other: Span) -> bool:
        """Whether the other starts in it."""
        return self.source is other.source and self.start <= other.start < self.end

    @property
    def directives(self) -> list[Directive]:
        """The directives that start in this span, at any depth."""
        every = self.source.directives
        first, last = (bisect_left(every, at, key=lambda found: found.start) for at in self[1:])
        return every[first:last]


class Directive:
    """A `#name text` line. `text` has its comments blanked and starts at `text_start`."""

    __slots__ = ("end", "name", "name_start", "parsed", "source", "start", "text", "text_start")

    def __init__(self, source: Source, match: re.Match[str]) -> None:
        # The match was made with one newline in front.
        self.source = source
        self.start = match.start(1) - 1
        self.name: str = match[2]
        self.name_start = match.start(2) - 1
        self.text: str = match[3].rstrip()
        self.text_start = match.start(3) - 1
        self.end = self.text_start + len(self.text) if self.text else self.name_start + len(self.name)
        self.parsed: object = None  # kept here by `definition_of`

    @classmethod
    def implied_include(cls, source: Source) -> Directive:
        """The `#include` of a prelude, which is not written: it takes up no room at the file's start."""
        match = _DIRECTIVE.match("\n#")
        assert match is not None
        directive = cls(source, match)
        directive.name, directive.name_start, directive.text_start, directive.end = "include", 0, 0, 0
        return directive

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)

    @property
    def head(self) -> Span:
        """The `#` and the name."""
        return Span(self.source, self.start, self.name_start + len(self.name))

    @property
    def body(self) -> Span:
        """The text, or the whole directive if it has none."""
        return self.part(0, len(self.text)) if self.text else self.span

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def macro(self) -> str | None:
        """The name that it defines or undefines."""
        name = IDENTIFIER.match(self.text) if self.name in ("define", "undef") else None
        return name[0] if name else None

    def part(self, start: int, end: int) -> Span:
        return Span(self.source, self.text_start + start, self.text_start + end)


class Splice(NamedTuple):
    """A backslash and newline that were removed at `offset`, with `blanks` blanks between them."""

    offset: int
    blanks: int


class Source:
    """A file after C's first three translation phases.

    `text` has `\\n` line ends, `spliced` has its lines joined too, and `code` has its comments blanked and
    its digraphs replaced. If it `is_literal`, a string of a host's, `spliced` is what the string holds.
    """

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        for char in _INVISIBLE:
            if char in text:
                text = text.replace(char, " ")
        self.text = text
        self.splices: list[Splice] = []
        self._removed = [0]
        self.is_literal = bool(literal_text.split_address(path)[1])
        dropped = literal_text.DROPPED if self.is_literal else _SPLICE
        for match in dropped.finditer(text):
            start, end = match.span()
            self.splices.append(Splice(start - self._removed[-1], sum(map(match[0].count, " \t"))))
            self._removed.append(self._removed[-1] + end - start)
        self.spliced = dropped.sub("", text) if self.splices else text
        if self.is_literal:
            self.spliced = self.spliced.replace(literal_text.NEWLINE, "\n").replace(literal_text.BLANK, " ")
        self.code, self.comments, self.unclosed_comment, self.wrapped = comments.clean(self.spliced)
        self.code = without_digraphs(self.code)
        self.directives: list[Directive] = []
        for match in _DIRECTIVE.finditer("\n" + self.code):
            if len(self.directives) == limits.FILE_DIRECTIVES:
                raise LimitError(f"has more than the limit of {limits.FILE_DIRECTIVES:,} directives")
            self.directives.append(Directive(self, match))

    @cached_property
    def includes(self) -> list[Directive]:
        return [
            directive
            for directive in self.directives
            if directive.name in ("include", "include_next", "import")
        ]

    @cached_property
    def conflicts(self) -> list[Span]:
        """The first marker of each merge conflict."""
        found = []
        inside = False
        for match in _CONFLICT.finditer("\n" + self.code):
            opens = match[1].startswith("<")
            if opens or not inside:
                found.append(Span(self, match.start(), match.start() + len(match[0].strip())))
            inside = opens
        return found

    @cached_property
    def string_starts(self) -> list[int]:
        """Where a line that ends in `= "` opens a kernel that a host template holds as a plain string."""
        return [match.start() for match in _STRING_START.finditer(self.code)]

    @property
    def is_template(self) -> bool:
        """Whether the file is a string that the host completes in ways that no macro can stand for."""
        return self.text.endswith(literal_text.TEMPLATE)

    @cached_property
    def identity(self) -> str:
        return identity(self.path)

    @cached_property
    def words(self) -> set[bytes]:
        """The names and numbers outside comments."""
        return words_in(self.code.encode("utf-8", "replace"))

    @cached_property
    def lines(self) -> list[str]:
        return (literal_text.shown(self.text) if self.is_literal else self.text).split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def position(self, offset: int) -> Position:
        """The line and column, from 1, of the character at `offset`."""
        joined = bisect_right(self.splices, offset, key=lambda splice: splice.offset)
        return self._locate(offset + self._removed[joined])

    def offset(self, line: int, column: int = 1) -> int:
        """The inverse of `position`."""
        return bisect_left(range(len(self.code)), (line, column), key=self.position)

    def compiler_position(self, offset: int) -> Position:
        """The line and the column in bytes that a compiler gives an offset. A literal is `spliced`."""
        if self.is_literal:
            lines = self.spliced[:offset].split("\n")
            return len(lines), len(lines[-1].encode("utf-8", "replace")) + 1
        line, column = self.position(offset)
        return line, len(self.lines[line - 1][: column - 1].encode("utf-8", "replace")) + 1

    def range(self, start: int, end: int) -> tuple[Position, Position]:
        """The positions of a span's first character and just after its last."""
        first = self.position(start)
        if end <= start:
            return first, first
        line, column = self.position(end - 1)
        return first, (line, column + 1)

    def backslash(self, index: int) -> Position:
        """Where the backslash of the splice with this index stands."""
        return self._locate(self.splices[index].offset + self._removed[index])

    def logical_line(self, offset: int) -> Span:
        """The whole line around `offset`, with its continuations."""
        end = self.code.find("\n", offset)
        return Span(self, self.code.rfind("\n", 0, offset) + 1, len(self.code) if end < 0 else end)

    def _locate(self, offset: int) -> Position:
        line = min(bisect_right(self._line_starts, offset), len(self.lines))
        return line, offset - self._line_starts[line - 1] + 1
