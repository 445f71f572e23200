"""Ask git, in a way that runs nothing from a repository's configuration."""

import os
import re
import shutil
import subprocess

from cl_lint.errors import ClLintError, os_reason
from cl_lint.finding import Failure
from cl_lint.source.paths import display, relative_to

TIMEOUT_SECONDS = 60  # a pipe in the place of an ignore file would block git for good

# A hook's GIT_DIR, GIT_INDEX_FILE and the like speak of its own repository and working directory.
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_EXEC_PATH")
# Reading an index can start two kinds of program: a file-system monitor, and a partial clone's fetch.
_NO_MONITOR = ("-c", "core.fsmonitor=")
_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
_UNREADABLE = re.compile(r"^warning: could not open directory '(.*)': (.*)$", re.MULTILINE)


class Git:
    """The work tree at `root`. Paths are absolute and real. Raises ClLintError if git gives no answer.

    `index` is a file that stands in for the repository's own index.
    """

    def __init__(self, root: str, index: str | None = None) -> None:
        self.root = root
        self._index = {"GIT_INDEX_FILE": os.path.abspath(index)} if index else {}

    def files_under(self, folder: str) -> tuple[list[str], list[Failure]]:
        """The tracked and the unignored names below a folder, and the folders that could not be read."""
        prefix = self._prefix(folder)
        which = ("--cached", "--others", "--exclude-standard")
        run = self._git("--literal-pathspecs", "ls-files", "-z", *which, "--", prefix or ".")
        names = [name[len(prefix) :] for name in os.fsdecode(run.stdout).split("\0") if name]
        return names, [
            Failure(display(os.path.join(self.root, name)), reason.lower())
            for name, reason in _UNREADABLE.findall(os.fsdecode(run.stderr))
        ]

    def ignores(self, folder: str) -> bool:
        name = self._prefix(folder).removesuffix("/")
        return bool(name) and self._git("check-ignore", "--no-index", "-q", f"./{name}").returncode == 0

    def output(self, *arguments: str, stdin: str = "") -> str:
        return os.fsdecode(self._git(*arguments, stdin=stdin).stdout)

    def records(self, *arguments: str, stdin: str = "") -> list[str]:
        """The output of a command that was given `-z`."""
        return self.output(*arguments, stdin=stdin).split("\0")[:-1]

    def commit(self, ref: str) -> str:
        """The id of the commit that has this name, or "" if there is none."""
        return self.output(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"
        ).strip()

    def _prefix(self, folder: str) -> str:
        return relative_to(os.path.join(folder, ""), self.root) or ""

    def _git(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[bytes]:
        program = shutil.which("git")
        # A relative path would be a program in the working directory, where Windows looks first.
        if program is None or not os.path.isabs(program):
            raise ClLintError("git is not installed")
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
        }
        try:
            run = subprocess.run(
                [program, *_NO_MONITOR, f"--work-tree={self.root}", *arguments],
                cwd=self.root,
                env={**inherited, **self._index, **_NO_FETCH, "LC_ALL": "C"},
                input=os.fsencode(stdin),
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
        except OSError as error:
            raise ClLintError(f"git cannot be run: {os_reason(error)}") from None
        except subprocess.TimeoutExpired:
            raise ClLintError(f"git gave no answer in {TIMEOUT_SECONDS} seconds") from None
        if run.returncode not in (0, 1):
            raise ClLintError("git: " + os.fsdecode(run.stderr).partition("\n")[0].removeprefix("fatal: "))
        return run
