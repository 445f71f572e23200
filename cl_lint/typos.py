"""Tell a mistyped macro's name from its sibling in a family of names."""

import re

from cl_lint import opencl
from cl_lint.spelling import difference, one_slip

# Letters that name axes, dimensions, matrices and directions, and so tell siblings apart.
_AXES = frozenset("ABCDFHIJKLMNOQRUVWXYZ")
# Letters that make a type or a routine's precision: UINT, SGEMM, BFLOAT.
_KINDS = frozenset("USDBH")
# Words that are just such letters in a row: NCDHW, GOIHW, RGBA, XYZ.
_ORDERS = re.compile(r"[NCDHWOIG]+|[RGBA]+|[XYZW]+|[MNK]+", re.IGNORECASE)
# Operations that kernels switch on by name. Many are one letter from another.
_OPERATIONS = frozenset(
    """SIN COS TAN ASIN ACOS ATAN SINH COSH TANH ASINH ACOSH ATANH EXP EXPM LOG LOGB SQRT RSQRT CBRT
    ABS FABS MIN MAX FMIN FMAX AMIN AMAX MOD FMOD POW POWN POWR ERF ERFC NOR XOR XNOR NAND MAD MADD HADD
    ELU RELU PRELU LRELU BRELU RRELU SELU CELU GELU SILU SWISH HSWISH MISH SIGMOID HSIGMOID""".split()
)
_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(("QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"))
    for column, key in enumerate(keys)
}


def is_typo(name: str, right: str) -> bool:
    if not one_slip(name, right):
        return False
    if name.upper() == right.upper():
        return True
    start, wrong, meant = difference(name, right)
    changed = (wrong + meant).upper()
    if re.search(r"\d", changed):
        return changed in ("O0", "I1", "L1") and right in opencl.STANDARD_NAMES
    # Nobody coins a name one letter from a long standard one.
    if right in opencl.STANDARD_NAMES and len(right) > 9 and right.startswith(("cl_", "CL_", "__")):
        return True
    if "_" in changed:
        # `_NAME` is a name of its own, but `__NAME_` is not.
        return 0 < start < min(len(name), len(right)) - 1 or right.startswith("__")
    # The rest is about the one word, between underscores, that differs.
    head = name[:start].rpartition("_")[2]
    tail = name[start + len(wrong) :].partition("_")[0]
    size = len(head + tail) + max(len(wrong), len(meant))
    if size < 3 or (size < 6 and len(wrong) < 2 and re.search(r"\d", head + tail)):
        return False
    if (head + wrong + tail).upper() in _OPERATIONS:
        return False
    if all(_ORDERS.fullmatch(head + part + tail) for part in (wrong, meant)):
        return False
    if len(wrong) == 2:
        return True
    if wrong and meant:
        if (not head or not tail) and _AXES.issuperset(changed):
            return False
        return size > 5 or (size > 3 and bool(head) and _side_by_side(*changed[:2]))
    if wrong and wrong in (head[-1:], tail[:1]):
        return True  # a key struck twice
    return size > 3 and not (not head and changed in _KINDS) and not (not tail and wrong.upper() in _AXES)


def could_be_sibling(name: str, other: str) -> bool:
    """Whether names one slip apart differ as chosen names do: in one letter, or at a word's edge."""
    start, wrong, meant = difference(name, other)
    head, tail = name[:start].rpartition("_")[2], name[start + len(wrong) :].partition("_")[0]
    if wrong and meant:
        return len(wrong) == 1
    return not (head and tail) and wrong + meant != head[-1:]


def _side_by_side(first: str, second: str) -> bool:
    """Whether two letters are neighbours on a keyboard."""
    if first not in _KEYS or second not in _KEYS:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[first], _KEYS[second], strict=True))
