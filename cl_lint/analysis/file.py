"""The analysis API: all that a rule may know about one file. Each part is worked out on first use."""

from collections.abc import Iterator
from functools import cached_property

from cl_lint.analysis.brackets.faults import BracketFault, bracket_faults
from cl_lint.analysis.builds import Builds, Options
from cl_lint.analysis.constancy import Constancy
from cl_lint.analysis.constraints import Constraints
from cl_lint.analysis.deadness import Deadness
from cl_lint.analysis.declared import Declared
from cl_lint.analysis.gaps import Gaps
from cl_lint.analysis.hosts import HostNames
from cl_lint.analysis.includes import Library
from cl_lint.analysis.knobs import Knobs
from cl_lint.analysis.lower import Lowering
from cl_lint.analysis.macros import Leaf, cases
from cl_lint.analysis.meaning import Fault, meaning
from cl_lint.analysis.names import Names
from cl_lint.analysis.redefinitions import Redefinition, Redefinitions
from cl_lint.analysis.rejections import Rejections
from cl_lint.analysis.trace import Branch, Event, Guard
from cl_lint.analysis.walk import walk
from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import Node
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.source import tokens
from cl_lint.source.file import Span
from cl_lint.source.folder import Folder
from cl_lint.source.outline import Outline
from cl_lint.source.suppressions import suppressions


class Analysis:
    def __init__(
        self, outline: Outline, library: Library, declared: Declared, folder: Folder, hosts: HostNames | None
    ) -> None:
        self.outline = outline
        self.source = outline.source
        self.declared = declared
        self.hosts = hosts
        self.solver = Solver()
        self.trace = walk(outline, library, declared.table, self.solver)
        self.names = Names(self.trace, folder)
        self.suppressions = suppressions(self.source)
        self.gaps = Gaps(self.trace, self.solver)
        self.allowed = Constraints(declared.constraints, self.solver)
        self.knobs = Knobs(declared, self.allowed, self.solver)
        self.constancy = Constancy(self.knobs, self.allowed, self.solver, self.gaps)
        # The file's own, in order, without those in code that a literal switch parks.
        self.branches = self.trace.branches
        self.directives = self.trace.directives

    @cached_property
    def rejections(self) -> Rejections:
        return Rejections(self.trace, self.declared, self.allowed, self.constancy, self.solver, self.gaps)

    @cached_property
    def builds(self) -> Builds:
        return Builds(
            self.trace, self.declared, self.allowed, self.rejections.avoided, self.solver, self.gaps
        )

    @cached_property
    def deadness(self) -> Deadness:
        return Deadness(
            self.rejections.checks, self.knobs, self.constancy, self.allowed, self.solver, self.gaps
        )

    @cached_property
    def written_guards(self) -> list[tuple[Branch, Node]]:
        """Each `#if` and `#elif` that parses before expansion, with its tree."""
        return [
            (branch, branch.guard.written)
            for branch in self.branches
            if branch.guard and branch.guard.written
        ]

    @cached_property
    def tested_names(self) -> list[tuple[Branch, str, Span]]:
        """Each name that a guard tests, at each place."""
        found = []
        for branch in self.branches:
            directive, guard = branch.directive, branch.guard
            if guard and guard.written:
                for node in guard.written.walk():
                    if node.op in ("name", "defined"):
                        found.append(
                            (
                                branch,
                                node.name,
                                directive.part(node.end_of_name - len(node.name), node.end_of_name),
                            )
                        )
            elif (
                guard and directive.name.endswith("def") and (name := tokens.IDENTIFIER.match(directive.text))
            ):
                found.append((branch, name[0], directive.part(*name.span())))
        return found

    def is_free(self, branch: Branch, name: str) -> bool:
        """Whether neither the source nor a setting has said anything of a name that the guard reads."""
        reads = branch.guard.meaning.reads if branch.guard else {}
        return name in reads and reads[name] is None and name not in self.declared.domains

    def definitions(self, branch: Branch, name: str) -> list[Leaf]:
        """What a name that the guard reads can be in the builds that get there."""
        state = branch.guard.meaning.reads.get(name) if branch.guard else None
        return [
            leaf for cond, leaf in cases(state) if not self.allowed.refuted(logic.both(branch.reach, cond))
        ]

    def always_defined(self, branch: Branch, name: str) -> bool:
        reads = branch.guard.meaning.reads if branch.guard else {}
        missing = logic.negate(Lowering(reads.get).defined(name))
        return self.allowed.possible(logic.both(branch.reach, missing)) is False

    def where_zero(self, branch: Branch, name: str) -> Options | None:
        """Options under which a build evaluates the guard while the macro is 0."""
        reads = branch.guard.meaning.reads if branch.guard else {}
        zero = meaning(f"{name} == 0", Lowering(reads.get), name).cond
        return self.builds.example(logic.both(branch.reach, zero)) if branch.live else None

    def includes_both(self, first: Outline, second: Outline) -> bool:
        """Whether one build can pass the `#include`s that lead to both headers."""
        offsets = [self.trace.headers[header].start for header in (first, second)]
        around = [b.when for b in self.branches if any(b.directive.start < at < b.arm.end for at in offsets)]
        return offsets[0] != offsets[1] and bool(self.builds.accepted.possible(logic.all_of(around)))

    def reaching(self, branch: Branch) -> Options | None:
        """Options under which a build evaluates the branch's guard, if there are any."""
        return self.builds.example(branch.reach) if branch.live else None

    def deciding(self, branch: Branch, part: Node) -> Options | None:
        """Options under which this part of the guard decides whether the branch is taken."""
        text = branch.directive.text
        off, on = (
            self.knobs.as_defined(branch, f"{text[: part.start]} {value} {text[part.end :]}")
            for value in "01"
        )
        differs = logic.any_of([logic.both(on, logic.negate(off)), logic.both(off, logic.negate(on))])
        return self.builds.example(logic.both(branch.reach, differs)) if branch.live else None

    def hazards(self) -> Iterator[tuple[Event, Guard]]:
        """The guards, here and in headers, that may not compile or may divide by zero."""
        for event in self.trace.events:
            if event.kind == "hazard" and event.branch and event.branch.guard:
                yield event, event.branch.guard

    def failing(self, event: Event, guard: Guard, fault: Fault) -> Options | None:
        """Options for an accepted build in which a guard has this fault."""
        cond = logic.all_of([event.when, fault.when, self.builds.without_placeholders(guard)])
        return self.builds.show(cond, event.directive.span, "whether this guard compiles")

    def dividing_by_zero(self, event: Event, guard: Guard) -> Options | None:
        cond = logic.both(event.when, self.builds.zero_division(guard))
        return self.builds.show(cond, event.directive.span, "whether this guard divides by zero")

    def redefinitions(self) -> Iterator[Redefinition]:
        return iter(Redefinitions(self.trace, self.builds, self.knobs, self.declared.domain_vars, self.gaps))

    def bracket_faults(self) -> list[BracketFault]:
        return bracket_faults(self.trace, self.declared, self.builds, self.solver, self.gaps)

    def varies(self, branch: Branch, text: str) -> bool:
        """Whether `text` is a valid guard that could go both ways in the branch's place."""
        return try_parse(text) is not None and self.constancy.varies(branch, text)
