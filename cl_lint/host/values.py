"""What a variable of the host's may hold: a row of pieces, some of which depend on the branches taken.

    o = "-DN=" + n;                     "-DN=", a hole,
    if (wide) o += " -DWIDE";           and a choice: " -DWIDE" if wide, or else nothing

A value is read in a few `variants`: once with no branch decided, and once for each arm of each choice.
A choice that a variant does not decide stays in it, so two branches that merely could both be taken are
never claimed to be.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from cl_lint.host import code
from cl_lint.host.code import Number, Text
from cl_lint.host.facts import SAYS_OPTIONS, SAYS_SOURCE

_MOST_VARIANTS = 512
_MOST_VISITS = 8
_MOST_TRIES = 20
_MOST_ALTERNATIVES = 6


class Condition(NamedTuple):
    """That a `subject` equals a `label` or is in its range, or unless it `holds`, the opposite."""

    subject: object
    label: object
    holds: bool
    variables: frozenset[object] = frozenset()  # what its test reads


When = frozenset[Condition]


class Hole(NamedTuple):
    """A text that is not known: a variable, or the result of a call, `name()`, that was given `inner`."""

    name: str
    serial: int = 0
    inner: Value = ()


class Choice(NamedTuple):
    """Values with what must hold for each. One that `is_shared` has arms that other callers may need."""

    serial: int
    arms: tuple[tuple[When, Value], ...]
    is_shared: bool = False


class Entry(NamedTuple):
    """A key with its value. It `is_macro` if the name of its map or its call says so."""

    key: Value
    value: Value
    is_macro: bool = False


class Comma(NamedTuple):
    """The start of an item of a list."""


Piece = Text | Number | Hole | Choice | Entry | Comma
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
        if isinstance(piece, Text | Choice | Entry):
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
    return tuple(piece[:2] if isinstance(piece, Hole) else constant((piece,)) or id(piece) for piece in value)


def are_equal(left: Value, right: Value) -> bool | None:
    if left and identity(left) == identity(right):
        return True
    return None if constant(left) is None or constant(right) is None else False


def conflict(first: When, second: When) -> bool:
    """Whether the two cannot both hold."""
    subjects = {one.subject for one in first}
    rivals = [other for other in second if other.subject in subjects]
    return any(_exclude(one, other) for other in rivals for one in first if one.subject == other.subject)


def _exclude(one: Condition, other: Condition) -> bool:
    if one.label == other.label:
        return one.holds != other.holds
    if isinstance(one.label, range) and isinstance(other.label, range):
        edges = (
            edge + step for it in (one.label, other.label) for edge in (it.start, it.stop) for step in (-1, 0)
        )
        return not any((n in one.label) == one.holds and (n in other.label) == other.holds for n in edges)
    return one.holds and other.holds and type(one.label) is type(other.label)


def _are_related(first: When, second: When) -> bool:
    """Whether two tests read one variable, as `n > 4` and `n > 8` do. They may then rule each other out."""
    return any(a.subject != b.subject and a.variables & b.variables for a in first for b in second)


def all_of(parts: Collection[When | None]) -> When | None:
    """What holds if all parts do. None, here and as a part, is what cannot hold."""
    every = frozenset(condition for part in parts for condition in part or ())
    return None if None in parts or conflict(every, every) else every


def any_of(parts: Iterable[When | None]) -> When | None:
    """What holds if one of the parts does: what they share, and a condition whose subject is the parts."""
    possible = frozenset(part for part in parts if part is not None)
    if len(possible) < 2:
        return next(iter(possible), None)
    return frozenset.intersection(*possible) | {Condition(possible, None, True)}


def is_possible(when: When) -> bool | None:
    """Whether a part of each `any_of` in a condition fits the rest. None if that takes too long to tell."""
    counts = Counter(subject for each in when for subject in _subjects(each))
    bound = frozenset(each for each in when if any(counts[subject] > 1 for subject in _subjects(each)))
    if sum(isinstance(each.subject, frozenset) for each in bound) > _MOST_ALTERNATIVES:
        return None
    pending = [bound]
    for _ in range(_MOST_TRIES):
        if not pending:
            return False
        taken = pending.pop()
        alternatives = (each.subject for each in taken if isinstance(each.subject, frozenset))
        unmet = (parts for parts in alternatives if not any(part <= taken for part in parts))
        fitting = min(
            ([it for it in parts if not conflict(it, taken)] for parts in unmet), key=len, default=None
        )
        if fitting is None:
            return True
        pending += (taken | part for part in fitting)
    return None


@lru_cache(maxsize=4096)
def _subjects(condition: Condition) -> set[object]:
    if not isinstance(condition.subject, frozenset):
        return {condition.subject}
    return {subject for part in condition.subject for each in part for subject in _subjects(each)}


def merged(arms: list[tuple[When, Value]], serial: int) -> Value:
    """One value for several: what they all start with, and then a choice."""
    first = arms[0][1]
    shared = min(len(value) for _, value in arms)
    for _, value in arms[1:]:
        shared = next((at for at in range(shared) if value[at] is not first[at]), shared)
    rests = tuple((when, value[shared:]) for when, value in arms)
    return (*first[:shared], Choice(serial, rests)) if any(rest for _, rest in rests) else first


def choice_of(values: Iterable[Value], serial: int, is_shared: bool = False) -> Choice:
    """Any one of some values."""
    arms = tuple((frozenset({Condition(serial, at, True)}), value) for at, value in enumerate(values))
    return Choice(serial, arms, is_shared)


def leaves(value: Value, seen: set[int] | None = None) -> Iterator[Piece]:
    """The pieces of all arms of a value. Choices are shared, so each is entered once."""
    seen = set() if seen is None else seen
    for piece in value:
        if not isinstance(piece, Choice):
            yield piece
        elif id(piece) not in seen:
            seen.add(id(piece))
            for _, arm in piece.arms:
                yield from leaves(arm, seen)


def within(value: Value, when: When, seen: set[int]) -> Iterator[Text | Hole]:
    """The literals and holes that a value may be made from, the arguments of calls included."""
    for piece in value:
        if id(piece) in seen:
            continue
        seen.add(id(piece))
        if isinstance(piece, Text | Hole):
            yield piece
        if isinstance(piece, Choice):
            for needs, arm in piece.arms:
                yield from () if conflict(needs, when) else within(arm, when, seen)
        elif isinstance(piece, Hole | Entry):
            yield from within(piece.inner if isinstance(piece, Hole) else piece.key + piece.value, when, seen)


def items(value: Value) -> list[Value]:
    """The items of a list. One that is only in some runs is a choice."""
    found: list[Value] = []
    for piece in value:
        if isinstance(piece, Comma):
            found.append(())
        elif not found or (isinstance(piece, Choice) and COMMA in (arm[0] for _, arm in piece.arms if arm)):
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
    """A choice may lie in several arms, each of which rules out some of its own, so it is visited again."""
    yield when, is_doubtful
    for piece in value:
        if isinstance(piece, Text | Comma | Number) or visits[id(piece)] == _MOST_VISITS:
            continue
        visits[id(piece)] += 1
        if isinstance(piece, Choice):
            possible = [arm for arm in piece.arms if not conflict(arm[0], when)]
            for needs, arm in possible:
                is_open = len(possible) > 1 and (piece.is_shared or _are_related(needs - when, when))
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
        if not isinstance(piece, Choice):
            found.append(piece)
            continue
        possible = [arm for arm in piece.arms if not conflict(arm[0], when)]
        if not possible or len(found) > 20_000:
            return None
        if len(possible) > 1:
            found.append(piece._replace(arms=tuple(possible)))
        elif possible[0][1]:
            when |= possible[0][0]
            pending += reversed(possible[0][1])
        elif found and isinstance(found[-1], Text) and found[-1].text.endswith("="):
            found.append(Hole(""))  # a variable that no branch has set yet is no empty value
    return tuple(found)
