"""What the name rules share for one file: its scan, its judge, and the confirming of suspects."""

from cl_lint.analysis.engine import Engine
from cl_lint.analysis.names import limits
from cl_lint.analysis.names.confirm import FunctionReader
from cl_lint.analysis.names.facts import Facts, Site
from cl_lint.analysis.names.program import Program
from cl_lint.analysis.names.scan import ScanMemory, scan
from cl_lint.analysis.names.verdict import Judge
from cl_lint.errors import LimitError
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Model
from cl_lint.source import tokens
from cl_lint.source.file import Span
from cl_lint.symbolic.unit import Group


class NameCheck:
    """The scanned program of one file. If a limit stops the scan, the program is empty."""

    def __init__(self, file: Engine) -> None:
        self.file = file
        self.judge = Judge(file)
        self.tested = {var.name for var in file.context.formulas.variables(file.unit.vars)}
        self._unread_includes = [event for event in file.unit.events if event.is_unread_include]
        self._suspects = 0
        self._read: dict[tuple[object, ...], FunctionReader] = {}
        try:
            self.program = Program(file.unit, scan(file.unit, file.declared))
        except LimitError as error:
            self.program = Program(file.unit, Facts())
            file.unchecked.add(Span(file.source, 0, 0), f"names were not checked: {error}")
        for reason, site in self.program.root.skipped.items():
            file.unchecked.add(site.span, f"names were not checked here: {reason}")

    def count_suspect(self) -> None:
        """Raises LimitError after too many."""
        self._suspects += 1
        if self._suspects > limits.SUSPECTS:
            raise LimitError(f"there are more suspect names than the limit of {limits.SUSPECTS}")

    def unknown(self, site: Site) -> Cond:
        """The builds in which code that was not read or not followed may declare anything for this site."""
        own = site.code.source is self.file.source
        missing = [
            event.when for event in self._unread_includes if not own or event.offset <= site.code.start
        ]
        return logic.any_of([self.program.unread, *missing])

    def note_unfollowed(self, site: Site, name: str) -> None:
        """List a suspect that is let off only because no build of the file could be followed."""
        if self.program.unread is TRUE and site.code.source is self.file.source:
            first = self.program.root.unread.get(TRUE, site)
            self.file.unchecked.add(first.span, f"names such as {name} were not checked: this is not plain C")

    def function(self, start: Site, site: Site, model: Model) -> FunctionReader:
        """The function around a site, read under one build."""
        key = (start, site.code, site.code.source.code.find("\n}", site.span.start), frozenset(model.items()))
        if key not in self._read:
            table = self.file.context.side_table(ScanMemory).first_table(self.file.declared)
            self._read[key] = FunctionReader(self.file.unit, table, model)
            self._read[key].function(start, site)
        return self._read[key]

    def rival_causes(self, name: str, failing: Cond) -> tuple[object, ...]:
        """The macros and guards that other rules may blame instead: those around the name's mentions."""
        causes: list[object] = [var.name for var in failing.variables()]
        groups: dict[Group, None] = {}
        for branch in self.file.unit.branches:
            source, start, end = branch.arm.content
            if branch.when.vars & failing.vars or tokens.find_word(source.code, name, start, end) >= 0:
                groups[branch.group] = None
        for branch in (branch for group in groups for branch in group.branches):
            if branch.guard and (
                branch.when.vars & failing.vars or not all(b.entered for b in branch.group.branches)
            ):
                causes += branch.directive, *branch.guard.condition.reads
        return tuple(causes)
