import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#ifndef K_H / #define K_H / #ifndef N / #define N 1 / #endif / #endif", []),
        ("#if A != 0 || A != 1 / #endif", ["always-true-guard:1"]),
        ("#if A / #if A / #else / int a; / #endif / #endif", ["dead-branch:3"]),
    ],
)
def test_opt_in_rules_yield_to_faults(source, expected):
    assert (
        brief(lint(lines(source), extend_select=["pinned-guard", "redundant-guard", "nonportable-macro"]))
        == expected
    )


def test_the_next_rule_speaks_only_when_the_first_is_off():
    source = lines('#if L != 0 || L != 1 / #error "bad" / #endif')
    assert brief(lint(source, ignore=["always-true-guard"])) == ["unavoidable-error:2"]
    assert brief(lint("// cl-lint: ignore[always-true-guard]\n" + source)) == []
