"""An interpreted file with its solver: what each question of this package is asked of."""

from collections.abc import Container, Iterator
from functools import cached_property

from cl_lint.analysis.constant_guards import ConstantGuards
from cl_lint.analysis.dead_branches import DeadBranches
from cl_lint.analysis.error_directives import ErrorDirectives
from cl_lint.analysis.options import Witness, macros_of
from cl_lint.analysis.witnesses import Witnesses
from cl_lint.heuristics.knobs import Knobs
from cl_lint.host.hosts import Hosts
from cl_lint.host.includes import advice
from cl_lint.host.kernel import Host
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond
from cl_lint.source.file import Directive
from cl_lint.source.language import Language, language_of
from cl_lint.source.outline import Outline
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.header_cache import HeaderCache
from cl_lint.symbolic.root import interpret
from cl_lint.symbolic.unchecked import UncheckedLog
from cl_lint.syntax.queries import Syntax


class Engine:
    """One file's unit, and the provers that share its solver. Rules see it only through `Analysis`."""

    def __init__(self, outline: Outline, header_cache: HeaderCache, declared: Declared) -> None:
        self.outline = outline
        self.source = outline.source
        self.language = language_of(outline.source.path)
        self.header_cache = header_cache
        self.declared = declared
        self.context = declared.context
        self.solver = Solver()
        self.unit = interpret(outline, header_cache, declared, self.solver)
        self.syntax = Syntax(self.unit, declared)
        self.unchecked = UncheckedLog(self.unit, self.solver, lambda name: advice(self.host.repository, name))
        self.assigned: frozenset[tuple[str, int]] | None = None  # its share of the branches, or None for all
        self.allowed = Assumptions([*declared.constraints, *self._tokens_are_no_macros()], self.solver)
        # What is dead is asked of `allowed`, since a branch for some other device is not dead code.
        self.devices = declared.settings.devices if self.language is Language.OPENCL_C else ()
        self.on_devices = self.allowed
        if self.devices:
            facts = self.allowed.consistent([declared.on_devices(self.unit.vars)])
            self.on_devices = Assumptions([*self.allowed.parts, *facts], self.solver)
        self.knobs = Knobs(declared, self.allowed, self.solver, self.unit)
        self.constant_guards = ConstantGuards(self.knobs, self.allowed, self.solver, self.unchecked)

    @cached_property
    def host(self) -> Host:
        headers = tuple(header.source.path for header in self.unit.headers)
        return self.context.side_table(Hosts).of(self.source.path, self.declared.settings, headers)

    def covers(self, branch: Directive) -> bool:
        """Whether this is the program that is to compile a branch in this run."""
        return self.assigned is None or (branch.source.identity, branch.start) in self.assigned

    def reachable_branches(self, known: Container[tuple[str, int]]) -> set[tuple[str, int]]:
        """The places of those that an accepted build may take, here and in headers, but for the `known`."""
        found = set()
        for when, group in self.unit.entered():
            for branch in group.branches:
                place = branch.directive.source.identity, branch.directive.start
                is_new = branch.entered and place not in known and place not in found
                if is_new and self.witnesses.accepted.possible(logic.both(when, branch.taken)) is not False:
                    found.add(place)
        return found

    def _tokens_are_no_macros(self) -> Iterator[Cond]:
        """A declared token counts as 0, unless a guard tests it apart from its macro, as an option."""
        for token, macros in self.declared.bare_tokens().items():
            guards = (branch.guard for unit in (self.unit, *self.unit.units) for branch in unit.branches)
            reads = [guard.condition.reads for guard in guards if guard and token in guard.condition.reads]
            if reads and not any(macros.isdisjoint(names) for names in reads):
                yield logic.negate(logic.is_defined(self.declared.variable(token)))

    def preprocessed(self, witness: Witness) -> str:
        """The whole program under these options. Raises ClLintError for code that cannot be expanded."""
        from cl_lint.preprocess.whole import preprocess

        settings = self.declared.settings
        macros = {**self.declared.predefined(), **self.declared.pins, **macros_of(witness)}
        prelude = settings.prelude_of(self.source.path)
        return preprocess(
            self.outline,
            self.header_cache.loader,
            macros,
            True,
            prelude,
            settings.system_includes,
            keep_going=True,
        )

    @cached_property
    def error_directives(self) -> ErrorDirectives:
        return ErrorDirectives(
            self.unit, self.declared, self.on_devices, self.constant_guards, self.solver, self.unchecked
        )

    @cached_property
    def witnesses(self) -> Witnesses:
        return Witnesses(
            self.unit,
            self.declared,
            self.on_devices,
            self.error_directives.avoided,
            self.solver,
            self.unchecked,
        )

    @cached_property
    def dead_branches(self) -> DeadBranches:
        return DeadBranches(
            self.error_directives.checks,
            self.knobs,
            self.constant_guards,
            self.allowed,
            self.solver,
            self.unchecked,
        )
