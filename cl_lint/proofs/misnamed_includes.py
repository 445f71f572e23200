"""Includes whose name is a slip for that of a file that is there, or that a change leaves without a file."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.heuristics.typos import is_file_name_typo
from cl_lint.host.includes import is_elsewhere
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve.terms import TRUE
from cl_lint.source.directives import INCLUDES
from cl_lint.source.file import Directive
from cl_lint.source.files import Files
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.source.loader import HAS_INCLUDE, header_name
from cl_lint.source.paths import identity
from cl_lint.source.system_headers import is_standard

_SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.*\S)", re.MULTILINE)


class MisnamedInclude(NamedTuple):
    """An `#include`, the name that it gives, the one that was meant, and options that reach it."""

    directive: Directive
    name: str
    right: str
    witness: Witness | None


def misnamed_includes(engine: Engine) -> list[MisnamedInclude]:
    """The file's own misnamed includes. A header's are found when the header is checked."""
    found = []
    for event in engine.unit.events:
        if event.missing and event.via is None and not engine.solver.refuted(event.when):
            right = _meant(engine, event.missing)
            if not right or _is_optional(engine, event.missing):
                continue
            if not is_elsewhere(engine.host.repository, event.missing):
                witness = engine.witnesses.example(event.when)
                found.append(MisnamedInclude(event.directive, event.missing, right, witness))
    return [*found, *_found_in_another_case(engine)]


class LostInclude(NamedTuple):
    """An `#include` that a change leaves without its file, and options that reach it."""

    directive: Directive
    name: str
    cause: Literal["deleted", "not added", "unknown"]
    witness: Witness | None


def lost_includes(engine: Engine, before: Engine | None) -> Iterator[LostInclude]:
    """The includes that fail since a change. `before` is the program as it was, unless it is new."""
    files = engine.context.files
    events = [event for event in engine.unit.events if event.missing and files.changed]
    old = {event.missing for event in before.unit.events} if before and events else set()
    headers = (header.source.path for header in before.unit.headers) if before and events else ()
    gone = {os.path.basename(path): path for path in headers if not files.is_file(path)}
    for event in events:
        name = _with_slashes(event.missing)
        if event.missing in old or _is_optional(engine, name) or engine.solver.refuted(event.when):
            continue
        was = gone.get(os.path.basename(name))
        is_broken_link = was is not None and files.exists(was)
        if (is_elsewhere(engine.host.repository, name) and not is_broken_link) or _meant(engine, name):
            continue
        lost = partial(
            LostInclude, event.directive, event.missing, witness=engine.witnesses.example(event.when)
        )
        if _is_untracked(files, name):
            yield lost("not added")
        elif was:
            yield lost("deleted")
        elif event.directive.text.startswith('"') and _is_unheard_of(engine, name, event.directive):
            yield lost("unknown")


def _is_untracked(files: Files, name: str) -> bool:
    """Whether the disk has such a file, which git does not ignore and the commit lacks."""
    ending = os.sep + os.path.normpath(name).rpartition(os.pardir + os.sep)[2]
    return any(
        blob is None and path.endswith(ending) and os.path.isfile(path) for path, blob in files.stored.items()
    )


def _is_unheard_of(engine: Engine, name: str, directive: Directive) -> bool:
    """Whether a changed file includes it, and nothing suggests a build step or a library that supplies it."""
    from cl_lint.source.git import Git

    files, repository = engine.context.files, engine.host.repository
    if files.real(directive.source.path) not in files.changed or is_standard(name):
        return False
    # It may lie in a folder that this checkout lacks.
    submodules = _SUBMODULE_PATH.findall(files.utf8(os.path.join(repository.root, ".gitmodules")).decode())
    folders = [
        *engine.header_cache.loader.include_dirs,
        *(os.path.join(repository.root, each) for each in submodules),
    ]
    if not all(map(files.entries, folders)):
        return False
    with suppress(ClLintError):
        if Git(repository.root).ignores(os.path.normpath(os.path.join(_folders(engine)[0], name))):
            return False
    word = os.path.basename(name)
    stem = word.partition(".")[0]
    for path in {*repository.paths, *files.changed}:
        # The change's own includes are no evidence.
        is_device_code = path.endswith(KERNEL_SUFFIXES + HEADER_SUFFIXES)
        text = (files.before or files).utf8(path) if is_device_code else files.utf8(path)
        is_generator = not is_device_code and os.path.basename(path).partition(".")[0] == stem
        if is_generator or word.encode() in text:
            return False
    return True


def _folders(engine: Engine) -> list[str]:
    return [os.path.dirname(engine.source.path), *engine.header_cache.loader.include_dirs]


def _meant(engine: Engine, name: str) -> str | None:
    """A file that is included under its right name as well is another header, unless only case differs."""
    near, slashed = engine.context.near_files, _with_slashes(name)
    included = {header.source.identity for header in engine.unit.headers}
    for folder in _folders(engine):
        for right in near.spellings(folder, slashed, is_file_name_typo):
            file = identity(os.path.join(folder, right))
            is_case = right.lower() == slashed.lower()
            if right != name and file != engine.source.identity and (is_case or file not in included):
                return right
    return None


def _is_optional(engine: Engine, name: str) -> bool:
    """Whether the file asks `__has_include` about it, and so expects that it may not be there."""
    return any(asked[1:-1] == name for asked in HAS_INCLUDE.findall(engine.source.code))


def _found_in_another_case(engine: Engine) -> Iterator[MisnamedInclude]:
    """The includes that are found only where case is ignored, so that all systems agree."""
    near = engine.context.near_files
    for directive in engine.unit.directives:
        header = header_name(directive.text) if directive.name in INCLUDES else None
        if header is None or not engine.header_cache.loader.find(*header, engine.source.path):
            continue
        name = _with_slashes(header[0])
        spellings = [right for folder in _folders(engine) for right in near.spellings(folder, name)]
        if not spellings or name in spellings:
            continue
        when = next((branch.when for branch in engine.unit.branches if directive in branch.arm.items), TRUE)
        if not engine.solver.refuted(when):
            yield MisnamedInclude(directive, header[0], spellings[0], engine.witnesses.example(when))


def _with_slashes(name: str) -> str:
    return name.replace("\\", "/")
