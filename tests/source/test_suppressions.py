import pytest
from support import brief, lines, lint

IGNORE = "cl-lint: ignore[always-true-guard]"
GUARD = "#if A != 0 || A != 1"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"{GUARD} /* {IGNORE} why */ / #endif", []),
        (f"#if A != 0 || \\ / A != 1 // {IGNORE} / #endif", []),
        (f"/* {IGNORE} /    a long reason */ / {GUARD} / #endif", []),
        (f"// {IGNORE} / // cl-lint: ignore[duplicate-operand] / {GUARD} || A != 1 / #endif", []),
        (f"{GUARD} || A != 1 // cl-lint: ignore[duplicate-operand, always-true-guard] / #endif", []),
        (f"{GUARD} / #endif / // cl-lint: ignore-file[always-true-guard]", []),
        (f'// cl-lint: ignore-file[always-true-guard] / R"( / {GUARD} / #endif / )"', []),
        (f"/* An old driver. /  * {IGNORE} /  */ / {GUARD} / #endif", []),
        (f"int a; // {IGNORE} / {GUARD} / #endif", ["unused-suppression:1", "always-true-guard:2"]),
        (f"// {IGNORE} /  / {GUARD} / #endif", ["unused-suppression:1", "always-true-guard:3"]),
        (
            f'char s[] = "// cl-lint: ignore-file[always-true-guard]"; / {GUARD} / #endif',
            ["always-true-guard:2"],
        ),
        (f"{GUARD} // cl-lint: ignore / #endif", ["always-true-guard:1", "unused-suppression:1"]),
        ("// cl-lint: ignore-file[dead-branch]", ["unused-suppression:1"]),
        (f"#if A + 1 > A // {IGNORE} / #endif", []),
        ("#if A // cl-lint: ignore[unknown-macro] / #endif", []),
    ],
)
def test_what_a_comment_covers(source, expected):
    assert brief(lint(lines(source))) == expected


def test_a_rule_that_is_off_is_not_stale():
    assert brief(lint(f"// {IGNORE}\n", ignore=["always-true-guard"])) == []
