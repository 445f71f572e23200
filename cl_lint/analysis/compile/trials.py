"""Compile builds, inventing what they lack.

The search is driven by clang's errors. Each name that it misses gets a stand-in, and the build is compiled
again. If an error then points at a stand-in or at a flag, others are tried, and one that gives fewer errors
is kept: hill climbing. What is found serves the kernel's later builds too.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from cl_lint.analysis.builds.planner import Build
from cl_lint.analysis.compile import limits, repairs, stand_ins
from cl_lint.analysis.compile.clang import Clang, Command
from cl_lint.analysis.compile.commands import CommandMaker, Prepared, Supplies
from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.macro_powers import misreads_arguments
from cl_lint.analysis.compile.program import BuildText, ProgramText, touch
from cl_lint.analysis.compile.roles import Role, is_surely_declared, role_of
from cl_lint.analysis.compile.stand_ins import StandIn
from cl_lint.analysis.compile.taint import culprits
from cl_lint.analysis.compile.unplaced import unplaced_words
from cl_lint.analysis.options import macros_of
from cl_lint.solve.terms import TRUE, Model
from cl_lint.source import tokens
from cl_lint.source.file import Span

ENABLE_HALF = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"
_ENABLES_HALF = re.compile(r"EXTENSION\s+cl_khr_fp16\s*:\s*enable")
_NEEDS_HALF = re.compile(r"half.*is not allowed|cl_khr_fp16")
_OTHER_SIZES = re.compile(r"(\s*,\s*\w+){1,2}\s*\)")


class Trial(NamedTuple):
    """A build as it was compiled. `failure` says why clang did not judge it, if it did not."""

    build: Build
    planned: Model  # the build's values before stand-ins joined them
    command: Command
    text: BuildText
    invented: dict[str, StandIn]
    errors: list[Diagnostic]
    failure: str

    @property
    def is_clean(self) -> bool:
        return not self.errors and not self.failure

    @property
    def lacks_a_type(self) -> bool:
        """Whether it is for a device without `half` or `double`."""
        return any(flag.startswith("-cl-ext=-") for flag in self.command.flags)

    @property
    def as_planned(self) -> Build:
        return self.build._replace(model=self.planned)

    def find(self, error: Diagnostic) -> Diagnostic | None:
        """Its own error at the same place and of the same sort."""
        return next((own for own in self.errors if own.span == error.span and own.gist == error.gist), None)


class Workshop:
    """The maker of one kernel's trials, with what it has invented so far."""

    def __init__(self, program: ProgramText, maker: CommandMaker, clang: Clang) -> None:
        self._program = program
        self._maker = maker
        self._clang = clang
        self.supplies = Supplies({})
        self.first_missed: dict[object, Diagnostic] = {}  # the error that led to each stand-in, or to flags
        self._in_vain: set[object] = set()  # the changes that were tried and did not help

    def look_ahead(self, builds: Iterable[Build], as_listed: bool) -> None:
        maker = self._maker
        self._clang.start(
            (maker.as_listed(build) if as_listed else maker.prepare(build, self.supplies, set())).command
            for build in builds
        )

    def as_listed(self, build: Build) -> Trial:
        return self._compile(build, self._maker.as_listed(build))

    def with_others(self, trial: Trial, others: Iterable[StandIn]) -> Trial:
        """The same build with some stand-ins replaced."""
        supplies = self.supplies.with_stand_ins([*trial.invented.values(), *others])
        return self._compile(
            trial.as_planned, self._maker.prepare(trial.as_planned, supplies, set(trial.invented))
        )

    def supplied(self, build: Build) -> Trial:
        """The build with the best stand-ins that can be found for it."""
        needed: set[str] = set()
        trial = self._try(build, self.supplies, needed)
        for _ in range(limits.STAND_IN_ROUNDS):
            better = (
                self._with_half(trial, needed)
                or self._with_flags(trial, needed)
                or self._with_missing(trial, needed)
                or self._climb(trial, needed)
            )
            if better is None:
                break
            trial = better
        return trial

    def _try(self, build: Build, supplies: Supplies, needed: set[str]) -> Trial:
        return self._compile(build, self._maker.prepare(build, supplies, needed))

    def _compile(self, build: Build, prepared: Prepared) -> Trial:
        command, model, invented = prepared
        text = BuildText(self._program, model)
        invented = {name: each for name, each in invented.items() if name not in text.macros}
        return Trial(
            build._replace(model=model), build.model, command, text, invented, *self._clang.check(command)
        )

    def _with_missing(self, trial: Trial, needed: set[str]) -> Trial | None:
        missing: dict[str, StandIn] = {}
        for error in trial.errors:
            for name in self._missed(error):
                found = stand_ins.for_undeclared(
                    self._program, trial.text, name, error.message.startswith("unknown type")
                )
                if found and found.name not in needed and found.name not in trial.invented:
                    missing.setdefault(found.name, self.supplies.stand_ins.get(found.name, found))
                    self.first_missed.setdefault(found.name, error)
        if not missing:
            return None
        needed.update(missing)
        self.supplies = self.supplies.with_stand_ins(missing.values())
        return self._try(trial.as_planned, self.supplies, needed)

    def _missed(self, error: Diagnostic) -> list[str]:
        """The name that clang misses. Of a work-group's three sizes, it names only one at a time."""
        if error.undeclared is None or error.span is None:
            return []
        sizes = _OTHER_SIZES.match(error.span.source.code, error.span.end)
        is_size = sizes and "work_group_size" in error.span.source.logical_line(error.span.start).text
        others = tokens.names(sizes[0]) if sizes and is_size else []
        return [error.undeclared, *(name for name in others if name not in self._program.macros)]

    def _with_half(self, trial: Trial, needed: set[str]) -> Trial | None:
        """With `half` enabled from the start, if the code seems to count on its host or driver for that."""
        error = next((error for error in trial.errors if _NEEDS_HALF.search(error.message)), None)
        if error is None or error.span is None or self.supplies.preamble or trial.lacks_a_type:
            return None
        if any(_ENABLES_HALF.search(own.text) for region in trial.text.taken for own in region.own_text):
            is_taken_for_granted = True  # it is enabled, only too late
        else:
            region = trial.text.region_at(error.span)
            is_part = self.supplies.has_lower_case_types or not self._program.has_kernel_function
            is_taken_for_granted = not self._program.mentions("cl_khr_fp16") and (
                is_part or region is None or region.when is TRUE
            )
        if not is_taken_for_granted:
            return None
        self.supplies = self.supplies._replace(preamble=ENABLE_HALF)
        self.first_missed[ENABLE_HALF] = error
        return self._try(trial.as_planned, self.supplies, needed)

    def _with_flags(self, trial: Trial, needed: set[str]) -> Trial | None:
        given = {flag.partition("=")[0] for flag in self._maker.given_flags(trial.build)}
        for error in trial.errors:
            for flags in repairs.flags_for(error):
                is_settled = flags[0].partition("=")[0] in given or flags[0] in trial.command.flags
                if is_settled or not self._may_try((flags, error.gist)):
                    continue
                supplies = self.supplies.with_flags(flags)
                other = self._try(trial.as_planned, supplies, needed)
                if not other.failure and not other.find(error) and len(other.errors) <= len(trial.errors):
                    self.supplies = supplies
                    self.first_missed.setdefault(flags, error)
                    return other
                self._in_vain.add((flags, error.gist))
        return None

    def _may_try(self, attempt: object) -> bool:
        """What has helped is free to be tried again, since another build may have needed something else."""
        return attempt not in self._in_vain and len(self._in_vain) < limits.STAND_IN_TRIALS

    def _climb(self, trial: Trial, needed: set[str]) -> Trial | None:
        """With other stand-ins that mend the first error, other than a missing name."""
        error = next((error for error in trial.errors if not error.undeclared), None)
        if error is None or error.span is None:
            return None
        statement = trial.text.statement(error.span)
        untried = (repair for repair in self._repairs(trial, error) if self._may_try((repair, error.span)))
        for repair in islice(filter(None, untried), limits.TRIALS_AN_ERROR):
            names = {each.name for each in repair}
            supplies = self.supplies.with_stand_ins(repair)
            result = self._try(trial.as_planned, supplies, needed | names)
            is_mended = not any(
                left.span and not left.undeclared and touch(left.span, statement) for left in result.errors
            )
            if is_mended and not result.failure and _badness(result) < _badness(trial):
                self.supplies = supplies
                self.first_missed = dict.fromkeys(names, error) | self.first_missed
                needed |= names
                return result
            self._in_vain.add((repair, error.span))
        return None

    def _repairs(self, trial: Trial, error: Diagnostic) -> Iterator[repairs.Repair]:
        for word in self.unplaced(trial, error):
            if stand_ins.looks_like_macro(word) or word.startswith("__"):
                is_call = role_of(self._program, word) is Role.FUNCTION
                texts = ("(...)=", "(...)=__VA_ARGS__") if is_call else ("=",)
                yield from ((StandIn(word, text, Role.FILLER),) for text in texts)
        suspects = culprits(self._program, trial.text, trial.invented, error)
        for each in suspects:
            if misreads_arguments(self._program, trial.text, error, each):
                yield from zip(each.others)
        yield from repairs.other_stand_ins(error, suspects)

    def predefined(self, trial: Trial) -> dict[str, str]:
        return self._clang.predefined(trial.command.flags)

    def unplaced(self, trial: Trial, error: Diagnostic) -> list[str]:
        """The words that may have caused the error by being macros that nothing has defined."""
        known = {*macros_of(trial.command.macros), *self.predefined(trial)}
        return unplaced_words(self._program, trial.text, error, known)

    def undefined_parts(self, trial: Trial, spans: list[Span]) -> list[str]:
        """The words that a token pasted there may hold only because nothing has defined them."""
        known = {*macros_of(trial.command.macros), *self.predefined(trial), *trial.text.macros}
        names = trial.text.expanded(trial.text.names(spans)) - known
        return sorted(
            name
            for name in names
            if stand_ins.looks_like_macro(name) and not is_surely_declared(self._program, name)
        )


def _badness(trial: Trial) -> tuple[int, int, int]:
    """A syntax error hides others, so it weighs more."""
    kinds = [error.kind for error in trial.errors]
    return kinds.count(ErrorKind.PREPROCESSOR), kinds.count(ErrorKind.SYNTAX), len(kinds)
