import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define HAS defined(A)", ["nonportable-macro:1"]),
        ("#define FLT_MAX 1e38f", ["nonportable-macro:1"]),
        ("#define LOG(a, b) f(a, b)", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source), extend_select=["nonportable-macro"])) == expected
