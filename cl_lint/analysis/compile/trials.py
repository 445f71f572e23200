"""Compile builds, inventing what they lack.

The search is driven by clang's errors. Each name that it misses gets a stand-in, and the build is compiled
again. If an error then points at a stand-in or at a flag, others are tried, and one that gives fewer errors
is kept: hill climbing. What is found serves the kernel's later builds too.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from cl_lint.analysis.builds.planner import Build
from cl_lint.analysis.compile import limits, stand_ins
from cl_lint.analysis.compile.clang import Clang, Command
from cl_lint.analysis.compile.commands import CommandMaker, Prepared, Supplies
from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.program import BuildText, Program, touch
from cl_lint.analysis.compile.roles import Role, role_of
from cl_lint.analysis.compile.stand_ins import StandIn
from cl_lint.analysis.compile.taint import culprits
from cl_lint.analysis.compile.unplaced import unplaced_words
from cl_lint.analysis.options import macros_of
from cl_lint.solve.terms import Model
from cl_lint.source import tokens

VERSION_2 = ("-cl-std=CL2.0",)
_WHOLE_HEADER = (
    "-cl-no-stdinc",
    "-Xclang",
    "-finclude-default-header",
)  # slow, but it has vendors' functions
_AMD = ("--target=amdgcn-amd-amdhsa", "-nogpulib")
_NVIDIA = ("--target=nvptx64-nvidia-nvcl",)
_NEEDS_VERSION_2 = re.compile(
    r"address space|program scope|OpenCL C version|blocks support|read_write"
    r"|'(work_group_|sub_group_|get_sub_group"
    r"|get_\w*num_sub_groups|get_max_sub_group|atomic_|memory_(order|scope)|to_(global|local|private)|pipe|queue_t"
    r"|get_\w+_linear_id|get_enqueued|enqueue_|ndrange|clk_event|ctz|generic|__generic|ATOMIC_|CLK_IMAGE_MEM)"
)
_BAD_NUMBER = re.compile(
    r"negative|zero|excess elements|duplicate case|constant|range|too large|positive|power of"
)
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
    def as_planned(self) -> Build:
        return self.build._replace(model=self.planned)

    def find(self, error: Diagnostic) -> Diagnostic | None:
        """Its own error at the same place and of the same sort."""
        return next((own for own in self.errors if own.span == error.span and own.gist == error.gist), None)


class Workshop:
    """The maker of one kernel's trials, with what it has invented so far."""

    def __init__(self, program: Program, maker: CommandMaker, clang: Clang) -> None:
        self._program = program
        self._maker = maker
        self._clang = clang
        self.supplies = Supplies({})
        self.first_missed: dict[object, Diagnostic] = {}  # the error that led to each stand-in, or to flags
        self._tried: set[object] = set()
        self._trials_left = limits.STAND_IN_TRIALS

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
                self._with_flags(trial, needed)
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

    def _with_flags(self, trial: Trial, needed: set[str]) -> Trial | None:
        given = self._maker.given_flags(trial.build)
        for error in trial.errors if len(trial.errors) < limits.ERRORS else ():
            for flags in _flags_for(error):
                is_chosen = any(
                    flag.startswith(flags[0].partition("=")[0]) for flag in (*given, *trial.command.flags[1:])
                )
                if is_chosen or (flags, error.gist) in self._tried or self._trials_left <= 0:
                    continue
                self._tried.add((flags, error.gist))
                self._trials_left -= 1
                supplies = self.supplies._replace(flags=self.supplies.flags + flags)
                other = self._try(trial.as_planned, supplies, needed)
                if not other.failure and not other.find(error) and len(other.errors) <= len(trial.errors):
                    self.supplies = supplies
                    self.first_missed[flags] = error
                    return other
        return None

    def _climb(self, trial: Trial, needed: set[str]) -> Trial | None:
        error = next((error for error in trial.errors if not error.undeclared), None)
        if error is None or error.span is None:
            return None
        statement = trial.text.statement(error.span)
        for other in islice(self._alternatives(trial, error), limits.TRIALS_AN_ERROR):
            if (other, error.span) in self._tried or self._trials_left <= 0:
                continue
            self._tried.add((other, error.span))
            self._trials_left -= 1
            supplies = self.supplies.with_stand_ins([other])
            result = self._try(trial.as_planned, supplies, needed | {other.name})
            is_mended = not any(
                left.span and not left.undeclared and touch(left.span, statement) for left in result.errors
            )
            if is_mended and not result.failure and _badness(result) < _badness(trial):
                self.supplies = supplies
                self.first_missed.setdefault(other.name, error)
                needed.add(other.name)
                return result
        return None

    def _alternatives(self, trial: Trial, error: Diagnostic) -> Iterator[StandIn]:
        for word in self.unplaced(trial, error):
            if stand_ins.looks_like_macro(word) or word.startswith("__"):
                is_call = role_of(self._program, word) is Role.FUNCTION
                yield StandIn(word, "(...)=" if is_call else "=", Role.FILLER)
        suspects = culprits(self._program, trial.text, trial.invented, error)
        if error.kind is ErrorKind.SEMANTIC:
            is_about_numbers = _BAD_NUMBER.search(error.message) is not None
            choices = [
                each.others
                for each in suspects
                if (each.role is Role.VALUE) == is_about_numbers or not each.role
            ]
            yield from filter(None, chain(*zip_longest(*choices)))
            return
        for suspect in suspects:
            if suspect.role is Role.TYPE:
                yield suspect._replace(text="=", role=Role.FILLER)
            elif suspect.role is None or (
                suspect.role is Role.FUNCTION and error.message == "expected expression"
            ):
                yield from suspect.others

    def predefined(self, trial: Trial) -> dict[str, str]:
        return self._clang.predefined(trial.command.flags)

    def unplaced(self, trial: Trial, error: Diagnostic) -> list[str]:
        """The words that may have caused the error by being macros that nothing has defined."""
        assert error.span is not None
        if error.kind is not ErrorKind.SYNTAX and trial.text.is_in_body(error.span):
            return []
        known = {*macros_of(trial.command.macros), *self.predefined(trial)}
        return unplaced_words(self._program, trial.text, error, known)


def _flags_for(error: Diagnostic) -> list[tuple[str, ...]]:
    """Flags that the host may pass, and that would explain the error."""
    name = error.undeclared or ""
    if error.kind is ErrorKind.ASSEMBLY:
        return [_AMD, _NVIDIA]
    if name.startswith(("intel_", "amd_")):
        return [_WHOLE_HEADER]
    return [VERSION_2] if _NEEDS_VERSION_2.search(error.message) else []


def _badness(trial: Trial) -> tuple[int, int, int]:
    """A syntax error hides others, so it weighs more."""
    kinds = [error.kind for error in trial.errors]
    return kinds.count(ErrorKind.PREPROCESSOR), kinds.count(ErrorKind.SYNTAX), len(kinds)
