"""The doubts: reasons why an error of clang's may be no fault of the kernel's.

Where it can be, a doubt is an experiment. It stands only if clang says something else with another stand-in,
version or target. The first that stands speaks, so those that take no run of clang come first.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from cl_lint.builds.builds_file import Age
from cl_lint.builds.recorded import RECORD_AGAIN
from cl_lint.compiler.messages import Kind
from cl_lint.devices import features, optional
from cl_lint.devices.builtins import is_builtin
from cl_lint.drivers.device_compiler import DeviceCompiler
from cl_lint.finding import Remedy
from cl_lint.judge import remedies
from cl_lint.project.origins import EXTENSION, Supplier
from cl_lint.solve.terms import TRUE
from cl_lint.suspects.compile_error import CompileSuspect
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.flags import DEFAULT_TARGET
from cl_lint.trials.paths import declaring, in_statements
from cl_lint.trials.stand_ins import TYPE, StandIn, comes_with_a_type

_OTHER_LANGUAGE = re.compile(
    r"\b(template\s*<|namespace\s+\w*\s*[{;]|extern\s+(0|.C.)|constexpr\s+\w|typename\s+\w|(static|reinterpret)_cast\b"
    r"|class\s+\w+\s*[{:]|using\s+\w|__(device|global|shared|host)__\b|threadIdx\b|blockIdx\b)"
)
_HOLE = re.compile(r"[$@`]|\s\\\"|\w::\w|\[\[|\{\{|<%|%\w+%|\{%|[=(,\[]\s*%[\d.]*[a-z]\b|(^|[=(,\[])\s*<\w+>")
_NAMES_SHOWN = 20


class Doubt(NamedTuple):
    """Why an error is no finding, and what would settle it."""

    reason: str
    remedy: Remedy | None = None


OUTSIDE = Doubt("the error lies outside the project's files")
_FOR_A_TARGET = Doubt("it depends on the target", remedies.NAME_A_DEVICE)


class Doubts:
    """The doubts, for the errors of one program."""

    def __init__(self, compilation: Compilation) -> None:
        self._compilation = compilation
        self._file = compilation.file
        self._device = compilation.file.declared.settings.device

    def standing(self, suspect: CompileSuspect) -> Doubt | None:
        """The first doubt that stands. A listed build lacks nothing but the real compiler."""
        doubts: list[Callable[[CompileSuspect], Doubt | None]] = [self._of_missing_file, self._of_the_record]
        if not suspect.error.is_real:
            doubts += [self._of_options_left_out, self._of_the_real_compiler, self._of_vendor_extensions]
        if not suspect.trial.is_listed:
            doubts += [
                self._of_rejected_build,
                self._of_other_language,
                self._of_the_hosts_choice,
                self._of_the_hosts_declarations,
                self._of_stand_ins,
                self._of_the_recorded_text,
                self._of_defaults,
                self._of_other_fragments,
                self._of_version,
                self._of_guessed_target,
            ]
        return next(filter(None, (doubt(suspect) for doubt in doubts)), None)

    def _of_options_left_out(self, suspect: CompileSuspect) -> Doubt | None:
        """A listed build has options that clang may not be given."""
        seed = suspect.trial.build.seed
        if seed and seed.unknown and suspect.trial.is_listed:
            return Doubt(f"{seed.origin} has options that were left out: {' '.join(seed.unknown)}")
        return None

    def _of_missing_file(self, suspect: CompileSuspect) -> Doubt | None:
        """The host may pass a folder that has the file."""
        if suspect.error.kind is Kind.MISSING_FILE:
            return Doubt("the host may have that file", remedies.NAME_THE_FOLDER)
        return None

    def _of_the_real_compiler(self, suspect: CompileSuspect) -> Doubt | None:
        """The real compiler may have another target, other built-ins, or the lenience of an old version."""
        error, device = suspect.error, self._device
        if error.kind is Kind.OTHER_TARGET:
            if device is None:
                return _FOR_A_TARGET
            is_certain = device.has_own_target and not self._is_chosen(suspect)
            return None if is_certain else Doubt("it may be for another device")
        if error.kind is Kind.OLD_VERSION and device is None:
            return Doubt("compilers of that version were less strict")
        if not self._compilation.stand_ins.is_optional_builtin(error.undeclared):
            return None
        if device:
            return Doubt("this clang lacks it, but the device's compiler need not")
        return Doubt("the real compiler may have it", remedies.NAME_A_DEVICE)

    def _of_vendor_extensions(self, suspect: CompileSuspect) -> Doubt | None:
        """An extension or a compiler that clang does not know may bring the name, or more overloads."""
        trial, error, origins = suspect.trial, suspect.error, self._file.origins
        is_unknown = (
            bool(error.undeclared)
            and not self._file.syntax.declares(error.name)
            and not origins.is_sources(error.name)
        )
        if not is_unknown and (error.kind is not Kind.NO_OVERLOAD or trial.is_listed):
            return None
        around = [
            region for region in trial.text.taken if region.holds(suspect.span) and region.when is not TRUE
        ]
        if is_unknown or error.name.startswith(("atom", "sub_group", "work_group")):
            around = trial.text.taken
        names = {name for each in around for own in each.own_text for name in EXTENSION.findall(own.text)}
        if not is_unknown:
            tested = {
                var.name for each in around for var in each.when.variables() if var in trial.build.model
            }
            names.update(
                name for name in tested if is_builtin(name) and origins.origin(name) is Supplier.COMPILER
            )
        unknown = names - {"__OPENCL_VERSION__", *self._compilation.clang.predefined(trial.command.flags)}
        if not unknown or (is_unknown and (self._device or trial.lacks_a_feature)):
            return None
        return Doubt(f"the compiler that has {min(unknown)} may accept it", remedies.NAME_A_DEVICE)

    def _of_the_record(self, suspect: CompileSuspect) -> Doubt | None:
        """A driver has accepted this very build, or the host may no longer make it."""
        seed, name = suspect.trial.build.seed, suspect.error.undeclared
        if seed is None or seed.record is None:
            return None
        is_listed = suspect.trial.is_listed
        if is_listed and seed.record.age is Age.SAME and seed.record.was_built and self._device is None:
            return Doubt(f"the driver accepted the build at {seed.origin}", remedies.NAME_A_DEVICE)
        if seed.is_outdated and (
            is_listed or (name and self._file.origins.origin(name) is Supplier.FRAGMENT)
        ):
            return Doubt(f"the host has changed since {seed.origin} was recorded", RECORD_AGAIN)
        return None

    def _of_the_recorded_text(self, suspect: CompileSuspect) -> Doubt | None:
        """The host may make other text for this build than for the recorded one. No experiment varies it."""
        seed, error, text = suspect.trial.build.seed, suspect.error, suspect.trial.text
        if seed is None or seed.joined is None or error.is_syntax:
            return None
        near = [suspect.span, text.function(suspect.span)]
        names = {error.undeclared} if error.undeclared else text.expanded(text.names(near))
        if suspect.span.end == 0 or names & seed.made_names:
            return Doubt(f"the host's text at {seed.origin} may not suit this build", RECORD_AGAIN)
        return None

    def _of_defaults(self, suspect: CompileSuspect) -> Doubt | None:
        """A type is the kernel's default, and listed builds show that the host chooses others."""
        trial, error = suspect.trial, suspect.error
        if error.is_syntax or error.undeclared:
            return None
        passed = (
            name for build in self._compilation.planner.listed if build.seed for name in build.seed.macros
        )
        defaults = {
            name: StandIn(name, "", TYPE)
            for name in passed
            if name in trial.text.macros and self._file.syntax.typed_with(name)
        }
        return _supply([each.name for each in in_statements(self._file, trial, error, defaults)])

    def _of_rejected_build(self, suspect: CompileSuspect) -> Doubt | None:
        """The kernel's own assertion says that nobody should ask for this build."""
        if suspect.error.kind is Kind.REJECTED:
            return Doubt("the kernel rejects this build", remedies.RECORD)
        return None

    def _of_other_language(self, suspect: CompileSuspect) -> Doubt | None:
        """The code is C++ or CUDA, or has a hole that the host fills in."""
        text, statements = suspect.trial.text, suspect.trial.statements(suspect.error)
        names = text.expanded(text.names(statements))
        near = [
            *map(text.text, statements),
            *(macro.body for name in names for macro in text.macros.get(name, ())),
        ]
        words = _OTHER_LANGUAGE.finditer(" ".join([text.text(text.function(suspect.span)), *near]))
        if any(found[0] not in text.macros for found in words) or any(map(_HOLE.search, near)):
            return Doubt("this does not look like OpenCL C")
        return None

    def _of_the_hosts_choice(self, suspect: CompileSuspect) -> Doubt | None:
        """A host that asks whether a device has an extension chooses its options by the answer."""
        error, device, compiler = suspect.error, self._device, self._compilation.clang
        if device is None or not self._is_chosen(suspect):
            return None
        assert isinstance(compiler, DeviceCompiler)
        needs = optional.needs(error.undeclared)
        for name in sorted(features.KHRONOS.union(needs) - device.macros.keys()):
            if self._file.host.asks_for(name) and (
                name in needs or compiler.is_for_lack_of(name, suspect.trial.command, error)
            ):
                return Doubt("the host may keep this from the device", remedies.RECORD)
        return None

    def _is_chosen(self, suspect: CompileSuspect) -> bool:
        """Whether options that nobody has stated lead to an error."""
        trial, domains = suspect.trial, self._file.declared.domains
        names = (var.name for var in suspect.place.variables() if var.name not in domains)
        return not trial.is_listed and (trial.build.group is not None or not all(map(is_builtin, names)))

    def _of_the_hosts_declarations(self, suspect: CompileSuspect) -> Doubt | None:
        """The host may supply the missing name, or one of its macros may declare it."""
        file, trial, error, name = self._file, suspect.trial, suspect.error, suspect.error.undeclared
        is_settled = name and self._compilation.stand_ins.is_missing_for_good(trial.text, error)
        # A macro of the host's may declare a variable, but not what file scope or the compiler should.
        if is_settled and (file.origins.is_sources(name) or not file.syntax.declares(name)):
            return None
        names = declaring(file, trial, error)
        if name and not names and not is_settled:
            if not file.syntax.mentions(name):
                names = [each.name for each in in_statements(file, trial, error, trial.invented)] or [name]
            elif name in file.program.macros or file.origins.may_be_passed(name):
                names = [name]
        return _supply(names)

    def _of_stand_ins(self, suspect: CompileSuspect) -> Doubt | None:
        """Clang says something else when a name from outside is defined in another way."""
        if suspect.error.undeclared:
            return None
        outcome = self._compilation.experiments.with_other_stand_ins(suspect.trial, suspect.error)
        return _supply(list(outcome.implicated))

    def _of_other_fragments(self, suspect: CompileSuspect) -> Doubt | None:
        """The host may put other files before or around this one."""
        file, error, name = self._file, suspect.error, suspect.error.undeclared
        if name:
            is_the_compilers = comes_with_a_type(name) or (self._device and is_builtin(name))
            # What compiled before a change got its own names from no other file.
            is_own = file.before and any(
                each.syntax.declares(name) or name in each.program.macros for each in (file, file.before)
            )
            may_come = not (is_the_compilers or is_own)
        elif not file.syntax.has_kernel and not suspect.trial.text.is_in_function(suspect.span):
            return Doubt("the file may be meant for the inside of another")
        elif file.before:
            may_come = error.kind is Kind.NO_OVERLOAD and not error.is_miscounted and suspect.place is TRUE
        else:
            may_come = not error.is_syntax and suspect.place is TRUE
        if may_come and self._compilation.stand_ins.is_fragment:
            return Doubt("the host may put other files before this one", remedies.NAME_THE_PRELUDE)
        return None

    def _of_version(self, suspect: CompileSuspect) -> Doubt | None:
        """Another version of OpenCL C accepts the code, and nobody has said which one the host asks for."""
        flags = self._compilation.experiments.with_other_flags(suspect.trial, suspect.error)
        return Doubt("another version accepts it", remedies.of_version(flags)) if flags else None

    def _of_guessed_target(self, suspect: CompileSuspect) -> Doubt | None:
        """A target that was guessed for some other line's sake may lack what this line needs."""
        if any(flag.startswith("--target") for flag in suspect.trial.guesses.flags):
            usual = self._compilation.runner.with_flags(suspect.trial, (DEFAULT_TARGET,))
            if not usual.find(suspect.error) and not usual.fails_at(suspect.error, Kind.OTHER_TARGET):
                return _FOR_A_TARGET
        return None


def _supply(names: list[str]) -> Doubt | None:
    if not names:
        return None
    return Doubt(
        f"a stand-in or a missing macro may have caused that; supply {listed(names)}", remedies.SUPPLY
    )


def listed(names: list[str]) -> str:
    found = list(dict.fromkeys(names))
    more = len(found) - _NAMES_SHOWN
    return ", ".join(found[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
