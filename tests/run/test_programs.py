"""A fragment or an included file is judged inside its programs."""

import pytest
from support import lines, needs, write

from cl_lint import Options, explain_kernel, lint_paths, lint_text
from cl_lint.run.check import Part, Task
from cl_lint.run.programs import TaskPlanner
from cl_lint.run.session import Session
from cl_lint.workspace import Workspace

CALL = "kernel void {}(global float* o) {{\n#ifdef SOFT\no[0] = blend({});\n#endif\n}}\n"
JOINED = {
    "mixing.cl": "float blend(float a, float t) { return a * t; }\n",
    "helper.cl": "float twice(float a) {\n#ifdef SOFT\nreturn blend(a);\n#endif\nreturn a; }\n",
    "shade.cl": CALL.format("shade", "1, 2"),
    "blur.cl": CALL.format("blur", "1, 2"),
    "host.cpp": "void f() {\n a = mixing_src + helper_src + shade_src;\n b = mixing_src + helper_src + blur_src; }",
}
SHARED = lines(
    "#if defined(A) && USER == 0 / int a(); / #endif / #if defined(B) && USER == 1 / int b(); / #endif"
)
USERS = {
    f"k{n:02}.cl": f'#define USER {n}\n#include "shared.h"\nkernel void k(void) {{}}\n' for n in range(20)
}


def places(report):
    return [(found.path, found.line, found.rule) for found in report]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("named", "files"), [(".", 4), ("helper.cl", 1), ("mixing.cl", 1)])
def test_a_fault_comes_once_whichever_fragment_is_named(named, files, jobs):
    write(JOINED)
    report = lint_paths(named, jobs=jobs)
    assert (places(report), len(report.files)) == ([("helper.cl", 3, "argument-count")], files)


def test_no_host():
    write(JOINED)
    assert places(lint_paths(".", Options(host=False))) == []


def test_a_suppression_in_a_fragment_holds():
    write(
        {
            **JOINED,
            "helper.cl": JOINED["helper.cl"].replace("(a);", "(a); // cl-lint: ignore[argument-count]"),
        }
    )
    assert places(lint_paths(".")) == []


def test_an_excluded_root_gives_no_finding():
    write({**JOINED, "shade.cl": CALL.format("shade", "1"), "cl-lint.toml": 'exclude = ["shade.cl"]'})
    assert places(lint_paths(".")) == [("helper.cl", 3, "argument-count")]


def test_unsaved_text_is_read_in_its_program(tmp_path):
    write({**JOINED, "helper.cl": "\n"})
    text, path = CALL.format("shade", "1"), str(tmp_path / "shade.cl")
    workspace = Workspace(Options())
    workspace.update(path, text)
    assert (
        places(lint_text(text, path)) == places(workspace.check(path)) == [("shade.cl", 3, "argument-count")]
    )


def test_explain_and_expand_know_the_program(cli):
    write({**JOINED, "host.cpp": JOINED["host.cpp"] + '\nvoid g() { if (a) make("shade.cl", "-DSOFT"); }'})
    assert [(it.key, it.value, it.path, it.line) for it in explain_kernel("shade.cl").inputs().inferred] == [
        ("prelude", "mixing.cl", "host.cpp", 2),
        ("prelude", "helper.cl", "host.cpp", 2),
        ("options", "-DSOFT=1", "host.cpp", 4),
    ]
    assert "host.cpp:4" in cli("explain", "shade.cl").stdout
    assert "twice" in cli("expand", "shade.cl").stdout
    assert "twice" not in cli("expand", "shade.cl", "--no-host").stdout


def test_explain_says_where_the_host_adds_text():
    write({**JOINED, "host.cpp": "auto text = mixing_src + generated() + shade_src;"})
    assert explain_kernel("shade.cl").inputs().inferred[-1].value == "shade.cl"


def test_init_writes_what_was_inferred(cli):
    write({**JOINED, "blur.cl": '#include "tile.h"\n' + JOINED["blur.cl"], "inc/tile.h": ""})
    assert cli("init").returncode == 0
    report = lint_paths(".", Options(host=False))
    assert (places(report), report.unchecked) == ([("helper.cl", 3, "argument-count")], [])


@needs("clang")
@pytest.mark.parametrize("named", [["shared.h"], [*USERS]])
def test_each_shared_branch_has_one_program(tmp_path, named):
    write({"shared.h": SHARED, **USERS})
    tasks = TaskPlanner(Session(Options(compile=True))).tasks(
        [Task(str(tmp_path / name), name) for name in named]
    )
    assert {task.shown: len(task.covers) for task in tasks if task.covers} == {"k00.cl": 1, "k01.cl": 1}
    assert sum(task.part is Part.CODE for task in tasks) == (2 if named == ["shared.h"] else 0)


@needs("clang")
def test_an_included_file_is_compiled_in_its_includer():
    stage = lines("pair stage(pair a) { / #ifdef TWICE / return a.z; / #endif / return a; }")
    write(
        {"stage.cl": stage, "main.cl": 'typedef float2 pair;\n#include "stage.cl"\nkernel void k(void) {}\n'}
    )
    report = lint_paths("stage.cl", Options(compile=True))
    assert (places(report), report.unchecked, report.files) == (
        [("stage.cl", 3, "compile-error")],
        [],
        ["stage.cl"],
    )


@needs("clang")
def test_the_include_guard_of_a_host_header_is_no_option():
    source = lines("kernel void k(global int* o) { / #ifdef EMULATION_H / o[0] = o; / o = 1.5f; / #endif / }")
    write({"k.cl": source, "src/emulation.h": lines("#ifndef EMULATION_H / #define EMULATION_H / #endif")})
    assert places(lint_paths("k.cl", Options(compile=True))) == []
    assert places(lint_paths("k.cl", Options(compile=True, host=False))) != []
