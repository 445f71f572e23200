import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if T != uchar4 / #endif", ["type-name-in-guard:1"]),
        ("#define half 2 / #if T == half / #endif", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected
