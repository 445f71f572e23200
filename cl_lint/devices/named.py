"""The devices that `--device` and the `devices` setting name."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cl_lint.devices.device import Device
from cl_lint.errors import ClLintError
from cl_lint.source.files import Files
from cl_lint.source.paths import display
from cl_lint.spelling import did_you_mean


def named_devices(words: Iterable[str], folder: str, files: Files) -> tuple[Device, ...]:
    """Each once, under a name of its own. Raises ClLintError for an unknown name or a bad file."""
    return tuple(_numbered(dict.fromkeys(device for word in words for device in _of(word, folder, files))))


def _of(word: str, folder: str, files: Files) -> list[Device]:
    from cl_lint.devices.clinfo import devices_in  # most runs state no device
    from cl_lint.devices.profiles import BUILT_IN

    if word in BUILT_IN:
        return [BUILT_IN[word]]
    path = os.path.abspath(os.path.join(folder, word))
    if not word.endswith(".json") and not os.path.dirname(word) and not files.is_file(path):
        raise ClLintError(
            f"`{word}` is no built-in device and no file; {did_you_mean(word.lower(), BUILT_IN)}"
        )
    shown = display(path)
    try:
        return devices_in(files.text(path), f"./{shown}" if shown in BUILT_IN or shown[0] == "-" else shown)
    except ClLintError as error:
        raise ClLintError(f"{shown}: {error}") from None


def _numbered(devices: Iterable[Device]) -> Iterator[Device]:
    """Two drivers may give one card the same name."""
    seen: Counter[str] = Counter()
    for device in devices:
        seen[device.name] += 1
        yield (
            replace(device, name=f"{device.name} ({seen[device.name]})") if seen[device.name] > 1 else device
        )
