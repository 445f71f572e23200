"""The folders and macros that find a program's headers, where the settings do not.

A missing include is sought by the end of its path. If one file of the repository ends so, its folder is
added. Of several, one in a folder that is already added wins, and then one above the includer.

A computed include counts as the path that it ends in. Its macros are taken from the host:

    #ifdef STATIC                       STATIC, since the host passes it together with QUOTE
    #include QUOTE(HEADERS/types.h)     QUOTE, as the host defines it; HEADERS is `.`
"""

import os
import re
from collections.abc import Iterator

from cl_lint.errors import ClLintError
from cl_lint.finding import Remedy
from cl_lint.host.facts import Inferred, OptionGroup
from cl_lint.host.repository import Repository
from cl_lint.settings.model import Settings, parse_define
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive
from cl_lint.source.loader import Loader, header_name
from cl_lint.source.outline import Conditional, Outline
from cl_lint.source.paths import display, parents
from cl_lint.source.system_headers import is_listed, is_standard

# Beside a missing `config.h`, `config.h.in` shows that the build writes it.
_TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmakein", ".template", ".tmpl", ".j2")
_GENERATED = Remedy("check after the build step that generates these includes")
_COMPUTED = re.compile(r"(?P<quoter>\w+)\s*\(\s*(?P<folder>\w+)/(?P<name>[\w./+-]+)\s*\)")


class IncludeSearch:
    """The search for one program's headers. It leaves `folders` and `macros`, each with its origin."""

    def __init__(
        self, outlines: list[Outline], settings: Settings, loader: Loader, repository: Repository
    ) -> None:
        self.folders: dict[str, Inferred] = {}
        self.macros: dict[str, tuple[Definition, Inferred]] = {}
        self._settings = settings
        self._loader = loader
        self._repository = repository
        self._outlines = list(outlines)
        self._seen = {outline.source.path for outline in outlines}
        self._kernel = outlines[-1].source.path
        missing: list[tuple[Directive, str]] = []
        done = 0
        while True:
            while done < len(self._outlines):
                missing += [each for each in self._includes(self._outlines[done]) if not self._follow(*each)]
                done += 1
            if not self._add_folder(missing):
                break
            missing = [each for each in missing if not self._follow(*each)]

    def _includes(self, outline: Outline) -> Iterator[tuple[Directive, str]]:
        for directive in outline.source.includes:
            literal = header_name(directive.text)
            name = literal[0] if literal else self._computed(directive, outline)
            if name and not is_standard(name) and not is_listed(name, self._settings.system_includes):
                yield directive, name

    def _follow(self, directive: Directive, name: str) -> bool:
        """Whether the file is found."""
        find, includer = self._loader.find, directive.source.path
        path = find(name, directive.text[0] != "<", includer, kernel=self._kernel)
        for folder in self.folders:
            path = path or find(name, True, os.path.join(folder, ""))
        if path and path not in self._seen:
            self._seen.add(path)
            self._outlines += readable(self._loader, path)
        return path is not None

    def _add_folder(self, missing: list[tuple[Directive, str]]) -> bool:
        choices = [(directive, self._holders(name)) for directive, name in missing]
        choices += [
            (directive, [folder for folder in parents(directive.source.path) if folder in holders][:1])
            for directive, holders in choices
        ]
        for directive, holders in choices:
            if len(holders) == 1 and holders[0] not in self.folders:
                origin = directive.source.path, directive.line
                self.folders[holders[0]] = Inferred("include-dirs", holders[0], *origin)
                return True
        return False

    def _holders(self, name: str) -> list[str]:
        found = [] if _template(self._repository, name) else self._repository.ending_in(name)
        return [_folder_of(path, name) for path in found]

    def _computed(self, directive: Directive, outline: Outline) -> str | None:
        """The path that it ends in. Its macros are noted."""
        text = directive.text
        if tokens.is_name(text):
            text = self._written(text) or (macro.body if (macro := self._take(text)) else "")
        if literal := header_name(text):
            return literal[0]
        found = _COMPUTED.fullmatch(text)
        if not found or self._is_stated(found["folder"]):
            return None
        groups = self._repository.groups_with(found["folder"])
        if found["folder"] not in self.macros and not self._written(found["folder"]):
            if not groups or not (self._written(found["quoter"]) or self._take(found["quoter"])):
                return None
            self._note(parse_define(found["folder"] + "=."), groups[0].path)
            whole = [group.macros for group in groups if found["quoter"] in group.macros]
            for name in whole[0] if whole else ():
                if all(name in macros for macros in whole):  # no build finds its headers without it
                    self._take(name)
        for arm in (item.arms[0] for item in outline.items if isinstance(item, Conditional)):
            is_around = arm.kind == "ifdef" and directive in arm.items
            if is_around and any(arm.directive.text in group.macros for group in groups):
                self._take(arm.directive.text)
        return found["name"]

    def _is_stated(self, name: str) -> bool:
        return name in self._settings.pins or name in self._settings.macros

    def _written(self, name: str) -> str | None:
        """The text that follows the name in the source's first `#define` of it."""
        pattern = re.compile(rf"#\s*define\s+{re.escape(name)}\b(.*)")
        sources = (each.source.code for each in self._outlines)
        return next((found[1].strip() for found in map(pattern.search, sources) if found), None)

    def _take(self, name: str) -> Definition | None:
        """A macro's definition if it is stated, or if the host has just one. Those that it uses come too."""
        if self._is_stated(name) or name in self.macros:
            return self.macros[name][0] if name in self.macros else self._settings.pins.get(name)
        groups = self._repository.groups_with(name)
        values = {macro and macro.option for macro in (group.macros[name] for group in groups)}
        if len(values) != 1 or (macro := groups[0].macros[name]) is None:
            return None
        self._note(macro, groups[0].path)
        for other in macro.names:
            self._take(other)
        return macro

    def add_constants(self, group: OptionGroup) -> None:
        """Note the literal values of a group that every build has, unless its file has other values too."""
        for name, macro in group.macros.items():
            rivals = self._repository.values_passed(group.path, name)
            if (
                macro
                and not self._is_stated(name)
                and all(it and not it.clashes_with(macro) for it in rivals)
            ):
                self._note(macro, group.path)

    def _note(self, macro: Definition, path: str) -> None:
        line = self._repository.line_passing(path, macro.name)
        self.macros[macro.name] = macro, Inferred("defines", macro.option[2:], path, line)


def readable(loader: Loader, path: str) -> list[Outline]:
    """A file's outline, or none: what is wrong with it is reported where it is included."""
    try:
        return [loader.header(path)]
    except ClLintError:
        return []


def advice(repository: Repository, name: str) -> tuple[str, Remedy]:
    """The help and the remedy for a missing include: an -I if the project has it, or else a build step."""
    from cl_lint.settings.write import setting

    if paths := repository.ending_in(name, ignored=True):
        folder = display(_folder_of(paths[0], name))
        remedy = Remedy("add the folders of these includes", setting("include-dirs", [folder]))
        return f"add its folder with -I {folder}", remedy
    if template := _template(repository, name, ignored=True):
        return f"the build generates it from {display(template)}, so check after that step", _GENERATED
    return (
        "the project has no such file. If the build generates it, check after that step; "
        "if it is a library's, list it in `system-includes`"
    ), Remedy(f"{_GENERATED.advice}, or list those that are a library's", setting("system-includes", [name]))


def is_elsewhere(repository: Repository, name: str) -> bool:
    """Whether the project has the very file, or a template for it: it needs an -I or a build step."""
    name = "/".join(step for step in name.replace("\\", "/").split("/") if step not in ("", ".", ".."))
    return bool(repository.ending_in(name, ignored=True) or _template(repository, name, ignored=True))


def _folder_of(path: str, name: str) -> str:
    return path[: -len(os.path.normpath(name)) - 1]


def _template(repository: Repository, name: str, ignored: bool = False) -> str | None:
    found = (path for suffix in _TEMPLATE_SUFFIXES for path in repository.ending_in(name + suffix, ignored))
    return next(found, None)
