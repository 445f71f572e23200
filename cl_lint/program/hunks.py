"""The diff of two lists."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

_MOST_PAIRS = 250_000  # past this, a search for the best alignment would be slow


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[str, int, int, int, int]]:
    """difflib's opcodes. Its time grows with the square of the length, so it gets only the middle."""
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    first, second = old[head : len(old) - tail], new[head : len(new) - tail]
    yield "equal", 0, head, 0, head
    matcher = SequenceMatcher(None, first, second, autojunk=len(first) * len(second) > _MOST_PAIRS)
    for kind, old_start, old_end, start, end in matcher.get_opcodes():
        yield kind, head + old_start, head + old_end, head + start, head + end
    yield "equal", len(old) - tail, len(old), len(new) - tail, len(new)


def _shared(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))
