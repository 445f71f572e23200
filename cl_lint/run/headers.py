"""Where a problem that lies in an included file is reported."""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Note
from cl_lint.errors import LimitError
from cl_lint.rule import Earlier, Problem, Rule, Stage
from cl_lint.run.session import Session
from cl_lint.source.file import Span
from cl_lint.source.outline import Outline
from cl_lint.source.trace import Needs


def run_rule(rule: Rule, file: Analysis, *earlier: Earlier) -> tuple[list[Problem], list[Note]]:
    """A rule's problems, and the places that it leaves unchecked."""
    said: list[Problem | Note] = []
    try:
        said.extend(rule.check(file, *earlier))
    except LimitError as error:
        said.append(Note(Span(file.source, 0, 0), f"{rule.name} stopped early: {error}"))
    problems = [each for each in said if isinstance(each, Problem)]
    return problems, [each for each in said if isinstance(each, Note)]


class HeaderProblems:
    """The placing of such problems, for the files of one session.

    One that the header also has on its own is left to the header's check. One that it has only here
    moves to the `#include`. A prelude has no `#include`, and a header has no builds of its own, so the
    problems of a prelude and of a build stay where they are.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._alone: dict[tuple[object, ...], tuple[set[tuple[str, int]], Needs]] = {}

    def placed(self, rule: Rule, file: Analysis, problems: list[Problem]) -> Iterator[Problem]:
        moved = set()
        for problem in problems:
            source = problem.span.source
            if source.path == file.source.path:
                # An excluded file may be the root of a program that a named one lies in.
                yield from () if self._session.resolver.excluded(source.path) else [problem]
                continue
            headers = file.headers
            own = next((header for header in headers if header.source.path == source.path), None)
            via = problem.via or (headers[own] if own else None)
            if own is None or via is None or not via.end or rule.stage is Stage.BUILD:
                if self._is_wanted(rule, source.path):
                    yield problem._replace(fix=None)  # a fix is applied to the file that is checked
                continue
            between = [header for header in headers if headers[header] is via]
            place = (source.path, problem.span.start)
            # A header that is included twice has its fault once.
            alone = (self._found_alone(rule, header, file) for header in (own, *between))
            if place not in moved and not any(place in places for places in alone):
                moved.add(place)
                related = ((problem.span, "it happens here"), *problem.related)
                message = f"in this include, {problem.message}"
                yield problem._replace(
                    span=via.body, message=message, related=related, label=None, fix=None, symptom=None
                )

    def _is_wanted(self, rule: Rule, path: str) -> bool:
        resolver = self._session.resolver
        return not resolver.excluded(path) and rule.name in resolver.settings(path).rules

    def _found_alone(self, rule: Rule, header: Outline, file: Analysis) -> set[tuple[str, int]]:
        key = (rule.name, header.source.path, file.devices)
        if key not in self._alone:
            settings = self._session.resolver.settings(header.source.path).on(*file.devices)
            with self._session.trace.scope() as needs:
                problems, _ = run_rule(rule, self._session.analyse(header, settings))
            self._alone[key] = {(problem.span.source.path, problem.span.start) for problem in problems}, needs
        places, needs = self._alone[key]
        self._session.trace.add(needs)  # each program that reuses the places rests on what they do
        return places
