"""Compile a kernel until every branch has been in a build that clang judged, or nothing more can be done.

The listed builds go first, as given, and then the covering builds, with stand-ins. Each error is one of:

- explained: a more specific rule has reported it;
- doubted: a stand-in, or something else that the host would supply, may have caused it;
- conditional: it needs a mix of options that no host may pass;
- confirmed: a finding.

A failing build may hide faults in its other branches. So, as a SAT solver learns from a conflict, the
condition of each failure is kept as a nogood, and the branches left are tried again in builds that avoid it.
"""

from collections.abc import Iterator
from contextlib import closing

from cl_lint.analysis.builds.cover import Cover
from cl_lint.analysis.builds.planner import Build
from cl_lint.analysis.compile import limits
from cl_lint.analysis.compile.clang import Clang
from cl_lint.analysis.compile.commands import CommandMaker
from cl_lint.analysis.compile.confirm import Confirmer, place_of, shows
from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.doubts import Sceptic, recovers
from cl_lint.analysis.compile.fragments import with_borrowed_prelude
from cl_lint.analysis.compile.outcomes import Outcomes
from cl_lint.analysis.compile.program import ProgramText
from cl_lint.analysis.compile.trials import Trial, Workshop
from cl_lint.analysis.compile.verdict import CompileError, Ledger
from cl_lint.analysis.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond, Evaluation
from cl_lint.source.file import Span


def judge(file: Engine, ledger: Ledger) -> list[CompileError]:
    """Also fills in the ledger, and lists what stays open as unchecked."""
    if file.source.string_starts:
        file.unchecked.add(
            Span(file.source, 0, 0), "not compiled: the kernel is a string in a host's template"
        )
        return []
    program = ProgramText(file)
    joined = with_borrowed_prelude(file, program)
    if joined:
        joined.unchecked = file.unchecked
        file, program = joined, ProgramText(joined, is_borrowed=True)
    with closing(Clang(file, program.sources)) as clang:
        return _Judge(file, program, clang, ledger).run()


class _Judge:
    def __init__(self, file: Engine, program: ProgramText, clang: Clang, ledger: Ledger) -> None:
        self._clang = clang
        self._cover = Cover(file, program.borrowed)
        self._planner = self._cover.planner
        self._workshop = Workshop(program, CommandMaker(file, program, self._planner, clang), clang)
        self._sceptic = Sceptic(program, self._workshop)
        self._confirmer = Confirmer(file, program, self._cover, self._compile)
        self._outcomes = Outcomes(file, program, self._cover, clang, ledger)
        self._clean: list[Trial] = []
        self._left = [target for target in self._cover.targets if self._planner.possible(target)]
        self._parsed: set[Cond] = set()  # the targets that were in some build, if only a failing one
        self._nogoods: list[Cond] = []
        self._needed: list[Cond] = []  # that each macro is defined which the code could not do without
        self._seen: dict[object, bool] = {}  # each error, and whether it is a fault that gets reported
        self._most_runs = 0

    def run(self) -> list[CompileError]:
        listed = self._planner.listed[: limits.LISTED_BUILDS]
        covering = self._cover.builds(limits.COVERING_BUILDS)
        self._most_runs = len(listed) + len(covering) + limits.EXTRA_RUNS
        for number, build in enumerate(listed):
            if not self._must_stop:
                self._workshop.look_ahead(listed[number:], as_listed=True)
                self._examine_listed(self._note(self._workshop.as_listed(build)))
        for number, build in enumerate(covering):
            if self._clean:
                self._workshop.look_ahead(covering[number:], as_listed=False)
            self._examine(self._compile(build))
        is_cut = len(covering) == limits.COVERING_BUILDS
        for target in list(self._left):
            if target in self._parsed or not is_cut:
                self._retry(target)
        return self._outcomes.close(self._workshop, is_cut or self._must_stop)

    @property
    def _must_stop(self) -> bool:
        return self._clang.runs >= self._most_runs or self._clang.timeouts >= limits.TIMEOUTS

    def _compile(self, build: Build | None) -> Trial | None:
        if build is None or self._must_stop:
            return None
        trial = self._workshop.supplied(self._planner.amended(build, self._needed))
        # Where a guard asks whether a macro is defined, a stand-in for it may need other options too.
        missed = {error.undeclared for error in trial.errors} & self._workshop.supplies.stand_ins.keys()
        lacking = [var for var in self._planner.tested if var.name in missed and var not in trial.build.model]
        if more := [cond for cond in map(logic.is_defined, lacking) if cond not in self._needed]:
            self._needed += more
            trial = self._workshop.supplied(self._planner.amended(build, self._needed))
        return self._note(trial)

    def _note(self, trial: Trial) -> Trial:
        truth = Evaluation(trial.build.model).truth
        self._parsed.update(filter(truth, self._left))
        self._sceptic.observe(trial)
        if trial.is_clean:
            self._clean.append(trial)
            self._left = [target for target in self._left if not truth(target)]
            self._nogoods = [nogood for nogood in self._nogoods if not truth(nogood)]
            self._outcomes.judged(trial)
        elif trial.failure:
            self._outcomes.failed(trial)
        return trial

    def _retry(self, target: Cond) -> None:
        """First together with the others that are left, then close to a build that compiled, then alone."""
        for packed, near in ((True, False), (False, True), (False, False)):
            if target not in self._left or self._must_stop:
                return
            if (packed and self._planner.listed) or (near and not self._clean):
                continue
            good = logic.all_of([target, *map(logic.negate, self._nogoods)])
            if not self._planner.possible(good):
                if target in self._parsed:
                    return
                good = target
            starts = [trial.as_planned for trial in self._clean] if near else []
            self._examine(self._compile(self._planner.build(good, self._left if packed else (), starts)))

    def _believable(self, trial: Trial) -> Iterator[Diagnostic]:
        """The build's errors that are no mere result of an earlier one."""
        for number, error in enumerate(trial.errors):
            if all(recovers(trial, earlier, error) for earlier in trial.errors[:number]):
                yield error
            elif error.kind is not ErrorKind.SEMANTIC and not error.message.startswith("expected ';'"):
                return

    def _examine_listed(self, trial: Trial) -> None:
        for error in self._believable(trial):
            if doubt := self._sceptic.doubt_of_listed(trial, error):
                self._outcomes.doubted(trial, error, doubt)
                continue
            if not self._outcomes.is_explained(trial, error):
                self._outcomes.confirmed(trial, error, trial.build.seed)
            self._outcomes.judged(trial)
            self._seen[error.span, error.gist] = True
            return

    def _examine(self, trial: Trial | None) -> None:
        if trial is None:
            return
        failed: list[Cond] = []  # each place gives its first fault alone, since the rest may follow from it
        for error in self._believable(trial):
            place, key = place_of(trial, error), (error.span, error.gist)
            if place in failed:
                continue
            if key not in self._seen:
                self._seen[key] = self._is_fault(trial, error, place)
            if self._seen[key]:
                failed.append(place)
                self._outcomes.judged(trial)

    def _is_fault(self, trial: Trial, error: Diagnostic, place: Cond) -> bool:
        """Record a new error as what it is, and learn from it."""
        is_explained = self._outcomes.is_explained(trial, error)
        doubt = None if is_explained else self._sceptic.doubt(trial, error)
        if doubt:
            self._outcomes.doubted(trial, error, doubt, place)
        elif not is_explained:
            if confirmed := self._confirmer.confirm(trial, error, self._clean):
                self._outcomes.confirmed(confirmed.trial, error, None, confirmed.when)
                self._nogoods.append(confirmed.when)
                return True
            self._outcomes.conditional(trial, error, self._confirmer.setting(trial, error))
        if error is trial.errors[0]:
            self._learn(trial, error, place)
        return is_explained

    def _learn(self, trial: Trial, error: Diagnostic, place: Cond) -> None:
        """Keep later builds away from the place, or if it can be built, from what this build did there."""
        plainest = self._compile(self._planner.build(place))
        nogood = place
        if plainest and error.span and shows(plainest, error) is False:
            there = Evaluation(plainest.build.model).truth
            setting = logic.conjuncts(self._confirmer.setting(trial, error))
            nogood = logic.all_of([place, *(part for part in setting if not there(part))])
        if not any(Evaluation(clean.build.model).truth(nogood) for clean in self._clean):
            self._nogoods.append(nogood)
