import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "blamed"),
    [
        ("f() { / g(a)); / }", [2]),
        ("f() { / g((a); / }", [2]),
        ("f() { / a[1); / }", [2]),
        ("f() { / #if A / g(a)); / #else / h(a)); / #endif / }", [3, 5]),
        ("f() { / for (i = (1)); / i < 4; / i++) {} / }", [2]),
        ("f() { /   if (a) { /     b; /   if (c) { /   } / }", [2]),
        ("f(a, /     b) { /   if (a) { / #if A /     b; / #endif /   c; / } / g() { / }", [3]),
        ("f() { /   if (a) / #if A /     b; / #endif /   } /   c; / }", [6]),
        ("f() { / #if A / if (a) { / #endif / } / }", [3]),
        ("f() { / #if A / { / #endif / #if B / ( / #endif / }", [3, 6]),
        ("#if A / { / #endif / #if B / } / #endif", 1),
        ("#if A > 1 / { / #endif / #if A > 2 / } / #endif", 1),
        ("#if T == 1 / f() { / #endif / #if T == 2 / g() { / #endif / }", []),
        ("#if V == 1 / f() { / #endif / #if V == 2 / g() {} / #endif", [2]),
        ("#define S(v) g(v / f() { / h(S(1)); / S(2); / }", [3]),
        ("#define S(v) g(v / #define T(v) S(v) / f() { / T(1); / }", [4]),
        ("#define S(v) g(v", []),
        ("#define S(v) g(v / int S;", []),
        ("#define OPEN { / #define SHUT } / #define BOTH OPEN SHUT / f() OPEN BOTH SHUT", []),
        (
            "#if A / #define OPEN { / #define SHUT } / #else / #define OPEN / #define SHUT / #endif / OPEN SHUT",
            [],
        ),
        ("#if A / #define OPEN { / #endif / OPEN }", []),
        ("#if A / { / #endif / #if B / { / #endif / #if A / } / #endif / #if B / } / #endif", []),
        ('#if A / f() { / #elif B / g() { / #else / #error "no" / #endif / }', []),
        ('#if !A / #error "no" / #endif / #if A / { / #endif / }', []),
        ("#if H / f() { / #endif / #if F / f() { / #endif / #if G / { / #endif / #if G / } / #endif / }", []),
        (
            "#if H / f() { / #endif / #if F / f() { / #endif / } / #if X / g() { / #endif / #if Y / g() { / #endif / }",
            [],
        ),
        (
            "#if A / { / #endif / #if B / { / #endif / #if A && B / g(1)); / #endif / #if B / } / #endif / #if A / } / #endif",
            [8],
        ),
        ("#define CAT(a, b) a##b / #define LOOP_1 for (;;) { / CAT(LOOP_, 1) g(); }", []),
        ("#define OPEN(x) if (x) { / #define APPLY(m, x) m(x) / APPLY(OPEN, 1) g(); }", []),
        ("#define OPEN { / #define TWICE(m) m m / TWICE(OPEN) } }", []),
        ("#if 0 / { / #endif / #define OFF 0 / #if OFF / ( / #endif", []),
        (
            "#if HALF / #define T h / #endif / #if FULL / #define T f / #endif / #if HALF / { / #endif / #if !FULL / } / #endif",
            [],
        ),
        ("#if __has_builtin(a) / { / #endif / #if __has_builtin(b) / } / #endif", []),
        ('#include "gone.h" / f() { / EACH(i) a; } / }', []),
    ],
)
def test_blame(source, blamed):
    report = lint(lines(source))
    assert {finding.rule for finding in report} <= {"unbalanced-brackets"}
    assert (len(report) if isinstance(blamed, int) else [finding.line for finding in report]) == blamed


def test_declared_alternatives_are_tried_in_every_combination():
    source = lines("#if A / f() { / #endif / #if B / g() { / #endif / }")
    assert len(lint(source)) == 0
    assert len(lint(source, permute=["A=0,1", "B=0,1"])) == 1


OPENS = "#define ROW_0 (1 / #define CAT(a, b) a ## b / #define CALL(row) sum row, 2) / "


@pytest.mark.parametrize(
    "use",
    [
        "f() { CALL(ROW_0); }",
        "f() { g(a[CALL(ROW_0)]); }",
        "#define FIRST CAT(ROW_, 0) / f() { g(a[CALL(FIRST + 1)]); }",
        pytest.param("f() { g(a[CALL(" + "x " * 6000 + "CAT(ROW_, 0))]); }", id="long arguments"),
        "f() { CALL(CAT(ROW_, 0)); }",
        "#define RUN(i) do { CALL(ROW_ ## i); } while (0) / f() { RUN(0); }",
        "#define RUN(i) { CALL(CAT(ROW_, i)); } / #define TOP RUN(0) / f() TOP",
        "#define RUN { CALL(ROW_0); } / f() RUN",
        "#define START(i) sum ROW_ ## i / f() { START(0), 2); }",
    ],
)
@pytest.mark.parametrize("in_header", [False, True])
def test_a_bracket_that_arrives_by_pasting_or_as_an_argument(use, in_header):
    macros, _, code = (OPENS + use).rpartition(" / ")
    source = lines(('#include "rows.h"' if in_header else macros) + " / " + code)
    report = lint(source, {"rows.h": lines(macros)})
    assert (report.findings, [item.line for item in report.unchecked]) == ([], [source.count("\n")])


def test_a_guard_that_expansion_cannot_evaluate_confirms_no_fault():
    source = lines(
        "#define CAT(a, b) a##b / #define OPEN { / #if __has_builtin(x) || C <= 2 / { / #endif / #if C <= 2 / } / #endif"
        " / #if C == 1 / CAT(OP, EN) y; } / #endif"
    )
    report = lint(source, permute=["C=1,3"], select=["unbalanced-brackets"])
    assert (brief(report), bool(report.unchecked)) == ([], True)


def test_a_fault_that_an_unknown_causes_confirms_no_other():
    """Expansion leaves over the `}` on line 7. The one on line 15 has its `{` by pasting."""
    source = lines(
        "#define CAT(a, b) a##b / #define OPEN { / #if __COUNTER__ == 1 / { / #endif"
        " / #if __COUNTER__ == 1 / } / #endif / #if C > 0 / ( / #endif / #if C == 1 / { / #endif"
        " / CAT(OP, EN) y; } / #if C > 0 / ) / #endif"
    )
    report = lint(source, permute=["C=1,3"], select=["unbalanced-brackets"])
    assert (brief(report), bool(report.unchecked)) == ([], True)


def test_uncounted_macros_hide_only_the_brackets_around_them():
    assert brief(lint(lines(OPENS + "f() { CALL(ROW_0); } / g() { h(0)); }"))) == ["unbalanced-brackets:5"]
    assert brief(lint(lines(OPENS + "f() { CALL(1); }"))) == ["unbalanced-brackets:4"]


@pytest.mark.parametrize(("code", "char"), [("g( / a[h(i]);", "("), ("g( / a[h(i])]);", "]")])
def test_one_slip_among_mixed_brackets(code, char):
    (finding,) = lint(lines(f"f() {{ {code} }}"))
    assert (finding.line, f"this `{char}`" in finding.message) == (2, True)


def test_many_independent_loops_stay_decided():
    opens = "".join(f"#if D{i} > 1\n{{\n#endif\n" for i in range(40))
    closes = "".join(f"#if D{i} >= 2\n}}\n#endif\n" for i in reversed(range(40)))
    report = lint(opens + closes)
    assert (report.findings, report.unchecked) == ([], [])


def test_witness_through_an_unknown_function():
    assert lint(lines("#if IS(4) / ) / #endif")).findings[0].witness == ("-DIS(...)=1",)


@pytest.mark.parametrize("option", ["A=1", "A=0"])
def test_an_option_that_picks_an_alternative(option):
    source = lines("#if A / #define T a / f() { / #endif / #if B / #define T b / g() { / #endif / }")
    assert lint(source, defines=[option]).findings == []
    assert len(lint(source, defines=["A=1", "B=1"])) == 2


def test_witness_leaves_the_specifications_constants_to_the_compiler():
    (size,) = lint(lines("#if N > SHRT_MAX / ) / #endif")).findings[0].witness
    assert int(size.removeprefix("-DN=")) > 32767


def test_witness_reaches_a_bracket_in_a_group_inside_the_blamed_one():
    source = lines("#if OUTER / #if !INNER / [ / #else / ( / #endif / #endif")
    witnesses = {finding.line: set(finding.witness) for finding in lint(source)}
    assert witnesses
    assert all(("-DINNER=1" in options) == (line == 5) for line, options in witnesses.items())


def test_a_bracket_that_rests_on_an_unknown_is_not_blamed():
    report = lint(lines("#if C == 2 / #if __has_builtin(x) / [ / #else / ( / #endif / #endif"))
    assert report.findings == []
    assert report.unchecked
