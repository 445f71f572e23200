"""Seed a fault in guarded code, in memory, and see whether cl-lint reports it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from cl_lint import Options, lint_text
from cl_lint.builds.cover import Cover
from cl_lint.program.regions import regions
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.source.file import Span
from cl_lint.source.language import KERNEL_SUFFIXES


def guarded_code(folder: Path, options: Options, unguarded: bool = False) -> Iterator[Span]:
    """The code of the folder's kernels that some builds take and others leave, and the `unguarded`."""
    session = Session(options)
    for path in sorted(path for path in folder.rglob("*") if path.suffix in KERNEL_SUFFIXES):
        with deep_recursion():
            file = session.analyse(session.outline(str(path.resolve())))
            guarded = [
                region
                for region in regions(file.unit)
                if region.span.source is file.source and (unguarded or (region.branch and region.when.vars))
            ]
            planner = Cover(file).planner if guarded else None
            taken = [region for region in guarded if planner and planner.possible(region.when)]
        yield from (step for region in taken for step in region.steps if isinstance(step, Span))


@cache
def _findings(text: str, path: str, options: Options) -> set[tuple[str, int, str]]:
    return {(found.rule, found.line, found.message) for found in lint_text(text, path, options)}


def edited(place: Span, replacement: str) -> str:
    """The file's text, with a part of one line replaced."""
    line, column = place.source.position(place.start)
    lines = list(place.source.lines)
    old = lines[line - 1]
    lines[line - 1] = old[: column - 1] + replacement + old[column - 1 + len(place.text) :]
    return "\n".join(lines)


def is_caught(place: Span, replacement: str, options: Options, within_lines: int) -> bool:
    """Whether replacing the text gives a new finding near it."""
    source = place.source
    found = _findings(edited(place, replacement), source.path, options)
    near = {finding for finding in found if abs(finding[1] - place.line) <= within_lines}
    return bool(near and near - _findings(source.text, source.path, options))
