"""What must hold for a run of the host to take a branch: a set of conditions, all of which hold.

    if (wide && n > 4)      wide is not 0; n is not in range(..., 5)
    else                    any of: wide is 0; n is in range(..., 5)

`conflict` compares conditions in pairs, which is quick. `is_possible` also tries the parts of each "any of".
"""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from cl_lint.groups import grouped

_MOST_TRIES = 20
_MOST_ALTERNATIVES = 6


class Constraint(NamedTuple):
    """That a `subject` equals a `label` or is in its range, or unless it `holds`, the opposite."""

    subject: object
    label: object
    holds: bool
    variables: frozenset[object] = frozenset()  # what its test reads


When = frozenset[Constraint]


Outcomes = tuple[When | None, When | None]  # what holds if a test is true, and if it is false


def either_way(subject: object, label: object, variables: frozenset[object]) -> Outcomes:
    holds, fails = (frozenset({Constraint(subject, label, it, variables)}) for it in (True, False))
    return holds, fails


def conflict(first: When, second: When) -> bool:
    """Whether the two cannot both hold."""
    known = _by_subject(second)
    for one in first:
        for other in known.get(one.subject, ()):
            if _exclude(one, other):
                return True
    return False


@lru_cache(maxsize=256)
def _by_subject(when: When) -> dict[object, list[Constraint]]:
    return grouped((condition.subject, condition) for condition in when)


def _exclude(one: Constraint, other: Constraint) -> bool:
    if one.label == other.label:
        return one.holds != other.holds
    if isinstance(one.label, range) and isinstance(other.label, range):
        edges = (
            edge + step for it in (one.label, other.label) for edge in (it.start, it.stop) for step in (-1, 0)
        )
        return not any((n in one.label) == one.holds and (n in other.label) == other.holds for n in edges)
    return one.holds and other.holds and type(one.label) is type(other.label)


def are_related(first: When, second: When) -> bool:
    """Whether two tests read one variable, as `n % 4` and `n % 2` do. They may then rule each other out."""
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
    shared = frozenset.intersection(*possible)
    rests = frozenset(part - shared for part in possible)
    return shared | {Constraint(rests, None, True)} if all(rests) else shared


def is_possible(when: When) -> bool | None:
    """Whether a part of each `any_of` in a condition fits the rest. None if that takes too long to tell."""
    alternatives = [each for each in when if isinstance(each.subject, frozenset)]
    if not alternatives:
        return True
    counts = Counter(subject for each in when for subject in _subjects(each))
    bound = frozenset(each for each in when if any(counts[subject] > 1 for subject in _subjects(each)))
    if len(bound.intersection(alternatives)) > _MOST_ALTERNATIVES:
        return None
    pending = [bound]
    for _ in range(_MOST_TRIES):
        if not pending:
            return False
        taken = pending.pop()
        choices = (each.subject for each in taken if isinstance(each.subject, frozenset))
        unmet = (parts for parts in choices if not any(part <= taken for part in parts))
        fitting = min(
            ([it for it in parts if not conflict(it, taken)] for parts in unmet), key=len, default=None
        )
        if fitting is None:
            return True
        pending += (taken | part for part in fitting)
    return None


@lru_cache(maxsize=4096)
def _subjects(condition: Constraint) -> set[object]:
    if not isinstance(condition.subject, frozenset):
        return {condition.subject}
    return {subject for part in condition.subject for each in part for subject in _subjects(each)}
