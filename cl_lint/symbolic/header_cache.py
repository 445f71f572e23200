"""Which files an `#include` can name, and when a header's unit can be reused.

A unit records the macros that it read. It is memoized on them: wherever they have the same states,
the header would be interpreted the same way.
"""

from collections.abc import Callable
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.file import Directive
from cl_lint.source.loader import Loader, header_name
from cl_lint.source.outline import Outline
from cl_lint.symbolic.condition import GuardCondition
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.expansions import Expansion, Expansions
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import Reads, State, Table, same_value
from cl_lint.symbolic.unit import Unit

_UNITS_KEPT = 24


class Target(NamedTuple):
    """A header, or the `problem` that keeps it from being followed."""

    when: Cond
    outline: Outline | None = None
    problem: str = ""


class HeaderCache:
    """The interpreted headers and guards that a session's files share, for one list of include folders."""

    def __init__(self, loader: Loader, context: Context) -> None:
        self.context = context
        self.loader = loader
        self.conditions: dict[str, GuardCondition] = {}
        self._computed: dict[str, tuple[Reads, list[Expansion], int]] = {}
        self._units: dict[Outline, list[Unit]] = {}

    def targets(self, directive: Directive, lookup: Callable[[str], State]) -> tuple[list[Target], int]:
        """The possible headers, and the expansion work that naming them takes."""
        text = directive.text
        if header_name(text):
            return [self._target(Expansion(TRUE, {}, text), directive)], 0
        known = self._computed.get(text)
        if known is None or any(lookup(name) is not state for name, state in known[0].items()):
            lowering = Lowering(self.context, lookup)
            expansions = Expansions(lowering)
            try:
                found = expansions.of(text, is_guard=False)
            except ClLintError as error:
                found = [Expansion(TRUE, {}, error=str(error))]
            known = self._computed[text] = lowering.reads, found, expansions.work
        return [self._target(expansion, directive) for expansion in known[1]], known[2]

    def _target(self, expansion: Expansion, directive: Directive) -> Target:
        header = header_name(expansion.text)
        if header is None:
            reason = expansion.error or "define its macros with -D"
            return Target(expansion.when, problem=f"#include {directive.text[:200]} names no file: {reason}")
        path = self.loader.find(*header, directive.source.path, directive.name == "include_next")
        if path is None:
            return Target(expansion.when, problem=f"include {header[0]} is not found; add its folder with -I")
        try:
            outline = self.loader.header(path)
        except ClLintError as error:
            return Target(expansion.when, problem=f"include {header[0]}: {error}")
        if outline.imbalances or outline.source.conflicts:
            return Target(
                expansion.when, outline, f"include {header[0]} has broken conditionals or a conflict"
            )
        return Target(expansion.when, outline)

    def recall(self, outline: Outline, table: Table) -> Unit | None:
        """A unit of the header for which each macro that it read was as it is now."""
        for unit in self._units.get(outline, ()):
            for name, state in unit.reads.items():
                now = table.get(name)
                if now is not state and (name in unit.exact or not same_value(now, state)):
                    break
            else:
                return unit
        return None

    def remember(self, unit: Unit) -> None:
        units = self._units.setdefault(unit.outline, [])
        units.insert(0, unit)
        del units[_UNITS_KEPT:]
