"""A file's brackets with every pair that always matches struck out. Healthy files leave little."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from cl_lint.heuristics.indentation import stray_parenthesis
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation
from cl_lint.source.brackets import OPENERS, PARTNER, closes, match, unpaired_offsets
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive, Span

_offsets = lru_cache(maxsize=4)(unpaired_offsets)


class Spot(NamedTuple):
    """Where a bracket is written `when`: the `nth` unpaired one of `code`, or a `macro`'s use."""

    when: Cond
    code: Span
    nth: int = 0
    macro: Definition | None = None

    @property
    def span(self) -> Span:
        if self.macro:
            return self.code
        start = self.code.start + _offsets(self.code.text)[self.nth]
        if self.code.source.code[start] == ")":
            start = stray_parenthesis(self.code.source.code, self.code.start, start)
        return Span(self.code.source, start, start + 1)


class Mark(NamedTuple):
    """One bracket. It has several spots when each branch of a group supplies its own."""

    char: str
    spots: tuple[Spot, ...]


class Prong(NamedTuple):
    """One way through a fork: a branch, or one definition of a `macro`."""

    when: Cond
    parts: list[Part]
    macro: Definition | None = None


@dataclass(eq=False, repr=False)
class Parting:
    """Brackets that depend on a group or on a macro's definition. Exactly one arm holds."""

    arms: list[Prong]
    directive: Directive | None


Part = Mark | Parting


def strike_pairs(parts: list[Part], strays: list[Mark]) -> list[Part]:
    """Remove adjacent pairs. Where a closer meets the wrong opener, one of them goes to `strays`."""
    left: list[Part] = []
    counts: Counter[str] = Counter()
    for index, part in enumerate(parts):
        if isinstance(part, Parting) or part.char in OPENERS:
            left.append(part)
            continue
        while True:
            top, under = _char(left, len(left) - 1), _char(left, len(left) - 2)
            if top not in tuple(OPENERS):
                left.append(part)
            elif top == PARTNER[part.char]:
                left.pop()
            elif _char(parts, index + 1) == PARTNER[top] and (
                under != PARTNER[part.char] or (top != "{" and _is_spare(part.char, parts, counts))
            ):
                strays.append(part)
            elif part.char == "}" or under == PARTNER[part.char]:
                opener = left.pop()
                assert isinstance(opener, Mark)
                strays.append(opener)
                continue
            else:
                strays.append(part)
            break
    return left


def _is_spare(closer: str, parts: list[Part], counts: Counter[str]) -> bool:
    """Whether there are more such closers than openers. `counts` is filled on first use."""
    if not counts:
        counts.update(part.char for part in parts if isinstance(part, Mark))
    return counts[closer] > counts[PARTNER[closer]]


def _char(parts: list[Part], index: int) -> str:
    part = parts[index] if 0 <= index < len(parts) else None
    return part.char if isinstance(part, Mark) else ""


def shape(parts: list[Part]) -> str | None:
    """The brackets as text, unless they depend on a fork."""
    chars = [part.char for part in parts if isinstance(part, Mark)]
    return "".join(chars) if len(chars) == len(parts) else None


def fork(arms: list[Prong], directive: Directive) -> list[Part]:
    """A group's arms as parts: plain marks if all arms agree."""
    shapes = {shape(arm.parts) for arm in arms}
    if len(arms) == 1:
        return arms[0].parts
    if len(shapes) > 1 or None in shapes:
        return [Parting(arms, directive)]
    merged: list[Part] = []
    for marks in zip(*([part for part in arm.parts if isinstance(part, Mark)] for arm in arms), strict=True):
        spots = [
            spot._replace(when=logic.both(arm.when, spot.when))
            for arm, mark in zip(arms, marks, strict=True)
            for spot in mark.spots
        ]
        merged.append(Mark(marks[0].char, tuple(spots)))
    return merged


def simplify(parts: list[Part], strays: list[Mark]) -> list[Part]:
    """Strike pairs, and forks on the same conditions that undo each other."""
    parts = strike_pairs(parts, strays)
    if not any(isinstance(part, Parting) for part in parts):
        return parts
    return strike_pairs(match(parts, _cancel)[1], strays)


def are_partners(first: Part, second: Part) -> bool:
    return isinstance(first, Mark) and isinstance(second, Mark) and closes(first.char, second.char)


def _cancel(first: Part, second: Part) -> bool:
    if not isinstance(first, Parting) or not isinstance(second, Parting):
        return are_partners(first, second)
    if [arm.when for arm in first.arms] != [arm.when for arm in second.arms]:
        return False
    strays: list[Mark] = []
    pairs = zip(first.arms, second.arms, strict=True)
    return not any(simplify(one.parts + other.parts, strays) for one, other in pairs) and not strays


def flatten(parts: list[Part], build: Evaluation, swaps: dict[object, list[Part]]) -> list[Part]:
    """The marks of one build. `swaps` replaces the arm of a fork, or every use of a macro."""
    marks: list[Part] = []
    for part in parts:
        if isinstance(part, Mark):
            marks.append(part)
        elif arm := chosen_arm(part, build):
            marks += flatten(swaps.get(arm.macro or part, arm.parts), build, swaps)
    return marks


def chosen_arm(part: Parting, build: Evaluation) -> Prong | None:
    return next((arm for arm in part.arms if arm.when is TRUE or build.truth(arm.when)), None)
