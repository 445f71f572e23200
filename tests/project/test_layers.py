"""What import contracts cannot see. They are in pyproject.toml, and `.ci/run` checks them."""

import ast
from collections import Counter

from support import ROOT

ENGINE_PARTS = {
    "unit",
    "trace",
    "solver",
    "allowed",
    "witnesses",
    "knobs",
    "context",
    "vars",
    "mask",
    "domain_vars",
    "when",
    "reach",
    "cond",
}


def nodes(kind, *folders):
    for folder in folders:
        for path in (ROOT / folder).rglob("*.py"):
            yield from (
                (path.name, node)
                for node in ast.walk(ast.parse(path.read_text("utf-8")))
                if isinstance(node, kind)
            )


def test_rules_touch_no_part_of_the_engine():
    assert [
        (name, node.attr) for name, node in nodes(ast.Attribute, "rules") if node.attr in ENGINE_PARTS
    ] == []


def test_no_two_classes_share_a_name():
    counts = Counter(node.name for _, node in nodes(ast.ClassDef, "cl_lint", "rules"))
    assert [name for name, count in counts.items() if count > 1] == []


def test_each_rule_has_its_test_file():
    names = [path.name for path in (ROOT / "rules").glob("[a-z]*.py")]
    assert [name for name in names if not (ROOT / "tests/rules" / f"test_{name}").exists()] == []
