import pytest
from support import lines, lint


@pytest.mark.parametrize(
    "guard",
    [
        "X != 0 || Y != 1",
        "X * X == 1369",
        "X * Y == 391 && X > 1 && Y > 1",
        "X / 7 == 1000003",
        "X & ~3u",
        "X == -5",
        "F(X) && !F(Y)",
        "true",
        "2 > 1",
        "__has_builtin(a) && !__has_include(<none.h>)",
        "__LINE__ > 1",
        "CHAR_BIT == 7",
        "__OPENCL_VERSION__ < CL_VERSION_1_2",
    ],
)
def test_honest_guard(guard):
    report = lint(f"#if {guard}\n#endif\n")
    assert (report.findings, report.unchecked) == ([], [])


@pytest.mark.parametrize(
    "guard",
    ["X + 1 > X", "X > 0 && X << 63 < 0", "X && X * 0x4000000000000000 * 4 == 0", "X > 0 && X + 1 < 0"],
)
def test_nothing_rests_on_overflow(guard):
    report = lint(f"#if {guard}\n#endif\n")
    assert report.findings == []
    assert [item.line for item in report.unchecked] == [1]


def test_pasting_a_free_macro_is_unchecked():
    report = lint(
        lines("#define CAT2(a, b) a##b / #define CAT(a, b) CAT2(a, b) / #if CAT(N_, I) && !N_I / #endif")
    )
    assert (report.findings, [item.line for item in report.unchecked]) == ([], [3])


def test_declared_tokens_that_name_constants():
    source = lines("#define FAST 1 / #define SLOW 2 / #if MODE == FAST / #elif MODE == SLOW / #endif")
    report = lint(source, permute=["MODE=FAST,SLOW"])
    assert (report.findings, report.unchecked) == ([], [])
