"""Find the word that a mistyped one stands for."""

from collections.abc import Iterable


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
