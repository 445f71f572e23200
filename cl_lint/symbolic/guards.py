"""Read the guard of each branch, remembering those that come again under the same macros."""

import os
from collections.abc import Callable

from cl_lint import limits
from cl_lint.expr.evaluate import EvaluationError, evaluate
from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import CHAINS, Node
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source import tokens
from cl_lint.source.file import Directive
from cl_lint.source.loader import HAS_INCLUDE, header_name
from cl_lint.source.outline import Arm
from cl_lint.symbolic.condition import NO_EXPANSION_LEFT, Fault, GuardCondition, condition_of, unreadable
from cl_lint.symbolic.header_cache import HeaderCache
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import State
from cl_lint.symbolic.unit import Guard


def place(directive: Directive) -> str:
    return f"{os.path.basename(directive.source.path)}:{directive.start}"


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
    try:
        return evaluate(node) != 0 if node.is_literal() else None
    except EvaluationError:
        return None


class GuardReader:
    """The reader of one file's guards, with that file's budget for macro expansion."""

    def __init__(self, lookup: Callable[[str], State], header_cache: HeaderCache) -> None:
        self._lookup = lookup
        self._context = header_cache.context
        self._loader = header_cache.loader
        self._memory = header_cache.conditions
        self.work_left = limits.FILE_GUARD_EXPANSION_TOKENS

    def _unknown(self, directive: Directive) -> Cond:
        return unreadable(Lowering(self._context, self._lookup), place(directive))

    def read(self, arm: Arm) -> Guard | None:
        directive = arm.directive
        if arm.kind == "else":
            return None
        if arm.kind != directive.name:
            return Guard("", None, GuardCondition(self._unknown(directive), {}), None)
        if arm.kind in ("if", "elif"):
            text = self._resolve_features(directive)
            node = try_parse(directive.text)
            switch = node and literal_value(node)
            return Guard(text, node, self._condition(text, directive), switch)
        name = tokens.IDENTIFIER.match(directive.text)
        if name is None:
            fault = Fault(TRUE, f"#{directive.name} needs a macro's name")
            return Guard(
                "", None, GuardCondition(self._unknown(directive), {}, faults=(fault,), compiles=False), None
            )
        text = f"!defined {name[0]}" if arm.kind.endswith("ndef") else f"defined {name[0]}"
        if tokens.split(directive.text[name.end() :])[:1] in (["&&"], ["||"], ["=="], ["!="]):
            # It does not test what its author meant, and a finding says so: build nothing on it.
            return Guard("", None, GuardCondition(self._unknown(directive), {}), None)
        return Guard(text, None, self._condition(text, directive), None)

    def _resolve_features(self, directive: Directive) -> str:
        """Settle `__LINE__`, and `__has_include` of a file that is here. A host may supply others."""
        text = directive.text
        if "__" not in text:
            return text
        for found in HAS_INCLUDE.finditer(text):
            header = header_name(found[1])
            if header and self._loader.find(*header, directive.source.path):
                text = text.replace(found[0], " 1 ")
        if "__LINE__" in text and "defined" not in text:
            text = " ".join(
                f"__is_line({directive.start})" if word == "__LINE__" else word for word in tokens.split(text)
            )
        return text

    def _condition(self, text: str, directive: Directive) -> GuardCondition:
        found = self._memory.get(text)
        if found is None or any(self._lookup(name) is not state for name, state in found.reads.items()):
            found = condition_of(
                text, Lowering(self._context, self._lookup), place(directive), self.work_left > 0
            )
            if not found.faults and not found.gave_up:
                self._memory[text] = found
        elif found.work and self.work_left <= 0:
            return GuardCondition(self._unknown(directive), found.reads, gave_up=NO_EXPANSION_LEFT)
        self.work_left -= found.work
        return found
