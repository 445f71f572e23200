"""One device's compiler: the macros that it decides, its built-ins, and the flags that make clang like it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from cl_lint.devices import features, optional

# The macros of a vendor's compiler, by the prefix of that vendor's extensions.
_VENDOR_MACROS = {
    "cl_amd_": re.compile(r"__(AMD|amdgcn|gfx\d|GFX\d|R600|HAS_(FMAF|FP64|LDEXPF))"),
    "cl_nv_": re.compile(r"__(NV_|NVPTX|PTX)"),
    "cl_intel_": re.compile("__SPIR__$"),
}
# A vendor's target brings its intrinsics and its assembly. For SPIR's macro, see `features`.
_TARGETS = {
    "cl_amd_": ("--target=amdgcn-amd-amdhsa", "-nogpulib"),
    "cl_nv_": ("--target=nvptx64-nvidia-nvcl",),
    "": ("--target=spir64", "-U__SPIR__"),
}
_VERSION_OPTION = re.compile(r"-cl-std=(?:CL|cl)(\d)\.(\d)$")


@dataclass(frozen=True)
class Device:
    """A device as it compiles one `version` of OpenCL C, of its `versions`. A version is a number like 120.

    `spelling` is what --device takes for it. `supported` holds the macros of its extensions and features,
    and those of its vendor that are certain. Macros that start with one of `unsure` vary among its models.
    """

    name: str
    spelling: str
    description: str
    opencl: int
    versions: frozenset[int]
    version: int
    supported: frozenset[str]
    unsure: tuple[str, ...] = ()

    def given(self, options: Iterable[str]) -> "Device":
        """The device under the last `-cl-std` of these options. No host asks for a version that it lacks."""
        found = [int(f"{m[1]}{m[2]}0") for m in map(_VERSION_OPTION.match, options) if m]
        return replace(self, version=found[-1]) if found and found[-1] in self.versions else self

    @cached_property
    def macros(self) -> dict[str, int]:
        """Those that it is known to define."""
        names = set(self.supported)
        if self.version < 300:
            names -= {name for name in names if name.startswith("__opencl_c_")} - {"__opencl_c_int64"}
        if self.version < 200:
            names -= features.FROM_2_0
        if self.version < 120:
            names -= features.FROM_1_2
        if self.version == 200:
            names |= features.OF_2_0 | {"cl_khr_3d_image_writes", "cl_khr_depth_images"}
        versions = {"__OPENCL_VERSION__": self.opencl, "__OPENCL_C_VERSION__": self.version}
        return dict.fromkeys(sorted(names), 1) | versions

    def decides(self, name: str) -> bool:
        """Whether `macros` has the last word on it, so that it is undefined if it is not there."""
        if name in self.macros or name == "__ENDIAN_LITTLE__":
            return True
        if features.OPTIONAL.match(name):
            return not name.startswith((*self.unsure, "cl_clang_", "__opencl_c_named_"))
        if name.startswith("__gfx") and self._has("__gfx"):
            return True
        return any(macros.match(name) and not self._has(vendor) for vendor, macros in _VENDOR_MACROS.items())

    def has(self, name: str) -> bool | None:
        """Whether it has an optional built-in. None for any other name, and where only its driver knows."""
        needs = optional.needs(name)
        if not needs:
            return None
        if any(need in self.macros or (need in self.supported and need[0] != "_") for need in needs):
            return True
        if optional.VERSION_2 in needs and self.version >= 200:
            return True
        return None if any(need.endswith("_") and self._has(need) for need in needs) else False

    def _has(self, prefix: str) -> bool:
        return any(name.startswith(prefix) for name in self.supported)

    @property
    def has_own_target(self) -> bool:
        """Whether clang knows its assembly."""
        return any(map(self._has, filter(None, _TARGETS)))

    @cached_property
    def flags(self) -> tuple[str, ...]:
        """Clang's options for it. They are made of checked names and numbers alone."""
        macros = self.macros
        typed = {name for name, others in features.TYPE_EXTENSIONS.items() if macros.keys() & others}
        switched = sorted(features.SWITCHED & (macros.keys() | typed))
        own = {*switched, "__OPENCL_C_VERSION__", "__ENDIAN_LITTLE__", "__opencl_c_int64", *features.AMDGCN}
        own |= features.OF_2_0 if self.version == 200 else set()
        lacking = {"__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__", "__opencl_c_int64", *typed} - macros.keys()
        return (
            *next(flags for vendor, flags in _TARGETS.items() if not vendor or self._has(vendor)),
            f"-cl-std=CL{self.version // 100}.{self.version // 10 % 10}",
            *("-Xclang", ",+".join(["-cl-ext=-all", *switched])),
            *(f"-U{name}" for name in sorted(lacking)),
            *(f"-D{name}={value}" for name, value in macros.items() if name not in own),
        )
