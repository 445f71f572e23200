"""A subparser's state, and the merging of those that have come to the same point."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Final

from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.syntax.facts import Count, Site

# When each name of a block is declared. Two keys that are no names stand for doubt.
Scope = dict[str, Cond]
ANY_NAME: Final = "?"  # the code was not followed, or a macro may drop it
ANY_VARIABLE: Final = "?variable"  # one of the host's macros may declare variables


def add_name(scope: Scope, name: str, when: Cond) -> None:
    scope[name] = logic.either(scope[name], when) if name in scope else when


class Mode(IntEnum):
    """How far a statement or declaration has got."""

    START = auto()  # nothing but qualifiers
    TAG = auto()  # after `struct` or `union`
    ENUM_TAG = auto()
    TYPED = auto()  # the next name is declared
    DECLARED = auto()  # after that name
    OPENED = auto()  # just after a call's `(`
    INITIALIZER = auto()  # a comma ends it
    CASE = auto()  # a colon ends it
    EXPRESSION = auto()


class Bracket(IntEnum):
    """What an open bracket holds."""

    FILE = auto()
    BLOCK = auto()  # statements, or an initializer list
    MEMBERS = auto()
    ENUMERATORS = auto()
    LOOP_BODY = auto()  # one with no braces, which its `;` closes
    PARAMETERS = auto()
    LOOP_HEAD = auto()
    CONDITION = auto()
    ARGUMENTS = auto()
    OPERAND = auto()
    INDEX = auto()


# Members are slow to reach through their enum, and these are needed at every token.
START, TAG, ENUM_TAG, TYPED, DECLARED, OPENED, INITIALIZER, CASE, EXPRESSION = Mode
FILE, BLOCK, MEMBERS, ENUMERATORS, LOOP_BODY, PARAMETERS, LOOP_HEAD, CONDITION, ARGUMENTS, OPERAND, INDEX = (
    Bracket
)
IN_EXPRESSION = frozenset((INITIALIZER, CASE, EXPRESSION))
BRACES = frozenset((FILE, BLOCK, MEMBERS, ENUMERATORS))


@dataclass(eq=False, slots=True)
class Tally:
    """The commas seen so far in the arguments or parameters of `name`, which opened where `when` holds."""

    name: str
    when: Cond
    site: Site
    fixed: int = 0
    varying: list[Cond] = field(default_factory=list)

    def add(self, when: Cond) -> None:
        if when is self.when:
            self.fixed += 1
        else:
            self.varying.append(when)

    def count(self, empty: bool) -> Count:
        return Count(self.fixed if empty else self.fixed + 1, tuple(self.varying))


@dataclass(eq=False, slots=True)
class Frame:
    """An open bracket, with the mode, scopes and specifiers to go on with after it. It is never changed."""

    kind: Bracket
    resume: Mode
    scopes: tuple[Scope, ...]
    tally: Tally | None
    outer: Frame | None
    depth: int = 0
    specifiers: tuple[str, ...] = ()


@dataclass(eq=False, slots=True)
class Cursor:
    """A subparser: it reads the builds where `when` holds, and has got to index `at` of its stream.

    `implied` are conditions known to follow from `when`. `start` is where the current function began.
    """

    when: Cond
    mode: Mode
    frame: Frame
    scopes: tuple[Scope, ...]
    start: Site
    implied: frozenset[Cond] = frozenset([TRUE])
    specifiers: tuple[str, ...] = ()  # of the declaration that is being read
    at: int = 0

    @property
    def between_declarations(self) -> bool:
        return self.frame.kind is FILE and self.mode is START

    def narrowed(self, when: Cond) -> Cursor:
        implied = self.implied | {when}
        return Cursor(when, self.mode, self.frame, self.scopes, self.start, implied, self.specifiers)

    def absorb(self, other: Cursor) -> bool:
        """Take over the other's builds, if both would read on alike.

        Scopes are simply pooled, since each declaration carries its own condition.
        """
        if self.at != other.at or self.mode is not other.mode or not _alike(self.frame, other.frame):
            return False
        self.frame = _pooled_frame(self.frame, other.frame)
        self.scopes = _pooled(self.scopes, other.scopes)
        if other.specifiers != self.specifiers:
            self.specifiers = tuple(dict.fromkeys(self.specifiers + other.specifiers))
        self.start = other.start if other.start.order < self.start.order else self.start
        self.when = logic.either(self.when, other.when)
        self.implied = self.implied & other.implied | {self.when}
        return True


def first_cursor(top: Site) -> Cursor:
    return Cursor(TRUE, START, Frame(FILE, START, (), None, None), (), top)


def merged(cursors: list[Cursor]) -> list[Cursor]:
    kept: list[Cursor] = []
    for cursor in cursors:
        if not any(other.absorb(cursor) for other in kept):
            kept.append(cursor)
    return kept


def _alike(first: Frame | None, second: Frame | None) -> bool:
    while first is not second:
        if not (first and second and first.kind is second.kind):
            return False
        if first.resume is not second.resume or first.tally is not second.tally:
            return False
        first, second = first.outer, second.outer
    return True


def _pooled_frame(first: Frame, second: Frame) -> Frame:
    if first is second or first.outer is None or second.outer is None:
        return first
    scopes, outer = _pooled(first.scopes, second.scopes), _pooled_frame(first.outer, second.outer)
    return Frame(first.kind, first.resume, scopes, first.tally, outer, first.depth)


def _pooled(first: tuple[Scope, ...], second: tuple[Scope, ...]) -> tuple[Scope, ...]:
    """The innermost scope stays `first`'s, so the empty ones of `second` are needed no more."""
    if first is second or not first:
        return second
    return (*filter(None, scopes_besides(second, first)), *first)


def scopes_besides(scopes: tuple[Scope, ...], others: tuple[Scope, ...]) -> list[Scope]:
    known = set(map(id, others))
    return [scope for scope in scopes if id(scope) not in known]
