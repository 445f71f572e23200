"""gitignore patterns, relative to a folder.

git matches a pattern against one path at a time, and leaves the paths below it to the walk. pathspec lets
a pattern match those too, which goes wrong for `d/**/`, or `*` with `!*/`. So `/.` is put after both the
pattern and the path: `*.cl` becomes `**/*.cl/.`, which can match only at the path's end.
"""

import os
import re
from collections.abc import Sequence

from cl_lint.errors import ClLintError
from cl_lint.source.paths import relative_to

_LINE = re.compile(r"(?P<negation>!?)(?P<glob>(?:\\.|[^\\])*?)(?P<slash>/?) *", re.DOTALL)


class Patterns:
    """The lines of one gitignore file or setting. Raises ClLintError for a line that is no pattern."""

    def __init__(self, folder: str, lines: Sequence[str]) -> None:
        self._folder = folder
        self._last_first = [_Pattern(line) for line in reversed(lines) if line.strip() and line[0] != "#"]

    def verdict(self, path: str, is_folder: bool = False) -> bool | None:
        """Whether an absolute path itself is matched, is matched by a `!` pattern, or neither (None)."""
        relative = relative_to(path, self._folder)
        for pattern in self._last_first if relative else ():
            if (is_folder or not pattern.folders_only) and pattern.spec.match_file(f"{relative}/."):
                return not pattern.negated
        return None

    def covers(self, path: str, is_folder: bool = False) -> bool:
        """The verdict on the path, or else that on the nearest folder above it that has one."""
        while (verdict := self.verdict(path, is_folder)) is None and relative_to(path, self._folder):
            path, is_folder = os.path.dirname(path), True
        return bool(verdict)


class _Pattern:
    def __init__(self, line: str) -> None:
        from pathspec import GitIgnoreSpec  # slow to import, and most runs have no patterns

        parts = _LINE.fullmatch(line)
        if parts is None:
            raise ClLintError(f"`{line}` is not a valid pattern: it ends in a backslash")
        self.negated, self.folders_only = bool(parts["negation"]), bool(parts["slash"])
        glob = "/" + parts["glob"].removeprefix("/") if "/" in parts["glob"] else "**/" + parts["glob"]
        # A last `**` stands for one name or more, and any other for none or more.
        glob += "/*" if glob.endswith("/**") else ""
        try:
            self.spec = GitIgnoreSpec.from_lines([f"{glob}/."] if parts["glob"] else [])
        except (ValueError, re.error) as error:
            raise ClLintError(f"`{line}` is not a valid pattern: {getattr(error, 'msg', error)}") from None
