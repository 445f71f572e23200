"""Advice for an include that is not found: it needs an -I if the project has it, or else it is generated."""

import os
from itertools import islice

from cl_lint.source.paths import display, relative_to, repository_root

_FOLDERS_SEARCHED = 3000


class MissingHeaders:
    """An index of the files in each project, by their last name. It is built on the first miss."""

    def __init__(self) -> None:
        self._projects: dict[str, dict[str, list[str]]] = {}
        self._tops: dict[str, str] = {}

    def advice(self, name: str, includer: str) -> str:
        ending = "/" + name.replace("\\", "/")
        for path in self.files_around(os.path.dirname(includer)).get(os.path.basename(ending), ()):
            if path.replace(os.sep, "/").endswith(ending):
                return f"add its folder with -I {display(path[: -len(ending)])}"
        return (
            "the project has no such file. If the build generates it, check after that step; "
            "if it is a library's, list it in `system-includes`"
        )

    def files_around(self, folder: str) -> dict[str, list[str]]:
        """The files of the project that a folder lies in."""
        if folder not in self._tops:
            inside = relative_to(folder, os.getcwd()) is not None
            self._tops[folder] = repository_root(folder) or (os.getcwd() if inside else folder)
        top = self._tops[folder]
        if top not in self._projects:
            index = self._projects[top] = {}
            for parent, folders, files in islice(os.walk(top), _FOLDERS_SEARCHED):
                folders[:] = sorted(name for name in folders if not name.startswith("."))
                for name in files:
                    index.setdefault(name, []).append(os.path.join(parent, name))
        return self._projects[top]
