"""Sets of macro values, as the sorted points where membership flips."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import zip_longest

Values = tuple[int, ...]

# "Not defined" is one more point, far below every integer that a guard can name.
UNDEFINED = -(1 << 200)
ALL: Values = (UNDEFINED,)
DEFINED: Values = (UNDEFINED + 1,)


def contains(values: Values, value: int) -> bool:
    return bisect_right(values, value) & 1 == 1


def complement(values: Values) -> Values:
    return values[1:] if values[:1] == ALL else ALL + values


def intersect(first: Values, second: Values) -> Values:
    if len(first) > len(second):
        first, second = second, first
    result: Values = ()
    for index in range(0, len(first), 2):
        low = bisect_right(second, first[index])
        result += first[index : index + (low & 1)]
        if index + 1 == len(first):
            return result + second[low:]
        high = bisect_left(second, first[index + 1])
        result += second[low:high] + first[index + 1 : index + 1 + (high & 1)]
    return result


def union(first: Values, second: Values) -> Values:
    return complement(intersect(complement(first), complement(second)))


def of(points: Iterable[int]) -> Values:
    members = set(points)
    return tuple(sorted(members ^ {point + 1 for point in members}))


def compared(op: str, bound: int) -> Values:
    """The values v for which `v op bound` holds."""
    if op in ("==", "!="):
        values: Values = (bound, bound + 1)
    else:
        values = (bound,) if op in (">=", "<") else (bound + 1,)
    return values if op in ("==", ">=", ">") else complement(values)


def with_undefined_as_zero(values: Values) -> Values:
    """An undefined macro counts as 0 in a guard."""
    if contains(values, 0):
        return union(values, complement(DEFINED))
    return intersect(values, DEFINED)


def tells_undefined_from_zero(values: Values) -> bool:
    return contains(values, UNDEFINED) != contains(values, 0)


def edges(values: Values) -> Values:
    """The numbers that a test singles out, whether it accepts or refuses them."""
    return tuple(edge for edge in values if edge > UNDEFINED + 1)


def size(values: Values) -> int:
    """The number of members; huge if there is no end to them."""
    return sum(values[1::2]) - sum(values[0::2]) if len(values) % 2 == 0 else -UNDEFINED


def members(values: Values) -> Iterator[int]:
    for low, high in zip(values[0::2], values[1::2], strict=True):
        yield from range(low, high)


def plainest(values: Values) -> int:
    """The member that reads best in a witness."""
    for value in (UNDEFINED, 1, 0):
        if contains(values, value):
            return value
    above = bisect_right(values, 0)
    return values[above] if above < len(values) else values[-1] - 1


def describe(values: Values) -> str:
    """A set of values as text, such as `{undefined, 0, 3..}`, for people who debug."""
    parts = ["undefined"] * contains(values, UNDEFINED)
    numbers = intersect(values, DEFINED)
    for low, high in zip_longest(numbers[::2], numbers[1::2]):
        first, last = "" if low == DEFINED[0] else low, "" if high is None else high - 1
        parts.append(str(low) if low == last else f"{first}..{last}")
    return f"{{{', '.join(parts)}}}"
