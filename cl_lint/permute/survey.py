"""What a tree of files suggests for its settings: host sources and more suffixes.

Paths are absolute, and patterns are relative to `root`, where the settings file goes.
"""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Iterable

from cl_lint.host.repository import HOST_SUFFIXES
from cl_lint.source.files import Files
from cl_lint.source.language import SOURCE_SUFFIXES
from cl_lint.source.paths import relative_to

_PASSED_NAME = re.compile(rb"""(?:-D ?|"#define |["'])([A-Za-z_]\w{2,})""")
# The head of a device function, outside comments and strings.
_DEVICE_CODE = re.compile(
    rb'^(?:[^"/*\n]|"C")*?\b(?:__global__|__device__|(?:__)?kernel\s+void)\b', re.MULTILINE
)


def host_sources(paths: Iterable[str], root: str, macros: set[str], files: Files) -> list[str]:
    """A few globs for the files that pass `macros` in their strings, by greedy set cover."""
    wanted = {name.encode("utf-8", "replace") for name in macros}
    passed: dict[str, set[bytes]] = defaultdict(set)
    for path in paths:
        if path.endswith(HOST_SUFFIXES) and wanted:
            top, is_below, _ = (relative_to(path, root) or "").partition("/")
            pattern = (f"{glob.escape(top)}/**/*" if is_below else "*") + os.path.splitext(path)[1]
            passed[pattern] |= wanted.intersection(_PASSED_NAME.findall(files.utf8(path)))
    chosen = []
    while any(names & wanted for names in passed.values()):
        chosen.append(max(sorted(passed), key=lambda pattern: len(passed[pattern] & wanted)))
        wanted -= passed[chosen[-1]]
    return chosen


def device_sources(paths: list[str], files: Files) -> list[str]:
    """The files of each suffix in the widest folders where half or more of them hold device code."""
    found = []
    for suffix in SOURCE_SUFFIXES:
        holds = {path: bool(_DEVICE_CODE.search(files.utf8(path))) for path in paths if path.endswith(suffix)}
        found += _mostly_device_code(holds)
    return sorted(found)


def _mostly_device_code(holds: dict[str, bool]) -> list[str]:
    """Try the folder that has all the device code, and failing that, its own files and each subfolder."""
    if not any(holds.values()):
        return []
    top = os.path.commonpath([os.path.dirname(path) for path in holds if holds[path]])
    parts: dict[str, dict[str, bool]] = defaultdict(dict)
    for path in holds:
        if relative := relative_to(path, top):
            parts[relative.partition("/")[0] if "/" in relative else ""][path] = holds[path]
    inside = [path for part in parts.values() for path in part]
    own = parts.pop("", {})
    is_ours = 2 * sum(own.values()) >= len(own)
    if own and is_ours and 2 * sum(holds.values()) >= len(inside):
        return inside
    below = [path for part in parts.values() for path in _mostly_device_code(part)]
    return [*own, *below] if is_ours else below
