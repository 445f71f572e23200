"""Read and check a settings file."""

import glob
import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from cl_lint.devices.named import named_devices
from cl_lint.errors import ClLintError
from cl_lint.settings import domains
from cl_lint.settings.model import Domain, Layer, parse_define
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
_Item = TypeVar("_Item")


@contextmanager
def about(place: str) -> Iterator[None]:
    """Put the place in front of any error's message."""
    try:
        yield
    except ClLintError as error:
        raise ClLintError(f"{place}: {error}") from None


def check_rules(place: str, names: Collection[str], known: Collection[str]) -> tuple[str, ...]:
    """The rules that some names stand for. `place` is their key or flag."""
    for name in names:
        if name != "all" and name not in known:
            raise ClLintError(f"{place}: unknown rule `{name}`; {did_you_mean(name, known)}")
    return tuple(known if "all" in names else names)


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
        self._folder = os.path.dirname(path)
        with about(name := display(path)):
            self.top = self._layer(table, _TOP_KEYS, name)
            self.exclude = self._patterns(table, "exclude")
            self.host_sources = tuple(sorted(set().union(*_each(table, "host-sources", self._hosts))))
            self.baseline = self._file(table, "baseline")
            overrides = table.get("overrides", [])
            if not isinstance(overrides, list) or not all(isinstance(entry, dict) for entry in overrides):
                raise ClLintError("overrides: it must be written as [[overrides]] tables")
            self.overrides: list[tuple[Patterns, Layer]] = []
            for index, entry in enumerate(overrides):
                with about(key := f"overrides[{index}]"):
                    layer = self._layer(entry, (*_LAYER_KEYS, "files"), f"{name}: {key}")
                    patterns = self._patterns(entry, "files")
                    if patterns is None:
                        raise ClLintError("files: it must list the patterns that the override is for")
                self.overrides.append((patterns, layer))
        self.suffixes = self.top.extend_suffixes
        for _, layer in self.overrides:
            self.suffixes += layer.extend_suffixes

    def _layer(self, table: dict[str, Any], keys: tuple[str, ...], place: str) -> Layer:
        """The settings in a table that may have these keys. `place` says where it is written."""
        for key in table:
            if key not in keys:
                raise ClLintError(f"unknown key `{key}`; {did_you_mean(key, keys)}")
        macros = _macros(table.get("macros", {}))
        select, extend_select, ignore = (
            check_rules(key, _strings(table, key), self._rules)
            for key in ("select", "extend-select", "ignore")
        )
        device_names = _strings(table, "devices")
        with about("devices"):
            devices = named_devices(device_names, self._folder, self._files)
        return Layer(
            macros,
            {macro.name: macro for macro in _each(table, "defines", parse_define)},
            _each(table, "include-dirs", self._path),
            select if "select" in table else None,
            extend_select,
            ignore,
            self._file(table, "builds"),
            devices if "devices" in table else None,
            self._prelude(table) if "prelude" in table else None,
            _each(table, "assume", lambda text: (text, f"{place}: assume")),
            _each(table, "compile-flags", lambda flag: (flag, f"{place}: compile-flags")),
            _strings(table, "system-includes"),
            _each(table, "extend-suffixes", check_suffix),
        )

    def _file(self, table: dict[str, Any], key: str) -> str | None:
        name = table.get(key)
        if name is not None and not (isinstance(name, str) and name.isprintable() and name):
            raise ClLintError(f"{key}: it must be a file's name")
        return name and self._path(name)

    def _path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self._folder, name))

    def _prelude(self, table: dict[str, Any]) -> tuple[str, ...]:
        paths = {name: self._path(name) for name in _strings(table, "prelude")}
        for name, path in paths.items():
            if not self._files.is_file(path):
                raise ClLintError(f"prelude: `{name}` is not a file")
        return tuple(paths.values())

    def _patterns(self, table: dict[str, Any], key: str) -> Patterns | None:
        lines = _strings(table, key)
        with about(key):
            return Patterns(self._folder, lines) if lines else None

    def _hosts(self, pattern: str) -> list[str]:
        """The files that one of the `host-sources` stands for."""
        whole = os.path.join(glob.escape(self._folder), pattern)
        matches = self._files.glob(os.path.join(whole, "**") if self._files.is_folder(whole) else whole)
        # With no host to read, every macro would be reported as unknown.
        if not matches:
            raise ClLintError(f"`{pattern}` matches no file")
        return [path for path in matches if not path.endswith(KERNEL_SUFFIXES)]


def _macros(table: object) -> dict[str, Domain]:
    if not isinstance(table, dict):
        raise ClLintError("macros: it must be a table")
    macros = {}
    for name, data in table.items():
        with about(f"macros.{name}"):
            if name in _TOP_KEYS:
                raise ClLintError("this is a setting, so it belongs above [macros]")
            macros[domains.check_name(name)] = domains.from_toml(data)
    return macros


def _strings(table: dict[str, Any], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, str) and "\0" not in item for item in value):
        raise ClLintError(f"{key}: it must be a list of strings")
    return tuple(value)


def _each(table: dict[str, Any], key: str, parse: Callable[[str], _Item]) -> tuple[_Item, ...]:
    """The strings under a key, each parsed. An error names the key."""
    texts = _strings(table, key)
    with about(key):
        return tuple(map(parse, texts))
