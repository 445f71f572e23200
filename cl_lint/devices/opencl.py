"""Names that OpenCL C or its compilers define."""

import re

from cl_lint.devices import features

_VERSIONS = {f"CL_VERSION_{v[0]}_{v[1]}": v for v in ("100", "110", "120", "200", "300", "310")}

# What the specification fixes: these have their value wherever they are defined.
CONSTANTS = {
    **_VERSIONS,
    "CHAR_BIT": "8",
    "CHAR_MAX": "127",
    "CHAR_MIN": "(-127 - 1)",
    "SCHAR_MAX": "127",
    "SCHAR_MIN": "(-127 - 1)",
    "UCHAR_MAX": "255",
    "SHRT_MAX": "32767",
    "SHRT_MIN": "(-32767 - 1)",
    "USHRT_MAX": "65535",
    "INT_MAX": "2147483647",
    "INT_MIN": "(-2147483647 - 1)",
    "UINT_MAX": "0xffffffff",
    "LONG_MAX": "0x7fffffffffffffffL",
    "LONG_MIN": "(-0x7fffffffffffffffL - 1)",
    "ULONG_MAX": "0xffffffffffffffffUL",
    "FLT_DIG": "6",
    "FLT_MANT_DIG": "24",
    "FLT_MAX_10_EXP": "+38",
    "FLT_MAX_EXP": "+128",
    "FLT_MIN_10_EXP": "-37",
    "FLT_MIN_EXP": "-125",
    "FLT_RADIX": "2",
    "FLT_MAX": "0x1.fffffep127f",
    "FLT_MIN": "0x1.0p-126f",
    "FLT_EPSILON": "0x1.0p-23f",
}

# The limits of the optional types, which a compiler has only with the extension.
_OPTIONAL_LIMITS = {
    "cl_khr_fp64": ("DBL", "15 53 +308 +1024 -307 -1021 2 0x1.fffffffffffffp1023 0x1.0p-1022 0x1.0p-52"),
    "cl_khr_fp16": ("HALF", "3 11 +4 +16 -4 -13 2 0x1.ffcp15h 0x1.0p-14h 0x1.0p-10h"),
}

# What `expand` predefines: a little-endian OpenCL 1.2 device with no optional features.
PREDEFINED = {
    **{name: body for name, body in CONSTANTS.items() if name != "CL_VERSION_3_1"},
    "__OPENCL_VERSION__": "120",
    "__OPENCL_C_VERSION__": "120",
    "__ENDIAN_LITTLE__": "1",
    "MAXFLOAT": CONSTANTS["FLT_MAX"],
}

_VENDORS = """cl_amd_fp64 cl_amd_media_ops cl_amd_media_ops2 cl_amd_printf cl_arm_printf cl_intel_printf
    cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_long cl_intel_subgroups_short
    cl_intel_required_subgroup_size cl_nv_pragma_unroll cl_ext_float_atomics cles_khr_int64
    __AMDGCN__ __AMDGPU__ __AMD__ __AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__ __NVPTX__ __SPIR__
    __SPIR32__ __SPIR64__ __SPIRV__ __NV_CL_C_VERSION __CUDA_ARCH__ __CUDACC__ __HIPCC__ __APPLE__
    __clang__ __GNUC__ __cplusplus __STDC__ __STDC_VERSION__ __OPENCL_CPP_VERSION__
    __SPIRV32__ __SPIRV64__ __SPIR __SPIR32 __SPIR64 __SPIRV __SPIRV32 __SPIRV64 __PTX__ __R600__
    __AMDGCN_CUMODE__ __HAS_FMAF__ __HAS_FP64__ __HAS_LDEXPF__ __FINITE_MATH_ONLY__ __FAST_MATH__
    __CL_CPP_VERSION_1_0__ __CL_CPP_VERSION_2021__ __clang_major__ __clang_minor__ __llvm__ __COUNTER__
    __opencl_c_named_address_space_builtins __opencl_subgroup_builtins"""
# What the compilers of HIP and CUDA define.
_OFFLOAD = """__HIP__ __HIPCC_RTC__ __HIP_DEVICE_COMPILE__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__
    __HIP_PLATFORM_NVIDIA__ __HIP_PLATFORM_NVCC__ __HIP_ARCH_HAS_DOUBLES__ __HCC__ HIP_VERSION
    HIP_VERSION_MAJOR HIP_VERSION_MINOR HIP_VERSION_PATCH __CUDA__ __NVCC__ __CUDACC_RTC__ __CUDACC_DEBUG__
    __CUDACC_RDC__ __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDACC_VER_BUILD__ __CUDA_ARCH_LIST__
    CUDA_VERSION CUDART_VERSION"""
OF_OTHER_LANGUAGES = re.compile(r"__(CUDA|NVCC|HIP|HCC|METAL)\w*__|_MSC_VER")  # no OpenCL compiler has these
# Headers that the host shares test these, and each is one letter from a name above.
_HOSTS = "__GNU__ __GNUG__ LLONG_MAX LLONG_MIN ULLONG_MAX"
_LANGUAGE = """cl_khr_gl_sharing __FAST_RELAXED_MATH__ __EMBEDDED_PROFILE__ __ROUNDING_MODE__ __FILE__
    __LINE__ FP_FAST_FMA FP_FAST_FMAF FP_FAST_FMA_HALF NULL kernel_exec __kernel_exec MAXFLOAT HUGE_VAL
    HUGE_VALF INFINITY NAN FP_ILOGB0 FP_ILOGBNAN CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE"""
_FLOAT_LIMITS = "DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP RADIX MAX MIN EPSILON"
_MATH = "E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2"

STANDARD_NAMES = frozenset(
    [
        *CONSTANTS,
        *PREDEFINED,
        *_LANGUAGE.split(),
        *features.KHRONOS,
        *(f"{kind}_{name}" for kind in ("FLT", "DBL", "HALF") for name in _FLOAT_LIMITS.split()),
        *(f"M_{name}{suffix}" for name in _MATH.split() for suffix in ("", "_F", "_H")),
    ]
)
KNOWN_NAMES = STANDARD_NAMES | frozenset(_VENDORS.split() + _HOSTS.split() + _OFFLOAD.split())

_SCALARS = ("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double")
TYPE_NAMES = frozenset(
    [scalar + width for scalar in _SCALARS for width in ("", "2", "3", "4", "8", "16")]
    + ["bool", "void", "signed", "unsigned", "size_t", "ptrdiff_t", "intptr_t", "uintptr_t"]
)

C_STANDARDS = {100: "CL1.0", 110: "CL1.1", 120: "CL1.2", 200: "CL2.0", 300: "CL3.0"}
CPP_STANDARDS = {201103: "c++11", 201402: "c++14", 201703: "c++17", 202002: "c++20"}
DEVICE_VERSIONS = (100, 110, 120, 200, 210, 220, 300, 310)
# The languages that no build of OpenCL C is: for each, the macros of its versions.
OTHER_LANGUAGES = [
    ("OpenCL C 3.1", {"__OPENCL_C_VERSION__": 310}),
    ("C++ for OpenCL", {"__OPENCL_CPP_VERSION__": 100, "__cplusplus": 201703}),
    ("C++ for OpenCL", {"__OPENCL_CPP_VERSION__": 202100, "__cplusplus": 201703}),
]
# What clang defines for every target, and what it defines for some.
OF_CLANG = {
    "__clang__": 1,
    "__llvm__": 1,
    "__STDC__": 1,
    "__GNUC__": 4,
    "__GNUC_MINOR__": 2,
    "__STDC_VERSION__": 199901,
}
OF_SOME_TARGETS = re.compile(
    r"cl(es)?_(khr_|clang_|intel_(subgroups|device_side)|amd_media_ops|arm_integer_dot)|__opencl_c_|__cl_clang_"
    r"|_?_(clang_\w+|STDC_\w+|LITTLE_ENDIAN|BYTE_ORDER|ORDER_\w+|SIZEOF_\w+|LP64|ELF|OPTIMIZE|FINITE_MATH_ONLY"
    r"|x86_64|amd64|aarch64|SSE2?|linux|gnu_linux|unix|APPLE|MACH|WIN32|WIN64)(__)?$"
)

# C++'s alternative spellings of operators.
OPERATOR_NAMES = dict(
    zip("and or not not_eq bitand bitor xor compl".split(), "&& || ! != & | ^ ~".split(), strict=True)
)
# Always defined, with a value that depends on where they are expanded.
MOVING_MACROS = frozenset(("__LINE__", "__FILE__", "__COUNTER__", "__INCLUDE_LEVEL__"))


def optional_limits(extension: str) -> dict[str, str]:
    """The limits that come with an extension, such as DBL_MAX."""
    prefix, bodies = _OPTIONAL_LIMITS.get(extension, ("", ""))
    return {
        f"{prefix}_{name}": body for name, body in zip(_FLOAT_LIMITS.split(), bodies.split(), strict=False)
    }


def _header_macros() -> dict[str, int]:
    limits = {**optional_limits("cl_khr_fp64"), **optional_limits("cl_khr_fp16")}
    others = (
        "NULL kernel_exec __kernel_exec MAXFLOAT HUGE_VAL HUGE_VALF INFINITY NAN CLK_LOCAL_MEM_FENCE".split()
    )
    return {
        **dict.fromkeys([*others, *(name for name in STANDARD_NAMES if name.startswith("M_"))], 1),
        **{name: 1 if "x" in body else int(body) for name, body in limits.items()},
        "CLK_GLOBAL_MEM_FENCE": 2,
        "FP_ILOGB0": -(1 << 31),
        "FP_ILOGBNAN": (1 << 31) - 1,
    }


# What clang's own header defines besides CONSTANTS, and no -U takes away. A non-integer counts as 1.
HEADER_MACROS = _header_macros()


def is_feature_test(name: str) -> bool:
    """Whether a name is an operator with which a guard asks the compiler, such as `__has_builtin`."""
    return name.startswith(("__has_", "__is_"))


def compiler_may_define(name: str) -> bool:
    """Whether a name may be a compiler's macro. Vendors add their own, so all reserved spellings count."""
    return name in KNOWN_NAMES or bool(re.match(r"__|_[A-Z]|cl(es)?_|CLK?_|(true|false)$", name))
