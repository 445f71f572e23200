import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<<<<<<< a / #if A / ======= / #if B / >>>>>>> b / #endif", ["conflict-marker:1"]),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected
