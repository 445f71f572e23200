"""C's integer operators at a given width: 64 bits in C99, 128 in clang's OpenCL mode."""

import operator
from collections.abc import Callable

WIDTHS = (64, 128)


def _divide(left: int, right: int) -> int:
    """Toward zero. Division by zero gives 0 here; callers report it themselves."""
    if right == 0:
        return 0
    quotient = left // right
    return quotient + 1 if quotient < 0 and quotient * right != left else quotient


def _remainder(left: int, right: int) -> int:
    return left % right if left >= 0 and right > 0 else left - _divide(left, right) * right


def _shift(value: int, count: int) -> int:
    """A shift. As in gcc, a negative count goes the other way. Long counts are cut to spare memory."""
    return value << min(count, 256) if count >= 0 else value >> min(-count, 256)


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": _shift,
    ">>": lambda value, count: _shift(value, -count),
}
COMPARE: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def bounds(unsigned: bool, bits: int = 64) -> tuple[int, int]:
    """The lowest value, and one past the highest."""
    return (0, 1 << bits) if unsigned else (-(1 << bits - 1), 1 << bits - 1)


def wrap(value: int, unsigned: bool, bits: int = 64) -> int:
    low, high = bounds(unsigned, bits)
    return (value - low) % (high - low) + low
