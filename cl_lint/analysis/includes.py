"""Which files an `#include` can name, and when a header's earlier walk can be reused."""

from collections.abc import Callable
from typing import NamedTuple

from cl_lint.analysis.lower import Lowering
from cl_lint.analysis.macros import State, Table, same_value
from cl_lint.analysis.meaning import Meaning
from cl_lint.analysis.readings import Reading, Readings
from cl_lint.analysis.trace import Trace
from cl_lint.errors import ClLintError
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.file import Directive
from cl_lint.source.loader import Loader, header_name
from cl_lint.source.outline import Outline

_TRACES_KEPT = 24


class Target(NamedTuple):
    """A header, or the `problem` that keeps it from being followed."""

    when: Cond
    outline: Outline | None = None
    problem: str = ""


class Library:
    """What the walks of many files share, for one list of include folders."""

    def __init__(self, loader: Loader) -> None:
        self.loader = loader
        self.meanings: dict[str, Meaning] = {}
        self._computed: dict[str, tuple[Table, list[Reading], int]] = {}
        self._traces: dict[Outline, list[Trace]] = {}

    def targets(self, directive: Directive, lookup: Callable[[str], State]) -> tuple[list[Target], int]:
        """The possible headers, and the expansion work that naming them takes."""
        text = directive.text
        if header_name(text):
            return [self._target(Reading(TRUE, {}, text), directive)], 0
        known = self._computed.get(text)
        if known is None or any(lookup(name) is not state for name, state in known[0].items()):
            lowering = Lowering(lookup)
            readings = Readings(lowering)
            try:
                found = readings.of(text, is_guard=False)
            except ClLintError as error:
                found = [Reading(TRUE, {}, error=str(error))]
            known = self._computed[text] = lowering.reads, found, readings.work
        return [self._target(reading, directive) for reading in known[1]], known[2]

    def _target(self, reading: Reading, directive: Directive) -> Target:
        header = header_name(reading.text)
        if header is None:
            reason = reading.error or "define its macros with -D"
            return Target(reading.when, problem=f"#include {directive.text[:200]} names no file: {reason}")
        path = self.loader.find(*header, directive.source.path, directive.name == "include_next")
        if path is None:
            return Target(reading.when, problem=f"include {header[0]} is not found; add its folder with -I")
        try:
            outline = self.loader.header(path)
        except ClLintError as error:
            return Target(reading.when, problem=f"include {header[0]}: {error}")
        if outline.imbalances or outline.source.conflicts:
            return Target(reading.when, outline, f"include {header[0]} has broken conditionals or a conflict")
        return Target(reading.when, outline)

    def recall(self, outline: Outline, table: Table) -> Trace | None:
        """An earlier walk of the header during which each macro that it read was as it is now."""
        for trace in self._traces.get(outline, ()):
            for name, state in trace.reads.items():
                now = table.get(name)
                if now is not state and (name in trace.exact or not same_value(now, state)):
                    break
            else:
                return trace
        return None

    def remember(self, trace: Trace) -> None:
        traces = self._traces.setdefault(trace.outline, [])
        traces.insert(0, trace)
        del traces[_TRACES_KEPT:]
