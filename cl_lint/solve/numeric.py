"""Find values for a conjunction of atoms that may hold arithmetic."""

from collections.abc import Iterator
from itertools import product
from math import prod

from cl_lint.limits import Budget
from cl_lint.solve import samples, values
from cl_lint.solve.terms import IMPOSSIBLE, UNDECIDED, Answer, Cond, Evaluation, Model, Num, Var, holds
from cl_lint.solve.values import Values

_ENUMERATED = 1024
_STARTS = 6
_ROUNDS = 6
_USUAL = (1, 2, 3, 4, 0, 8, 16, 64, 7, 256, 4096, 1 << 20)


def solve(atoms: list[Cond], steps: Budget, climb: bool) -> Answer:
    sums = [atom for atom in atoms if not isinstance(atom.subject, Var)]
    allowed = {atom.subject: atom.values for atom in atoms if isinstance(atom.subject, Var)}
    if not sums:
        return Answer(True, ({var: values.plainest(members) for var, members in allowed.items()},))
    for atom in sums:
        allowed |= {var: values.ALL for var in atom.variables() if var not in allowed}
    if prod(map(values.size, allowed.values())) <= _ENUMERATED:
        return _enumerate(sums, allowed, steps)
    return _Climb(sums, allowed, steps).run() if climb else UNDECIDED


def _enumerate(sums: list[Cond], allowed: dict[Var, Values], steps: Budget) -> Answer:
    proved = True
    for choice in product(*map(values.members, allowed.values())):
        model = dict(zip(allowed, choice, strict=True))
        truths = {holds(atom, model, steps.spend) for atom in sums}
        if truths == {True}:
            return Answer(True, (model,))
        proved &= False in truths
    return IMPOSSIBLE if proved else UNDECIDED


class _Climb:
    """Hill climbing: start from the nearest samples, and change one macro at a time to mend an atom."""

    def __init__(self, sums: list[Cond], allowed: dict[Var, Values], steps: Budget) -> None:
        self._sums = sums
        self._allowed = allowed
        self._steps = steps

    def run(self) -> Answer:
        hits = zip(*(samples.bits(atom.mask) for atom in self._sums), strict=True)
        scores = [row.count("1") for row in hits]
        # The last samples set the most macros, which suits arithmetic.
        for sample in sorted(range(samples.COUNT), key=lambda index: (-scores[index], -index))[:_STARTS]:
            model = {}
            for var, members in self._allowed.items():
                value = samples.value(var.draws, sample)
                model[var] = value if values.contains(members, value) else values.plainest(members)
            if found := self._improve(model):
                return Answer(True, (found,))
        return UNDECIDED

    def _improve(self, model: Model) -> Model | None:
        failing = self._failing(model)
        for _ in range(_ROUNDS):
            if not failing:
                return model
            near = self._neighbours(model, failing[0])
            for changed in (other for other in near if holds(failing[0], other, self._steps.spend)):
                if len(still := self._failing(changed)) < len(failing):
                    model, failing = changed, still
                    break
            else:
                return None
        return None if failing else model

    def _failing(self, model: Model) -> list[Cond]:
        return [atom for atom in self._sums if not holds(atom, model, self._steps.spend)]

    def _neighbours(self, model: Model, atom: Cond) -> Iterator[Model]:
        now = Evaluation(model)
        edges = values.edges(atom.values)[:4]
        near = [*edges, *(now.number(term) for term in _subterms(atom.subject))]
        common = [*_USUAL, *(number + step for number in near for step in (0, 1, -1)), -1]
        for var in atom.variables():
            members = self._allowed[var]
            own = [edge + step for edge in values.edges(members[-4:]) for step in (0, -1)]
            for value in dict.fromkeys([*self._solved_for(var, atom, model, edges), *common, *own]):
                if value != model[var] and abs(value) < 1 << 63 and values.contains(members, value):
                    yield {**model, var: value}

    @staticmethod
    def _solved_for(var: Var, atom: Cond, model: Model, edges: Values) -> list[int]:
        """The values that would reach the atom's edges if it were linear in `var`."""
        start, end = (Evaluation({**model, var: value}).number(atom.subject) for value in (0, 5040))
        if start == end:
            return []
        return [(edge - start) * 5040 // (end - start) + step for edge in edges for step in (0, 1, -1)]


def _subterms(term: Num) -> list[Num]:
    found = [term]
    for part in found:
        if len(found) < 12:
            found += part.args
    return found[1:]
