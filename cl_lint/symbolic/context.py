"""The engine's state, which belongs to one session and dies with it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from cl_lint.solve.terms import Formulas
from cl_lint.source.files import Files
from cl_lint.source.near_files import NearFiles
from cl_lint.source.trace import index

if TYPE_CHECKING:
    from cl_lint.preprocess.substitution import Substitution

_Answer = TypeVar("_Answer")


class Context:
    """What one session's checks share: files, formulas and pcpp. For one thread at a time."""

    def __init__(self, files: Files | None = None) -> None:
        self.files = files or Files()
        self.near_files = index(self.files, "near", NearFiles)()
        self.formulas = Formulas()
        self._answers: dict[object, object] = {}

    @cached_property
    def substitution(self) -> Substitution:
        from cl_lint.preprocess.substitution import Substitution  # most runs never need pcpp

        return Substitution()

    def remembered(self, function: Callable[..., _Answer], *arguments: Hashable) -> _Answer:
        """The result of a pure function, worked out once a session, since kernels share headers."""
        key = function, *arguments
        if key not in self._answers:
            self._answers[key] = function(*arguments)
        return cast(_Answer, self._answers[key])
