"""Work out the macros' values for a folder of kernels, such that declaring them does no harm.

Harm is a finding lost or gained, or a kernel with too many permutations to list. The values are tried by
group testing: all at once, and by halves only where that does harm.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import ClLintError, LimitError
from cl_lint.groups import grouped
from cl_lint.permute import space
from cl_lint.permute.infer import INFERRED, defaulted, inferred_values, with_values
from cl_lint.permute.reads import Reads
from cl_lint.run.check import Checker, Task
from cl_lint.run.session import Session
from cl_lint.run.start import session_for
from cl_lint.settings.model import Domain, Options, Settings

MOST_TRIALS = 32  # of one file's own values; those still untried are left out

Declaration = tuple[str, Domain]


class Local(NamedTuple):
    """What one kernel needs declared."""

    macros: dict[str, Domain]
    assume: tuple[str, ...] = ()


class Proposal(NamedTuple):
    """Values for all kernels and for some, by absolute path, and the macros that guards leave to the host."""

    shared: dict[str, Domain]
    local: dict[str, Local]
    free: set[str]


def propose(paths: list[str], options: Options) -> Proposal:
    """`paths` are all the files that a check would cover."""
    session = session_for(paths, options)
    checker = Checker(session)
    trials = {path: _Trial(path, session, checker) for path in paths}
    domains = grouped(item for trial in trials.values() for item in trial.own.macros.items())
    shared = {name: seen[0] for name, seen in sorted(domains.items()) if len(set(seen)) == 1}
    # A macro that one kernel refuses changes what the earlier ones get, so they are asked again.
    count = None
    while count != len(shared):
        count = len(shared)
        for trial in trials.values():
            for name in trial.refused(shared):
                del shared[name]
    local = {}
    for path, trial in trials.items():
        macros = {name: domain for name, domain in trial.own.macros.items() if name not in shared}
        if macros or trial.own.assume:
            local[path] = Local(macros, trial.own.assume)
    return Proposal(shared, local, {name for trial in trials.values() for name in trial.free})


def _passing(
    candidates: Sequence[Declaration], passes: Callable[[dict[str, Domain]], bool], kept: dict[str, Domain]
) -> dict[str, Domain]:
    """`kept`, with as many of the candidates as pass together with it."""
    if not candidates or passes({**kept, **dict(candidates)}):
        return {**kept, **dict(candidates)}
    if len(candidates) == 1:
        return kept
    half = len(candidates) // 2
    return _passing(candidates[half:], passes, _passing(candidates[:half], passes, kept))


class _Trial:
    """One file, checked under candidate values. `own` are the values inferred from it that do no harm."""

    def __init__(self, path: str, session: Session, checker: Checker) -> None:
        self._path = path
        self._session = session
        self._checker = checker
        self._verdicts: dict[str, bool] = {}
        outline = session.outline(path)
        self._base = session.settings(outline)
        file = session.analyse(outline, self._base)
        self._reads = Reads(file)
        self._defaulted = defaulted(file)
        self.free = {name for branch, name, _ in file.tested_names if file.is_free(branch, name)}
        self.own = self._harmless({} if outline.imbalances else inferred_values(file, keep_defaults=True))

    def refused(self, shared: dict[str, Domain]) -> list[str]:
        """The other kernels' macros that must not be declared for this one."""
        names = [name for name in self._reads.among(shared) if name not in self.own.macros]
        # Without "undefined", a fault in a default would go unseen.
        candidates = [
            (name, shared[name])
            for name in names
            if name not in self._defaulted or None in tuple(shared[name])
        ]
        kept = _passing(
            candidates, lambda macros: self._passes(Local(macros, self.own.assume)), self.own.macros
        )
        return [name for name in names if name not in kept]

    def _harmless(self, inferred: dict[str, Domain]) -> Local:
        trials = itertools.count()

        def passes(macros: dict[str, Domain]) -> bool:
            if next(trials) >= MOST_TRIALS:
                return False
            try:
                return self._passes(self._with_assumptions(macros))
            except ClLintError:  # the kernel rejects every one of these values
                return False

        kept = _passing(list(inferred.items()), passes, {})
        or_undefined = [
            (name, (None, *domain))
            for name, domain in inferred.items()
            if name not in kept and None not in tuple(domain)
        ]
        kept = _passing(or_undefined, passes, kept)
        return self._with_assumptions(kept) if kept else Local({})

    def _with_assumptions(self, macros: dict[str, Domain]) -> Local:
        settings = with_values(self._session, self._session.outline(self._path), self._base, macros)
        return Local(macros, tuple(text for text, _ in settings.assume))

    def _passes(self, local: Local) -> bool:
        key = repr(local)
        if key not in self._verdicts:
            assume = tuple((text, INFERRED) for text in local.assume)
            settings = replace(self._base, macros={**self._base.macros, **local.macros}, assume=assume)
            self._verdicts[key] = self._findings(settings) == self._findings_before and (
                space.count(settings.macros.values()) <= limits.PERMUTATIONS
                or not self._was_listable
                or self._is_listable(settings)
            )
        return self._verdicts[key]

    @cached_property
    def _findings_before(self) -> Counter[tuple[str, int]] | None:
        return self._findings(self._base)

    def _findings(self, settings: Settings) -> Counter[tuple[str, int]] | None:
        result = self._checker.check(Task(self._path, self._path), settings)
        return None if result.failure else Counter((found.rule, found.line) for found in result.findings)

    @cached_property
    def _was_listable(self) -> bool:
        outline = self._session.outline(self._path)
        inferred = {} if self._base.macros else inferred_values(self._session.analyse(outline))
        return self._is_listable(with_values(self._session, outline, self._base, inferred))

    def _is_listable(self, settings: Settings) -> bool:
        try:
            space.permutations(self._session.declared(settings), settings.macros)
        except LimitError:
            return False
        return True
