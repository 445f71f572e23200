"""Neighbouring groups with the same net brackets, such as a function's alternative heads."""

from cl_lint.heuristics import alternatives
from cl_lint.proofs.brackets.skeleton import Part, Parting, shape
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.brackets import unpaired
from cl_lint.source.file import Span
from cl_lint.symbolic.unit import Group


class SiblingGroups:
    """The groups of one branch, fed in order, sorted into sets of alternatives by their net brackets."""

    def __init__(self, declared_vars: int) -> None:
        self._declared_vars = declared_vars
        self._run = 0
        self._groups: list[tuple[tuple[int, str], frozenset[str], Group]] = []

    def separate(self) -> None:
        """Other brackets stand here, so what follows is no alternative to what came before."""
        self._run += 1

    def add(self, group: Group, parts: list[Part]) -> None:
        effect = _effect(group, parts)
        tested = alternatives.tested_macros(group, self._declared_vars) if effect else None
        if not effect or not tested:
            if parts:
                self.separate()
            return
        # A group that a later one undoes is an optional block, and no alternative.
        for index in reversed(range(max(0, len(self._groups) - alternatives.MOST), len(self._groups))):
            (_, opened), macros, other = self._groups[index]
            if other.otherwise is group.otherwise and macros == tested and not unpaired(opened + effect):
                del self._groups[index]
                return
        if self._groups and self._groups[-1][0][1] != effect:
            self.separate()
        self._groups.append(((self._run, effect), tested, group))

    def sets(self) -> list[list[Cond]]:
        return alternatives.alternative_sets(self._groups) if len(self._groups) > 1 else []


def _effect(group: Group, parts: list[Part]) -> str | None:
    """The net brackets that each of a group's branches has, even if an option has settled the group."""
    if parts and isinstance(parts[0], Parting) and parts[0].directive is group.directive:
        shapes = {shape(arm.parts) for arm in parts[0].arms if arm.when is not group.otherwise}
        return shapes.pop() if len(shapes) == 1 else None
    if group.otherwise is TRUE:
        return unpaired("".join(step.text for step in group.branches[0].items if isinstance(step, Span)))
    return shape(parts)
