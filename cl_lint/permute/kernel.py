"""One kernel with its permutations, as the commands that take a FILE see it."""

import os
from functools import cached_property

from cl_lint.analysis.file import Analysis
from cl_lint.errors import ClLintError
from cl_lint.permute import space
from cl_lint.permute.infer import inferred_values, with_values
from cl_lint.run.session import Session
from cl_lint.settings.file import about
from cl_lint.settings.model import Domain, Options, Settings
from cl_lint.source.paths import display
from cl_lint.symbolic.declared import Declared


class Kernel:
    """Raises ClLintError if the file cannot be read or the settings are bad."""

    def __init__(self, name: str, options: Options) -> None:
        path = os.path.abspath(name)
        self.shown = display(path)
        self._session = Session(options)
        self._given = self._session.resolver.settings(path)
        self._session.declared(self._given)
        self.loader = self._session.header_cache(self._given).loader
        with about(self.shown):
            self.outline = self._session.outline(path)

    def require_sound(self) -> None:
        """Branches mean nothing in a file whose conditionals do not pair."""
        source = self.outline.source
        spans = [*source.conflicts, *(imbalance.directive.span for imbalance in self.outline.imbalances)]
        if spans:
            raise ClLintError(
                f"{self.shown}:{spans[0].line}: the conditionals are broken; `cl-lint check` says how"
            )

    @cached_property
    def as_declared(self) -> Analysis:
        """Under the settings alone, with nothing inferred."""
        return self._session.analyse(self.outline, self._given)

    @cached_property
    def inferred(self) -> dict[str, Domain] | None:
        """The values that stand in when nothing is declared, or None if something is."""
        return None if self._given.macros else inferred_values(self.as_declared)

    @cached_property
    def _settings(self) -> Settings:
        return (
            with_values(self._session, self.outline, self._given, self.inferred)
            if self.inferred
            else self._given
        )

    @property
    def declared(self) -> Declared:
        return self._session.declared(self._settings)

    @cached_property
    def permutations(self) -> list[space.Permutation]:
        with about(self.shown):
            return space.permutations(self.declared)

    def analyse(self) -> Analysis:
        return self._session.analyse(self.outline, self._settings)
