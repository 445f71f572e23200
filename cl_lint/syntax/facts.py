"""What a scan learns of one file: declarations, and the uses and calls that it cannot settle alone."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.brackets import NESTING
from cl_lint.source.definition import Definition
from cl_lint.source.file import Source, Span
from cl_lint.symbolic.macro_table import State
from cl_lint.syntax import stream


class Site(NamedTuple):
    """A token of a stretch of code, by its number. What a macro brings in stands at the macro's name."""

    code: Span
    token: int

    @property
    def span(self) -> Span:
        source, start, end = self.code
        found = next(islice(stream.TOKEN.finditer(source.code, start, end), self.token, None), None)
        return Span(source, *found.span()) if found else Span(source, end, end)

    @property
    def order(self) -> tuple[int, int]:
        return self.code.start, self.token

    def find(self, name: str) -> Span:
        """The name itself if it is among the arguments of the macro that stands here, else this token."""
        first = self.span
        source, depth = first.source, 0
        for found in stream.TOKEN.finditer(source.code, first.end, self.code.end):
            depth += NESTING.get(found[0], 0)
            if depth <= 0 or first.text == name:
                break
            if found[0] == name:
                return Span(source, *found.span())
        return first


class NameKind(str, Enum):
    """What a name must be, going by the tokens around it."""

    VALUE = "value"
    FUNCTION = "function"
    TYPE = "type"
    FILLER = "filler"  # a qualifier, some parameters or arguments, or whole statements


class Count(NamedTuple):
    """The length of a list: `fixed`, and one more for each of `varying` that holds."""

    fixed: int
    varying: tuple[Cond, ...] = ()


class Signature(NamedTuple):
    """A function's parameters in the builds where `when` holds. They are not known where `unknown` does."""

    when: Cond
    site: Site
    start: Site
    parameters: Count
    unknown: Cond


class Declaration(NamedTuple):
    """A declaration. `start` is where its function, or whatever else holds it at file scope, begins.

    `specifiers` are the qualifiers and types before it in any build, after expansion. A guess has None.
    """

    when: Cond
    site: Site
    start: Site
    specifiers: tuple[str, ...] | None

    def in_function_of(self, use: Use) -> bool:
        if self.site.code.source is not use.start.code.source:
            return False
        return self.start == use.start or use.start.order <= self.site.order <= use.site.order


class Use(NamedTuple):
    """A use that builds have `when`, and that no local declaration serves where `missing` holds.

    Where `unknown` holds, code that could not be read may declare or drop it. Where `doubted` holds, one
    of the host's macros may declare it as a variable. `place` is the presence condition of the line, which
    is wider than `when` if a macro brings the name. `macro` is its state in the table.
    """

    name: str
    role: NameKind
    when: Cond
    missing: Cond
    unknown: Cond
    doubted: Cond
    place: Cond
    site: Site
    start: Site
    macro: State

    @property
    def is_written(self) -> bool:
        """Whether the use's file spells the name. If not, it comes from a header's macro or from `##`."""
        return self.name.encode("utf-8", "replace") in self.site.code.source.words


class Call(NamedTuple):
    """A call of a function, or a call of a `macro` that is known to be wrong."""

    name: str
    arguments: Count
    when: Cond
    place: Cond
    site: Site
    start: Site
    macro: Definition | None = None


class Facts:
    """One file's names. Conditions are relative to its `#include`, so a header's facts can be shared.

    Of equal uses or calls only the first is kept. In the `unread` builds the file could not be followed.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.globals: dict[str, list[Declaration]] = {}
        self.locals: dict[str, list[Declaration]] = {}
        self.members: dict[str, list[Declaration]] = {}
        self.tags: dict[str, list[Declaration]] = {}
        self.bodies: dict[Site, Site] = {}  # the start of each function that is defined, and its `{`
        self.hints: dict[tuple[str, NameKind], Cond] = {}  # the roles of names that may be no use at all
        self.labels: dict[str, None] = {}  # the names after `case`
        self.inner: dict[Facts, tuple[Cond, Site]] = {}  # those of macros' expansions, with the first use
        self.signatures: dict[str, list[Signature]] = {}
        self.uses: dict[tuple[object, ...], Use] = {}
        self.calls: dict[tuple[object, ...], Call] = {}
        self.unread: dict[Cond, Site] = {}
        self.exempt: list[Cond] = []  # builds that include a system header, or are meant to fail
        self.skipped: dict[str, Site] = {}  # by the limit that was met
        self.headers: list[tuple[Cond, Facts]] = []
        self.preludes: list[Facts] = []  # these are among the headers too

    @cached_property
    def unguarded_uses(self) -> list[Use]:
        """The uses of a finished scan that the includer must serve."""
        return [use for use in self.uses.values() if use.place is TRUE and use.name not in self.globals]

    def with_headers(self) -> Iterator[Facts]:
        yield self
        for _, header in self.headers:
            yield from header.with_headers()
