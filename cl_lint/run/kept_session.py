"""A session that is kept from one edit of a file to the next, with the headers that it has interpreted."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from cl_lint.analysis.file import Analysis
from cl_lint.errors import ClLintError
from cl_lint.finding import Report
from cl_lint.run.baseline import Baselines
from cl_lint.run.batch import collect
from cl_lint.run.check import Checker, Task
from cl_lint.run.fix import withhold_fixes
from cl_lint.run.programs import tasks_for_text
from cl_lint.run.session import Session
from cl_lint.settings.model import Options
from cl_lint.source.files import Files
from cl_lint.source.paths import display, identity
from cl_lint.source.stamps import Stamps

# A session holds on to parts of each version that it has read, so it must end for memory to stay level.
EDITS_A_SESSION = 20
CHARACTERS_A_SESSION = 200_000


class KeptSession:
    """A session, and what it rests on: `stamps` of files on disk, and the `unsaved` texts by identity."""

    def __init__(self, options: Options, unsaved: Mapping[str, str]) -> None:
        self._options = options
        self._unsaved = unsaved
        self._edits: list[str] = []
        self._characters = 0
        self.files = Files(unsaved)
        self.latest: Analysis | None = None  # the file that was checked last, until the next edit
        self.stamps = Stamps()

    @cached_property
    def session(self) -> Session:
        return Session(self._options, files=self.files)

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.session)

    @cached_property
    def _baselines(self) -> Baselines:
        return Baselines(None, self.session.resolver)

    def note_edit(self, path: str) -> None:
        self.latest = None
        self._edits.append(identity(path))
        self._characters += len(self._unsaved.get(identity(path), ""))

    def serves(self, path: str) -> bool:
        """Whether all that it has read still holds, if the file itself is read anew."""
        own = identity(path)
        edited = set(self._edits)
        return (
            len(self._edits) < EDITS_A_SESSION
            and self._characters < CHARACTERS_A_SESSION
            and edited <= {own} - self.files.editable
            and not self.stamps.changed()
        )

    def check(self, path: str) -> tuple[Report, tuple[str, ...]]:
        """The report, and the headers that were included. Raises ClLintError for bad settings."""
        try:
            resolver = self.session.resolver
            self.session.validate(resolver.settings(path))
            if resolver.excluded(path):
                return Report(), ()
            task = Task(path, display(path), self._unsaved.get(identity(path)))
            results = [*map(self._checker.check, tasks_for_text(task, self.session))]
            self.latest = self._checker.latest
            return withhold_fixes(self._baselines.apply(collect(results))), results[0].headers
        finally:
            self.watch(path)

    def watch(self, path: str) -> None:
        """Stamp all that has been read, and the file's baseline."""
        with suppress(ClLintError):
            settings = self.session.resolver.settings(path)
            self.stamps.add(filter(None, [settings.builds, self.session.resolver.baseline(path)]))
        self.stamps.add(self.files.consulted)
