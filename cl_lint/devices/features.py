"""Optional features and extensions: what each depends on, and how clang goes without it.

A `-U` only takes the other branch. For clang to refuse `double` or a generic pointer, the feature must be
off in `-cl-ext`, and so must all that depend on it. Some features are only macros of clang's header, which
defines them all for SPIR. Those go with `-U__SPIR__`, and the ones that are wanted come back by `-D`.
"""

import re
from collections.abc import Collection, Iterable, Mapping


def named(prefix: str, words: str) -> frozenset[str]:
    return frozenset(prefix + word for word in words.split())


# The macros that say what a device has. Vendors add to them at will.
OPTIONAL = re.compile(
    r"cl(es)?_(khr|ext|amd|arm|intel|nv|clang|img|qcom|APPLE)_|__(opencl_c_|IMAGE_SUPPORT_|EMBEDDED_PROFILE_)"
)
# OpenCL C 2.0 has all of these, and 3.0 makes them optional.
OF_2_0 = named(
    "__opencl_c_",
    """atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices device_enqueue
    generic_address_space images pipes program_scope_global_variables read_write_images
    work_group_collective_functions""",
)
OF_3_0 = OF_2_0 | named("__opencl_c_", "3d_image_writes fp64 int64 subgroups")
# Every device has these since 1.1.
CORE = named(
    "cl_khr_",
    """byte_addressable_store global_int32_base_atomics global_int32_extended_atomics local_int32_base_atomics
    local_int32_extended_atomics""",
)
# The extensions that clang knows by name: under any version, from 1.2 on, and from 2.0 on.
OF_1_X = named("cl_khr_", "fp16 fp64 3d_image_writes int64_base_atomics int64_extended_atomics")
FROM_1_2 = named(
    "cl_",
    """khr_depth_images khr_gl_msaa_sharing intel_subgroups intel_subgroups_short
    intel_device_side_avc_motion_estimation""",
)
FROM_2_0 = named("cl_khr_", "subgroups mipmap_image mipmap_image_writes srgb_image_writes")
SUBGROUPS = named(
    "cl_khr_subgroup_",
    "ballot clustered_reduce extended_types non_uniform_arithmetic non_uniform_vote shuffle shuffle_relative",
)
KHRONOS = (CORE | OF_1_X | FROM_2_0 | OF_3_0 | SUBGROUPS | {"__IMAGE_SUPPORT__"}).union(
    named("cl_khr_", "depth_images gl_msaa_sharing extended_bit_ops integer_dot_product subgroup_rotate"),
    named("cl_khr_", "async_work_group_copy_fence extended_async_copies work_group_uniform_arithmetic"),
    named("__opencl_c_integer_dot_product_input_", "4x8bit 4x8bit_packed"),
    ("cl_khr_kernel_clock", "__opencl_c_kernel_clock_scope_device"),
)
# What `-cl-ext` switches in both clang 14 and 19.
SWITCHED = (CORE | OF_1_X | FROM_1_2 | FROM_2_0 | OF_3_0) - named(
    "__opencl_c_", "atomic_scope_device atomic_scope_all_devices int64 work_group_collective_functions"
) | named("cl_", "amd_media_ops amd_media_ops2")
# What only its header defines.
_OF_THE_HEADER = re.compile(
    r"cl_khr_(subgroup_|extended_bit|integer_dot|kernel_clock)|cl_ext_float_atomics"
    r"|__opencl_c_(ext_|integer_dot|kernel_clock|atomic_scope|atomic_order_seq|read_write|work_group)"
)

AMDGCN = frozenset(("__AMD__", "__AMDGCN__", "__AMDGPU__"))
# The extensions that bring a type, each with the other macros that grant it.
TYPE_EXTENSIONS = {"cl_khr_fp64": ("__opencl_c_fp64", "cl_amd_fp64"), "cl_khr_fp16": ("cl_amd_fp16",)}
# Under OpenCL C 3.0 a compiler has both of a pair, or neither.
TWINS = [(f"cl_khr_{name}", f"__opencl_c_{name}") for name in ("fp64", "3d_image_writes")]
TWINS += [("__IMAGE_SUPPORT__", "__opencl_c_images")]
# Under OpenCL C 3.0, no compiler has the first of a pair without the second.
REQUIRES = [
    *TWINS,
    *((second, first) for first, second in TWINS),
    ("__opencl_c_3d_image_writes", "__opencl_c_images"),
    ("__opencl_c_read_write_images", "__opencl_c_images"),
    ("__opencl_c_pipes", "__opencl_c_generic_address_space"),
    ("__opencl_c_device_enqueue", "__opencl_c_generic_address_space"),
    ("__opencl_c_device_enqueue", "__opencl_c_program_scope_global_variables"),
    ("cl_khr_subgroups", "__opencl_c_subgroups"),
]


def with_dependents(lacking: Iterable[str]) -> set[str]:
    """All that a compiler of OpenCL C 3.0 lacks, if it lacks these."""
    found = set(lacking)
    while more := {name for name, needed in REQUIRES if needed in found} - found:
        found |= more
    return found


def consistent(names: set[str]) -> set[str]:
    """Some features as OpenCL C 3.0 allows them: each with its twin, and only with all that it needs."""
    whole = names.union(*(pair for pair in TWINS if names.intersection(pair)))
    return whole - (with_dependents(OF_3_0 - whole) - {"cl_khr_subgroups"})


def switched_off(wanted: Mapping[str, bool], predefined: Collection[str]) -> tuple[str, ...]:
    """The flags that take away each feature that is False in `wanted`, with those that depend on it.

    `predefined` are clang's macros without these flags. A feature stays if one that is True needs it.
    """
    kept = {name for name, is_wanted in wanted.items() if is_wanted}
    off: set[str] = set()
    for name in wanted.keys() - kept:
        lost = with_dependents([name]) if name in predefined and OPTIONAL.match(name) else set()
        if kept.isdisjoint([*lost, *TYPE_EXTENSIONS.get(name, ())]):
            off.update(each for each in lost if each in predefined)
    flags = ["-Xclang", f"-cl-ext=-{',-'.join(sorted(off & SWITCHED))}"] if off & SWITCHED else []
    flags += [f"-U{name}" for name in sorted(off - SWITCHED)]
    if "__SPIR__" in predefined and any(map(_OF_THE_HEADER.match, off)):
        flags += ["-U__SPIR__", *sorted(f"-D{n}" for n in {*predefined} - off if _OF_THE_HEADER.match(n))]
    return tuple(flags)
