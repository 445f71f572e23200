"""What compiling a program shows. This module is light, since every run imports it."""

from typing import NamedTuple

from cl_lint.finding import Coverage
from cl_lint.solve.terms import Cond
from cl_lint.source.file import Directive, Span
from cl_lint.symbolic.unchecked import Note


class CompileError(NamedTuple):
    """An error that is a finding. `origin` says where the options that show it are written, if they are."""

    span: Span
    message: str
    notes: tuple[tuple[Span, str], ...]
    witness: tuple[str, ...]
    command: str
    origin: str = ""
    mix: Cond | None = None  # the options that it rests on, if only the revision before vouches for them


class LineState(NamedTuple):
    """What became of a changed line. If it is unchecked, `cause` says why."""

    line: Span
    coverage: Coverage
    cause: Note | None = None


class Compiled(NamedTuple):
    """A program's errors, what was left `unchecked`, and the state of its changed `lines`.

    Of the `reachable` branches, the `compiled` ones were in a build that compiles or that has such an error.
    Those builds had `stand_ins` for some macros.
    """

    errors: tuple[CompileError, ...] = ()
    unchecked: tuple[Note, ...] = ()
    reachable: frozenset[Directive] = frozenset()
    compiled: frozenset[Directive] = frozenset()
    stand_ins: frozenset[str] = frozenset()
    lines: tuple[LineState, ...] = ()
