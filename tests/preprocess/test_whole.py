import re
import subprocess
from pathlib import Path

import pytest
from support import c_tokens, lines, needs, write

KERNEL = lines('#if L == 2 / #error "no" / #endif / #pragma unroll / int a = L;')


def test_labels_and_a_failing_permutation(cli):
    write({"a.cl": KERNEL})
    run = cli("expand", "a.cl", "--permute", "L=0,2,1")
    body = "#pragma unroll\nint a = {};\n".format
    assert run.stdout == f"// permutation 1 of 3: -DL=0\n{body(0)}// permutation 3 of 3: -DL=1\n{body(1)}"
    assert (run.returncode, run.stderr) == (
        1,
        'cl-lint: a.cl:2: #error "no" (in permutation 2 of 3: -DL=2)\n',
    )
    assert cli("expand", "a.cl", "--permute", "L=0,2,1", "--permutation", "3").stdout == body(1)
    assert "from 1 to 3" in cli("expand", "a.cl", "--permute", "L=0,2,1", "--permutation", "0").stderr


def test_a_file_each(cli):
    write({"a.cl": KERNEL})
    cli("expand", "a.cl", "--permute", "L=0,2,1", "--out", "out/x")
    assert {path.name: path.read_text()[-3] for path in Path("out/x").iterdir()} == {
        "a.1.cl": "0",
        "a.3.cl": "1",
    }


def test_builtins(cli):
    write({"a.cl": "__OPENCL_C_VERSION__ CHAR_BIT\n"})
    assert cli("expand", "a.cl").stdout == "120 8\n"
    assert cli("expand", "a.cl", "--no-builtins").stdout == "__OPENCL_C_VERSION__ CHAR_BIT\n"
    assert cli("expand", "a.cl", "-UCHAR_BIT", "-D__OPENCL_C_VERSION__=300").stdout == "300 CHAR_BIT\n"


@needs("gcc")
@pytest.mark.parametrize(
    "source",
    [
        "#define C(a, b, c) (a##b##c) / C(x, , z) C(, , ) C(, y, ) C(1, e, 5)",
        '#define S(x) #x / #define X(x) S(x) / #define E / S( a  "b\\n" \'"\' ) X(a E b) S() S(a / b)',
        "#define F(x) x G / #define G(x) F(x) / F(1)(2)(3)",
        "#define A A B / #define B A / #define I(x) x / A I(I(A))",
        "#define P(f, ...) p(f, ## __VA_ARGS__) / #define N(a...) n(a) / P(a) P(a, b, c) N() N(1, 2)",
        "#define M - / #define I(x) x / -M M-1 I(a)b I(1).5",
        "#define F(a, b) a + b / F(1, / #if A / 2 / #else / 3 / #endif / )",
        "#define F(x) [x] / #define L ( / #define I(x) x / F L 1) I(F L 1)) F / (2)",
        "#define L __LINE__ / #define F(x) x L / L / F( / __LINE__) / __COUNTER__ __COUNTER__ __FILE__",
        '#define U _Pragma("unroll 2") for / a U (;;)',
        "#define H # x / #define T(a) a / H T(#) T(##)",
    ],
)
def test_tokens_match_gcc(cli, source):
    write({"a.cl": lines(source)})
    theirs = subprocess.check_output(["gcc", "-x", "c", "-E", "-P", "-undef", "a.cl"], text=True)
    ours = cli("expand", "a.cl", "--no-builtins").stdout
    assert c_tokens(ours) == c_tokens(theirs)
    assert re.findall(r"\+\+|--", ours) == re.findall(r"\+\+|--", theirs)


def test_the_limits_of_floating_types(cli):
    write({"a.cl": "FLT_MAX_EXP FLT_MIN_10_EXP DBL_MANT_DIG\n"})
    assert cli("expand", "a.cl").stdout == "+128 -37 DBL_MANT_DIG\n"
    assert cli("expand", "a.cl", "-Dcl_khr_fp64").stdout == "+128 -37 53\n"
