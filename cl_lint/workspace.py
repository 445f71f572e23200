"""The files that an editor has open, checked and explained as they change."""

import gc
import os
from dataclasses import replace

from cl_lint.errors import ClLintError
from cl_lint.explain.explainer import Explainer
from cl_lint.explain.results import Lines
from cl_lint.finding import Report
from cl_lint.rule import rule_defaults
from cl_lint.run.kept_session import KeptSession
from cl_lint.run.session import Session
from cl_lint.settings.file import SettingsFile
from cl_lint.settings.model import Options
from cl_lint.settings.resolve import Resolver
from cl_lint.source.language import HEADER_SUFFIXES
from cl_lint.source.literals import Literal, literals_in
from cl_lint.source.paths import identity
from cl_lint.source.stamps import Stamps


class Workspace:
    """Unsaved texts that stand in for files, also where those are included. For one thread at a time.

    Paths are absolute. Where the settings are broken, the defaults are used. Bad options raise ClLintError.
    """

    def __init__(self, options: Options) -> None:
        Session(replace(options, config=None))  # refuse bad options at once
        self._options = options
        self._texts: dict[str, str] = {}  # by identity, so that all the names of one file count as the same
        self._kept = KeptSession(options, self._texts)
        self._explained: tuple[str, Explainer] | None = None
        # For each file that was checked: the files that it included, and what it read from disk.
        self._headers: dict[str, set[str]] = {}
        self._stamps: dict[str, Stamps] = {}

    def update(self, path: str, text: str | None) -> None:
        """Set a file's text, or with None, go back to what is on disk."""
        before = self._texts.pop(identity(path), None)
        if text is not None:
            self._texts[identity(path)] = text
        if text != before:
            self._kept.note_edit(path)
            self._explained = None
        if text is None:
            self._headers.pop(path, None)
            self._stamps.pop(path, None)

    def check(self, path: str) -> Report:
        """The report that `lint_text` would give. If the settings are broken, its `notes` say how."""
        kept = self._current(path)
        self._stamps[path] = kept.stamps
        try:
            report, headers = kept.check(path)
        except ClLintError as error:
            report, headers = self._with_defaults().check(path)
            report.notes.append(f"{error}; the default settings are used until that is mended")
            kept.stamps.add(headers)
        self._headers[path] = set(map(identity, headers))
        return report

    def explain(self, path: str) -> Explainer:
        kept = self._current(path)
        if self._explained is None or self._explained[0] != path:
            text = self._texts.get(identity(path))
            try:
                self._explained = path, Explainer.of(kept.session, path, text)
            except ClLintError:
                self._explained = path, Explainer.of(self._with_defaults().session, path, text)
            finally:
                kept.watch(path)
        return self._explained[1]

    def never_compiled(self, path: str) -> list[Lines]:
        """What `explain` says that no configuration compiles. After a check, the file is not read again."""
        if self._literals(path):
            return []
        file = self._current(path).latest
        explainer = Explainer(file) if file and file.source.path == path else self.explain(path)
        return explainer.never_compiled()

    def is_device_code(self, path: str) -> bool:
        """True for a kernel, a header beside one or of a checked file, and a host with kernels in it."""
        kept, folder = self._current(path), os.path.dirname(path)
        names = kept.files.entries(folder) if path.endswith(HEADER_SUFFIXES) else []
        neighbours = [os.path.join(folder, name) for name in names]
        self._stamps[path] = kept.stamps
        try:
            is_near = any(map(kept.session.resolver.is_kernel, [path, *neighbours]))
        except ClLintError:
            is_near = any(map(self._with_defaults().session.resolver.is_kernel, [path, *neighbours]))
        kept.watch(path)
        return is_near or bool(self.includers(path) or self._literals(path))

    def _literals(self, path: str) -> dict[str, Literal]:
        text = self._texts.get(identity(path))
        return (
            self._kept.files.literals(path)
            if text is None
            else literals_in(path, text.encode(errors="replace"))
        )

    def includers(self, path: str) -> list[str]:
        """The files that included this one when they were last checked."""
        own = identity(path)
        return [other for other, headers in self._headers.items() if own in headers and other != path]

    def outdated(self) -> list[str]:
        """The files whose last check read something from disk that has since changed."""
        changed = {stamps for stamps in set(self._stamps.values()) if stamps.changed()}
        return [path for path, stamps in self._stamps.items() if stamps in changed]

    def _current(self, path: str) -> KeptSession:
        if not self._kept.serves(path):
            self._kept = KeptSession(self._options, self._texts)
            self._explained = None
            gc.collect()  # a session is a web of cycles, and two at once would double the memory
        return self._kept

    def _with_defaults(self) -> KeptSession:
        options = replace(self._options, config=None, builds=None)
        kept = KeptSession(options, self._texts)
        kept.session.resolver = _NoSettingsFiles(options, rule_defaults(), kept.files)
        return kept


class _NoSettingsFiles(Resolver):
    """The settings of the options alone."""

    def file_above(self, folder: str) -> SettingsFile | None:
        return None
