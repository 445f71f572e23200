"""permutations, expand and matrix."""

import json
import re
import shlex
import subprocess
from itertools import pairwise, product

import pytest
from differential.generator import INPUTS, generate
from differential.oracle import run_gcc
from support import lines, needs, write

CHECKED = lines(
    '#if DIMS != 2 && DIMS != 3 / #error "dims" / #endif / #if DIMS == 3 && LAYOUT_NHWC / #error "no" / #endif'
    " / #if N_NCHW > 64 / #endif"
)


def test_lines_are_shell_safe_and_in_order(cli):
    write({"a.cl": ""})
    output = cli(
        "permutations", "a.cl", "-DF(x)=x", "--permute", "T=unsigned int,undefined", "--permute", "N=1..2"
    ).stdout
    assert [shlex.split(line)[1:] for line in output.splitlines()] == [
        ["-DT=unsigned int", "-DN=1"],
        ["-DT=unsigned int", "-DN=2"],
        ["-DN=1"],
        ["-DN=2"],
    ]


def test_inferred_macros_are_named_and_rejected_pairs_left_out(cli):
    write({"a.cl": CHECKED})
    run = cli("permutations", "a.cl")
    assert "permuting DIMS=2,3 LAYOUT_NHWC=0,1\n" in run.stderr
    assert run.stdout == "-DDIMS=2 -DLAYOUT_NHWC=0\n-DDIMS=2 -DLAYOUT_NHWC=1\n-DDIMS=3 -DLAYOUT_NHWC=0\n"


@pytest.mark.parametrize("command", ["permutations", "expand", "matrix"])
def test_a_huge_product_is_refused_but_checked(cli, command):
    write(
        {
            "a.cl": "#if A > B\n#endif\n",
            "cl-lint.toml": "[macros]\nA = { min = 1, max = 1000000 }\nB = { min = 1, max = 1000 }\n",
        }
    )
    run = cli(command, "a.cl")
    assert (run.returncode, run.stdout) == (2, "")
    assert re.search("1,000,000,000 permutations.*--cover", run.stderr)
    assert cli("a.cl").returncode == cli("permutations", "--cover", "a.cl").returncode == 0


def test_assumptions_cut_a_huge_product_down(cli):
    names = [f"F{index}" for index in range(16)]
    assume = " && ".join(f"{low} <= {high}" for low, high in pairwise(names))
    write(
        {
            "a.cl": " ".join(names),
            "cl-lint.toml": f'assume = ["{assume}"]\n[macros]\n'
            + "".join(f"{name} = [0, 1]\n" for name in names),
        }
    )
    assert len(cli("permutations", "a.cl").stdout.splitlines()) == 17


@needs("gcc")
def test_cover_reaches_every_reachable_branch_in_gcc(cli):
    source = (
        '#ifndef N / #error "N" / #endif / #if V == 0 / a / #if N % TILE == 3 / b / #else / c / #endif / #elif V == 77 / d'
        " / #if V < 5 / never / #elif N * N > 900 / e / #endif / #else / f / #endif / #if 0 / never / #endif"
    )
    write({"a.cl": lines(source)})
    run = cli("permutations", "--cover", "a.cl")
    builds = [shlex.split(line) for line in run.stdout.splitlines()]
    outputs = [
        subprocess.check_output(["gcc", "-x", "c", "-E", "-P", *build, "a.cl"], text=True) for build in builds
    ]
    assert set("".join(outputs).split()) == set("abcdef")
    assert len(builds) <= 5
    assert re.findall(r"a.cl:(\d+): this branch is not reached", run.stderr) == ["13", "21"]


@needs("gcc")
@pytest.mark.parametrize("seed", range(40))
def test_cover_of_generated_files(cli, seed):
    kernel = generate(seed)
    write({"kernel.cl": "\n".join(kernel.lines) + "\n", "header.h": "\n".join(kernel.header)})
    output = cli("permutations", "--cover", "kernel.cl").stdout
    chosen = [{option[2]: int(option[4:]) for option in line.split()} for line in output.splitlines()]
    builds = run_gcc(
        chosen + [dict(zip(INPUTS, values, strict=True)) for values in product(*kernel.domains.values())]
    )
    clean = [build for build in builds if build.evaluable and not build.errors]
    assert clean[: len(chosen)] == builds[: len(chosen)]
    assert set().union(*(build.taken for build in clean)) == set().union(
        *(build.taken for build in clean[: len(chosen)])
    )


def test_matrix(cli):
    write(
        {
            "a.cl": lines(
                "#if L / #if W > 4 / #endif / #endif / #if V == 1 / #if L != 0 || L != 1 / #endif / #endif"
            )
        }
    )
    args = ("matrix", "a.cl", "--permute", "L=0,1")
    table = json.loads(cli(*args, "--format", "json").stdout)
    assert table["permutations"] == [["-DL=0"], ["-DL=1"]]
    assert [row["cells"] for row in table["guards"]] == [
        ["not taken", "taken"],
        ["not reached", "depends"],
        ["depends", "depends"],
        ["taken", "taken"],
    ]
    assert "    6  T T  #if L != 0 || L != 1\n" in cli(*args).stdout
    assert r"| 6 | \#if L \!= 0 \|\| L \!= 1 | taken | taken |" in cli(*args, "--format", "markdown").stdout


def test_sizes_named_like_layouts_are_not_permuted(cli):
    write({"a.cl": lines("#if LAYOUT_BLOCK % 16 / #elif LAYOUT_TILE > 8 / #elif LAYOUT == 3 / #endif")})
    assert "permuting LAYOUT=0,1,3\n" in cli("permutations", "a.cl").stderr


@needs("clang")
def test_cover_holds_for_an_opencl_compiler(cli):
    write(
        {
            "a.cl": lines(
                "#if HAS(1) / a / #else / b / #endif / #if N > INT_MAX / c / #elif X / d / #elif HAS(2) / e / #endif"
            )
        }
    )
    builds = map(shlex.split, cli("permutations", "--cover", "a.cl").stdout.splitlines())
    outputs = [
        subprocess.check_output(["clang", "-x", "cl", "-w", "-E", "-P", *build, "a.cl"], text=True)
        for build in builds
    ]
    assert set("abcde") <= set("".join(outputs).split("\n"))


def test_only_the_declared_macros_that_a_kernel_reads_are_permuted(cli):
    names = ["IN_GUARD", "IN_CODE", "IN_HEADER", "IN_PRELUDE", "IN_PIN", "SIZE_2", "IN_COMMENT", "NOWHERE"]
    head = 'prelude = ["p.h"]\ndefines = ["PIN=IN_PIN", "IDLE=NOWHERE"]\nassume = ["IN_GUARD <= NOWHERE"]\n[macros]\n'
    source = '#include "h.h" / #if IN_GUARD / #endif / #define SIZE(n) SIZE_##n / IN_CODE PIN // IN_COMMENT'
    write({"a.cl": lines(source), "h.h": "IN_HEADER", "p.h": "IN_PRELUDE"})
    write({"cl-lint.toml": head + "".join(f"{name} = [0, 1]\n" for name in names)})
    builds = cli("permutations", "a.cl").stdout.splitlines()
    assert (len(builds), builds[0].split()[2:]) == (64, [f"-D{name}=0" for name in names[:6]])


VARIANTS = lines(
    "#ifndef VARIANT / #define VARIANT 255 / #endif / #if VARIANT == 0 / zero / #elif VARIANT == 1"
    " / #if TILE > 8 && LAYOUT_NHWC / #elif LAYOUT_NHWC / nhwc / #else / nchw / #endif / #elif VARIANT == 2 / two / #endif"
)


@pytest.mark.parametrize("settings", ["", "[macros]\nLAYOUT_NHWC = [0, 1]\nOTHER = [0, 1]\n"])
def test_expand_infers_the_selector_and_says_what_comes_out_the_same(cli, settings):
    write({"a.cl": VARIANTS, "cl-lint.toml": settings})
    run = cli("expand", "a.cl")
    assert re.findall(r"^\w+", run.stdout, re.MULTILINE) == ["zero", "nchw", "two", "zero", "nhwc", "two"]
    assert "VARIANT=0,1,2" in run.stderr
    assert re.findall("permutations (.*) come out the same", run.stderr) == ["1 and 4", "3 and 6"]


@pytest.mark.parametrize(
    ("source", "chosen"),
    [
        ("#ifdef FAST / #if LAYOUT / #endif / #endif", " FAST=undefined,1"),
        ("#if FAST / #if LAYOUT / #endif / #endif / #if LAYOUT / #endif", ""),
        ("#if WIDTH > 8 / #if LAYOUT / #endif / #endif", ""),
        ("#if V == 0 / #elif V == 1 / #if LAYOUT / #endif / #else / int a; / #endif", " V=0,1,2"),
        (
            "#if LAYOUT / #endif / #if V == 1 / #elif V == 2 / int a = LAYOUT; / #elif V == 3 / #endif",
            " V=1,2,3",
        ),
    ],
)
def test_what_counts_as_a_selector(cli, source, chosen):
    write({"a.cl": lines(source)})
    assert f"permuting LAYOUT=0,1{chosen}\n" in cli("permutations", "a.cl").stderr


def test_flags_say_exactly_what_to_permute(cli):
    write({"a.cl": VARIANTS})
    assert cli("permutations", "a.cl", "--permute", "LAYOUT_NHWC=0,1").stdout.count("\n") == 2


def test_equal_columns_are_merged(cli):
    write({"a.cl": "#if N > 1\n#endif\n"})
    args = ("matrix", "a.cl", "--permute", "N=0..2")
    assert cli(*args).stdout.startswith(
        "1: -DN=0\n2: -DN=1  (same as 1)\n3: -DN=2\n\n line  1 3  guard\n    1  F T  #if N > 1\n"
    )
    assert cli(*args, "--format", "markdown").stdout.startswith("| Line | Guard | -DN=0; -DN=1 | -DN=2 |\n")


def test_a_build_with_no_options_is_said(cli):
    write({"a.cl": "int a;\n"})
    run = cli("permutations", "a.cl")
    assert (run.stdout, "needs no options" in run.stderr) == ("\n", True)


def test_every_command_reads_the_prelude(cli):
    write(
        {
            "cl-lint.toml": 'prelude = ["p.h"]\n',
            "p.h": "#define WIDE (LAYOUT == 1)\n",
            "a.cl": lines("#if WIDE / wide / #endif"),
        }
    )
    assert cli("permutations", "a.cl").stdout == "-DLAYOUT=0\n-DLAYOUT=1\n"
    assert cli("expand", "a.cl", "--permutation", "2").stdout.split() == ["wide"]
    assert "    1  F T  #if WIDE\n" in cli("matrix", "a.cl").stdout


def test_after_a_define_only_what_gets_past_an_error_is_added(cli):
    choice = "#if USE_HALF\n#define REAL half\n#endif\n#if USE_FLOAT\n#define REAL float\n#endif\n"
    check = '#if MODE != 0 && MODE != 1\n#error "mode"\n#endif\n#if TILE != 8\n#error "tile"\n#endif\n'
    write({"k.cl": choice + check + "#if USE_BYTE\nREAL a[TILE]; MODE\n#endif\n"})
    assert cli("expand", "k.cl", "-DUSE_BYTE=1").stdout.split() == ["REAL", "a[8];", "MODE"]
