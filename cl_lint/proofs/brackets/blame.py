"""Pick the brackets to blame in one failing build, by trying which other arm would mend it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cl_lint.proofs.brackets.skeleton import (
    Mark,
    Part,
    Parting,
    Prong,
    Spot,
    chosen_arm,
    flatten,
    shape,
    strike_pairs,
)
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation
from cl_lint.spelling import difference

_CANDIDATES = 200
_Reached = tuple[Parting, Prong, Cond, int]  # a fork, the arm taken, when the fork is reached, and its depth


class Blame(NamedTuple):
    """A bracket at fault, in the builds that `when` describes. A `left_out` one is missing from them.

    `rivals` are the forks that could be blamed instead, and `exact` says that all those builds fail.
    `inner` leads from the blamed fork to the bracket, which may lie in a fork of its own.
    """

    char: str
    spot: Spot
    when: Cond
    left_out: bool = False
    fork: Parting | None = None
    rivals: frozenset[Parting] = frozenset()
    exact: bool = True
    inner: Cond = TRUE


class _Mend(NamedTuple):
    score: tuple[int, ...]
    fork: Parting
    arm: Prong
    other: list[Part]
    when: Cond


class Blamer:
    """A greedy search for the forks whose other prong would mend one failing build.

    `pairs` says whether some build under a condition has no fault.
    """

    def __init__(self, parts: list[Part], build: Evaluation, pairs: Callable[[Cond], bool]) -> None:
        self._parts = parts
        self._build = build
        self._pairs = pairs
        self._swaps: dict[object, list[Part]] = {}

    def blame(self) -> Iterator[Blame]:
        while unmatched := self._unmatched(self._swaps):
            mends = list(self._mends(len(unmatched)))
            if not mends:
                yield from self._plain(unmatched)
                return
            best = max(mends, key=lambda mend: mend.score)
            rivals = frozenset(mend.fork for mend in mends)
            yield self._describe(best)._replace(rivals=rivals, exact=bool(best.score[0]))
            self._swaps[best.arm.macro or best.fork] = best.other

    def _unmatched(self, swaps: dict[object, list[Part]]) -> list[Mark]:
        strays: list[Mark] = []
        left = strike_pairs(flatten(self._parts, self._build, swaps), strays)
        return strays + [part for part in left if isinstance(part, Mark)]

    def _reached(self, parts: list[Part], when: Cond, depth: int) -> Iterator[_Reached]:
        for part in (part for part in parts if isinstance(part, Parting)):
            arm = chosen_arm(part, self._build)
            if arm and (arm.macro or part) not in self._swaps:
                yield part, arm, when, depth
                yield from self._reached(arm.parts, logic.both(when, arm.when), depth + 1)

    def _mends(self, faults: int) -> Iterator[_Mend]:
        reached: dict[object, _Reached] = {}
        for entry in self._reached(self._parts, TRUE, 0):
            reached.setdefault(entry[1].macro or entry[0], entry)
        for key, (fork, arm, when, depth) in list(reached.items())[:_CANDIDATES]:
            others = [other for other in fork.arms if other is not arm and (other.macro or not arm.macro)]
            if arm.macro:
                others.append(Prong(TRUE, []))
            for other in others:
                gain = faults - len(self._unmatched({**self._swaps, key: other.parts}))
                # A group whose other arm fails as well is not the cause.
                if gain > 0 and (arm.macro or self._pairs(logic.both(when, other.when))):
                    here = logic.both(when, arm.when)
                    is_macro = bool(arm.macro)
                    has_own = is_macro and any(isinstance(part, Mark) for part in arm.parts)
                    score = not self._pairs(here), is_macro, has_own, depth, gain, bool(arm.parts)
                    yield _Mend(score, fork, arm, other.parts, here)

    def _describe(self, mend: _Mend) -> Blame:
        taken, other = (flatten(parts, self._build, self._swaps) for parts in (mend.arm.parts, mend.other))
        start, extra, _ = difference(shape(taken) or "", shape(other) or "")
        strays: list[Mark] = []
        strike_pairs(taken, strays)
        mark = strays[0] if strays and extra else (taken if extra else other)[start]
        assert isinstance(mark, Mark)
        spot = self._spot(mark)
        if mend.arm.macro and not extra:
            spot = spot._replace(macro=mend.arm.macro)
        inner = logic.both(self._contexts(mend.arm.parts).get(id(mark), TRUE), spot.when) if extra else TRUE
        return Blame(mark.char, spot, mend.when, not extra, mend.fork, inner=inner)

    def _contexts(self, parts: list[Part]) -> dict[int, Cond]:
        """The condition of each mark that the build reaches in the forks of `parts`, by identity."""
        return {
            id(part): logic.both(when, arm.when)
            for _, arm, when, _ in self._reached(parts, TRUE, 0)
            for part in arm.parts
        }

    def _spot(self, mark: Mark) -> Spot:
        return next((spot for spot in mark.spots if self._build.truth(spot.when)), mark.spots[0])

    def _plain(self, unmatched: list[Mark]) -> Iterator[Blame]:
        """No arm is at fault, so the brackets that are left over are."""
        contexts = self._contexts(self._parts)
        for mark in unmatched:
            spot = self._spot(mark)
            yield Blame(mark.char, spot, logic.both(contexts.get(id(mark), TRUE), spot.when))
