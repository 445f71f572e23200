"""Preludes, and the languages of roots."""

import pytest
from support import BUG, brief, lines, lint, write

from cl_lint import lint_paths

SETTINGS = {"cl-lint.toml": 'prelude = ["a.cl", "b.cl"]\n'}


def places(report):
    return [(finding.path, finding.line, finding.rule) for finding in report]


def test_a_kernel_in_its_own_prelude_gets_the_files_before_it():
    write(
        {
            **SETTINGS,
            "a.cl": "#define N 1\n",
            "b.cl": "#define N 2\n",
            "c.cl": "#define N 2\n",
            "d.cl": "\n#define N 3\n",
        }
    )
    assert places(lint_paths(".")) == [("b.cl", 1, "macro-redefined"), ("d.cl", 2, "macro-redefined")]


def test_a_fault_in_a_prelude_is_reported_once_in_its_own_file():
    write({**SETTINGS, "a.cl": BUG + lines("#define E / #if E / ) / #endif"), "b.cl": "", "c.cl": ""})
    assert {path for path, _, _ in places(lint_paths("."))} == {"a.cl"}


def test_a_header_of_the_prelude_is_not_read_after_it():
    write(
        {
            **SETTINGS,
            "a.cl": lines('#include "n.h" / #undef N / #define N 2'),
            "b.cl": "",
            "n.h": "#define N 1\n",
        }
    )
    assert places(lint_paths(".")) == []


def test_a_missing_prelude_names_the_key(cli):
    write({**SETTINGS, "a.cl": ""})
    run = cli("a.cl")
    assert (run.returncode, run.stderr) == (2, "cl-lint: cl-lint.toml: prelude: `b.cl` is not a file\n")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A and not B or C / #endif", []),
        ("#define BOTH (A and B) / #if BOTH / #endif", []),
        ("#if L != 0 or L != 1 / #endif", ["always-true-guard:1"]),
        ("#if A and A / #endif", ["duplicate-operand:1"]),
        ('#ifdef __cplusplus / extern "C" { / #endif', ["unbalanced-brackets:2"]),
    ],
)
def test_cpp(source, expected):
    write({"k.hip": lines(source)})
    assert brief(lint_paths("k.hip")) == expected


def test_the_swap_of_a_named_operator(cli):
    write({"k.cu": lines("#if L == 0 and L == 1 / #endif")})
    assert "+#if L == 0 || L == 1\n" in cli("k.cu", "--diff", "--unsafe-fixes").stdout


def test_digraphs_are_brackets_and_operators():
    source = '#define CAT(a, b) a %:%: b / #if CAT(1, 0) == X / f() <% a<:0] = "<%"; } / #endif'
    assert lint(lines(source)).findings == []
    assert brief(lint("f() <% a; %> %>\n")) == ["unbalanced-brackets:1"]


def test_an_angled_include_is_sought_beside_the_kernel_last():
    files = {"inc/a.h": "#include <n.h>\n", "one/n.h": "#define N 1\n", "two/n.h": "#define N 2\n"}
    write({**files, **dict.fromkeys(["one/k.cl", "two/k.cl"], lines('#include "../inc/a.h" / #define N 1'))})
    assert places(lint_paths(["one/k.cl", "two/k.cl"])) == [("two/k.cl", 2, "macro-redefined")]
