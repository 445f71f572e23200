"""Stated devices, from the flags to the report, with no compiler."""

import json
import shlex

import pytest
from support import BUG, brief, git, lines, lint, needs, write

WIDE = lines(
    "#ifdef cl_khr_fp64 / typedef double wide; / #endif / kernel void k(global wide* p) { p[0] = 0; }"
)
FORK = lines(
    "#if __OPENCL_C_VERSION__ >= 200 && FAST / int fast; / #elif defined(cl_khr_fp16) / int h; / #endif"
)
THREE = ["cl1.2-minimal", "cl1.2", "cl3.0-minimal"]
FLAGS = [f"--device={name}" for name in THREE]


def names(finding):
    return [device.name for device in finding.devices]


def test_a_finding_comes_once_with_the_devices_that_show_it():
    report = lint(WIDE + BUG, devices=THREE)
    assert brief(report) == ["undeclared-name:4", "always-true-guard:5"]
    assert [names(found) for found in report] == [["cl1.2-minimal", "cl3.0-minimal"], THREE]
    assert brief(lint(WIDE)) == []


def test_a_header_may_hold_the_guard():
    header, _, use = WIDE.rpartition("#endif\n")
    report = lint(f'#include "w.h"\n{use}', {"w.h": f"{header}#endif\n"}, devices="cl1.2-minimal")
    assert brief(report) == ["undeclared-name:2"]


def test_its_command_repeats_it(cli):
    write({"-a b.cl": f"#if ON\n{WIDE}#endif\n"})
    first = json.loads(cli("--format=json", "-DON", *FLAGS, "--", "-a b.cl").stdout)["findings"][0]
    words = shlex.split(first["devices"][1]["command"])
    [again] = json.loads(cli(words[1], "--format=json", *words[2:]).stdout)["findings"]
    assert again == first | {"devices": first["devices"][1:]}


@pytest.mark.parametrize("form", ["text", "concise", "github", "sarif"])
def test_each_format_names_them(cli, form):
    write({"k.cl": WIDE})
    note = "on cl1.2-minimal, cl3.0-minimal; to repeat it: cl-lint check --device cl1.2-minimal k.cl"
    assert cli("--format", form, *FLAGS, "k.cl").stdout.count(note) == 1


def test_the_summary_has_a_line_for_each(cli):
    write({"k.cl": WIDE})
    expected = ["cl1.2: 0 findings", "cl1.2-minimal: 1 finding", "cl3.0-minimal: 1 finding"]
    assert cli(*FLAGS, "k.cl").stdout.splitlines()[-4:-1] == expected
    assert "cl1.2: " not in cli("--device", "cl1.2", "k.cl").stdout


def test_flags_and_overrides_replace_the_setting():
    settings = 'devices = ["cl1.2-minimal"]\n'
    assert brief(lint(WIDE, {"cl-lint.toml": settings})) == ["undeclared-name:4"]
    assert brief(lint(WIDE, devices="cl1.2")) == []
    override = '[[overrides]]\nfiles = ["kernel.cl"]\ndevices = []\n'
    assert brief(lint(WIDE, {"cl-lint.toml": settings + override})) == []


def test_a_branch_for_another_device_is_not_dead_code():
    source = FORK + lines("#ifdef __AMDGCN__ / #if __AMDGCN_WAVEFRONT_SIZE == 32 / #endif / #endif")
    everything = {"select": "all", "ignore": ["unknown-macro"]}
    assert brief(lint(source, devices=["nvidia", "cl1.1"], **everything)) == brief(lint(source, **everything))


def test_an_error_directive_that_the_device_always_hits():
    source = lines('#ifndef cl_khr_fp64 / #error "needs doubles" / #endif')
    [found] = lint(source, devices=THREE[:2])
    assert (found.rule, names(found)) == ("unavoidable-error", ["cl1.2-minimal"])
    assert "for the device" in found.message


def test_a_suppression_is_unused_only_if_no_device_needs_it():
    excused = WIDE.replace("0; }", "0; } // cl-lint: ignore[undeclared-name]")
    assert brief(lint(excused, devices=THREE)) == []
    assert brief(lint(excused, devices=["cl1.2", "amd"])) == ["unused-suppression:4"]
    elsewhere = lines(
        "kernel void k(global int* p) { / #ifdef __AMDGCN__ / p[0] = lane; // cl-lint: ignore[undeclared-name] / #endif / }"
    )
    assert brief(lint(elsewhere, devices="nvidia")) == []


def test_explain(cli):
    write({"k.cl": FORK})
    assert "on cl1.2, __OPENCL_C_VERSION__ is 120" in cli("explain", "k.cl:2", "--device=cl1.2").stdout
    said = cli("explain", "k.cl:2", "--device=cl2.0").stdout
    assert "-DFAST=1" in said
    assert "200" not in said


def test_permutations_cover_only_the_devices_branches(cli):
    write({"k.cl": FORK})
    builds = cli("permutations", "k.cl", "--cover", "--device=cl2.0").stdout.splitlines()
    assert sorted(builds) == ["", "-DFAST=1"]


def test_expand(cli):
    write({"k.cl": FORK, "cl-lint.toml": 'compile-flags = ["-cl-std=CL2.0"]'})
    expected = {"amd": "int fast;", "cl1.2": "int h;", "cl1.2-minimal": ""}
    for name, text in expected.items():
        assert cli("expand", "k.cl", "-DFAST", "--device", name).stdout.strip() == text


def test_the_listing(cli):
    listed = [line.split()[0] for line in cli("devices").stdout.partition("\n\n")[0].splitlines()]
    assert listed == "cl1.1 cl1.2 cl2.0 cl3.0 cl1.2-minimal cl3.0-minimal amd nvidia intel".split()


def test_the_version_is_the_one_that_is_asked_for():
    source = lines(
        "#if __OPENCL_C_VERSION__ >= 200 / typedef int T; / #endif / kernel void k(global T* p) {}"
    )
    host = 'void f() { load("kernel.cl"); clBuildProgram(p, 1, &d, "-cl-std=CL2.0", 0, 0); }'
    assert brief(lint(source, devices="amd")) == ["undeclared-name:4"]
    [found] = lint(source, {"host.c": host}, devices=["amd", "cl1.2"])
    assert names(found) == ["cl1.2"]
    assert brief(lint(source, {"b.txt": "kernel.cl -cl-std=CL1.2\n"}, devices="amd", builds="b.txt")) == [
        "undeclared-name:4"
    ]


def test_a_listed_build_has_the_devices_macros():
    assert brief(lint(WIDE, {"b.txt": "kernel.cl -DTILE=4\n"}, devices="cl1.2", builds="b.txt")) == []


@needs("clang")
def test_branches_for_other_languages_are_counted_and_listed():
    guards = [
        "__OPENCL_C_VERSION__ >= 310",
        "__OPENCL_CPP_VERSION__ == 202100",
        "defined(__cplusplus)",
        "FAST",
    ]
    source = "".join(f"#if {guard}\ntypedef int T;\n#endif\n" for guard in guards) + "kernel void k() {}\n"
    report = lint(source, compile=True)
    assert (report.compiled, report.branches, report.findings) == (1, 3, [])
    assert [(item.line, item.reason) for item in report.unchecked] == [
        (1, "not compiled: it is for OpenCL C 3.1"),
        (4, "not compiled: it is for C++ for OpenCL"),
    ]
    assert lint(source, compile=True, devices="cl3.0").unchecked == []


@needs("git")
def test_since_names_only_the_devices_on_which_it_is_new(cli):
    write({"k.cl": WIDE})
    for args in (["init"], ["add", "."], ["commit", "-m", "before"]):
        git(*args)
    write({"k.cl": WIDE.replace("#ifdef cl_khr_fp64", "#ifdef cl_khr_fp16")})
    run = cli("--since=HEAD", "--format=json", "--device=cl1.2-minimal", "--device=nvidia", "--device=amd")
    [found] = json.loads(run.stdout)["findings"]
    assert found["devices"] == [
        {"name": "nvidia", "command": "cl-lint check --device nvidia --since=HEAD k.cl"}
    ]


@needs("clang")
@pytest.mark.parametrize(
    ("code", "extension"),
    [
        ("double wide = p[0];", "cl_khr_fp64"),
        ("half narrow = p[0];", "cl_khr_fp16"),
        ("p[0] = intel_sub_group_shuffle(p[1], 0);", "cl_intel_subgroups"),
    ],
)
def test_a_host_that_asks_for_an_extension_is_trusted_with_its_options(code, extension):
    def errors(guard, **options):
        source = lines(f"kernel void k(global int* p) {{ / #if {guard} / {code} / #endif / }}")
        report = lint(source, compile=True, devices="cl1.2-minimal", **options)
        return len(report), len(report.unchecked)

    write({"host.c": f'void f() {{ load("kernel.cl", "#pragma OPENCL EXTENSION {extension} : enable"); }}'})
    assert errors("WIDE") == (1, 0)
    write({"host.c": f'void f() {{ load("kernel.cl", has("{extension}")); }}', "b.txt": "kernel.cl -DWIDE"})
    assert errors("WIDE") == (0, 1)
    assert errors("WIDE", permute="WIDE=0,1") == errors("WIDE", builds="b.txt") == (1, 0)
    assert errors("__OPENCL_VERSION__ > 110") == (1, 0)


@needs("clang")
def test_another_vendors_assembly():
    source = 'kernel void k(global float* p) { float v; __asm__("mov.f32 %0, 1;" : "=f"(v)); p[0] = v; }\n'
    report = lint(source, compile=True, devices=["nvidia", "amd", "cl3.0"])
    assert [names(found) for found in report] == [["amd"]]
    assert [item.reason.rpartition("; ")[2] for item in report.unchecked] == ["it may be for another device"]


DERIVED = "#ifdef ON_INTEL / kernel void k(global LANE* p) {} / #endif"


@pytest.mark.parametrize(
    "start",
    [
        "#ifdef cl_intel_subgroups / #define ON_INTEL / typedef int LANE; / #endif",
        "#if defined(cl_intel_subgroups) && WIDE / #define ON_INTEL / typedef int LANE; / #endif",
        "#ifdef __SPIR__ / #define SPIR / #endif / #ifdef SPIR / #define ON_INTEL / typedef int LANE; / #endif",
        '#ifdef cl_intel_subgroups / #include "intel.h" / #endif',
    ],
)
def test_a_flag_that_the_source_derives_from_the_device_is_not_the_hosts(start):
    header = {
        "intel.h": lines("#ifndef INTEL_H / #define INTEL_H / #define ON_INTEL / typedef int LANE; / #endif")
    }
    assert brief(lint(lines(f"{start} / {DERIVED}"), header, devices=["nvidia", "intel"])) == []


def test_a_default_or_a_flag_that_the_host_passes_stays_the_hosts():
    start = "#ifdef cl_intel_subgroups / typedef int LANE; / #ifndef ON_INTEL / #define ON_INTEL / #endif / #endif"
    assert brief(lint(lines(f"{start} / {DERIVED}"), devices="nvidia")) == ["undeclared-name:8"]
    start = "#ifdef cl_intel_subgroups / typedef int LANE; / #define ON_INTEL / #endif"
    host = {"host.c": 'void f() { load("kernel.cl"); clBuildProgram(p, 1, &d, "-DON_INTEL", 0, 0); }'}
    assert brief(lint(lines(f"{start} / {DERIVED}"), host, devices="nvidia")) == ["undeclared-name:6"]


@needs("clang")
@pytest.mark.parametrize("device", ["cl1.2-minimal", "cl3.0-minimal"])
def test_only_the_extension_that_the_host_asks_for_excuses_a_branch(device):
    source = lines(
        "#ifndef FLAT / kernel void k(write_only image3d_t to) { write_imagef(to, (int4)0, (float4)1); } / #endif"
    )
    for extension, expected in [("cl_khr_3d_image_writes", []), ("cl_khr_fp64", ["compile-error:2"])]:
        host = f'void f() {{ load("kernel.cl", has("{extension}") ? "" : "-DFLAT"); }}'
        assert brief(lint(source, {"host.c": host}, compile=True, devices=device)) == expected


@needs("clang")
@pytest.mark.parametrize("device", ["amd", "intel", "cl3.0"])
def test_code_under_an_extension_that_a_profile_may_lack_by_oversight_is_compiled(device):
    source = lines("kernel void k(global int* p) { / #ifdef cl_khr_of_next_year / p.x = 1; / #endif / }")
    assert brief(lint(source, compile=True, devices=device)) == ["compile-error:3"]
