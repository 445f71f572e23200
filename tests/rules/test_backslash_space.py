import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("// path c:\\  / int a;", ["backslash-space:1"]),
        ("// art \\  / // more", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected
