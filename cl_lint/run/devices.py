"""One file's findings on several devices, as one list in which each names its devices."""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from cl_lint.devices.device import Device
from cl_lint.finding import Finding, OnDevice
from cl_lint.rule import Stage, all_rules
from cl_lint.settings.model import Options


def across_devices(
    findings: Mapping[Device, Iterable[Finding]], options: Options, kernel: str
) -> list[Finding]:
    """Compilers word one fault differently for each device, so findings are matched by place and rule."""
    merged: dict[object, Finding] = {}
    for device, own in findings.items():
        seen: Counter[object] = Counter()
        for found in own:
            seen[place := (found.path, found.line, found.column, found.rule)] += 1
            first = merged.get((place, seen[place]), found)
            shown = OnDevice(device.name, _command(options, device, found.rule, kernel))
            merged[place, seen[place]] = replace(first, devices=(*first.devices, shown))
    # A suppression is unused only if no device needs it.
    return [
        found
        for found in merged.values()
        if all_rules()[found.rule].stage is not Stage.LAST or len(found.devices) == len(findings)
    ]


def _command(options: Options, device: Device, rule: str, kernel: str) -> str:
    words = ["cl-lint", "check", "--device", device.spelling]
    words += ["--compile"] * (all_rules()[rule].stage is Stage.BUILD)
    words += [f"--extend-select={rule}"] * (not all_rules()[rule].default)
    lists = {"-D": options.defines, "-U": options.undefines, "-I": options.include_dirs}
    words += [flag + value for flag, values in lists.items() for value in values]
    words += [f"--permute={value}" for value in options.permute]
    words += [
        f"--{key}={value}" for key in ("builds", "config", "compiler") if (value := getattr(options, key))
    ]
    return shlex.join([*words, *["--"] * kernel.startswith("-"), kernel])
