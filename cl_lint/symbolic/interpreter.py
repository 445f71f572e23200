"""A symbolic preprocessor: it runs a file's directives once, for all configurations.

This is abstract interpretation with state merging. Each branch is entered under its presence
condition, the formula over free macros that says which builds compile it. Inside the branch,
directives change the macro table as usual. At its end the changes are undone, and at `#endif` those
of all branches are merged back as choices.

    #if A               presence condition: A != 0
    #define N 4         N is 4
    #else               presence condition: A == 0
    #define N 8         N is 8
    #endif              N is 4 if A != 0, and 8 if A == 0
    #if N == 8 && B     presence condition: A == 0 and B != 0

A header is interpreted relative to its `#include`, so that `HeaderCache` can reuse the result.
"""

from __future__ import annotations

import os
from functools import partial

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source import directives, effects
from cl_lint.source.definition import DefinitionError, definition_of
from cl_lint.source.effects import Effect
from cl_lint.source.file import Directive, Span
from cl_lint.source.outline import Conditional, Item, Outline
from cl_lint.symbolic import pragmas
from cl_lint.symbolic.condition import NO_EXPANSION_LEFT
from cl_lint.symbolic.guards import GuardReader
from cl_lint.symbolic.header_cache import HeaderCache, Target
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import (
    REMOVED,
    Key,
    OnceOf,
    Place,
    State,
    Table,
    cases,
)
from cl_lint.symbolic.scopes import Scopes
from cl_lint.symbolic.unit import Branch, Event, EventKind, Group, Inclusion, MacroChange, Step, Unit


class Traversal:
    """What the interpreters of one root and of its headers share."""

    def __init__(self, root: Outline, header_cache: HeaderCache, table: Table) -> None:
        self.header_cache = header_cache
        self.folder = os.path.dirname(root.source.path)
        self.scopes = Scopes(dict(table))
        self.unknowns: set[Place] = set()  # the guards whose unknown is taken
        self.pragma_macros: set[str] = set()  # those that may expand to a `_Pragma` with an effect


class Interpreter:
    """The interpreter of one file, as it stands for a header. `root` adds what a root needs."""

    def __init__(
        self, outline: Outline, program: Traversal, solver: Solver, outer: Interpreter | None
    ) -> None:
        self._program = program
        self._header_cache = program.header_cache
        self._scopes = program.scopes
        self._solver = solver
        self._stack: list[str] = [*(outer._stack if outer else ()), outline.source.path]
        self._spent_outside: int = outer._spent if outer else 0
        self._unit = Unit(outline)
        self._guards = GuardReader(self._lookup_for_guard, program.header_cache, program.unknowns)
        self._unit.unknowns = self._guards.unknowns
        self._has_effects = pragmas.may_have_effects(outline.source.code)
        self._live = True

    @property
    def _spent(self) -> int:
        return self._spent_outside + self._unit.size

    def run(self) -> Unit:
        outline = self._unit.outline
        if outline.include_guard and self._lookup(outline.include_guard.name) is None:
            self._set(outline.include_guard.name, REMOVED)
        self._unit.items = self._items(outline.items, None, TRUE)
        return self._unit

    def _lookup(self, name: Key) -> State:
        state = self._scopes.table.get(name)
        self._unit.reads.setdefault(name, state)
        return state

    def _lookup_for_guard(self, name: Key) -> State:
        return self._lookup(name)

    def _set(self, name: Key, state: State) -> None:
        self._lookup(name)
        self._unit.exact.add(name)
        self._scopes.set(name, state)

    def _record(self, event: Event) -> None:
        """Add an event to the unit, unless no build gets here."""
        if self._live:
            self._unit.events.append(event)

    def _gap(self, when: Cond, at: Directive, branch: Branch | None, reason: str, missing: str = "") -> None:
        self._record(Event(EventKind.GAP, when, at, branch, reason=reason, missing=missing))

    def _items(self, items: list[Item], branch: Branch | None, when: Cond) -> list[Step]:
        steps: list[Step] = []
        for item in items:
            if isinstance(item, Span):
                steps.append(item)
                if self._has_effects or self._program.pragma_macros:
                    steps += self._pragma_operators(item)
            elif isinstance(item, Conditional):
                steps.append(self._group(item, branch, when))
            else:
                self._unit.directives.append(item)
                if step := self._directive(item, branch, when):
                    steps.append(step)
        return steps

    def _directive(self, directive: Directive, branch: Branch | None, when: Cond) -> Step | None:
        if directive.name == "define":
            return self._define(directive, branch, when)
        if directive.name in directives.INCLUDES:
            return self._include(directive, branch, when)
        if directive.name == "error":
            self._record(Event(EventKind.ERROR, when, directive, branch))
        elif effect := effects.of_directive(directive):
            name, state = self._apply(effect, directive).popitem()
            return MacroChange(name, state, directive.start)
        return None

    def _define(self, directive: Directive, branch: Branch | None, when: Cond) -> MacroChange | None:
        try:
            definition = definition_of(directive)
        except DefinitionError as error:
            self._gap(when, directive, branch, f"this #define is not valid: {error}")
            return None
        self._unit.definitions[definition] = branch
        carriers = self._program.pragma_macros
        if (self._has_effects or carriers) and pragmas.is_carrier(definition, carriers):
            carriers.add(definition.name)
        earlier = self._lookup(definition.name)
        if earlier is not None and earlier is not REMOVED:
            try:
                if any(definition.clashes_with(leaf) for _, leaf in cases(earlier)):
                    self._record(
                        Event(EventKind.REDEFINITION, when, directive, branch, None, definition, earlier)
                    )
            except LimitError as error:
                self._gap(when, directive, branch, str(error))
        self._set(definition.name, definition)
        return MacroChange(definition.name, definition, directive.start)

    def _apply(self, effect: Effect, directive: Directive | None) -> Table:
        """Make an effect's changes, and return them. The macro's own comes last."""
        changes = pragmas.changes_of(effect, self._lookup, self._unit.source, directive)
        for key, state in changes.items():
            self._set(key, state)
        return changes

    def _pragma_operators(self, code: Span) -> list[MacroChange]:
        """Apply the `_Pragma`s in a stretch of code."""
        changes: Table = {}
        lowering = partial(Lowering, self._header_cache.context, self._lookup)
        for line in pragmas.in_code(code, self._program.pragma_macros, lowering):
            outcomes = []
            for cond, found in line:
                self._scopes.open()
                for effect in found:
                    self._apply(effect, None)
                outcomes.append((cond, self._scopes.close()))
            changes |= self._scopes.merge(outcomes, True, None)
        return [MacroChange(key, state, code.end) for key, state in changes.items()]

    def _group(self, conditional: Conditional, parent: Branch | None, when: Cond) -> Group:
        group = Group(parent, when)
        outcomes: list[tuple[Cond, Table]] = []
        settled = False  # by a literal, so that the remaining branches are parked
        for arm in conditional.arms:
            self._unit.directives.append(arm.directive)
            reach = logic.both(when, group.otherwise)
            guard = self._guards.read(arm)
            cond = guard.condition.cond if guard else TRUE
            self._unit.vars |= cond.vars
            taken, index = logic.both(group.otherwise, cond), len(group.branches)
            branch = Branch(arm, group, index, guard, reach, taken, logic.both(reach, cond), self._live)
            branch.parked = settled or branch.switch is False
            branch.entered = not branch.parked and not self._solver.refuted(branch.when)
            group.branches.append(branch)
            if not settled:
                self._unit.branches.append(branch)
                self._note_hazards(branch)
            if branch.entered:
                outcomes.append((branch.taken, self._enter(branch, branch.when)))
            elif not branch.parked:
                self._pass_by(branch, when)
            settled = settled or branch.switch is True
            group.otherwise = logic.unless(group.otherwise, cond)
        if conditional.endif:
            self._unit.directives.append(conditional.endif)
        if any(changes for _, changes in outcomes):
            rest = logic.both(when, group.otherwise)
            exhaustive = rest is FALSE or (len(outcomes) == 1 and self._solver.refuted(rest))
            group.changes = self._scopes.merge(outcomes, exhaustive, group.directive)
        return group

    def _enter(self, branch: Branch, when: Cond) -> Table:
        self._scopes.open()
        branch.items = self._items(branch.arm.items, branch, when)
        return self._scopes.close()

    def _pass_by(self, branch: Branch, when: Cond) -> None:
        """A branch that no build enters. In a header there is nothing to do for it."""

    def _note_hazards(self, branch: Branch) -> None:
        condition = branch.condition
        if condition.gave_up:
            self._gap(branch.reach, branch.directive, branch, condition.gave_up)
        if condition.faults or condition.divisions or condition.risk is not FALSE:
            self._unit.exact.update(condition.reads)
            self._record(Event(EventKind.HAZARD, branch.reach, branch.directive, branch))

    def _include(self, directive: Directive, branch: Branch | None, when: Cond) -> Inclusion:
        targets = [Target(TRUE, problem=NO_EXPANSION_LEFT)]
        if self._guards.work_left > 0 or directive.text[:1] in '"<':
            targets, work = self._header_cache.targets(directive, self._lookup, self._stack[0])
            self._guards.work_left -= work
        return self._enter_targets(targets, directive, branch, when)

    def _enter_targets(
        self, targets: list[Target], directive: Directive, branch: Branch | None, when: Cond
    ) -> Inclusion:
        files = []
        for cond, outline, problem, missing, by_kernel in targets:
            if by_kernel:
                self._unit.kernel_folder = self._program.folder
            if outline:
                cond = logic.both(cond, self._not_entered(outline))
            here = logic.both(when, cond)
            if self._solver.refuted(here):
                continue
            if outline:
                self._unit.headers.setdefault(outline, directive)
                if self._is_guarded(outline):
                    continue
                problem = problem or self._limit(outline)
            if problem:
                self._gap(here, directive, branch, problem, missing)
            elif outline:
                files.append((cond, self._absorb(self._header(outline), here, directive, branch)))
        changes: Table = {}
        if files:
            outcomes = [(cond, unit.writes) for cond, unit in files]
            changes = self._scopes.merge(outcomes, len(files) == 1 and files[0][0] is TRUE, directive)
        return Inclusion(directive, files, changes)

    def _not_entered(self, outline: Outline) -> Cond:
        found = cases(self._lookup(OnceOf(outline.source.identity)))
        return logic.any_of(cond for cond, leaf in found if leaf is None)

    def _is_guarded(self, outline: Outline) -> bool:
        guard = outline.include_guard
        return (
            guard is not None
            and Lowering(self._header_cache.context, self._lookup).defined(guard.name) is TRUE
        )

    def _limit(self, outline: Outline) -> str:
        """Why a header is not entered, if a limit forbids it."""
        reason = ""
        if self._stack.count(outline.source.path) >= limits.INCLUDE_REENTRIES:
            reason = "this #include is part of a cycle with no include guard"
        elif len(self._stack) > limits.INCLUDE_DEPTH:
            reason = f"includes nest past the limit of {limits.INCLUDE_DEPTH}"
        elif self._spent > limits.INCLUDED_DIRECTIVES:
            reason = f"includes pass the limit of {limits.INCLUDED_DIRECTIVES:,} directives"
        self._unit.complete &= not reason
        return reason

    def _header(self, outline: Outline) -> Unit:
        program = self._program
        unit = self._header_cache.recall(outline, self._scopes.table, program.folder)
        # Reuse only what a fresh run would also get through without meeting a limit.
        if (
            unit is not None
            and self._spent + unit.size <= limits.INCLUDED_DIRECTIVES
            and len(self._stack) + unit.depth <= limits.INCLUDE_DEPTH
            and not any(inner.source.path in self._stack for inner in unit.units)
            and program.unknowns.isdisjoint(unit.unknowns)
            and not program.pragma_macros
        ):
            program.unknowns |= unit.unknowns
            return unit
        self._scopes.open()
        solver = Solver(limits.SEARCH_STEPS)
        unit = Interpreter(outline, program, solver, self).run()
        unit.size += solver.spent // 4  # hard guards count towards the limit on includes
        unit.writes = self._scopes.close()
        if unit.complete and not program.pragma_macros and not any(place.serial for place in unit.unknowns):
            self._header_cache.remember(unit)
        return unit

    def _absorb(self, header: Unit, when: Cond, directive: Directive, branch: Branch | None) -> Unit:
        """Take over what a header's unit holds, as seen from the `#include`."""
        unit = self._unit
        unit.size += header.size
        unit.depth = max(unit.depth, header.depth + 1)
        unit.complete &= header.complete
        unit.units |= {header: None, **header.units}
        for outline in header.headers:
            unit.headers.setdefault(outline, directive)
        unit.vars |= header.vars
        self._depend_on(header)
        # A header that is entered many times can repeat an event without bound.
        for event in dict.fromkeys(header.events):
            if (here := logic.both(when, event.when)) is not FALSE:
                self._record(event._replace(when=here, via=directive, outer=branch))
        return header

    def _depend_on(self, header: Unit) -> None:
        """Note what this unit's reuse needs because it includes the header."""
        for name in header.reads:
            self._lookup(name)
        self._unit.exact |= header.exact
        self._unit.unknowns |= header.unknowns
        self._unit.kernel_folder = self._unit.kernel_folder or header.kernel_folder
