"""The same operand twice in one `&&` or `||` chain.

The second changes nothing. It is usually a copy that was meant to be edited, so the case that it
should have covered is missing.

Bad:

```c
#if PAD_H > 0 || PAD_H > 0
#endif
```

Good:

```c
#if PAD_H > 0 || PAD_W > 0
#endif
```

Not reported:

```c
#if (FAST && SMALL) || (FAST && EVEN)
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.expr.tree import CHAINS, Node
from cl_lint.rule import Problem, listed, quoted

SEVERITY = "warning"


def check(file: Analysis) -> Iterator[Problem]:
    for branch, tree in file.written_guards:
        directive = branch.directive
        for operands in _chains(tree):
            first: dict[object, Node] = {}
            repeats = [
                node
                for node in operands
                if first.setdefault(node.shape(directive.text), node) is not node and not node.is_literal()
            ]
            if not repeats:
                continue
            parts = [directive.part(node.start, node.end) for node in repeats]
            message = f"this guard repeats {listed(quoted(part.text) for part in parts)}"
            advice = "replace the repeat with what was meant, or remove it"
            yield Problem(directive.body, message, advice, label=(parts[0], "already tested"))


def _chains(node: Node) -> Iterator[list[Node]]:
    """The operands of each chain. `A || (B || C)` is one chain."""
    node = node.bare
    operands = list(_operands(node, node.op)) if node.op in CHAINS else list(node.args)
    if node.op in CHAINS:
        yield operands
    for operand in operands:
        yield from _chains(operand)


def _operands(node: Node, op: str) -> Iterator[Node]:
    for operand in node.args:
        if operand.bare.op == op:
            yield from _operands(operand.bare, op)
        else:
            yield operand
