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

from collections.abc import Callable

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source import directives, effects
from cl_lint.source.definition import DefinitionError, definition_of
from cl_lint.source.effects import Action, Effect
from cl_lint.source.file import Directive, Span
from cl_lint.source.outline import Conditional, Item, Outline
from cl_lint.symbolic.condition import NO_EXPANSION_LEFT
from cl_lint.symbolic.guards import GuardReader
from cl_lint.symbolic.header_cache import HeaderCache, Target
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import REMOVED, Choice, Key, OnceOf, Saved, StackOf, State, Table, cases
from cl_lint.symbolic.scopes import Scopes
from cl_lint.symbolic.unit import Branch, Change, Event, EventKind, Group, Inclusion, Step, Unit


def interpret(outline: Outline, header_cache: HeaderCache, table: Table, solver: Solver) -> Unit:
    """`table` holds the macros at the start, and is left alone."""
    return _Interpreter(outline, header_cache, Scopes(dict(table)), solver, None).run()


class _Interpreter:
    """The interpreter of one file. Only the root's goes into branches that no build enters."""

    def __init__(
        self,
        outline: Outline,
        header_cache: HeaderCache,
        scopes: Scopes,
        solver: Solver,
        outer: _Interpreter | None,
    ) -> None:
        self._header_cache = header_cache
        self._scopes = scopes
        self._solver = solver
        self._is_root = outer is None
        self._stack: list[str] = [*(outer._stack if outer else ()), outline.source.path]
        self._spent_outside: int = outer._spent if outer else 0
        self._unit = Unit(outline)
        self._lookup: Callable[[Key], State] = scopes.table.get if self._is_root else self._read
        self._guards = GuardReader(self._lookup, header_cache)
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

    def _read(self, name: Key) -> State:
        state = self._scopes.table.get(name)
        self._unit.reads.setdefault(name, state)
        return state

    def _set(self, name: Key, state: State) -> Change:
        if not self._is_root:
            self._read(name)
            self._unit.exact.add(name)
        self._scopes.set(name, state)
        return Change(name, state)

    def _record(self, event: Event) -> None:
        if self._live:
            self._unit.events.append(event)

    def _items(self, items: list[Item], branch: Branch | None, when: Cond) -> list[Step]:
        steps: list[Step] = []
        for item in items:
            if isinstance(item, Span):
                steps.append(item)
            elif isinstance(item, Conditional):
                steps.append(self._group(item, branch, when))
            else:
                self._unit.directives.append(item)
                if step := self._directive(item, branch, when):
                    steps.append(step)
        return steps

    def _directive(self, directive: Directive, branch: Branch | None, when: Cond) -> Step | None:
        name = directive.name
        if name == "define":
            return self._define(directive, branch, when)
        if name in directives.INCLUDES:
            return self._include(directive, branch, when)
        if name == "error":
            self._record(Event(EventKind.ERROR, when, directive, branch))
        elif effect := effects.of_directive(directive):
            return self._apply(effect, directive)
        return None

    def _define(self, directive: Directive, branch: Branch | None, when: Cond) -> Change | None:
        try:
            definition = definition_of(directive)
        except DefinitionError as error:
            self._record(
                Event(EventKind.GAP, when, directive, branch, reason=f"this #define is not valid: {error}")
            )
            return None
        self._unit.definitions[definition] = branch
        earlier = self._lookup(definition.name)
        if earlier is not None and earlier is not REMOVED:
            try:
                if any(definition.clashes_with(leaf) for _, leaf in cases(earlier)):
                    self._record(
                        Event(EventKind.REDEFINITION, when, directive, branch, None, definition, earlier)
                    )
            except LimitError as error:
                self._record(Event(EventKind.GAP, when, directive, branch, reason=str(error)))
        return self._set(definition.name, definition)

    def _apply(self, effect: Effect, directive: Directive) -> Change:
        action, name = effect
        if action is Action.UNDEFINE:
            return self._set(name, REMOVED)
        if action is Action.ONCE:
            return self._set(OnceOf(directive.source.identity), REMOVED)
        stack, state = self._lookup(StackOf(name)), self._lookup(name)
        self._unit.exact.add(name)
        if action is Action.PUSH:
            return self._set(StackOf(name), Saved(state, stack))
        if isinstance(stack, Saved):
            self._set(StackOf(name), stack.below)
            return self._set(name, stack.state)
        tops = [(cond, top) for cond, top in cases(stack) if isinstance(top, Saved)]
        self._set(
            StackOf(name),
            Choice([(cond, top.below) for cond, top in tops], None, directive) if tops else None,
        )
        return self._set(
            name, Choice([(cond, top.state) for cond, top in tops], state, directive) if tops else state
        )

    def _group(self, conditional: Conditional, parent: Branch | None, when: Cond) -> Group:
        group = Group(parent, when)
        outcomes: list[tuple[Cond, Table]] = []
        settled = False  # by a literal, so that the remaining branches are parked
        for arm in conditional.arms:
            self._unit.directives.append(arm.directive)
            reach = logic.both(when, group.otherwise)
            guard = self._guards.read(arm)
            cond = guard.condition.cond if guard else TRUE
            branch = Branch(
                arm, group, guard, reach, logic.both(group.otherwise, cond), logic.both(reach, cond)
            )
            branch.live = self._live
            branch.parked = settled or (guard is not None and guard.switch is False)
            branch.entered = not branch.parked and not self._solver.refuted(branch.when)
            group.branches.append(branch)
            if not settled:
                self._unit.branches.append(branch)
                self._note_hazards(branch)
            if branch.entered:
                outcomes.append((branch.taken, self._enter(branch, branch.when)))
            elif self._is_root and not branch.parked:
                live, self._live = self._live, False
                self._enter(branch, when)
                self._live = live
            settled = settled or (guard is not None and guard.switch is True)
            group.otherwise = logic.both(group.otherwise, logic.negate(cond))
        if conditional.endif:
            self._unit.directives.append(conditional.endif)
        if any(changes for _, changes in outcomes):
            only = len(outcomes) == 1 and self._solver.refuted(logic.both(when, group.otherwise))
            group.changes = self._scopes.merge(outcomes, only, conditional.arms[0].directive)
        return group

    def _enter(self, branch: Branch, when: Cond) -> Table:
        self._scopes.open()
        branch.items = self._items(branch.arm.items, branch, when)
        return self._scopes.close()

    def _note_hazards(self, branch: Branch) -> None:
        condition = branch.guard and branch.guard.condition
        if condition and condition.gave_up:
            self._record(
                Event(EventKind.GAP, branch.reach, branch.directive, branch, reason=condition.gave_up)
            )
        elif condition and (condition.faults or condition.divisions):
            if condition.faults:
                self._unit.exact.update(condition.reads)
            self._record(Event(EventKind.HAZARD, branch.reach, branch.directive, branch))

    def _include(self, directive: Directive, branch: Branch | None, when: Cond) -> Inclusion:
        targets = [Target(TRUE, problem=NO_EXPANSION_LEFT)]
        if self._guards.work_left > 0 or directive.text[:1] in '"<':
            targets, work = self._header_cache.targets(directive, self._lookup)
            self._guards.work_left -= work
        files = []
        for cond, outline, problem in targets:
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
            if problem or outline is None:
                self._record(Event(EventKind.GAP, here, directive, branch, reason=problem))
            else:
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
        unit = self._header_cache.recall(outline, self._scopes.table)
        # Reuse only what a fresh walk would also get through without meeting a limit.
        if (
            unit is not None
            and self._spent + unit.size <= limits.INCLUDED_DIRECTIVES
            and len(self._stack) + unit.depth <= limits.INCLUDE_DEPTH
            and not any(inner.source.path in self._stack for inner in unit.units)
        ):
            return unit
        self._scopes.open()
        solver = Solver(limits.SEARCH_STEPS)
        unit = _Interpreter(outline, self._header_cache, self._scopes, solver, self).run()
        unit.size += solver.spent // 4  # hard guards count towards the limit on includes
        unit.writes = self._scopes.close()
        if unit.complete:
            self._header_cache.remember(unit)
        return unit

    def _absorb(self, header: Unit, when: Cond, directive: Directive, branch: Branch | None) -> Unit:
        """Take over what a header's walk found, as seen from the `#include`."""
        unit = self._unit
        unit.size += header.size
        unit.depth = max(unit.depth, header.depth + 1)
        unit.complete &= header.complete
        unit.units |= {header: None, **header.units}
        for outline in header.headers:
            unit.headers.setdefault(outline, directive)
        if not self._is_root:
            for name in header.reads:
                self._read(name)
            unit.exact |= header.exact
        # A header that is entered many times can repeat an event without bound.
        for event in dict.fromkeys(header.events):
            if (here := logic.both(when, event.when)) is not FALSE:
                self._record(event._replace(when=here, via=directive, outer=branch))
        return header
