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
    findings: Mapping[Device, Iterable[Finding]], flags: list[str], kernel: str
) -> list[Finding]:
    """Compilers word one fault differently for each device, so findings are matched by place and rule."""
    merged: dict[object, Finding] = {}
    for device, own in findings.items():
        seen: Counter[object] = Counter()
        for found in own:
            seen[place := (found.path, found.line, found.column, found.rule)] += 1
            first = merged.get((place, seen[place]), found)
            shown = OnDevice(device.name, _command(device, found, flags, kernel))
            merged[place, seen[place]] = replace(first, devices=(*first.devices, shown))
    # A suppression is unused only if no device needs it.
    return [
        found
        for found in merged.values()
        if all_rules()[found.rule].stage is not Stage.LAST or len(found.devices) == len(findings)
    ]


def flags_of(options: Options) -> list[str]:
    """The command-line flags that repeat the options which say how kernels are read."""
    lists = {"-D": options.defines, "-U": options.undefines, "-I": options.include_dirs}
    files = {"--builds": options.builds, "--config": options.config, "--compiler": options.compiler}
    words = [
        f"{flag}{value}"
        for flag, values in (lists | {"--permute=": options.permute}).items()
        for value in values
    ]
    words += [f"{flag}={name}" for flag, name in files.items() if name]
    if not options.host:
        words.append("--no-host")
    return words


def _command(device: Device, found: Finding, flags: list[str], kernel: str) -> str:
    rule, paths = all_rules()[found.rule], dict.fromkeys([kernel, found.path])
    words = ["cl-lint", "check", "--device", device.spelling, *flags]
    if rule.stage is Stage.BUILD:
        words.append("--compile")
    if not rule.default:
        words.append(f"--extend-select={rule.name}")
    if any(path.startswith("-") for path in paths):
        words.append("--")
    return shlex.join([*words, *paths])
