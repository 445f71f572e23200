"""Greedy MaxSAT: each wish is kept if it can hold together with a condition and the wishes before it."""

from collections.abc import Iterable

from cl_lint.solve import logic
from cl_lint.solve.solver import Effort, Solver
from cl_lint.solve.terms import FALSE, UNDECIDED, Answer, Cond, Evaluation
from cl_lint.solve.values import UNDEFINED

_LARGE = 100  # parts
_MOST_IN_VAIN = 2  # searches of a large cone that end at their limit


class Greedy:
    """A condition that grows by each wish that it can take, with a model of it."""

    def __init__(self, cond: Cond) -> None:
        self._parts = dict.fromkeys(logic.conjuncts(cond))
        self._refused: set[Cond] = set()  # parts that can no longer hold
        self._searches_in_vain = 0
        answer = Solver().solve(cond)
        self.model = answer.model() if answer.possible else None
        self._truth = Evaluation(self.model or {}).truth

    @property
    def cond(self) -> Cond:
        return logic.all_of(self._parts)

    def grant(self, wishes: Iterable[Cond]) -> list[Cond]:
        """Returns the wishes that were granted."""
        return [wish for wish in wishes if self._take(wish)]

    def grant_most(self, wishes: list[Cond]) -> None:
        """Grant wishes by bisection, which is quicker where few wishes fail."""
        if not self._take(logic.all_of(wishes)) and len(wishes) > 1:
            self.grant_most(wishes[: len(wishes) // 2])
            self.grant_most(wishes[len(wishes) // 2 :])

    def _take(self, wish: Cond) -> bool:
        if self.model is None or wish is FALSE:
            return False
        parts = logic.conjuncts(wish)
        if not self._truth(wish):
            # Wishes share most of their parts, so one part that fails spares many searches.
            new = [part for part in parts if not self._truth(part)]
            if any(part in self._refused or part.negation in self._parts for part in new):
                return False
            cone = self._cone(wish)
            answer = self._solve(cone, wish)
            if not answer.possible:
                self._refused.update(new if len(new) == 1 and self._parts.keys() >= {*parts} - {*new} else ())
                return False
            untouched = {var: value for var, value in self.model.items() if not var.vars & cone.vars}
            self.model = untouched | answer.model()
            self._truth = Evaluation(self.model).truth
        self._parts |= dict.fromkeys(parts)
        return True

    def _solve(self, cone: Cond, wish: Cond) -> Answer:
        """A large cone is first tried with only the wish's own variables free, which takes few steps."""
        if len(cone.args) > _LARGE and self.model is not None:
            others = {
                var: self.model.get(var, UNDEFINED) for var in cone.variables() if not var.vars & wish.vars
            }
            answer = Solver().solve(logic.substitute(cone, others), Effort.SEARCH)
            if answer.possible:
                return Answer(True, (others | answer.model(),))
            if self._searches_in_vain >= _MOST_IN_VAIN:
                return UNDECIDED
        answer = Solver().solve(cone, Effort.SEARCH)
        if answer.possible is None:
            self._searches_in_vain += 1
        return answer

    def _cone(self, wish: Cond) -> Cond:
        """The wish with the parts that are tied to it. The model keeps its values for the others."""
        linked, before = wish.vars, 0
        while linked != before:
            before = linked
            for part in self._parts:
                if part.vars & linked:
                    linked |= part.vars
        return logic.all_of([wish, *(part for part in self._parts if part.vars & linked)])
