"""An interpreted file with its solver: what each question of this package is asked of."""

from functools import cached_property

from cl_lint.analysis.constant_guards import ConstantGuards
from cl_lint.analysis.dead_branches import DeadBranches
from cl_lint.analysis.error_directives import ErrorDirectives
from cl_lint.analysis.witnesses import Witnesses
from cl_lint.heuristics.knobs import Knobs
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.source.language import language_of
from cl_lint.source.outline import Outline
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.header_cache import HeaderCache
from cl_lint.symbolic.interpreter import interpret
from cl_lint.symbolic.unchecked import UncheckedLog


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
        self.unit = interpret(outline, header_cache, declared.table, self.solver)
        self.unchecked = UncheckedLog(self.unit, self.solver)
        self.allowed = Assumptions(declared.constraints, self.solver)
        self.knobs = Knobs(declared, self.allowed, self.solver)
        self.constant_guards = ConstantGuards(self.knobs, self.allowed, self.solver, self.unchecked)

    @cached_property
    def error_directives(self) -> ErrorDirectives:
        return ErrorDirectives(
            self.unit, self.declared, self.allowed, self.constant_guards, self.solver, self.unchecked
        )

    @cached_property
    def witnesses(self) -> Witnesses:
        return Witnesses(
            self.unit, self.declared, self.allowed, self.error_directives.avoided, self.solver, self.unchecked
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
