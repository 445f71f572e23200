"""Shapes of branches that are deliberate."""

import re

from cl_lint.expr.parser import try_parse
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive
from cl_lint.source.outline import Conditional, Item
from cl_lint.symbolic.unit import Branch


def only_complains(items: list[Item]) -> bool:
    """Whether there is an `#error` or `#warning`, and nothing else but guards around such."""
    return bool(items) and all(map(_complains, items))


def _complains(item: Item) -> bool:
    if isinstance(item, Conditional):
        return all(only_complains(arm.items) for arm in item.arms if arm.items)
    return isinstance(item, Directive) and item.name in ("error", "warning")


def is_check(branch: Branch | None) -> bool:
    """Whether the branch's group is there only to validate, unlike a "not written yet" beside real code."""
    arms = branch.group.branches if branch else []
    return branch is None or only_complains([item for other in arms for item in other.arm.items])


def tested_for_definition(branch: Branch) -> list[str]:
    """The names in a guard that is made of `defined` tests alone."""
    node = try_parse(branch.text)
    sides = list(node.sides()) if node else []
    return [side.name for side in sides] if all(side.op == "defined" for side in sides) else []


def asks_if_defined(branch: Branch, name: str) -> bool:
    tree = try_parse(branch.text)
    return tree is not None and any(node.op == "defined" and node.name == name for node in tree.walk())


def handles(branch: Branch, name: str) -> bool:
    """Whether the branch's group gives the macro a default, demands it, uses it or undefines it."""
    return any(
        only_complains(other.arm.items)
        or tokens.find_word(other.arm.content.source.code, name, *other.arm.content[1:]) >= 0
        for other in branch.group.branches
    )


def is_test_before_use(branch: Branch) -> bool:
    return any(handles(branch, name) for name in tested_for_definition(branch))


def defaults(branch: Branch) -> list[str]:
    """The macros that the branch defines, having been entered for lacking them."""
    tests = branch.group.branches[max(0, branch.index - 1) : branch.index + 1]
    names = [
        name
        for test in tests
        for name in tested_for_definition(test)
        if test.text.lstrip("( ").startswith("!") == (test is branch)
    ]
    defined = (
        {found.macro for found in branch.arm.content.directives if found.name == "define"} if names else ()
    )
    return [name for name in names if name in defined]


def expects_later_definition(branch: Branch, definition: Definition, is_default: bool) -> bool:
    """Whether a guard stands before a definition on purpose.

    It may ask if the host passed the macro, before its default. It may open a once-only block, with the
    `#define` right after it. Or each of two names may set the other.
    """
    tree, asks = try_parse(branch.text), asks_if_defined(branch, definition.name)
    place = definition.directive
    if place is None or place.source is not branch.directive.source:
        return asks and is_default
    between = place.source.code[branch.group.end : place.start]
    if asks and (is_default or (tree and tree.bare.op == "!" and re.fullmatch(r"#\s*endif\s*", between))):
        return True
    guard_before = between.rstrip().rpartition("\n")[2]
    return guard_before.lstrip().startswith("#") and any(
        word in branch.group.changes for word in tokens.names(guard_before)[1:]
    )
