"""Advice for an include that is not found: it needs an -I if the project has it, or else it is generated."""

import os

from cl_lint.source.files import Files
from cl_lint.source.paths import display, relative_to, repository_root

_FOLDERS_SEARCHED = 3000
# Beside a missing `config.h`, `config.h.in` shows that the build writes it.
_TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmakein", ".template", ".tmpl", ".j2")


class MissingHeaders:
    """An index of the files in each project, by their last name. It is built on the first miss."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._projects: dict[str, dict[str, list[str]]] = {}
        self._tops: dict[str, str] = {}

    def advice(self, name: str, includer: str) -> str:
        ending = os.sep + name.replace("\\", "/").replace("/", os.sep)
        if path := self._ending_in(ending, includer):
            return f"add its folder with -I {display(path[: -len(ending)])}"
        if template := self._template(ending, includer):
            return f"the build generates it from {display(template)}, so check after that step"
        return (
            "the project has no such file. If the build generates it, check after that step; "
            "if it is a library's, list it in `system-includes`"
        )

    def is_elsewhere(self, name: str, includer: str) -> bool:
        """Whether the project has the very file, or a template for it: it needs an -I or a build step."""
        steps = [step for step in name.replace("\\", "/").split("/") if step not in ("", ".", "..")]
        ending = os.path.join(os.sep, *steps)
        return bool(self._ending_in(ending, includer) or self._template(ending, includer))

    def _template(self, ending: str, includer: str) -> str | None:
        found = (self._ending_in(ending + suffix, includer) for suffix in _TEMPLATE_SUFFIXES)
        return next(filter(None, found), None)

    def _ending_in(self, ending: str, includer: str) -> str | None:
        paths = self._files_around(os.path.dirname(includer)).get(os.path.basename(ending), ())
        return next((path for path in paths if path.endswith(ending)), None)

    def _files_around(self, folder: str) -> dict[str, list[str]]:
        """The files of the project that a folder lies in."""
        if folder not in self._tops:
            inside = relative_to(folder, os.getcwd()) is not None
            self._tops[folder] = repository_root(folder) or (os.getcwd() if inside else folder)
        top = self._tops[folder]
        if top not in self._projects:
            index = self._projects[top] = {}
            for path in self._files.tree(top, ignored=True, most=_FOLDERS_SEARCHED).files:
                index.setdefault(os.path.basename(path), []).append(path)
        return self._projects[top]
