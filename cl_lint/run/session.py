"""What the files of one run share: settings, headers and folders."""

from __future__ import annotations

import os

from cl_lint.analysis.file import Analysis
from cl_lint.compiler.toolchain import Toolchain
from cl_lint.devices.device import Device, is_real
from cl_lint.host.facts import Inferred, Program
from cl_lint.host.hosts import Hosts
from cl_lint.project.facts import Project
from cl_lint.proofs.engine import BranchPlace, Review
from cl_lint.rule import rule_defaults
from cl_lint.run.results import Results
from cl_lint.settings.model import Options, Settings
from cl_lint.settings.resolve import Resolver
from cl_lint.source.decode import without_mark
from cl_lint.source.file import Source
from cl_lint.source.files import Files
from cl_lint.source.loader import Loader
from cl_lint.source.outline import Outline
from cl_lint.source.trace import SHARED, Trace, TracedLoader
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.header_cache import HeaderCache


class Session:
    """The owner of all state in one run: settings, formulas, headers and folders. For one thread at a time.

    Paths are absolute. Without `read_folders`, a kernel's neighbours and host are left unread. `files` is the
    disk by default. If it `keeps` its `results` between runs, all that its checks can reach is traced. Raises
    ClLintError if a compiler is needed and missing.
    """

    def __init__(
        self, options: Options, read_folders: bool = True, files: Files | None = None, keeps: bool = False
    ) -> None:
        self.files = files or Files()
        self.options = options
        # A driver's answers cannot be traced.
        keeps = keeps and options.cache and not any(is_real(os.fspath(word)) for word in options.devices)
        self.trace = Trace(self.files)
        # A result under review rests on all of the change, so there only the host's answers are kept.
        self.keeps_results = keeps and self.files.before is None
        traced = self.trace.reader(SHARED) if keeps else self.files
        reader = traced if self.keeps_results else self.files
        self.resolver = Resolver(options, rule_defaults(), reader, self._real_devices)
        self.context = Context(reader)
        self.toolchain = _toolchain(options)
        self.hosts = Hosts(traced, options.host and read_folders)
        self.project = Project(reader, self.hosts, self.toolchain, read_folders)
        self.results = Results(self.trace, options, self.toolchain) if keeps else None
        self._header_caches: dict[tuple[str, ...], HeaderCache] = {}
        self._declared: dict[Settings, Declared] = {}

    def _real_devices(self, word: str) -> list[Device]:
        from cl_lint.drivers.measure import real_devices  # slow to import

        return real_devices(word, self.options.cache)

    def declared(self, settings: Settings) -> Declared:
        if settings not in self._declared:
            self._declared[settings] = Declared(settings, self.context)
        return self._declared[settings]

    def validate(self, settings: Settings) -> None:
        """Raise ClLintError for bad settings, so that they end a run before it starts."""
        self.declared(settings)
        if settings.compile_flags or settings.builds:
            from cl_lint.builds import listed

            listed.settings_build(settings)
            if settings.builds:
                listed.builds_file(self.context, settings.builds)

    def header_cache(self, settings: Settings) -> HeaderCache:
        if settings.include_dirs not in self._header_caches:
            folders = settings.include_dirs
            loader = TracedLoader(folders, self.trace) if self.keeps_results else Loader(folders, self.files)
            self._header_caches[folders] = HeaderCache(loader, self.context)
        return self._header_caches[settings.include_dirs]

    def outline(self, path: str, text: str | None = None) -> Outline:
        if text is not None:
            return Outline(Source(path, without_mark(text)))
        return self.header_cache(self.resolver.settings(path)).loader.root(path)

    def programs(self, path: str) -> list[Program]:
        """The programs that a file is joined into: by its listed builds, and then by the host's source."""
        settings = self.resolver.settings(path)
        inferred = self.hosts.programs(path, settings)
        if not (settings.builds and self.hosts.infers) or settings.prelude:
            return inferred
        from cl_lint.builds.listed import listed_programs

        listed = listed_programs(path, settings, self.context)
        known = {program.files for program in listed}
        return listed + [program for program in inferred if program.files not in known]

    def settings(self, outline: Outline, program: Program | None = None) -> Settings:
        """A file's stated settings with those that are inferred, alone or in one of its programs."""
        return self.inference(outline, program)[0]

    def in_program(self, outline: Outline) -> tuple[Settings, list[Inferred]]:
        """The `inference` for a file in the longest of its programs, if it has any."""
        return self.inference(outline, next(iter(self.programs(outline.source.path)), None))

    def inference(self, outline: Outline, program: Program | None) -> tuple[Settings, list[Inferred]]:
        stated = self.resolver.settings(outline.source.path)
        return self.hosts.settings(outline, stated, self.header_cache(stated).loader, program)

    def analyse(
        self,
        outline: Outline,
        settings: Settings | None = None,
        assigned: frozenset[BranchPlace] | None = None,
        review: Review | None = None,
    ) -> Analysis:
        settings = settings or self.settings(outline)
        if settings.builds or settings.compile_flags:
            from cl_lint.builds.listed import with_listed_files

            settings = with_listed_files(settings, outline.source.path, self.context)
        if settings.devices:
            from cl_lint.builds.listed import with_asked_versions

            settings = with_asked_versions(settings, outline.source.path, self.context, self.hosts)
        return Analysis(
            outline, self.header_cache(settings), self.declared(settings), self.project, assigned, review
        )


def _toolchain(options: Options) -> Toolchain:
    if not options.compile:
        return Toolchain()
    from cl_lint.compiler.finder import command_name, find_clang, identity_of  # slow to import

    path = find_clang(options.compiler)
    return Toolchain(path, command_name(path), identity_of(path) if options.cache else "")
