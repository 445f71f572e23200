"""A guard that groups differently from how it reads.

`X & 1 == 0` is `X & (1 == 0)`; `!X == 2` is `(!X) == 2`; `0 < X < 9` compares 0 or 1 with 9; and
`defined X == 1` compares the result of `defined`, not X. Parentheses that state the grouping make
the rule quiet.

Bad:

```c
#if WIDTH & 1 == 0
#endif
```

Good:

```c
#if (WIDTH & 1) == 0
#endif
```

Not reported:

```c
#if defined(USE_HALF) + defined(USE_FLOAT) == 1
#endif
#if !WITH_BIAS == !WITH_SCALE
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.expr.tree import CHAINS, COMPARISONS, EQUALITIES, ORDERINGS, Node
from cl_lint.rule import Problem, quoted

SEVERITY = "warning"


def check(file: Analysis) -> Iterator[Problem]:
    for branch, tree in file.written_guards:
        directive = branch.directive
        for node in tree.walk():
            if len(node.args) == 2 and (trap := _trap(node, directive.text)):
                part, advice = directive.part(node.start, node.end), f"did you mean {quoted(trap[1])}?"
                message = f"{quoted(part.text)} is read as {quoted(trap[0])}"
                yield Problem(directive.body, message, advice, label=(part, ""), cause=directive)
                break


def _is_truth(node: Node) -> bool:
    node = node.bare
    if node.op in ("&", "|", "^"):
        return all(map(_is_truth, node.args))
    return node.op in (*COMPARISONS, *CHAINS, "!", "defined")


def _trap(node: Node, text: str) -> tuple[str, str] | None:
    """How the node is read, and what was likely meant."""

    def show(part: Node) -> str:
        return text[part.start : part.end]

    op, (left, right) = node.op, node.args
    if op in ("&", "|", "^") and not _is_truth(node):
        if right.op in COMPARISONS:
            first, second = map(show, right.args)
            return f"{show(left)} {op} ({show(right)})", f"({show(left)} {op} {first}) {right.op} {second}"
        if left.op in COMPARISONS:
            first, second = map(show, left.args)
            return f"({show(left)}) {op} {show(right)}", f"{first} {left.op} ({second} {op} {show(right)})"
    if op not in COMPARISONS or _is_truth(right):
        return None
    grouped = f"({show(left)}) {op} {show(right)}"
    flag = op in EQUALITIES and right.op == "number" and right.value < 2
    if left.op in (ORDERINGS if op in ORDERINGS else EQUALITIES):
        return grouped, f"{show(left)} && {show(left.args[1])} {op} {show(right)}"
    if left.op == "!" and not flag:
        return grouped, f"!({show(left.args[0])} {op} {show(right)})"
    if left.op == "defined" and not (flag and show(left).endswith(")")):
        return grouped, f"{left.name} {op} {show(right)}"
    return None
