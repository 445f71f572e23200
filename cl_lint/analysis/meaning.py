"""What a guard's text means under a macro table."""

from typing import NamedTuple

from cl_lint import limits
from cl_lint.analysis.lower import Division, Lowering, NeedsExpansion
from cl_lint.analysis.macros import Table
from cl_lint.analysis.readings import Pastes, Reading, Readings
from cl_lint.errors import LimitError
from cl_lint.expr.parser import GuardSyntaxError, parse, try_parse
from cl_lint.preprocess.errors import UnsupportedError
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond, variable
from cl_lint.source import tokens
from cl_lint.source.definition import Definition


class Fault(NamedTuple):
    """The guard does not compile `when`, because of `culprit` if a macro is to blame."""

    when: Cond
    reason: str
    culprit: Definition | None = None


class Meaning(NamedTuple):
    """`cond` is an unknown wherever there is a fault, and everywhere if we `gave_up`."""

    cond: Cond
    reads: Table
    divisions: tuple[Division, ...] = ()
    faults: tuple[Fault, ...] = ()
    gave_up: str = ""
    work: int = 0
    compiles: bool = True  # in some configuration


NO_EXPANSION_LEFT = (
    f"the file's guards expand to more than the limit of {limits.FILE_GUARD_EXPANSION_TOKENS:,} tokens"
)


def unknown(place: str) -> Cond:
    return logic.nonzero(variable(place, "unknown"))


def meaning(text: str, lowering: Lowering, place: str, may_expand: bool = True) -> Meaning:
    """`place` names the unknown that stands for what cannot be read."""
    readings = Readings(lowering)
    try:
        if node := try_parse(text):
            try:
                return Meaning(lowering.truth(node, text), lowering.reads, tuple(lowering.divisions))
            except NeedsExpansion:
                lowering.restart()
        if not may_expand:
            raise LimitError(NO_EXPANSION_LEFT)
        try:
            quick = _combine(readings.of(text, True, keep_operands=True), lowering, place)
            if not quick.faults:
                return quick._replace(work=readings.work)
        except Pastes:
            pass
        lowering.restart()
        return _combine(readings.of(text, True), lowering, place)._replace(work=readings.work)
    except (LimitError, UnsupportedError) as error:
        reason = str(error)
    except RecursionError:
        reason = "its macros nest too deeply"
    return Meaning(unknown(place), lowering.reads, gave_up=reason, work=readings.work)


def _combine(readings: list[Reading], lowering: Lowering, place: str) -> Meaning:
    conds = []
    faults = []
    for reading in readings:
        if any(reading.chosen.get(name) is None for name in reading.guessed):
            raise UnsupportedError("it pastes a macro whose value is not known")
        count = len(lowering.divisions)
        lowering.settled = reading.chosen
        try:
            if reading.error:
                raise GuardSyntaxError(reading.error, 0, 0)
            cond = lowering.truth(parse(reading.text), reading.text)
        except GuardSyntaxError as error:
            faults.append(Fault(reading.when, str(error), None if reading.error else _culprit(reading)))
            cond = unknown(place)
        except NeedsExpansion:
            # Only a call of a macro that was left as an operand gets here.
            faults.append(Fault(reading.when, "a macro that takes no arguments is called"))
            cond = unknown(place)
        lowering.only_when(reading.when, count)
        conds.append(cond)
    if len(set(conds)) > 1:
        conds = [logic.both(reading.when, cond) for reading, cond in zip(readings, conds, strict=True)]
    divisions = tuple(lowering.divisions)
    return Meaning(
        logic.any_of(conds), lowering.reads, divisions, tuple(faults), compiles=len(faults) < len(readings)
    )


def _culprit(reading: Reading) -> Definition | None:
    """The macro whose body is no expression: an empty one first."""
    suspects = [
        leaf
        for leaf in reading.chosen.values()
        if isinstance(leaf, Definition) and "#" not in leaf.body and try_parse(leaf.body) is None
    ]
    return min(suspects, key=lambda leaf: bool(tokens.split(leaf.body)), default=None)
