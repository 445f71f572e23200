"""Read and check a settings file."""

import glob
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from cl_lint.devices.named import named_devices
from cl_lint.errors import ClLintError
from cl_lint.settings import domains
from cl_lint.settings.model import Layer, parse_define
from cl_lint.source.decode import decode
from cl_lint.source.files import Files
from cl_lint.source.language import KERNEL_SUFFIXES, check_suffix
from cl_lint.source.paths import display
from cl_lint.source.patterns import Patterns
from cl_lint.spelling import did_you_mean

NAMES = ("cl-lint.toml", ".cl-lint.toml", "pyproject.toml")
_LAYER_KEYS = (
    "macros",
    "defines",
    "assume",
    "include-dirs",
    "select",
    "extend-select",
    "ignore",
    "prelude",
    "builds",
    "compile-flags",
    "system-includes",
    "extend-suffixes",
    "devices",
)
_TOP_KEYS = (*_LAYER_KEYS, "exclude", "host-sources", "baseline", "overrides")


@contextmanager
def about(place: str) -> Iterator[None]:
    """Put the place in front of any error's message."""
    try:
        yield
    except ClLintError as error:
        raise ClLintError(f"{place}: {error}") from None


def check_rules(names: list[str], known: Collection[str]) -> tuple[str, ...]:
    for name in names:
        if name != "all" and name not in known:
            raise ClLintError(f"unknown rule `{name}`; {did_you_mean(name, known)}")
    return tuple(known) if "all" in names else tuple(names)


def parse_table(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        raise ClLintError(f"not valid TOML: {error}") from None


def read_table(path: str, files: Files) -> dict[str, Any] | None:
    """The settings in a file, or None for a pyproject.toml that has none."""
    with about(display(path)):
        text = decode(files.read(path)).text
        shared = os.path.basename(path) == "pyproject.toml"
        if shared and "cl-lint" not in text:
            return None
        data = parse_table(text)
        tools = data.get("tool")
        table = tools.get("cl-lint") if isinstance(tools, dict) else None
        if table is None:
            return None if shared else data
        if not isinstance(table, dict):
            raise ClLintError("tool.cl-lint: it must be a table")
        return table


class SettingsFile:
    """One settings file, checked. Paths and patterns in it are relative to its folder."""

    def __init__(self, path: str, table: dict[str, Any], rules: Collection[str], files: Files) -> None:
        self._files = files
        self.path = path
        self._rules = rules
        self._name = display(path)
        self._folder = os.path.dirname(path)
        with about(self._name):
            self.top = self._layer(table, _TOP_KEYS, "")
            self.exclude = self._patterns(table, "exclude")
            self.host_sources = self._host_sources(table)
            self.baseline = self._file(table, "baseline")
            overrides = table.get("overrides", [])
            if not isinstance(overrides, list) or not all(isinstance(entry, dict) for entry in overrides):
                raise ClLintError("overrides: it must be written as [[overrides]] tables")
            self.overrides = [
                self._override(entry, f"overrides[{index}]") for index, entry in enumerate(overrides)
            ]
        layers = [self.top, *(layer for _, layer in self.overrides)]
        self.suffixes = tuple(suffix for layer in layers for suffix in layer.extend_suffixes)

    def _override(self, table: dict[str, Any], key: str) -> tuple[Patterns, Layer]:
        with about(key):
            layer = self._layer(table, (*_LAYER_KEYS, "files"), f"{key}: ")
            files = self._patterns(table, "files")
            if files is None:
                raise ClLintError("files: it must list the patterns that the override is for")
            return files, layer

    def _layer(self, table: dict[str, Any], keys: tuple[str, ...], prefix: str) -> Layer:
        for key in table:
            if key not in keys:
                raise ClLintError(f"unknown key `{key}`; {did_you_mean(key, keys)}")
        declared = table.get("macros", {})
        if not isinstance(declared, dict):
            raise ClLintError("macros: it must be a table")
        macros = {}
        for name, data in declared.items():
            with about(f"macros.{name}"):
                if name in _TOP_KEYS:
                    raise ClLintError("this is a setting, so it belongs above [macros]")
                macros[domains.check_name(name)] = domains.from_toml(data)
        rules = {}
        for key in ("select", "extend-select", "ignore"):
            names = _strings(table, key)
            with about(key):
                rules[key] = check_rules(names, self._rules)
        defines = _strings(table, "defines")
        with about("defines"):
            pins = {definition.name: definition for definition in map(parse_define, defines)}
        suffixes = _strings(table, "extend-suffixes")
        with about("extend-suffixes"):
            extend_suffixes = tuple(map(check_suffix, suffixes))
        device_names = _strings(table, "devices")
        with about("devices"):
            devices = named_devices(device_names, self._folder, self._files) if "devices" in table else None
        return Layer(
            macros,
            pins,
            tuple((text, f"{self._name}: {prefix}assume") for text in _strings(table, "assume")),
            tuple(map(self._path, _strings(table, "include-dirs"))),
            rules["select"] if "select" in table else None,
            rules["extend-select"],
            rules["ignore"],
            self._prelude(table),
            self._file(table, "builds"),
            tuple(
                (flag, f"{self._name}: {prefix}compile-flags") for flag in _strings(table, "compile-flags")
            ),
            tuple(_strings(table, "system-includes")),
            extend_suffixes,
            devices,
        )

    def _file(self, table: dict[str, Any], key: str) -> str | None:
        name = table.get(key)
        if name is not None and not (isinstance(name, str) and name.isprintable() and name):
            raise ClLintError(f"{key}: it must be a file's name")
        return name and self._path(name)

    def _path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self._folder, name))

    def _prelude(self, table: dict[str, Any]) -> tuple[str, ...] | None:
        paths = {name: self._path(name) for name in _strings(table, "prelude")}
        for name, path in paths.items():
            if not self._files.is_file(path):
                raise ClLintError(f"prelude: `{name}` is not a file")
        return tuple(paths.values()) if "prelude" in table else None

    def _patterns(self, table: dict[str, Any], key: str) -> Patterns | None:
        lines = _strings(table, key)
        with about(key):
            return Patterns(self._folder, lines) if lines else None

    def _host_sources(self, table: dict[str, Any]) -> tuple[str, ...]:
        found: set[str] = set()
        for pattern in _strings(table, "host-sources"):
            whole = os.path.join(glob.escape(self._folder), pattern)
            matches = self._files.glob(os.path.join(whole, "**") if self._files.is_folder(whole) else whole)
            # With no host to read, every macro would be reported as unknown.
            if not matches:
                raise ClLintError(f"host-sources: `{pattern}` matches no file")
            found.update(path for path in matches if not path.endswith(KERNEL_SUFFIXES))
        return tuple(sorted(found))


def _strings(table: dict[str, Any], key: str) -> list[str]:
    value = table.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, str) and "\0" not in item for item in value):
        raise ClLintError(f"{key}: it must be a list of strings")
    return value
