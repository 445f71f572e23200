"""When one macro can change a guard or a piece of code: a taint analysis with conditions.

A name is influenced by the macro if it is the macro, if its body brings up an influenced name, or if an
influenced guard chose its definition. A guard's influence is a Boolean difference: `M && N > 4` turns on
M only when `N > 4`. The macro itself is quantified away, by taking each test that it influences as true.
So each condition is necessary for a change: it may be too wide, and is never too narrow.
"""

from collections.abc import Iterable, Iterator

from cl_lint.errors import LimitError
from cl_lint.explain import limits
from cl_lint.explain.mentions import Mentions
from cl_lint.explain.replay import BranchRegion, CodeRegion, GroupEnd, GroupStart, Replay
from cl_lint.explain.simplify import factored
from cl_lint.solve.terms import TRUE
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.symbolic import formula as formulas
from cl_lint.symbolic.formula import ALWAYS, NEVER, Formula, Predicate
from cl_lint.symbolic.macro_table import Choice, Key, State


class Influence:
    """One macro's influence, as a replay goes. It must be shown each group's start and end."""

    def __init__(self, macro: str, replay: Replay) -> None:
        self._macro = macro
        self._variable = replay.file.declared.variable(macro).vars
        self._replay = replay
        self.mentions = Mentions(replay)
        self._entries: dict[CodeRegion, Formula] = {}
        self._otherwise: dict[BranchRegion, Formula] = {}  # that it, and all before it, are passed over
        self._turns: dict[BranchRegion, Formula] = {}
        self._chosen: dict[tuple[Key, State], Formula] = {}
        self._chains: dict[Choice, list[BranchRegion]] = {}
        self._known: dict[tuple[str, State, bool], Formula] = {}
        self._known_at = 0

    def around(self, region: CodeRegion) -> Formula:
        """When some value of the macro takes a build into the region."""
        return formulas.all_of(self._entries.get(outer, ALWAYS) for outer in region.ancestry())

    def start_group(self, start: GroupStart) -> Iterator[tuple[BranchRegion, Formula]]:
        """The branches whose guards the macro can turn, each with its condition inside the group's region."""
        reached: Formula = ALWAYS
        for region in start.branches:
            guard = region.guard
            self._entries[region] = formulas.all_of([reached, self._loosened(guard)])
            self._turns[region] = formulas.all_of([reached, self._difference(guard)])
            if reached.size < limits.INFLUENCE_TESTS:  # to leave guards out only widens it
                reached = formulas.all_of([reached, self._loosened(formulas.negate(guard))])
            self._otherwise[region] = reached
            if self._turns[region] is not NEVER:
                yield region, self._turns[region]

    def end_group(self, end: GroupEnd) -> None:
        for state in end.group.changes.values():
            if isinstance(state, Choice) and state.directive is end.branches[0].branch.directive:
                self._chains[state] = end.branches
        turns = _bounded(self._turns[region] for region in end.branches)
        if turns is NEVER:
            return
        # A branch that the macro's present value rules out would still set its macros under another.
        unread = [branch.arm.content for branch in end.group.branches if not branch.entered]
        skipped = [found.macro for content in unread for found in content.directives if found.macro]
        for name in (*end.group.changes, *skipped):
            key = name, self._replay.table.get(name)
            self._chosen[key] = _bounded([self._chosen.get(key, NEVER), turns])
        self._known.clear()

    def on_name(self, name: str, with_body: bool = True) -> Formula:
        """When the macro can change what `name` expands to here, or without its body, if it is defined."""
        if name == self._macro:
            return ALWAYS
        if self._known_at != self._replay.time:
            self._known_at = self._replay.time
            self._known.clear()
        return self._on_state(name, self._replay.table.get(name), with_body)

    def _on_state(self, name: str, state: State, with_body: bool) -> Formula:
        chosen = self._chosen.get((name, state), NEVER)
        if chosen is ALWAYS or not isinstance(state, Definition | Choice):
            return chosen
        key = name, state, with_body
        if key not in self._known:
            self._known[key] = NEVER  # a macro is not expanded inside itself
            inner: Iterable[Formula] = ()
            if isinstance(state, Choice):
                inner = self._on_choice(name, state, with_body)
            elif with_body:
                inner = (self.on_name(mention.name) for mention in self.mentions.in_body(state))
            self._known[key] = _bounded([chosen, *inner])
        return self._known[key]

    def _on_choice(self, name: str, choice: Choice, with_body: bool) -> Iterator[Formula]:
        chain = self._chains.get(choice)
        if chain is None and any(cond.vars & self._variable for cond, _ in choice.arms):
            yield ALWAYS  # it was made by a computed include, or a pragma
        entries = {region.branch.taken: self._entries[region] for region in chain or ()}
        for cond, state in choice.arms:
            yield formulas.all_of([entries.get(cond, ALWAYS), self._on_state(name, state, with_body)])
        if (kept := self._on_state(name, choice.default, with_body)) is not NEVER:
            setting = {cond for cond, _ in choice.arms}
            ways = [entry for cond, entry in entries.items() if cond not in setting]
            untouched = _bounded([*ways, self._otherwise[chain[-1]]]) if chain else ALWAYS
            yield formulas.all_of([untouched, kept])

    def _on_test(self, test: Predicate) -> Formula:
        words = tokens.split(test.text.removeprefix("!"))
        if words[:2] == ["defined", "("] and len(words) == 4:
            return self.on_name(words[2], with_body=False)
        try:
            found = _bounded(self.on_name(mention.name) for mention in self.mentions.in_text(test.text))
        except LimitError:
            return ALWAYS
        return ALWAYS if found is NEVER and test.cond.vars & self._variable else found

    def _loosened(self, formula: Formula) -> Formula:
        return formulas.rewrite(formula, lambda test: test if self._on_test(test) is NEVER else ALWAYS)

    def _difference(self, formula: Formula) -> Formula:
        """An operand decides an `&&` only if the others hold, and an `||` only if they do not."""
        if isinstance(formula, Predicate):
            return self._on_test(formula)
        differences = [self._difference(part) for part in formula.parts]
        if all(difference is NEVER for difference in differences):
            return NEVER
        if formula.size > limits.INFLUENCE_TESTS:
            return ALWAYS
        yielding = [
            self._loosened(part if formula.op == "&&" else formulas.negate(part)) for part in formula.parts
        ]
        return _bounded(
            formulas.all_of([*yielding[:index], difference, *yielding[index + 1 :]])
            for index, difference in enumerate(differences)
        )


def _bounded(ways: Iterable[Formula]) -> Formula:
    """Any of the ways, or always, if that takes too long to say."""
    either = factored(formulas.any_of(ways))
    is_certain = either.cond is TRUE
    return ALWAYS if either.size > limits.INFLUENCE_TESTS or is_certain else either
