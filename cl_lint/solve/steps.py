"""The budget of a search."""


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
