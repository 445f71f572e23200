import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define ON 0 / #if defined(ON) && X / #endif", ["ifdef-on-valued-macro:2"]),
        ("#define ON 0 / #ifndef ON / int a; / #endif", ["ifdef-on-valued-macro:2"]),
        ("#define ON 1 / #ifdef ON / #endif", []),
        ("#if A / #define ON 0 / #endif / #ifdef ON / #endif", []),
        ("#define PAD 0 / #ifdef PAD / int a = PAD; / #endif", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected
