"""An operand of `&&` or `||` that is constant, as in `X == 1 || 2`.

`||` joins conditions, not values: the number alone is true, so the guard always is. A 0 or 1 is
reported only right after a comparison that it would complete; elsewhere it is a deliberate switch.
Any other number is reported wherever it stands, as in `LAYOUT || 2` or `FLAGS && 4`.

Also a part of a guard that is true or false for every value, as in `A && (X != 0 || X != 1)`, when
the guard as a whole is not. `--unsafe-fixes` swaps its operator if that makes it vary.

Bad:

```c
#if MODE == 1 || 2
#endif
```

Good:

```c
#if MODE == 1 || MODE == 2
#endif
```

Not reported:

```c
#if 1 || MODE == 2
#endif
#if MODE == 2 && 0
#endif
#if FAST && (MODE == 1 || MODE == 2)
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Branch
from cl_lint.expr.tree import CHAINS, EQUALITIES, Node
from cl_lint.rule import Problem, quoted

from ._constant_guards import with_swap

SEVERITY = "error"

_PARTS_TRIED = 32


def check(file: Analysis) -> Iterator[Problem]:
    for branch, tree in file.written_guards:
        if "&&" not in branch.text and "||" not in branch.text:
            continue
        if problem := _lone_number(file, branch, tree) or _constant_part(file, branch, tree):
            yield problem


def _lone_number(file: Analysis, branch: Branch, tree: Node) -> Problem | None:
    directive = branch.directive

    def text(node: Node) -> str:
        return directive.text[node.start : node.end]

    if suspect := next(_suspects(tree), None):
        comparison, number = suspect
        subject = text(comparison.args[0])
        message = f"{quoted(text(number))} is tested on its own here, not compared with {quoted(subject)}"
        advice = f"did you mean {quoted(f'{subject} {comparison.op} {text(number)}')}?"
    elif suspect := next(_odd_numbers(tree), None):
        chain, number = suspect
        message = f"{quoted(text(number))} is tested on its own here, and is always true"
        advice = f"compare a macro with it, or write `{chain.op[0]}` if bits are meant"
    else:
        return None
    label = (directive.part(number.start, number.end), "a constant")
    return Problem(directive.body, message, advice, file.reaching(branch), label=label, cause=directive)


def _constant_part(file: Analysis, branch: Branch, tree: Node) -> Problem | None:
    directive = branch.directive
    inner = [node for node in tree.walk() if node.op in CHAINS and node is not tree.bare]
    # The innermost first. Only operands that share a macro can exclude each other.
    for part in filter(_repeats_a_name, reversed(inner[:_PARTS_TRIED])):
        text = directive.text[part.start : part.end]
        value = file.constant_part(branch, text)
        if value is None:
            continue
        whole = file.constant_guards.of(branch)
        if branch.switch is not None or (whole and not whole.declared):
            return None
        problem = Problem(
            directive.part(part.start, part.end),
            f"{quoted(text)} is always {str(value).lower()}, so this part of the guard tests nothing",
            "correct this part, or remove it",
            file.deciding(branch, part),
            cause=directive,
        )
        return with_swap(file, branch, part, problem) or problem
    return None


def _repeats_a_name(chain: Node) -> bool:
    names = [{node.name for node in operand.walk() if node.name} for operand in chain.args]
    return sum(map(len, names)) > len(set().union(*names))


def _odd_numbers(tree: Node) -> Iterator[tuple[Node, Node]]:
    """Each operand that is a number and no switch, with its chain."""
    for node in tree.walk():
        if node.op in CHAINS:
            numbers = [operand for operand in node.args if _is_number(operand) and not _is_switch(operand)]
            if numbers and not node.is_literal():
                yield node, numbers[0]


def _is_switch(number: Node) -> bool:
    return number.bare.op == "number" and number.bare.value in (0, 1)


def _suspects(tree: Node) -> Iterator[tuple[Node, Node]]:
    """Each number that looks like one more value for a comparison, with that comparison."""
    for node in tree.walk():
        if node.op in EQUALITIES and not node.args[0].is_literal():
            values = node.args[1].bare
            if values.op in CHAINS and all(map(_is_number, values.args)):
                yield node, values.args[1]
        if node.op in CHAINS:
            for before, operand in zip(node.args, node.args[1:], strict=False):
                if _is_number(operand) and _completes(before, operand.bare, node.op):
                    yield before.bare, operand


def _is_number(node: Node) -> bool:
    node = node.bare
    return node.op == "number" or (node.op == "neg" and node.args[0].op == "number")


def _completes(before: Node, number: Node, op: str) -> bool:
    if before.bare.op not in EQUALITIES or before.is_literal():
        return False
    if not _is_switch(number):
        return True
    # `(X == 4) || 1` and `X == 1 || 1` force a guard on; `X == 4 || 0` is that switch at rest.
    if before.op != ("==" if op == "||" else "!=") or before.args[1].op != "number":
        return False
    other = before.args[1].value
    return other != 1 if number.value == 1 else (op, other) == ("||", 1)
