"""The immutable syntax tree of a guard."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

EQUALITIES = ("==", "!=")
ORDERINGS = ("<", "<=", ">", ">=")
COMPARISONS = (*EQUALITIES, *ORDERINGS)
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}  # with its sides swapped
CHAINS = ("&&", "||")


class Node(NamedTuple):
    """One expression, from `start` to `end` in the guard's text.

    `op` is a binary operator (`&&` and `||` take any number of operands), or one of: number, name,
    defined, call, () for parentheses, ! ~ neg pos, and ?: . `marks` holds the operators' offsets.
    """

    op: str
    args: tuple[Node, ...]
    start: int
    end: int
    name: str = ""
    value: int = 0
    unsigned: bool = False
    marks: tuple[int, ...] = ()

    @property
    def bare(self) -> Node:
        """The expression without its enclosing parentheses."""
        node = self
        while node.op == "()":
            node = node.args[0]
        return node

    @property
    def end_of_name(self) -> int:
        return (self.marks[0] if self.op == "defined" else self.start) + len(self.name)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.args:
                pending += node.args[::-1]

    def sides(self) -> Iterator[Node]:
        """The operands of `&&` and `||` at any depth, or the node itself if it has neither."""
        node = self.bare
        if node.op in CHAINS or node.op == "!":
            for operand in node.args:
                yield from operand.sides()
        else:
            yield node

    def is_literal(self) -> bool:
        """Whether the expression names no macro."""
        return all(node.name in ("", "true", "false") for node in self.walk())

    def shape(self, text: str) -> object:
        """Equal for expressions that differ only in spacing, parentheses and the base of numbers."""
        node = self.bare
        if node.op == "call":
            return "".join(text[node.start : node.end].split())
        return node.op, node.name, node.value, node.unsigned, tuple(arg.shape(text) for arg in node.args)
