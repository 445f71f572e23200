"""Work out settings for a folder of kernels that add no finding to those it has."""

import os
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.permute.infer import inferred_values, with_values
from cl_lint.run.check import Checker, Task
from cl_lint.run.session import Session
from cl_lint.settings.model import Domain, Options, Settings
from cl_lint.source import directives
from cl_lint.source.loader import Loader, header_name, read_outline
from cl_lint.source.paths import parents, relative_to


class Local(NamedTuple):
    """What one kernel needs declared."""

    macros: dict[str, Domain]
    assume: tuple[str, ...] = ()


class Proposal(NamedTuple):
    """Paths are absolute."""

    shared: dict[str, Domain]
    local: dict[str, Local]


def include_dirs(paths: list[str], root: str, given: list[str]) -> list[str]:
    """`given`, and the folders up to `root` from which missing includes would be found."""
    loader = Loader(given)
    votes: Counter[str] = Counter()
    for path in paths:
        try:
            found = read_outline(path).source.directives
        except ClLintError:
            continue
        folders = [
            folder for folder in parents(os.path.dirname(path)) if folder == root or relative_to(folder, root)
        ]
        for directive in found:
            header = header_name(directive.text) if directive.name in directives.INCLUDES else None
            if header and not loader.find(*header, path):
                votes.update(
                    [folder for folder in folders if os.path.isfile(os.path.join(folder, header[0]))][:1]
                )
    return [*given, *sorted(votes, key=lambda folder: (-votes[folder], folder))]


def propose(paths: list[str], options: Options) -> Proposal:
    """`paths` are all the files that a check would cover."""
    trial = _Trial(Session(options))
    local = {path: found for path in paths if (found := trial.own(path)).macros}
    domains: dict[str, set[Domain]] = {}
    for found in local.values():
        for name, domain in found.macros.items():
            domains.setdefault(name, set()).add(domain)
    shared = {name: next(iter(seen)) for name, seen in sorted(domains.items()) if len(seen) == 1}
    for path in paths:
        own = local.get(path, Local({}))
        for name in sorted(shared.keys() & trial.reads.get(path, set()) - own.macros.keys()):
            if trial.adds_findings(path, Local({name: shared[name], **own.macros}, own.assume)):
                del shared[name]
            else:
                own = Local({name: shared[name], **own.macros}, own.assume)
    rest = {
        path: Local(
            {name: domain for name, domain in found.macros.items() if name not in shared}, found.assume
        )
        for path, found in local.items()
    }
    return Proposal(shared, {path: found for path, found in rest.items() if found.macros or found.assume})


class _Trial:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._checker = Checker(session)
        self._before: dict[str, set[tuple[str, int]]] = {}
        self.reads: dict[str, set[str]] = {}

    def own(self, path: str) -> Local:
        """The inferred values of one file that leave its findings as they are."""
        outline = self._session.outline(path)
        file = self._session.analyse(outline)
        guards = [branch.guard for unit in (file.unit, *file.unit.units) for branch in unit.branches]
        self.reads[path] = {name for guard in guards if guard for name in guard.condition.reads}
        base = self._session.resolver.settings(path)
        kept = Local({})
        for name, domain in ({} if outline.imbalances else inferred_values(file)).items():
            for values in (domain, (None, *(value for value in domain if value is not None))):
                settings = with_values(self._session, outline, base, {**kept.macros, name: values})
                candidate = Local({**kept.macros, name: values}, tuple(text for text, _ in settings.assume))
                if not self.adds_findings(path, candidate):
                    kept = candidate
                    break
        return kept

    def adds_findings(self, path: str, local: Local) -> bool:
        base = self._session.resolver.settings(path)
        if path not in self._before:
            self._before[path] = self._findings(path, base)
        assume = tuple((text, "inferred") for text in local.assume)
        return (
            not self._findings(path, replace(base, macros={**base.macros, **local.macros}, assume=assume))
            <= self._before[path]
        )

    def _findings(self, path: str, settings: Settings) -> set[tuple[str, int]]:
        result = self._checker.check(Task(path, path), settings)
        return {("failure", 0)} if result.failure else {(found.rule, found.line) for found in result.findings}
