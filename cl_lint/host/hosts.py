"""The repositories of one session, and the settings that they add to the stated ones."""

import os
from dataclasses import replace

from cl_lint.host.facts import Inferred, Program
from cl_lint.host.includes import IncludeSearch, readable
from cl_lint.host.kernel import Host
from cl_lint.host.parses import Parses
from cl_lint.host.reading import Reading
from cl_lint.host.repository import TESTS, Repository
from cl_lint.settings.model import Settings
from cl_lint.source.files import Files
from cl_lint.source.language import KERNEL_SUFFIXES
from cl_lint.source.loader import Loader
from cl_lint.source.outline import Outline
from cl_lint.source.paths import relative_to, repository_root
from cl_lint.source.trace import index


class Hosts:
    """The host code of one revision. Unless it `infers`, only stated host sources are read."""

    def __init__(self, files: Files, infers: bool) -> None:
        self.infers = infers
        self.parses = Parses()
        self._roots: dict[str, str | None] = {}
        self._repositories: list[Repository] = []
        self._reading = index(files, "host", self._read)
        self._settings: dict[object, Settings] = {}

    def reading(self, path: str, settings: Settings) -> Reading:
        """The host of a file's git work tree, else of its settings' folder, else of the working folder."""
        folder = os.path.dirname(path)
        if folder not in self._roots:
            self._roots[folder] = repository_root(folder)
        around = (top for top in (settings.folder, os.getcwd()) if top and relative_to(path, top))
        root = self._roots[folder] or next(around, folder)
        return self._reading(root, settings.host_sources, bool(TESTS.search(relative_to(path, root) or "")))

    def _read(self, files: Files, root: str, stated: tuple[str, ...], for_tests: bool) -> Reading:
        self._repositories.append(Repository(root, stated, for_tests, files, self.parses))
        return Reading(self._repositories[-1])

    def of(self, path: str, settings: Settings, headers: tuple[str, ...] = ()) -> Host:
        files = (*settings.prelude_of(path), path)
        return Host(self.reading(path, settings), files, headers, self.infers)

    def skipped(self) -> list[str]:
        return [line for repository in self._repositories for line in repository.skipped]

    def programs(self, path: str, stated: Settings) -> list[Program]:
        """The programs that the host joins the file into, the longest first."""
        is_sought = self.infers and not stated.prelude and path.endswith(KERNEL_SUFFIXES)
        return self.reading(path, stated).programs.of(path) if is_sought else []

    def settings(
        self, outline: Outline, stated: Settings, loader: Loader, program: Program | None
    ) -> tuple[Settings, list[Inferred]]:
        """The settings of a file, alone or in a program, and what is inferred in them.

        Equal settings are the same object, so that their files share headers.
        """
        if not self.infers:
            return stated, []
        path = outline.source.path
        joined = replace(stated, prelude=program.files) if program else stated
        before = joined.prelude_of(path)
        outlines = [*(each for other in before for each in readable(loader, other)), outline]
        search = IncludeSearch(outlines, stated, loader, self.reading(path, stated).repository)
        inferred = [*search.folders.values()]
        if program:
            inferred += [Inferred("prelude", other, program.path, program.line) for other in before]
            gaps = (program.files[at] for at in program.gaps if at <= len(before))
            inferred += [Inferred("text-before", other, program.path, program.line) for other in gaps]
            groups = self.of(program.files[-1], joined).groups
            always = [each for each in groups if each.tied and each.always and each.path == program.path]
            if len(always) == 1:  # of several functions, each may be for some builds only
                search.add_constants(always[0])
        pins = {name: macro for name, (macro, _) in search.macros.items()}
        key = stated, program, tuple(search.folders), tuple(macro.option for macro in pins.values())
        if key not in self._settings and any(key[1:]):
            folders = (*stated.include_dirs, *search.folders)
            self._settings[key] = replace(joined, include_dirs=folders, pins={**pins, **stated.pins})
        return self._settings.get(key, stated), inferred + [origin for _, origin in search.macros.values()]
