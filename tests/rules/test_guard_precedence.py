import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if X == Y == Z / #endif", ["guard-precedence:1"]),
        ("#if defined(X) > 1 / #endif", ["guard-precedence:1"]),
        ("#if 0 == X & 1 / #endif", ["guard-precedence:1"]),
        ("#if X == 1 | Y == 2 / #endif / #if (!X) == Y / #endif / #if defined(X) == 0 / #endif", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected
