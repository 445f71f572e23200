"""How clang is made to compile as a device does.

Clang ties each feature to a macro and a version of OpenCL C, and real compilers do not: NVIDIA's has generic
pointers, but no `__opencl_c_generic_address_space`. So the flags give clang the features that work, and then
a preamble sets the macros as the device has them. The rest comes from probes.toml, feature by feature.
"""

import re
from collections.abc import Collection, Iterator

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.devices import features
from cl_lint.devices.device import Device
from cl_lint.drivers import probes

# A vendor's target brings its intrinsics and its assembly. For SPIR's macro, see `features`.
_TARGETS = {
    "cl_amd_": ("--target=amdgcn-amd-amdhsa", "-nogpulib"),
    "cl_nv_": ("--target=nvptx64-nvidia-nvcl",),
    "": ("--target=spir64", "-U__SPIR__"),
}
# It takes ten times as long as clang's table of built-ins. But it has the vendors' functions, and it declares
# all before the preamble takes a macro away.
WHOLE_HEADER = ("-cl-no-stdinc", "-Xclang", "-finclude-default-header")


class Imitation:
    """The flags and the preamble for one device under one standard. Of its data, only names become flags."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._effects = [
            probes.FEATURES.get(name, {}).get("accepted" if works else "refused", {})
            for name, works in device.dialect.features.items()
        ]

    def flags(self, given: tuple[str, ...]) -> tuple[str, ...]:
        """Clang's flags for a build to which the host has `given` some."""
        of_features = (flag for effect in self._effects for flag in effect.get("flags", ()))
        others = (flag for flag in given if not flag.startswith("-cl-std="))
        return (*_language_flags(self._device), *of_features, *others, "-Wno-builtin-macro-redefined")

    def preamble(self, words: Collection[str], passed: Collection[str] = ()) -> str:
        """The lines for a program that has these words. The macros that the host has `passed` stay."""
        lines = [
            effect["text"]
            for effect in self._effects
            if "text" in effect and any(map(re.compile(effect["word"]).match, words))
        ]
        for name in self._device.dialect.macros:
            if name in words and name not in passed:
                if self._device.decides(name):
                    lines.append(f"#undef {name}")
                if name in self._device.macros:
                    lines.append(f"#define {name} {self._device.macros[name]}")
        return "\n".join(lines)

    def kept(self, errors: list[Diagnostic]) -> list[Diagnostic]:
        """The errors of clang's that the device would give too."""
        tolerated = [effect["tolerates"] for effect in self._effects if "tolerates" in effect]
        kept = [error for error in errors if not any(re.search(each, error.message) for each in tolerated)]
        # Clang takes a built-in that it lacks to return an int. If that upsets nothing, the code is sound.
        return [] if all(self._device.dialect.built_ins.get(error.undeclared) for error in kept) else kept


def _language_flags(device: Device) -> Iterator[str]:
    yield from next(flags for vendor, flags in _TARGETS.items() if device.defines_any(vendor))
    version, wanted = device.version, set(device.features)
    is_whole = version == 200 and wanted >= features.OF_2_0
    if "__opencl_c_generic_address_space" in wanted and not is_whole:  # only 3.0 lets each be chosen
        version = 300
    if version >= 300:
        version, wanted = 300, features.consistent(wanted)
    yield f"-cl-std=CL{version // 100}.{version // 10 % 10}"
    # Another extension may grant a type that clang knows by this one.
    typed = {name for name, others in features.TYPE_EXTENSIONS.items() if wanted.intersection(others)}
    switched = features.SWITCHED & (wanted | typed)
    yield from ("-Xclang", ",+".join(["-cl-ext=-all", *sorted(switched)]))
    yield from (f"-U{name}" for name in sorted({"__IMAGE_SUPPORT__", "__opencl_c_int64"} - wanted))
    own = switched | {"__opencl_c_int64"} | (features.OF_2_0 if version == 200 else set())
    yield from (f"-D{name}=1" for name in sorted(wanted - own))
