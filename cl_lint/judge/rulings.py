"""What each of clang's errors is. The first that fits:

1. old: the build had it before the change;
2. explained: a more specific rule has reported it;
3. doubted: one of the `doubts` stands;
4. a finding: one of the `grounds` holds;
5. open: it needs a mix of options that no host may pass.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.judge import findings, remedies
from cl_lint.judge.doubts.doubt import Doubt
from cl_lint.judge.doubts.standing import standing_doubt
from cl_lint.judge.grounds import Grounds, Verdict
from cl_lint.judge.nogoods import Nogoods
from cl_lint.solve.terms import Cond
from cl_lint.source.file import Span
from cl_lint.suspects.compile_error import CompileSuspect, FailingTrial
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.old_revision import OldRevision
from cl_lint.trials.trial import Trial

_OUTSIDE = Doubt("the error lies outside the project's files")
_UNSUITED = Doubt("those options may not be for this kernel, which failed with them before", remedies.RECORD)


class NewErrorInSlice(Exception):
    """The end of a slice that has a new error. Only the whole program can show what that is."""


class OpenError(NamedTuple):
    """An error that is no finding. Only the options that `about` tests are worth showing."""

    trial: Trial
    error: Diagnostic
    doubt: Doubt
    about: Cond | None = None
    is_mix: bool = False


class Rulings:
    """The rulings on one program's errors.

    The `passed` trials count for their targets, and the `faulty` ones fail on an error that is reported.
    """

    def __init__(
        self, compilation: Compilation, old: OldRevision | None, nogoods: Nogoods, reported: Sequence[Span]
    ) -> None:
        self._compilation = compilation
        self._old = old
        self._nogoods = nogoods
        self._reported = reported
        self._grounds = Grounds(compilation.file)
        self._is_fault: dict[object, bool] = {}
        self._read_past_old_errors: list[Trial] = []
        self.verdicts: list[Verdict[FailingTrial]] = []
        self.open: dict[object, OpenError] = {}
        self.faulty: list[Trial] = []

    @property
    def passed(self) -> list[Trial]:
        return [*self._compilation.clean, *self._read_past_old_errors]

    def examine(self, trials: list[Trial]) -> None:
        if self._old and any(self._compilation.slice) and not self._old.fails_alike(trials):
            raise NewErrorInSlice
        if self._old:  # in one run of clang
            self._old.outcomes(trial for trial in trials if trial.errors)
        for trial in trials:
            errors = self._new_errors(trial)
            if trial.errors and not errors and trial.is_read_to_the_end:
                self._read_past_old_errors.append(trial)
            if errors and self._old and self._old.is_unsuited(trial):
                self._leave_open(trial, errors[0])
            elif self._has_fault(trial, errors):
                self.faulty.append(trial)
            if not trial.is_listed:
                self._nogoods.learn(trial)

    def _leave_open(self, trial: Trial, error: Diagnostic) -> None:
        """A build that may never have been wanted gets one item. Other builds may still prove its error."""
        key = error.span, error.gist
        if key not in self._is_fault:
            self.open.setdefault(key, OpenError(trial, error, _UNSUITED))

    def _new_errors(self, trial: Trial) -> list[Diagnostic]:
        """A new `#error` is on purpose, and so are the errors that follow it."""
        old = self._old
        if old is None:
            return trial.errors
        rejections = [error for error in trial.errors if error.kind is Kind.REJECTED]
        return [error for error in rejections or trial.errors if not old.had(trial, error)]

    def _has_fault(self, trial: Trial, errors: list[Diagnostic]) -> bool:
        failed: list[Cond] = []  # each place gives its first fault alone: the rest may follow from it
        for error in trial.believable(errors):
            place, key = trial.place(error), (error.span, error.gist)
            # What was left open may be settled by a listed build, or by a group of the host's options.
            is_surer = trial.is_listed or trial.build.group is not None
            if place not in failed and (key not in self._is_fault or (is_surer and not self._is_fault[key])):
                self._is_fault[key] = self._rule(trial, error)
            if self._is_fault.get(key):
                self.open.pop(key, None)
                failed.append(place)
                if trial.is_listed:
                    break
            elif error.is_syntax:  # if a macro of the host's stands there, the rest is misread
                break
        return bool(failed)

    def _rule(self, trial: Trial, error: Diagnostic) -> bool:
        """Whether an error is a fault that is reported. If it is not, it is kept as `open`."""
        key = error.span, error.gist
        if error.span is None:
            self.open[key] = OpenError(trial, error, _OUTSIDE)
            return False
        if findings.is_explained(self._compilation.file, trial, error, self._reported):
            return True
        suspect = CompileSuspect(self._compilation, self._old, trial, error)
        if doubt := standing_doubt(suspect):
            if trial.is_listed or key not in self.open:
                self.open[key] = OpenError(trial, error, doubt, None if trial.is_listed else suspect.place)
            return False
        verdict = self._grounds.verdict(suspect)
        if verdict is None:
            declared = self._compilation.file.declared
            # No `assume` line rules out a value of the host's.
            remedy = remedies.RECORD if trial.build.group else remedies.of_mix(suspect.setting, declared)
            doubt = Doubt("not every build of this place fails, and the host may never pass this one", remedy)
            self.open[key] = OpenError(trial, error, doubt, suspect.setting, is_mix=True)
            return False
        self.verdicts.append(verdict)
        if verdict.build.when is not None:
            self._nogoods.add(error, verdict.build.when)
        return True
