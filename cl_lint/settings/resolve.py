"""Find the settings file of each kernel, and merge it with the flags."""

import os
from collections.abc import Collection, Mapping
from functools import cache
from itertools import compress
from typing import Any

from cl_lint.devices.named import RealDevices, named_devices
from cl_lint.errors import ClLintError
from cl_lint.settings import domains
from cl_lint.settings.file import NAMES, SettingsFile, about, check_rules, read_table
from cl_lint.settings.model import RECORD_NAME, Layer, Options, Settings, parse_define
from cl_lint.source.definition import Definition
from cl_lint.source.files import Files
from cl_lint.source.language import KERNEL_SUFFIXES, is_header
from cl_lint.source.paths import parents, repository_root


class Resolver:
    """The settings of each kernel, by its absolute path. Equal settings are the same object.

    `rules` holds each rule's name, and whether it is on by default. `real` gives the devices of a real
    compiler, which only the flags may name.
    """

    def __init__(
        self, options: Options, rules: Mapping[str, bool], files: Files, real: RealDevices | None = None
    ) -> None:
        self.files = files
        self._rules = rules
        self._flags = _flag_layer(options, rules, files, real)
        self._nearest: dict[str, SettingsFile | None] = {}
        self._merged = cache(self._merge)
        self._record_above = cache(self._find_record)
        self._recorded = cache(self._files_in_record)
        self._named: SettingsFile | None = None
        if options.config is not None:
            path = os.path.abspath(options.config)
            table = read_table(path, files)
            if table is None:
                raise ClLintError(f"{options.config}: has no [tool.cl-lint] table")
            self._named = SettingsFile(path, table, rules, files)

    def suppose(self, path: str, table: dict[str, Any]) -> None:
        """Go on as if a settings file were saved at `path`."""
        self._nearest = {os.path.dirname(path): SettingsFile(path, table, self._rules, self.files)}

    def file_above(self, folder: str) -> SettingsFile | None:
        if self._named:
            return self._named
        if folder not in self._nearest:
            parent = os.path.dirname(folder)
            self._nearest[folder] = self._file_in(folder) or (
                self.file_above(parent) if parent != folder else None
            )
        return self._nearest[folder]

    def _file_in(self, folder: str) -> SettingsFile | None:
        for path in (os.path.join(folder, name) for name in NAMES):
            if self.files.exists(path) and (table := read_table(path, self.files)) is not None:
                return SettingsFile(path, table, self._rules, self.files)
        return None

    def excluded(self, path: str) -> bool:
        file = self.file_above(os.path.dirname(path))
        return bool(file and file.exclude and file.exclude.covers(path))

    def excludes_folder(self, folder: str) -> bool:
        file = self.file_above(os.path.dirname(folder))
        return bool(file and file.exclude and file.exclude.verdict(folder, is_folder=True))

    def is_kernel(self, path: str) -> bool:
        """Whether a folder means this file, by its suffix or because it was recorded."""
        if path.endswith(KERNEL_SUFFIXES):
            return True
        if path in self._recorded(self._record_above(os.path.dirname(path))) and not is_header(path):
            return True
        file = self.file_above(os.path.dirname(path))
        # Most files have none of the suffixes, which spares matching the overrides.
        return bool(
            file and path.endswith(file.suffixes) and path.endswith(self.settings(path).extend_suffixes)
        )

    def baseline(self, path: str) -> str | None:
        file = self.file_above(os.path.dirname(path))
        return file.baseline if file else None

    def settings(self, path: str) -> Settings:
        file = self.file_above(os.path.dirname(path))
        overrides = file.overrides if file else []
        matched = tuple(patterns.covers(path) for patterns, _ in overrides)
        return self._merged(file, matched, self._record_above(os.path.dirname(path)))

    def _merge(self, file: SettingsFile | None, matched: tuple[bool, ...], record: str | None) -> Settings:
        """The settings of a file's top level, of its overrides that are `matched`, and of the flags."""
        merged = Settings(builds=record, record=record, recorded=self._recorded(record))
        layers = []
        if file:
            merged.host_sources, merged.folder = file.host_sources, os.path.dirname(file.path)
            layers = [file.top, *(layer for _, layer in compress(file.overrides, matched))]
        rules = {name for name, default in self._rules.items() if default}
        for layer in (*layers, self._flags):
            for name in layer.macros:
                merged.pins.pop(name, None)
            merged.macros.update(layer.macros)
            merged.pins.update(layer.pins)
            merged.assume += layer.assume
            merged.include_dirs = layer.include_dirs + merged.include_dirs
            merged.compile_flags += layer.compile_flags
            merged.system_includes += layer.system_includes
            merged.extend_suffixes += layer.extend_suffixes
            merged.builds = layer.builds or merged.builds
            if layer.prelude is not None:
                merged.prelude = layer.prelude
            if layer.devices is not None:
                merged.devices = layer.devices
            if layer.select is not None:
                rules = set(layer.select)
            rules = rules.union(layer.extend_select).difference(layer.ignore)
        merged.rules = frozenset(rules)
        return merged

    def _find_record(self, folder: str) -> str | None:
        """The file of `cl-lint record`: at the repository's root, or outside git in any folder above."""
        root = repository_root(folder)
        paths = (os.path.join(top, RECORD_NAME) for top in ([root] if root else parents(folder)))
        return next(filter(self.files.is_file, paths), None)

    def _files_in_record(self, path: str | None) -> frozenset[str]:
        if path is None:
            return frozenset()
        from cl_lint.settings.records import read_records  # most runs have no record

        names = (name for record in read_records(path, self.files).values() for name in record.files)
        return frozenset(os.path.normpath(os.path.join(os.path.dirname(path), name)) for name in names)


def _flag_layer(options: Options, known: Collection[str], files: Files, real: RealDevices | None) -> Layer:
    macros = {}
    for text in options.permute:
        with about(f"--permute {text}"):
            name, domain = domains.from_flag(text)
        macros[name] = domain
    with about("-D"):
        pins: dict[str, Definition | None] = {
            macro.name: macro for macro in map(parse_define, options.defines)
        }
    with about("-U"):
        pins.update((domains.check_name(name), None) for name in options.undefines)
    select = None if options.select is None else check_rules("--select", options.select, known)
    extend_select = check_rules("--extend-select", options.extend_select or (), known)
    ignore = check_rules("--ignore", options.ignore or (), known)
    with about("--device"):
        devices = named_devices(map(os.fspath, options.devices), "", files, real)
    return Layer(
        macros,
        pins,
        tuple(map(os.path.abspath, options.include_dirs)),
        select,
        extend_select,
        ignore,
        options.builds and os.path.abspath(options.builds),
        devices or None,
    )
