"""One device's compiler: the macros that it decides, its built-ins and features, and the options it takes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from cl_lint.devices import features, opencl, optional

# The macros of a vendor's compiler, by the prefix of that vendor's extensions.
_VENDOR_MACROS = {
    "cl_amd_": re.compile(r"__(AMD|amdgcn|gfx\d|GFX\d|R600|HAS_(FMAF|FP64|LDEXPF))"),
    "cl_nv_": re.compile(r"__(NV_|NVPTX|PTX)"),
    "cl_intel_": re.compile("__SPIR__$"),
}


class Driver(NamedTuple):
    """A real compiler on this machine. `command` starts it, and `extensions` are those that it announces."""

    name: str
    version: str
    command: tuple[str, ...]
    extensions: str = ""


class Dialect(NamedTuple):
    """What a compiler has under one version of OpenCL C. A name that is not listed is not known.

    In `macros`, None stands for undefined. `built_ins` and `features` are empty unless they were measured.
    """

    macros: Mapping[str, str | None]
    built_ins: Mapping[str, bool]
    features: Mapping[str, bool]


@dataclass(frozen=True)
class Device:
    """A device as it compiles under one `standard`: a key of `dialects` like "CL2.0", or "" for no -cl-std.

    `spelling` is what --device takes for it. If it `lists_all`, an extension that its dialect does not
    mention is absent. One that starts with a prefix in `varying` may be there on the vendor's other models.
    `options` says which it takes, and `driver` is the real compiler.
    """

    name: str
    spelling: str
    description: str
    dialects: Mapping[str, Dialect] = field(hash=False)
    lists_all: bool = True
    options: Mapping[str, bool] = field(hash=False, default_factory=dict)
    driver: Driver | None = None
    varying: tuple[str, ...] = ()
    standard: str = ""

    def given(self, options: Iterable[str]) -> "Device":
        """The device under the last `-cl-std` of these options. No host asks for a version that it lacks."""
        asked = [option.partition("=")[2].upper() for option in options if option.startswith("-cl-std=")]
        return replace(self, standard=asked[-1]) if asked and asked[-1] in self.dialects else self

    @property
    def dialect(self) -> Dialect:
        return self.dialects[self.standard]

    @property
    def version(self) -> int:
        """The version of OpenCL C, as a number like 120."""
        return self.macros.get("__OPENCL_C_VERSION__", 110)

    @cached_property
    def macros(self) -> dict[str, int]:
        """The macros that are defined, but for the language's constants. A non-integer counts as 1."""
        return {
            name: int(number[1]) if (number := re.fullmatch(r"([0-9]{1,18})[LU]*", text)) else 1
            for name, text in self.dialect.macros.items()
            if text is not None and name not in opencl.CONSTANTS and name not in opencl.HEADER_MACROS
        }

    @cached_property
    def features(self) -> set[str]:
        """The extensions and features that work, by their macros' names. It need not define those macros."""
        known = dict.fromkeys(self.macros, True) | dict(self.dialect.features)
        return {name for name, works in known.items() if works and features.OPTIONAL.match(name)}

    def decides(self, name: str) -> bool:
        """Whether `macros` has the last word on a macro, which is then undefined if it is not there."""
        if name.startswith((*self.varying, "cl_clang_", "__opencl_c_named_")):
            return name in self.macros
        if name in self.dialect.macros:
            return name in self.macros or self.dialect.macros[name] is None
        if features.OPTIONAL.match(name):
            own = ("cl_khr_", "cl_ext_", *filter(self.defines_any, _VENDOR_MACROS))
            return self.lists_all or not name.startswith(own)
        if name.startswith("__gfx") and self.defines_any("__gfx"):
            return True
        return any(
            macros.match(name) and not self.defines_any(vendor) for vendor, macros in _VENDOR_MACROS.items()
        )

    def has(self, name: str) -> bool | None:
        """Whether the device has an optional built-in. None for other names, or if only its driver knows."""
        needs, measured = optional.needs(name), self.dialect.built_ins.get(name)
        if measured or not needs:
            return measured or None
        # A need that ends in `_` stands for all of a vendor's extensions.
        extensions = [need for need in needs if need.startswith("cl_") and not need.endswith("_")]
        if not all(map(self.decides, extensions)) and self.features.isdisjoint(needs):
            return None
        if measured is False:
            return False
        if self.features.intersection(needs) or (optional.VERSION_2 in needs and self.version >= 200):
            return True
        return None if any(need.endswith("_") and self.defines_any(need) for need in needs) else False

    def defines_any(self, prefix: str) -> bool:
        return any(name.startswith(prefix) for name in self.macros)

    @property
    def has_own_target(self) -> bool:
        """Whether clang knows the device's assembly."""
        return self.defines_any("cl_amd_") or self.defines_any("cl_nv_") or "__SPIR__" in self.macros


def is_real(word: str) -> bool:
    """Whether a word of --device names a real compiler."""
    return word == "local" or word.startswith("ocloc:")
