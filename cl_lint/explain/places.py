"""Places in the source, as explanations give them."""

from cl_lint.explain.results import Lines
from cl_lint.finding import Related, Unchecked
from cl_lint.proofs.engine import Engine
from cl_lint.source.file import Directive, Span
from cl_lint.source.paths import display
from cl_lint.symbolic.unit import EventKind

_PASTING = "some calls of macros that paste names were not expanded, so uses through them may be missing"


def spelled(directive: Directive) -> str:
    """A directive on one line, without comments."""
    return " ".join([f"#{directive.name}", *directive.text.split()])


def related(span: Span, message: str) -> Related:
    return Related(display(span.source.path), span.line, message)


def lines_of(span: Span) -> Lines:
    (first, _), (last, _) = span.source.range(span.start, span.end)
    return Lines(display(span.source.path), first, last)


def left_unchecked(file: Engine, pasting: bool = False, before: int | None = None) -> tuple[Unchecked, ...]:
    """The includes and guards that could not be followed, up to an offset of the file."""
    gaps = []
    for event in file.unit.events:
        if event.kind is EventKind.GAP and (before is None or event.offset <= before):
            span = event.directive.span
            gaps.append(Unchecked(*related(span, file.unchecked.notes.get(span, event).reason)))
    if pasting:
        gaps.append(Unchecked(display(file.source.path), 1, _PASTING))
    return tuple(dict.fromkeys(gaps))
