"""The names that a compiler declares: OpenCL C's, and those of the dialects that kernels are shared with.

A name that is missing here and from `optional` is a false finding where a change first uses it.
"""

import re
from functools import lru_cache

from cl_lint.devices import opencl

TYPES = opencl.TYPE_NAMES | frozenset(
    """_Bool image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image2d_depth_t
    image2d_array_depth_t image3d_t sampler_t event_t queue_t ndrange_t clk_event_t reserve_id_t auto
    __auto_type __int128 _Float16 __fp16 clk_profiling_info kernel_enqueue_flags_t""".split()
)
_ADDRESS_AND_ACCESS = "kernel global local constant private generic read_only write_only read_write".split()
QUALIFIERS = frozenset(
    [
        *_ADDRESS_AND_ACCESS,
        *(f"__{word}" for word in _ADDRESS_AND_ACCESS),
        *"""const volatile restrict static extern inline typedef register __const __volatile __volatile__
        __restrict __restrict__ __inline __inline__ __extension__ __device__ __host__ __global__ __shared__
        __constant__ __forceinline__""".split(),
    ]
)

_MATH = """acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh
    cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp
    lgamma lgamma_r log log2 log10 log1p logb mad maxmag minmag modf nan nextafter pow pown powr remainder
    remquo rint rootn round rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc lrint lround
    nearbyint scalbn""".split()
_OPENCL = """abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi mad_sat max min mul_hi rotate sub_sat
    upsample popcount mad24 mul24 degrees mix radians step smoothstep sign cross dot distance length
    normalize fast_distance fast_length fast_normalize isequal isnotequal isgreater isgreaterequal isless
    islessequal islessgreater isfinite isinf isnan isnormal isordered isunordered signbit any all bitselect
    select barrier mem_fence read_mem_fence write_mem_fence wait_group_events prefetch shuffle shuffle2
    printf to_global to_local to_private bit_reverse bitfield_insert bitfield_extract_signed
    bitfield_extract_unsigned dot_acc_sat enqueue_kernel enqueue_marker vec_step pipe"""
_C = """assert malloc calloc free memcpy memmove memset memcmp strlen strcmp exit abort fprintf offsetof
    static_assert va_list wchar_t ssize_t dim3 clock clock64"""
_FUNCTIONS_AND_TYPES = frozenset([*_MATH, *(f"{name}f" for name in _MATH), *f"{_OPENCL} {_C}".split()])
_VALUES = frozenset(
    """errno stdin stdout stderr nullptr this static_cast reinterpret_cast const_cast threadIdx blockIdx
    blockDim gridDim warpSize""".split()
)

_SCALAR = "(?:u?(?:char|short|int|long)|half|float|double)"
_FAMILIES = re.compile(
    rf"(?:as|convert|make)_{_SCALAR}\d*(?:_sat)?(?:_rt.)?$|v(?:load|store)a?(?:_half)?\d*(?:_rt.)?$"
    r"|as_(?:size|ptrdiff|u?intptr)_t$|u?int\d+_t$|u?longlong\d$|(?:read|write)_image(?:f|h|i|ui)$|atomic[A-Z]"
    r"|get_(?:work_dim|fence|default_queue|(?:global|local|group|num|enqueued|max|sub|image|kernel|pipe)_)"
    r"|(?:native|half|atom|atomic|memory|sub_group|work_group|async_work_group|ndrange|dot_4x8packed)_"
    r"|(?:intel|amd|arm|qcom|img)_"
)
_VALUE_FAMILIES = re.compile(r"memory_(?:order|scope)_|hip[A-Z]|cuda[A-Z]")


def is_standard_name(name: str) -> bool:
    """Whether a name is surely a built-in or a qualifier, and not merely of a family that vendors add to."""
    plain = name.removeprefix("native_")
    is_query = re.fullmatch("get_(?:(?:global|local)_(?:id|size)|group_id|num_groups|work_dim)", name)
    return plain in _FUNCTIONS_AND_TYPES or name in TYPES or name in QUALIFIERS or bool(is_query)


@lru_cache(maxsize=4096)
def is_builtin(name: str) -> bool:
    """Whether some compiler may declare a name with no help from the source or the host."""
    return name in _FUNCTIONS_AND_TYPES or _FAMILIES.match(name) is not None or is_builtin_value(name)


@lru_cache(maxsize=4096)
def is_builtin_value(name: str) -> bool:
    """Whether a name is a built-in operand. `length` and `half_width` are left for variables."""
    if name in _VALUES or name in TYPES or name in QUALIFIERS or _VALUE_FAMILIES.match(name):
        return True
    # Kernels use `_NAME` for their own macros, though C reserves it.
    return opencl.compiler_may_define(name) and not (name.isupper() and re.match("_[A-Z]", name))
