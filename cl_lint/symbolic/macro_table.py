"""The conditional macro table: what each macro is at one point of a file, over all configurations.

A macro's state is a leaf (a definition, removed, or free), or a `Choice` between states. After

    #if HALF
    #define REAL half
    #endif

REAL is `Choice([(HALF != 0, half)], default=free)`, and `cases` flattens that to two pairs of a
presence condition and a leaf.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond, Var
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive


class Removed(Enum):
    """Known to be undefined: by `#undef` or `-U`, or as an include guard."""

    REMOVED = "removed"


REMOVED = Removed.REMOVED


@dataclass(eq=False, repr=False)
class Saved:
    """The top of a macro's `push_macro` stack. `below` is the rest of that stack."""

    state: State
    below: State


@dataclass(frozen=True)
class StackOf:
    """The key of a macro's `push_macro` stack. Its leaves are `Saved`, or None for an empty stack."""

    macro: str


@dataclass(frozen=True)
class OnceOf:
    """The key of a file's `#pragma once`. Its leaves are REMOVED where that was met, else None."""

    file: str


@dataclass(frozen=True)
class ValuesOf:
    """The key of a declared macro's numbers as definitions, for the guards that paste it."""

    macro: str


class Unread(NamedTuple):
    """A macro whose `value` is an unknown, as when an include that was not read may have changed it."""

    value: Var


# None is a free macro: the source has not set it.
Leaf = Definition | Removed | Saved | Unread | None
Cases = list[tuple[Cond, Leaf]]


@dataclass(eq=False, repr=False, slots=True)
class Choice:
    """A state that depends on conditions. The arms exclude each other; `default` holds if none does."""

    arms: list[tuple[Cond, State]]
    default: State
    directive: Directive | None
    _cases: Cases | None = None

    def cases(self) -> Cases:
        # From the oldest choice up, since a long run of them would overflow the stack.
        pending = []
        state: State = self
        while isinstance(state, Choice) and state._cases is None:
            pending.append(state)
            state = state.default
        for choice in reversed(pending):
            choice._cases = choice._flatten()
        return self._cases or []

    def _flatten(self) -> Cases:
        """The cases of this choice, or none if there are too many."""
        otherwise = logic.all_of(logic.negate(cond) for cond, _ in self.arms)
        merged: dict[Leaf, Cond] = {}
        for outer, state in [*self.arms, (otherwise, self.default)]:
            if outer is FALSE:
                continue
            inner_cases = listable_cases(state)
            if not inner_cases:
                return []
            for inner, leaf in inner_cases:
                if (cond := logic.both(outer, inner)) is not FALSE:
                    merged[leaf] = logic.either(merged.get(leaf, FALSE), cond)
        found = [(cond, leaf) for leaf, cond in merged.items()]
        return found if len(found) <= limits.MACRO_DEFINITIONS else []


State = Leaf | Choice
# Other state that a branch can change is kept in the table too, so that it is merged like a macro.
Key = str | StackOf | OnceOf | ValuesOf
Table = dict[Key, State]
Reads = dict[str, State]  # the macros that a guard depends on


def listable_cases(state: State) -> Cases:
    """The `cases`, or none if there are too many."""
    return state.cases() if isinstance(state, Choice) else [(TRUE, state)]


def cases(state: State) -> Cases:
    """Each thing that the macro can be, with its condition. Exactly one holds in any build."""
    if found := listable_cases(state):
        return found
    raise LimitError(f"a macro has more than the limit of {limits.MACRO_DEFINITIONS} possible definitions")


class Place(NamedTuple):
    """One evaluation of a guard: a header that is read twice evaluates its guards twice."""

    directive: Directive | None
    serial: int = 0

    @property
    def label(self) -> str:
        """A name for its unknown, which does not depend on where the project lies."""
        if self.directive is None:
            return ""
        return f"{os.path.basename(self.directive.source.path)}:{self.directive.start}:{self.serial}"


def same_value(first: State, second: State) -> bool:
    """Whether no guard could tell the two apart."""
    if isinstance(first, Definition) and isinstance(second, Definition):
        return first.body == second.body and first.parameters == second.parameters
    return first is second
