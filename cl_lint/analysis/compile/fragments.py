"""A prelude for a fragment that has none in the settings.

Some hosts join many files into one program, with no `#include`. Alone, such a file lacks its types, and
no stand-in has the members of a `struct`. So each type that it lacks is sought in the kernel files around
it, and the one file that defines it is borrowed, after those that it needs.
"""

import os
from contextlib import suppress
from dataclasses import replace

from cl_lint.analysis.engine import Engine
from cl_lint.errors import ClLintError
from cl_lint.source.language import KERNEL_SUFFIXES
from cl_lint.source.paths import repository_root
from cl_lint.symbolic.declared import Declared
from cl_lint.syntax.facts import Facts, NameKind
from cl_lint.syntax.skim import skim

_FOLDERS = 1000


class _Projects(dict[str, dict[str, Facts]]):
    """A session's index: for a folder, the facts of each kernel file under it."""


def with_borrowed_prelude(file: Engine) -> Engine | None:
    """The file read anew after the files that define its types, if it is a fragment and there are such."""
    lacked = [name for name, use in file.syntax.free.items() if use.role is NameKind.TYPE]
    if file.unit.headers or all(map(str.isupper, lacked)):  # one in capitals is more likely the host's macro
        return None
    project, order = _project(file), []
    seen = {file.source.path}

    def borrow(names: list[str]) -> None:
        for name in names:
            definers = [path for path, facts in project.items() if name in facts.globals]
            if len(definers) == 1 and (path := definers[0]) not in seen:
                seen.add(path)
                borrow([use.name for use in project[path].uses.values() if use.role is NameKind.TYPE])
                order.append(path)

    borrow(lacked)
    settings = replace(file.declared.settings, prelude=tuple(order))
    return Engine(file.outline, file.header_cache, Declared(settings, file.context)) if order else None


def _project(file: Engine) -> dict[str, Facts]:
    folder, projects = os.path.dirname(file.source.path), file.context.side_table(_Projects)
    top = repository_root(folder) or folder
    if top not in projects:
        projects[top] = {}
        for path in file.context.files.tree(top, most=_FOLDERS).files:
            with suppress(ClLintError):  # that is reported when it is checked itself
                if path.endswith(KERNEL_SUFFIXES):
                    projects[top][path] = skim(file.header_cache.loader.header(path))
    return projects[top]
