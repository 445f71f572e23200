import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("// cl-lint: ignore[no-such-rule]", ["unused-suppression:1"]),
        ("#if A || A // cl-lint: ignore[duplicate-operand] / #endif", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected
