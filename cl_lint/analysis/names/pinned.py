"""The groups that `-D` and `-U` decide. Their code is written under a guard, though no build differs."""

import re

from cl_lint.source.file import Span
from cl_lint.source.tokens import NAME
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.unit import Branch, Unit


class PinnedGroups:
    """The branches of a root's groups whose guards read a macro that flags or settings fix."""

    def __init__(self, unit: Unit, declared: Declared) -> None:
        pins = declared.pins
        groups = {
            branch.group
            for branch in (unit.branches if pins else ())
            if branch.guard and not pins.keys().isdisjoint(branch.guard.condition.reads)
        }
        self._branches = [branch for branch in unit.branches if branch.group in groups]

    def hold(self, code: Span) -> bool:
        return any(
            branch.directive.source is code.source and branch.directive.start < code.start < branch.arm.end
            for branch in self._branches
        )

    def left_out(self, branch: Branch) -> bool:
        return not branch.entered and branch in self._branches

    def declaration(self, name: str) -> Span | None:
        """Where a branch that they leave out, and that the scan has not read, seems to declare the name."""
        pattern = rf"\b(?!return\b|else\b){NAME}(?:\s+|\s*\*\s*)({re.escape(name)})\s*[,;=()\[]"
        for branch in self._branches:
            source, start, end = branch.arm.content
            if branch.entered or source.code.find(name, start, end) < 0:
                continue
            if found := re.compile(pattern).search(source.code, start, end + 200):
                return Span(source, *found.span(1))
        return None
