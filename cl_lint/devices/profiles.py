"""The built-in devices. The vendors' lists are those that `clinfo` shows for their current GPU drivers."""

from cl_lint.devices.device import Device
from cl_lint.devices.features import AMDGCN, CORE, FROM_2_0, KHRONOS, OF_1_X, OF_3_0, SUBGROUPS, named

_LEAST = CORE | {"__ENDIAN_LITTLE__", "__opencl_c_int64"}
_USUAL = _LEAST | OF_1_X | {"__IMAGE_SUPPORT__"}
_OF_1_2 = _USUAL | named("cl_khr_", "depth_images gl_msaa_sharing")
_OF_2_0 = _OF_1_2 | FROM_2_0 | SUBGROUPS
_AMD = _USUAL | AMDGCN | named("cl_", "khr_depth_images khr_subgroups amd_media_ops amd_media_ops2")
_NVIDIA = (
    _USUAL - {"cl_khr_fp16"} | {"cl_nv_pragma_unroll"} | named("__opencl_c_", "3d_image_writes fp64 images")
)
_INTEL = (_OF_2_0 - named("cl_khr_", "gl_msaa_sharing srgb_image_writes")) | OF_3_0
_INTEL -= named("__opencl_c_", "device_enqueue pipes")
_INTEL |= named("cl_intel_", "required_subgroup_size subgroups subgroups_char subgroups_long subgroups_short")

_ALL = "with its optional features and the Khronos extensions"
_NOTHING = "with nothing optional: no double, half or images"
# A name, a description, the versions of OpenCL C with the default one first, and the macros.
_PROFILES = [
    ("cl1.1", f"OpenCL C 1.1, {_ALL}", (110,), _USUAL),
    ("cl1.2", f"OpenCL C 1.2, {_ALL}", (120, 110), _OF_1_2),
    ("cl2.0", f"OpenCL C 2.0, {_ALL}", (200, 120, 110), _OF_2_0),
    ("cl3.0", f"OpenCL C 3.0, {_ALL}", (300, 200, 120, 110), _OF_2_0 | KHRONOS),
    ("cl1.2-minimal", f"OpenCL C 1.2, {_NOTHING}", (120, 110), _LEAST),
    ("cl3.0-minimal", f"OpenCL C 3.0, {_NOTHING}", (300, 120, 110), _LEAST),
    ("amd", "An AMD GPU under ROCm: OpenCL C 1.2, or 2.0 with -cl-std", (120, 200, 110), _AMD),
    ("nvidia", "An NVIDIA GPU: OpenCL C 1.2, or 3.0 with -cl-std; no half", (120, 300, 110), _NVIDIA),
    ("intel", "An Intel GPU: OpenCL C 1.2, or 2.0 or 3.0 with -cl-std", (120, 300, 200, 110), _INTEL),
]
_UNSURE = {"amd": ("cl_amd_",), "nvidia": ("cl_nv_",), "intel": ("cl_intel_",)}

BUILT_IN = {
    name: Device(
        name, name, text, max(versions), frozenset(versions), versions[0], macros, _UNSURE.get(name, ())
    )
    for name, text, versions, macros in _PROFILES
}
