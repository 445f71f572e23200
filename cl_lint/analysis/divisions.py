"""Guards that divide by a zero which the source or the declared values supply."""

from cl_lint.analysis.macros import cases
from cl_lint.analysis.trace import Guard
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, Cond, Num
from cl_lint.source.definition import Definition
from cl_lint.source.file import Source


def zero_division(guard: Guard, declared_vars: int, root: Source) -> Cond:
    """When the guard divides by zero. A free macro that happens to be 0 does not count."""
    known: dict[Num, Cond] = {}

    def is_zero(term: Num) -> Cond:
        if term not in known:
            if not term.vars & ~declared_vars:
                known[term] = logic.negate(logic.nonzero(term))
            elif term.op == "pick":
                tests = (term.test, logic.negate(term.test))
                known[term] = logic.any_of(map(logic.both, tests, map(is_zero, term.args)))
            elif term.op in ("*", "&"):
                known[term] = logic.any_of(map(is_zero, term.args))
            else:
                known[term] = is_zero(term.args[0]) if term.op in ("/", "%", "<<", ">>") else FALSE
        return known[term]

    zero = logic.any_of(logic.both(when, is_zero(divisor)) for when, divisor in guard.meaning.divisions)
    return (
        zero if zero is FALSE else logic.both(zero, logic.negate(_placeholders(guard, declared_vars, root)))
    )


def _placeholders(guard: Guard, declared_vars: int, root: Source) -> Cond:
    """When a header's default of 0 is in force. It is there for the kernels that do not use the macro."""
    conds = []
    for state in guard.meaning.reads.values():
        found = cases(state)
        if any(leaf is None for _, leaf in found):
            conds += [
                cond
                for cond, leaf in found
                if isinstance(leaf, Definition) and leaf.body == "0" and not cond.vars & declared_vars
                if leaf.directive and leaf.directive.source is not root
            ]
    return logic.any_of(conds)
