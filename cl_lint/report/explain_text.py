"""Explanations as text, for a terminal or an editor's hover."""

import re
import shlex
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

from cl_lint.explain.results import (
    Condition,
    Explanation,
    FileExplanation,
    Input,
    LineExplanation,
    Lines,
    MacroExplanation,
    Supply,
)
from cl_lint.finding import Related
from cl_lint.report import plain
from cl_lint.rule import shortened

_WIDTH = 100
_BREAK = re.compile(r"(?<=, )|(?<=&& )|(?<=\|\| )")
_SHORT_GUARD_CHARACTERS = 300
_BUILDS_SHOWN = 10
_CELL_CHARACTERS = 40
_HEADINGS = {
    Supply.REQUIRED: "The host must pass",
    Supply.OPTIONAL: "The host may pass",
    Supply.GIVEN: "Given by settings or flags",
    Supply.COMPILER: "From the compiler",
}


def render(explanation: Explanation) -> list[str]:
    if isinstance(explanation, FileExplanation):
        lines = _inputs(explanation)
    elif isinstance(explanation, LineExplanation):
        lines = _line(explanation)
    else:
        lines = _macro(explanation)
    notes = list(map(plain.unchecked_line, explanation.unchecked))
    return list(map(plain.line, [*lines, "", *notes] if notes else lines))


def _inputs(file: FileExplanation) -> Iterator[str]:
    yield f"{file.path} has {plain.counted(len(file.inputs), 'input')}"
    for supply, heading in _HEADINGS.items():
        rows = [_input_row(found) for found in file.inputs if found.supply is supply]
        if rows:
            yield from ("", f"{heading}:")
            yield from _table(("macro", "used by", "default", "values in guards", "only when"), rows)
    if file.inferred:
        yield from ("", "Read from the repository:")
        yield from _table(
            ("as", "from", "value"), [(it.key, f"{it.path}:{it.line}", it.value) for it in file.inferred]
        )
    if file.choices:
        yield from ("", "Code uses macros that only some builds define:")
    for choice in file.choices:
        yield from _wrapped(", ".join(choice.macros), 2, 2)
        is_short = len(choice.condition.guard) <= _SHORT_GUARD_CHARACTERS
        when = _when(choice.condition) if is_short else "under a long condition, which --format json gives"
        yield from _wrapped(when, 4, 6)


def _input_row(found: Input) -> tuple[str, ...]:
    users = [user for user, uses in (("guards", found.in_guards), ("code", found.in_code)) if uses]
    defaults = " or ".join(default or "(empty)" for default in found.defaults)
    return (
        found.name,
        ", ".join(users) or "nothing",
        shortened(defaults, _CELL_CHARACTERS),
        ", ".join([*map(str, found.values), *found.bounds]),
        found.required_when.guard if found.required_when and not found.required_when.always else "",
    )


def _table(titles: tuple[str, ...], rows: list[tuple[str, ...]]) -> Iterator[str]:
    """A table without the columns that are empty. A long cell pushes its own row on, and no other."""
    columns = [(title, *cells) for title, *cells in zip(titles, *rows, strict=True) if any(cells)]
    widths = [max(len(cell) for cell in column if len(cell) <= _CELL_CHARACTERS) for column in columns]
    for row in zip(*columns, strict=True):
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _line(line: LineExplanation) -> Iterator[str]:
    subject = f"{line.path}:{line.line}"
    if line.opens_branch:
        subject = f"The branch at {subject}"
    condition = line.condition
    if condition.never:
        yield f"{subject} is compiled in no build:"
    elif condition.always:
        yield f"{subject} is compiled in every build"
    else:
        yield f"{subject} is compiled when"
        yield from _wrapped(condition.guard, 2, 4)
        outer = condition.on_options
        if outer and outer != condition.guard and len(outer) <= _SHORT_GUARD_CHARACTERS:
            yield "which, in terms of the options alone, is"
            yield from _wrapped(outer, 2, 4)
    if line.why_not and not condition.never:
        yield "but every such build is rejected:"
    yield from _remarks(line.why_not, line.path)
    if not condition.never:
        options = shlex.join(line.options or ()) or "none are needed"
        if line.options is None:
            options = "none were found that are sure to reach it"
        yield from ("", f"Fewest options: {options}")
    if line.builds is not None and not line.listed_builds:
        yield "The builds file lists no build of this file."
    elif line.builds is not None:
        yield f"Listed builds that reach it: {len(line.builds):,} of {line.listed_builds:,}"
        for build in line.builds[:_BUILDS_SHOWN]:
            yield f"  {build.origin}: {shlex.join(build.options) or 'no options'}"
        if len(line.builds) > _BUILDS_SHOWN:
            yield f"  and {len(line.builds) - _BUILDS_SHOWN:,} more, which --format json lists"


def _macro(macro: MacroExplanation) -> Iterator[str]:
    if macro.matters_when.never:
        yield f"{macro.name} changes no line of {macro.path}"
    elif macro.matters_when.always:
        yield f"{macro.name} can matter in any build of {macro.path}"
    else:
        yield from _wrapped(f"{macro.name} matters only when {macro.matters_when.guard}", 0, 4)
    yield from ("", "Definitions:" if macro.definitions else "The source does not define it.")
    for definition in macro.definitions:
        place = plain.place(definition.path, definition.line or 0, macro.path) if definition.path else "given"
        yield f"  {place}: {textwrap.shorten(definition.text, 2 * _WIDTH, placeholder=' ...')}"
        if not definition.condition.always:
            yield from _wrapped(_when(definition.condition), 4, 6)
    if macro.checks:
        yield from ("", "Checks:", *_remarks(macro.checks, macro.path))
    if macro.effects:
        yield from ("", "Lines that it changes:")
    for effect in macro.effects:
        yield from _wrapped(f"{_when(effect.condition)}:", 2, 6)
        for path, runs in groupby(effect.lines, key=lambda run: run.path):
            place = "" if path == macro.path else f"{path}: "
            yield from _wrapped(place + _runs(runs), 4, 4)


def _when(condition: Condition) -> str:
    if condition.always:
        return "in any build"
    return "in no build" if condition.never else f"when {condition.guard}"


def _remarks(places: Iterable[Related], root: str) -> list[str]:
    return [f"  {plain.place(path, line, root)}: {message}" for path, line, message in places]


def _runs(runs: Iterable[Lines]) -> str:
    return ", ".join(str(run.first) if run.first == run.last else f"{run.first}-{run.last}" for run in runs)


def _wrapped(text: str, first: int, later: int) -> list[str]:
    """The text, broken only after a comma, `&&` or `||`, with indents for its first and later lines."""
    lines = [" " * first]
    for piece in _BREAK.split(text):
        if lines[-1].strip() and len(lines[-1] + piece.rstrip()) > _WIDTH:
            lines.append(" " * later)
        lines[-1] += piece
    return [line.rstrip() for line in lines]
