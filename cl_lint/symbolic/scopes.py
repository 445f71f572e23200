"""The macro table while a file is interpreted."""

from cl_lint.solve.terms import Cond
from cl_lint.source.file import Directive
from cl_lint.symbolic.macro_table import Choice, Key, State, Table


class Scopes:
    """A macro table with an undo log: a branch's changes are undone, then merged under its condition."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._undo: list[Table] = []

    def set(self, name: Key, state: State) -> None:
        if self._undo and name not in self._undo[-1]:
            self._undo[-1][name] = self.table.get(name)
        self.table[name] = state

    def update(self, changes: Table) -> None:
        if self._undo:
            undo = self._undo[-1]
            for name in changes:
                if name not in undo:
                    undo[name] = self.table.get(name)
        self.table.update(changes)

    def open(self) -> None:
        self._undo.append({})

    def close(self) -> Table:
        """Undo what was done since `open`, and return it."""
        undo = self._undo.pop()
        changes = {name: self.table[name] for name, before in undo.items() if self.table[name] is not before}
        self.table.update(undo)
        return changes

    def merge(
        self, outcomes: list[tuple[Cond, Table]], exhaustive: bool, directive: Directive | None
    ) -> Table:
        """Apply branches' changes under their conditions. If `exhaustive`, one of them always holds."""
        if exhaustive and len(outcomes) == 1:
            self.update(outcomes[0][1])
            return outcomes[0][1]
        arms: dict[Key, list[tuple[Cond, State]]] = {}
        for cond, changes in outcomes:
            for name, state in changes.items():
                arms.setdefault(name, []).append((cond, state))
        merged: Table = {}
        for name, states in arms.items():
            # Where every branch sets the macro, its earlier state must not live on as a case.
            default = states.pop()[1] if exhaustive and len(states) == len(outcomes) else self.table.get(name)
            merged[name] = Choice(states, default, directive)
        self.update(merged)
        return merged
