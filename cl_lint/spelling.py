"""Find the word that a mistyped one stands for."""

from collections.abc import Iterable
from functools import lru_cache
from os.path import commonprefix

_UPPER = [bytes([letter]) for letter in b"ABCDEFGHIJKLMNOPQRSTUVWXYZ_01"]
_LOWER = [letter.lower() for letter in _UPPER]


def one_slip(first: str, second: str) -> bool:
    """Whether one added, dropped, changed or swapped character turns one word into the other."""
    if first == second or abs(len(first) - len(second)) > 1:
        return False
    left, right = difference(first, second)[1:]
    return max(len(left), len(right)) == 1 or (len(left) == 2 and left == right[::-1])


@lru_cache(maxsize=64)
def slips_of(name: str) -> frozenset[bytes]:
    """The words one slip away, as UTF-8. Digits tell siblings apart, save those that look like letters."""
    word = name.encode("utf-8", "replace")
    letters = _UPPER if name.isupper() else _LOWER if name.islower() else _UPPER + _LOWER
    found: list[bytes] = []
    for index in range(len(word) + 1):
        head, tail, rest = word[:index], word[index:], word[index + 1 :]
        found += head + rest, head + rest[:1] + tail[:1] + rest[1:], head + tail[:1].swapcase() + rest
        found += [head + letter + end for letter in letters for end in (tail, rest)]
    return frozenset(found) - {word}


def difference(first: str, second: str) -> tuple[int, str, str]:
    """Where two words part, and what each has there once their common ends are cut."""
    start = _shared(first, second)
    tail = _shared(first[start:][::-1], second[start:][::-1])
    return start, first[start : len(first) - tail], second[start : len(second) - tail]


def _shared(*words: str) -> int:
    return len(commonprefix(words))  # noqa: RUF071, since these are no paths


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.0) -> str | None:
    import difflib

    close = difflib.get_close_matches(word[:200], sorted(choices), n=1, cutoff=cutoff)
    return close[0] if close else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    return f"did you mean {nearest(word, choices)}?"
