"""A kernel with its prelude and all the headers that any of its builds includes, as one program."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from cl_lint.groups import grouped
from cl_lint.program.pieces import Piece, pieces_of
from cl_lint.program.regions import Region, regions
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation, Model, Var
from cl_lint.solve.values import UNDEFINED
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.symbolic.root import Interpreted
from cl_lint.symbolic.unit import MacroChange


class FlatProgram:
    """A program's text in all its builds at once, with the condition of each part."""

    def __init__(self, file: Interpreted) -> None:
        self._file = file
        unit, declared = file.unit, file.declared
        self.regions = list(regions(unit))
        self._by_source = grouped((region.span.source, region) for region in self.regions)
        self.sources = list(self._by_source)
        self.prelude = [each.source.path for each in unit.joined[:-1]]
        self.pins = [macro for macro in declared.pins.values() if macro]
        self.tested = declared.context.formulas.variables(unit.vars | declared.domain_vars)
        self.brought_in = cache(self._brought_in)
        self.regions_at = cache(self._regions_at)
        self._guards_on = cache(self._conditions_on)

    @cached_property
    def macros(self) -> dict[str, list[Definition]]:
        """Every definition, in any branch or in the settings, by name."""
        written = (macro for unit in self._file.unit.program for macro in unit.definitions)
        return grouped((macro.name, macro) for macro in dict.fromkeys([*written, *self.pins]))

    @cached_property
    def pieces(self) -> list[Piece]:
        return pieces_of(self._file)

    @cached_property
    def size(self) -> int:
        """The number of characters in the program's files."""
        return sum(len(source.code) for source in self.sources)

    @cached_property
    def providers(self) -> dict[str, list[Region]]:
        """For each macro or extension, the guarded regions that define, undefine or enable it."""
        found: dict[str, list[Region]] = {}
        for region in self.regions:
            if region.when is not TRUE:
                text = " ".join(span.text for span in region.own_text)
                names = [str(step.name) for step in region.steps if isinstance(step, MacroChange)]
                for name in dict.fromkeys([*names, *(tokens.names(text) if "EXTENSION" in text else ())]):
                    found.setdefault(name, []).append(region)
        return found

    def _brought_in(self, words: frozenset[str]) -> frozenset[str]:
        return frozenset(brought_in(words, self.macros))

    def _regions_at(self, span: Span) -> list[Region]:
        """The innermost region that holds a place, for each inclusion of its file. Dead code has none."""
        return [region for region in self._by_source.get(span.source, ()) if region.owns(span)]

    def presence(self, span: Span) -> Cond:
        """The builds that have a place. A guard is in the builds that get to its group."""
        return logic.any_of(region.when for region in self.regions_at(span))

    def agree(self, conditions: list[Cond] | None, model: Model, var: Var, value: int) -> bool:
        """Whether the conditions, or else all guards, stay as they are if a macro gets another value."""
        if model.get(var, UNDEFINED) == value:
            return True
        before, after = Evaluation(model), Evaluation(model | {var: value})
        asked = self._guards_on(var) if conditions is None else conditions
        return all(before.truth(cond) == after.truth(cond) for cond in asked if cond.vars & var.vars)

    def _conditions_on(self, var: Var) -> list[Cond]:
        return list({region.when for region in self.regions if region.when.vars & var.vars})


def brought_in(words: Iterable[str], macros: Mapping[str, list[Definition]]) -> set[str]:
    """Some words, with the tokens of the macros that they name, at any depth."""
    found = set(words)
    pending = list(found)
    while pending:
        for macro in macros.get(pending.pop(), ()):
            new = set(macro.tokens).difference(found, macro.parameters or ())
            found |= new
            pending += new
    return found
