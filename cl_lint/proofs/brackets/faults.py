"""The bracket faults of a file, each with a witness."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from cl_lint.errors import ClLintError, LimitError, RefusedError
from cl_lint.heuristics.indentation import stray_brace
from cl_lint.program.build_text import BuildText
from cl_lint.proofs.brackets.blame import Blame, Blamer
from cl_lint.proofs.brackets.collect import Collector
from cl_lint.proofs.brackets.failure import failure
from cl_lint.proofs.brackets.skeleton import Parting
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.terms import FALSE, TRUE, Cond, Evaluation, Model, VarKind
from cl_lint.solve.unknowns import regardless
from cl_lint.source.brackets import PARTNER, unpaired
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive, Span

_MOST = 50
_REFINED = 5  # faults a file whose place is refined by indentation, which reads the code again
_QUESTION = "whether the brackets pair"
_UNCOUNTED = "some macros bring brackets that cannot be counted without expanding the code"


class BracketFault(NamedTuple):
    """A bracket with no partner. `span` is the bracket, or the first use of the `macro` that holds it.

    A `left_out` bracket is missing from the failing build, because of `group` or the macro.
    """

    char: str
    span: Span
    witness: Witness | None
    macro: Definition | None
    left_out: bool
    group: Directive | None


def bracket_faults(file: Engine) -> list[BracketFault]:
    unit, unchecked = file.unit, file.unchecked
    top = Span(unit.source, 0, 0)
    found: dict[object, BracketFault] = {}
    try:
        skeleton = Collector(file)
        leftovers = cache(partial(_unpaired_once_expanded, file))
        finder = _FaultFinder(skeleton, file)
        for fault in islice(finder.run(), _MOST * 4):
            if (
                skeleton.macros.may_paste
                and fault.witness is not None
                # An expansion gives each unknown one value, for which other brackets may fail.
                and (finder.meets_unknowns or not _confirms(leftovers(fault.witness), fault))
            ):
                unchecked.add(fault.span if fault.span.source is unit.source else top, _UNCOUNTED)
                continue
            key = fault.macro or (fault.span.source, fault.span.line)
            first = found.setdefault(key, fault).span
            if fault.macro and fault.span.source is first.source and fault.span.start < first.start:
                found[key] = fault
            if len(found) == _MOST:
                unchecked.add(top, f"only the first {_MOST} bracket faults are reported")
                break
    except LimitError as error:
        unchecked.add(top, str(error))
    return list(found.values())


def _unpaired_once_expanded(file: Engine, witness: Witness) -> str | None:
    """Pasting can spell the name of any macro, so only real expansion shows which brackets it brings."""
    try:
        return unpaired(file.preprocessed(witness))
    except RefusedError:
        return ""  # a compiler may well expand it, so it confirms nothing
    except ClLintError:
        return None


def _confirms(leftovers: str | None, fault: BracketFault) -> bool:
    """Code that no compiler can expand, as when a call is never closed, confirms any fault."""
    if leftovers is None:
        return True
    surplus = leftovers.count(fault.char) - leftovers.count(PARTNER[fault.char])
    return surplus < 0 if fault.left_out else surplus > 0


class _FaultFinder:
    """An enumeration of failing builds. Each fault that is blamed is excluded from the next question."""

    def __init__(self, skeleton: Collector, file: Engine) -> None:
        self._skeleton = skeleton
        self._file = file
        self._top = Span(file.source, 0, 0)
        self._refinements = _REFINED
        self._witnesses = file.witnesses
        self._solver = file.solver
        self._unchecked = file.unchecked
        self.meets_unknowns = False  # whether the faults now coming may vary with what cannot be evaluated

    def run(self) -> Iterator[BracketFault]:
        if use := self._skeleton.first_doubt:
            self._unchecked.add(use if use.source is self._top.source else self._top, _UNCOUNTED)
        explained, existing = [], self._witnesses.existing
        for when, mark in self._skeleton.strays[: _MOST * 4]:
            for spot in mark.spots:
                blame = Blame(mark.char, spot, logic.both(when, spot.when))
                explained.append(blame.when)
                is_certain = self._witnesses.certain(blame.when, spot.span, _QUESTION, [])
                witness = self._witnesses.example(blame.when) if is_certain else None
                if witness is not None:
                    if not (spot.macro and self._may_pair_elsewhere(blame)):
                        yield _fault(blame, witness)
                elif self._file.allowed.possible(blame.when) and existing.possible(blame.when) is False:
                    yield _fault(blame, None)  # in code for another compiler, which no option selects
        if self._skeleton.parts:
            yield from self._across_groups(logic.negate(logic.any_of(explained + self._skeleton.unknown)))

    def _across_groups(self, considered: Cond) -> Iterator[BracketFault]:
        fails = failure(self._skeleton.parts, self._solver)
        if self._solver.refuted(fails):
            return
        self.meets_unknowns = any(var.kind is VarKind.UNKNOWN for var in fails.variables())
        unknown = logic.both(fails, logic.any_of(self._skeleton.unknown))
        if not self._skeleton.first_doubt and not self._solver.refuted(unknown):
            self._unchecked.add(self._top, _UNCOUNTED)
        assumed = self._witnesses.accepted.consistent(self._skeleton.assumed + self._witnesses.alternatives)
        habits = self._witnesses.usual(logic.all_of(assumed), fails, with_alternatives=False)
        usual = Assumptions([*self._witnesses.accepted.parts, habits], self._solver)
        healthy = logic.unless(considered, fails)
        blamed: set[Parting | None] = set()

        def pairs(cond: Cond) -> bool:
            return bool(usual.possible(logic.both(cond, healthy)))

        for _ in range(_MOST * 2):
            unexplained = logic.both(fails, considered)
            failing = self._witnesses.certain(unexplained, self._top, _QUESTION, assumed, place=TRUE)
            if failing is None or failing is FALSE:
                return
            model = self._witnesses.model(failing)
            if model is None:
                self._unchecked.undecided(self._top, _QUESTION)
                return
            build = Evaluation(model)
            shown = self._witnesses.essentials(unexplained, assumed)
            for blame in Blamer(self._skeleton.parts, build, pairs).blame():
                considered = logic.unless(considered, blame.when)
                # Two guards that disagree fail both ways round, and are one fault.
                repeated = not blame.exact and not blamed.isdisjoint(blame.rivals)
                blamed.add(blame.fork)
                if not repeated and not self._may_pair_elsewhere(blame):
                    # The build fails whatever the unknowns are, but which bracket fails may rest on them.
                    blamed_when = logic.both(shown, regardless(logic.both(blame.when, blame.inner)))
                    witness = (
                        self._witnesses.options(model, blamed_when) if build.truth(blamed_when) else None
                    )
                    if witness is None:
                        self._unchecked.undecided(self._top, _QUESTION)
                        return
                    yield self._by_layout(_fault(blame, witness), model)

    def _by_layout(self, fault: BracketFault, model: Model) -> BracketFault:
        """Move a fault to the brace that the indentation of the failing build shows to be the stray."""
        source = self._file.source
        is_written_here = fault.span.source is source and not (fault.macro or fault.left_out)
        if fault.char not in "{}" or not is_written_here or not self._refinements:
            return fault
        self._refinements -= 1
        code = BuildText(self._file.program, model).code(source)
        if code[fault.span.start : fault.span.end] != fault.char:
            return fault
        start = stray_brace(code, fault.span.start)
        return fault._replace(span=Span(source, start, start + 1))

    def _may_pair_elsewhere(self, blame: Blame) -> bool:
        """Whether an include that was not read may account for the fault.

        Its macros may supply a brace that no branch accounts for. It may tie together two guards that
        seem to disagree, or redefine the macro that holds the bracket.
        """
        macro, end = blame.spot.macro, len(self._top.source.code)
        if not blame.exact or (blame.char in "{}" and (macro or not blame.fork)):
            start = 0
        elif macro and macro.directive:
            unit = self._file.unit
            start, end = unit.offset_after(macro.directive), unit.offset_after(blame.spot.span)
        else:
            return False
        gap = self._unchecked.missing_include(start, end, blame.when)
        if gap:
            reason = f"this `{blame.char}` has no partner, unless an include that was not read supplies one"
            self._unchecked.add(blame.spot.span, reason)
        return gap is not None


def _fault(blame: Blame, witness: Witness | None) -> BracketFault:
    group = blame.fork.directive if blame.fork else None
    return BracketFault(blame.char, blame.spot.span, witness, blame.spot.macro, blame.left_out, group)
