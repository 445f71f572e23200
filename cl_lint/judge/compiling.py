"""Compile a program until each target has been in a build that clang judged, or nothing more can be done.

The listed builds go first, as given. Then come the covering builds and one for each group of the host's
options, with stand-ins for what they lack. A failing build may hide faults in its other branches, so those
are tried again in builds that keep away from the `nogoods`. `rulings` decides what each error is.

A change is first compiled in its slice. Only a pass is taken from that: all else is said of the whole
program.
"""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import islice

from cl_lint.builds.cover import covering, unmet
from cl_lint.builds.planner import Build
from cl_lint.compiler import limits
from cl_lint.finding import Coverage
from cl_lint.judge import findings
from cl_lint.judge.compiled import Compiled, LineState
from cl_lint.judge.coverage import Account
from cl_lint.judge.nogoods import Nogoods
from cl_lint.judge.rulings import NewErrorInSlice, Rulings
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.file import Span
from cl_lint.symbolic.unchecked import Note
from cl_lint.trials import aims
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.old_revision import OldRevision
from cl_lint.trials.slice import WHOLE, Slice, slice_of


def compile_program(file: Engine, reported: Sequence[Span]) -> Compiled:
    """`reported` are the places of the errors that other rules have found."""
    if file.review and not file.is_compiled:
        return Compiled()
    if file.source.string_starts:
        note = Note(Span(file.source, 0, 0), "not compiled: the kernel is a string in a host's template")
        lines = (LineState(line, Coverage.UNCHECKED, note) for line in file.changed_lines)
        return Compiled(unchecked=(note,), lines=tuple(lines))
    part = slice_of(file)
    if any(part):
        with suppress(NewErrorInSlice):
            compiled = _compile(file, reported, part)
            if not compiled.unchecked:
                return compiled
    return _compile(file, reported, WHOLE)


def _compile(file: Engine, reported: Sequence[Span], part: Slice) -> Compiled:
    with ExitStack() as stack:
        compilation = stack.enter_context(closing(Compilation(file, part)))
        old = None
        if file.review and file.before:
            old = stack.enter_context(OldRevision(file.before, file.review, compilation))
            wanted = aims.for_change(compilation, file.before, old.has_other_options)
        else:
            wanted = aims.for_program(compilation)
        nogoods = Nogoods(compilation)
        rulings = Rulings(compilation, old, nogoods, reported)
        _Search(compilation, rulings, nogoods).run(wanted)
        return Account(compilation, rulings).compiled(findings.of(compilation, rulings.verdicts))


class _Search:
    def __init__(self, compilation: Compilation, rulings: Rulings, nogoods: Nogoods) -> None:
        self._compilation = compilation
        self._planner = compilation.planner
        self._rulings = rulings
        self._nogoods = nogoods

    def run(self, wanted: aims.Aims) -> None:
        compilation, planner = self._compilation, self._planner
        listed = wanted.listed[: limits.LISTED_BUILDS]
        for start in range(0, len(listed), limits.BATCH):
            self._rulings.examine(compilation.as_listed(listed[start : start + limits.BATCH]))
        self._cover(self._unmet(wanted.targets), packed=not listed)
        # A branch that no good build takes gets its one chance to show an error of its own.
        self._cover(
            unmet(wanted.targets, (trial.build for trial in compilation.tried)), packed=True, is_wary=False
        )
        # The rest are tried alone: close to a build that compiled, and then with the fewest options.
        if passed := [trial.as_planned for trial in self._rulings.passed]:
            self._cover(self._unmet(wanted.needed), packed=False, starts=passed)
        self._cover(self._unmet(wanted.needed), packed=False)
        builds = [
            build._replace(group=group)
            for group, when in wanted.groups
            for build in covering(planner, [when])
        ]
        wishes = unmet(wanted.wishes, [*builds, *(trial.build for trial in compilation.tried)])
        wishes = list(filter(planner.is_usual, wishes))
        self._examine([*builds, *islice(covering(planner, wishes, not listed), wanted.spare)])

    def _cover(
        self, left: list[Cond], packed: bool, is_wary: bool = True, starts: Sequence[Build] = ()
    ) -> None:
        """Compile builds for some targets, away from the nogoods if `is_wary`."""
        compilation, planner = self._compilation, self._planner
        # Where builds cost more than clang's start, the first goes alone, to find the stand-ins for all.
        is_large = compilation.file.program.size > limits.LARGE_PROGRAM
        size = 1 if is_large and not compilation.tried else limits.BATCH
        known: set[Cond] = set()
        failures = 0  # since a build last met a target
        while left and not compilation.is_spent and failures < limits.FAILURES_IN_A_ROW:
            good = self._nogoods.avoided() if is_wary else TRUE
            learnt = logic.variables_in(set(logic.conjuncts(good)) - known)
            known.update(logic.conjuncts(good))
            left = [
                each for each in left if not each.vars & learnt or planner.possible(logic.both(each, good))
            ]
            builds = list(islice(covering(planner, left, packed, good, starts=starts), size))
            self._examine(builds)
            still_left = self._unmet(left)
            if is_wary and len(still_left) == len(left):
                failures += max(1, len(builds))
            else:
                failures = 0
            if packed and is_wary and self._nogoods.avoided() is not good:
                left, size = still_left, limits.AFTER_A_FAILURE
            else:
                left = self._unmet(unmet(left[1:], builds) if builds else [])
                size = min(4 * size, limits.BATCH)

    def _unmet(self, targets: list[Cond]) -> list[Cond]:
        return unmet(targets, (trial.build for trial in self._rulings.passed))

    def _examine(self, builds: Iterable[Build]) -> None:
        self._rulings.examine(self._compilation.trials(builds))
