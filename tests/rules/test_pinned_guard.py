import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#undef A / #ifdef A / int a; / #endif", ["pinned-guard:2"]),
        ("#define N 4 / #if N > 2 && N < 8 / #endif", ["pinned-guard:2"]),
        ("#ifndef N / #define N 4 / #endif / #if N > 2 / #endif", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source), extend_select=["pinned-guard"])) == expected
