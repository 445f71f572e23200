"""`--hook`: tell the files that a user asked a pre-commit hook for from those that it takes by default.

The default pattern is wide, since any source or text file may be a header, a kernel or a builds file. Of its
matches, only those that matter to a kernel are checked. A user's own `files` pattern is meant as it stands.
pre-commit passes names alone, so the pattern is read from its configuration.
"""

import glob
import os
import re
from contextlib import suppress
from typing import Any

from cl_lint.errors import ClLintError
from cl_lint.run.includers import Scope
from cl_lint.run.start import session_for
from cl_lint.settings.model import Options
from cl_lint.source.files import Files
from cl_lint.source.paths import display

# As in .pre-commit-hooks.yaml.
DEFAULT_FILES = (
    r"\.(cl|clh|opencl|ocl|clcpp|c|cc|cpp|cxx|cu|hip|h|hh|hpp|hxx|cuh|inc|inl|py|rs|toml|txt|json|jsonl)$"
)
_CONFIGURATIONS = (".pre-commit*.y*ml", "*pre-commit*.y*ml")


class _Use:
    """One use of the hook in a configuration. `top` is the whole file, whose patterns apply too."""

    def __init__(self, top: dict[str, Any], hook: dict[str, Any]) -> None:
        self.has_own_files = hook.get("files", DEFAULT_FILES) != DEFAULT_FILES
        # With no name, the user may mean the whole folder.
        self.wants_all = hook.get("always_run") is True or hook.get("pass_filenames") is False
        self._files = [
            re.compile(top.get("files", "")),
            re.compile(hook["files"] if self.has_own_files else ""),
        ]
        self._exclude = [re.compile(table["exclude"]) for table in (top, hook) if "exclude" in table]

    def takes(self, name: str) -> bool:
        is_included = all(files.search(name) for files in self._files)
        return is_included and not any(exclude.search(name) for exclude in self._exclude)


class HookScope(Scope):
    """What the configuration in the working directory, where hooks run, says of the hook with this id."""

    def __init__(self, hook_id: str) -> None:
        paths = [path for pattern in _CONFIGURATIONS for path in glob.glob(pattern)]
        self._uses = [use for path in paths for use in _uses(path, hook_id)]
        # pre-commit never names a deleted file, so it runs the hooks even when it has no name for them.
        self.gets_names = "PRE_COMMIT" in os.environ and not any(use.wants_all for use in self._uses)

    def has_compiler(self, named: str | None) -> bool:
        """A compiler that is named counts even if it is missing, so that the check says so."""
        from cl_lint.compiler.finder import find_clang

        try:
            return bool(named or os.environ.get("CL_LINT_COMPILER") or find_clang(None))
        except ClLintError as error:
            self.why_no_compiler = str(error)
            return False

    def deleted_headers_includers(self, options: Options) -> list[str]:
        from cl_lint.changes.review import orphans

        with suppress(ClLintError):  # these hooks work without git's history
            return [path for path in orphans(session_for(["."], options)) if self.admits(path)]
        return []

    def insists_on(self, path: str) -> bool:
        name = display(path)
        is_asked_for = any(use.has_own_files and use.takes(name) for use in self._uses)
        return is_asked_for or not re.search(DEFAULT_FILES, name)

    def admits(self, path: str) -> bool:
        return not self._uses or any(use.takes(display(path)) for use in self._uses)


def _uses(path: str, hook_id: str) -> list[_Use]:
    import yaml

    try:
        top = yaml.safe_load(Files().text(path))
        return [_Use(top, hook) for repo in top["repos"] for hook in repo["hooks"] if hook["id"] == hook_id]
    except (ClLintError, yaml.YAMLError, re.error, KeyError, TypeError, RecursionError):
        return []  # pre-commit would have refused it, so it is not the configuration in use
