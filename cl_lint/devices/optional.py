"""The built-ins that only some devices have, and what a device needs to have each.

Clang lacks some that a driver has, so this decides whether an undeclared name is a fault. The names of
Khronos are exact, so that a slip in one is still found. A vendor's are known only by their prefix.
"""

import re
from functools import lru_cache

VERSION_2 = "OpenCL C 2.0"
_FOLD = "(reduce|scan_inclusive|scan_exclusive)"
_MORE = "mul|(logical_)?(and|or|xor)"
_ANY = f"(add|min|max|{_MORE})"
_ATOMIC = """atomic_(load | store | exchange | compare_exchange_(strong|weak) | flag_(test_and_set|clear)
    | fetch_(add|sub|x?or|and|min|max))"""
_PIPE = "(reserve|commit)_(read|write)_pipe"

# What grants them: any one of the words. One that ends in `_` stands for each extension that starts so.
_NAMES = {
    VERSION_2: rf"""ctz | work_group_barrier | get_(enqueued_local_size|(global|local)_linear_id)
        | atomic_(init|work_item_fence) | {_ATOMIC}_explicit""",
    "__opencl_c_atomic_order_seq_cst": _ATOMIC,
    "__opencl_c_generic_address_space": "to_(global|local|private) | get_fence",
    "__opencl_c_pipes": rf"""(read|write)_pipe | ((work|sub)_group_)?{_PIPE} | is_valid_reserve_id
        | get_pipe_(num|max)_packets""",
    "__opencl_c_device_enqueue": r"""enqueue_(kernel|marker) | get_default_queue | ndrange_[123]D
        | (retain|release|create_user|is_valid)_event | set_user_event_status
        | capture_event_profiling_info""",
    "__opencl_c_work_group_collective_functions": f"work_group_(all|any|broadcast|{_FOLD}_(add|min|max))",
    "cl_khr_work_group_uniform_arithmetic": f"work_group_{_FOLD}_({_MORE})",
    "cl_khr_subgroups __opencl_c_subgroups cl_intel_subgroups": rf"""get_(max_)?sub_group_size
        | get_(enqueued_)?num_sub_groups | get_sub_group_(local_)?id
        | sub_group_(all|any|barrier|broadcast|{_FOLD}_(add|min|max))""",
    "cl_khr_subgroup_non_uniform_vote": "sub_group_(elect|non_uniform_(all|any|all_equal))",
    "cl_khr_subgroup_ballot": r"""get_sub_group_(eq|ge|gt|le|lt)_mask
        | sub_group_(non_uniform_broadcast|broadcast_first|(inverse_)?ballot)
        | sub_group_ballot_(bit_(extract|count)|(in|ex)clusive_scan|find_[lm]sb)""",
    "cl_khr_subgroup_non_uniform_arithmetic": f"sub_group_non_uniform_{_FOLD}_{_ANY}",
    "cl_khr_subgroup_clustered_reduce": f"sub_group_clustered_reduce_{_ANY}",
    "cl_khr_subgroup_shuffle": "sub_group_shuffle(_xor)?",
    "cl_khr_subgroup_shuffle_relative": "sub_group_shuffle_(up|down)",
    "cl_khr_subgroup_rotate": "sub_group_(clustered_)?rotate",
    "cl_khr_extended_bit_ops": "bit_reverse | bitfield_(insert|extract_(un)?signed)",
    "cl_khr_integer_dot_product": "dot_acc_sat | dot_(acc_sat_)?4x8packed_(uu_uint|(ss|su|us)_int)",
    "cl_khr_extended_async_copies": "async_work_group_copy_(2D2D|3D3D)",
    "cl_khr_async_work_group_copy_fence": "async_work_group_copy_fence",
    "cl_khr_kernel_clock": "clock_read_(hilo_)?(device|work_group|sub_group)",
    "cl_intel_": r"(intel|__builtin_IB)_\w+",
    "cl_amd_": r"(amd|__builtin_amdgcn|__ocml|__ockl)_\w+",
    "cl_nv_": r"__nv(vm)?_\w+",
    "cl_arm_": r"arm_\w+",
    "cl_qcom_": r"qcom_\w+",
    "cl_img_": r"img_\w+",
    "cl_": r"__(builtin|llvm|spirv)\w+",
}


@lru_cache(maxsize=4096)
def needs(name: str) -> tuple[str, ...]:
    """The versions, features and extensions that each grant a built-in. None, if it is no optional one."""
    found = (grants for grants, names in _NAMES.items() if re.fullmatch(names, name, re.VERBOSE))
    grants = next(found, "")
    return (grants,) if grants == VERSION_2 else tuple(grants.split())
