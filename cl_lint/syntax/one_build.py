"""Read one function as one build has it.

With one branch of each group and one definition of each macro nothing forks, and the code is one list of
tokens. What the scan had to guess at the edge of a branch or a fork is plain here.
"""

import re
from collections.abc import Iterator
from typing import Any

from cl_lint.solve.terms import Evaluation, Model
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.symbolic.macro_table import Choice, Key, State, Table
from cl_lint.symbolic.unit import Group, MacroChange, Step, Unit
from cl_lint.syntax.facts import Site
from cl_lint.syntax.parser.cursor import first_cursor
from cl_lint.syntax.scan import ScanMemory, Scanner
from cl_lint.syntax.stream import END, Item, head

# What the parser would misread, in tokens that blanks part. NAME stands for the name in question.
_NOT_PLAIN = (
    r"[@`]|([=(\[,;{?:*/]|(?<![-+] )[-+]|return) (%|< <)",  # holes for the host to fill
    r"([(\[+*/$-]|= \{|[;{}] \w+ (\[ [^]]* \] )*=) (\{ )+NAME \}",  # likewise
    r"([=(]|return|auto( &)*) \[|[,+*/-] \[[^][]*\] [({]",  # C++'s lambdas and bindings
    r"NAME \([^;]*\? [^?:(\[{;]*,",  # a comma that parts no arguments
)


class _BuildTable(dict[Key, State]):
    """A macro table that gives one build's side of each choice."""

    def __init__(self, table: Table, build: Evaluation) -> None:
        super().__init__(table)
        self._build = build

    def get(self, key: Key, default: Any = None, /) -> Any:
        state = super().get(key)
        while isinstance(state, Choice):
            state = next((inner for cond, inner in state.arms if self._build.truth(cond)), state.default)
        return state


class FunctionReader(Scanner):
    """The reader of a function in the build that `model` describes. `table` has the macros at the start."""

    def __init__(self, unit: Unit, table: Table, model: Model) -> None:
        self._unit = unit
        self._build = Evaluation(model)
        self._table = _BuildTable(table, self._build)
        super().__init__(unit, self._table, ScanMemory())
        self.items: list[Item] = []

    def function(self, start: Site, site: Site) -> None:
        """Fill `items` and `facts` from the function that begins at `start` and holds `site`."""
        for code in self._function_code(start.span, site.span):
            self.items += self._expanded(code)[0][:-1]
        self.items.append(END)
        self._parsers.read([first_cursor(self._top)], self.items, range(len(self.items)))

    def is_plain(self, name: str) -> bool:
        """Whether the function is C in which the parser is sure of a name."""
        words = (head(item) for item in self.items)
        text = " ".join("0" if word[-1] in "\"'" else "NAME" if word == name else word for word in words)
        return not self.facts.unread and not any(re.search(pattern, text) for pattern in _NOT_PLAIN)

    def macro_with(self, name: str) -> Definition | None:
        """A macro that the function uses, and whose body has the name."""
        used = (state for state in self._expander.reads.values() if isinstance(state, Definition))
        return next((macro for macro in used if name in macro.tokens and macro.span), None)

    def _function_code(self, first: Span, last: Span) -> Iterator[Span]:
        """The code from `first` on, up to the next line after `last` that starts with `}`."""
        started = passed = False
        for code in self._compiled(self._unit.items):
            if not started and code.source is first.source and code.end > first.start:
                started = True
                code = code._replace(start=max(code.start, first.end if first.text in ";}" else first.start))
            if not started:
                continue
            holds_last = code.source is last.source and code.start <= last.start < code.end
            passed = passed or holds_last
            end = code.source.code.find("\n}", last.start if holds_last else code.start, code.end)
            if passed and end >= 0:
                yield code._replace(end=end + 2)
                return
            yield code

    def _compiled(self, steps: list[Step]) -> Iterator[Span]:
        for step in steps:
            if isinstance(step, Span):
                yield step
            elif isinstance(step, MacroChange):
                self._table[step.name] = step.state
            elif isinstance(step, Group):
                for branch in step.branches:
                    if branch.entered and self._build.truth(branch.taken):
                        yield from self._compiled(branch.items)
            else:
                for cond, unit in step.files:
                    if self._build.truth(cond):
                        yield from self._compiled(unit.items)
