"""Records as listed builds, and how they age. The host computes its options, so no reading finds them."""

import json
import os
import subprocess
import sys

import pytest
from mako.template import Template
from support import commit, needs, write

from cl_lint import Options, lint_paths

pytestmark = needs("clang")

KERNEL = """kernel void scale(global T* data, real by) {
    int i = get_global_id(0);
#if WIDTH == 1
    data[i] *= by;
#elif WIDTH == 4
    data[i].w *= by;
#endif
#ifdef RARE
    data[i + SHIFT] = 0;
#endif
    data[i + SHIFT] += halved(by);
}
"""
MADE = "typedef float real;\nreal halved(real value) { return value / 2; }\n"
HOST = """void build(const char* type, int width, int shift) {
    sprintf(options, "-DT=%s -DWIDTH=%d -DSHIFT=%d", type, width, shift);
    sprintf(text, "typedef %s real; real halved(real value) { return value / 2; }", precision());
    clBuildProgram(load(text, "scale.cl"), 0, 0, options, 0, 0);
}
"""
MODES = pytest.mark.parametrize(
    "mode", [pytest.param([], marks=pytest.mark.long), ["--since", "HEAD"]], ids=["whole", "since"]
)


@pytest.fixture
def recorded(record):
    write({"scale.cl": KERNEL, "host.c": HOST})
    record({"source": MADE + KERNEL, "options": "-DT=float -DWIDTH=1 -DSHIFT=2"})
    commit({})


def check(cli, *flags):
    report = json.loads(cli("--compile", "--format", "json", *flags).stdout)
    found = [f"{each['path']}:{each['line']}" for each in report["findings"]]
    return found, [each["reason"] for each in report["unchecked"]]


def test_a_record_needs_no_setting_and_other_builds_start_from_it(recorded):
    report = lint_paths("scale.cl", Options(compile=True))
    assert (report.findings, report.compiled, report.branches) == ([], 3, 3)


@MODES
@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("data[i] *= by", "data[i] %= 2", 4),
        ("halved(by)", "halved(by, 2)", 11),
        ("halved(by)", "halfed(by)", 11),
        ("] = 0;", "] = 0", 9),
        ("+ SHIFT] +=", "+ OFFSET] +=", 11),
    ],
)
def test_a_break_is_found_at_its_line(cli, recorded, mode, old, new, line):
    write({"scale.cl": KERNEL.replace(old, new)})
    assert check(cli, *mode)[0] == [f"scale.cl:{line}"]


def test_the_command_of_a_finding_shows_its_error(recorded, monkeypatch):
    write({"scale.cl": KERNEL.replace("data[i] *= by", "data[i] %= 2")})
    [finding] = lint_paths("scale.cl", Options(compile=True))
    command = finding.help.partition("reproduce with: ")[2].replace(
        "cl-lint ", f"{sys.executable} -m cl_lint "
    )
    assert "invalid operands" in subprocess.run(command, shell=True, capture_output=True, text=True).stderr


@MODES
@pytest.mark.parametrize(
    ("in_kernel", "in_host"),
    [
        (("+= halved(by)", "+= halved(by) * GAIN"), ("-DSHIFT=%d", "-DSHIFT=%d -DGAIN=%d")),
        (("SHIFT", "OFFSET"), ("SHIFT", "OFFSET")),
        (("halved(by)", "doubled(by)"), ("halved", "doubled")),
        (("real by)", "real by, int SHIFT)"), (" -DSHIFT=%d", "")),
    ],
)
def test_what_the_host_now_passes_is_no_fault(cli, recorded, mode, in_kernel, in_host):
    write({"scale.cl": KERNEL.replace(*in_kernel), "host.c": HOST.replace(*in_host)})
    found, unchecked = check(cli, *mode)
    assert found == [] and not any("recorded" in reason for reason in unchecked)


@MODES
@pytest.mark.parametrize(
    ("in_kernel", "in_host"),
    [
        (("data[i] *= by", "data[i].x *= by"), ("-DT=%s", "-DT=%s2")),
        (("*= by;\n#elif", "*= by.x;\n#elif"), ("typedef %s", "typedef %s2")),
        (("halved(by)", "halved(by, 2)"), ("real value)", "real value, int times)")),
        (("kernel void", "real halved(real x) { return x; }\nkernel void"), ("real halved(", "real other(")),
        (("kernel void", '#ifndef NEW\n#error "pass NEW"\n#endif\nkernel void'), ("-DT", "-DNEW -DT")),
    ],
)
def test_a_record_that_the_host_has_left_behind_is_unchecked(cli, recorded, mode, in_kernel, in_host):
    write({"scale.cl": KERNEL.replace(*in_kernel), "host.c": HOST.replace(*in_host)})
    assert check(cli, *mode)[0] == []
    assert "record again" in cli("--compile", "-v", *mode).stdout


@MODES
def test_a_slip_is_found_though_the_host_has_changed(cli, recorded, mode):
    write({"scale.cl": KERNEL.replace("get_global_id(0);", "get_global_id(0)"), "host.c": HOST + "int more;"})
    assert check(cli, *mode)[0] == ["scale.cl:2"]


def test_a_record_whose_file_is_gone_is_unchecked(cli, recorded):
    os.rename("scale.cl", "renamed.cl")
    found, unchecked = check(cli)
    assert found == [] and "the record no longer matches scale.cl: no such file or directory" in unchecked


@pytest.mark.parametrize(("verdict", "expected"), [("built", []), ("failed", ["odd.cl:1"])])
def test_the_drivers_verdict_stands_while_the_code_is_the_same(cli, record, verdict, expected):
    write({"odd.cl": (text := "kernel void odd(global T* out) { *out = *out % 2; }\n")})
    record({"source": text, "options": "-DT=float", "verdict": verdict})
    assert check(cli)[0] == expected


def test_the_options_of_a_record_pass_the_same_list_as_others(cli, record):
    write({"a.cl": (text := "kernel void a(global T* out) { *out = 0; }\n")})
    [entry] = record({"source": text, "options": "-DT=int"})
    entry["options"] += ["-Xclang", "-dependency-file", "-Xclang", "written", "-MD", "-MF", "written"]
    with open("cl-lint-builds.jsonl", "a") as file:
        file.write(json.dumps(entry) + "\n")
    assert check(cli)[0] == [] and not os.path.exists("written")


def test_the_other_commands_list_a_record(cli, recorded):
    assert "cl-lint-builds.jsonl:2" in cli("explain", "scale.cl:4").stdout
    untested = lint_paths("scale.cl", Options(select="untested-branch"))
    assert [finding.line for finding in untested] == [5, 8]
    write({"scale.cl": KERNEL.replace("data[i] *=", "data[i] +=")})
    assert "1 of 1 build" in cli("changes", "HEAD").stdout


def test_another_file_of_records_is_named_as_builds(cli, recorded):
    os.rename("cl-lint-builds.jsonl", "gpu.jsonl")
    write({"scale.cl": KERNEL.replace("data[i] *= by", "data[i] %= 2")})
    assert check(cli, "--builds", "gpu.jsonl")[0] == ["scale.cl:4"]


JOINED = {
    "common.cl": "real twice(real value) { return value + value; }\n",
    "body.cc": "for (int round = 0; round < count; round++) { total += twice(data[round]); }\n",
    "main.cc": "kernel void sum(global real* data, int count) {\nreal total = 0;\nBODY\n*data = total;\n}\n",
}


@MODES
@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("common.cl", "value + value", "2 * value", []),
        ("common.cl", "value + value", "value % 2", ["common.cl:1"]),
        ("common.cl", "real value", "real value, int times", ["body.cc:1"]),
        ("body.cc", "total +=", "total %=", ["body.cc:1"]),
        ("body.cc", "total +=", "total -=", []),
        ("main.cc", "= total", "= total.x", ["main.cc:4"]),
    ],
)
def test_joined_files_of_any_suffix_are_checked_together(cli, record, mode, name, old, new, expected):
    write(JOINED)
    record(
        "typedef float real;\n" + JOINED["common.cl"] + JOINED["main.cc"].replace("BODY", JOINED["body.cc"])
    )
    commit({})
    write({name: JOINED[name].replace(old, new)})
    assert check(cli, *mode)[0] == expected


MAKO = """kernel void sum(global ${T}* out) {
    ${T} total = ${n // 2};
% for i in range(n):
    total += out[${i}];
% endfor
% if n > 9:
    total = -total;
% endif
    out[0] = total;
}
"""


@pytest.mark.parametrize(
    ("old", "new", "expected", "note"),
    [
        ("out[0]", "out[1]", [], ""),
        ("total += out", "total %= out", ["sum.cl.mako:4"], ""),
        ("-total;", "-total", [], "no record has this part of the template"),
        ("range(n)", "range(1, n)", [], "the record no longer matches"),
    ],
)
def test_a_template_is_compiled_as_it_was_rendered(cli, record, old, new, expected, note):
    write({"sum.cl.mako": MAKO})
    record(Template(MAKO).render(T="float", n=3))
    commit({})
    assert check(cli) == ([], [])
    write({"sum.cl.mako": MAKO.replace(old, new)})
    found, unchecked = check(cli, "--since", "HEAD")
    assert found == expected and note in " ".join(unchecked) and bool(note) == bool(unchecked)


def test_builds_that_include_other_files_are_programs_of_their_own(cli):
    kernel = "kernel void step(global int* out) { *out = STEP; }\n"
    write(
        {"k.cl": kernel, "step.h": "#define STEP 2\n", "builds.txt": "k.cl -DSTEP=1\nk.cl -include step.h\n"}
    )
    assert check(cli, "--builds", "builds.txt") == ([], [])
    write({"step.h": "#define STEP 2 2\n"})
    assert len(check(cli, "--builds", "builds.txt")[0]) == 1


def test_a_default_type_that_the_host_replaces_is_no_fault(cli, record):
    text = "#ifndef T\n#define T int\n#endif\nkernel void k(global T* a) {\nT v = *a;\n#if N == 2\nv.y = 0;\n#endif\n}\n"
    write({"k.cl": text})
    record({"source": text}, {"source": text, "options": "-DN=1 -DT=char"})
    assert check(cli)[0] == []


IN_A_STRING = {
    "f-string": (
        "ops.py",
        '''def source(kind, step):\n    return f"""\nkernel void add(global {kind}* out) {{\n    out[0] += {step};\n}}"""\n''',
    ),
    "percent": (
        "ops.py",
        '''# Adds.\nADD = """\nkernel void add(global %s* out) {\n    out[0] += %d;\n}""" % (kind, step)\n''',
    ),
    "mako": (
        "ops.py",
        '''ADD = Template("""\nkernel void add(global ${kind}* out) {\n% for i in range(1):\n    out[0] += ${step};\n% endfor\n}""")\n''',
    ),
    "c": (
        "host.c",
        """/* Adds. */\nconst char* add =\n    "kernel void add(global float* out) {\\n"\n    "    out[0] += 2;\\n"\n    "}";\n""",
    ),
}


@pytest.mark.parametrize(("name", "text"), IN_A_STRING.values(), ids=IN_A_STRING)
def test_a_kernel_in_a_string_is_recorded_and_replayed(cli, record, name, text):
    write({name: text})
    [entry] = record("kernel void add(global float* out) {\n    out[0] += 2;\n}")
    assert {part["file"].partition("#")[0] for part in entry["parts"]} == {name}
    commit({})
    assert check(cli) == ([], [])
    write({name: "\n" + text.replace("out[0] +=", "out[0] ^=")})
    assert check(cli, "--since", "HEAD")[0] == [f"{name}:5"]
