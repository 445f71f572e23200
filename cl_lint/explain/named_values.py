"""The values with which a guard compares its macros."""

from collections.abc import Iterator

from cl_lint.expr.evaluate import literal
from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import COMPARISONS, EQUALITIES, MIRRORED, Node
from cl_lint.source.definition import Definition
from cl_lint.symbolic.macro_table import Reads
from cl_lint.symbolic.unit import Branch


def named_values(branch: Branch) -> Iterator[tuple[str, int | str]]:
    """Each macro with a number that it is tested to equal, or a bound such as ">= 4". A flag has 0 and 1."""
    for side in branch.written.sides() if branch.written else ():
        if side.op == "name":
            yield from ((side.name, value) for value in (0, 1))
        elif side.op in COMPARISONS:
            left, right = (operand.bare for operand in side.args)
            for macro, other, op in ((left, right, side.op), (right, left, MIRRORED[side.op])):
                value = _constant(other, branch.condition.reads) if macro.op == "name" else None
                if value is not None:
                    yield macro.name, value if op in EQUALITIES else f"{op} {value}"


def _constant(node: Node, reads: Reads) -> int | None:
    """The value of a literal, or of a macro that stands for one."""
    state = reads.get(node.name) if node.op == "name" else None
    tree = try_parse(state.body) if isinstance(state, Definition) else node
    return literal(tree) if tree else None
