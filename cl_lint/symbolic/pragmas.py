"""The effects of `#undef` and of pragmas on the conditional macro table, `_Pragma` in code included."""

from collections.abc import Callable, Iterator, Set

from cl_lint.solve.terms import Cond
from cl_lint.source import effects, tokens
from cl_lint.source.definition import Definition
from cl_lint.source.effects import Action, Effect
from cl_lint.source.file import Directive, Source, Span
from cl_lint.symbolic.expansions import Expansions
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import REMOVED, Choice, Key, OnceOf, Saved, StackOf, State, Table, cases

_WORDS = ("push_macro", "pop_macro", '"once')


def changes_of(effect: Effect, lookup: Callable[[Key], State], source: Source, at: Directive | None) -> Table:
    """The new states. The macro's own comes last."""
    action, name = effect
    if action is Action.UNDEFINE:
        return {name: REMOVED}
    if action is Action.ONCE:
        return {OnceOf(source.identity): REMOVED}
    stack, state = lookup(StackOf(name)), lookup(name)
    if action is Action.PUSH:
        return {StackOf(name): Saved(state, stack), name: state}
    if isinstance(stack, Saved):
        return {StackOf(name): stack.below, name: stack.state}
    tops = [(cond, top) for cond, top in cases(stack) if isinstance(top, Saved)]
    if not tops:
        return {name: state}
    return {
        StackOf(name): Choice([(cond, top.below) for cond, top in tops], None, at),
        name: Choice([(cond, top.state) for cond, top in tops], state, at),
    }


def may_have_effects(text: str) -> bool:
    """A quick sieve for a file, a line or a macro's body."""
    return any(word in text for word in _WORDS)


def is_carrier(macro: Definition, carriers: Set[str]) -> bool:
    """Whether a macro may expand to a `_Pragma` with an effect, given others that may."""
    return may_have_effects(macro.body) or (bool(carriers) and not carriers.isdisjoint(macro.tokens))


def in_code(
    code: Span, carriers: Set[str], lowering: Callable[[], Lowering]
) -> Iterator[list[tuple[Cond, list[Effect]]]]:
    """For each line that may hold a `_Pragma`, its effects under each combination of definitions."""
    for line in code.text.split("\n"):
        if may_have_effects(line) or not carriers.isdisjoint(tokens.split(line)):
            expansions = Expansions(lowering()).of(line, is_guard=False)
            yield [(expansion.when, effects.of_operators(expansion.text)) for expansion in expansions]
