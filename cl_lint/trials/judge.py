"""Compile a kernel until every branch has been in a build that clang judged, or nothing more can be done.

The listed builds go first, as given. Then come the covering builds and one for each group of the host's
options, with stand-ins for what they lack. Each error is one of:

- explained: a more specific rule has reported it;
- doubted: a stand-in, or something else that the host would supply, may have caused it;
- conditional: it needs a mix of options that no host may pass;
- confirmed: a finding.

A failing build may hide faults in its other branches, so those are tried again in builds that avoid the
`nogoods`.
"""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice

from cl_lint.builds.cover import counts, covering, unmet
from cl_lint.builds.planner import Build, surely
from cl_lint.compiler import limits
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.file import Span
from cl_lint.symbolic.unchecked import Note
from cl_lint.trials import findings, unchecked
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.confirm import Confirmed, Confirmer
from cl_lint.trials.doubts import Doubt
from cl_lint.trials.nogoods import Nogoods
from cl_lint.trials.program import Program
from cl_lint.trials.trial import Trial
from cl_lint.trials.unchecked import Open
from cl_lint.trials.verdict import Verdict


def judge(file: Engine, reported: Sequence[Span]) -> Verdict:
    """`reported` are the places of the errors that other rules have found."""
    if file.source.string_starts:
        reason = "not compiled: the kernel is a string in a host's template"
        return Verdict(unchecked=(Note(Span(file.source, 0, 0), reason),))
    with closing(Compilation(Program(file))) as compilation:
        return _Judge(compilation, reported).verdict()


class _Judge:
    def __init__(self, compilation: Compilation, reported: Sequence[Span]) -> None:
        self._compilation = compilation
        self._reported = reported
        self._cover = compilation.cover
        self._planner = compilation.cover.planner
        self._confirmer = Confirmer(compilation)
        self._confirmed: list[Confirmed] = []
        self._open: list[Open] = []
        self._faulty: list[Trial] = []  # those that fail on a fault that is reported
        self._nogoods = Nogoods(compilation, self._confirmer)
        self._seen: dict[object, bool] = {}  # each error, and whether it is such a fault

    def verdict(self) -> Verdict:
        compilation, cover = self._compilation, self._cover
        listed = self._planner.listed[: limits.LISTED_BUILDS]
        for start in range(0, len(listed), limits.BATCH):
            for trial in compilation.as_listed(listed[start : start + limits.BATCH]):
                self._examine_listed(trial)
        self._cover_all(self._unmet(cover.targets), not listed)
        # A branch that no good build takes gets its one chance to show an error of its own.
        self._cover_all(unmet(cover.targets, (trial.build for trial in compilation.tried)), True, False)
        # The rest are tried alone: close to a build that compiled, and then with the fewest options.
        whens = {surely(when, cover.answers) for when in cover.branches.values()}
        branches = [target for target in cover.targets if target in whens]
        if clean := [trial.as_planned for trial in compilation.clean]:
            self._cover_all(self._unmet(branches), False, starts=clean)
        self._cover_all(self._unmet(branches), False)
        groups = [] if listed else compilation.host.tied()
        self._examine([b._replace(group=g) for g, when in groups for b in covering(self._planner, [when])])
        judged = [*compilation.clean, *self._faulty]
        compiled = frozenset().union(*(cover.taken(trial.build) for trial in judged))
        reachable = compiled.union(
            branch
            for branch, when in cover.branches.items()
            if branch not in compiled and self._planner.possible(when) is not False
        )
        invented = frozenset(name for trial in judged for name in trial.invented)
        left = reachable - compiled if judged else None
        notes = unchecked.notes(compilation, self._open, left, compilation.is_spent)
        for _, when, branch, _ in compilation.program.regions:
            if (
                branch
                and (language := cover.other_language(when))
                and counts(compilation.program.file, branch)
            ):
                reachable |= {branch.directive}
                notes += (Note(branch.directive.span, f"not compiled: it is for {language}"),)
        return Verdict(findings.of(compilation, self._confirmed), notes, reachable, compiled, invented)

    def _cover_all(
        self, left: list[Cond], packed: bool, is_wary: bool = True, starts: Sequence[Build] = ()
    ) -> None:
        """Compile builds for some targets, away from the nogoods if `is_wary`."""
        compilation = self._compilation
        # Where builds cost more than clang's start, the first goes alone, to find the stand-ins for all.
        is_large = sum(len(source.code) for source in compilation.program.sources) > limits.LARGE_PROGRAM
        size = 1 if is_large and not compilation.tried else limits.BATCH
        known: set[Cond] = set()
        failures = 0  # since a build last met a target
        while left and not compilation.is_spent and failures < limits.FAILURES_IN_A_ROW:
            good = self._nogoods.avoided() if is_wary else TRUE
            learnt = logic.variables_in(set(logic.conjuncts(good)) - known)
            known.update(logic.conjuncts(good))
            left = [
                each
                for each in left
                if not each.vars & learnt or self._planner.possible(logic.both(each, good))
            ]
            builds = list(islice(covering(self._planner, left, packed, good, starts=starts), size))
            self._examine(builds)
            has_learnt = is_wary and self._nogoods.avoided() is not good
            unmet_yet = self._unmet(left)
            failures = 0 if len(unmet_yet) < len(left) or not is_wary else failures + max(1, len(builds))
            left = (
                unmet_yet if has_learnt and packed else self._unmet(unmet(left[1:], builds) if builds else [])
            )
            size = limits.AFTER_A_FAILURE if has_learnt and packed else min(4 * size, limits.BATCH)

    def _unmet(self, targets: list[Cond]) -> list[Cond]:
        return unmet(targets, (trial.build for trial in self._compilation.clean))

    def _examine_listed(self, trial: Trial) -> None:
        assert trial.build.seed is not None
        for error in trial.believable():
            doubt = self._compilation.doubts.of_compiler(trial, error)
            if unknown := trial.build.seed.unknown:
                doubt = Doubt(
                    f"{trial.build.seed.origin} has options that were left out: {' '.join(unknown)}"
                )
            if doubt:
                self._open.append(Open(trial, error, doubt))
                continue
            if not findings.is_explained(trial, error, self._reported):
                self._confirmed.append(Confirmed(error, trial, None))
            self._faulty.append(trial)
            self._seen[error.span, error.gist] = True
            return

    def _examine(self, builds: list[Build]) -> None:
        for trial in self._compilation.trials(builds):
            failed: list[Cond] = []  # each place gives its first fault alone: the rest may follow from it
            for error in trial.believable():
                place, key = trial.place(error), (error.span, error.gist)
                # What was left open may be settled by options that the host passes together.
                is_new = key not in self._seen or (trial.build.group and not self._seen[key])
                if place not in failed and is_new:
                    self._seen[key] = self._is_fault(trial, error, place)
                if self._seen.get(key):
                    failed.append(place)
                elif error.is_syntax:  # if a macro of the host's stands there, the rest is misread
                    break
            self._faulty += [trial] if failed else []
            self._nogoods.learn(trial)

    def _is_fault(self, trial: Trial, error: Diagnostic, place: Cond) -> bool:
        """Record a new error as what it is, and learn from it."""
        is_explained = findings.is_explained(trial, error, self._reported)
        doubt = None if is_explained else self._compilation.doubts.of(trial, error)
        if doubt:
            self._open.append(Open(trial, error, doubt, place))
        elif not is_explained:
            if confirmed := self._confirmer.confirm(trial, error):
                self._confirmed.append(confirmed)
                self._nogoods.add(error, confirmed.when or place)
                return True
            self._open.append(Open(trial, error, None, self._confirmer.setting(trial, error)))
        return is_explained
