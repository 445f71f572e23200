import subprocess

import pytest
from support import brief, lines, lint, needs

ENABLE = "OPENCL EXTENSION cl_khr_fp64 : enable"
IGNORED = {
    "OPENCL EXTENSION cl_khr_fp64 enable": ENABLE,
    "OPENCL EXTENSION cl_khr_fp64 = enable": ENABLE,
    "OPENCL EXTENSION cl_khr_fp64 : enable;": ENABLE,
    "OPENCL EXTENSION cl_khr_fp64 : ENABLE": ENABLE,
    "OPENCL EXTENSION cl_khr_fp64 : enabled": ENABLE,
    "OPENCL EXTENSION cl_khr_fp64 : require": ENABLE,
    "OPENCL EXTENSION : cl_khr_fp64 : enable": ENABLE,
    "OPENCL_EXTENSION cl_khr_fp64 : enable": ENABLE,
    "OpenCL EXTENSION cl_khr_fp64 : enable": ENABLE,
    "OPENCL EXTENTION cl_khr_fp64 : enable": ENABLE,
    "OPENCL cl_khr_fp64 : enable": ENABLE,
    "EXTENSION cl_khr_fp64 : enable": ENABLE,
    "OPENCL EXTENSION cl_khr_fp64": None,
    "OPENCL EXTENSION all : enable": None,
    "OPENCL EXTENSION": None,
    "OPENCL FP_CONTRACT off": "OPENCL FP_CONTRACT OFF",
    "OPENCL FP CONTRACT : ON": "OPENCL FP_CONTRACT ON",
    "OPENCL FP_CONTRACT": None,
}
OBEYED = [
    ENABLE,
    "OPENCL EXTENSION cl_khr_fp64:disable // off",
    "OPENCL EXTENSION all : disable",
    "OPENCL EXTENSION cl_mine : begin",
    "OPENCL EXTENSION cl_khr_fp64 : state",
    "OPENCL FP_CONTRACT DEFAULT",
    "STDC FP_CONTRACT ON",
]


def kernel(pragma):
    return f"#define state enable\n#pragma {pragma}\n"


@pytest.mark.parametrize(("pragma", "meant"), IGNORED.items())
def test_ignored(pragma, meant):
    (finding,) = lint(kernel(pragma))
    assert (finding.rule, finding.fix and finding.fix.edits[0].text) == ("invalid-pragma", meant)


@pytest.mark.parametrize("pragma", [*OBEYED, "OPENCL EXTENSION cl_khr_fp64 : HOST_STATE", "OPENCL VENDOR 1"])
def test_left_alone(pragma):
    assert brief(lint(kernel(pragma))) == []


@needs("clang")
@pytest.mark.parametrize("pragma", [*IGNORED, *OBEYED])
def test_clang_agrees(pragma):
    command = ["clang", "-x", "cl", "--target=spir64", "-cl-no-stdinc", "-fsyntax-only", "-Wall", "-"]
    done = subprocess.run(command, input=kernel(pragma), capture_output=True, text=True, check=False)
    assert ("-pragmas]" in done.stderr) == (pragma in IGNORED)


def test_the_operator():
    wrong = '_Pragma("OPENCL EXTENSION cl_khr_fp16 enable")'
    source = f'#define HALF {wrong} / {wrong} / #if 0 / {wrong} / #endif / _Pragma("{ENABLE}") // {wrong}'
    assert brief(lint(lines(source))) == ["invalid-pragma:1", "invalid-pragma:2"]
