import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A / #define M 1 / #endif / #define M 2", ["macro-redefined:4"]),
        ("#if V / #if A / #define M 1 / #endif / #define M 2 / #endif", ["macro-redefined:5"]),
        ("#define F(a) a / #define F(a, b) a", ["macro-redefined:2"]),
        ("#define F(a) a + 1 / #define F(b) b+1", []),
        ("#if A > 1 / #define M 1 / #endif / #if A < 4 / #define M 2 / #endif", []),
        ('#define M 1 / #if A / #define M 2 / #error "no" / #endif', []),
        ("#define M 1 / #ifndef M / #define M 2 / #endif", []),
        ("#if M / #define K 1 / #endif / #ifdef K / #define K 2 / #endif", ["macro-redefined:5"]),
        ("#define INT_MAX 5", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


def test_kernels_that_a_template_holds_as_separate_strings():
    report = lint(
        lines('char* a = " / #define N 1 / f() {}"; / char* b = " / #define N 2 / #define N 3 / ";')
    )
    assert (brief(report), [item.line for item in report.unchecked]) == (["macro-redefined:6"], [5])


def test_redefining_an_option():
    assert brief(lint("#define TILE 4\n", defines=["TILE=8"])) == ["macro-redefined:1"]
    assert brief(lint("#define TILE 4\n", permute=["TILE=8,16"])) == []
