"""What a variable of the host's may hold: a row of pieces, some of which depend on the branches taken.

    o = "-DN=" + n;                     "-DN=", a hole,
    if (wide) o += " -DWIDE";           and a choice: " -DWIDE" if wide, or else nothing

A value is read in a few `variants`: once with no branch decided, and once for each arm of each choice.
A choice that a variant does not decide stays in it, so two branches that merely could both be taken are
never claimed to be.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from cl_lint.host import code
from cl_lint.host.code import Number, Text
from cl_lint.host.conditions import (
    Constraint,
    Outcomes,
    When,
    all_of,
    any_of,
    are_related,
    conflict,
    either_way,
    is_possible,
)
from cl_lint.host.facts import SAYS_OPTIONS, SAYS_SOURCE

_MOST_VARIANTS = 512
_MOST_VISITS = 8


class Hole(NamedTuple):
    """A text that is not known: a variable, or the result of a call, `name()`, that was given `inner`."""

    name: str
    serial: int = 0
    inner: Value = ()


class TextChoice(NamedTuple):
    """Values with what must hold for each. One that `is_shared` has arms that other callers may need."""

    serial: int
    arms: tuple[tuple[When, Value], ...]
    is_shared: bool = False


class KeyValue(NamedTuple):
    """A key with its value. It `is_macro` if the name of its map or its call says so."""

    key: Value
    value: Value
    is_macro: bool = False


class Comma(NamedTuple):
    """The start of an item of a list."""


Piece = Text | Number | Hole | TextChoice | KeyValue | Comma
Value = tuple[Piece, ...]
COMMA, UNSET = Comma(), Hole(code.UNSET.name)


class Variant(NamedTuple):
    """The pieces of a value `when` some branches are taken. It `is_doubtful` if no run may take them all."""

    pieces: Value
    when: When
    is_doubtful: bool


def may_be_text(value: Value) -> bool:
    """Whether there is more to a value than numbers, and holes that say nothing."""
    for piece in value:
        if isinstance(piece, Text | TextChoice | KeyValue):
            return True
        if isinstance(piece, Hole) and (piece.inner or says_text(piece.name)):
            return True
    return False


@lru_cache(maxsize=4096)
def says_text(name: str) -> bool:
    return bool(SAYS_SOURCE.search(name) or SAYS_OPTIONS.search(name))


def has_number(value: Value) -> bool:
    """Whether a value that is no list may be a number."""
    return COMMA not in value and any(isinstance(piece, Number) for piece in leaves(value))


def constant(value: Value) -> str | None:
    """The text of a value that is one literal."""
    return value[0].text if len(value) == 1 and isinstance(value[0], Text | Number) else None


def identity(value: Value) -> object:
    """What two values share if they are surely equal."""
    return tuple(map(_identity, value))


def _identity(piece: Piece) -> object:
    """A key that surely equal pieces share: a literal's text, or what numbers a hole or a choice."""
    if isinstance(piece, Hole):
        return piece.name, piece.serial
    return piece.text if isinstance(piece, Text | Number) else getattr(piece, "serial", id(piece))


def compared(left: Value, right: Value, variables: frozenset[object], depth: int = 2) -> Outcomes:
    """What holds if two values are equal, and if they are not. Their test reads `variables`."""
    subject, label = identity(left), identity(right)
    if left and subject == label:
        return frozenset(), None
    if constant(left) is not None and constant(right) is not None:
        return None, frozenset()
    match right:
        case (Number(number),):
            label = range(int(number), int(number) + 1)
        case (Hole(_, serial),) if serial:  # unlike a constant, a variable may equal any other
            equal, unequal = either_way((subject, label), None, variables)
            zeros = [compared(side, (code.FALSE,), frozenset(), 0) for side in (left, right)]
            both, neither = (all_of(outcomes) for outcomes in zip(*zeros, strict=True))
            return all_of([equal, any_of([both, neither])]), all_of([unequal, any_of(it for _, it in zeros)])
    equal, unequal = either_way(subject, label, variables)
    if not (depth and len(left) == 1 and isinstance(left[0], TextChoice)):
        return equal, unequal
    # The outcome tells which arm was taken.
    arms = [
        (when, *compared(arm, right, frozenset([identity(arm)]), depth - 1)) for when, arm in left[0].arms
    ]
    if_equal = any_of(all_of([when, equal, inner]) for when, inner, _ in arms)
    return if_equal, any_of(all_of([when, unequal, inner]) for when, _, inner in arms)


def merged(arms: list[tuple[When, Value]], serial: int) -> Value:
    """One value for several: what they all start with, and then a choice."""
    first = arms[0][1]
    shared = min(len(value) for _, value in arms)
    for _, value in arms[1:]:
        shared = next((at for at in range(shared) if value[at] is not first[at]), shared)
    rests = tuple((when, value[shared:]) for when, value in arms)
    return (*first[:shared], TextChoice(serial, rests)) if any(rest for _, rest in rests) else first


def choice_of(values: Iterable[Value], serial: int, is_shared: bool = False) -> TextChoice:
    """Any one of some values."""
    arms = tuple((frozenset({Constraint(serial, at, True)}), value) for at, value in enumerate(values))
    return TextChoice(serial, arms, is_shared)


def leaves(value: Value, seen: set[int] | None = None) -> Iterator[Piece]:
    """The pieces of all arms of a value. Choices are shared, so each is entered once."""
    seen = set() if seen is None else seen
    for piece in value:
        if not isinstance(piece, TextChoice):
            yield piece
        elif id(piece) not in seen:
            seen.add(id(piece))
            for _, arm in piece.arms:
                yield from leaves(arm, seen)


def within(value: Value, when: When, seen: set[int]) -> Iterator[Text | Hole]:
    """The literals and holes in a value and its calls' arguments, in the runs that meet a condition."""
    for piece in value:
        if id(piece) in seen:
            continue
        seen.add(id(piece))
        if isinstance(piece, Text | Hole):
            yield piece
        if isinstance(piece, TextChoice):
            for needs, arm in piece.arms:
                yield from () if conflict(needs, when) else within(arm, when, seen)
        elif isinstance(piece, Hole | KeyValue):
            yield from within(piece.inner if isinstance(piece, Hole) else piece.key + piece.value, when, seen)


def items(value: Value) -> list[Value]:
    """The items of a list. One that is only in some runs is a choice."""
    found: list[Value] = []
    for piece in value:
        if isinstance(piece, Comma):
            found.append(())
        elif not found or (
            isinstance(piece, TextChoice) and COMMA in (arm[0] for _, arm in piece.arms if arm)
        ):
            found.append((piece,))
        else:
            found[-1] += (piece,)
    return found


def variants(value: Value, when: When) -> Iterator[Variant]:
    """The ways to read a value that is used under some conditions. Those that no run has are left out."""
    for taken, is_doubtful in islice(_decisions(value, when, False, Counter()), _MOST_VARIANTS):
        pieces, has_run = decided(value, taken), is_possible(taken)
        if pieces is not None and has_run is not False:
            yield Variant(pieces, taken, is_doubtful or not has_run)


def _decisions(
    value: Value, when: When, is_doubtful: bool, visits: Counter[int]
) -> Iterator[tuple[When, bool]]:
    """The sets of arms to take, each with whether it is doubtful.

    A choice may lie in several arms, each of which rules out some of its own, so it is visited again.
    """
    yield when, is_doubtful
    for piece in value:
        if isinstance(piece, Text | Comma | Number) or visits[id(piece)] == _MOST_VISITS:
            continue
        visits[id(piece)] += 1
        if isinstance(piece, TextChoice):
            possible = [arm for arm in piece.arms if not conflict(arm[0], when)]
            for needs, arm in possible:
                is_open = len(possible) > 1 and (piece.is_shared or are_related(needs - when, when))
                yield from _decisions(arm, when | needs, is_doubtful or is_open, visits)
        else:
            inner = piece.inner if isinstance(piece, Hole) else piece.value
            yield from islice(_decisions(inner, when, is_doubtful, visits), 1, None)


def decided(value: Value, when: When) -> Value | None:
    """A value with each choice made that has only one possible arm. None if one has no such arm."""
    found: list[Piece] = []
    pending = list(reversed(value))
    while pending:
        piece = pending.pop()
        if not isinstance(piece, TextChoice):
            found.append(piece)
            continue
        possible = [arm for arm in piece.arms if not conflict(arm[0], when)]
        if not possible or len(found) > 20_000:
            return None
        if len(possible) > 1:
            found.append(piece._replace(arms=tuple(possible)))
        elif possible[0][1]:
            if not possible[0][0] <= when:  # a new set would have to be indexed again
                when |= possible[0][0]
            pending += reversed(possible[0][1])
        elif found and isinstance(found[-1], Text) and found[-1].text.endswith("="):
            found.append(Hole(""))  # a variable that no branch has set yet is no empty value
    return tuple(found)
