"""Text that ends before its author meant. Several rules see the symptoms, and name the cause alike."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from cl_lint.finding import Fix
from cl_lint.heuristics.lost_backslash import Cut, cut_short
from cl_lint.rule import Problem, append
from cl_lint.source import comments
from cl_lint.source.file import Directive, Span
from cl_lint.source.outline import Conditional, Outline


def lost_backslash(cut: Cut) -> Problem:
    directive, source = cut.directive, cut.directive.source
    last = Span(source, directive.end - 1, directive.end)
    has_comment = source.spliced[directive.end : cut.rest.start].strip()
    message = f"a backslash is missing, so this #{directive.name} ends here"
    advice = "end the line with a backslash"
    if last.text == "\\":
        message = f"a comment follows this backslash, so the #{directive.name} ends here"
        advice = "move the comment before the backslash, as /* ... */"
    return Problem(
        last,
        message,
        advice,
        related=((cut.rest, f"this line reads like the rest of the #{directive.name}"),),
        fix=None if has_comment else Fix("add the backslash", (append(last, " \\"),), safe=False),
        severity="error",
        cause=directive,
    )


def blaming_backslashes(problems: Iterable[Problem]) -> Iterator[Problem]:
    """The problems, with those that a lost backslash accounts for turned into one that names it."""
    named = set()
    for problem in problems:
        places = (problem.span, *(span for span, _ in problem.related))
        cut = next(filter(None, map(_cut_at, places)), None)
        if cut is None:
            yield problem
        elif cut.directive not in named:
            named.add(cut.directive)
            yield lost_backslash(cut)._replace(witness=problem.witness, via=problem.via, symptom=problem.span)


def _cut_at(place: Span) -> Cut | None:
    """The cut that has this place in one of its halves. The second may look like a directive itself."""
    directives = place.source.directives
    index = bisect_right(directives, place.start, key=lambda directive: directive.start)
    cuts = filter(None, map(cut_short, directives[max(0, index - 2) : index]))
    return next((cut for cut in cuts if place.start < cut.rest.end), None)


def early_ends(outline: Outline, in_conditional: bool) -> Iterator[Problem]:
    """Each `)"` that ends the raw string around a kernel early, either inside a conditional or outside."""
    source = outline.source
    for literal in comments.early_ends(source.spliced) if source.wrapped else ():
        assert literal.early_end is not None
        closer = Span(source, literal.early_end, literal.early_end + literal.after - literal.end)
        around = _outermost(outline, closer.start)
        if (around is not None) == in_conditional:
            yield Problem(
                closer,
                f"this `{source.spliced[closer.start : closer.end]}` ends the raw string early",
                'give the raw string a delimiter that the kernel does not hold, as in R"cl(...)cl"',
                related=((Span(source, literal.end, literal.after), "the string was meant to end here"),),
                symptom=around.span if around else None,
            )


def _outermost(outline: Outline, offset: int) -> Directive | None:
    """The outermost `#if` that is open at an offset."""
    arms = (item.arms for item in outline.items if isinstance(item, Conditional))
    return next(
        (each[0].directive for each in arms if each[0].directive.start <= offset < each[-1].end), None
    )
