"""Reasons why an error of clang's may be no fault of the kernel's."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cl_lint.compiler.clang import Clang
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.devices import opencl, optional
from cl_lint.devices.builtins import is_builtin
from cl_lint.settings.write import setting
from cl_lint.solve.terms import TRUE
from cl_lint.source.file import Span
from cl_lint.trials.flags import DEFAULT_TARGET
from cl_lint.trials.program import Program
from cl_lint.trials.search import StandInSearch
from cl_lint.trials.stand_ins import (
    FILLER,
    TYPE,
    VALUE,
    StandIn,
    comes_with_a_type,
    is_pasted_from_given,
)
from cl_lint.trials.trial import Trial

_OTHER_LANGUAGE = re.compile(
    r"\b(template\s*<|namespace\s+\w*\s*[{;]|extern\s+(0|.C.)|constexpr\s+\w|typename\s+\w|(static|reinterpret)_cast\b"
    r"|class\s+\w+\s*[{:]|using\s+\w|__(device|global|shared|host)__\b|threadIdx\b|blockIdx\b)"
)
_PLACEHOLDER = re.compile(r"[$@`]|\s\\\"|\w::\w|\[\[|\{\{|<%|%\w+%|\{%|[=(,\[]\s*%[\d.]*[a-z]\b")
_EXTENSION = re.compile(r"EXTENSION\s+(cl\w+)")


class Doubt(NamedTuple):
    """Why an error is no finding, and what would settle it: some `macros`, or a setting to `paste`."""

    reason: str
    macros: tuple[str, ...] = ()
    paste: str = ""


_TYPES = {"double": "cl_khr_fp64", "half": "cl_khr_fp16"}
_BUILDS = 'builds = "builds.txt"'
NEEDS_PRELUDE = Doubt("name the files that the host puts before this one", (), 'prelude = ["common.cl"]')
_WHATEVER_THE_OPTIONS = {
    Kind.MISSING_FILE: Doubt("name the folder of the missing file", (), 'include-dirs = ["include"]'),
    Kind.OTHER_TARGET: Doubt("it depends on the target, so name a device", (), 'devices = ["amd"]'),
    Kind.OLD_VERSION: Doubt("compilers of that version were less strict"),
}


class Doubts:
    """The tests of whether an error could come from what was invented, or from what the host adds."""

    def __init__(self, program: Program, search: StandInSearch, clang: Clang) -> None:
        self._program = program
        self._search = search
        self._clang = clang

    def of_compiler(self, trial: Trial, error: Diagnostic) -> Doubt | None:
        """What a listed build leaves open: it has all that the host passes, but not the real compiler."""
        if error.span is None:
            return Doubt("the error lies outside the project's files")
        device = self._program.device
        if device and error.kind is Kind.OTHER_TARGET:
            is_certain = device.has_own_target and not self._is_chosen(trial, error)
            return None if is_certain else Doubt("it may be for another device")
        if error.kind in _WHATEVER_THE_OPTIONS and not (error.kind is Kind.OLD_VERSION and device):
            return _WHATEVER_THE_OPTIONS[error.kind]
        if self._program.is_optional_builtin(error.undeclared):
            if device:
                return Doubt("this clang lacks it, but the device's compiler need not")
            return Doubt("the real compiler may have it, so name its device", (), 'devices = ["device.json"]')
        return None

    def of(self, trial: Trial, error: Diagnostic) -> Doubt | None:
        """Why an error of a covering build is no finding, and what to supply."""
        return next(self.all_of(trial, error), None)

    def all_of(self, trial: Trial, error: Diagnostic) -> Iterator[Doubt]:
        """Each such reason. The later ones take more runs of clang."""
        if doubt := self.of_compiler(trial, error):
            yield doubt
        elif error.kind is Kind.REJECTED:
            yield Doubt("the kernel rejects this build, so list a real one", (), _BUILDS)
        elif error.span and self._is_other_language(trial, error, error.span):
            yield Doubt("this does not look like OpenCL C")
        else:
            tests = self._of_device, self.of_stand_ins, self._of_context, self._of_version, self._of_target
            yield from filter(None, (test(trial, error) for test in tests))

    def _of_device(self, trial: Trial, error: Diagnostic) -> Doubt | None:
        """A host that asks whether a device has an extension chooses its options by the answer."""
        device = self._program.device
        if device is None or not self._is_chosen(trial, error):
            return None
        types = [name for word, name in _TYPES.items() if re.search(rf"\b{word}\d*\b", error.message)]
        for name in (*types, *optional.needs(error.undeclared)):
            if name not in device.macros and self._program.file.host.asks_for(name):
                return Doubt("the host may keep this from the device, so list a real build", (), _BUILDS)
        return None

    def _is_chosen(self, trial: Trial, error: Diagnostic) -> bool:
        """Whether options that nobody has stated lead to the error."""
        domains = self._program.file.declared.domains
        names = (var.name for var in trial.place(error).variables() if var.name not in domains)
        is_optional = trial.build.group is not None or not all(map(opencl.compiler_may_define, names))
        return is_optional and not (trial.build.seed and trial.build.wanted is TRUE)

    def of_stand_ins(self, trial: Trial, error: Diagnostic) -> Doubt | None:
        """That the real text of one of the host's macros may make the code valid."""
        program, suspects, name = self._program, self._search.suspects(trial, error), error.undeclared
        macros = suspects.may_be_any_text()
        is_lacking = program.device and is_builtin(name) and not program.syntax.declares(name)
        if name and (is_lacking or is_pasted_from_given(program, trial.text, error)):
            return None
        if name and not macros and not comes_with_a_type(name):
            if not program.syntax.mentions(name):
                macros = [each.name for each in suspects.stand_ins()] or [name]
            elif name in program.macros or program.may_be_macro(name) or program.is_hosts(name):
                macros = [name]
        elif not macros and not name and not error.is_syntax:
            macros = [each.name for each in self._not_cleared(trial, error, suspects.stand_ins())]
        return _supply(macros) if macros else None

    def _not_cleared(self, trial: Trial, error: Diagnostic, suspects: list[StandIn]) -> list[StandIn]:
        """The stand-ins that can cause an error of this kind, and that a contrast does not clear."""
        spells_its_types = error.kind in (Kind.TYPE_CLASH, Kind.NO_MEMBER)
        suspects = [each for each in suspects if not (spells_its_types and self._is_qualifier(error, each))]
        opaque = [each for each in suspects if each.is_opaque or each.role not in (TYPE, VALUE)]
        if opaque or error.kind is Kind.PLACEMENT:
            return opaque
        if error.is_miscounted:  # a macro may stand for several arguments
            return [each for each in suspects if each.role is VALUE]
        if suspects and not spells_its_types:  # a contrast would not show their part in it
            return suspects
        # Any type is contrasted, since a macro can declare a name in a way that the parser does not follow.
        varied = suspects or [each for each in trial.invented.values() if each.role is TYPE]
        same = self._search.varied(trial, [each.contrast for each in varied]).find(error) if varied else error
        return [] if same and same.message == error.message else varied

    def _is_qualifier(self, error: Diagnostic, stand_in: StandIn) -> bool:
        """No qualifier gives a struct a member, and a function's has no bearing on types."""
        syntax = self._program.syntax
        typed = syntax.typed_with(stand_in.name) if stand_in.role is FILLER else set()
        functions = {function.name for function in syntax.functions}
        return stand_in.role is FILLER and (error.kind is Kind.NO_MEMBER or set() < typed <= functions)

    def _of_context(self, trial: Trial, error: Diagnostic) -> Doubt | None:
        program, span = self._program, error.span
        assert span is not None
        if error.undeclared:
            is_lacking = comes_with_a_type(error.name) or (program.device and is_builtin(error.name))
            return NEEDS_PRELUDE if program.is_fragment and not is_lacking else None
        if error.kind is Kind.NO_OVERLOAD and self._needs_vendor(trial, error, span):
            return Doubt("the vendor's compiler may have more overloads")
        if not program.syntax.has_kernel and not trial.text.is_in_function(span):
            return Doubt("the file may be meant for the inside of another")
        if program.is_fragment and not error.is_syntax and trial.place(error) is TRUE:
            return NEEDS_PRELUDE
        return None

    def _of_version(self, trial: Trial, error: Diagnostic) -> Doubt | None:
        for flags in self._search.versions(trial, error):
            other = self._search.varied(trial, flags=flags)
            if other.is_rid_of(trial, error):
                return Doubt(
                    "another version accepts it, so name the host's", (), setting("compile-flags", flags)
                )
        return None

    def _of_target(self, trial: Trial, error: Diagnostic) -> Doubt | None:
        """One that was guessed for some other line's sake may lack what this line needs."""
        if any(flag.startswith("--target") for flag in self._search.guesses.flags):
            usual = self._search.varied(trial, flags=(DEFAULT_TARGET,))
            if not usual.find(error) and not usual.fails_at(error, Kind.OTHER_TARGET):
                return _WHATEVER_THE_OPTIONS[Kind.OTHER_TARGET]
        return None

    def _needs_vendor(self, trial: Trial, error: Diagnostic, span: Span) -> bool:
        """Whether the code is for a compiler or an extension that clang does not know."""
        around = [region for region in trial.text.taken if region.holds(span) and region.when is not TRUE]
        if error.name.startswith(("atom", "sub_group", "work_group")):
            around = trial.text.taken
        names = {name for each in around for own in each.own_text for name in _EXTENSION.findall(own.text)}
        tested = {var.name for each in around for var in each.when.variables() if var in trial.build.model}
        names.update(filter(opencl.compiler_may_define, tested - {"__OPENCL_VERSION__"}))
        return not names <= self._clang.predefined(trial.command.flags).keys()

    def _is_other_language(self, trial: Trial, error: Diagnostic, span: Span) -> bool:
        text = trial.text
        near = [text.text(statement) for statement in trial.statements(error)]
        bodies = [macro.body for macros in text.macros.values() for macro in macros]
        words = _OTHER_LANGUAGE.finditer(" ".join([text.text(text.function(span)), *near, *bodies]))
        return any(found[0] not in text.macros for found in words) or any(map(_PLACEHOLDER.search, near))


def _supply(names: Iterable[str]) -> Doubt:
    return Doubt("a stand-in or a missing macro may have caused that", tuple(names))
