"""Join the settings that several remedies offer into one block of TOML."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def merged(pastes: Iterable[str]) -> list[str]:
    """A line for each key. Lists are joined, and of other values the first stays."""
    settings: dict[str, Any] = {}
    for paste in dict.fromkeys(pastes):
        for key, value in _flattened(tomllib.loads(paste)):
            known = settings.setdefault(key, value)
            if isinstance(known, list) and isinstance(value, list):
                known += [item for item in value if item not in known]
    return [f"{key} = {_written(value)}" for key, value in settings.items()]


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under its dotted key. A table's heading would take in the user's keys that follow it."""
    for name, value in table.items():
        key = prefix + (name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _written(name))
        if isinstance(value, dict):
            yield from _flattened(value, f"{key}.")
        else:
            yield key, value


def _written(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_written(item)}' for key, item in _flattened(value))} }}"
    return json.dumps(value, ensure_ascii=False)
