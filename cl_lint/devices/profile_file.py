"""A measured profile, as `cl-lint devices` prints it. docs/devices.md gives the format."""

import re
from typing import Any

from cl_lint.devices.device import Device, Dialect
from cl_lint.errors import ClLintError

Profile = dict[str, Any]
MARK = "cl-lint-profile"
VERSION = 1
_PARTS = ("macros", "built-ins", "features")
_NAMES = re.compile(r"(CL\d\.\d)? [\w ]*", re.ASCII)


def device_in(profile: Profile, spelling: str) -> Device:
    """The device that a profile describes.

    Raises ClLintError for a later version, and LookupError, TypeError and the like for a damaged one.
    """
    if profile[MARK] != VERSION:
        raise ClLintError(f"is a profile of version {profile[MARK]}, so it needs a newer cl-lint")
    dialects = {
        standard: Dialect(*(profile["default"][part] | changes.get(part, {}) for part in _PARTS))
        for standard, changes in ({"": {}} | profile["standards"]).items()
    }
    for standard, (macros, _, features) in dialects.items():
        # Names become clang's options. Of a value, only digits are used.
        is_plain = _NAMES.fullmatch(" ".join([standard, *macros, *features]))
        if not is_plain or not all(isinstance(text, str | None) for text in macros.values()):
            raise ValueError(standard)
    name = " ".join(profile["name"].split()) or spelling
    # `ocloc` announces no extensions, so it may have one that no probe asked for.
    lists_all = bool(profile["extensions"])
    description = f"Measured on {name} with {profile['driver']}"
    return Device(name, spelling, description, dialects, lists_all, dict(profile["options"]))
