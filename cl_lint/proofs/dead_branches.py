"""Branches that their context rules out, and guards that it implies."""

from enum import Enum
from functools import cache
from typing import NamedTuple

from cl_lint.heuristics import idioms
from cl_lint.heuristics.knobs import Knobs
from cl_lint.proofs.constant_guards import ConstantGuards
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.terms import Cond
from cl_lint.source.file import Directive
from cl_lint.symbolic.root import Interpreted
from cl_lint.symbolic.unit import Branch, Event

_FILE_STEPS = 400_000


class CauseKind(str, Enum):
    """How a cause stands to the branch."""

    ENCLOSING = "enclosing"
    EARLIER = "earlier"
    ERROR = "error"


class Cause(NamedTuple):
    """A guard or `#error` that a build must get past. `offset` is where it acts in the file itself."""

    kind: CauseKind
    directive: Directive
    offset: int
    cond: Cond


class Proof(NamedTuple):
    """An unsat core: the fewest causes that rule a case out, and whether declared values are needed too."""

    causes: list[Cause]
    declared: bool


class DeadBranches:
    """Proofs that a presence condition is unsatisfiable, each cut down to an unsat core by deletion.

    In `#if A / #elif B / #elif B && C`, the last branch needs `!A`, `!B` and `B && C`. Without `!A` that
    is still impossible, so the second branch alone is the cause.
    """

    def __init__(self, file: Interpreted, checks: list[Event], knobs: Knobs, guards: ConstantGuards) -> None:
        self._file = file
        self._checks = checks
        self._knobs = knobs
        self._constant_guards = guards
        passed = [logic.negate(check.when) for check in checks]
        self._accepted = Assumptions([*file.allowed.parts, *passed], file.solver)
        self._dead = cache(lambda branch: self._prove(branch, branch.when, True))
        self._steps_left = _FILE_STEPS

    def of(self, branch: Branch) -> Proof | None:
        """Why no build takes the branch, unless that is deliberate or the fault lies further out."""
        if branch.parked or idioms.only_complains(branch.arm.items) or not (proof := self._dead(branch)):
            return None
        constant = self._constant_guards.of(branch)
        if (constant and not constant.value) or self._in_dead_code(branch) or idioms.defaults(branch):
            return None
        by_guards = not proof.declared and all(cause.kind is not CauseKind.ERROR for cause in proof.causes)
        tests = branch.group.branches[: branch.index + 1]
        return proof if by_guards or not any(map(idioms.is_test_before_use, tests)) else None

    def implied(self, branch: Branch) -> Proof | None:
        """Why the guard is true wherever it is evaluated, unless it is so in itself."""
        if branch.guard is None or self._constant_guards.of(branch):
            return None
        if self._dead(branch) or self._in_dead_code(branch):
            return None
        return self._prove(branch, logic.unless(branch.reach, branch.condition.cond), False)

    def _in_dead_code(self, branch: Branch) -> bool:
        if branch.parent and self._dead(branch.parent):
            return True
        # Of the branches after an exhaustive chain, the first speaks for all.
        previous = branch.group.branches[branch.index - 1]
        if branch.index == 0 or previous.guard is None or not self._dead(previous):
            return False
        is_unreached = self._accepted.possible(previous.reach) is False
        return is_unreached and not idioms.only_complains(previous.arm.items)

    def _prove(self, branch: Branch, real: Cond, value: bool) -> Proof | None:
        """Show that the guard cannot have `value` here, first as written and then in the open view."""
        possible = self._accepted.possible(real)
        # In code that a knob switches off, `real` leaves the enclosing guard out.
        if possible is False or not branch.live:
            if self._steps_left < 0:
                possible = None
            else:
                own, causes = self._open_view(branch, value)
                possible = self._file.allowed.possible(_given(own, causes))
                if possible is False:
                    return self._explain(branch, own, causes)
        if possible is None:
            self._file.unchecked.undecided(branch.directive.span, "whether a build can take this branch")
        return None

    def _checks_on(self, branch: Branch) -> list[Event]:
        """The `#error`s that may rule a branch out. None does that to the code in or around it."""
        if not self._checks:
            return []
        guards = (self._knobs.opened(other, self._knobs.names(other)) for other, _ in branch.path())
        related = self._accepted.linked(logic.variables_in([branch.when, *guards]))
        return [
            check
            for check in self._checks
            if check.when.vars & related
            if check.offset < branch.directive.start or idioms.is_check(check.branch)
            if check.branch is None or not (check.branch.within(branch) or branch.within(check.branch))
        ]

    def _open_view(self, branch: Branch, value: bool) -> tuple[Cond, list[Cause]]:
        """That the guard has `value`, and what else a build must get past, with the knobs freed."""
        path = branch.path()
        checks = [
            (check, check.branch.path() if check.branch and not check.via else None)
            for check in self._checks_on(branch)
        ]
        steps = path + [step for _, way in checks for step in way or ()]
        self._steps_left -= len(steps)
        freed = frozenset[str]().union(*(self._knobs.names(other) for other, _ in steps))

        def opened(other: Branch, holds: bool) -> Cond:
            cond = self._knobs.opened(other, freed)
            return cond if holds else logic.negate(cond)

        own = logic.all_of([opened(branch, value)] if branch.guard else [])
        causes = [
            Cause(
                CauseKind.EARLIER if other.group is branch.group else CauseKind.ENCLOSING,
                other.directive,
                other.directive.start,
                opened(other, holds),
            )
            for other, holds in path
            if other is not branch
        ]
        for check, way in checks:
            hit = check.when if way is None else logic.all_of(opened(*step) for step in way)
            causes.append(Cause(CauseKind.ERROR, check.directive, check.offset, logic.negate(hit)))
        return own, causes

    def _explain(self, branch: Branch, own: Cond, causes: list[Cause]) -> Proof | None:
        declared = self._file.solver.possible(_given(own, causes)) is not False
        judge = self._file.allowed if declared else self._file.solver

        def enough(some: list[Cause]) -> bool:
            self._steps_left -= len(some)
            return judge.possible(_given(own, some)) is False

        needed = [] if enough([]) else next(([cause] for cause in causes if enough([cause])), causes)
        # Drop errors before guards: a guard is the nearer cause.
        for cause in reversed(needed if len(needed) > 1 else []):
            rest = [other for other in needed if other is not cause]
            if self._steps_left > 0 and enough(rest):
                needed = rest
        for cause in needed:
            if cause.kind is CauseKind.EARLIER:
                continue  # a build runs no include between the guards of one group
            group = branch.group
            if gap := self._file.unchecked.missing_include(cause.offset, group.directive.start, group.when):
                line = (gap.via or gap.directive).line
                reason = f"this branch is dead unless the include on line {line} changes its macros"
                self._file.unchecked.add(branch.directive.span, reason)
                return None
        return Proof(needed, declared)


def _given(own: Cond, causes: list[Cause]) -> Cond:
    return logic.all_of([own, *(cause.cond for cause in causes)])
