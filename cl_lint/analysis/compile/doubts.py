"""Reasons why an error of clang's may be no fault of the kernel's."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from cl_lint import opencl
from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.macro_powers import explaining, misreads_arguments, pasting_before
from cl_lint.analysis.compile.program import ProgramText
from cl_lint.analysis.compile.roles import Role, is_declared, qualifies_functions
from cl_lint.analysis.compile.stand_ins import HALF_ACCESS, StandIn, comes_with_a_type, looks_like_macro
from cl_lint.analysis.compile.taint import culprits, scene
from cl_lint.analysis.compile.trials import Trial, Workshop
from cl_lint.solve.terms import TRUE
from cl_lint.source import tokens
from cl_lint.source.file import Span

_OTHER_LANGUAGE = re.compile(
    r"\b(template\s*<|namespace\s+\w*\s*[{;]|extern\s+(0|.C.)|constexpr\s+\w|typename\s+\w|(static|reinterpret)_cast\b"
    r"|class\s+\w+\s*[{:]|using\s+\w|__(device|global|shared|host)__\b|threadIdx\b|blockIdx\b)"
)
_PLACEHOLDER = re.compile(r"[$@`]|\w::\w|\[\[|\{\{|<%|%\w+%|\{%")
_OF_A_VENDOR = re.compile(r"__builtin|__(ocml|ockl|llvm|spirv|nv)|(intel|amd|arm|qcom|img)_")
_OF_THE_TARGET = re.compile(r"invalid \w+ constraint|unknown register|needs target feature|on this target")
_OF_OLD_VERSIONS = re.compile(r"OpenCL (C )?version 1\.[01]\b")
_NO_OVERLOAD = re.compile(r"is ambiguous|no matching function")
_EXTENSION = re.compile(r"EXTENSION\s+(cl\w+)")


class Doubt(NamedTuple):
    """Why an error is no finding, and the macros that the user could supply to settle it."""

    reason: str
    macros: tuple[str, ...] = ()


_NEEDS_PRELUDE = Doubt("name the files that the host puts before this one in `prelude`")


def is_of_a_vendor(name: str) -> bool:
    return bool(_OF_A_VENDOR.match(name) or HALF_ACCESS.fullmatch(name))


def recovers(trial: Trial, earlier: Diagnostic, later: Diagnostic) -> bool:
    """Whether a later error can be believed, in spite of an earlier one."""
    if earlier.span is None or later.span is None or later.undeclared:
        return False
    if trial.text.statement(earlier.span) == trial.text.statement(later.span):
        return False
    if earlier.kind in (ErrorKind.SEMANTIC, ErrorKind.ASSEMBLY):
        # A declaration that clang could not read costs it the rest of that declaration too.
        is_unread = earlier.undeclared and not trial.text.is_in_body(earlier.span)
        return not is_unread and not earlier.message.startswith(("unknown type", "type specifier"))
    return earlier.message.startswith("expected ';' after") and trial.text.is_in_body(earlier.span)


class Sceptic:
    """The judge of whether an error could come from what was invented, or from what the host adds."""

    def __init__(self, program: ProgramText, workshop: Workshop) -> None:
        self._program = program
        self._workshop = workshop
        self._misses_variables = False

    def observe(self, trial: Trial) -> None:
        """Note what a build shows of the program as a whole."""
        for error in trial.errors:
            region = trial.text.region_at(error.span) if error.undeclared and error.span else None
            if region and region.when is TRUE and not is_declared(self._program, error.undeclared or ""):
                self._misses_variables = True

    @property
    def _is_fragment(self) -> bool:
        """Whether the host seems to join the file to others."""
        lacks_types = self._workshop.supplies.has_lower_case_types
        is_part = bool(self._program.borrowed) or not self._program.has_kernel_function
        return is_part or lacks_types or self._misses_variables

    def doubt_of_listed(self, trial: Trial, error: Diagnostic) -> Doubt | None:
        """A listed build has all that the host passes. It lacks only what the real compiler has."""
        if error.span is None:
            return Doubt("the error lies outside the project's files")
        if error.message.endswith("file not found") or error.message.startswith("cannot open file"):
            return Doubt("add its folder with -I")
        if error.undeclared and is_of_a_vendor(error.undeclared):
            return Doubt("the vendor's compiler may have it")
        if _OF_THE_TARGET.search(error.message):
            return Doubt("it depends on the target; set --target in compile-flags")
        if _OF_OLD_VERSIONS.search(error.message):
            return Doubt("compilers of that version were less strict")
        return None

    def doubt(self, trial: Trial, error: Diagnostic) -> Doubt | None:
        """Why the error is no finding, and what to supply."""
        if doubt := self.doubt_of_listed(trial, error):
            return doubt
        assert error.span is not None
        if error.span.source in self._program.borrowed:
            return _NEEDS_PRELUDE
        if error.kind is ErrorKind.ERROR_DIRECTIVE or "static_assert" in error.message.replace(" ", "_"):
            return Doubt("the kernel rejects this build; list a real one with --builds")
        if self._is_other_language(trial, error):
            return Doubt("this does not look like OpenCL C")
        if macros := explaining(self._program, trial.text, trial.invented, error):
            return _supply(macros)
        suspects = culprits(self._program, trial.text, trial.invented, error)
        if error.undeclared:
            return self._doubt_of_name(error.undeclared, suspects)
        if unplaced := self._workshop.unplaced(trial, error):
            return _supply(unplaced)
        pasting = scene(trial.text, error) if error.is_pasted else pasting_before(trial.text, error)
        if parts := self._workshop.undefined_parts(trial, pasting):
            return _supply(parts)
        if guilty := self._not_cleared(trial, error, suspects):
            return _supply(each.name for each in guilty)
        return self._doubt_of_context(trial, error, error.span)

    def _doubt_of_name(self, name: str, suspects: list[StandIn]) -> Doubt | None:
        if hiding := [each.name for each in suspects if each.is_opaque]:
            return _supply(hiding)
        if comes_with_a_type(name):
            return None
        if not self._program.mentions(name):
            return _supply([each.name for each in suspects] or [name])
        if name in self._program.macros or (looks_like_macro(name) and not is_declared(self._program, name)):
            return _supply([name])
        return _NEEDS_PRELUDE if self._is_fragment else None

    def _doubt_of_context(self, trial: Trial, error: Diagnostic, span: Span) -> Doubt | None:
        region = trial.text.region_at(span)
        if _NO_OVERLOAD.search(error.message) and self._needs_vendor(trial, error, span):
            return Doubt("the vendor's compiler may have more overloads")
        if not self._program.has_kernel_function and not trial.text.is_in_function(span):
            return Doubt("the file may be meant for the inside of another")
        if self._is_fragment and error.kind is ErrorKind.SEMANTIC and (region is None or region.when is TRUE):
            return _NEEDS_PRELUDE
        return None

    def _needs_vendor(self, trial: Trial, error: Diagnostic, span: Span) -> bool:
        """Whether the code is for a compiler or an extension that clang does not know."""
        around = [region for region in trial.text.taken if region.holds(span) and region.when is not TRUE]
        if re.search("'(atom|sub_group|work_group)", error.message):
            around = trial.text.taken
        names = {
            name for region in around for own in region.own_text for name in _EXTENSION.findall(own.text)
        }
        tested = {
            var.name for region in around for var in region.when.variables() if var in trial.build.model
        }
        names.update(filter(opencl.compiler_may_define, tested - {"__OPENCL_VERSION__"}))
        return not names <= self._workshop.predefined(trial).keys()

    def _is_other_language(self, trial: Trial, error: Diagnostic) -> bool:
        assert error.span is not None
        text = trial.text
        near = [text.text(span) for span in scene(text, error)]
        bodies = [macro.body for macros in text.macros.values() for macro in macros]
        words = _OTHER_LANGUAGE.finditer(" ".join([text.text(text.function(error.span)), *near, *bodies]))
        return any(found[0] not in text.macros for found in words) or any(map(_PLACEHOLDER.search, near))

    def _not_cleared(self, trial: Trial, error: Diagnostic, suspects: list[StandIn]) -> list[StandIn]:
        if error.kind is ErrorKind.SYNTAX:
            return [each for each in suspects if self._may_change_syntax(trial, error, each)]
        suspects = [each for each in suspects if not self._is_mere_qualifier(trial, error, each)]
        if opaque := [each for each in suspects if each.role not in (Role.TYPE, Role.VALUE)]:
            return opaque
        if suspects and not error.spells_its_types:  # else a contrast would not show their part in it
            return suspects
        # Any type is contrasted, since a macro can declare a name in a way that taint does not follow.
        varied = suspects or [each for each in trial.invented.values() if each.role is Role.TYPE]
        if not varied:
            return []
        same = self._workshop.with_others(trial, [each.contrast for each in varied]).find(error)
        return [] if same and same.message == error.message else varied

    def _is_mere_qualifier(self, trial: Trial, error: Diagnostic, stand_in: StandIn) -> bool:
        """No qualifier gives a struct a member. Of a function's, only `overloadable` bears on types."""
        if stand_in.role is not Role.FILLER or not error.spells_its_types:
            return False
        may_overload = any("conflicting" in other.message for other in trial.errors)
        return error.message.startswith("no member named") or (
            qualifies_functions(self._program, stand_in.name) and not may_overload
        )

    def _may_change_syntax(self, trial: Trial, error: Diagnostic, stand_in: StandIn) -> bool:
        """A type is a type and a value is a value to the parser, whatever the host passes for them."""
        assert error.span is not None
        text = trial.text
        statement = text.statement(error.span)
        before = tokens.split(text.text(statement._replace(end=error.span.start)))
        if stand_in.role is Role.FUNCTION:
            # It may take a type as an argument, or be a whole statement or the head of a loop.
            first = tokens.split(text.text(statement))[:1]
            opens = stand_in.name in text.expanded(first) and stand_in.name.isupper()
            is_misread = misreads_arguments(self._program, text, error, stand_in)
            return opens or is_misread or not text.is_in_body(error.span)
        line = error.span.source.logical_line(error.span.start)
        after = tokens.split(line._replace(start=error.span.start).text)
        is_beside = stand_in.name in text.expanded([*before[-1:], *after[:1]])
        if stand_in.role is Role.TYPE and stand_in.name in text.expanded(before[:1]):
            # On a line of its own it may be a statement, and one use is too few to go by.
            is_alone = (
                "\n" in text.text(statement).lstrip()[len(before[0]) :].partition(before[1])[0]
                if before[1:]
                else True
            )
            return (
                is_alone
                or (is_beside and bool(after))
                or not (
                    error.message.startswith("expected ';'") or len(self._program.uses(stand_in.name)) > 1
                )
            )
        if stand_in.is_opaque:
            return is_beside or not text.is_in_body(error.span)
        # In the middle of a line, it may have been meant to join what is on either side.
        return is_beside and (bool(after) or stand_in.role is None)


def _supply(names: Iterable[str]) -> Doubt:
    return Doubt("a stand-in or a missing macro may have caused that", tuple(names))
