"""The questions that can be asked of a kernel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from cl_lint.errors import ClLintError
from cl_lint.explain import marks
from cl_lint.explain.in_force import definitions_in_force
from cl_lint.explain.inferred import host_facts
from cl_lint.explain.inputs import InputSurvey
from cl_lint.explain.line import explain_line, opens_branch
from cl_lint.explain.macro import MacroSurvey
from cl_lint.explain.results import (
    DefinitionSite,
    Explanation,
    FileExplanation,
    GuardHint,
    LineExplanation,
    Lines,
    MacroExplanation,
)
from cl_lint.host.facts import Inferred
from cl_lint.proofs.engine import Engine
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.file import about
from cl_lint.source import tokens
from cl_lint.source.paths import display
from cl_lint.spelling import nearest
from cl_lint.syntax.stream import looks_like_macro


class Explainer:
    """A kernel under its settings. Lines and columns count from 1, in characters.

    A question raises ClLintError if it has no answer, as in a file whose conditionals do not pair.
    """

    def __init__(self, file: Engine, inferred: Sequence[Inferred] = ()) -> None:
        self._inferred = inferred
        self._file = file
        self._shown = display(file.source.path)

    @classmethod
    def of(cls, session: Session, path: str, text: str | None = None) -> Explainer:
        """`path` is absolute. Raises ClLintError for bad settings, or a file that cannot be read."""
        session.validate(session.resolver.settings(path))
        with _answering(display(path)):
            outline = session.outline(path, text)
            settings, inferred = session.in_program(outline)
            return cls(session.analyse(outline, settings), inferred)

    def inputs(self) -> FileExplanation:
        """The macros that come from the host or the compiler, and what the repository says of them."""
        names = {found.name for found in self._inputs.inputs}
        return replace(self._inputs, inferred=tuple(host_facts(self._inferred, self._file.host, names)))

    def line(self, number: int) -> LineExplanation:
        """When a line is compiled, and what reaches it."""
        lines = self._file.source.lines
        count = len(lines) if lines[-1] else len(lines) - 1
        with self._sound():
            if not 1 <= number <= count:
                extent = f"its lines are 1 to {count}" if count else "it is empty"
                raise ClLintError(f"has no line {number}; {extent}")
            return explain_line(self._file, number)

    def macro(self, name: str) -> MacroExplanation:
        """A macro's definitions, and the lines that it changes."""
        # The host can define any name that the code holds.
        units = self._file.unit.program
        is_written = tokens.is_name(name) and any(name.encode() in unit.source.words for unit in units)
        if not (is_written or self._is_macro(name)):
            close = nearest(name, self._macros | {found.name for found in self._inputs.inputs})
            hint = f"; did you mean {close}?" if close else ""
            raise ClLintError(f"{self._shown}: has no macro `{name}`{hint}")
        with self._sound():
            return MacroSurvey(self._file, name).explanation()

    def at(self, line: int, column: int) -> list[Explanation]:
        """The branch that the line opens, if it does, and the macro at the position, if there is one."""
        found: list[Explanation] = [self.line(line)] if opens_branch(self._file.source, line) else []
        name = self._name_at(line, column)
        return [*found, self.macro(name)] if name and self._is_macro(name) else found

    def definitions_at(self, line: int, column: int) -> list[DefinitionSite]:
        """Each `#define` that can be in force for the name at a position."""
        name = self._name_at(line, column)
        if name is None:
            return []
        with _answering(self._shown):
            found = definitions_in_force(self._file, name, self._file.source.offset(line, column))
        spans = [macro.span for macro in found if macro.span]
        return [DefinitionSite(span.source.path, *span.source.range(span.start, span.end)) for span in spans]

    def never_compiled(self) -> list[Lines]:
        """The code that no configuration compiles."""
        with _answering(self._shown):
            return marks.never_compiled(self._file)

    def guard_hints(self) -> list[GuardHint]:
        """The guard of each `#else` and `#endif` that is far from it."""
        return sorted(marks.guard_hints(self._file.outline.items), key=lambda hint: hint.position)

    @cached_property
    def _inputs(self) -> FileExplanation:
        with self._sound():
            return InputSurvey(self._file).explanation()

    @cached_property
    def _macros(self) -> set[str]:
        """The names that the program defines or tests, and those that the settings name."""
        declared, units = self._file.declared, self._file.unit.program
        return {
            *declared.pins,
            *declared.domains,
            *self._file.unit.defined_names,
            *(name for unit in units for branch in unit.branches for name in branch.condition.reads),
        }

    def _is_macro(self, name: str) -> bool:
        return name in self._macros or (
            looks_like_macro(name) and any(found.name == name for found in self._inputs.inputs)
        )

    def _name_at(self, line: int, column: int) -> str | None:
        source = self._file.source
        offset = source.offset(line, column)
        whole = source.logical_line(offset)
        for token in tokens.TOKEN.finditer(source.code, whole.start, whole.end):
            if token.start() <= offset <= token.end() and tokens.is_name(token[0]):
                return token[0]
        return None

    @contextmanager
    def _sound(self) -> Iterator[None]:
        self._file.outline.require_sound()
        with _answering(self._shown):
            yield


@contextmanager
def _answering(shown: str) -> Iterator[None]:
    with about(shown), deep_recursion():
        try:
            yield
        except RecursionError:
            raise ClLintError("its conditions nest too deeply to explain") from None
