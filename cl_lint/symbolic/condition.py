"""A guard's text as a condition over the free macros.

The guard is lowered directly if its macros are whole operands. Otherwise it is expanded as tokens,
once for each combination of definitions, and the results are joined under their presence conditions.
"""

from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import LimitError, UnsupportedError
from cl_lint.expr.parser import GuardSyntaxError, parse, try_parse
from cl_lint.solve import logic, values
from cl_lint.solve.terms import FALSE, Cond, VarKind
from cl_lint.source.definition import Definition
from cl_lint.symbolic.expansions import Expansion, Expansions, Pastes, pasted_parts
from cl_lint.symbolic.lower import Division, Lowering, NeedsExpansion
from cl_lint.symbolic.macro_table import Key, Reads, State


class GuardFault(NamedTuple):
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
    faults: tuple[GuardFault, ...] = ()
    gave_up: str = ""
    work: int = 0
    compiles: bool = True  # in some configuration
    pasted: tuple[tuple[Key, State], ...] = ()  # the declared values that it depends on
    risk: Cond = FALSE  # when it may fail, or mean something else, in ways that are no fault of its own


_NEGATIVE = (values.UNDEFINED + 1, 0)
NO_EXPANSION_LEFT = (
    f"the file's guards expand to more than the limit of {limits.FILE_GUARD_EXPANSION_TOKENS:,} tokens"
)


def unreadable(lowering: Lowering) -> Cond:
    """The condition of a guard that cannot be evaluated."""
    return logic.nonzero(lowering.unknown())


def condition_of(text: str, lowering: Lowering, may_expand: bool = True) -> GuardCondition:
    expansions = Expansions(lowering)
    try:
        found = _at_one_width(text, lowering, expansions, may_expand)
        if lowering.met_large_literal:
            lowering.restart()
            lowering.wide = True
            found = _at_either_width(found, _at_one_width(text, lowering, expansions, may_expand), lowering)
    except (LimitError, UnsupportedError) as error:
        found = GuardCondition(unreadable(lowering), lowering.reads, gave_up=str(error))
    except RecursionError:
        found = GuardCondition(unreadable(lowering), lowering.reads, gave_up="its macros nest too deeply")
    if expansions.work:
        found = found._replace(work=expansions.work, pasted=tuple(lowering.pasted.items()))
    return found


def _at_one_width(text: str, lowering: Lowering, expansions: Expansions, may_expand: bool) -> GuardCondition:
    if node := try_parse(text):
        try:
            return GuardCondition(lowering.truth(node, text), lowering.reads, tuple(lowering.divisions))
        except NeedsExpansion:
            lowering.restart()
    if not may_expand:
        raise LimitError(NO_EXPANSION_LEFT)
    try:
        quick = _combine(expansions.of(text, True, keep_operands=True), lowering)
        if not quick.faults:
            return quick
    except Pastes:
        pass
    lowering.restart()
    return _with_pasting(expansions.of(text, True), lowering)


def _at_either_width(narrow: GuardCondition, wide: GuardCondition, lowering: Lowering) -> GuardCondition:
    """The compiler's width is one more unknown, the same for all guards."""
    if narrow.cond is wide.cond:
        return narrow
    is_wide = logic.nonzero(lowering.context.formulas.variable("128-bit arithmetic", VarKind.UNKNOWN))
    cond = logic.either(logic.both(is_wide, wide.cond), logic.both(logic.negate(is_wide), narrow.cond))
    return narrow._replace(cond=cond)


def _with_pasting(expansions: list[Expansion], lowering: Lowering) -> GuardCondition:
    """A free macro that is pasted makes the guard unknown. Pasting fails on a negative number."""
    found, parts = _combine(expansions, lowering), pasted_parts(expansions)
    variable = lowering.context.formulas.variable
    risks = [
        logic.atom(variable(name), values.DEFINED if plain else _NEGATIVE) for name, plain in parts.items()
    ]
    if all(parts.values()):
        return found._replace(risk=logic.any_of(risks))
    reason = "it pastes a macro whose value is not known; declare its values"
    risks += [logic.negate(logic.nonzero(divisor)) for _, divisor in found.divisions]
    risk = logic.any_of([*risks, *(fault.when for fault in found.faults)])
    return GuardCondition(unreadable(lowering), lowering.reads, gave_up=reason, risk=risk)


def _combine(expansions: list[Expansion], lowering: Lowering) -> GuardCondition:
    conds = []
    faults = []
    for expansion in expansions:
        count = len(lowering.divisions)
        lowering.settled = expansion.chosen
        try:
            if expansion.error:
                raise GuardSyntaxError(expansion.error, 0, 0)
            cond = lowering.truth(parse(expansion.text), expansion.text)
        except GuardSyntaxError as error:
            faults.append(
                GuardFault(expansion.when, str(error), None if expansion.error else _culprit(expansion))
            )
            cond = unreadable(lowering)
        except NeedsExpansion:
            # Only a call of a macro that was left as an operand gets here.
            faults.append(GuardFault(expansion.when, "a macro that takes no arguments is called"))
            cond = unreadable(lowering)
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
    return min(suspects, key=lambda leaf: bool(leaf.tokens), default=None)
