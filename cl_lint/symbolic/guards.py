"""Read the guard of each branch, remembering those that come again under the same macros."""

import re
from collections.abc import Callable
from itertools import chain, count

from cl_lint import limits
from cl_lint.devices import opencl
from cl_lint.expr.evaluate import literal
from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import CHAINS, Node
from cl_lint.solve.terms import FALSE, TRUE
from cl_lint.source import tokens
from cl_lint.source.definition import Definition, Origin
from cl_lint.source.file import Directive
from cl_lint.source.loader import HAS_INCLUDE, header_name
from cl_lint.source.outline import Arm
from cl_lint.symbolic.condition import NO_EXPANSION_LEFT, GuardCondition, GuardFault, condition_of, unreadable
from cl_lint.symbolic.header_cache import HeaderCache
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import Key, Place, State
from cl_lint.symbolic.unit import Guard

_OPERATOR_NAME = re.compile(rf"\b(?:{'|'.join(opencl.OPERATOR_NAMES)})\b")


def literal_value(node: Node) -> bool | None:
    """The value that literal operands force, whatever the macros are."""
    node = node.bare
    if node.op in CHAINS:
        values = {literal_value(operand) for operand in node.args}
        deciding = node.op == "||"
        return deciding if deciding in values else None if None in values else not deciding
    if node.op == "!":
        value = literal_value(node.args[0])
        return None if value is None else not value
    return None if (number := literal(node)) is None else number != 0


def with_symbols(text: str, lookup: Callable[[Key], State]) -> str:
    """In C++, a guard with `and` as `&&` and so on, and every offset kept."""

    def symbol(word: re.Match[str]) -> str:
        state = lookup(word[0])
        is_operator = isinstance(state, Definition) and state.origin is Origin.BUILTIN
        return opencl.OPERATOR_NAMES[word[0]].ljust(len(word[0])) if is_operator else word[0]

    return _OPERATOR_NAME.sub(symbol, text)


class GuardReader:
    """The reader of one file's guards, with that file's budget for macro expansion.

    `used` holds the places whose unknown is taken in this root. The guards here that need a new one
    add it to it, and to `unknowns`.
    """

    def __init__(self, lookup: Callable[[Key], State], header_cache: HeaderCache, used: set[Place]) -> None:
        self._lookup = lookup
        self._context = header_cache.context
        self._loader = header_cache.loader
        self._memory = header_cache.conditions
        self._used = used
        self.unknowns: set[Place] = set()
        self.work_left = limits.FILE_GUARD_EXPANSION_TOKENS

    def read(self, arm: Arm) -> Guard | None:
        directive = arm.directive
        if arm.kind == "else":
            return None
        if arm.kind != directive.name:
            return Guard(self._unknown(directive))
        if arm.kind in ("if", "elif"):
            return self._expression(directive)
        name = tokens.IDENTIFIER.match(directive.text)
        if name is None:
            fault = GuardFault(TRUE, f"#{directive.name} needs a macro's name")
            return Guard(self._unknown(directive)._replace(faults=(fault,), compiles=False))
        text = f"!defined {name[0]}" if arm.kind.endswith("ndef") else f"defined {name[0]}"
        if tokens.split(directive.text[name.end() :])[:1] in (["&&"], ["||"], ["=="], ["!="]):
            # It does not test what its author meant, and a finding says so: build nothing on it.
            return Guard(self._unknown(directive))
        return Guard(self._condition(text, directive), text)

    def _expression(self, directive: Directive) -> Guard:
        written = with_symbols(directive.text, self._lookup)
        text = self._resolve_has_include(written, directive)
        node, condition = try_parse(written), self._condition(text, directive)
        switch = node and literal_value(node)
        if switch is not None and not (condition.faults or condition.gave_up):
            # Literals that overflow force nothing, since compilers differ on them.
            switch = switch if condition.cond is (TRUE if switch else FALSE) else None
        return Guard(condition, text, node, switch)

    def _resolve_has_include(self, text: str, directive: Directive) -> str:
        """Settle `__has_include` of a file that is here. A host may supply others."""
        for found in HAS_INCLUDE.finditer(text):
            header = header_name(found[1])
            if header and self._loader.find(*header, directive.source.path):
                text = text.replace(found[0], " 1 ")
        return text

    def _fresh_place(self, directive: Directive) -> Place:
        return next(place for serial in count() if (place := Place(directive, serial)) not in self._used)

    def _take(self, place: Place) -> None:
        self._used.add(place)
        self.unknowns.add(place)

    def _unknown(self, directive: Directive) -> GuardCondition:
        lowering = Lowering(self._context, self._lookup, self._fresh_place(directive))
        self._take(lowering.place)
        return GuardCondition(unreadable(lowering), {})

    def _condition(self, text: str, directive: Directive) -> GuardCondition:
        found = self._memory.get(text)
        if found is None or any(
            self._lookup(key) is not state for key, state in chain(found.reads.items(), found.pasted)
        ):
            place = self._fresh_place(directive)
            found = condition_of(text, Lowering(self._context, self._lookup, place), self.work_left > 0)
            if found.gave_up or not opencl.MOVING_MACROS.isdisjoint(found.reads):
                self._take(place)
            elif not found.faults:
                self._memory[text] = found
        elif found.work and self.work_left <= 0:
            return self._unknown(directive)._replace(reads=found.reads, gave_up=NO_EXPANSION_LEFT)
        self.work_left -= found.work
        return found
