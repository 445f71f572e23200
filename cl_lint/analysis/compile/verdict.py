"""What compiling a kernel shows. This module is light, since every run imports it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cl_lint.analysis.engine import Engine
from cl_lint.source.file import Directive, Span
from cl_lint.source.language import Language

_HEADER_SUFFIXES = (".h", ".clh", ".hcl", ".inc", ".inl", ".def")


@dataclass
class Toolchain:
    """A session's compiler, if it has one: its path, its name in commands, and how many may run at once."""

    path: str = ""
    name: str = ""
    jobs: int = 1
    # The macros that it has after some text, under some flags.
    macros: dict[tuple[str, tuple[str, ...]], dict[str, str]] = field(default_factory=dict)


class CompileError(NamedTuple):
    """A confirmed error. `listed` says where the build that shows it is listed, if it is."""

    span: Span
    message: str
    notes: list[tuple[Span, str]]
    witness: tuple[str, ...]
    command: str
    listed: str | None


class Ledger:
    """What the runner and the compiler tell each other about one file.

    The runner fills in `reported`, the places of the errors that other rules found. Compiling fills in
    the branches that builds can reach, and those that were in a build that clang judged.
    """

    def __init__(self, file: Engine) -> None:
        self.reported: list[Span] = []
        self.reachable: set[Directive] = set()
        self.compiled: set[Directive] = set()


def is_header(file: Engine) -> bool:
    """Whether the file is meant only to be included, so that it has no builds of its own."""
    return file.source.path.lower().endswith(_HEADER_SUFFIXES)


def can_compile(file: Engine) -> bool:
    has_compiler = bool(file.context.side_table(Toolchain).path)
    return has_compiler and file.language is Language.OPENCL_C and not is_header(file)


def compile_errors(file: Engine, ledger: Ledger) -> list[CompileError]:
    from cl_lint.analysis.compile.judge import judge

    return judge(file, ledger)
