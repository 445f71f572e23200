"""A guard's text as a condition over the free macros.

The guard is lowered directly if its macros are whole operands. Otherwise it is expanded as tokens,
once for each combination of definitions, and the results are joined under their presence conditions.
"""

from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.expr.parser import GuardSyntaxError, parse, try_parse
from cl_lint.preprocess.errors import UnsupportedError
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.symbolic.expansions import Expansion, Expansions, Pastes
from cl_lint.symbolic.lower import Division, Lowering, NeedsExpansion
from cl_lint.symbolic.macro_table import Reads


class Fault(NamedTuple):
    """A way in which a guard does not compile: `when`, why, and the `culprit` if a macro is to blame."""

    when: Cond
    reason: str
    culprit: Definition | None = None


class GuardCondition(NamedTuple):
    """When a guard is true, which macros it reads, and how it can fail.

    `cond` is an unknown wherever there is a fault, and everywhere if the reading `gave_up`.
    """

    cond: Cond
    reads: Reads
    divisions: tuple[Division, ...] = ()
    faults: tuple[Fault, ...] = ()
    gave_up: str = ""
    work: int = 0
    compiles: bool = True  # in some configuration


NO_EXPANSION_LEFT = (
    f"the file's guards expand to more than the limit of {limits.FILE_GUARD_EXPANSION_TOKENS:,} tokens"
)


def unreadable(lowering: Lowering, place: str) -> Cond:
    """The condition of a guard that cannot be evaluated."""
    return logic.nonzero(lowering.unknown(place))


def condition_of(text: str, lowering: Lowering, place: str, may_expand: bool = True) -> GuardCondition:
    """`place` names the unknown that stands for what cannot be read."""
    expansions = Expansions(lowering)
    try:
        if node := try_parse(text):
            try:
                return GuardCondition(lowering.truth(node, text), lowering.reads, tuple(lowering.divisions))
            except NeedsExpansion:
                lowering.restart()
        if not may_expand:
            raise LimitError(NO_EXPANSION_LEFT)
        try:
            quick = _combine(expansions.of(text, True, keep_operands=True), lowering, place)
            if not quick.faults:
                return quick._replace(work=expansions.work)
        except Pastes:
            pass
        lowering.restart()
        return _combine(expansions.of(text, True), lowering, place)._replace(work=expansions.work)
    except (LimitError, UnsupportedError) as error:
        reason = str(error)
    except RecursionError:
        reason = "its macros nest too deeply"
    return GuardCondition(unreadable(lowering, place), lowering.reads, gave_up=reason, work=expansions.work)


def _combine(expansions: list[Expansion], lowering: Lowering, place: str) -> GuardCondition:
    conds = []
    faults = []
    for expansion in expansions:
        if any(expansion.chosen.get(name) is None for name in expansion.guessed):
            raise UnsupportedError("it pastes a macro whose value is not known")
        count = len(lowering.divisions)
        lowering.settled = expansion.chosen
        try:
            if expansion.error:
                raise GuardSyntaxError(expansion.error, 0, 0)
            cond = lowering.truth(parse(expansion.text), expansion.text)
        except GuardSyntaxError as error:
            faults.append(Fault(expansion.when, str(error), None if expansion.error else _culprit(expansion)))
            cond = unreadable(lowering, place)
        except NeedsExpansion:
            # Only a call of a macro that was left as an operand gets here.
            faults.append(Fault(expansion.when, "a macro that takes no arguments is called"))
            cond = unreadable(lowering, place)
        lowering.only_when(expansion.when, count)
        conds.append(cond)
    if len(set(conds)) > 1:
        conds = [logic.both(expansion.when, cond) for expansion, cond in zip(expansions, conds, strict=True)]
    divisions = tuple(lowering.divisions)
    return GuardCondition(
        logic.any_of(conds), lowering.reads, divisions, tuple(faults), compiles=len(faults) < len(expansions)
    )


def _culprit(expansion: Expansion) -> Definition | None:
    """The macro whose body is no expression: an empty one first."""
    suspects = [
        leaf
        for leaf in expansion.chosen.values()
        if isinstance(leaf, Definition) and "#" not in leaf.body and try_parse(leaf.body) is None
    ]
    return min(suspects, key=lambda leaf: bool(tokens.split(leaf.body)), default=None)
