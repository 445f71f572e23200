import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A / #else if B / #else / #endif", ["extra-tokens:2"]),
        ("#ifdef A || B / #ifndef A / #endif / #endif", ["extra-tokens:1"]),
        ("#if 0 / #ifdef A B / #endif A / #endif", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected
