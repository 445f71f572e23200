"""Drop the tests of a condition that do not matter, by contextual simplification.

A part of a formula matters only under its *critical constraint*: its siblings in each `&&` above it
hold, and those in each `||` do not. If that settles the part, a constant replaces it (Dillig, Dillig
and Aiken, "Small Formulas for Large Programs"). In `(V == 1 || V == 2) && V != 1`, the test `V == 1`
matters only where `V != 1`, so it is false; then `V != 1` follows from `V == 2`, which is all that stays.
Common operands are factored out first: `(A && B) || (A && C)` is `A && (B || C)`.
"""

from cl_lint.explain import limits
from cl_lint.groups import grouped
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.symbolic import formula as formulas
from cl_lint.symbolic.formula import ALWAYS, NEVER, Formula, Junction, Predicate


def simplify(formula: Formula, given: Assumptions) -> Formula:
    """A formula that is equivalent in the builds that meet `given`."""
    formula = factored(formula)
    if formula.size > limits.SIMPLIFIED_TESTS:  # as at the end of a long #elif chain
        *earlier, last = formulas.operands("&&", formula)
        needed = [part for part in earlier if not _makes_needless(last, part, given)]
        formula = formulas.all_of([*needed, last])
    while formula.size <= limits.SIMPLIFIED_TESTS:
        simpler = factored(_within(formula, TRUE, given))
        if simpler.size == formula.size:
            return simpler
        formula = simpler
    return formula


def _within(formula: Formula, context: Cond, given: Assumptions) -> Formula:
    if given.refuted(logic.both(context, formula.cond)):
        return NEVER
    if given.refuted(logic.unless(context, formula.cond)):
        return ALWAYS
    if isinstance(formula, Predicate):
        return formula
    parts = list(formula.parts)
    # Of two tests that say the same, the first stays.
    for index in reversed(range(len(parts))):
        part = parts[index]
        others = [*parts[:index], *(later for later in parts[index + 1 :] if _can_precede(later, part))]
        conds = [other.cond if formula.op == "&&" else logic.negate(other.cond) for other in others]
        parts[index] = _within(part, logic.all_of([context, *conds]), given)
    return formulas.join(formula.op, parts)


def _makes_needless(later: Formula, part: Formula, given: Assumptions) -> bool:
    return given.refuted(logic.unless(later.cond, part.cond)) and _can_precede(later, part)


def _can_precede(later: Formula, part: Formula) -> bool:
    """Whether `later` would mean the same, and be safe, in the place of `part`.

    `#if A`, `#define K (A - 1)`, `#if K == 0` must keep its `A`: without it, K is not defined.
    """
    time = min((test.at for test in formulas.predicates(part)), default=0)
    return all(
        not test.divides and all(changed <= time for _, changed in test.set_at)
        for test in formulas.predicates(later)
    )


def factored(formula: Formula) -> Formula:
    """Write the first operands that several alternatives share only once. The order of tests is kept."""
    if not isinstance(formula, Junction):
        return formula
    outer, inner = formula.op, formulas.dual(formula.op)
    rows = [formulas.operands(inner, factored(part)) for part in formula.parts]
    tails = grouped((_key(row[0]), formulas.join(inner, row[1:])) for row in rows if row)
    shared = {head for head, rest in tails.items() if len(rest) > 1}
    parts = []
    for row in rows:
        if not row or _key(row[0]) not in shared:
            parts.append(formulas.join(inner, row))
        elif rest := tails.pop(_key(row[0]), None):
            parts.append(formulas.join(inner, [row[0], factored(formulas.join(outer, rest))]))
    return formulas.join(outer, parts)


def _key(formula: Formula) -> object:
    return formula.cond, formulas.as_guard(formula)
