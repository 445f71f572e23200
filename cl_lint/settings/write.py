"""The text of a proposed settings file."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cl_lint.settings.model import Domain

_MORE_KERNELS = "# More files that hold device code."
_HOSTS = "# Where the host writes its -D options. Setting this turns on unknown-macro."
_NOT_USED = "# This brings new findings, so uncomment it when you are ready to read them."


class Override(NamedTuple):
    """Values and assumptions for some files."""

    files: list[str]
    macros: Mapping[str, Domain]
    assume: Sequence[str]


@dataclass
class Draft:
    """Proposed settings, with paths relative to their file.

    Host sources, suffixes and joins are commented out unless they are in use. `suffix_folders` confines the
    suffixes, each pair being a folder and a glob for the names in it, or "" for all that is below it.
    """

    include_dirs: list[str]
    defines: list[str]
    macros: dict[str, Domain]
    overrides: list[Override]
    host_sources: list[str] = field(default_factory=list)
    uses_hosts: bool = False
    suffixes: list[str] = field(default_factory=list)
    suffix_folders: list[tuple[str, str]] = field(default_factory=list)
    uses_suffixes: bool = False
    joins: list[tuple[list[str], list[str]]] = field(default_factory=list)  # some files, and their prelude
    uses_joins: bool = False


def render(draft: Draft) -> str:
    suffixes = [] if draft.suffix_folders else draft.suffixes
    lines = [
        "# Settings for cl-lint. Paths and patterns are relative to this file.",
        "",
        "# Folders to search for includes, as with -I.",
        setting("include-dirs", draft.include_dirs, "include"),
        "# Macros that every build defines, as with -D.",
        setting("defines", draft.defines, "STATIC_BUILD=1"),
        "# Files to leave unchecked, as gitignore patterns.",
        setting("exclude", [], "third_party/"),
        "# Rules to switch off. `cl-lint rule` lists them.",
        setting("ignore", [], "unquoted-error"),
        *_list_offer(_MORE_KERNELS, "extend-suffixes", suffixes, draft.uses_suffixes),
        *_list_offer(_HOSTS, "host-sources", draft.host_sources, draft.uses_hosts),
        "# Conditions that every build meets.",
        setting("assume", [], "USE_HALF + USE_FLOAT == 1"),
        "# Findings to accept for now. Write the file with --write-baseline, then uncomment this.",
        '# baseline = "cl-lint-baseline.json"',
        "",
        '# The values that the host passes: a list, which may hold "undefined" and tokens such as',
        '# "float", or { min = 1, max = 64 }. Those below were inferred from #error checks and from',
        "# names like layouts. Findings rest on them, so add any value that is missing.",
        "[macros]",
        *_macros(draft.macros),
    ]
    for files, own, assume in draft.overrides:
        lines += ["", "# These hold for some kernels only.", "[[overrides]]"]
        lines += [setting("files", [*map(_anchored, files)])]
        lines += [setting("assume", assume)] if assume else []
        lines += ["[overrides.macros]", *_macros(own)] if own else []
    for files, prelude in draft.joins:
        table = ["[[overrides]]", setting("files", [*map(_anchored, files)]), setting("prelude", prelude)]
        lines += ["", *_offer("# Files that the host joins, in order.", table, draft.uses_joins)]
    if draft.suffix_folders:
        patterns = [
            f"{_anchored(folder)}/{names}".replace("/./", "/") for folder, names in draft.suffix_folders
        ]
        table = ["[[overrides]]", setting("files", patterns), setting("extend-suffixes", draft.suffixes)]
        lines += ["", *_offer(_MORE_KERNELS, table, draft.uses_suffixes)]
    return "\n".join([*lines, ""])


def _list_offer(comment: str, key: str, items: list[str], is_used: bool) -> list[str]:
    return _offer(comment, [setting(key, items)], is_used) if items else []


def _offer(comment: str, settings: list[str], is_used: bool) -> list[str]:
    if is_used:
        return [comment, *settings]
    return [comment, _NOT_USED, *(f"# {line}" for line in "\n".join(settings).split("\n"))]


def _anchored(path: str) -> str:
    """A gitignore pattern for just this path."""
    return "/" + re.sub(r"([\\*?\[\]]| $)", r"\\\1", path)


def _toml(value: object) -> str:
    return json.dumps("undefined" if value is None else value, ensure_ascii=False).replace("\x7f", "\\u007f")


def on_one_line(key: str, items: Iterable[object]) -> str:
    return f"{key} = [{', '.join(map(_toml, items))}]"


def setting(key: str, items: Sequence[str], example: str = "") -> str:
    if not items:
        return f"# {key} = [{_toml(example)}]"
    if len(items) < 3:
        return on_one_line(key, items)
    return "\n".join([f"{key} = [", *(f"    {_toml(item)}," for item in items), "]"])


def _macros(macros: Mapping[str, Domain]) -> Iterator[str]:
    for name, domain in macros.items():
        key = name if re.fullmatch(r"\w+", name, re.ASCII) else _toml(name)
        if isinstance(domain, range):
            yield f"{key} = {{ min = {domain.start}, max = {domain.stop - 1} }}"
        else:
            yield on_one_line(key, domain)
