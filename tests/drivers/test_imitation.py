"""The measured profiles. Each expected verdict is the one that the real compiler gave."""

import pytest
from support import brief, lines, lint, needs, write

from cl_lint.devices import profiles
from cl_lint.drivers import probes

pytestmark = needs("clang")
HALF = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"
# The host's options, what comes before the kernel, the kernel's body, and the devices that build it.
PROGRAMS = {
    "a generic pointer": ("", "", "int* any = p; any[0] = 1;", "nvidia"),
    "a generic pointer under 1.2": ("-cl-std=CL1.2", "", "int* any = p; any[0] = 1;", ""),
    "a feature that works without its macro": (
        "",
        "#ifdef __opencl_c_generic_address_space / int broken = ; / #endif / float f(float* x) { return vload2(0, x).x; }",
        "float a[2] = {1, 2}; p[0] = f(a);",
        "nvidia intel",
    ),
    "the version of its clang": ("", "#if __clang_major__ != 7 / int broken = ; / #endif", "", "nvidia"),
    "half with no pragma": ("", "", "half narrow = p[0]; p[0] = narrow;", "intel"),
    "half vectors": ("", HALF, "half4 narrow = (half4)(p[0]); p[0] = narrow.x;", "nvidia intel"),
    "half functions": ("", HALF, "half narrow = p[0]; p[0] = sqrt(narrow);", "intel"),
    "halves in memory": ("", "", "p[0] = vload_half4(0, (global half*)p).x;", "nvidia intel"),
    "a subgroup function": ("", "", "p[0] = sub_group_reduce_add(p[1]);", "intel"),
    "a function that clang lacks": ("", "", "p[0] = intel_sub_group_block_read_uc4((global uchar*)p).w;", "intel"),
    "an overload that clang lacks": ("", "", "atomic_add((global long*)p, 1L);", "nvidia"),
    "a built-in's name": ("", "float mix(float a, float b, float c) { return a; }", "", ""),
    "asm": ("", "", 'uint n; asm("mov.u32 %0, %%laneid;" : "=r"(n)); p[0] = n;', "nvidia"),
    "a missing body": ("", "int one(int x); / int two(int x) { return one(x); }", "p[0] = two(p[1]);", "intel"),
    "a missing body that no kernel needs": ("", "int one(int x); / int two(int x) { return one(x); }", "", "nvidia intel"),
    "inline, unoptimised": ("-cl-opt-disable", "inline int one(int x) { return x; }", "p[0] = one(p[1]);", "intel"),
    "inline": ("", "int unused(int); / inline int one(int x) { return x; }", "p[0] = one(p[1]);", "nvidia intel"),
    "an undeclared call that no kernel reaches": ("", "int two(int x) { return one(x); }", "", "nvidia"),
    "an undeclared call": ("", "int two(int x) { return one(x); }", "p[0] = two(p[1]);", ""),
    "-U": ("-UTILE", "", "", "nvidia"),
    "a vendor's option": ("-cl-nv-maxrregcount=32", "", "", "nvidia"),
}  # fmt: skip


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_verdict_is_the_real_compilers(name):
    options, before, body, expected = PROGRAMS[name]
    source = lines(f"{before} / kernel void run(global int* p) {{ / {body} / }}")
    builds = {"b.txt": f"kernel.cl {options}\n"}
    for device in ("nvidia", "intel"):
        report = lint(source, builds, compile=True, host=False, builds="b.txt", devices=device)
        if device in expected:
            assert (report.findings, report.unchecked) == ([], []), device
        else:
            assert [found.rule for found in report] == ["compile-error"], device


def test_a_body_that_another_file_has_is_unchecked():
    source = lines("int one(int x); / kernel void k(global int* p) { p[0] = one(p[1]); }")
    assert brief(lint(source, compile=True, devices="nvidia")) == ["compile-error:2"]
    write({"library.cl": "int one(int x) { return x; }\n"})
    report = lint(source, compile=True, devices="nvidia")
    assert (report.findings, ["library.cl" in item.reason for item in report.unchecked]) == ([], [True])


@pytest.mark.parametrize("vendor", ["nvidia", "intel"])
def test_a_built_in_profile_answers_every_probe(vendor):
    profile = profiles.measured(vendor)
    assert list(profile["default"]["features"]) == list(probes.FEATURES)
    assert list(profile["default"]["built-ins"]) == probes.BUILT_INS
    assert profile["default"]["macros"].keys() >= set(probes.MACROS)
    assert list(profile["options"]) == probes.OPTIONS
