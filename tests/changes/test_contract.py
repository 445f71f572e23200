"""Changes that set the host and a kernel apart."""

import os
import shutil

import pytest
from support import commit, needs, write

from cl_lint import Options, lint_paths

pytestmark = needs("git")

FILES = {
    "types.cl": "float twice(float x) { return 2 * x; }\n",
    "blur.cl": "kernel void blur(global T* o) {\n#ifdef EDGES\n  o[1] = 0;\n#endif\n  o[0] = twice(RADIUS) * (o[2] % 2);\n}\n",
    "edge.cl": "kernel void find_edges(global int* o) { o[0] = RADIUS; }\n",
    "host.cpp": """void blur(bool edges) {
    std::string text = load("types.cl") + load("blur.cl"), o = "-DT=int";
    o += " -DRADIUS=2";
    if (edges) o += " -DEDGES";
    clCreateKernel(buildProgram(text, o), "blur", 0);
}
void edge() { clCreateKernel(buildProgram(load("edge.cl"), "-DRADIUS=1"), "find_edges", 0); }
""",
}


def after(*edits, **options):
    """The findings, each with its other places, for edits of the form (file, old text, new text)."""
    commit(FILES)
    files = dict(FILES)
    for name, old, new in edits:
        assert old in files[name]
        files[name] = files[name].replace(old, new)
    write(files)
    for name in (name for name in files if not files[name]):
        os.remove(name)
    report = lint_paths(".", Options(**options), since="HEAD")
    return [
        " ".join([found.rule, *(f"{place.path}:{place.line}" for place in (found, *found.related))])
        for found in report
    ]


@pytest.mark.parametrize(
    ("edit", "finding"),
    [
        (("host.cpp", 'o += " -DRADIUS', '// o += " -DRADIUS'), "undeclared-name blur.cl:5 host.cpp:3"),
        (("host.cpp", "-DRADIUS=2", "-DREACH=2"), "undeclared-name blur.cl:5 host.cpp:3"),
        (("host.cpp", "-DEDGES", "-DBORDERS"), "unknown-macro blur.cl:2 host.cpp:4"),
        (
            ("host.cpp", 'if (edges) o += " -DEDGES";', '\n#if 0\no += " -DEDGES";\n#endif'),
            "unknown-macro blur.cl:2 host.cpp:4",
        ),
        (("blur.cl", "EDGES", "BORDERS"), "unknown-macro blur.cl:2 host.cpp:4"),
        (("host.cpp", 'load("types.cl") + ', ""), "undeclared-name blur.cl:5 host.cpp:2"),
        (
            ("host.cpp", 'load("types.cl") + load("blur.cl")', 'load("blur.cl") + load("types.cl")'),
            "undeclared-name blur.cl:5 host.cpp:2",
        ),
        (("edge.cl", "find_edges", "edges"), "missing-kernel host.cpp:7 edge.cl:1"),
        (("host.cpp", '"find_edges"', '"sobel"'), "missing-kernel host.cpp:7 edge.cl:1"),
        (("host.cpp", '"edge.cl"', '"edges.cl"'), "missing-kernel host.cpp:7 edge.cl:1"),
    ],
)
def test_one_side_changes(edit, finding):
    assert after(edit) == [finding]


def test_a_deleted_fragment():
    assert "missing-kernel host.cpp:2 types.cl:1" in after(("types.cl", FILES["types.cl"], ""))


@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_a_value_that_breaks_a_build():
    assert after(("host.cpp", "T=int", "T=float"), compile=True) == ["compile-error blur.cl:5 host.cpp:2"]


@pytest.mark.parametrize(
    "edits",
    [
        [("host.cpp", "EDGES", "BORDERS"), ("blur.cl", "EDGES", "BORDERS")],
        [("host.cpp", "find_edges", "sobel"), ("edge.cl", "find_edges", "sobel")],
        [("edge.cl", "find_edges", "ENTRY"), ("host.cpp", '"-DRADIUS=1"', '"-DRADIUS=1 -DENTRY=" + name')],
        [("host.cpp", '" -DEDGES"', 'flag("EDGES")')],
        [("host.cpp", 'if (edges) o += " -DEDGES";', 'if (edges o += " -DEDGES" {;')],
        [("host.cpp", 'load("types.cl") + load("blur.cl")', 'join_files("types.cl", "blur.cl")')],
        [("host.cpp", '"find_edges", 0)', '"sobel", 0) /* cl-lint: ignore[missing-kernel] */')],
        [("host.cpp", "void edge()", 'void more() { clCreateKernel(p, "generated", 0); }\nvoid edge()')],
    ],
)
def test_quiet_changes(edits):
    assert after(*edits) == []


def test_an_entry_point_in_a_string():
    text = 'prg = Program(c, "kernel void blur(void) {}").build()\nprg.blur(queue)\n'
    commit({"a.py": text})
    write({"a.py": text.replace("void blur", "void soften")})
    assert [(found.rule, found.line) for found in lint_paths(".", since="HEAD")] == [("missing-kernel", 2)]


def test_a_bare_stem_may_name_the_file_that_takes_a_kernels_place():
    commit({"blur.cl": "kernel void run(void) {}\n", "host.cpp": 'void f() { add_kernel("blur"); }\n'})
    os.rename("blur.cl", "blur.hip")
    write({"other.cl": ""})
    assert lint_paths(".", since="HEAD").findings == []
