"""What an include that was not read may have done: changed any macro that the source set before it.

This is the one place where that is handled for guards. In

    #define STRIDE 0
    #include "generated.h"
    #if WIDTH / STRIDE

the guard reads STRIDE as an unknown, so no rule can prove anything from its 0. What the host passes
is left as it is, since a header that overrode options would defeat them.
"""

from functools import cache

from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, Formulas, VarKind
from cl_lint.source.definition import Definition
from cl_lint.symbolic.macro_table import REMOVED, Choice, Leaf, State, Table, Unread, cases
from cl_lint.symbolic.unit import Event, Unit


class UnreadIncludes:
    """The includes that a root has failed to read so far, and the view of its macros behind them."""

    def __init__(self, root: Unit, start: Table, formulas: Formulas) -> None:
        self._root = root
        self._start = start
        self._formulas = formulas
        self.view = cache(self._view)
        self.events: list[Event] = []
        self.undefined_at: dict[str, int] = {}

    def add(self, event: Event) -> None:
        self.events.append(event)
        self.view.cache_clear()

    def _view(self, name: str, state: State) -> State:
        """The state, with an unknown for each leaf that was set before such an include."""
        if state is self._start.get(name):
            return state
        unread = Unread(self._formulas.variable(name, VarKind.UNKNOWN, self.events[-1].directive))
        exposed = logic.any_of(
            logic.both(cond, event.when)
            for cond, leaf in cases(state)
            for event in self.events
            if self._precedes(name, leaf, event)
        )
        return state if exposed is FALSE else Choice([(exposed, unread)], state, None)

    def _precedes(self, name: str, leaf: Leaf, include: Event) -> bool:
        if leaf is REMOVED:
            return self.undefined_at.get(name, include.offset) < include.offset
        if not isinstance(leaf, Definition) or leaf.directive is None:
            return False
        if leaf.directive.source is include.directive.source:
            return leaf.directive.start < include.directive.start
        return self._root.offset_after(leaf.directive) < include.offset
