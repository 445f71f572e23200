import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A || (B || A) / #endif", ["duplicate-operand:1"]),
        ("#if defined A && defined(A) / #endif", ["duplicate-operand:1"]),
        ("#if A || (A && B) / #elif F(1) || F(2) / #endif", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected
