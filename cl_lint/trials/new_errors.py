"""Which of a build's errors are new: the old revision is compiled under the very same command."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cached_property

from cl_lint.compiler import limits
from cl_lint.compiler.clang import Clang
from cl_lint.compiler.command import Command
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import DERAILING, Kind
from cl_lint.compiler.sources import Sources
from cl_lint.proofs.engine import EditedLines, Engine
from cl_lint.trials.program import Program
from cl_lint.trials.trial import Trial


class NewErrors(ExitStack):
    """The compiler for the program as it was `before`. It is started only if a build has an error."""

    def __init__(self, before: Engine, now: Program, lines: EditedLines) -> None:
        super().__init__()
        self._then = Program(before)
        self._now = now
        self._lines = lines

    @cached_property
    def _clang(self) -> Clang:
        file = self._then.file
        sources = Sources(self._then.sources, file.header_cache.loader)
        return self.enter_context(closing(Clang(file.project.toolchain, sources)))

    def of(self, trials: Iterable[Trial]) -> Iterator[tuple[Trial, Diagnostic]]:
        """The first of each build. A new `#error` is on purpose."""
        failing = [t for t in trials if t.errors and all(e.kind is not Kind.REJECTED for e in t.errors)]
        outcomes = self._clang.check([self._command(trial.command) for trial in failing]) if failing else []
        for trial, (old, failure) in zip(failing, outcomes, strict=True):
            # Where clang has lost its place or given up, it may have said nothing of a fault that is old.
            if not (failure or len(old) >= limits.ERRORS or any(each.kind in DERAILING for each in old)):
                new = (error for error in trial.errors if not any(self._is_alike(error, o) for o in old))
                if any(map(self._lacks_a_type, old)):  # then no name of that type is declared either
                    new = (error for error in new if not error.undeclared)
                if error := next(new, None):
                    yield trial, error

    def _lacks_a_type(self, error: Diagnostic) -> bool:
        name, then = error.undeclared, self._then
        return error.kind is Kind.UNKNOWN_TYPE or name in then.macros or then.syntax.is_type(name)

    def _command(self, command: Command) -> Command:
        forced = (path for path in command.includes if path not in self._now.prelude)
        folders = dict.fromkeys([*command.include_dirs, *self._then.file.declared.settings.include_dirs])
        return command._replace(includes=(*forced, *self._then.prelude), include_dirs=tuple(folders))

    def _is_alike(self, error: Diagnostic, old: Diagnostic) -> bool:
        """Whether the build already failed with those words, for lack of that name, or at that place."""
        is_there = error.span and old.span and self._lines.comes_from(error.span, old.span)
        return bool(is_there) or (error.undeclared or error.message) == (old.undeclared or old.message)
