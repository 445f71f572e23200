"""The macros that a compiler sets: which values they can have, and how a build asks for one."""

import re
from typing import NamedTuple

from cl_lint import opencl
from cl_lint.solve import values
from cl_lint.solve.values import UNDEFINED, Values
from cl_lint.source.language import Language

_C_STANDARDS = {100: "CL1.0", 110: "CL1.1", 120: "CL1.2", 200: "CL2.0", 300: "CL3.0"}
_CPP_STANDARDS = {201103: "c++11", 201402: "c++14", 201703: "c++17", 202002: "c++20"}
_DEVICE_VERSIONS = (100, 110, 120, 200, 210, 220, 300)
_ON_OR_OFF = values.of([UNDEFINED, 1])
_OPTIONAL = re.compile(
    r"cl(es)?_(khr|ext|amd|arm|intel|nv|clang|img|qcom|APPLE)_|__opencl_c_|__IMAGE_SUPPORT__$|FP_FAST_FMA"
)
# What clang defines for every target, and what it defines for some.
_CLANG = {
    "__clang__": 1,
    "__llvm__": 1,
    "__STDC__": 1,
    "__GNUC__": 4,
    "__GNUC_MINOR__": 2,
    "__STDC_VERSION__": 199901,
}
_SOMETIMES = re.compile(
    r"cl(es)?_(khr_|clang_|intel_(subgroups|device_side)|amd_media_ops|arm_integer_dot)|__opencl_c_|__cl_clang_"
    r"|_?_(clang_\w+|STDC_\w+|LITTLE_ENDIAN|BYTE_ORDER|ORDER_\w+|SIZEOF_\w+|LP64|ELF|OPTIMIZE|FINITE_MATH_ONLY"
    r"|x86_64|amd64|aarch64|SSE2?|linux|gnu_linux|unix|APPLE|MACH|WIN32|WIN64)(__)?$"
)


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
        return _standard("-std", _CPP_STANDARDS, 201703) if is_cpp else _fixed(UNDEFINED)
    if name == "__OPENCL_CPP_VERSION__" and not is_cpp:
        return _fixed(UNDEFINED)
    if name == "__OPENCL_C_VERSION__" and not is_cpp:
        return _standard("-cl-std", _C_STANDARDS, 120)
    if name == "__OPENCL_VERSION__":  # a driver defines it, and offline clang does not
        return CompilerMacro(values.of([UNDEFINED, *_DEVICE_VERSIONS]))
    if name == "__FAST_RELAXED_MATH__":
        return CompilerMacro(_ON_OR_OFF, flags=((1, "-cl-fast-relaxed-math"),))
    if name == "__ENDIAN_LITTLE__" and not is_cpp:
        return CompilerMacro(_ON_OR_OFF, 1)
    if name in opencl.HEADER_MACROS and not is_cpp:
        return _fixed(opencl.HEADER_MACROS[name])
    if name in _CLANG:
        return CompilerMacro(_ON_OR_OFF if _CLANG[name] == 1 else values.ALL, _CLANG[name])
    possible = _ON_OR_OFF if _OPTIONAL.match(name) else values.ALL
    if _SOMETIMES.match(name):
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
