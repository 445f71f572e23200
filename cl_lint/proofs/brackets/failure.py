"""The condition under which a skeleton fails to pair."""

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.proofs.brackets.skeleton import Mark, Part
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.brackets import OPENERS, PARTNER

Stacks = dict[str, Cond]  # each possible string of open brackets, and when it is the one

_STEPS = 200_000


def failure(parts: list[Part], solver: Solver) -> Cond:
    run = _Pushdown(solver)
    stacks = run.through(parts, {"": TRUE})
    return logic.any_of([*run.failures, *(cond for stack, cond in stacks.items() if stack)])


class _Pushdown:
    """A pushdown automaton that runs on all configurations at once."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._steps = 0
        self.failures: list[Cond] = []

    def through(self, parts: list[Part], stacks: Stacks) -> Stacks:
        for part in parts:
            self._steps += len(stacks)
            if len(stacks) > limits.BRACKET_STATES or self._steps > _STEPS:
                raise LimitError(f"brackets nest in more than the limit of {limits.BRACKET_STATES} ways")
            if isinstance(part, Mark):
                stacks = self._mark(part.char, stacks)
                continue
            merged: Stacks = {}
            for arm in part.arms:
                entering = {stack: logic.both(cond, arm.when) for stack, cond in stacks.items()}
                entering = {stack: cond for stack, cond in entering.items() if not self._solver.refuted(cond)}
                for stack, cond in self.through(arm.parts, entering).items():
                    merged[stack] = logic.either(merged.get(stack, FALSE), cond)
            stacks = merged
        return stacks

    def _mark(self, char: str, stacks: Stacks) -> Stacks:
        if char in OPENERS:
            return {stack + char: cond for stack, cond in stacks.items()}
        self.failures += [cond for stack, cond in stacks.items() if stack[-1:] != PARTNER[char]]
        return {stack[:-1]: cond for stack, cond in stacks.items() if stack[-1:] == PARTNER[char]}
