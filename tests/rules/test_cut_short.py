"""A lost backslash and a raw string that ends early are named, whichever rule sees their symptoms."""

import pytest
from support import BUG, brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define F(x) do { \\ /   g(x); /   } while (0)", "unbalanced-brackets:2"),
        (
            "#define F(x) do { \\ /   g(x); /   h(x); \\ /   } while (0) / void f() { F(1); }",
            "unbalanced-brackets:2",
        ),
        ("#define F(x) g(x, /   2) / int a = F(1);", "unbalanced-brackets:1"),
        ("#define F(x) /   g(x); \\ /   h(x);", "backslash-space:1"),
        ("#define F(x) /   ((x) + 1)", "backslash-space:1"),
        ("#define F(a, b) (a) + /   (a) * (b)", "backslash-space:1"),
        ("#define F(x) g(x); \\ // first /   h(x);", "backslash-space:1"),
        ("#define N /   (A + 1) / #define M 2", "backslash-space:1"),
        ("#define F(x) /   g(x, 1) /  / int a;", "backslash-space:1"),
        ("#define NAME(x) /   #x", "unknown-directive:1"),
        ("#if defined(A) /   && defined(B) / #endif", "backslash-space:1"),
        ("#if A && /   B / #endif", "invalid-guard:1"),
        ("#if (A || B /   || C) / #endif", "invalid-guard:1"),
    ],
)
def test_a_lost_backslash(source, expected):
    report = lint(lines(source))
    assert brief(report) == [expected]
    assert "backslash" in report.findings[0].message


@pytest.mark.parametrize(
    "source",
    [
        "int a = b / #if A /   && c / #endif / ;",
        "#define TRACE(x) /   int y = x;",
        "void f() { / #define DONE /   (void)g() /   ; }",
        "void f(int x) { / #define TRACE(x) /   if (x) /     g(); }",
        "#define OP + /   int a;",
        "#define N 4 / int a = \\ /   N;",
        "#if 0 / #define F(x) /   ((x) + 1) / #endif",
    ],
)
def test_a_directive_that_is_whole(source):
    assert brief(lint(lines(source))) == []


def test_a_backslash_lost_in_a_header_is_not_the_kernels():
    header = lines("#define F(x) do { \\ /   g(x); /   } while (0)")
    assert brief(lint(lines('#include "f.h" / void f() { F(1); }'), {"f.h": header})) == []


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        ('#if A / #error "no (yet)" / #endif', "unbalanced-conditional:3"),
        ('void f() { / printf("(%d)", 1); / g("()"); }', "unbalanced-brackets:3"),
        ('// see "f(x)" / int a;', "unbalanced-brackets:2"),
    ],
)
def test_a_raw_string_that_ends_early(kernel, expected):
    report = lint(f'R"(\n{lines(kernel)}{BUG})"\n')
    assert [finding.rule for finding in report][1:] == ["always-true-guard"]
    assert (brief(report)[0], report.findings[0].message) == (expected, 'this `)"` ends the raw string early')
    assert len(lint(f'R"cl(\n{lines(kernel)}{BUG})cl"\n')) == 1
