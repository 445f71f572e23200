"""The text of a proposed settings file."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

from cl_lint.settings.model import Domain

# The files of an override, then its macros and its assumptions.
Override = tuple[Sequence[str], Mapping[str, Domain], Sequence[str]]


def render(
    include_dirs: Sequence[str],
    defines: Sequence[str],
    macros: Mapping[str, Domain],
    overrides: Iterable[Override],
) -> str:
    lines = [
        "# Settings for cl-lint. Paths and patterns are relative to this file.",
        "",
        "# Folders to search for includes, as with -I.",
        _setting("include-dirs", include_dirs, "include"),
        "# Macros that every build defines, as with -D.",
        _setting("defines", defines, "STATIC_BUILD=1"),
        "# Files to leave unchecked, as gitignore patterns.",
        _setting("exclude", [], "third_party/"),
        "# Rules to switch off. `cl-lint rule` lists them.",
        _setting("ignore", [], "unquoted-error"),
        "# Where the host writes its -D options. Setting this turns on unknown-macro.",
        _setting("host-sources", [], "src/**/*.cpp"),
        "# Conditions that every build meets.",
        _setting("assume", [], "USE_HALF + USE_FLOAT == 1"),
        "# Findings to accept for now. Write the file with --write-baseline, then uncomment this.",
        '# baseline = "cl-lint-baseline.json"',
        "",
        '# The values that the host passes: a list, which may hold "undefined" and tokens such as',
        '# "float", or { min = 1, max = 64 }. Those below were inferred from #error checks and from',
        "# names like layouts. Findings rest on them, so add any value that is missing.",
        "[macros]",
        *_macros(macros),
    ]
    for files, own, assume in overrides:
        patterns = ["/" + re.sub(r"([\\*?\[\]]| $)", r"\\\1", name) for name in files]
        lines += ["", "# These hold for some kernels only.", "[[overrides]]", _setting("files", patterns)]
        lines += [_setting("assume", assume)] if assume else []
        lines += ["[overrides.macros]", *_macros(own)] if own else []
    return "\n".join([*lines, ""])


def _toml(value: object) -> str:
    return json.dumps("undefined" if value is None else value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _setting(key: str, items: Sequence[str], example: str = "") -> str:
    if not items:
        return f"# {key} = [{_toml(example)}]"
    if len(items) < 3:
        return f"{key} = [{', '.join(map(_toml, items))}]"
    return "\n".join([f"{key} = [", *(f"    {_toml(item)}," for item in items), "]"])


def _macros(macros: Mapping[str, Domain]) -> list[str]:
    lines = []
    for name, domain in macros.items():
        key = name if re.fullmatch(r"\w+", name, re.ASCII) else _toml(name)
        if isinstance(domain, range):
            lines.append(f"{key} = {{ min = {domain.start}, max = {domain.stop - 1} }}")
        else:
            lines.append(f"{key} = [{', '.join(map(_toml, domain))}]")
    return lines
