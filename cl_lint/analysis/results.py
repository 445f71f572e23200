"""The types that `Analysis` hands to rules."""

from cl_lint.judge.compiled import Compiled
from cl_lint.judge.grounds import Ground
from cl_lint.judge.lacks import Lack
from cl_lint.judge.names import NameVerdict, Undeclared
from cl_lint.proofs.constant_guards import Constant
from cl_lint.proofs.dead_branches import CauseKind
from cl_lint.symbolic.condition import GuardFault
from cl_lint.symbolic.unchecked import Note
from cl_lint.symbolic.unit import Branch

__all__ = [
    "Branch",
    "CauseKind",
    "Compiled",
    "Constant",
    "Ground",
    "GuardFault",
    "Lack",
    "NameVerdict",
    "Note",
    "Undeclared",
]
