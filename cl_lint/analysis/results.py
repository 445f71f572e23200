"""The types that `Analysis` hands to rules."""

from cl_lint.names.undeclared import Lack, Undeclared
from cl_lint.names.verdict import Ground, Verdict
from cl_lint.proofs.constant_guards import Constant
from cl_lint.proofs.dead_branches import CauseKind
from cl_lint.symbolic.condition import Fault
from cl_lint.symbolic.unchecked import Note
from cl_lint.symbolic.unit import Branch
from cl_lint.trials.verdict import Verdict as Compiled

__all__ = [
    "Branch",
    "CauseKind",
    "Compiled",
    "Constant",
    "Fault",
    "Ground",
    "Lack",
    "Note",
    "Undeclared",
    "Verdict",
]
