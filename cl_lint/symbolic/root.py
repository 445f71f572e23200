"""Interpret a file as the root of a program.

Unlike a header's, a root's unit is never reused, so it can depend on all that comes before: the
prelude, the settings, and the includes that were not read. Its branches are all interpreted, even those
that no build enters, so that their guards are checked too.
"""

from typing import Protocol

from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.effects import Action, Effect
from cl_lint.source.file import Directive
from cl_lint.source.outline import Outline
from cl_lint.source.paths import display
from cl_lint.source.system_headers import is_listed
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.header_cache import HeaderCache
from cl_lint.symbolic.interpreter import Interpreter, Traversal
from cl_lint.symbolic.macro_table import Key, State, Table
from cl_lint.symbolic.unchecked import UncheckedLog
from cl_lint.symbolic.unit import Branch, Event, EventKind, Step, Unit
from cl_lint.symbolic.unread import UnreadIncludes


class Interpreted(Protocol):
    """A root's unit, with what every proof about it needs. `allowed` are the builds that settings admit."""

    unit: Unit
    header_cache: HeaderCache
    declared: Declared
    solver: Solver
    allowed: Assumptions
    unchecked: UncheckedLog


class RootInterpreter(Interpreter):
    def __init__(
        self, outline: Outline, header_cache: HeaderCache, declared: Declared, solver: Solver
    ) -> None:
        table = declared.table_for(declared.settings.language_of(outline.source.path))
        super().__init__(outline, Traversal(outline, header_cache, table), solver, None)
        self._settings = declared.settings
        self._unread = UnreadIncludes(self._unit, table, declared.context.formulas)

    def run(self) -> Unit:
        prelude = self._prelude()
        unit = super().run()
        unit.items[:0] = prelude
        unit.writes = self._scopes.table
        return unit

    def _prelude(self) -> list[Step]:
        source = self._unit.source
        steps: list[Step] = []
        for path in self._settings.prelude_of(source.path):
            target = self._header_cache.file(path, display(path))
            # A header of the prelude's is read where the prelude includes it, not after it.
            if target.outline and self._header_cache.leads_to(target.outline, source):
                break
            steps.append(self._enter_targets([target], Directive.implied_include(source), None, TRUE))
        return steps

    def _lookup(self, name: Key) -> State:
        return self._scopes.table.get(name)

    def _lookup_for_guard(self, name: Key) -> State:
        state = self._scopes.table.get(name)
        return self._unread.view(name, state) if self._unread.events and isinstance(name, str) else state

    def _depend_on(self, header: Unit) -> None:
        pass

    def _apply(self, effect: Effect, directive: Directive | None) -> Table:
        if directive and effect.action is Action.UNDEFINE:
            self._unread.undefined_at[effect.macro] = directive.start
        return super()._apply(effect, directive)

    def _pass_by(self, branch: Branch, when: Cond) -> None:
        live, self._live = self._live, False
        self._enter(branch, when)
        self._live = live

    def _record(self, event: Event) -> None:
        if not self._live or (event.missing and is_listed(event.missing, self._settings.system_includes)):
            return
        if event.is_unread_include:
            self._unread.add(event)
        elif event.kind is EventKind.HAZARD and event.via and self._rests_on_unread(event):
            reason = "this guard reads a macro that an include which was not read may change"
            event = event._replace(kind=EventKind.GAP, reason=reason)
        super()._record(event)

    def _rests_on_unread(self, hazard: Event) -> bool:
        """A header's guards were read without regard to what the root failed to include."""
        reads = hazard.branch.condition.reads if hazard.branch and self._unread.events else {}
        return any(self._unread.view(name, state) is not state for name, state in reads.items())
