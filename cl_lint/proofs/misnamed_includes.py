"""Includes whose name is a slip for that of a file that is there."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from cl_lint.heuristics.typos import is_file_name_typo
from cl_lint.host.includes import is_elsewhere
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve.terms import TRUE
from cl_lint.source.directives import INCLUDES
from cl_lint.source.file import Directive
from cl_lint.source.loader import HAS_INCLUDE, header_name
from cl_lint.source.paths import identity


class MisnamedInclude(NamedTuple):
    """An `#include`, the name that it gives, the one that was meant, and options that reach it."""

    directive: Directive
    name: str
    right: str
    witness: Witness | None


def misnamed_includes(engine: Engine) -> list[MisnamedInclude]:
    """Those of the file itself. A header's are found when the header is checked."""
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


def lost_includes(engine: Engine, before: Engine) -> Iterator[tuple[Directive, str, Witness | None]]:
    """Those that found a file `before` a change, unless the project has it elsewhere or generates it."""
    gone = [
        header.source.path
        for header in before.unit.headers
        if not engine.context.files.is_file(header.source.path)
    ]
    for event in engine.unit.events if gone else ():
        name = event.missing
        was_found = any(os.path.basename(path) == os.path.basename(_with_slashes(name)) for path in gone)
        if was_found and not (
            _is_optional(engine, name) or is_elsewhere(engine.host.repository, name) or _meant(engine, name)
        ):
            yield event.directive, name, engine.witnesses.example(event.when)


def _folders(engine: Engine) -> list[str]:
    return [os.path.dirname(engine.source.path), *engine.header_cache.loader.include_dirs]


def _meant(engine: Engine, name: str) -> str | None:
    """A file that is included under its right name as well is another header, unless only case differs."""
    near = engine.context.near_files
    included = {header.source.identity for header in engine.unit.headers}
    for folder in _folders(engine):
        for right in near.spellings(folder, _with_slashes(name), is_file_name_typo):
            file = identity(os.path.join(folder, right))
            is_case = right.lower() == _with_slashes(name).lower()
            if right != name and file != engine.source.identity and (is_case or file not in included):
                return right
    return None


def _is_optional(engine: Engine, name: str) -> bool:
    """Whether the file asks `__has_include` about it, and so expects that it may not be there."""
    return any(asked[1:-1] == name for asked in HAS_INCLUDE.findall(engine.source.code))


def _found_in_another_case(engine: Engine) -> Iterator[MisnamedInclude]:
    """Those that only a file system that ignores case finds, so that every system gives one result."""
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
