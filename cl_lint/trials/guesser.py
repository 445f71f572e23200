"""Compile builds, inventing what they lack.

The parser says which names come from outside and what each must be, and clang names the rest. Each gets a
stand-in. If an experiment on the first error finds other stand-ins or flags that mend it, those are kept, and
serve the program's later builds too.
"""

import re
from collections.abc import Iterable, Sequence

from cl_lint.builds.planner import Build
from cl_lint.compiler import limits
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.devices import optional
from cl_lint.devices.builtins import is_builtin
from cl_lint.project.origins import is_capitalised
from cl_lint.proofs.engine import Engine
from cl_lint.solve.terms import Evaluation
from cl_lint.trials.experiments import Experiments
from cl_lint.trials.runner import Runner
from cl_lint.trials.stand_ins import FILLER, Guesses, StandIn, StandIns
from cl_lint.trials.trial import Trial

ENABLE_HALF = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"
_ENABLES_HALF = re.compile(r"EXTENSION\s+cl_khr_fp16\s*:\s*enable")


class Guesser:
    """The `guesses` for one program so far. `causes` has the error that led to each name, flag or pragma."""

    def __init__(
        self,
        file: Engine,
        stand_ins: StandIns,
        runner: Runner,
        experiments: Experiments,
        predefined: Iterable[str],
    ) -> None:
        self._file = file
        self._stand_ins = stand_ins
        self._runner = runner
        self._experiments = experiments
        self.guesses = Guesses({})
        self.causes: dict[object, Diagnostic] = {}
        self._unmended: set[object] = set()
        known = {*file.program.macros, *predefined}
        self._foreseen = {
            name: use.when
            for name, use in file.syntax.free.items()
            if name not in known and file.syntax.mentions(name)
            if name in runner.host.names or (is_capitalised(name) and file.origins.may_be_passed(name))
        }

    def supplied(self, builds: Sequence[Build]) -> list[Trial]:
        """The builds with the best stand-ins that can be found. Those that lack only names go together."""
        needs = [self._foresee(build) for build in builds]
        trials = self._try(builds, needs)
        lacking = list(range(len(trials)))
        for _ in range(limits.STAND_IN_ROUNDS):
            lacking = [at for at in lacking if self._add_missing(trials[at], needs[at])]
            again = self._try([builds[at] for at in lacking], [needs[at] for at in lacking])
            for at, trial in zip(lacking, again, strict=True):
                trials[at] = trial
        return [self._mended(trial, needed) for trial, needed in zip(trials, needs, strict=True)]

    def _foresee(self, build: Build) -> set[str]:
        """The names that the parser expects a build to miss. Each gets a stand-in."""
        truth, free = Evaluation(build.model).truth, self._file.syntax.free
        needed = {name for name, when in self._foreseen.items() if truth(when)}
        for name in self.guesses.stand_ins.keys() & self.causes.keys():
            if name not in free or (name not in self._file.program.macros and truth(free[name].when)):
                needed.add(name)
        needed.difference_update(build.seed.macros if build.seed else ())
        new = sorted(needed - self.guesses.stand_ins.keys())
        self.guesses = self.guesses.with_stand_ins(
            self._stand_ins.for_role(name, self._stand_ins.role(name) or FILLER) for name in new
        )
        return needed

    def _try(self, builds: Sequence[Build], needs: Sequence[set[str]]) -> list[Trial]:
        prepare = self._runner.maker.prepare
        return self._runner.run(
            [prepare(build, self.guesses, needed) for build, needed in zip(builds, needs, strict=True)]
        )

    def _mended(self, trial: Trial, needed: set[str]) -> Trial:
        for _ in range(limits.STAND_IN_ROUNDS):
            if not trial.errors:
                break
            # Another build may have led to better guesses in the meantime.
            if trial.guesses is self.guesses and not (
                self._add_missing(trial, needed) or self._mend(trial, needed)
            ):
                break
            (trial,) = self._try([trial.as_planned], [needed])
        return trial

    def _add_missing(self, trial: Trial, needed: set[str]) -> bool:
        """Whether what clang misses has led to a new pragma, flag or stand-in."""
        errors = [error for error in trial.errors if error.span]
        of_compilers = (
            error for error in errors if error.kind is Kind.OTHER_TARGET or _comes_with_a_version(error)
        )
        if self._add_half(trial) or any(self._add_flags(trial, error) for error in of_compilers):
            return True
        missing: dict[str, StandIn] = {}
        for error in errors:
            found = self._stand_ins.for_undeclared(trial.text, error)
            if found and found.name not in needed and found.name not in trial.invented | trial.passed:
                missing.setdefault(found.name, self.guesses.stand_ins.get(found.name, found))
                self.causes.setdefault(found.name, error)
        if missing:
            needed.update(missing)
            self.guesses = self.guesses.with_stand_ins(missing.values())
        return bool(missing)

    def _add_half(self, trial: Trial) -> bool:
        """Enable `half` from the start, if the host's text or a later line does."""
        error = next((error for error in trial.errors if error.kind is Kind.NEEDS_HALF), None)
        device = self._file.declared.settings.device
        is_lacking = "cl_khr_fp16" not in device.features if device else trial.lacks_a_feature
        if error is None or self.guesses.preamble or is_lacking:
            return False
        if "cl_khr_fp16" not in self._file.host.extensions:
            if not any(_ENABLES_HALF.search(own.text) for each in trial.text.taken for own in each.own_text):
                return False
            self.causes[ENABLE_HALF] = error
        self.guesses = self.guesses._replace(preamble=ENABLE_HALF)
        return True

    def _mend(self, trial: Trial, needed: set[str]) -> bool:
        """Whether other stand-ins or flags mend the first error that is no missing name."""
        first = trial.errors[0]
        # If the source's own declaration is missing, the mix of options is to blame.
        if (
            first.undeclared and self._file.origins.is_sources(first.undeclared)
        ) or self._file.syntax.declares(first.undeclared):
            return False
        error = next((error for error in trial.errors if error.span and not error.undeclared), None)
        if error is None or not self._may_try((error.span, error.gist)):
            return False
        if mend := self._experiments.with_other_stand_ins(trial, error).mend:
            self.guesses = self.guesses.with_revised(mend)
            for each in mend:
                if each.name not in needed:
                    self.causes.setdefault(each.name, error)
                    needed.add(each.name)
            return True
        if error is first and error.kind is not Kind.BAD_NUMBER and self._add_flags(trial, error):
            return True
        self._unmended.add((error.span, error.gist))
        return False

    def _add_flags(self, trial: Trial, error: Diagnostic) -> bool:
        if not self._may_try(error.message):
            return False
        flags = self._experiments.with_other_flags(trial, error)
        if flags:
            self.guesses = self.guesses.with_flags(flags)
            self.causes.setdefault(flags, error)
        elif error.undeclared or error.kind is Kind.OTHER_TARGET:
            self._unmended.add(error.message)
        return bool(flags)

    def _may_try(self, attempt: object) -> bool:
        """What has helped is free to be tried again, since another build may have needed something else."""
        return attempt not in self._unmended and len(self._unmended) < limits.UNMENDED_ERRORS


def _comes_with_a_version(error: Diagnostic) -> bool:
    """Whether an error misses a built-in that is no vendor's."""
    name = error.undeclared
    return is_builtin(name) and not any(need.endswith("_") for need in optional.needs(name))
