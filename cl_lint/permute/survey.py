"""What a tree of files suggests for its settings: include folders, host sources and more suffixes.

Paths are absolute, and patterns are relative to `root`, where the settings file goes.
"""

import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.source import directives
from cl_lint.source.files import Files
from cl_lint.source.language import SOURCE_SUFFIXES
from cl_lint.source.loader import Loader, header_name
from cl_lint.source.paths import parents, relative_to

_HOST_SUFFIXES = (*SOURCE_SUFFIXES, ".py", ".rs", ".go", ".java", ".cs", ".jl", ".m", ".mm", ".js", ".ts")
_PASSED_NAME = re.compile(rb"""(?:-D ?|"#define |["'])([A-Za-z_]\w{2,})""")
# The head of a device function, outside comments and strings.
_DEVICE_CODE = re.compile(
    rb'^(?:[^"/*\n]|"C")*?\b(?:__global__|__device__|(?:__)?kernel\s+void)\b', re.MULTILINE
)


def include_dirs(paths: list[str], root: str, given: list[str], nearby: list[str], files: Files) -> list[str]:
    """`given`, and the folders from which missing includes would be found.

    Those are the includer's folders up to `root`, or else that of the only file of `nearby` with the name.
    """
    by_name = grouped((os.path.basename(path), path) for path in nearby)
    votes: Counter[str] = Counter()
    for path, name in _missing_includes(paths, Loader(given, files)):
        above = [folder for folder in parents(os.path.dirname(path)) if root in parents(folder)]
        holders = [folder for folder in above if files.is_file(os.path.join(folder, name))]
        tail = os.sep + os.path.normpath(name)
        alike = by_name.get(os.path.basename(name), [])
        namesakes = [other.removesuffix(tail) for other in alike if other.endswith(tail)]
        votes.update(holders[:1] or (namesakes if len(namesakes) == 1 else []))
    return [*given, *sorted(votes, key=lambda folder: (-votes[folder], folder))]


def _missing_includes(paths: list[str], loader: Loader) -> Iterator[tuple[str, str]]:
    """Each include that is not found, in these files and the headers that they reach: where, and its name."""
    seen = set(paths)
    for path in (pending := list(paths)):
        try:
            found = loader.root(path).source.directives
        except ClLintError:
            continue
        for directive in found:
            header = header_name(directive.text) if directive.name in directives.INCLUDES else None
            target = loader.find(*header, path) if header else None
            if header and not target:
                yield path, header[0]
            elif target and target not in seen:
                seen.add(target)
                pending.append(target)


def host_sources(paths: Iterable[str], root: str, macros: set[str], files: Files) -> list[str]:
    """A few globs for the files that pass `macros` in their strings, by greedy set cover."""
    wanted = {name.encode("utf-8", "replace") for name in macros}
    passed: dict[str, set[bytes]] = defaultdict(set)
    for path in paths:
        if path.endswith(_HOST_SUFFIXES) and wanted:
            top, is_below, _ = (relative_to(path, root) or "").partition("/")
            pattern = f"{glob.escape(top)}/**/" * bool(is_below) + "*" + os.path.splitext(path)[1]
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
    return [*own] * is_ours + [path for part in parts.values() for path in _mostly_device_code(part)]
