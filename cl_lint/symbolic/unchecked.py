"""What was left unchecked in one file."""

from collections.abc import Callable
from typing import NamedTuple

from cl_lint.finding import Remedy
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond
from cl_lint.source.file import Span
from cl_lint.symbolic.unit import Event, EventKind, Unit

_UNDECIDED = "within the solver's limits and without overflow"


class Note(NamedTuple):
    """A place that was left unchecked, why, and what would settle it."""

    span: Span
    reason: str
    remedy: Remedy | None = None


class UncheckedLog:
    """The places of one file where a question was left open, each with its reason.

    `advise` says what to do about an include that is not found.
    """

    def __init__(self, unit: Unit, solver: Solver, advise: Callable[[str], tuple[str, Remedy]]) -> None:
        self._solver = solver
        events = [
            event for event in unit.events if event.kind is EventKind.GAP and not solver.refuted(event.when)
        ]
        self._includes = [event for event in events if event.is_unread_include]
        self.notes: dict[Span, Note] = {}
        for event in events:
            note = Note(event.directive.span, event.reason)
            if event.missing:
                advice, remedy = advise(event.missing)
                note = Note(note.span, f"{event.reason}; {advice}", remedy)
            self.notes[note.span] = note

    def add(self, span: Span, reason: str) -> None:
        self.notes.setdefault(span, Note(span, reason))

    def undecided(self, span: Span, question: str) -> None:
        self.add(span, f"could not decide {question} {_UNDECIDED}")

    def missing_include(self, first: int, second: int, when: Cond) -> Event | None:
        """An include that was not read, between two offsets of the file. It may change any macro."""
        for event in self._includes:
            between = min(first, second) <= event.offset <= max(first, second)
            if between and not self._solver.refuted(logic.both(event.when, when)):
                return event
        return None
