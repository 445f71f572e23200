"""The doubts that come from not knowing all that the host passes, or which builds it asks for."""

import re

from cl_lint.compiler.messages import Kind
from cl_lint.devices import features, optional
from cl_lint.devices.builtins import is_builtin
from cl_lint.drivers.device_compiler import DeviceCompiler
from cl_lint.judge import remedies
from cl_lint.judge.doubts.doubt import Doubt, supply
from cl_lint.solve.terms import TRUE
from cl_lint.source.paths import display
from cl_lint.suspects.compile_error import CompileSuspect
from cl_lint.trials.paths import declaring, in_statements
from cl_lint.trials.stand_ins import comes_with_a_type

_OTHER_LANGUAGE = re.compile(
    r"\b(template\s*<|namespace\s+\w*\s*[{;]|extern\s+(0|.C.)|constexpr\s+\w|typename\s+\w|(static|reinterpret)_cast\b"
    r"|class\s+\w+\s*[{:]|using\s+\w|__(device|global|shared|host)__\b|threadIdx\b|blockIdx\b)"
)
_HOLE = re.compile(
    r"[$@`]|\s\\\"|\w::\w|\[\[|\{\{|<%|%\w+%|\{%|<<\w+>>|[=(,\[]\s*%[\d.]*[a-z]\b|(^|[=(,\[])\s*<\w+>"
)
_ERROR_IN_WORDS = re.compile(r"(?i)\s*error\b[^;{}]*")  # a branch that is an `#error` in all but the `#`


def missing_file(suspect: CompileSuspect) -> Doubt | None:
    """The host may pass a folder that has the file."""
    if suspect.error.kind is Kind.MISSING_FILE:
        return Doubt("the host may have that file", remedies.NAME_THE_FOLDER)
    return None


def linking(suspect: CompileSuspect) -> Doubt | None:
    """The host may link or join this program with a file that has the missing body."""
    file, name = suspect.file, suspect.error.name
    if suspect.error.kind is not Kind.NO_BODY or name in (each.name for each in file.syntax.functions):
        return None
    for facts in map(file.project.skim, file.names.mentioning(name)):
        if any(each.start in facts.bodies for each in facts.globals.get(name, ())):
            return Doubt(f"the host may add {display(facts.source.path)}", remedies.NAME_THE_PRELUDE)
    return None


def rejected_build(suspect: CompileSuspect) -> Doubt | None:
    """The kernel's own assertion, or a branch of plain words, says that nobody should ask for this build."""
    region = suspect.trial.text.region_at(suspect.span)
    if suspect.error.kind is Kind.REJECTED or (region and _ERROR_IN_WORDS.fullmatch(region.span.text)):
        return Doubt("the kernel rejects this build", remedies.RECORD)
    return None


def not_opencl_c(suspect: CompileSuspect) -> Doubt | None:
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


def the_hosts_choice(suspect: CompileSuspect) -> Doubt | None:
    """A host that asks whether a device has an extension chooses its options by the answer."""
    error, device, compiler = suspect.error, suspect.device, suspect.compilation.clang
    if device is None or not suspect.is_chosen:
        return None
    assert isinstance(compiler, DeviceCompiler)
    needs = optional.needs(error.undeclared)
    for name in sorted(features.KHRONOS.union(needs) - device.macros.keys()):
        if suspect.file.host.asks_for(name) and (
            name in needs or compiler.is_for_lack_of(name, suspect.trial.command, error)
        ):
            return Doubt("the host may keep this from the device", remedies.RECORD)
    return None


def the_hosts_declarations(suspect: CompileSuspect) -> Doubt | None:
    """The host may supply the missing name, or one of its macros may declare it."""
    file, trial, error, name = suspect.file, suspect.trial, suspect.error, suspect.error.undeclared
    is_settled = name and suspect.compilation.stand_ins.is_missing_for_good(trial.text, error)
    # A macro of the host's may declare a variable, but not what file scope or the compiler should.
    if is_settled and (file.origins.is_sources(name) or not file.syntax.declares(name)):
        return None
    names = declaring(file, trial, error)
    if name and not names and not is_settled:
        if not file.syntax.mentions(name):
            names = [each.name for each in in_statements(file, trial, error, trial.invented)] or [name]
        elif name in file.program.macros or file.origins.may_be_passed(name):
            names = [name]
    return supply(names)


def stand_ins(suspect: CompileSuspect) -> Doubt | None:
    """Clang says something else when a name from outside is defined in another way."""
    if suspect.error.undeclared:
        return None
    outcome = suspect.compilation.experiments.with_other_stand_ins(suspect.trial, suspect.error)
    return supply(list(outcome.implicated))


def other_fragments(suspect: CompileSuspect) -> Doubt | None:
    """The host may put other files before or around this one."""
    file, error, name = suspect.file, suspect.error, suspect.error.undeclared
    if not file.syntax.has_kernel and not suspect.trial.text.is_in_function(suspect.span):
        return Doubt("the file may be meant for the inside of another", remedies.RECORD)
    if name:
        is_the_compilers = comes_with_a_type(name) or (suspect.device and is_builtin(name))
        # What compiled before a change got its own names from no other file.
        is_own = file.before and any(
            each.syntax.declares(name) or name in each.program.macros for each in (file, file.before)
        )
        may_come = not (is_the_compilers or is_own)
    elif file.before:
        may_come = error.kind is Kind.NO_OVERLOAD and not error.is_miscounted and suspect.place is TRUE
    else:
        may_come = not error.is_syntax and suspect.place is TRUE
    if may_come and suspect.compilation.stand_ins.is_fragment:
        return Doubt("the host may put other files before this one", remedies.NAME_THE_PRELUDE)
    return None
