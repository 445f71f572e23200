"""A session that is kept from one edit of a file to the next, with the headers that it has interpreted."""

import os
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
from cl_lint.run.session import Session
from cl_lint.run.stamps import Stamps
from cl_lint.settings.file import NAMES
from cl_lint.settings.model import Options
from cl_lint.source.folder import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.source.paths import display, identity, parents

# A session holds on to parts of each version that it has read, so it must end for memory to stay level.
EDITS_A_SESSION = 20
CHARACTERS_A_SESSION = 200_000


class KeptSession:
    """A session, and what it rests on: `stamps` of files on disk, and the `unsaved` texts."""

    def __init__(self, options: Options, unsaved: Mapping[str, str]) -> None:
        self._options = options
        self._unsaved = unsaved
        self._edits: list[str] = []
        self._characters = 0
        self._folders: set[str] = set()
        self._consulted: dict[str, str] = {}  # each path's identity
        self.latest: Analysis | None = None  # the file that was checked last, until the next edit
        self.stamps = Stamps()
        self.stamps.add([os.path.abspath(options.config)] if options.config else [])

    @cached_property
    def session(self) -> Session:
        return Session(self._options, unsaved=self._unsaved)

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.session)

    @cached_property
    def _baselines(self) -> Baselines:
        return Baselines(None, self.session.resolver.baseline)

    def note_edit(self, path: str) -> None:
        self.latest = None
        self._edits.append(identity(path))
        self._characters += len(self._unsaved.get(path, ""))

    def serves(self, path: str) -> bool:
        """Whether all that it has read still holds, if the file itself is read anew."""
        own = identity(path)
        edited = set(self._edits)
        return (
            len(self._edits) < EDITS_A_SESSION
            and self._characters < CHARACTERS_A_SESSION
            and edited <= {own}.difference(self._consulted.values())
            and not self.stamps.changed()
        )

    def check(self, path: str) -> tuple[Report, tuple[str, ...]]:
        """The report, and the headers that were included. Raises ClLintError for bad settings."""
        try:
            resolver = self.session.resolver
            self.session.validate(resolver.settings(path))
            if resolver.excluded(path):
                return Report(), ()
            result = self._checker.check(Task(path, display(path), self._unsaved.get(path)))
            self.latest = self._checker.latest
            for header in result.headers:  # each may have been checked alone, under its own settings
                self.watch(header)
            return withhold_fixes(self._baselines.apply(collect([result]))), result.headers
        finally:
            self.watch(path)

    def watch(self, path: str) -> None:
        """Stamp what a question about the file can have read."""
        self._watch_folder(os.path.dirname(path))
        with suppress(ClLintError):
            settings = self.session.resolver.settings(path)
            new = self.session.header_cache(settings).loader.consulted() - self._consulted.keys()
            self._consulted.update((header, identity(header)) for header in new)
            self.stamps.add(new)
            named = [
                settings.builds,
                self.session.resolver.baseline(path),
                *settings.prelude,
                *settings.host_sources,
            ]
            self.stamps.add(filter(None, [*named, *map(os.path.dirname, settings.host_sources)]))

    def _watch_folder(self, folder: str) -> None:
        """Rules read a file's neighbours, and its settings come from any folder above it."""
        if folder not in self._folders:
            self._folders.add(folder)
            sources = [path for path in files_in(folder) if path.endswith(KERNEL_SUFFIXES + HEADER_SUFFIXES)]
            self.stamps.add([folder, *sources])
            self.stamps.add(os.path.join(parent, name) for parent in parents(folder) for name in NAMES)


def files_in(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder)]
    except (OSError, ValueError):
        return []
