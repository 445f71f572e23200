"""Satisfiability within a budget, by the cheapest means that settles the question.

A condition is split into parts that share no variable. Each part goes to the samples, then to a DPLL
search, then to z3. The answer has three values: a model, impossible, or undecided.
"""

from collections.abc import Container
from enum import IntEnum

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.limits import Budget
from cl_lint.solve import logic, values
from cl_lint.solve.partition import independent, independent_operands
from cl_lint.solve.search import Search
from cl_lint.solve.terms import FALSE, IMPOSSIBLE, UNDECIDED, Answer, Cond, Model, Var, conjoined, holds
from cl_lint.solve.values import UNDEFINED

NOT_NEGATIVE = (UNDEFINED, UNDEFINED + 1, 0)
_PLAIN = (UNDEFINED, 1, 0, 2, 3, 4, 8, 16, 32, 64, 128, 256, 1024)
_SHRUNK_VARIABLES = 200


class Effort(IntEnum):
    """How far to go for an answer."""

    REFUTE = 0  # search for a proof, not for a witness
    SEARCH = 1
    Z3 = 2


def _attempt(cond: Cond, effort: Effort) -> tuple[Answer, int]:
    """The answer, and the steps that it took."""
    if effort is Effort.Z3:
        from cl_lint.solve import smt

        return smt.solve(cond)
    steps = Budget(limits.SEARCH_STEPS // (4 if effort is Effort.REFUTE else 1))
    try:
        return Search(steps, effort is Effort.REFUTE).solve(cond), steps.used
    except LimitError:
        return UNDECIDED, steps.used


class Solver:
    """A satisfiability solver with one file's budget of steps.

    An answer from the session's cache is charged like a fresh one, so that a file's results never
    depend on other files.
    """

    def __init__(self, budget: int = limits.FILE_SOLVER_STEPS) -> None:
        self._budget = budget
        self.spent = 0
        self._answers: dict[tuple[Cond, Effort], Answer] = {}

    def possible(self, cond: Cond) -> bool | None:
        return True if cond.mask else self.solve(cond).possible

    def refuted(self, cond: Cond) -> bool:
        """Whether a short search proves it impossible. For pruning, where a miss is harmless."""
        return not cond.mask and self.solve(cond, Effort.REFUTE).possible is False

    def solve(self, cond: Cond, effort: Effort = Effort.Z3) -> Answer:
        if cond.mask:
            return Answer(True, (cond,))
        if cond is FALSE:
            return IMPOSSIBLE
        groups = independent_operands(cond) if cond.op == "and" else [cond]
        answers = [self._answer(group, min(effort, Effort.SEARCH)) for group in groups]
        for index, answer in enumerate(answers):
            if effort is Effort.Z3 and answer.possible is None and IMPOSSIBLE not in answers:
                answers[index] = self._answer(groups[index], effort)
        return conjoined(answers)

    def _answer(self, cond: Cond, effort: Effort) -> Answer:
        if cond.mask:
            return Answer(True, (cond,))
        if cond is FALSE:
            return IMPOSSIBLE
        if (cond, effort) not in self._answers:
            # Small questions earn their own steps, so only hard ones drain the budget.
            self._budget += 100
            answer, cost = UNDECIDED, 0
            if self.spent < self._budget:
                cache = cond.formulas.answers
                answer, cost = cache[cond, effort] = cache.get((cond, effort)) or _attempt(cond, effort)
            self.spent += cost
            self._answers[cond, effort] = answer
        return self._answers[cond, effort]

    def witness(self, cond: Cond, found: Model | None = None) -> Model | None:
        """A model with few options and plain values, made from one that was `found` if that is given."""
        answer = self.solve(cond) if found is None else Answer(True, (found,))
        if not answer.possible:
            return None
        model = answer.model()
        if found is None and any(UNDEFINED < value < 0 for value in model.values()):
            natural = [logic.atom(var, NOT_NEGATIVE) for var in cond.variables()]
            better = self.solve(logic.all_of([cond, *natural]))
            model = better.model() if better.possible else model
        shrunk: Model = {}
        for group in independent(logic.conjuncts(cond)):
            shrunk |= _shrink(group, model)
        return shrunk if holds(cond, shrunk) else None


def without_spares(cond: Cond, model: Model, kept: Container[Var]) -> Model:
    """A model of `cond`, without the variables that can as well be undefined, other than those `kept`."""
    fewer: Model = {}
    for group in independent(logic.conjuncts(cond)):
        part = {var: model[var] for var in group.variables() if var in model}
        for var in [var for var in part if var not in kept][:_SHRUNK_VARIABLES]:
            if holds(group, {**part, var: UNDEFINED}):
                del part[var]
        fewer |= part
    return fewer


def _shrink(cond: Cond, found: Model) -> Model:
    if holds(cond, {}):
        return {}
    model = {var: found[var] for var in cond.variables() if found.get(var, UNDEFINED) != UNDEFINED}
    atoms = (part for part in logic.conjuncts(cond) if part.op == "in")
    edges = sorted({edge for atom in atoms for edge in atom.values if edge > 1})
    # Drop what can go before lowering what stays; each change can free another.
    for choices in (_PLAIN[:1], (*_PLAIN, *edges[:16]), _PLAIN):
        for var in list(model)[:_SHRUNK_VARIABLES]:
            for value in choices:
                if _plainer(value, model[var]) and holds(cond, {**model, var: value}):
                    model[var] = value
                    break
            if model[var] == UNDEFINED:
                del model[var]
    return model


def _plainer(value: int, other: int) -> bool:
    return value != other and value == values.plainest(values.of((value, other)))
