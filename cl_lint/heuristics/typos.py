"""Tell a mistyped macro's name from its sibling in a family of names."""

import os
import re

from cl_lint.devices import opencl
from cl_lint.heuristics import layouts
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.spelling import difference, one_slip

# Letters that name axes, dimensions, matrices and directions, and so tell siblings apart.
_AXES = frozenset("ABCDFHIJKLMNOQRUVWXYZ")
# Letters that make a type or a routine's precision: UINT, SGEMM, BFLOAT.
_KINDS = frozenset("USDBH")
# Letters that count things off inside a compound word, as in DIMASIZE and DIMBSIZE.
_SERIES = (frozenset("ABCD"), frozenset("IJ"), frozenset("MNK"), frozenset("XYZW"))
_WORD_EDGE = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
# Operations that kernels switch on by name. Many are one letter from another.
_OPERATIONS = frozenset(
    """SIN COS TAN ASIN ACOS ATAN SINH COSH TANH ASINH ACOSH ATANH EXP EXPM LOG LOGB SQRT RSQRT CBRT
    ABS FABS MIN MAX FMIN FMAX AMIN AMAX MOD FMOD POW POWN POWR ERF ERFC NOR XOR XNOR NAND MAD MADD HADD
    ELU RELU PRELU LRELU BRELU RRELU SELU CELU GELU SILU SWISH HSWISH MISH SIGMOID HSIGMOID""".split()
)
_SOURCE_SUFFIXES = KERNEL_SUFFIXES + HEADER_SUFFIXES


def is_typo(name: str, right: str) -> bool:
    """Whether `name` looks like a slip for `right`, and not like a name that someone chose."""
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
        # `_NAME`, `__NAME` and `__NAME_H` are names of their own, but `__NAME_` is not.
        if name.strip("_") != right.strip("_") and 0 < start < min(len(name), len(right)) - 1:
            return True
        return right.startswith("__") and (right.endswith("__") or right in opencl.KNOWN_NAMES)
    return _is_slip_in_a_word(name, right)


def _is_slip_in_a_word(name: str, right: str) -> bool:
    """Whether a name is a slip for another, from which it differs in the letters of one word."""
    head, wrong, meant, tail = _differing_word(name, right)
    changed = (wrong + meant).upper()
    size = len(head + tail) + max(len(wrong), len(meant))
    if size < 3 or (size < 6 and len(wrong) < 2 and re.search(r"\d", head + tail)):
        return False
    word, right_word = ((head + part + tail).upper() for part in (wrong, meant))
    if word in _OPERATIONS:
        return False
    if layouts.is_image_layout(right_word):
        # A new letter may be a new axis, as in NCHWX.
        return not layouts.is_layout(word) and set(word) <= set(right_word)
    if layouts.are_orders(word, right_word):
        return False
    if len(wrong) == 2:
        return True
    if wrong and meant:
        if (not head or not tail or head[-1].isdigit()) and _AXES.issuperset(changed):
            return False
        return size > 5 and not any(series.issuperset(changed) for series in _SERIES)
    if head in ("", wrong + meant) and not _WORD_EDGE.search(name):
        return False  # a letter before a lone word makes a name of its own: depth, sdepth, ddepth
    if wrong and wrong in (head[-1:], tail[:1]):
        return True  # a key struck twice
    if not head:
        return size > 3 and not wrong and changed not in _KINDS
    return size > 3 and not (not tail and wrong.upper() in _AXES)


def is_file_name_typo(name: str, right: str) -> bool:
    """Whether the name of a file or folder looks like a slip for `right`."""
    if not one_slip(name, right):
        return False
    (base, suffix), (right_base, right_suffix) = os.path.splitext(name), os.path.splitext(right)
    if suffix == right_suffix:
        return is_typo(base, right_base)
    # `a.c` and `a.h` are two files, but `.cl` and `.clh` are mixed up.
    is_other_kind = len(suffix) == len(right_suffix) and suffix in (*_SOURCE_SUFFIXES, ".c", ".cu")
    return right_suffix in _SOURCE_SUFFIXES and not is_other_kind


def could_be_vendor_sibling(name: str, other: str) -> bool:
    """Whether a compiler might define both, as it does `__SPIR64__` and `__SPIRV64__`."""
    if other in opencl.STANDARD_NAMES or not all(map(opencl.compiler_may_define, (name, other))):
        return False
    _, wrong, meant = difference(name, other)
    if not (wrong + meant).isalpha() or (wrong + meant).lower() == "s" or name.upper() == other.upper():
        return False
    # A number after the letters is a word of its own.
    return could_be_sibling(*(re.sub(r"(?<=[A-Za-z])(?=\d)", "_", word) for word in (name, other)))


def stem(name: str, other: str) -> str | None:
    """The word of `name` that `other` has with a letter before or after: SUB, given OP_SUB and OP_RSUB."""
    head, wrong, meant, tail = _differing_word(name, other)
    # An ending that only inflects is what people misremember.
    if wrong or not meant.isalpha() or (head and (tail or meant.upper() in "SD")):
        return None
    return head + tail


def words_of(name: str) -> list[str]:
    return _WORD_EDGE.split(name)


def _differing_word(name: str, other: str) -> tuple[str, str, str, str]:
    """The word in which two names differ: its start, what each name has there, and its end."""
    start, wrong, meant = difference(name, other)
    middle = (wrong or meant).replace("_", "")
    head = words_of(name[:start] + middle[:1])[-1][: -1 if middle else None]
    tail = words_of(middle[-1:] + name[start + len(wrong) :])[0][1 if middle else 0 :]
    return head, wrong, meant, tail


def could_be_sibling(name: str, other: str) -> bool:
    """Whether names one slip apart differ as chosen names do: in one letter, or at a word's edge."""
    head, wrong, meant, tail = _differing_word(name, other)
    if wrong and meant:
        return len(wrong) == 1
    return not (head and tail) and wrong + meant != head[-1:]
