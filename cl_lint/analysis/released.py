"""Earlier names of the engine's parts, which released rules may use."""

from cl_lint.analysis.constant_guards import ConstantGuards
from cl_lint.analysis.dead_branches import DeadBranches
from cl_lint.analysis.engine import Engine
from cl_lint.analysis.error_directives import ErrorDirectives
from cl_lint.analysis.witnesses import Witnesses
from cl_lint.symbolic.unchecked import UncheckedLog
from cl_lint.symbolic.unit import Unit


class ReleasedNames(Engine):
    """An engine that also answers to those names."""

    @property
    def trace(self) -> Unit:
        return self.unit

    @property
    def gaps(self) -> UncheckedLog:
        return self.unchecked

    @property
    def constancy(self) -> ConstantGuards:
        return self.constant_guards

    @property
    def deadness(self) -> DeadBranches:
        return self.dead_branches

    @property
    def rejections(self) -> ErrorDirectives:
        return self.error_directives

    @property
    def builds(self) -> Witnesses:
        return self.witnesses
