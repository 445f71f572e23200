"""The engine's state, which belongs to one session and dies with it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from cl_lint.solve.terms import Formulas
from cl_lint.source.files import Files
from cl_lint.source.near_files import NearFiles

if TYPE_CHECKING:
    from cl_lint.preprocess.substitution import Substitution

_Table = TypeVar("_Table")


class Context:
    """What one session's checks share: files, formulas, pcpp and side tables. For one thread at a time."""

    def __init__(self, files: Files | None = None) -> None:
        self.files = files or Files()
        self.near_files = NearFiles(self.files)
        self.formulas = Formulas()
        self._side_tables: dict[object, object] = {}

    @cached_property
    def substitution(self) -> Substitution:
        from cl_lint.preprocess.substitution import Substitution  # most runs never need pcpp

        return Substitution()

    def side_table(self, kind: Callable[[], _Table]) -> _Table:
        """The session's one instance of a class that caches facts about headers."""
        if kind not in self._side_tables:
            self._side_tables[kind] = kind()
        return cast(_Table, self._side_tables[kind])
