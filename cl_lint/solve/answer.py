"""What the solver says of a condition."""

from typing import NamedTuple

from cl_lint.solve import samples
from cl_lint.solve.terms import Cond, Model


class Answer(NamedTuple):
    """A three-valued answer: `possible` is None when undecided. `parts` give a model on demand."""

    possible: bool | None
    parts: tuple[Cond | Model, ...] = ()

    def model(self) -> Model:
        model: Model = {}
        for part in self.parts:
            if isinstance(part, Cond):
                sample = samples.first(part.mask)
                model.update((var, samples.value(var.draws, sample)) for var in part.variables())
            else:
                model.update(part)
        return model


IMPOSSIBLE = Answer(False)
UNDECIDED = Answer(None)


class OutOfSteps(Exception):
    """The search has used its budget."""


class Steps:
    """A budget of search steps."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = 0

    def spend(self, steps: int) -> None:
        self.used += steps
        if self.used > self.limit:
            raise OutOfSteps
