"""Guards that divide by a zero which the source or the declared values supply."""

from functools import cache

from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, Cond, Num
from cl_lint.source.definition import Definition
from cl_lint.symbolic.macro_table import cases
from cl_lint.symbolic.unit import Guard


def zero_division(guard: Guard, declared_vars: int) -> Cond:
    """When the guard divides by zero. A free macro that happens to be 0 does not count."""

    @cache
    def is_zero(term: Num) -> Cond:
        if not term.vars & ~declared_vars:
            return logic.negate(logic.nonzero(term))
        if term.op == "pick":
            tests = (term.test, logic.negate(term.test))
            return logic.any_of(map(logic.both, tests, map(is_zero, term.args)))
        if term.op in ("*", "&"):
            return logic.any_of(map(is_zero, term.args))
        return is_zero(term.args[0]) if term.op in ("/", "%", "<<", ">>") else FALSE

    return logic.any_of(logic.both(when, is_zero(divisor)) for when, divisor in guard.condition.divisions)


def zero_definition(guard: Guard) -> Definition | None:
    """The definition as 0 of a macro in one of the guard's divisors, if there is just one."""
    nodes = guard.written.walk() if guard.written else ()
    divisors = [node.args[1] for node in nodes if node.op in ("/", "%")]
    states = [guard.condition.reads.get(node.name) for divisor in divisors for node in divisor.walk()]
    leaves = {leaf for state in states for _, leaf in cases(state)}
    zeros = [leaf for leaf in leaves if isinstance(leaf, Definition) and leaf.body.strip("() ") == "0"]
    return zeros[0] if len(zeros) == 1 else None
