"""One bad `#define` that breaks many guards is one finding."""

from collections.abc import Iterable, Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem, quoted
from cl_lint.source.definition import Definition

_RELATED = 8


def by_definition(
    file: Analysis, rule: str, broken: Iterable[tuple[Problem, Definition | None]], outcome: str
) -> Iterator[Problem]:
    """The problems of single guards, with those that share a culprit joined."""
    groups: dict[Definition, dict[object, Problem]] = {}
    for problem, culprit in broken:
        # A guard that is excused where it stands stays there, so that its comment keeps its meaning.
        excused = problem.span.source is file.source and any(
            comment.covers(rule, problem.span.line) for comment in file.suppressions
        )
        if culprit is None or excused:
            yield problem
        else:
            groups.setdefault(culprit, {}).setdefault(problem.span, problem)
    for culprit, guards in groups.items():
        problems = list(guards.values())
        yield problems[0] if len(problems) == 1 else _joined(file, culprit, problems, outcome)


def _joined(file: Analysis, culprit: Definition, problems: list[Problem], outcome: str) -> Problem:
    first, place = problems[0], culprit.span
    related = tuple((problem.span, "this guard is one of them") for problem in problems[:_RELATED])
    # A header's definition that is harmless in the header is not this file's to mend.
    if place is None or not any(place.source is source for source in (file.source, first.span.source)):
        message = f"{first.message}; {len(problems)} guards fail this way"
        return first._replace(message=message, related=(*first.related, *related[1:]))
    body = f"as {quoted(culprit.body)}" if culprit.body else "with no value"
    return first._replace(
        span=place,
        message=f"{culprit.name} is defined {body}, so {len(problems)} guards {outcome}",
        related=related,
        label=None,
        symptom=first.via.body if first.via else first.span,
    )
