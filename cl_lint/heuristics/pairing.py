"""The likeliest way to pair a file's conditionals when it has too few `#endif`s.

This is least-cost error repair, by the Viterbi algorithm with a beam. The directives are read in
order, and a state is a stack of open groups. Besides the plain move there are two repairs: an
`#endif` is put back before a directive, or an `#if` is read as `#elif`. Each move costs what
`pairing_signs` finds odd in it, and the cheapest path that ends with an empty stack wins.

    #if KIND == 1      Nested, line 3 could never be true and would redefine T. As an `#elif`
    #define T int      it goes on about the same macro and gives T its other definition, which
    #if KIND == 2      is cheaper. So line 3 is blamed, though the count runs out at line 1.
    #define T long
    #endif
"""

from collections.abc import Iterator
from heapq import nsmallest
from typing import NamedTuple

from cl_lint.heuristics.pairing_marks import Landmark, marks_of
from cl_lint.heuristics.pairing_signs import OpenGroup, Signs
from cl_lint.source.directives import OPENERS
from cl_lint.source.file import Directive
from cl_lint.source.outline import Outline

MOST_REPAIRS = 4
MOST_DIRECTIVES = 5000  # for one repair; half as many for two
_BEAM = 12  # states kept for each number of repairs


class Repair(NamedTuple):
    """A slip, and the `#if` that is blamed for it.

    `other` is the directive before which a lost `#endif` belongs, or None for the end of the file.
    For an `#if` that `should_be_elif`, it is the branch before.
    """

    should_be_elif: bool
    directive: Directive
    other: Directive | None


class _Path(NamedTuple):
    cost: float
    top: OpenGroup | None
    repairs: tuple[Repair, ...]


def likeliest_repairs(outline: Outline) -> tuple[Repair, ...]:
    """The repairs that make the conditionals pair. None are given past the limits, or if none would do."""
    lacking = sum(kind in OPENERS for _, kind in outline.conditionals)
    lacking -= sum(kind == "endif" for _, kind in outline.conditionals)
    if not 0 < lacking <= MOST_REPAIRS or len(outline.conditionals) * lacking > MOST_DIRECTIVES:
        return ()
    marks = marks_of(outline)
    signs = Signs(marks, {imbalance.directive for imbalance in outline.imbalances})
    paths = [_Path(0, None, ())]
    for mark in marks:
        closed = [longer for path in paths for longer in _with_endifs(path, mark, signs, lacking)]
        moved = (longer for path in closed for longer in _moves(path, mark, signs))
        paths = _cheapest(moved, lacking)
    return min(paths, key=lambda path: path.cost).repairs if paths else ()


def _with_endifs(path: _Path, mark: Landmark, signs: Signs, lacking: int) -> Iterator[_Path]:
    """The path as it is, and with one or more `#endif`s put back before the mark."""
    yield path
    while path.top and len(path.repairs) < lacking:
        assert path.top.opener.directive is not None
        repair = Repair(False, path.top.opener.directive, mark.directive)
        price = path.cost + sum(signs.of_lost_endif(path.top, mark))
        path = _Path(price, path.top.parent, (*path.repairs, repair))
        yield path


def _moves(path: _Path, mark: Landmark, signs: Signs) -> Iterator[_Path]:
    price, top, repairs = path
    if mark.directive is None:
        if top is None:
            yield path
    elif mark.kind in OPENERS:
        yield _Path(price + sum(signs.of_opening(top, mark)), OpenGroup(mark, mark, top), repairs)
        if mark.kind == "if" and top and top.arm.kind != "else":
            repair = Repair(True, mark.directive, top.arm.directive)
            price += sum(signs.of_if_for_elif(top, mark))
            yield _Path(price, OpenGroup(top.opener, mark, top.parent), (*repairs, repair))
    elif top and mark.kind == "endif":
        yield _Path(price + sum(signs.of_endif(top, mark)), top.parent, repairs)
    elif top and top.arm.kind != "else":
        price += sum(signs.of_next_arm(top, mark))
        yield _Path(price, OpenGroup(top.opener, mark, top.parent), repairs)


def _cheapest(paths: Iterator[_Path], lacking: int) -> list[_Path]:
    """The best path to each state. A repair costs at once and pays later, so each count has its own beam."""
    best: list[dict[object, _Path]] = [{} for _ in range(lacking + 1)]
    for path in paths:
        if len(path.repairs) <= lacking:
            peers = best[len(path.repairs)]
            state = path.top and (path.top.opener, path.top.arm, path.top.parent)
            if state not in peers or path.cost < peers[state].cost:
                peers[state] = path
    return [path for peers in best for path in nsmallest(_BEAM, peers.values(), key=lambda path: path.cost)]
