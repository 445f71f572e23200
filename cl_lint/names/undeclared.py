"""The names that some build uses and does not declare."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from cl_lint.devices.builtins import is_builtin
from cl_lint.heuristics.name_usage import NameUsage
from cl_lint.names import lacks
from cl_lint.names.check import NameCheck
from cl_lint.names.lacks import Lack as Lack
from cl_lint.names.ownership import Owner, Ownership
from cl_lint.names.slips import Slips
from cl_lint.names.verdict import Suspicion, Verdict
from cl_lint.solve import logic, values
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive, Span
from cl_lint.symbolic.macro_table import REMOVED, cases
from cl_lint.syntax.facts import NameKind, Use
from cl_lint.syntax.stream import Numbered


class Undeclared(NamedTuple):
    """A name's first failing use. `span` is the name, or the use of the `macro` that brings it in.

    `nearest` is its nearest declaration or its `#undef`, and `guard` is the directive around that.
    """

    name: str
    span: Span
    lack: Lack
    verdict: Verdict
    nearest: Span | None
    guard: Directive | None
    macro: Definition | None
    meant: str | None
    rival_causes: tuple[object, ...]


class _Suspect(NamedTuple):
    """A use, and the builds in which the source lacks its name. It may be pasted from an `option`'s value."""

    use: Use
    suspicion: Suspicion
    option: str = ""


class UndeclaredNames:
    """The search for undeclared names in one program."""

    def __init__(self, check: NameCheck, usage: NameUsage) -> None:
        self._check = check
        self._file = check.file
        self._program = check.program
        self._slips = Slips(check.program, usage)
        self._ownership = Ownership(check, usage, self._slips)
        self._reported: set[object] = set()

    def certain(self) -> Iterator[Undeclared]:
        return self._search(self._if_it_may_be_certain, self._check.judge.certain)

    def possible(self) -> Iterator[Undeclared]:
        """Those that depend on which options the host combines."""
        list(self.certain())
        yield from self._search(self._if_it_is_possible, self._check.judge.possible)

    def _search(
        self,
        narrow: Callable[[Use, Suspicion], Suspicion | None],
        judge: Callable[[Suspicion], Verdict | None],
    ) -> Iterator[Undeclared]:
        for use, lacking, option in self._suspects:
            suspicion = None if self._cause(use) in self._reported else narrow(use, lacking)
            if suspicion is None:
                continue
            verdict = self._check.verdict(use.name, use.site, suspicion.excusing(self._unknown(use)), judge)
            if verdict and (found := self._confirmed(_Suspect(use, suspicion, option), verdict)):
                # All that one use of a macro brings in is one fault.
                is_new = found.span not in self._reported
                self._reported |= {self._cause(use), found.span}
                if is_new:
                    yield found

    def _cause(self, use: Use) -> object:
        """A name is one fault, unless each function has its own declaration of it to mend."""
        if not self._program.is_own_local(use.name):
            return use.name
        nearby = (local for local in self._program.locals(use.name) if local.in_function_of(use))
        return next(((use.name, local.site) for local in nearby), use.name)

    @cached_property
    def _suspects(self) -> list[_Suspect]:
        return self._unserved(self._is_plainly_the_hosts)

    def _unserved(self, is_left_out: Callable[[Use], bool]) -> list[_Suspect]:
        """Each use that file scope does not plainly serve."""
        program, found = self._program, []
        for included, use in program.uses():
            if isinstance(use.name, Numbered):
                found += self._numbered(included, use, use.name)
                continue
            declared = program.declared(use.name)
            if declared is FALSE:
                if is_left_out(use):
                    continue
            elif program.is_declared_too_late(use):
                declared = FALSE
            elif declared is TRUE or declared is use.when or declared is included:
                continue
            place = logic.both(included, use.place)
            missing = logic.both(logic.both(included, use.missing), logic.negate(declared))
            # If some builds have the name, a macro's definition and a guard that disagree are no proof.
            is_never_there = use.macro is None and declared is FALSE and use.missing is use.when
            found.append(_Suspect(use, Suspicion(place, missing if is_never_there else place, missing)))
        return found

    def _is_plainly_the_hosts(self, use: Use) -> bool:
        """A short cut for the commonest use: a name that is no variable, of which nothing else is known."""
        name, program = use.name, self._program
        if use.macro is not None or not (name.isupper() or use.role is not NameKind.VALUE):
            return False
        may_be_slip = not name.isupper() and use.is_written
        if may_be_slip or not self._file.syntax.mentions(name):
            return False
        return not (name in program.own_macros or program.is_own_local(name) or self._check.is_option(name))

    def _numbered(self, included: Cond, use: Use, pasted: Numbered) -> list[_Suspect]:
        """A suspect for each likely value of the option that gives a name which nothing declares."""
        program, var = self._program, self._file.declared.variable(pasted.option)
        if not self._check.is_option(pasted.option) or is_builtin(f"{pasted.stem}2"):
            return []
        lacking = {
            name: value
            for value in self._check.judge.likely_values(var)
            if not (is_builtin(name := f"{pasted.stem}{value}") or program.defines(name))
            if program.declared(name) is FALSE and not program.locals(name)
        }
        place = logic.both(included, use.place)
        failing = logic.all_of([included, use.missing, logic.atom(var, values.of(lacking.values()))])
        return [
            _Suspect(use._replace(name=name, when=failing), Suspicion(place, place, failing), pasted.option)
            for name in lacking
        ]

    def _if_it_may_be_certain(self, use: Use, lacking: Suspicion) -> Suspicion | None:
        judge = self._check.judge
        absent = self._unsupplied(use, lacking.failing, lenient=False)
        if absent is FALSE:
            return None
        if absent is not TRUE:
            anywhere = logic.both(absent, logic.negate(self._program.declared(use.name)))
            if not judge.is_ever_certain(anywhere):
                return None
        suspicion = lacking._replace(failing=logic.both(lacking.failing, absent))
        return suspicion if judge.may_be_certain(suspicion) else None

    def _if_it_is_possible(self, use: Use, lacking: Suspicion) -> Suspicion | None:
        failing = logic.both(lacking.failing, self._unsupplied(use, lacking.failing, lenient=True))
        return None if self._file.solver.refuted(failing) else lacking._replace(failing=failing)

    def _unsupplied(self, use: Use, missing: Cond, lenient: bool) -> Cond:
        """The builds in which the name is no macro, and the host is not to be expected to make it one."""
        name, leaves = use.name, cases(use.macro)
        removed = next((cond for cond, leaf in leaves if leaf is REMOVED), FALSE)
        if removed is not FALSE and not (name.isupper() or self._program.defines(name)):
            removed = FALSE  # an `#undef` to be safe, of what the compiler may have as a function
        free = next((cond for cond, leaf in leaves if leaf is None), FALSE)
        if free is FALSE:
            return removed
        if self._check.is_option(name):
            is_hosts_to_say = lenient and name not in self._file.declared.domains
            free = FALSE if is_hosts_to_say else logic.both(free, self._file.declared.equals(name, None))
        elif (owner := self._ownership.owner(use, missing)) is Owner.OTHERS:
            free = FALSE
        elif owner is Owner.EITHER and not lenient:
            # Only a listed build says that the host leaves it out.
            free = (
                logic.both(free, self._file.declared.equals(name, None))
                if self._check.judge.listed
                else FALSE
            )
        return free if removed is FALSE else logic.either(removed, free)

    def _unknown(self, use: Use) -> Cond:
        """The builds in which something that was not read may declare the name."""
        if self._ownership.is_slip(use) and self._slips.is_assigned(use):
            return FALSE  # what a header declares is not written to
        return logic.either(self._check.after_missing_include(use.site), self._doubt(use, use))

    def _doubt(self, use: Use, reading: Use) -> Cond:
        """The builds in which, by one reading of the use, the host's macros may declare or drop it."""
        if (reading.unknown is FALSE and reading.doubted is FALSE) or self._ownership.is_slip(use):
            return FALSE
        doubted = reading.doubted if self._ownership.may_be_the_hosts_variable(use) else FALSE
        return logic.either(reading.unknown, doubted)

    def _is_supplied_nearby(self, name: str) -> bool:
        return self._ownership.supplied_by_neighbour(name)

    def _meant(self, use: Use) -> str | None:
        return self._slips.likely(use)

    def _confirmed(self, suspect: _Suspect, verdict: Verdict) -> Undeclared | None:
        use, check = suspect.use, self._check
        reader = check.function(use.start, use.site, verdict.model, suspect.option)
        again = (other for other in reader.facts.uses.values() if other.name == use.name)
        if not any(self._doubt(use, other) is FALSE for other in again):
            return None
        lack, nearest = lacks.lack_of(check, use, verdict)
        is_settled_here = use.macro is not None or check.is_option(use.name)
        is_global = lack is Lack.OTHER_BUILDS and self._program.globals(use.name)
        if not (is_settled_here or is_global) and self._is_supplied_nearby(use.name):
            return None
        # Asked last, since it searches the repository. Capitals get here only on stronger grounds.
        if lack is Lack.NOWHERE and not use.name.isupper() and self._file.host.supplies(use.name):
            return None
        if not reader.is_plain(use.name):
            check.not_plain(use.name, use.site)
            return None
        span = use.site.find(use.name)
        return Undeclared(
            use.name,
            span,
            lack,
            verdict,
            nearest,
            nearest and lacks.guard_around(self._program.unit, nearest, span),
            None if span.text == use.name else reader.macro_with(use.name),
            self._meant(use) if lack in (Lack.NOWHERE, Lack.OTHER_SCOPE) else None,
            check.rival_causes(use.name, suspect.suspicion.failing),
        )
