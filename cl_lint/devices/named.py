"""The devices that `--device` and the `devices` setting name."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from cl_lint.devices.device import Device, is_real
from cl_lint.errors import ClLintError
from cl_lint.source.files import Files
from cl_lint.source.paths import display
from cl_lint.spelling import did_you_mean

RealDevices = Callable[[str], list[Device]]
_HOW = "where the device is, run `cl-lint devices local > device.json` or `clinfo --json > device.json`"


def named_devices(
    words: Iterable[str], folder: str, files: Files, real: RealDevices | None = None
) -> tuple[Device, ...]:
    """The devices, each once and under its own name. Raises ClLintError for an unknown name or a bad file.

    `real` gives the devices of a real compiler. Without it, none may be named.
    """
    devices: list[Device] = []
    for word in words:
        if not is_real(word):
            devices += _of(word, folder, files)
        elif real:
            devices += real(word)
        else:
            raise ClLintError(f"`{word}` runs a real compiler, which only --device may ask for")
    return tuple(_numbered(dict.fromkeys(devices)))


def _of(word: str, folder: str, files: Files) -> list[Device]:
    from cl_lint.devices.profiles import BUILT_IN, built_in  # most runs state no device

    if word in BUILT_IN:
        return [built_in(word)]
    path = os.path.abspath(os.path.join(folder, word))
    if not word.endswith(".json") and not os.path.dirname(word) and not files.is_file(path):
        advice = did_you_mean(word.lower(), [*BUILT_IN, "local", "ocloc:NAME"])
        raise ClLintError(f"`{word}` is no built-in device and no file; {advice}")
    shown = display(path)
    is_ambiguous = shown in BUILT_IN or is_real(shown) or shown.startswith("-")
    try:
        return _in_file(files.text(path), f"./{shown}" if is_ambiguous else shown)
    except ClLintError as error:
        raise ClLintError(f"{shown}: {error}") from None


def _in_file(text: str, spelling: str) -> list[Device]:
    from cl_lint.devices import clinfo, profile_file

    try:
        # Drivers put control characters in their strings, and clinfo passes them on.
        content = json.loads(clinfo.as_json(text), strict=False)
        if isinstance(content, list):
            found = [profile_file.device_in(profile, spelling) for profile in content]
        else:
            found = clinfo.devices_in(content, spelling)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ClLintError(f"neither a profile nor the output of `clinfo --json`; {_HOW}") from None
    if not found:
        raise ClLintError(f"lists no device; {_HOW}")
    return found


def _numbered(devices: Iterable[Device]) -> Iterator[Device]:
    """The devices, with a number after each repeated name: two drivers may give one card the same."""
    seen: Counter[str] = Counter()
    for device in devices:
        seen[device.name] += 1
        number = seen[device.name]
        yield replace(device, name=f"{device.name} ({number})") if number > 1 else device
