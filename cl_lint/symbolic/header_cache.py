"""Which files an `#include` can name, and when a header's unit can be reused.

A unit records the macros that it read. It is memoized on them: wherever they have the same states,
the header would be interpreted the same way.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple
from weakref import WeakSet

from cl_lint.errors import ClLintError
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.file import Directive, Source
from cl_lint.source.loader import Loader, header_name
from cl_lint.source.outline import Outline
from cl_lint.source.system_headers import is_standard
from cl_lint.symbolic.condition import GuardCondition
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.expansions import Expansion, Expansions
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import Key, State, Table, same_value
from cl_lint.symbolic.unit import Unit

_UNITS_KEPT = 24


class Target(NamedTuple):
    """A header, or the `problem` that keeps it from being followed. `missing` names one that is not found.

    A standard header that is not found has no outline and no problem.
    """

    when: Cond
    outline: Outline | None = None
    problem: str = ""
    missing: str = ""
    by_kernel: bool = False  # whether the search got as far as the kernel's own folder


class HeaderCache:
    """The interpreted headers and guards that a session's files share, for one list of include folders."""

    def __init__(self, loader: Loader, context: Context) -> None:
        self.context = context
        self.loader = loader
        self.conditions: dict[str, GuardCondition] = {}
        # The headers that leave no bracket unpaired, as long as no macro brings brackets of its own.
        self.paired: WeakSet[Unit] = WeakSet()
        self._computed: dict[str, tuple[list[tuple[Key, State]], list[Expansion], int]] = {}
        self._included_by = cache(self._find_included)
        self._units: dict[Outline, list[Unit]] = {}

    def targets(
        self, directive: Directive, lookup: Callable[[Key], State], kernel: str
    ) -> tuple[list[Target], int]:
        """The possible headers, and the expansion work that naming them takes."""
        text = directive.text
        if header_name(text):
            return [self._target(Expansion(TRUE, {}, text), directive, kernel)], 0
        known = self._computed.get(text)
        if known is None or any(lookup(key) is not state for key, state in known[0]):
            lowering = Lowering(self.context, lookup)
            expansions = Expansions(lowering)
            try:
                found = expansions.of(text, is_guard=False)
            except ClLintError as error:
                found = [Expansion(TRUE, {}, error=str(error))]
            reads = [*lowering.reads.items(), *lowering.pasted.items()]
            known = self._computed[text] = reads, found, expansions.work
        return [self._target(expansion, directive, kernel) for expansion in known[1]], known[2]

    def _target(self, expansion: Expansion, directive: Directive, kernel: str) -> Target:
        header = header_name(expansion.text)
        if header is None:
            reason = expansion.error or "define its macros with -D"
            return Target(expansion.when, problem=f"#include {directive.text[:200]} names no file: {reason}")
        (name, quoted), includer = header, directive.source.path
        search = partial(self.loader.find, name, quoted, includer, directive.name == "include_next")
        if path := search():
            return self.file(path, name, expansion.when)
        if is_standard(name):
            return Target(expansion.when)
        if path := search(kernel):
            return self.file(path, name, expansion.when)._replace(by_kernel=True)
        return Target(expansion.when, None, f"include {name} is not found", name, not quoted)

    def file(self, path: str, name: str, when: Cond = TRUE) -> Target:
        """A file that is there, as the target of an include of `name`."""
        try:
            outline = self.loader.header(path)
        except ClLintError as error:
            return Target(when, problem=f"include {name}: {error}")
        if not outline.is_sound:
            return Target(when, outline, f"include {name} has broken conditionals or a conflict")
        return Target(when, outline)

    def leads_to(self, outline: Outline, goal: Source) -> bool:
        """Whether a file includes another by its plain name, directly or not, under any condition."""
        return goal.identity in self._included_by(outline)

    def _find_included(self, outline: Outline) -> set[str]:
        reached = set()
        for current in (pending := [outline]):
            for directive in current.source.includes:
                header = header_name(directive.text)
                path = header and self.loader.find(*header, current.source.path)
                found = self.file(path, path).outline if path else None
                if found and found.source.identity not in reached:
                    reached.add(found.source.identity)
                    pending.append(found)
        return reached

    def recall(self, outline: Outline, table: Table, folder: str) -> Unit | None:
        """A unit of the header for which each macro that it read was as it is now.

        `folder` is the kernel's, in which the header may have sought an include.
        """
        for unit in self._units.get(outline, ()):
            if unit.kernel_folder not in (None, folder):
                continue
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
