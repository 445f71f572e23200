"""The devices in the output of `clinfo --json`. Only version numbers and macros' names reach the compiler."""

import re
from dataclasses import replace
from typing import Any

from cl_lint.devices import features, optional, profile_file, profiles
from cl_lint.devices.device import Device, Dialect

_MACRO = re.compile(r"(cl(es)?|__opencl_c)_\w{1,80}", re.ASCII)
_NAME_CHARACTERS = 80
_MEASURED = {"cl_nv_": "nvidia", "cl_intel_subgroups": "intel"}
# Outside its strings, clinfo prints pointers in hexadecimal, and with -d, a comma for what it skips.
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|(0x\w+(?:[\s,]+0x\w+)*)|(?<=\[)[\s,]+', re.DOTALL)


def as_json(text: str) -> str:
    return _NOT_JSON.sub(lambda found: found[1] or ("null" if found[2] else ""), text)


def devices_in(listing: dict[str, Any], spelling: str) -> list[Device]:
    """The devices that clinfo lists. `spelling` is the file's name, as --device takes it."""
    return [_device(info, spelling) for platform in listing["devices"] for info in platform.get("online", [])]


def _device(info: dict[str, Any], spelling: str) -> Device:
    name = " ".join(info["CL_DEVICE_NAME"].split())[:_NAME_CHARACTERS] or spelling
    opencl = _version(info["CL_DEVICE_VERSION"])
    extensions = set(filter(_MACRO.fullmatch, info["CL_DEVICE_EXTENSIONS"].split()))
    for sign, vendor in _MEASURED.items():
        # Intel's runtime for processors has another compiler.
        if sign in info["CL_DEVICE_EXTENSIONS"] and "TYPE_CPU" not in str(info.get("CL_DEVICE_TYPE")):
            return replace(_of_vendor(vendor, opencl, extensions), name=name, spelling=spelling)
    # For 3.0 this gives the last version that the device has all of, which may be 1.2.
    whole = _version(info.get("CL_DEVICE_OPENCL_C_VERSION", "1.0"))
    versions = [known for known in (100, 110, 120, 200) if known <= whole] + ([300] if opencl >= 300 else [])
    # With no -cl-std the specification asks for the last 1.x, but PoCL takes its newest.
    is_pocl = "pocl" in info["CL_DEVICE_VERSION"].lower()
    default = max(version for version in versions if is_pocl or version < 200)
    macros = extensions.union(filter(_MACRO.fullmatch, info.get("CL_DEVICE_OPENCL_C_FEATURES", ())))
    macros |= _implied(info, name)
    if opencl >= 300:
        macros = features.consistent(macros)
    return Device(name, spelling, name, profiles.announced(opencl, [default, *versions], macros))


def _of_vendor(vendor: str, opencl: int, extensions: set[str]) -> Device:
    """The vendor's measured compiler, with the extensions in which this device differs from that one."""
    profile = profiles.measured(vendor)
    device = profile_file.device_in(profile, vendor)
    theirs = set(profile["extensions"]) or {name for name in device.macros if name.startswith("cl_")}
    lost = features.with_dependents(theirs - extensions)
    changes = dict.fromkeys(lost) | dict.fromkeys(sorted(extensions - theirs), "1")
    dialects = {
        standard: Dialect(
            {**dialect.macros, **changes, "__OPENCL_VERSION__": str(opencl)},
            {
                name: has
                for name, has in dialect.built_ins.items()
                if has and lost.isdisjoint(optional.needs(name))
            },
            {name: works for name, works in dialect.features.items() if name not in changes},
        )
        for standard, dialect in device.dialects.items()
        if int(dialect.macros["__OPENCL_C_VERSION__"] or 0) <= max(opencl, 120)
    }
    return replace(device, dialects={"": dialects["CL1.2"], **dialects}, lists_all=True)


def _implied(info: dict[str, Any], name: str) -> set[str]:
    """The macros that follow from a device's other properties."""
    is_embedded = info.get("CL_DEVICE_PROFILE") == "EMBEDDED_PROFILE"
    facts = {
        "__IMAGE_SUPPORT__": info.get("CL_DEVICE_IMAGE_SUPPORT") is True,
        "__ENDIAN_LITTLE__": info.get("CL_DEVICE_ENDIAN_LITTLE") is not False,
        "__EMBEDDED_PROFILE__": is_embedded,
        "__opencl_c_int64": not is_embedded or "cles_khr_int64" in info["CL_DEVICE_EXTENSIONS"],
    }
    if (model := re.match(r"gfx[0-9a-f]{3,4}\b", name)) and "cl_amd_" in info["CL_DEVICE_EXTENSIONS"]:
        facts |= dict.fromkeys([*features.AMDGCN, f"__{model[0]}__"], True)
    return {macro for macro, holds in facts.items() if holds}


def _version(text: str) -> int:
    """A version as a number: 120 for "OpenCL C 1.2 Mesa"."""
    major, minor = re.findall(r"([1-9])\.([0-9])", text)[0]
    return int(f"{major}{minor}0")
