"""Which errors were there before a change: the old revision is compiled under the very same command."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from functools import cache, cached_property

from cl_lint.builds.cover import covering
from cl_lint.compiler import limits
from cl_lint.compiler.clang import Clang, Outcome
from cl_lint.compiler.command import Command
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import DERAILING, Kind
from cl_lint.proofs.engine import Engine, Review
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond, holds
from cl_lint.trials.compilation import Compilation, clang_for
from cl_lint.trials.slice import same_bodies
from cl_lint.trials.trial import Trial


class OldRevision(ExitStack):
    """The compiler for a program as it was `before`. It is started only if a build has an error."""

    def __init__(self, before: Engine, review: Review, now: Compilation) -> None:
        super().__init__()
        self._before = before
        self._lines = review.lines
        self._now = now
        self._planned = cache(self._plan)  # a build may have hundreds of errors, and each asks
        self.has_other_options = review.has_other_options(now.file.syntax.mentions)

    @cached_property
    def _clang(self) -> Clang:
        return self.enter_context(
            closing(clang_for(self._before, same_bodies(self._before, self._now.slice.emptied)))
        )

    @cached_property
    def _own_compilation(self) -> Compilation:
        return self.enter_context(closing(Compilation(self._before)))

    def outcomes(self, trials: Iterable[Trial]) -> list[Outcome]:
        """What clang says of the old revision under each trial's command."""
        commands = [self._command(trial) for trial in trials]
        return self._clang.check(commands) if commands else []

    def fails_alike(self, trials: Sequence[Trial]) -> bool:
        """Whether the old revision has all that clang says of some trials, and as often."""
        outcomes = self._now.clang.check([trial.command for trial in trials])
        failing = [(trial, now) for trial, now in zip(trials, outcomes, strict=True) if now.errors]
        olds = self.outcomes(trial for trial, _ in failing)
        return all(_messages(now) <= _messages(old) for (_, now), old in zip(failing, olds, strict=True))

    def is_unsuited(self, trial: Trial) -> bool:
        """Whether a build has options that are only maybe passed, and did not compile with them before."""
        group = trial.build.group
        if group is None or group.tied:
            return False
        (old,) = self.outcomes([trial])
        return bool(old.errors or old.failure)

    def compiled(self, trial: Trial, error: Diagnostic) -> bool:
        """Whether the old revision accepted a trial's options, and clang read it without this error."""
        if self.is_unsuited(trial):
            return False
        (old,) = self.outcomes([trial])
        is_rejected = any(each.kind is Kind.REJECTED for each in old.errors)
        return _is_whole(old) and not is_rejected and not self._has(old.errors, error)

    def had(self, trial: Trial, error: Diagnostic) -> bool:
        """Whether an error was there before, or may have been where clang had lost its place."""
        (old,) = self.outcomes([trial])
        errors = old.errors
        if any(each.kind is Kind.REJECTED for each in errors):  # it lacked names on purpose
            errors = [each for each in errors if not each.undeclared]
        if not self._has(errors, error):
            is_changed = error.span is not None and self._now.file.is_changed(error.span)
            return not (_is_whole(old) or is_changed)
        if not self.has_other_options:
            return True
        own = self._under_own_options(trial, trial.place(error))
        return any(
            not _is_whole(Outcome(each.errors, each.failure)) or self._has(each.errors, error) for each in own
        )

    def _under_own_options(self, trial: Trial, place: Cond) -> list[Trial]:
        """The old revision's builds that stood where this one does, with its own settings and host."""
        old, now = self._own_compilation, self._now
        if trial.is_listed:
            return old.as_listed(old.planner.listed[: limits.LISTED_BUILDS])
        group = trial.build.group
        if group is None or now.planner.possible(logic.unless(now.host.when(group), place)) is not False:
            return self._planned(trial.build.wanted)
        if self._under_own_groups or not holds(place, {}):
            return self._under_own_groups
        return self._planned(place)

    @cached_property
    def _under_own_groups(self) -> list[Trial]:
        old = self._own_compilation
        groups = [*old.host.groups(tied=True), *old.host.groups(tied=False)]
        return old.trials(
            build._replace(group=each) for each, when in groups for build in covering(old.planner, [when])
        )

    def _plan(self, wanted: Cond) -> list[Trial]:
        old = self._own_compilation
        return old.trials([old.planner.build(wanted)])

    def _has(self, errors: list[Diagnostic], error: Diagnostic) -> bool:
        """Whether a build failed with the same words, for lack of the same name, or at the same place."""
        if error.undeclared and any(map(self._lacks_a_type, errors)):
            return True  # then no name of that type is declared either
        return any(
            (error.undeclared or error.message) == (old.undeclared or old.message)
            or (error.span and old.span and self._lines.comes_from(error.span, old.span))
            for old in errors
        )

    def _lacks_a_type(self, error: Diagnostic) -> bool:
        name, before = error.undeclared, self._before
        return error.kind is Kind.UNKNOWN_TYPE or name in before.program.macros or before.syntax.is_type(name)

    def _command(self, trial: Trial) -> Command:
        command, seed = trial.command, trial.build.seed
        if command.joined and seed and seed.record:
            command = command._replace(joined=seed.record.joined_in(self._before.context.files))
        forced = (path for path in command.includes if path not in self._now.file.program.prelude)
        folders = dict.fromkeys([*command.include_dirs, *self._before.declared.settings.include_dirs])
        return command._replace(
            includes=(*forced, *self._before.program.prelude), include_dirs=tuple(folders)
        )


def _messages(outcome: Outcome) -> Counter[str]:
    return Counter(error.message for error in outcome.errors)


def _is_whole(outcome: Outcome) -> bool:
    """Whether clang has read all of a build. If not, it may have said nothing of a fault."""
    is_derailed = any(error.kind in DERAILING for error in outcome.errors)
    return not (outcome.failure or is_derailed or len(outcome.errors) >= limits.ERRORS)
