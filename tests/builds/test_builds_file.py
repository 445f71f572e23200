import json
import os

import pytest
from support import brief, lines, lint, write

from cl_lint.builds.builds_file import BuildsFile
from cl_lint.source.files import Files


def options(text, kernel="src/a.cl", name="builds.txt"):
    write({name: text, kernel: ""})
    return [build.options for build in BuildsFile(os.path.abspath(name), Files()).of(os.path.abspath(kernel))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a.cl -DA=1 -D B=2 -UC", [("-DA=1", "-DB=2", "-UC")]),
        ("# all\n\nsrc/*.cl -DA=1 # wide\n", [("-DA=1",)]),
        ("**/a.cl -DA=1 \\\n  -DB=2", [("-DA=1", "-DB=2")]),
        ("a.cl '-DS=x + y' -cl-std=CL2.0", [("-DS=x + y", "-cl-std=CL2.0")]),
        ("a.cl -DA=1\na.cl -DA=1\nb.cl -DA=2\nother/a.cl -DA=3", [("-DA=1",)]),
        (b"\xef\xbb\xbfa.cl -DA=1\r\na.cl -DA=2\r\n", [("-DA=1",), ("-DA=2",)]),
    ],
)
def test_the_builds_of_a_kernel(text, expected):
    assert options(text) == expected


def test_a_compilation_database_is_read():
    entries = [
        {"directory": "src", "file": "a.cl", "command": "clang -DA=1 -c a.cl"},
        {"directory": ".", "file": "src/a.cl", "arguments": ["clang", "-DA=2"]},
    ]
    assert options(json.dumps(entries), name="compile_commands.json") == [("-DA=1",), ("-DA=2",)]


def test_options_that_run_code_or_write_files_are_dropped():
    write({"builds.txt": "a.cl -fplugin=p.so -Xclang -load -o out @more -cl-mad-enable"})
    (build,) = BuildsFile(os.path.abspath("builds.txt"), Files()).of(os.path.abspath("a.cl"))
    assert build.flags == ("-cl-mad-enable",)


@pytest.mark.parametrize("line", ["-DA=1", "kernel.cl '-DA=1", "kernel.cl -D", "kernel.cl -D1x"])
def test_a_bad_line_is_exit_2_with_its_number(cli, line):
    write({"kernel.cl": "", "builds.txt": f"kernel.cl\n{line}\n"})
    result = cli("kernel.cl", "--builds", "builds.txt")
    assert result.returncode == 2
    assert "builds.txt:2" in result.stderr


def test_a_line_that_matches_no_kernel_is_said(cli):
    write({"kernel.cl": "", "builds.txt": "kernel.cl\nkernal.cl -DA=1\n"})
    result = cli(".", "--builds", "builds.txt")
    assert result.returncode == 0
    assert "builds.txt:2" in result.stderr


@pytest.mark.parametrize(("listed", "expected"), [("-DOUT=1", ["undeclared-name:6"]), ("-DIN=1 -DOUT=1", [])])
def test_a_listed_build_is_evidence_for_the_name_rules(listed, expected):
    source = lines(
        "kernel void k(global int* p) { / #if IN / int g = 1; / #endif / #if OUT / *p = g; / #endif / }"
    )
    assert brief(lint(source, {"builds.txt": f"kernel.cl {listed}"}, builds="builds.txt")) == expected


def only_build(line, files=None):
    write({"builds.txt": f"a.cl {line}", **(files or {})})
    (build,) = BuildsFile(os.path.abspath("builds.txt"), Files()).of(os.path.abspath("a.cl"))
    return build


@pytest.mark.parametrize(
    "spelling",
    [
        "--define-macro=N=4",
        "--define-macro N=4",
        "-Wp,-DN=4",
        "-Wp,-D,N=4",
        "-Xclang -DN=4",
        "-Xpreprocessor -DN=4",
        "@outer",
    ],
)
def test_every_spelling_of_a_macro(spelling):
    build = only_build(spelling, {"outer": "@inner", "inner": b"\xef\xbb\xbf-D N=4\r\n"})
    assert (build.options, build.unknown) == (("-DN=4",), ())


@pytest.mark.parametrize(
    "spelling",
    [
        "-Iinc/sub",
        "-isysteminc/sub",
        "-idirafter inc/sub",
        "--include-directory=inc/sub",
        r"-I inc\sub",
        r'"-Iinc\sub"',
    ],
)
def test_every_spelling_of_a_folder(spelling):
    assert only_build(spelling).include_dirs == (os.path.abspath("inc/sub"),)


@pytest.mark.parametrize(
    "spelling", ["-includen.h", "--include=n.h", "-Xclang -include -Xclang n.h", "-imacros n.h"]
)
def test_a_forced_include_is_sought_in_the_folders(spelling):
    assert only_build(f"{spelling} -Iinc", {"inc/n.h": ""}).includes == (os.path.abspath("inc/n.h"),)


@pytest.mark.parametrize(
    ("line", "unknown"),
    [
        ("-c a.cl -o a.bc -emit-llvm -g -fPIC -MD -MF a.d -x cl -cl-nv-verbose", ()),
        ("@missing -include-pch a.pch -funheard-of", ("@missing", "-include-pch a.pch", "-funheard-of")),
        ("@loop", ("@loop",)),
    ],
)
def test_options_that_may_matter_and_are_not_understood(line, unknown):
    assert only_build(line, {"loop": "@loop"}).unknown == unknown


def test_a_builds_folders_and_forced_includes_serve_the_name_rules():
    source = lines('#include "a.h" / kernel void k(global int* p) { / #if A / *p = f(gain, 2); / #endif / }')
    files = {
        "inc/a.h": "int f(int a);\n",
        "b.h": "constant int gain = 1;\n",
        "builds.txt": "kernel.cl -Iinc -include b.h",
    }
    assert brief(lint(source, files, builds="builds.txt")) == ["argument-count:4"]
