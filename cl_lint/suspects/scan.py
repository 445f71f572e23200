"""A program's scanned names, with what the suspects among them have in common."""

from collections.abc import Iterator
from functools import cached_property

from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond, Model
from cl_lint.source import tokens
from cl_lint.source.definition import Definition, Origin
from cl_lint.source.file import Span
from cl_lint.suspects.formula import Prover
from cl_lint.suspects.pinned import PinnedGroups
from cl_lint.symbolic.unchecked import Note
from cl_lint.symbolic.unit import Group
from cl_lint.syntax.facts import Site
from cl_lint.syntax.one_build import FunctionReader

_SIEVED = "programs with this file are too large: their names were checked only where builds can differ"


class NameScan:
    """The scanned program of one file. Unless it is asked for `whole`, a large one is sieved."""

    def __init__(self, file: Engine, whole: bool = False) -> None:
        self.file = file
        self.program = file.syntax.whole if whole else file.syntax.program
        self.prover = Prover(file)
        self.tested = file.origins.tested
        self.pinned = PinnedGroups(file.unit, file.declared)
        self._unread_includes = [event for event in file.unit.events if event.is_unread_include]
        self._read: dict[tuple[object, ...], FunctionReader] = {}

    def gaps(self) -> Iterator[Note]:
        """The places where the scan met a limit."""
        file = self.file
        if self.program.limit:
            yield Note(Span(file.source, 0, 0), f"names were not checked: {self.program.limit}")
        elif self.program.sieved:
            # At the largest file, so that all the kernels that share it make one item.
            largest = max((file.outline, *file.unit.headers), key=lambda outline: len(outline.source.code))
            yield Note(Span(largest.source, 0, 0), _SIEVED)
        for facts in self.program.own.values():
            for reason, site in facts.skipped.items():
                yield Note(site.span, f"names were not checked here: {reason}")

    def is_option(self, name: str) -> bool:
        """Whether a name is known to be a macro that the host may pass or leave out."""
        return name in self._options

    @cached_property
    def _options(self) -> set[str]:
        listed = (var.name for build in self.prover.listed for var in build.model)
        return self.tested.union(self.file.declared.domains, listed)

    @cached_property
    def undefined(self) -> set[str]:
        """The names in its own `#undef`s."""
        undefs = (each for unit in self.file.unit.joined for each in unit.directives if each.name == "undef")
        return {directive.macro for directive in undefs if directive.macro}

    @cached_property
    def no_builds(self) -> Cond:
        """The configurations that say nothing. A file that includes itself sets options for its next pass."""
        unit, path = self.file.unit, self.file.source.path
        includes_itself = any(header.source.path == path for header in unit.headers)
        own = self.tested.intersection(self.program.own_macros) if includes_itself else ()
        passed = (logic.is_defined(self.file.declared.variable(name)) for name in own)
        return logic.any_of([self.program.exempt, *passed])

    def after_missing_include(self, site: Site) -> Cond:
        """The builds in which an include that was not read may declare anything for this site."""
        own = site.code.source is self.file.source
        return logic.any_of(e.when for e in self._unread_includes if not own or e.offset <= site.code.start)

    def function(self, start: Site, site: Site, model: Model, pasted: str = "") -> FunctionReader:
        """The function around a site, read under one build. The option `pasted` is given its value."""
        end = site.code.source.code.find("\n}", site.span.start)
        key = (start, site.code, end, frozenset(model.items()), pasted)
        if key not in self._read:
            table = self.file.project.scans.first_table(self.file.declared)
            if pasted:
                value = model.get(self.file.declared.variable(pasted), 0)
                table = {**table, pasted: Definition(f"{pasted} {value}", origin=Origin.OPTION)}
            self._read[key] = FunctionReader(self.file.unit, table, model)
            self._read[key].function(start, site)
        return self._read[key]

    def rival_causes(self, name: str, failing: Cond) -> tuple[object, ...]:
        """The macros and guards that other rules may blame instead: those around the name's mentions."""
        causes: list[object] = [var.name for var in failing.variables()]
        groups: dict[Group, None] = {}
        for branch in self.file.unit.joined_branches:
            source, start, end = branch.arm.content
            if branch.when.vars & failing.vars or tokens.find_word(source.code, name, start, end) >= 0:
                groups[branch.group] = None
        for branch in (branch for group in groups for branch in group.branches):
            is_settled = not all(other.entered for other in branch.group.branches)
            if branch.guard and (branch.when.vars & failing.vars or is_settled):
                causes += branch.directive, *branch.condition.reads
        return tuple(causes)
