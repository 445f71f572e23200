"""Compile builds, inventing what they lack.

The parser says which names come from outside and what each must be, and clang names the rest. Each gets
a stand-in. If an error then points at a stand-in or at a flag, others are tried, and one that gives fewer
errors is kept: hill climbing. What is found serves the kernel's later builds too.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from cl_lint.builds.planner import Build
from cl_lint.compiler import limits
from cl_lint.compiler.clang import Clang
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import IN_ANY_VERSION, Kind
from cl_lint.devices import optional
from cl_lint.devices.builtins import is_builtin
from cl_lint.proofs.options import macros_of
from cl_lint.solve.terms import TRUE, Evaluation
from cl_lint.trials import stand_ins
from cl_lint.trials.build_text import BuildText
from cl_lint.trials.command_maker import CommandMaker, Guesses, Prepared
from cl_lint.trials.program import Program
from cl_lint.trials.stand_ins import FILLER, StandIn
from cl_lint.trials.suspects import Suspects
from cl_lint.trials.trial import Trial

ENABLE_HALF = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"
VERSION_2: tuple[str, ...] = ("-cl-std=CL2.0",)
CPP: tuple[str, ...] = ("-cl-std=clc++",)
_TARGETS = (
    ("--target=amdgcn-amd-amdhsa",),
    ("--target=nvptx64-nvidia-nvcl", "-Xclang", "-cl-ext=+cl_khr_fp16"),
)
_ENABLES_HALF = re.compile(r"EXTENSION\s+cl_khr_fp16\s*:\s*enable")


class StandInSearch:
    """The search for one kernel, with its `guesses` so far and the error that led to each."""

    def __init__(
        self, program: Program, maker: CommandMaker, clang: Clang, predefined: Iterable[str]
    ) -> None:
        self._program = program
        self._maker = maker
        self._clang = clang
        self.guesses = Guesses({})
        self.causes: dict[object, Diagnostic] = {}
        self._in_vain: set[object] = set()  # the changes that were tried and did not help
        passed = maker.host.names
        known = {*program.macros, *predefined}
        written = (
            name for name in program.syntax.free if name not in known and program.syntax.mentions(name)
        )
        free = ((name, program.syntax.free[name]) for name in written)
        self._foreseen = {
            name: use.when for name, use in free if program.may_be_macro(name) or name in passed
        }

    def as_listed(self, builds: Sequence[Build]) -> list[Trial]:
        return self._compile([self._maker.as_listed(build) for build in builds])

    def varied(self, trial: Trial, others: Iterable[StandIn] = (), flags: tuple[str, ...] = ()) -> Trial:
        """The same build with some stand-ins or flags replaced."""
        guesses = self.guesses.with_revised([*trial.invented.values(), *others]).with_flags(flags)
        return self._compile(
            [self._maker.prepare(trial.as_planned, guesses, {*trial.invented, *trial.passed})]
        )[0]

    def suspects(self, trial: Trial, error: Diagnostic) -> Suspects:
        known = {*macros_of(trial.command.macros), *self._clang.predefined(trial.command.flags)}
        return Suspects(self._program, trial, error, known)

    def supplied(self, builds: Sequence[Build]) -> list[Trial]:
        """The builds with the best stand-ins that can be found. Those that lack only names go together."""
        needs = [self._foresee(build) for build in builds]
        trials = self._try(builds, needs)
        for _ in range(limits.STAND_IN_ROUNDS):
            lacking = [
                at
                for at, trial in enumerate(trials)
                if self._add_half(trial) or self._add_missing(trial, needs[at])
            ]
            again = self._try([builds[at] for at in lacking], [needs[at] for at in lacking])
            for at, trial in zip(lacking, again, strict=True):
                trials[at] = trial
        first = self.guesses
        return [self._repaired(trial, needed, first) for trial, needed in zip(trials, needs, strict=True)]

    def _foresee(self, build: Build) -> set[str]:
        """The names that the parser expects the build to miss. Each gets a stand-in."""
        truth, program = Evaluation(build.model).truth, self._program
        needed = {name for name, when in self._foreseen.items() if truth(when)}
        free = program.syntax.free
        earlier = (name for name in self.guesses.stand_ins if name in self.causes)
        needed.update(
            name
            for name in earlier
            if name not in free or (name not in program.macros and truth(free[name].when))
        )
        new = sorted(needed - self.guesses.stand_ins.keys())
        self.guesses = self.guesses.with_stand_ins(
            stand_ins.for_role(program, name, program.role(name) or FILLER) for name in new
        )
        return needed

    def _try(self, builds: Sequence[Build], needs: Sequence[set[str]]) -> list[Trial]:
        return self._compile(
            [self._maker.prepare(b, self.guesses, n) for b, n in zip(builds, needs, strict=True)]
        )

    def _compile(self, prepared: list[Prepared]) -> list[Trial]:
        trials = []
        outcomes = self._clang.check([each.command for each in prepared]) if prepared else []
        for (build, command, model, invented, passed), outcome in zip(prepared, outcomes, strict=True):
            text = BuildText(self._program, model)
            invented = {name: each for name, each in invented.items() if name not in text.macros}
            trials.append(
                Trial(build._replace(model=model), build.model, command, text, invented, passed, *outcome)
            )
        return trials

    def _repaired(self, trial: Trial, needed: set[str], tried: Guesses) -> Trial:
        """`tried` are the guesses that it was compiled with."""
        build = trial.as_planned
        if trial.errors and self.guesses is not tried:
            trial = self._try([build], [needed])[0]
        for _ in range(limits.STAND_IN_ROUNDS):
            # If the source's own declaration is missing, the mix of options is to blame.
            if not trial.errors or self._program.syntax.declares(trial.errors[0].undeclared):
                break
            if not (
                self._add_half(trial)
                or self._add_missing(trial, needed)
                or self._climb(trial, needed)
                or self._add_version(trial, needed)
            ):
                break
            trial = self._try([build], [needed])[0]
        return trial

    def _add_missing(self, trial: Trial, needed: set[str]) -> bool:
        """Whether a name that clang misses has led to new flags or stand-ins."""
        errors = [error for error in trial.errors if error.span]
        of_compilers = (
            e for e in errors if e.kind is Kind.OTHER_TARGET or _comes_with_a_version(e.undeclared)
        )
        if any(self._add_flags(trial, error, needed) for error in of_compilers):
            return True
        missing: dict[str, StandIn] = {}
        for error in errors:
            found = stand_ins.for_undeclared(self._program, trial.text, error)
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
        device = self._program.device
        is_lacking = "cl_khr_fp16" not in device.macros if device else trial.lacks_a_feature
        if error is None or self.guesses.preamble or is_lacking:
            return False
        is_hosts = "cl_khr_fp16" in self._program.file.host.extensions
        if not is_hosts and not any(
            _ENABLES_HALF.search(own.text) for each in trial.text.taken for own in each.own_text
        ):
            return False
        self.guesses = self.guesses._replace(preamble=ENABLE_HALF)
        self.causes.update({} if is_hosts else {ENABLE_HALF: error})
        return True

    def _add_version(self, trial: Trial, needed: set[str]) -> bool:
        """Whether another version accepts the code at the first error, if no stand-in is to blame."""
        for error in (error for error in trial.errors[:1] if error.span):
            is_hosts = error.undeclared or error.kind is Kind.BAD_NUMBER
            return not is_hosts and self._add_flags(trial, error, needed)
        return False

    def _add_flags(self, trial: Trial, error: Diagnostic, needed: set[str]) -> bool:
        """Whether a target or a version that the host may ask for does away with the error."""
        is_of_target = error.kind is Kind.OTHER_TARGET
        for flags in self._open(trial, _TARGETS) if is_of_target else self.versions(trial, error):
            if not self._may_try((flags, error.message)):
                continue
            guesses = self.guesses.with_flags(flags)
            (other,) = self._compile([self._maker.prepare(trial.as_planned, guesses, needed)])
            # A built-in or some assembly that is known at last may turn out to be misused.
            is_found = not other.fails_at(error, Kind.OTHER_TARGET) if is_of_target else error.undeclared
            is_found = is_found and not other.failure and not other.find(error) and flags != CPP
            if is_found or other.is_rid_of(trial, error):
                self.guesses = guesses
                self.causes.setdefault(flags, error)
                return True
            self._in_vain.add((flags, error.message))
        return False

    def versions(self, trial: Trial, error: Diagnostic) -> list[tuple[str, ...]]:
        """Those that may accept the code. A file is C++ for OpenCL only if its unguarded code needs that."""
        if error.kind in IN_ANY_VERSION:
            return []
        return self._open(trial, [VERSION_2, CPP] if trial.place(error) is TRUE else [VERSION_2])

    def _open(self, trial: Trial, choices: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
        """The flags that the build is yet to be tried with, unless somebody has stated what they choose."""
        stated = trial.command.flags if self._program.device else self._maker.given_flags(trial.build)
        given = {flag.partition("=")[0] for flag in stated}
        untried = (flags for flags in choices if flags[0] not in trial.command.flags)
        return [flags for flags in untried if flags[0].partition("=")[0] not in given]

    def _may_try(self, attempt: object) -> bool:
        """What has helped is free to be tried again, since another build may have needed something else."""
        return attempt not in self._in_vain and len(self._in_vain) < limits.STAND_IN_TRIALS

    def _climb(self, trial: Trial, needed: set[str]) -> bool:
        """Whether other stand-ins mend the first error that is no missing name."""
        error = next((error for error in trial.errors if not error.undeclared), None)
        if error is None or error.span is None:
            return False
        source, start, end = trial.text.statement(error.span)
        if not self._may_try(error.span):
            return False
        changes = list(islice(filter(None, self._changes(trial, error)), limits.TRIALS_AN_ERROR))
        options = [(self.guesses.with_revised(each), needed | {one.name for one in each}) for each in changes]
        for some in (options[:1], options[1:]):  # the first is mostly right
            results = self._compile([self._maker.prepare(trial.as_planned, *option) for option in some])
            for (guesses, names), result in zip(some, results, strict=True):
                left = (other.span for other in result.errors if other.span and not other.undeclared)
                is_mended = not any(span.source is source and start <= span.start <= end for span in left)
                if is_mended and not result.failure and _badness(result) < _badness(trial):
                    self.guesses = guesses
                    self.causes = dict.fromkeys(names - needed, error) | self.causes
                    needed |= names
                    return True
        self._in_vain.update([error.span] if changes else [])
        return False

    def _changes(self, trial: Trial, error: Diagnostic) -> Iterator[tuple[StandIn, ...]]:
        suspects = self.suspects(trial, error)
        any_text = suspects.may_be_any_text()
        for name in any_text if error.kind is not Kind.NO_MEMBER else ():
            if name not in trial.invented:
                yield from ((StandIn(name, text, FILLER),) for text in ("=", "(...)=", "(...)=__VA_ARGS__"))
        invented = [trial.invented[name] for name in any_text if name in trial.invented]
        yield from stand_ins.replacements(error, invented if error.is_syntax else suspects.stand_ins())


def _comes_with_a_version(name: str) -> bool:
    """Whether it is a built-in, and no vendor's."""
    return is_builtin(name) and not any(need.endswith("_") for need in optional.needs(name))


def _badness(trial: Trial) -> tuple[int, int, int]:
    """A syntax error hides others, so it weighs more."""
    errors = trial.errors
    return sum(e.kind is Kind.PREPROCESSOR for e in errors), sum(e.is_syntax for e in errors), len(errors)
