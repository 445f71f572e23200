"""An interpreted file: its branches with their presence conditions, and what happens in them.

A `Unit` is a tree of steps in source order. A step is a `Span` of code, a `MacroChange` to the macro table,
a `Group` of `Branch`es that hold more steps, or an `Inclusion` of headers' units.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from cl_lint.expr.tree import Node
from cl_lint.groups import grouped
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.brackets import unpaired
from cl_lint.source.definition import Definition
from cl_lint.source.directives import INCLUDES
from cl_lint.source.file import Directive, Source, Span
from cl_lint.source.outline import Arm, Outline
from cl_lint.symbolic.condition import GuardCondition
from cl_lint.symbolic.macro_table import Key, Place, State, Table

_NO_TEST = GuardCondition(TRUE, {})


class Guard(NamedTuple):
    """A branch's test. For `#ifdef X`, `text` is `defined X` and `written` is None.

    `written` is the tree of the directive's own text, where that parses before expansion.
    `switch` is the value that literals alone force, as in `#if 0 && X`.
    """

    condition: GuardCondition
    text: str = ""
    written: Node | None = None
    switch: bool | None = None


@dataclass(eq=False, repr=False, slots=True)
class Branch:
    """One arm of a group, with its presence condition, `when`.

    A build evaluates the guard when `reach` holds, and enters when `when` does; `taken` is `when`
    given the enclosing branch. A branch inside one that no build enters is not `live`: its
    conditions then describe the builds that would get there. `parked` ones are not interpreted.
    """

    arm: Arm
    group: Group
    index: int
    guard: Guard | None
    reach: Cond
    taken: Cond
    when: Cond
    live: bool = True
    entered: bool = True
    parked: bool = False
    items: list[Step] = field(default_factory=list)

    @property
    def condition(self) -> GuardCondition:
        """The condition of its guard. An `#else` has one that always holds."""
        return self.guard.condition if self.guard else _NO_TEST

    @property
    def text(self) -> str:
        """The guard as it would stand after `#if`. An `#else` has none."""
        return self.guard.text if self.guard else ""

    @property
    def written(self) -> Node | None:
        return self.guard.written if self.guard else None

    @property
    def switch(self) -> bool | None:
        return self.guard.switch if self.guard else None

    @property
    def directive(self) -> Directive:
        return self.arm.directive

    @property
    def parent(self) -> Branch | None:
        return self.group.parent

    def within(self, other: Branch) -> bool:
        """Whether this is `other` or lies inside it."""
        return self is other or (self.parent is not None and self.parent.within(other))

    def path(self) -> list[tuple[Branch, bool]]:
        """Each guard that a build meets on its way in, with the value that it must have."""
        steps = self.parent.path() if self.parent else []
        met = self.group.branches[: self.index + 1]
        return steps + [(branch, branch is self) for branch in met if branch.guard]


@dataclass(eq=False, repr=False, slots=True)
class Group:
    """An `#if` with all its branches.

    `otherwise` is the condition for taking none of them, and `changes` is the effect on the macros.
    """

    parent: Branch | None
    when: Cond
    branches: list[Branch] = field(default_factory=list)
    otherwise: Cond = TRUE
    changes: Table = field(default_factory=dict)

    @property
    def directive(self) -> Directive:
        return self.branches[0].directive

    @property
    def end(self) -> int:
        """The offset of the group's `#endif`."""
        return self.branches[-1].arm.end


class Inclusion(NamedTuple):
    """The files that one `#include` can bring in, each with its condition."""

    directive: Directive
    files: list[tuple[Cond, Unit]]
    changes: Table


class MacroChange(NamedTuple):
    """A new state for one entry of the macro table, and the offset at which it is set."""

    name: Key
    state: State
    start: int


Step = Span | MacroChange | Group | Inclusion


class EventKind(str, Enum):
    """What an `Event` is."""

    ERROR = "error"  # an #error
    HAZARD = "hazard"  # a guard that may divide by zero or not compile
    REDEFINITION = "redefinition"
    GAP = "gap"  # something that was not followed


class Event(NamedTuple):
    """Something that happens in the builds where `when` holds.

    `via` is the `#include` that leads to it, if any. `branch` holds the directive, and `outer` holds
    `via`. A gap has a `reason`; a redefinition has the new `definition` and the `earlier` state.
    """

    kind: EventKind
    when: Cond
    directive: Directive
    branch: Branch | None
    via: Directive | None = None
    definition: Definition | None = None
    earlier: State = None
    reason: str = ""
    outer: Branch | None = None
    missing: str = ""  # the name of an include that is not found

    @property
    def is_unread_include(self) -> bool:
        return self.kind is EventKind.GAP and self.directive.name in INCLUDES

    @property
    def offset(self) -> int:
        """The event's offset in the root file."""
        return (self.via or self.directive).start

    @property
    def guards(self) -> tuple[Directive, ...]:
        """The guards that a build meets on its way to the event, in the event's own file."""
        return tuple(branch.directive for branch, _ in self.branch.path()) if self.branch else ()


class Unit:
    """One interpreted file. A header's conditions are relative to its `#include`, so it can be reused."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.items: list[Step] = []
        self.branches: list[Branch] = []
        self.directives: list[Directive] = []
        self.definitions: dict[Definition, Branch | None] = {}
        self.events: list[Event] = []
        # Every file entered below this one, and the `#include` here that first led to it.
        self.headers: dict[Outline, Directive] = {}
        self.units: dict[Unit, None] = {}
        self._arrivals: dict[Source, int] = {}
        # For reuse: the macros that it depends on, those it may cite or wrap, and what it leaves.
        self.reads: Table = {}
        self.exact: set[Key] = set()
        self.writes: Table = {}
        self.kernel_folder: str | None = None  # if an include was sought there
        self.unknowns: set[Place] = set()  # the guards that took an unknown of their own
        self.vars = 0  # those that its guards and its headers' guards test
        self.size = len(outline.source.directives) + 1
        self.depth = 0
        self.complete = True

    @property
    def source(self) -> Source:
        return self.outline.source

    @property
    def program(self) -> list[Unit]:
        """This unit, and those of all its headers."""
        return [self, *self.units]

    @property
    def include_guards(self) -> dict[Directive, str]:
        """The include guards of the unit's headers: the directive that tests each, and its macro."""
        return {guard.directive: guard.name for header in self.headers if (guard := header.include_guard)}

    @cached_property
    def joined(self) -> list[Unit]:
        """The files of its prelude, whose `#include` is not written, and then itself."""
        implied = (step for step in self.items if isinstance(step, Inclusion) and not step.directive.end)
        return [*(unit for step in implied for _, unit in step.files), self]

    @cached_property
    def joined_branches(self) -> list[Branch]:
        return [branch for unit in self.joined for branch in unit.branches]

    @cached_property
    def defined_names(self) -> set[str]:
        """The macros that it defines anywhere, itself or through a header."""
        return {macro.name for unit in self.program for macro in unit.definitions}

    @cached_property
    def unpaired_macros(self) -> list[Definition]:
        """The unit's definitions whose body leaves a bracket unpaired."""
        return [macro for macro in self.definitions if unpaired(macro.body)]

    @cached_property
    def macros_by_name(self) -> dict[str, list[Definition]]:
        return grouped((macro.name, macro) for macro in self.definitions)

    @cached_property
    def macros_by_word(self) -> dict[str, list[Definition]]:
        """The unit's definitions, by each token of their bodies."""
        return grouped((word, macro) for macro in self.definitions for word in set(macro.tokens))

    def offset_after(self, place: Directive | Span) -> int:
        """Where in this file a place has been passed: for one in a header, just after the `#include`."""
        if place.source is self.source:
            return place.start
        if place.source not in self._arrivals:  # more headers come while the file is interpreted
            self._arrivals = {header.source: via.end for header, via in reversed(self.headers.items())}
        return self._arrivals.get(place.source, 0)

    def hazards(self) -> Iterator[tuple[Event, Guard]]:
        """The guards, here and in headers, that may not compile or may divide by zero."""
        for event in self.events:
            if event.kind is EventKind.HAZARD and event.branch and event.branch.guard:
                yield event, event.branch.guard

    def entered(self, when: Cond = TRUE) -> Iterator[tuple[Cond, Group]]:
        """Each group that builds reach, here and in headers, with its condition as seen from here."""
        return _groups(self.items, when)

    def with_users(self, names: set[str], counts: Callable[[Definition], object] = bool) -> set[str]:
        """Some macros, and the program's others that lead to one through definitions that count."""
        fresh = names = set(names)
        while fresh := {macro.name for macro in self.users(fresh) if counts(macro)} - names:
            names |= fresh
        return names

    def users(self, words: set[str]) -> set[Definition]:
        """The program's definitions whose body holds one of the words."""
        indexes = [unit.macros_by_word for unit in self.program] if words else []
        return {macro for index in indexes for word in index.keys() & words for macro in index[word]}


def _groups(steps: list[Step], when: Cond) -> Iterator[tuple[Cond, Group]]:
    for step in steps:
        if isinstance(step, Inclusion):
            for cond, unit in step.files:
                yield from unit.entered(logic.both(when, cond))
        elif isinstance(step, Group):
            yield when, step
            for branch in step.branches:
                if branch.entered:
                    yield from _groups(branch.items, logic.both(when, branch.taken))
