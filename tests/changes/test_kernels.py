"""What `cl-lint changes` says."""

import json

import pytest
from support import commit, lines, needs, write

from cl_lint import Options, altered_kernels

pytestmark = needs("git")


def altered(before, after, **options):
    commit({"k.cl": lines(before)})
    write({"k.cl": lines(after)})
    return altered_kernels("HEAD", ".", Options(**options))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (
            "#if F(1) && __has_x(y) / a = 1; / #endif",
            "// why / #if F(1) && __has_x(y) / a =  / 1; / #endif",
            None,
        ),
        ("#define N 1 / a;", "#define N 2 / a;", None),
        ("#if A / a; / #endif", "#if A && B / a; / #endif", "A && !B"),
        ("a; / b; / c;", "a; / #ifdef TAIL / b; / #endif / c;", "!defined(TAIL)"),
        (
            "#define N 1 / #define M N / #if A / M; / #endif",
            "#define N 2 / #define M N / #if A / M; / #endif",
            "A",
        ),
        (
            "#define N 1 / #if N == A / a; / #endif",
            "#define N 2 / #if N == A / a; / #endif",
            "A == 1 || A == 2",
        ),
        (
            "#define P(x) N_##x / #define N_A 1 / #if B / P(A); / #endif",
            "#define P(x) N_##x / #define N_A 2 / #if B / P(A); / #endif",
            "B",
        ),
        ("#define F(x) x / F(1);", "#define F (x) x / F(1);", "1"),
        ("a;", '#if N > 4 / #error "no" / #endif / a;', "N >= 5"),
    ],
    ids=["layout", "unused", "guard", "wrapped", "macro", "macro in a guard", "pasted", "a blank", "#error"],
)
def test_the_condition(before, after, expected):
    found = altered(before, after)
    assert [kernel.condition for kernel in found] == [expected] * bool(expected)
    assert all(kernel.witness is not None for kernel in found)


def test_a_witness_is_given_only_if_it_differs():
    assert altered("#define N 4 / a = 4;", "#define N 4 / a = N;")[0].witness is None


def test_which_builds_to_test_again():
    write({"builds.txt": "k.cl -DA=1\nk.cl -DA=2 -DB\n"})
    change = "#if A == 2 / a; / #endif", "#if A == 2 / b; / #endif"
    assert altered(*change, builds="builds.txt")[0][3:] == ((("-DA=2", "-DB=1"),), 2)
    assert altered(*change, permute="A=1..3")[0][3:] == ((("-DA=2",),), 3)


def test_the_formats(cli):
    commit({"k|.cl": '#include "h.h"\n', "same.cl": "", "h.h": lines("#ifndef TAIL / a; / #endif")})
    write({"h.h": lines("#ifndef TAIL / b; / #endif")})
    assert cli("changes", "HEAD").stdout.startswith("k|.cl: only when `TAIL` is not defined\n")
    assert (
        "| k\\|.cl | only when TAIL is not defined |" in cli("changes", "HEAD", "--format", "markdown").stdout
    )
    (kernel,) = json.loads(cli("changes", "HEAD", "h.h", "--format", "json").stdout)["kernels"]
    assert (kernel["path"], kernel["condition"]) == ("k|.cl", "!defined(TAIL)")
    assert cli("changes", "nope").returncode == 2
