"""An interpreted file with its solver: what each question of this package is asked of."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from cl_lint import limits
from cl_lint.heuristics.knobs import Knobs
from cl_lint.heuristics.name_usage import NameUsage
from cl_lint.host.includes import advice
from cl_lint.host.kernel import Host
from cl_lint.program.alteration import Alteration
from cl_lint.program.flat import FlatProgram
from cl_lint.project.facts import Project
from cl_lint.project.origins import Origins
from cl_lint.proofs.compiler_macros import derived_flags
from cl_lint.proofs.constant_guards import ConstantGuards
from cl_lint.proofs.dead_branches import DeadBranches
from cl_lint.proofs.error_directives import ErrorDirectives
from cl_lint.proofs.options import Witness, macros_of
from cl_lint.proofs.witnesses import Witnesses
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond, Var, VarKind
from cl_lint.source import tokens
from cl_lint.source.file import Directive, Source, Span
from cl_lint.source.language import Language, is_header
from cl_lint.source.outline import Outline
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.header_cache import HeaderCache
from cl_lint.symbolic.root import RootInterpreter
from cl_lint.symbolic.unchecked import UncheckedLog
from cl_lint.syntax.queries import Syntax

_MOST_SOLVER_SHARES = 4  # a joined program gets the steps of each of its files, up to so many

BranchPlace = tuple[str, int]  # a file's identity, and an offset in it


class EditedLines(Protocol):
    """The lines that a change edits, and what they were."""

    def in_program(self, file: "Engine") -> Sequence["Edits"]: ...

    def comes_from(self, span: Span, old: Span) -> bool: ...


class Edits(Protocol):
    """One file's lines of code that are new or edited, and those that follow a cut."""

    changed: list[Span]
    deletions: list[Span]


class Review(NamedTuple):
    """The change that a program is checked under. `before` is the program as it was, unless it is new.

    `has_other_options` says whether the settings, or the host's macros that pass a test, have changed. A
    review `is_brief` if other programs try the same change in many builds.
    """

    before: "Engine | None"
    lines: EditedLines
    has_other_options: Callable[[Callable[[str], bool]], bool]
    is_brief: bool


class Engine:
    """One file's unit, and the provers that share its solver. Rules see it only through `Analysis`.

    `assigned` is its share of the branches that a run compiles, or None for all.
    """

    def __init__(
        self,
        outline: Outline,
        header_cache: HeaderCache,
        declared: Declared,
        project: Project,
        assigned: frozenset[BranchPlace] | None = None,
        review: Review | None = None,
    ) -> None:
        self.project = project
        self.assigned = assigned
        self.review = review
        self.before = review.before if review else None
        self.outline = outline
        self.source = outline.source
        self.language = declared.settings.language_of(outline.source.path)
        self.header_cache = header_cache
        self.declared = declared
        self.context = declared.context
        files = 1 + len(declared.settings.prelude_of(outline.source.path))
        self.solver = Solver(limits.FILE_SOLVER_STEPS * min(files, _MOST_SOLVER_SHARES))
        self.unit = RootInterpreter(outline, header_cache, declared, self.solver).run()
        self.syntax = Syntax(self.unit, declared, project.scans)
        self.names = NameUsage(self.unit, project.folder_of(self.source.path))
        self.unchecked = UncheckedLog(self.unit, self.solver, lambda name: advice(self.host.repository, name))
        self.allowed = Assumptions([*declared.constraints, *self._tokens_are_no_macros()], self.solver)
        # What is dead is asked of `allowed`, since a branch for some other device is not dead code.
        self.devices = declared.settings.devices if self.language is Language.OPENCL_C else ()
        self.on_devices = self.allowed.narrowed(list(self._of_devices()) if self.devices else [])
        self.knobs = Knobs(self)
        self.constant_guards = ConstantGuards(self, self.knobs)

    @cached_property
    def host(self) -> Host:
        headers = tuple(header.source.path for header in self.unit.headers)
        return self.project.hosts.of(self.source.path, self.declared.settings, headers)

    @cached_property
    def program(self) -> FlatProgram:
        return FlatProgram(self)

    @cached_property
    def alteration(self) -> Alteration:
        """Where the program differs from its revision `before`, which it must have."""
        assert self.before is not None
        return Alteration(self.before.program, self.program, self.allowed)

    @cached_property
    def origins(self) -> Origins:
        return Origins(self)

    @cached_property
    def new_names(self) -> frozenset[str]:
        """The names of a new file, or those that the changed files have and the program before had not."""
        if self.review is None:
            return frozenset()
        before = self.before
        changed = self.project.files.changed if before else {self.source.identity}
        words: set[bytes] = set()
        for unit in self.unit.program:
            if unit.source.identity in changed:
                words |= unit.source.words
        for unit in before.unit.program if before else ():
            words -= unit.source.words
        return frozenset(filter(tokens.is_name, map(bytes.decode, words)))

    @cached_property
    def changed_lines(self) -> list[Span]:
        """The lines of code that the change under review adds or edits, in this program's own sources."""
        sources = {unit.source.path: unit.source for unit in self.unit.program}
        edits = self.review.lines.in_program(self) if self.review else ()
        return [line._replace(source=sources[line.source.path]) for each in edits for line in each.changed]

    def is_changed(self, span: Span) -> bool:
        """Whether a place starts on one of the `changed_lines`."""
        return (span.source, span.source.logical_line(span.start).end) in self._ends_of_changed_lines

    @cached_property
    def _ends_of_changed_lines(self) -> set[tuple[Source, int]]:
        return {(line.source, line.end) for line in self.changed_lines}

    def reads(self, var: Var) -> bool:
        """Whether the program reads a macro that comes from outside. One that it always overrides is none."""
        if var.vars & self.unit.vars:
            return True
        return self.syntax.mentions(var.name) and var.name not in self.unit.defined_names

    def is_retired(self, var: Var) -> bool:
        """Whether neither the program nor its host still has an option. Its builds have ended on purpose."""
        if var.vars & (self.unit.vars | self.declared.domain_vars) or self.syntax.mentions(var.name):
            return False
        return var.kind is VarKind.MACRO and not self.host.evidence(var.name)

    def can_compile(self) -> bool:
        """Whether there is a compiler, and the file is a program for it."""
        is_program = self.language is Language.OPENCL_C and not is_header(self.source.path)
        return is_program and bool(self.project.toolchain.path)

    @property
    def is_compiled(self) -> bool:
        """Whether this is among the programs in which a change is compiled."""
        return self.can_compile() and self.assigned is None

    def covers(self, branch: Directive) -> bool:
        """Whether this is the program that is to compile a branch in this run."""
        return self.assigned is None or (branch.source.identity, branch.start) in self.assigned

    def reachable_branches(self, known: Container[BranchPlace]) -> set[BranchPlace]:
        """The places of those that an accepted build may take, here and in headers, but for the `known`."""
        found = set()
        for when, group in self.unit.entered():
            for branch in group.branches:
                place = branch.directive.source.identity, branch.directive.start
                is_new = branch.entered and place not in known and place not in found
                if is_new and self.witnesses.accepted.possible(logic.both(when, branch.taken)) is not False:
                    found.add(place)
        return found

    def _of_devices(self) -> Iterator[Cond]:
        """The devices decide their macros, and so the flags that the source derives from those."""
        yield self.declared.on_devices(self.unit.vars)
        for var in derived_flags(self.unit, self.declared):
            if not self.host.evidence(var.name):
                yield logic.negate(logic.is_defined(var))

    def _tokens_are_no_macros(self) -> Iterator[Cond]:
        """A declared token counts as 0, unless a guard tests it apart from its macro, as an option."""
        for token, macros in self.declared.bare_tokens().items():
            branches = (branch for unit in self.unit.program for branch in unit.branches)
            reads = [branch.condition.reads for branch in branches if token in branch.condition.reads]
            if reads and not any(names.keys().isdisjoint(macros) for names in reads):
                yield self.declared.equals(token, None)

    def preprocessed(self, witness: Witness) -> str:
        """The whole program under these options. Raises ClLintError for code that cannot be expanded."""
        from cl_lint.preprocess.whole import preprocess

        settings = self.declared.settings
        macros = {**self.declared.predefined(), **self.declared.pins, **macros_of(witness)}
        prelude = settings.prelude_of(self.source.path)
        loader, system = self.header_cache.loader, settings.system_includes
        return preprocess(self.outline, loader, macros, True, prelude, system, keep_going=True)

    @cached_property
    def error_directives(self) -> ErrorDirectives:
        return ErrorDirectives(self, self.on_devices, self.constant_guards)

    @cached_property
    def witnesses(self) -> Witnesses:
        return Witnesses(self, self.on_devices, self.error_directives.avoided)

    @cached_property
    def dead_branches(self) -> DeadBranches:
        return DeadBranches(self, self.error_directives.checks, self.knobs, self.constant_guards)
