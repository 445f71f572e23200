"""A file's conditional structure: groups of arms that hold code, directives and more groups."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import ClLintError, LimitError
from cl_lint.source import directives, tokens
from cl_lint.source.file import Directive, Source, Span
from cl_lint.source.paths import display

_NOT_BLANK = re.compile(r"\S")
_NOT_DEFINED = re.compile(rf"!\s*defined\s*(?:\(\s*({tokens.NAME})\s*\)|\s({tokens.NAME}))")
_CONDITIONAL = frozenset((*directives.OPENERS, *directives.MIDDLES, "endif"))


@dataclass(eq=False, repr=False, slots=True)
class Arm:
    """One branch as written. `kind` is its directive's name, or the name that was plainly meant."""

    directive: Directive
    kind: str
    items: list[Item]
    end: int

    @property
    def error(self) -> Directive | None:
        """The arm's first `#error` outside its inner groups."""
        return next(
            (item for item in self.items if isinstance(item, Directive) and item.name == "error"), None
        )

    @property
    def content(self) -> Span:
        return Span(self.directive.source, self.directive.end, self.end)


@dataclass(eq=False, repr=False, slots=True)
class Conditional:
    """An `#if` up to its `#endif`."""

    arms: list[Arm]
    endif: Directive | None = None


Item = Span | Directive | Conditional


class ImbalanceKind(str, Enum):
    """How a directive fails to pair."""

    UNCLOSED = "unclosed"
    STRAY = "stray"
    AFTER_ELSE = "after-else"


class Imbalance(NamedTuple):
    """A directive that does not pair. `other` is the `#else` that it follows. A stray one has no `group`."""

    kind: ImbalanceKind
    directive: Directive
    other: Directive | None = None
    group: Conditional | None = None


class IncludeGuard(NamedTuple):
    """The macro that keeps a file from being read twice, and the directive that tests it."""

    name: str
    directive: Directive


class Outline:
    """A file's tree of conditionals, built with a stack, and the directives that do not fit into it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.items: list[Item] = []
        self.imbalances: list[Imbalance] = []
        self.recovered: set[Directive] = set()  # unknown ones, read as the conditional that was meant
        self.conditionals: list[tuple[Directive, str]] = []  # in order, each with its kind
        self._open: list[Conditional] = []
        position = 0
        for directive in source.directives:
            self._add_code(position, directive.start)
            self._add(directive)
            position = directive.end
        self._add_code(position, len(source.code))
        self.imbalances += [
            Imbalance(ImbalanceKind.UNCLOSED, group.arms[0].directive, None, group) for group in self._open
        ]
        self.include_guard = self._find_include_guard()

    @property
    def is_sound(self) -> bool:
        """Branches mean nothing in a file with a merge conflict, or whose conditionals do not pair."""
        return not (self.source.conflicts or self.imbalances)

    def require_sound(self) -> None:
        for span in (*self.source.conflicts, *(found.directive.span for found in self.imbalances)):
            place = f"{display(self.source.path)}:{span.line}"
            raise ClLintError(f"{place}: the conditionals are broken; `cl-lint check` says how")

    def is_guarded_by(self, name: str) -> bool:
        return self.include_guard is not None and self.include_guard.name == name

    def _current(self) -> list[Item]:
        return self._open[-1].arms[-1].items if self._open else self.items

    def _add_code(self, start: int, end: int) -> None:
        if _NOT_BLANK.search(self.source.code, start, end):
            self._current().append(Span(self.source, start, end))

    def _add(self, directive: Directive) -> None:
        kind = directive.name
        if not directives.is_known(directive):
            kind = self._recover(directive)
            if kind in _CONDITIONAL:
                self.recovered.add(directive)
        if kind not in _CONDITIONAL:
            self._current().append(directive)
            return
        self.conditionals.append((directive, kind))
        if kind in directives.OPENERS:
            if len(self._open) == limits.CONDITIONAL_DEPTH:
                raise LimitError(
                    f"line {directive.line} nests conditionals past the limit of {limits.CONDITIONAL_DEPTH}"
                )
            group = Conditional([Arm(directive, kind, [], len(self.source.code))])
            self._current().append(group)
            self._open.append(group)
        elif not self._open:
            self.imbalances.append(Imbalance(ImbalanceKind.STRAY, directive))
        else:
            last = self._open[-1].arms[-1]
            last.end = directive.start
            if kind == "endif":
                self._open.pop().endif = directive
                return
            if last.kind == "else":
                self.imbalances.append(
                    Imbalance(ImbalanceKind.AFTER_ELSE, directive, last.directive, self._open[-1])
                )
            kind = "elif" if directives.is_else_if(directive) else kind
            self._open[-1].arms.append(Arm(directive, kind, [], len(self.source.code)))

    def _recover(self, directive: Directive) -> str:
        """Read `#elseif` as `#elif`, so that one slip does not upset the whole structure."""
        if any(group.arms[-1].directive.text == "0" for group in self._open):
            # Parked text may hold anything, such as "# end of table".
            parked_itself = self._open[-1].arms[-1].directive.text == "0"
            return "elif" if parked_itself and directives.intended(directive) == "elif" else ""
        meant = directives.intended(directive) or ""
        return meant if self._open or meant in directives.OPENERS else ""

    def _find_include_guard(self) -> IncludeGuard | None:
        items = [item for item in self.items if not (isinstance(item, Directive) and item.name == "pragma")]
        if len(items) != 1 or not isinstance(items[0], Conditional) or len(items[0].arms) != 1:
            return None
        arm = items[0].arms[0]
        name = tested_undefined(arm.directive)
        # With a value, or with nothing else inside, it is a default for an option.
        if name is None or len(arm.items) < 2:
            return None
        for item in arm.items:
            if isinstance(item, Directive) and item.name == "define" and item.text.split()[:1] == [name]:
                is_flag = item.text[len(name) :].strip() in ("", "1", name)
                return IncludeGuard(name, arm.directive) if is_flag else None
        return None


def tested_undefined(directive: Directive) -> str | None:
    """X, if the directive is `#ifndef X` or `#if !defined(X)`."""
    if directive.name == "ifndef":
        return directive.text if tokens.is_name(directive.text) else None
    match = _NOT_DEFINED.fullmatch(directive.text) if directive.name == "if" else None
    return match and (match[1] or match[2])
