"""The wording and the fix that the rules about constant guards and operands share."""

from collections.abc import Iterator
from itertools import groupby

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Branch, Constant
from cl_lint.expr.tree import CHAINS, COMPARISONS, Node
from cl_lint.finding import Fix
from cl_lint.heuristics import idioms
from cl_lint.rule import Problem, listed, replace
from cl_lint.source import tokens
from cl_lint.source.file import Directive, Span

_CHAINS_TRIED = 8


def problems(file: Analysis, value: bool) -> Iterator[Problem]:
    for branch in file.branches:
        constant = file.constant_guards.of(branch)
        if constant is None or constant.value is not value:
            continue
        if not ((constant.declared or constant.derived) and _is_deliberate(branch, value)):
            yield _describe(file, branch, constant)


def _skipped(branch: Branch, value: bool) -> list[Branch]:
    """The branches that the constant guard keeps builds out of."""
    return branch.group.branches[branch.index + 1 :] if value else [branch]


def _is_deliberate(branch: Branch, value: bool) -> bool:
    """Whether a guard is a check or a default, which declared or derived values make constant by design."""
    skipped = _skipped(branch, value)
    if value and not skipped:
        return branch.index > 0 or idioms.is_test_before_use(branch)
    only_checks = all(idioms.only_complains(other.arm.items) for other in skipped)
    return only_checks or idioms.is_test_before_use(branch)


def _error_in(branches: list[Branch]) -> Directive | None:
    return next((branch.arm.error for branch in branches if branch.arm.error), None)


def _describe(file: Analysis, branch: Branch, constant: Constant) -> Problem:
    directive, value = branch.directive, constant.value
    reads = branch.condition.reads
    names = [name for name in tokens.names(branch.text) if name in reads]
    shown = [name for name in names if None in file.definitions(branch, name)] or names
    if constant.declared:
        shown = [name for name in reads if name in file.declared.domains] or shown
    scope, truth = "declared value" if constant.declared else "value", str(value).lower()
    message = f"this guard is {truth} for every {scope} of {listed(shown)}"
    if constant.derived:
        message = f"this guard is always {truth}, given the definitions of {listed(constant.derived)}"

    following = branch.group.branches[branch.index + 1 : branch.index + 2]
    related: tuple[tuple[Span, str], ...] = ()
    if error := _error_in([branch] if value else [other for other in following if other.guard is None]):
        message += ", so the #error always fires"
        related = ((error.span, "this #error stops every build that gets here"),)
    elif error := _error_in(_skipped(branch, value)):
        message += ", so the #error never fires"
        related = ((error.span, "this #error can never stop a build"),)

    problem = Problem(directive.body, message, "", file.reaching(branch), related, cause=directive)
    if constant.declared:
        return problem._replace(help="correct the guard, or the declared values if they are incomplete")
    written = None if constant.derived else branch.written
    swapped = written and with_swap(file, branch, written, problem)
    return swapped or problem._replace(help="correct the guard, or remove it")


def with_swap(file: Analysis, branch: Branch, constant: Node, problem: Problem) -> Problem | None:
    """Point at the `&&` or `||` whose opposite makes a guard, or a part of it, vary."""
    directive = branch.directive
    chains = [node for node in constant.walk() if node.op in CHAINS]
    # The innermost first, since `defined(X) && (X == 1 && X == 2)` has its slip there.
    for chain, whole in [part for node in chains[::-1] for part in _stretches(node)][:_CHAINS_TRIED]:
        other = "&&" if chain.op == "||" else "||"
        edits = [(mark, _operator_end(directive.text, mark), other) for mark in chain.marks]
        if not whole:
            edits = [(chain.start, chain.start, "("), *edits, (chain.end, chain.end, ")")]
        text = directive.text[: constant.end]
        for start, end, new in reversed(edits):
            text = text[:start] + new + text[end:]
        if file.varies(branch, text[constant.start :]):
            changes = tuple(replace(directive.part(start, end), new) for start, end, new in edits)
            operator = directive.part(chain.marks[0], _operator_end(directive.text, chain.marks[0]))
            return problem._replace(
                help=f"did you mean {other} instead of {chain.op}?",
                label=(operator, _why(chain, directive.text)),
                fix=Fix(f"replace {chain.op} with {other}", changes, safe=False),
            )
    return None


def _operator_end(text: str, mark: int) -> int:
    return mark + (3 if text.startswith("and", mark) else 2)


def _stretches(chain: Node) -> list[tuple[Node, bool]]:
    """Runs of operands that compare the same macros, then the chain; each with whether it is whole."""

    def subject(index: int) -> object:
        operand = chain.args[index].bare
        return {node.name for node in operand.walk()} if operand.op in COMPARISONS else index

    found = []
    for _, run in groupby(range(len(chain.args)), subject):
        indices = list(run)
        first, last = indices[0], indices[-1]
        if 0 < last - first < len(chain.args) - 1:
            args = chain.args[first : last + 1]
            part = Node(chain.op, args, args[0].start, args[-1].end, marks=chain.marks[first:last])
            found.append((part, False))
    return [*found, (chain, True)]


def _why(chain: Node, text: str) -> str:
    sides = [operand.bare for operand in chain.args[:2]]
    outcome = "one side always holds" if chain.op == "||" else "one side always fails"
    if all(side.op == ("!=" if chain.op == "||" else "==") for side in sides):
        (left, first), (right, second) = ([text[arg.start : arg.end] for arg in side.args] for side in sides)
        if left == right and first != second and len(first + second) < 60:
            return f"no value is both {first} and {second}, so {outcome}"
    return "`&&` and `||` look swapped"
