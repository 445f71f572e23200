"""The built-in devices of built_in.toml, and the dialects that follow from a list of extensions."""

import json
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from cl_lint.devices import features, profile_file
from cl_lint.devices.data import table_beside
from cl_lint.devices.device import Device, Dialect
from cl_lint.devices.opencl import C_STANDARDS

BUILT_IN = table_beside(__file__, "built_in.toml")


@cache
def built_in(name: str) -> Device:
    entry = BUILT_IN[name]
    if "macros" in entry:
        dialects = announced(max(entry["versions"]), entry["versions"], entry["macros"].split())
        device = Device(name, name, entry["description"], dialects, entry["lists-all"])
    else:
        device = profile_file.device_in(measured(name), name)
    return replace(device, name=name, varying=tuple(entry.get("varying", ())))


def measured(vendor: str) -> profile_file.Profile:
    return dict(json.loads(Path(__file__).with_name(f"{vendor}.json").read_bytes())[0])


def announced(opencl: int, versions: Iterable[int], macros: Collection[str]) -> dict[str, Dialect]:
    """What the specification makes of a list of extensions and features. The first version is the default."""
    dialects = {C_STANDARDS[each]: _under(opencl, each, macros) for each in versions}
    return {"": next(iter(dialects.values())), **dialects}


def _under(opencl: int, version: int, macros: Collection[str]) -> Dialect:
    names = set(macros)
    if version < 300:
        names -= {name for name in names if name.startswith("__opencl_c_")} - {"__opencl_c_int64"}
    if version < 200:
        names -= features.FROM_2_0
    if version < 120:
        names -= features.FROM_1_2
    if version == 200:
        names |= features.OF_2_0 | {"cl_khr_3d_image_writes", "cl_khr_depth_images"}
    known = dict.fromkeys(sorted(features.KHRONOS | {"__ENDIAN_LITTLE__"}))
    known |= dict.fromkeys(sorted(names), "1")
    known |= {"__OPENCL_VERSION__": str(opencl), "__OPENCL_C_VERSION__": str(version)}
    return Dialect(known, {}, {})
