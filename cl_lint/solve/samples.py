"""A fixed pool of configurations, tried on every condition at once.

A condition keeps one bit a sample, so most questions are answered by an `&` of two integers.
A macro's values in the pool depend only on its name, which keeps answers free of file order.
"""

from bisect import bisect_right
from functools import lru_cache
from hashlib import shake_128

from cl_lint.solve.values import UNDEFINED, Values

COUNT = 256
EVERY = (1 << COUNT) - 1

_PALETTE = (UNDEFINED, 0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 32, 64, 100, 128, 256, 1024, 5000, 70000, -1)


def _mix(undefined: int, zero: int, one: int) -> bytes:
    """Maps a random byte to a palette index, with these shares of 256."""
    head = bytes([0] * undefined + [1] * zero + [2] * one)
    return head + bytes(3 + index % (len(_PALETTE) - 3) for index in range(256 - len(head)))


# Long #elif chains need few flags set; arithmetic needs every size set.
_MIXES = (_mix(215, 5, 24), _mix(110, 20, 90), _mix(50, 26, 72), _mix(4, 8, 40))
_SHARE = COUNT // len(_MIXES)


def draw(name: str) -> bytes:
    """A macro's palette index in each sample. Sample 0 leaves every macro undefined."""
    noise = shake_128(name.encode("utf-8", "replace")).digest(COUNT)
    parts = [noise[i * _SHARE : (i + 1) * _SHARE].translate(mix) for i, mix in enumerate(_MIXES)]
    return b"\0" + b"".join(parts)[1:]


def value(draws: bytes, sample: int) -> int:
    return _PALETTE[draws[sample]]


def numbers(draws: bytes) -> list[int]:
    """The values as arithmetic sees them."""
    return list(map((0, *_PALETTE[1:]).__getitem__, draws))


def macro_mask(draws: bytes, values: Values) -> int:
    return int(draws.translate(_membership_table(values)), 2)


@lru_cache(maxsize=1024)
def _membership_table(values: Values) -> bytes:
    """A table for `bytes.translate`: "1" for each place in the palette whose value is in the set."""
    return bytes(48 + (bisect_right(values, point) & 1) for point in _PALETTE).ljust(256)


def number_mask(column: list[int], values: Values) -> int:
    digits = {number: 48 + (bisect_right(values, number) & 1) for number in set(column)}
    return int(bytes(map(digits.__getitem__, column)), 2)


def bits(mask: int) -> str:
    """One digit a sample."""
    return format(mask, f"0{COUNT}b")


def first(mask: int) -> int:
    return COUNT - mask.bit_length()
