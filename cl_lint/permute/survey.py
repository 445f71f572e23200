"""What a tree of files suggests for its settings: include folders, host sources and more suffixes.

Paths are absolute, and patterns are relative to `root`, where the settings file goes.
"""

import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from cl_lint.errors import ClLintError
from cl_lint.settings.suffixes import SOURCE_SUFFIXES
from cl_lint.source import directives
from cl_lint.source.folder import read_utf8
from cl_lint.source.loader import Loader, header_name, read_outline
from cl_lint.source.paths import parents, relative_to

_HOST_SUFFIXES = (*SOURCE_SUFFIXES, ".py", ".rs", ".go", ".java", ".cs", ".jl", ".m", ".mm", ".js", ".ts")
_PASSED_NAME = re.compile(rb"""(?:-D ?|"#define |["'])([A-Za-z_]\w{2,})""")
# The head of a device function, outside comments and strings.
_DEVICE_CODE = re.compile(
    rb'^(?:[^"/*\n]|"C")*?\b(?:__global__|__device__|(?:__)?kernel\s+void)\b', re.MULTILINE
)


def include_dirs(paths: list[str], root: str, given: list[str]) -> list[str]:
    """`given`, and the folders up to `root` from which missing includes would be found."""
    loader = Loader(given)
    votes: Counter[str] = Counter()
    for path in paths:
        try:
            found = read_outline(path).source.directives
        except ClLintError:
            continue
        folders = [
            folder for folder in parents(os.path.dirname(path)) if folder == root or relative_to(folder, root)
        ]
        for directive in found:
            header = header_name(directive.text) if directive.name in directives.INCLUDES else None
            if header and not loader.find(header[0], True, path):
                votes.update(
                    [folder for folder in folders if os.path.isfile(os.path.join(folder, header[0]))][:1]
                )
    return [*given, *sorted(votes, key=lambda folder: (-votes[folder], folder))]


def host_sources(paths: Iterable[str], root: str, macros: set[str]) -> list[str]:
    """A few globs for the files that pass `macros` in their strings, by greedy set cover."""
    wanted = {name.encode("utf-8", "replace") for name in macros}
    passed: dict[str, set[bytes]] = defaultdict(set)
    for path in paths:
        if path.endswith(_HOST_SUFFIXES) and wanted:
            top, is_below, _ = (relative_to(path, root) or "").partition("/")
            pattern = f"{glob.escape(top)}/**/" * bool(is_below) + "*" + os.path.splitext(path)[1]
            passed[pattern] |= wanted.intersection(_PASSED_NAME.findall(read_utf8(path)))
    chosen = []
    while any(names & wanted for names in passed.values()):
        chosen.append(max(sorted(passed), key=lambda pattern: len(passed[pattern] & wanted)))
        wanted -= passed[chosen[-1]]
    return chosen


def device_sources(paths: Iterable[str]) -> list[str]:
    """The files of each folder and suffix of which half or more hold device code."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in paths:
        if path.endswith(SOURCE_SUFFIXES):
            groups[os.path.dirname(path), os.path.splitext(path)[1]].append(path)
    found = []
    for group in groups.values():
        holding = [path for path in group if _DEVICE_CODE.search(read_utf8(path))]
        found += group if 2 * len(holding) >= len(group) else []
    return sorted(found)
