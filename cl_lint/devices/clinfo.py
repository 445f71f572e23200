"""The devices in the output of `clinfo --json`. Only version numbers and macros' names reach the compiler."""

import json
import re
from typing import Any

from cl_lint.devices import features
from cl_lint.devices.device import Device
from cl_lint.errors import ClLintError

_HOW = "make one with `clinfo --json > device.json` on the machine that has the device"
_MACRO = re.compile(r"(cl(es)?|__opencl_c)_\w{1,80}", re.ASCII)
_NAME_CHARACTERS = 80


def devices_in(text: str, spelling: str) -> list[Device]:
    """Raises ClLintError for other text. `spelling` is the file's name, as --device takes it."""
    try:
        # Drivers put control characters in their strings, and clinfo passes them on.
        platforms = json.loads(text, strict=False)["devices"]
        found = [_device(info, spelling) for platform in platforms for info in platform.get("online", [])]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ClLintError(f"not the output of `clinfo --json`; {_HOW}") from None
    if not found:
        raise ClLintError(f"lists no device; {_HOW}")
    return found


def _device(info: dict[str, Any], spelling: str) -> Device:
    name = " ".join(info["CL_DEVICE_NAME"].split())[:_NAME_CHARACTERS] or spelling
    opencl = _version(info["CL_DEVICE_VERSION"])
    # For 3.0 this gives the last version that the device has all of, which may be 1.2.
    whole = _version(info.get("CL_DEVICE_OPENCL_C_VERSION", "1.0"))
    versions = {known for known in (100, 110, 120, 200) if known <= whole} | (
        {300} if opencl >= 300 else set()
    )
    # With no -cl-std the specification asks for the last 1.x, but PoCL takes its newest.
    is_pocl = "pocl" in info["CL_DEVICE_VERSION"].lower()
    default = max(version for version in versions if is_pocl or version < 200)
    words = [*info["CL_DEVICE_EXTENSIONS"].split(), *info.get("CL_DEVICE_OPENCL_C_FEATURES", ())]
    macros = set(filter(_MACRO.fullmatch, words)) | _implied(info, name)
    if opencl >= 300:
        macros |= {twin for pair in features.TWINS if macros.intersection(pair) for twin in pair}
        macros -= features.with_dependents(features.OF_3_0 - macros) - {"cl_khr_subgroups"}
    return Device(name, spelling, name, opencl, frozenset(versions), default, frozenset(macros))


def _implied(info: dict[str, Any], name: str) -> set[str]:
    """The macros that follow from its other properties."""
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
    """As 120 for "OpenCL C 1.2 Mesa"."""
    major, minor = re.findall(r"([1-9])\.([0-9])", text)[0]
    return int(f"{major}{minor}0")
