"""The judging of names, argument counts and functions' bodies, with no compiler.

One scan gives the suspects. For each, a ground must hold in the builds that the scan could follow. Then its
function is read again as the one failing build has it, and the name must be nobody else's to supply.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from cl_lint.devices.opencl import OF_OTHER_LANGUAGES
from cl_lint.judge import lacks
from cl_lint.judge.grounds import Ground, Grounds, Verdict
from cl_lint.judge.lacks import Lack
from cl_lint.limits import Budget
from cl_lint.project.origins import Supplier
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, Cond
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive, Span
from cl_lint.suspects import limits
from cl_lint.suspects.bodies import bodiless_calls
from cl_lint.suspects.counts import WrongCount, miscounted_calls, wrong_count
from cl_lint.suspects.formula import FailingBuild, Fault, FormulaSuspect
from cl_lint.suspects.new_slips import trusted_slips
from cl_lint.suspects.scan import NameScan
from cl_lint.suspects.undeclared import UndeclaredUses
from cl_lint.symbolic.unchecked import Note
from cl_lint.syntax.facts import Site, Use

NameVerdict = Verdict[FailingBuild]
_KERNEL_KEYWORD = re.compile(r"\b(?:__)?kernel(?=\s+(?:void|__attribute__)\b)")

_Ruling = Callable[[FormulaSuspect], NameVerdict | None]


class Undeclared(NamedTuple):
    """A name's first failing use. `span` is the name, or the use of the `macro` that brings it in.

    `nearest` is its nearest declaration or its `#undef`, and `guard` is the directive around that.
    """

    name: str
    span: Span
    lack: Lack
    verdict: NameVerdict
    nearest: Span | None = None
    guard: Directive | None = None
    macro: Definition | None = None
    meant: str | None = None
    rival_causes: tuple[object, ...] = ()


class Miscounted(NamedTuple):
    """A call with the wrong number of arguments, and why that is a finding."""

    call: WrongCount
    verdict: NameVerdict
    rival_causes: tuple[object, ...]


class NameJudge:
    """The judge of one program's names. Each question raises LimitError after too many suspects."""

    def __init__(self, file: Engine) -> None:
        self._file = file
        self._grounds = Grounds(file)
        self._scan = NameScan(file)
        self._budget = Budget(limits.SUSPECTS, "there are more suspect names than the limit of {}")
        self._suspected: set[str] = set()

    @cached_property
    def _uses(self) -> UndeclaredUses:
        return UndeclaredUses(self._scan)

    @cached_property
    def _other_languages(self) -> Cond:
        """The builds for CUDA or HIP, if an entry point has OpenCL's keyword and no macro translates it."""
        file = self._file
        if {*_KERNEL_KEYWORD.findall(file.source.code)}.issubset(file.unit.defined_names):
            return FALSE
        tested = file.context.formulas.variables(file.unit.vars)
        return logic.any_of(logic.is_defined(var) for var in tested if OF_OTHER_LANGUAGES.fullmatch(var.name))

    def undeclared_names(self) -> Iterator[Undeclared | Note]:
        """The names that a build lacks, each at its first failing use."""
        file, uses = self._file, self._uses
        reported: set[object] = set()
        yield from self._scan.gaps()
        yield from self._search(uses, uses.fault, self._grounds.verdict, reported)
        for name in uses.losses.unsure if uses.losses else ():
            reason = f"the change takes away the definition of {name}, and no host was found that may pass it"
            yield Note(Span(file.source, 0, 0), reason)
        yield from self._new_names(reported)
        yield from self._missing_bodies()

    def maybe_undeclared_names(self) -> Iterator[Undeclared | Note]:
        """The names that a build lacks only if the host combines some options."""
        uses = self._uses
        reported: set[object] = set()
        list(self._search(uses, uses.fault, self._grounds.verdict, reported))
        yield from self._scan.gaps()
        yield from self._search(uses, uses.fault_in_some_mix, _in_some_mix, reported)

    def wrong_counts(self) -> Iterator[Miscounted | Note]:
        """The calls with the wrong number of arguments. Those that are wrong alike are one fault."""
        scan, reported = self._scan, set()
        yield from scan.gaps()
        for call, fault in miscounted_calls(scan):
            verdict = self._judged(scan, call.name, call.site, fault, self._grounds.verdict)
            if isinstance(verdict, Note):
                yield verdict
            elif verdict and (found := wrong_count(scan, call, verdict.build)):
                if not scan.function(call.start, call.site, verdict.build.model).is_plain(call.name):
                    yield _not_plain(call.name, call.site)
                elif (found.name, found.given, found.wanted) not in reported:
                    reported.add((found.name, found.given, found.wanted))
                    yield Miscounted(found, verdict, scan.rival_causes(call.name, fault.failing))

    def _new_names(self, reported: set[object]) -> Iterator[Undeclared | Note]:
        """The names that a change brings in, where the sieve or the parser has passed over them."""
        file, uses, program = self._file, self._uses, self._scan.program
        new = sorted(name for name in file.new_names if not (program.defines(name) or program.globals(name)))
        # Of the many large programs that share a changed header, those that are compiled speak for all.
        if (
            new
            and program.sieved
            and (file.source.identity in file.project.files.changed or file.is_compiled)
        ):
            uses = UndeclaredUses(NameScan(file, whole=True), only_new=True)
            yield from self._search(uses, uses.fault, self._grounds.verdict, reported)
        unreported = [name for name in new if name not in reported]
        for span, meant, fault in trusted_slips(uses.scan, uses.slips, unreported):
            if verdict := self._grounds.verdict(FormulaSuspect(uses.scan.prover, fault, span.source)):
                yield Undeclared(span.text, span, Lack.NOWHERE, verdict, meant=meant)

    def _missing_bodies(self) -> Iterator[Undeclared | Note]:
        file, reported = self._file, set()
        if file.before is None:
            return
        program = file.syntax.whole if file.is_compiled else self._scan.program
        for call, fault in bodiless_calls(program, file):
            if call.name in reported or file.solver.refuted(fault.lost):
                continue
            fault = fault.excusing(self._scan.after_missing_include(call.site))
            verdict = self._judged(self._scan, call.name, call.site, fault, self._grounds.verdict)
            if isinstance(verdict, Verdict):
                reported.add(call.name)
                span, body = call.site.find(call.name), program.signatures(call.name)[-1].site.find(call.name)
                yield Undeclared(
                    call.name, span, Lack.NO_BODY, verdict, body, lacks.guard_around(file.unit, body, span)
                )

    def _search(
        self,
        uses: UndeclaredUses,
        fault_of: Callable[[Use, Fault], Fault | None],
        rule: _Ruling,
        reported: set[object],
    ) -> Iterator[Undeclared | Note]:
        """Judge each use whose cause is not among those `reported`, and add to them."""
        scan = uses.scan
        for use, lacking, option in uses.unserved:
            fault = None if _cause(scan, use) in reported else fault_of(use, lacking)
            verdict = fault and self._judged(scan, use.name, use.site, fault, rule)
            if isinstance(verdict, Note):
                yield verdict
                continue
            if not (fault and verdict):
                continue
            reader = scan.function(use.start, use.site, verdict.build.model, option)
            if not uses.fails_in(use, reader):
                continue
            lack, nearest = lacks.lack_of(scan, use, verdict.build)
            if self._may_be_supplied(uses, use, lack) or self._is_passed_to_other_builds(use, lack, verdict):
                continue
            if not reader.is_plain(use.name):
                yield _not_plain(use.name, use.site)
                continue
            span = use.site.find(use.name)
            is_new = span not in reported  # all that one use of a macro brings in is one fault
            reported |= {_cause(scan, use), span}
            if is_new:
                yield Undeclared(
                    use.name,
                    span,
                    lack,
                    verdict,
                    nearest,
                    nearest and lacks.guard_around(scan.program.unit, nearest, span),
                    None if span.text == use.name else reader.macro_with(use.name),
                    uses.slips.likely(use) if lack in (Lack.NOWHERE, Lack.OTHER_SCOPE) else None,
                    scan.rival_causes(
                        use.name, fault.lost if verdict.ground is Ground.CHANGE else fault.failing
                    ),
                )

    def _judged(
        self, scan: NameScan, name: str, site: Site, fault: Fault, rule: _Ruling
    ) -> NameVerdict | Note | None:
        """The verdict in the builds that the scan could follow, or a note if only the others fail."""
        if name not in self._suspected:  # a type may have a hundred uses, and must not crowd out the rest
            self._budget.spend()
            self._suspected.add(name)
        program, source = scan.program, site.code.source
        fault = fault.excusing(logic.any_of([scan.no_builds, self._other_languages]))
        verdict = rule(FormulaSuspect(scan.prover, fault.excusing(program.unread), source))
        if verdict or program.unread is FALSE or source not in program.own:
            return verdict
        if doubtful := rule(FormulaSuspect(scan.prover, fault, source)):
            unread = (at for when, at in program.own[source].unread.items() if doubtful.build.has(when))
            return _not_plain(name, next(unread, site))
        return None

    def _is_passed_to_other_builds(self, use: Use, lack: Lack, verdict: NameVerdict) -> bool:
        """Whether the host passes a macro that only some branches define, and no known build lacks it."""
        if use.macro is None or lack is not Lack.OTHER_BUILDS:
            return False
        return verdict.ground in (Ground.ALWAYS, Ground.BRANCH) and bool(self._file.host.passes(use.name))

    def _may_be_supplied(self, uses: UndeclaredUses, use: Use, lack: Lack) -> bool:
        """Whether the host or another fragment may supply a name. It is asked last, since it searches."""
        scan, name = uses.scan, use.name
        if use.macro is not None or scan.is_option(name):
            return False
        if lack is Lack.OTHER_BUILDS and scan.program.globals(name):
            return False
        supplier = self._file.origins.origin(name)
        if supplier is Supplier.FRAGMENT:
            return not (uses.losses and uses.losses.is_dropped(name))
        return supplier is Supplier.HOST and not (uses.losses and uses.losses.was_passed(name))


def _in_some_mix(suspect: FormulaSuspect) -> NameVerdict | None:
    build = suspect.in_some_mix()
    return build and Verdict(Ground.POSSIBLE, build)


def _cause(scan: NameScan, use: Use) -> object:
    """What uses share if they are one fault: the name, and any declaration of it in their function."""
    if not scan.program.is_own_local(use.name):
        return use.name
    nearby = (local for local in scan.program.locals(use.name) if local.in_function_of(use))
    return next(((use.name, local.site) for local in nearby), use.name)


def _not_plain(name: str, site: Site) -> Note:
    return Note(site.span, f"names such as {name} were not checked: this is not plain C")
