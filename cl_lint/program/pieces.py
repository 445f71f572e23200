"""A program as a flat list of code and directives, each with its presence condition."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, VarKind
from cl_lint.source import tokens
from cl_lint.source.definition import Definition, DefinitionError, definition_of
from cl_lint.source.directives import INCLUDES
from cl_lint.source.file import Directive, Span
from cl_lint.source.outline import Conditional, Item
from cl_lint.symbolic.root import Interpreted
from cl_lint.symbolic.unit import Branch, Group, Inclusion, Step


class Piece(NamedTuple):
    """Text that is compiled `when` a condition holds. A `#define` or `#undef` names its `macro`."""

    span: Span
    when: Cond
    words: tuple[str, ...]
    uses: frozenset[str]  # the words that may be expanded
    is_code: bool = False
    macro: str = ""


def pieces_of(file: Interpreted) -> list[Piece]:
    """A program's pieces in order, headers included."""
    return _Walk(file).pieces


class _Walk:
    def __init__(self, file: Interpreted) -> None:
        self.pieces: list[Piece] = []
        self._file = file
        self._seen: Counter[tuple[str, ...]] = Counter()
        for name, pin in file.declared.pins.items():
            self._add_macro(Span(file.unit.source, 0, 0), TRUE, name, pin)
        for step in file.unit.items:
            if isinstance(step, Inclusion) and not step.directive.end:  # a prelude
                self._include(step, TRUE)
        self._walk(file.unit.outline.items, file.unit.items, TRUE)

    def _add(self, span: Span, when: Cond, is_code: bool = False) -> Piece:
        words, uses = self._file.declared.context.remembered(_words_of, span)
        self.pieces.append(Piece(span, when, words, uses, is_code))
        return self.pieces[-1]

    def _walk(self, items: list[Item], steps: list[Step], when: Cond) -> None:
        groups = (step for step in steps if isinstance(step, Group))
        inclusions = {step.directive: step for step in steps if isinstance(step, Inclusion)}
        for item in items:
            if isinstance(item, Span):
                self._add(item, when, is_code=True)
            elif isinstance(item, Conditional):
                reach = when
                for branch in next(groups).branches:
                    guard = self._guard(branch, reach)
                    if branch.entered:
                        self._walk(branch.arm.items, branch.items, logic.both(reach, guard))
                    reach = logic.both(reach, logic.negate(guard))
            elif item in inclusions:
                self._include(inclusions[item], when)
            else:
                self._directive(item, when)

    def _guard(self, branch: Branch, reach: Cond) -> Cond:
        """A guard's condition. If it cannot be evaluated, both revisions get the same unknown for it."""
        cond = branch.guard.condition.cond if branch.guard else TRUE
        if all(var.kind is not VarKind.UNKNOWN for var in cond.variables()):
            return cond
        words = self._add(branch.directive.span, reach).words
        self._seen[words] += 1
        return logic.nonzero(cond.formulas.variable(f"{words} {self._seen[words]}", VarKind.UNKNOWN))

    def _include(self, inclusion: Inclusion, when: Cond) -> None:
        for cond, unit in inclusion.files:
            self._walk(unit.outline.items, unit.items, logic.both(when, cond))
        if inclusion.directive in self._unread:
            self._add(inclusion.directive.span, when)

    @cached_property
    def _unread(self) -> set[Directive]:
        return {event.directive for event in self._file.unit.events if event.directive.name in INCLUDES}

    def _directive(self, directive: Directive, when: Cond) -> None:
        if directive.name == "define":
            with suppress(DefinitionError):  # it is passed over, and listed as unchecked
                self._add_macro(directive.span, when, definition_of(directive).name, definition_of(directive))
        elif directive.name == "undef" and directive.text:
            self._add_macro(directive.span, when, tokens.split(directive.text)[0], None)
        elif directive.name != "warning" and directive.text != "once":
            self._add(directive.span, when)

    def _add_macro(self, span: Span, when: Cond, name: str, macro: Definition | None) -> None:
        words = ("#define", name, str(macro.parameters), *macro.tokens) if macro else ("#undef", name)
        uses = frozenset(macro.tokens).difference(macro.parameters or ()) if macro else frozenset()
        self.pieces.append(Piece(span, when, words, uses, macro=name))


def _words_of(span: Span) -> tuple[tuple[str, ...], frozenset[str]]:
    words = tuple(tokens.split(span.text))
    return words, frozenset(words)
