"""The groups that `-D` and `-U` decide. Their code is written under a guard, though no build differs."""

from functools import cache

from cl_lint.source.file import Span
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.unit import Branch, Unit
from cl_lint.syntax.skim import skim


class PinnedGroups:
    """The branches of a root's groups whose guards read a macro that flags or settings fix."""

    def __init__(self, unit: Unit, declared: Declared) -> None:
        self._skim = cache(skim)
        pins, branches = declared.pins.keys(), unit.joined_branches
        groups = {branch.group for branch in branches if not pins.isdisjoint(branch.condition.reads)}
        self._branches = [branch for branch in branches if branch.group in groups]

    def hold(self, code: Span) -> bool:
        return any(branch.arm.content.holds(code) for branch in self._branches)

    def left_out(self, branch: Branch) -> bool:
        return not branch.entered and branch in self._branches

    def declaration(self, name: str) -> Span | None:
        """Where a branch that they leave out, and that the scan has not read, declares the name."""
        for branch in self._branches:
            if not branch.entered and name in branch.arm.content.text:
                facts = self._skim(branch.arm)
                for found in facts.globals.get(name, []) + facts.locals.get(name, []):
                    if found.specifiers:
                        return found.site.span
        return None
