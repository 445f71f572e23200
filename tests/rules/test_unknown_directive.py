import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A / #define M 1 / #elseif B / #define M 2 / #endif", ["unknown-directive:3"]),
        ("#if A / #endfi", ["unknown-directive:2"]),
        ("#if 0 / #elsif B / #endif", ["unknown-directive:2"]),
        ("#if 0 / # end of table / #endif", []),
        ("#if A / #elifdef B / #endif / # 12", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected
