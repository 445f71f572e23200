"""Seed a fault in guarded code, in memory, and see whether cl-lint reports it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from cl_lint import Options, lint_text
from cl_lint.analysis.builds.cover import Cover
from cl_lint.analysis.builds.regions import regions
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.source.file import Span


def guarded_code(folder: Path, options: Options) -> Iterator[Span]:
    """The code of the folder's kernels that some builds take and others leave."""
    session = Session(options)
    for path in sorted(folder.rglob("*.cl")):
        with deep_recursion():
            file = session.analyse(session.outline(str(path.resolve())))
            guarded = [
                region
                for region in regions(file.unit)
                if region.span.source is file.source and region.branch and region.when.vars
            ]
            planner = Cover(file).planner if guarded else None
            taken = [region for region in guarded if planner and planner.possible(region.when)]
        yield from (step for region in taken for step in region.steps if isinstance(step, Span))


@cache
def _findings(text: str, path: str, options: Options) -> set[tuple[str, int, str]]:
    return {(found.rule, found.line, found.message) for found in lint_text(text, path, options)}


def is_caught(place: Span, replacement: str, options: Options, within_lines: int) -> bool:
    """Whether replacing the text gives a new finding near it."""
    source = place.source
    line, column = source.position(place.start)
    lines = list(source.lines)
    old = lines[line - 1]
    lines[line - 1] = old[: column - 1] + replacement + old[column - 1 + len(place.text) :]
    found = _findings("\n".join(lines), source.path, options)
    near = {finding for finding in found if abs(finding[1] - line) <= within_lines}
    return bool(near and near - _findings(source.text, source.path, options))
