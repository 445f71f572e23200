"""What import contracts cannot see. They are in pyproject.toml, and `.ci/run` checks them."""

import ast

from support import ROOT

ENGINE_PARTS = {
    "unit",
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


def test_each_rule_has_its_test_file():
    names = [path.name for path in (ROOT / "rules").glob("[a-z]*.py")]
    assert [name for name in names if not (ROOT / "tests/rules" / f"test_{name}").exists()] == []
