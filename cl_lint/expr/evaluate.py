"""Evaluate an expanded guard in 64 bits, as gcc does."""

from collections.abc import Callable

from cl_lint.expr.arithmetic import COMPARE, OPERATORS, wrap
from cl_lint.expr.tree import CHAINS, Node


class EvaluationError(ValueError):
    """The guard divides by zero or calls a macro that is not defined."""


def evaluate(node: Node, is_defined: Callable[[str], bool] = lambda name: False) -> int:
    """Names that expansion left are 0, except `true`."""
    return _value(node, is_defined, True)[0]


def literal(node: Node) -> int | None:
    """The value of an expression that names no macro, if it has one."""
    try:
        return evaluate(node) if node.is_literal() else None
    except EvaluationError:
        return None


def _value(node: Node, is_defined: Callable[[str], bool], live: bool) -> tuple[int, bool]:
    """The value and whether it is unsigned, with C's usual arithmetic conversions.

    Skipped operands are not `live`, but have a type.
    """
    op = node.op
    if op == "number":
        return node.value, node.unsigned
    if op == "name":
        return int(node.name == "true"), False
    if op == "defined":
        return int(is_defined(node.name)), False
    if op == "call":
        raise EvaluationError(f"function-like macro {node.name} is not defined")
    if op in CHAINS:
        deciding = op == "||"  # the value of an operand that settles the chain
        result = not deciding
        for operand in node.args:
            if bool(_value(operand, is_defined, live)[0]) is deciding:
                result, live = deciding, False
        return int(result), False
    left, unsigned = _value(node.args[0], is_defined, live)
    if op == "?:":
        yes = _value(node.args[1], is_defined, live and left != 0)
        no = _value(node.args[2], is_defined, live and left == 0)
        return wrap((yes if left else no)[0], yes[1] or no[1]), yes[1] or no[1]
    if op == "!":
        return int(not left), False
    if len(node.args) == 1:
        return wrap({"neg": -left, "~": ~left}.get(op, left), unsigned), unsigned
    right, right_unsigned = _value(node.args[1], is_defined, live)
    if op == ",":
        return right, right_unsigned
    if op not in ("<<", ">>"):
        unsigned = unsigned or right_unsigned
        left, right = wrap(left, unsigned), wrap(right, unsigned)
    if op in COMPARE:
        return int(COMPARE[op](left, right)), False
    if op in ("/", "%") and right == 0 and live:
        raise EvaluationError("division by zero")
    return wrap(OPERATORS[op](left, right), unsigned), unsigned
