"""gitignore patterns, relative to a folder."""

from collections.abc import Sequence

from cl_lint.errors import ClLintError
from cl_lint.source.paths import relative_to


class Patterns:
    def __init__(self, folder: str, lines: Sequence[str]) -> None:
        from pathspec import GitIgnoreSpec  # slow to import, and most runs have no patterns

        self._folder = folder
        try:
            self._spec = GitIgnoreSpec.from_lines(lines)
        except ValueError as error:
            raise ClLintError(str(error)) from None

    def verdict(self, path: str, is_folder: bool = False) -> bool | None:
        """Whether an absolute path is matched, is matched by a `!` pattern, or neither (None)."""
        relative = relative_to(path, self._folder)
        return self._spec.check_file(relative + "/" * is_folder).include if relative else None
