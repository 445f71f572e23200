"""The macros that a compiler sets: which values they can have, and how a build asks for one."""

from typing import NamedTuple

from cl_lint.devices import features, opencl
from cl_lint.groups import grouped
from cl_lint.solve import values
from cl_lint.solve.terms import Var
from cl_lint.solve.values import UNDEFINED, Values
from cl_lint.source.definition import Definition
from cl_lint.source.language import Language
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.unit import MacroChange, Unit

_ON_OR_OFF = values.of([UNDEFINED, 1])


class CompilerMacro(NamedTuple):
    """`possible` are the values that some compiler gives it. With no option, clang gives it `default`.

    A `default` of None means that it depends on the target. `flags` holds the options, other than -D,
    that choose a value.
    """

    possible: Values
    default: int | None = UNDEFINED
    flags: tuple[tuple[int, str], ...] = ()


def compiler_macro(name: str, language: Language) -> CompilerMacro | None:
    """What compilers do with a macro, or None if only the host sets it."""
    is_cpp = language is Language.CPP
    if opencl.is_feature_test(name) or name in opencl.MOVING_MACROS:
        return _fixed(1)
    if name == "__cplusplus":
        return _standard("-std", opencl.CPP_STANDARDS, 201703) if is_cpp else _fixed(UNDEFINED)
    if name == "__OPENCL_CPP_VERSION__" and not is_cpp:
        return _fixed(UNDEFINED)
    if name == "__OPENCL_C_VERSION__" and not is_cpp:
        return _standard("-cl-std", opencl.C_STANDARDS, 120)
    if name == "__OPENCL_VERSION__":  # a driver defines it, and offline clang does not
        return CompilerMacro(values.of([UNDEFINED, *opencl.DEVICE_VERSIONS]))
    if name == "__FAST_RELAXED_MATH__":
        return CompilerMacro(_ON_OR_OFF, flags=((1, "-cl-fast-relaxed-math"),))
    if name == "__ENDIAN_LITTLE__" and not is_cpp:
        return CompilerMacro(_ON_OR_OFF, 1)
    if name in opencl.HEADER_MACROS and not is_cpp:
        return _fixed(opencl.HEADER_MACROS[name])
    if name in opencl.OF_CLANG:
        return CompilerMacro(_ON_OR_OFF if opencl.OF_CLANG[name] == 1 else values.ALL, opencl.OF_CLANG[name])
    possible = _ON_OR_OFF if features.OPTIONAL.match(name) or name.startswith("FP_FAST_FMA") else values.ALL
    if opencl.OF_SOME_TARGETS.match(name):
        return CompilerMacro(possible, None)
    return CompilerMacro(possible) if possible is _ON_OR_OFF else None


def macros_set_by(option: str) -> dict[str, int]:
    """What one of the `flags` above defines."""
    return {
        name: value
        for name, language in (
            ("__OPENCL_C_VERSION__", Language.OPENCL_C),
            ("__FAST_RELAXED_MATH__", Language.OPENCL_C),
            ("__cplusplus", Language.CPP),
        )
        if (macro := compiler_macro(name, language))
        for value, flag in macro.flags
        if flag == option
    }


def derived_flags(unit: Unit, declared: Declared) -> list[Var]:
    """The tested macros that the source defines only by what a device's macros say, as in

        #ifdef cl_intel_subgroups
        #define ON_INTEL

    A definition under a test of the macro itself is a default, which the host is meant to override.
    """
    tested = declared.context.formulas.variables(unit.vars & ~declared.domain_vars)
    of_devices = sum(
        var.vars for var in tested if any(each.decides(var.name) for each in declared.settings.devices)
    )
    definitions = grouped(
        (step.name, when.vars | branch.taken.vars)
        for when, group in unit.entered()
        for branch in group.branches
        for step in branch.items
        if isinstance(step, MacroChange) and isinstance(step.state, Definition)
    )
    return [
        var
        for var in tested
        if var.name in definitions and not var.vars & of_devices
        if all(around & of_devices and not around & var.vars for around in definitions[var.name])
    ]


def _fixed(value: int) -> CompilerMacro:
    return CompilerMacro(values.of([value]), value)


def _standard(flag: str, names: dict[int, str], default: int) -> CompilerMacro:
    return CompilerMacro(
        values.of(names), default, tuple((value, f"{flag}={name}") for value, name in names.items())
    )
