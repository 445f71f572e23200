"""The macros that a compiler sets: which values they can have, and how a build asks for one."""

from typing import NamedTuple

from cl_lint.devices import features, opencl
from cl_lint.solve import values
from cl_lint.solve.values import UNDEFINED, Values
from cl_lint.source.language import Language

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
    """None for a macro that only the host sets."""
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


def _fixed(value: int) -> CompilerMacro:
    return CompilerMacro(values.of([value]), value)


def _standard(flag: str, names: dict[int, str], default: int) -> CompilerMacro:
    return CompilerMacro(
        values.of(names), default, tuple((value, f"{flag}={name}") for value, name in names.items())
    )
