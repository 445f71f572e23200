"""What compiling a kernel shows."""

from typing import NamedTuple

from cl_lint.source.file import Directive, Span
from cl_lint.symbolic.unchecked import Note


class CompileError(NamedTuple):
    """A confirmed error. `origin` says where the options that show it are written, if they are."""

    span: Span
    message: str
    notes: tuple[tuple[Span, str], ...]
    witness: tuple[str, ...]
    command: str
    origin: str | None = None


class Verdict(NamedTuple):
    """A kernel's faults, and what was left `unchecked`.

    Of the `reachable` branches, the `compiled` ones were in a build that compiles or has such a fault.
    Those builds had `stand_ins` for some macros.
    """

    errors: tuple[CompileError, ...] = ()
    unchecked: tuple[Note, ...] = ()
    reachable: frozenset[Directive] = frozenset()
    compiled: frozenset[Directive] = frozenset()
    stand_ins: frozenset[str] = frozenset()
    lines: tuple[tuple[Span, bool], ...] = ()
