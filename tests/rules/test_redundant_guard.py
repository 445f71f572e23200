import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A > 1 / #elif A < 2 / #endif", ["redundant-guard:2"]),
        ("#if A > 1 / #elif A < 1 / #endif", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source), extend_select=["redundant-guard"])) == expected
