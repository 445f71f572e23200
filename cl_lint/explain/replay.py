"""Walk an interpreted file again, headers included, with the macro table as it is at each step."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from heapq import merge
from typing import NamedTuple

from cl_lint.explain.written import WrittenGuard
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.solve.values import UNDEFINED
from cl_lint.source import tokens
from cl_lint.source.file import Directive, Span
from cl_lint.source.outline import Item
from cl_lint.symbolic import formula as formulas
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.formula import ALWAYS, Formula
from cl_lint.symbolic.macro_table import Key, Table
from cl_lint.symbolic.on_options import on_options
from cl_lint.symbolic.scopes import Scopes
from cl_lint.symbolic.unit import Branch, Group, Inclusion, MacroChange, Step


class CodeRegion:
    """A part of the program, which is compiled `when` a condition holds. This one is the whole."""

    def __init__(self, parent: CodeRegion | None = None, taken: Cond = TRUE, entry: Formula = ALWAYS) -> None:
        self.parent = parent
        self.when: Cond = logic.both(parent.when, taken) if parent else taken
        self._entry = entry

    def entry(self) -> Formula:
        """What takes a build here from the parent."""
        return self._entry

    @cached_property
    def formula(self) -> Formula:
        return formulas.all_of([self.parent.formula if self.parent else ALWAYS, self.entry()])

    def ancestry(self) -> list[CodeRegion]:
        """The regions from the whole program down to this one."""
        return [*(self.parent.ancestry() if self.parent else ()), self]


class BranchRegion(CodeRegion):
    """A branch, as met on one walk through its file. `chain` holds all the branches of its group."""

    def __init__(self, parent: CodeRegion, branch: Branch, chain: list[BranchRegion], replay: Replay) -> None:
        super().__init__(parent, branch.taken)
        self.branch = branch
        self._chain = chain
        reads = branch.condition.reads
        self._declared = replay.file.declared
        self._include_guard = replay.include_guards.get(branch.directive)
        self._at = replay.time
        self._set_at = {name: replay.set_at[name] for name in reads if name in replay.set_at}

    @cached_property
    def guard(self) -> Formula:
        formula = WrittenGuard(self.branch, self._declared.context, self._at, self._set_at).formula()
        if self._include_guard is None:
            return formula
        # Nobody passes an include guard: it says whether an earlier #include was taken.
        cond = logic.substitute(formula.cond, {self._declared.variable(self._include_guard): UNDEFINED})
        return _unwritten(cond, self._declared)

    def entry(self) -> Formula:
        earlier = self._chain[: self.branch.index]
        return formulas.all_of([*(formulas.negate(other.guard) for other in earlier), self.guard])


class GroupStart(NamedTuple):
    """An `#if` is about to be evaluated."""

    group: Group
    branches: list[BranchRegion]


class GroupEnd(NamedTuple):
    """An `#endif` has been passed, and the table holds the group's changes."""

    group: Group
    branches: list[BranchRegion]


Visit = Span | Directive | Inclusion | GroupStart | GroupEnd
Visits = Iterator[tuple[CodeRegion, Visit]]


class Replay:
    """One walk through the branches that builds enter.

    `time` counts the changes to `table`, and `set_at` has the time of each macro's last one.
    """

    def __init__(self, file: Engine) -> None:
        self.file = file
        self._scopes = Scopes(dict(file.declared.table_for(file.language)))
        self.table = self._scopes.table
        self.include_guards = file.unit.include_guards
        self.time = 0
        self.set_at: dict[Key, int] = {}

    def __iter__(self) -> Visits:
        return self._steps(self.file.unit.items, self.file.outline.items, CodeRegion())

    def _steps(self, steps: list[Step], items: list[Item], region: CodeRegion) -> Visits:
        """Visit the steps, and between them the directives among the outline's `items`."""
        directives = (item for item in items if isinstance(item, Directive))
        for step in merge(steps, directives, key=_start):
            if isinstance(step, MacroChange):
                self._apply({step.name: step.state})
            elif isinstance(step, Group):
                yield from self._group(step, region)
            else:
                yield region, step
            if isinstance(step, Inclusion):
                for cond, unit in step.files:
                    inner = _included(region, cond, self.file.declared)
                    yield from self._aside(unit.items, unit.outline.items, inner)
                self._apply(step.changes)

    def _group(self, group: Group, region: CodeRegion) -> Visits:
        branches: list[BranchRegion] = []
        for branch in group.branches:
            branches.append(BranchRegion(region, branch, branches, self))
        yield region, GroupStart(group, branches)
        for inner in branches:
            if inner.branch.entered:
                yield from self._aside(inner.branch.items, inner.branch.arm.items, inner)
        self._apply(group.changes)
        yield region, GroupEnd(group, branches)

    def _aside(self, steps: list[Step], items: list[Item], region: CodeRegion) -> Visits:
        self._scopes.open()
        yield from self._steps(steps, items, region)
        if self._scopes.close():
            self.time += 1

    def _apply(self, changes: Table) -> None:
        if changes:
            self._scopes.update(changes)
            self.time += 1
            self.set_at.update(dict.fromkeys(changes, self.time))


def _start(step: Step | Directive) -> int:
    return step.directive.start if isinstance(step, (Group, Inclusion)) else step.start


def _included(region: CodeRegion, cond: Cond, declared: Declared) -> CodeRegion:
    return region if cond is TRUE else CodeRegion(region, cond, _unwritten(cond, declared))


def _unwritten(cond: Cond, declared: Declared) -> Formula:
    """The condition under which a header is read, where no guard spells it."""
    unspelled = formulas.Predicate("(the header is read)", "!(the header is read)", cond)
    return on_options(unspelled, declared) or unspelled


def expanded_text(visit: Visit) -> Span | None:
    """The text of a visit in which macros are replaced, other than a guard."""
    if isinstance(visit, Span):
        return visit
    if isinstance(visit, Inclusion) and tokens.IDENTIFIER.match(visit.directive.text):
        return visit.directive.body
    if isinstance(visit, Directive) and visit.name == "pragma" and visit.text.startswith("unroll"):
        return visit.part(len("unroll"), len(visit.text))
    return None
