"""Join the settings that several remedies offer into one block of TOML."""

from collections.abc import Iterable

from cl_lint.settings.file import parse_table
from cl_lint.settings.write import on_one_line


def merged(pastes: Iterable[str]) -> list[str]:
    """A line for each key, with the items of all its lists. A remedy offers only lists."""
    settings: dict[str, list[str]] = {}
    for paste in dict.fromkeys(pastes):
        for key, items in parse_table(paste).items():
            known = settings.setdefault(key, [])
            known += [item for item in items if item not in known]
    return [on_one_line(key, items) for key, items in settings.items()]
