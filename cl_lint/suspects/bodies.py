"""Calls of a function that is declared for a build, and has its body only in others.

A syntax check passes such a build, and the driver then fails to link it. The body may always have come from a
library, so only the calls that a change breaks are suspects.
"""

from collections.abc import Callable, Iterator
from functools import cache

from cl_lint.groups import grouped
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, Cond
from cl_lint.suspects.formula import Fault
from cl_lint.syntax.facts import Call, Site
from cl_lint.syntax.program import ScannedProgram


def bodiless_calls(now: ScannedProgram, file: Engine) -> Iterator[tuple[Call, Fault]]:
    before = file.before
    assert before is not None
    unlinked = list(_unlinked(now))
    # To read all of the old code takes long, and a function that is as it was matters only for new calls.
    lacking, lacked = _lacking(now), _lacking(before.syntax.program)
    names = {call.name for call, _, _ in unlinked}
    if all(lacking(name) is lacked(name) and not _may_be_in_the_change(name, file) for name in names):
        return
    old = before.syntax.program if now.sieved else before.syntax.whole
    failed = grouped((call.name, failing) for call, _, failing in _unlinked(old))
    had_failed = {name: logic.any_of(conds) for name, conds in failed.items()}
    for call, place, failing in unlinked:
        yield call, Fault(place, place, FALSE, lost=logic.unless(failing, had_failed.get(call.name, FALSE)))


def _may_be_in_the_change(name: str, file: Engine) -> bool:
    altered = (file.program.brought_in(piece.uses) for piece in file.alteration.places)
    return any(name in words or "##" in words for words in altered)


def _unlinked(program: ScannedProgram) -> Iterator[tuple[Call, Cond, Cond]]:
    """Each call with its place, and the builds in which its function is declared and has no body."""
    lacking = _lacking(program)
    for included, call in program.calls():
        failing = logic.all_of([included, call.when, lacking(call.name)])
        if failing is not FALSE and call.macro is None:
            yield call, logic.both(included, call.place), failing


def _lacking(program: ScannedProgram) -> Callable[[str], Cond]:
    """For a function's name, the builds in which it is declared and has no body."""
    bodies = {start: brace for _, facts in program.files for start, brace in facts.bodies.items()}

    @cache
    def lacking(name: str) -> Cond:
        heads = program.signatures(name)
        defining = [(head.start, bodies[head.start]) for head in heads if head.start in bodies]
        # The arms of a conditional may each give one body a head of their own.
        defined = logic.any_of(
            head.when for head in heads if any(_is_between(head.start, *ends) for ends in defining)
        )
        return FALSE if defined is FALSE else logic.unless(program.declared(name), defined)

    return lacking


def _is_between(site: Site, first: Site, last: Site) -> bool:
    return site == first or (
        site.code.source is first.code.source and first.order <= site.order <= last.order
    )
