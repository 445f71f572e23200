"""The uses of names that a build lacks, and that nobody else is expected to supply."""

from functools import cached_property

from cl_lint.devices.builtins import is_builtin
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.suspects.formula import Fault
from cl_lint.suspects.losses import Losses, not_a_macro
from cl_lint.suspects.scan import NameScan
from cl_lint.suspects.slips import Slips
from cl_lint.suspects.strays import Owner, Strays
from cl_lint.suspects.uses import UnservedUse, unserved_uses
from cl_lint.symbolic.macro_table import REMOVED, cases
from cl_lint.syntax.facts import NameKind, Use
from cl_lint.syntax.one_build import FunctionReader
from cl_lint.syntax.stream import looks_like_macro


class UndeclaredUses:
    """The suspects among one program's uses. With `only_new`, those of the names that a change brings in."""

    def __init__(self, scan: NameScan, only_new: bool = False) -> None:
        self.scan = scan
        self.slips = Slips(scan)
        self._file = file = scan.file
        self._only_new = only_new
        self._strays = Strays(scan, self.slips)
        self.losses = Losses(scan, file.before) if file.before and not only_new else None

    @cached_property
    def unserved(self) -> list[UnservedUse]:
        found = unserved_uses(self.scan, self._is_worth_asking)
        return [each for each in found if not self._only_new or each.use.name in self._file.new_names]

    def _is_worth_asking(self, use: Use) -> bool:
        """Whether anything is known of a name. Most are plainly the host's macros."""
        name, scan, program = use.name, self.scan, self.scan.program
        if use.macro is not None or name in self._file.new_names or not self._file.syntax.mentions(name):
            return True
        if not looks_like_macro(name) and (use.role is NameKind.VALUE or use.is_written):
            return True
        if name in program.own_macros or program.is_own_local(name) or scan.is_option(name):
            return True
        return self.losses is not None and self.losses.given(name) is not FALSE

    def fault(self, use: Use, lacking: Fault) -> Fault | None:
        """The builds that fail for certain, or since the change. None if no ground can hold."""
        failing, lost = self._certain(use, lacking), self._lost(use, lacking)
        if failing is FALSE and lost is FALSE:
            return None
        return lacking._replace(failing=failing, lost=lost).excusing(self._unknown(use))

    def fault_in_some_mix(self, use: Use, lacking: Fault) -> Fault | None:
        """The builds that fail if the host combines their options."""
        failing = logic.both(lacking.failing, self._unsupplied(use, lacking.failing, lenient=True))
        if self._file.solver.refuted(failing):
            return None
        return lacking._replace(failing=failing).excusing(self._unknown(use))

    def _certain(self, use: Use, lacking: Fault) -> Cond:
        prover = self.scan.prover
        absent = self._unsupplied(use, lacking.failing, lenient=False)
        if absent is FALSE:
            return FALSE
        if absent is not TRUE:
            anywhere = logic.unless(absent, self.scan.program.declared(use.name))
            if not prover.can_be_certain(anywhere):
                return FALSE
        fault = lacking._replace(failing=logic.both(lacking.failing, absent))
        return fault.failing if prover.may_be_certain(fault) else FALSE

    def _lost(self, use: Use, lacking: Fault) -> Cond:
        file = self._file
        if self.losses is None or is_builtin(use.name):
            return FALSE
        failing = logic.both(lacking.failing, self.losses.had(use.name))
        if file.solver.refuted(failing):
            return FALSE
        if self.losses.is_withdrawn(use.name):
            failing = logic.both(failing, not_a_macro(use))
        else:
            failing = logic.both(failing, self._unsupplied(use, failing, lenient=True))
        if file.solver.refuted(failing):
            return FALSE
        return failing if self.losses.was_passed(use.name) or not file.host.evidence(use.name) else FALSE

    def _unsupplied(self, use: Use, missing: Cond, lenient: bool) -> Cond:
        """The builds in which the name is no macro, and the host is not to be expected to make it one."""
        name, leaves, declared = use.name, cases(use.macro), self._file.declared
        removed = next((cond for cond, leaf in leaves if leaf is REMOVED), FALSE)
        if removed is not FALSE and not (looks_like_macro(name) or self.scan.program.defines(name)):
            removed = FALSE  # an `#undef` to be safe, of what the compiler may have as a function
        free = next((cond for cond, leaf in leaves if leaf is None), FALSE)
        if free is FALSE:
            return removed
        if self.scan.is_option(name):
            is_left_out = not lenient or name in declared.domains
        elif (owner := self._strays.owner(use, missing)) is Owner.OTHERS:
            is_left_out = False
        elif owner is Owner.EITHER and not lenient:
            # Only a listed build says that the host leaves it out.
            is_left_out = bool(self.scan.prover.listed)
        else:
            return logic.either(removed, free)
        if not is_left_out:
            return removed
        return logic.either(removed, logic.both(free, declared.equals(name, None)))

    def _unknown(self, use: Use) -> Cond:
        """The builds in which something that was not read may declare the name."""
        if self._strays.is_slip(use) and self.slips.is_assigned(use):
            return FALSE  # what a header declares is not written to
        return logic.either(self.scan.after_missing_include(use.site), self._hidden(use, use))

    def _hidden(self, use: Use, reading: Use) -> Cond:
        """The builds in which, by one reading of the use, the host's macros may declare or drop it."""
        if (reading.unknown is FALSE and reading.doubted is FALSE) or self._strays.is_slip(use):
            return FALSE
        doubted = reading.doubted if self._strays.may_be_the_hosts_variable(use) else FALSE
        return logic.either(reading.unknown, doubted)

    def fails_in(self, use: Use, reader: FunctionReader) -> bool:
        """Whether the name is still undeclared when its function is read as one build has it."""
        again = (other for other in reader.facts.uses.values() if other.name == use.name)
        return any(self._hidden(use, other) is FALSE for other in again)
