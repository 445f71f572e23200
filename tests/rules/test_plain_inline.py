import subprocess

import pytest
from support import brief, lines, lint, needs

from cl_lint import Options
from cl_lint.api import fixed_bytes

BODY = "float f(float v) { return v; }"
CALL = "kernel void k(global float* p) { p[0] = f(p[0]); }\n"
PLAIN = [
    f"inline {BODY}",
    f"__inline__ {BODY}",
    "float inline f(float v) { return v; }",
    f"inline float f(float); / inline {BODY}",
    f"__attribute__((overloadable)) inline {BODY}",
    f"#define HELPER inline / HELPER {BODY}",
    "#define MAKE(name) inline float name(float v) { return v; } / MAKE(f)",
]
WITH_A_BODY = [
    BODY,
    f"static inline {BODY}",
    f"inline static {BODY}",
    f"extern inline {BODY}",
    f"float f(float); / inline {BODY}",
    f"inline {BODY} / extern float f(float);",
    f"static float f(float); / inline {BODY}",
    f"#define inline static inline / inline {BODY}",
    f"#define inline / inline {BODY}",
    f"inline __attribute__((always_inline)) {BODY}",
    f"#define ALWAYS __attribute__((always_inline)) / #define HELPER ALWAYS inline / HELPER {BODY}",
]


def found(source):
    return lint(lines(source) + CALL, select="plain-inline")


@pytest.mark.parametrize("source", PLAIN)
def test_reported(source):
    assert brief(found(source)) == [f"plain-inline:{source.count(' / ') + 1}"]


@pytest.mark.parametrize(
    "source", [*WITH_A_BODY, f"LINKAGE inline {BODY}", f"#if 0 / inline {BODY} / #endif"]
)
def test_not_reported(source):
    assert brief(found(source)) == []


@needs("clang")
@pytest.mark.parametrize("source", PLAIN + WITH_A_BODY)
def test_clang_agrees_and_the_fix_gives_a_body(source):
    def lacks_body(data):
        command = ["clang", "-x", "cl", "--target=spir64", "-O0", "-S", "-emit-llvm", "-o", "-", "-"]
        return b"\ndeclare " in subprocess.run(command, input=data, capture_output=True, check=True).stdout

    data = (lines(source) + CALL).encode()
    assert lacks_body(data) == (source in PLAIN)
    after = fixed_bytes(data, options=Options(select="plain-inline")).after
    assert lacks_body(after) == (source in PLAIN and "#define" in source)


def test_a_prototype_in_a_header_leaves_no_fix():
    [finding] = lint(
        lines(f'#include "f.h" / inline {BODY}'), {"f.h": "inline float f(float);\n"}, select="plain-inline"
    )
    assert finding.fix is None


@pytest.mark.parametrize(
    "head", ["kernel inline", "__inline__ __kernel", "inline __attribute__((always_inline)) kernel"]
)
def test_a_kernel_loses_its_inline(head):
    source = f"{head} void k(global int* p) {{ p[0] = 0; }}\n"
    assert brief(lint(source, select="plain-inline")) == ["plain-inline:1"]
    after = fixed_bytes(source.encode(), options=Options(select="plain-inline")).after.decode()
    assert after.split() == [word for word in source.split() if word.strip("_") != "inline"]
