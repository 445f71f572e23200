"""Find the word that a mistyped one stands for."""

from collections.abc import Iterable

# Letters that name axes, dimensions, matrices and directions, and so tell siblings apart.
_AXES = "ABCDFHIJKLMNOQRUVWXYZ"
_KEYBOARD = ("QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM")


def one_slip(first: str, second: str) -> bool:
    """Whether one added, dropped, changed or swapped character turns one word into the other."""
    if first == second or abs(len(first) - len(second)) > 1:
        return False
    left, right = difference(first, second)[1:]
    return max(len(left), len(right)) == 1 or (len(left) == 2 and left == right[::-1])


def difference(first: str, second: str) -> tuple[int, str, str]:
    """Where two words part, and what each has there once their common ends are cut."""
    shortest = min(len(first), len(second))
    start = 0
    while start < shortest and first[start] == second[start]:
        start += 1
    tail = 0
    while tail < shortest - start and first[-1 - tail] == second[-1 - tail]:
        tail += 1
    return start, first[start : len(first) - tail], second[start : len(second) - tail]


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.0) -> str | None:
    import difflib

    close = difflib.get_close_matches(word[:200], sorted(choices), n=1, cutoff=cutoff)
    return close[0] if close else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    return f"did you mean {nearest(word, choices)}?"


def is_typo(name: str, right: str) -> bool:
    """Whether `name` is one slip from `right`, and not its sibling in a family of names."""
    if not one_slip(name, right):
        return False
    start, wrong, meant = difference(name, right)
    changed = wrong + meant
    if any(char.isdigit() for char in changed):
        return False
    if "_" in changed:
        # `_NAME` is a name of its own, but `__NAME_` is not.
        return 0 < start < min(len(name), len(right)) - 1 or right.startswith("__")
    head = name[:start].rpartition("_")[2]
    tail = name[start + len(wrong) :].partition("_")[0]
    size = len(head + tail) + max(len(wrong), len(meant))
    if size < 3 or (size < 6 and any(char.isdigit() for char in head + tail)):
        return False
    at_edge = not head or not tail
    if len(wrong) == 2 or wrong.lower() == meant.lower():
        return not set(changed.upper()) <= set(_AXES) or size > 5 or wrong.lower() == meant.lower()
    if wrong and meant:
        if at_edge and set(changed.upper()) <= set(_AXES):
            return False
        return size > 5 or (size > 3 and _side_by_side(wrong.upper(), meant.upper()))
    doubled = changed in (head[-1:], tail[:1])
    # A letter on the edge makes many a real name: UINT, SGEMM, TRANSA.
    return doubled or (
        size > 3
        and not (not head and changed.upper() in "USDBH")
        and not (not tail and wrong and wrong.upper() in _AXES)
    )


def _side_by_side(first: str, second: str) -> bool:
    """Whether two letters are neighbours on a keyboard."""
    places = {key: (row, column) for row, keys in enumerate(_KEYBOARD) for column, key in enumerate(keys)}
    if first not in places or second not in places:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(places[first], places[second], strict=True))
