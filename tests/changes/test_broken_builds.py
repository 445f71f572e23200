"""Builds that compiled before a change. tests/cases/changes.toml has more."""

import json
import subprocess

import pytest
from support import brief, commit, git, lines, needs, write

from cl_lint import Options, lint_paths
from cl_lint.finding import Coverage

pytestmark = [needs("git"), needs("clang")]
KERNEL = "kernel void k(global float* p) {{\n{}}}\n".format


def compiled(before, after):
    commit(before)
    write(after)
    return lint_paths(".", Options(compile=True), since="HEAD")


def test_the_finding_has_its_options_its_command_and_the_change():
    text = lines(
        "#if WIDE / float4 v = 0; / #else / {} v = 0; / #endif / #if FIRST / p[0] = v.x; / #endif / #if IDLE / p[1] = 0; / #endif"
    )
    (found,) = compiled({"a.cl": KERNEL(text.format("float2"))}, {"a.cl": KERNEL(text.format("float"))})
    assert (found.line, [option for option in found.witness if "-D" in option]) == (8, ["-DFIRST=1"])
    assert [(place.line, place.message) for place in found.related] == [(5, "the change is here")]
    run = subprocess.run(
        found.help.partition("reproduce with: ")[2], shell=True, capture_output=True, text=True
    )
    assert "a.cl:8:" in run.stderr


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("p[0] = (1 +); / p[1] = p[2].x;", "p[0] = 1; / p[1] = p[2].x;"),
        ("p[0] = p[1].x;", "p[0] = p[1][2];"),
        ("#if A / float v = 1; / #endif", "#if A / float v = 1; / #endif / #if NEW / p[0] = v; / #endif"),
        ("p[0] = 1;", "VECTOR v = 1; / p[0] = v.x;"),
    ],
    ids=["hidden before", "broken before", "a mix with a new option", "a new type of the host's"],
)
def test_what_is_no_break(before, after):
    assert brief(compiled({"a.cl": KERNEL(lines(before))}, {"a.cl": KERNEL(lines(after))})) == []


def test_a_name_of_its_own_is_no_other_fragments():
    text = lines(
        "#if MAPS / float maps = 1; / #endif / #if {} / p[0] = maps; / #endif / p[1] = from_elsewhere;"
    )
    report = compiled(
        {"a.cl": KERNEL(text.format("MAPS && BUMP"))}, {"a.cl": KERNEL(text.format("BUMP")), "b.cl": ""}
    )
    assert [found.line for found in report] == [6]


def test_a_value_that_guards_name_is_no_stand_in():
    head = lines(
        "#define JOIN(a, b) a##b / #define VECTOR(n) JOIN(float, n) / #if WIDTH == 2 || WIDTH == 4 / typedef VECTOR(WIDTH) real; / #else / typedef float real; / #endif"
    )
    before, after = (head + KERNEL(f"{kind} v = 1;\np[0] = v;\n") for kind in ("float", "real"))
    assert brief(compiled({"a.cl": before}, {"a.cl": after})) == ["compile-error:10"]


def test_a_build_that_lacked_the_name_before():
    head = lines("#if BITS == 32 / typedef float real; / #endif")
    before, after = (
        head + KERNEL(f"real v = 1;\nif (p)\n{{}}\n{last}") for last in ("", "p[0] = (real)2;\n")
    )
    assert brief(compiled({"a.cl": before}, {"a.cl": after})) == []


def test_a_new_program_is_no_revision_of_one_that_shares_a_fragment():
    build = 'void {0}() {{ std::string s = read("types.cl") + read("{0}.cl"); clBuildProgram(s); }}\n'.format
    before = {
        "types.cl": lines("#if BITS == 32 / typedef float real; / #endif"),
        "blur.cl": KERNEL(""),
        "host.cpp": build("blur"),
    }
    after = {"sum.cl": KERNEL("p[0] = (real)2;\n"), "host.cpp": build("blur") + build("sum")}
    assert brief(compiled(before, after)) == []


@pytest.mark.parametrize(("passed", "expected"), [("-DBYTES", []), ("-DWORDS", [4])])
def test_an_option_ends_on_purpose_when_the_host_drops_it_too(passed, expected):
    host = 'int build(cl_program p) {{ return clBuildProgram(p, 0, 0, "{}", 0, 0); }}\n'.format
    arms = "#if BYTES / typedef char item; / {}#endif / kernel void k(global item* p) {{}}"
    before = {"a.cl": lines(arms.format("#elif WORDS / typedef int item; / ")), "h.c": host("-DWORDS")}
    report = compiled(before, {"a.cl": lines(arms.format("")), "h.c": host(passed)})
    assert [found.line for found in report] == expected


def test_a_new_header_that_hides_another():
    kernel = '#include "c.h"\n' + KERNEL("Cell c;\np[0] = c.weight;\n")
    before = {
        "cl-lint.toml": 'include-dirs = ["inc"]',
        "k/a.cl": kernel,
        "inc/c.h": "typedef struct { float weight; } Cell;\n",
    }
    assert brief(compiled(before, {"k/c.h": "typedef struct { float mass; } Cell;\n"})) == ["compile-error:4"]


def test_a_new_header_that_is_asked_for():
    kernel = KERNEL(lines('#if __has_include("fast.h") / p[0] = p[1].x; / #endif'))
    assert brief(compiled({"a.cl": kernel}, {"fast.h": ""})) == ["compile-error:3"]


def test_a_new_name_with_a_stand_in_is_unchecked():
    report = compiled(
        {"a.cl": KERNEL("p[0] = OLD;\n")}, {"a.cl": KERNEL("p[0] = OLD;\np[1] = OLD + FRESH;\n")}
    )
    assert (brief(report), [(item.line, "FRESH" in item.reason) for item in report.unchecked]) == (
        [],
        [(3, True)],
    )


def test_a_new_branch_that_never_compiles():
    after = KERNEL(lines("#if NEW / p[0] = p[1].x; / #endif"))
    assert brief(compiled({"a.cl": KERNEL("")}, {"a.cl": after})) == ["compile-error:3"]


def test_a_renamed_kernel_keeps_its_old_error():
    text = KERNEL(lines("#if A / p[0] = p[1].x; / #endif / p[1] = 1; / p[2] = 2;"))
    commit({"a.cl": text})
    git("mv", "a.cl", "b.cl")
    write({"b.cl": text.replace("= 2", "= 3")})
    assert brief(lint_paths(".", Options(compile=True), since="HEAD")) == []


def test_a_listed_build_that_is_new():
    before = {
        "a.cl": KERNEL("T v = 0;\np[0] = v.x;\n"),
        "cl-lint.toml": 'builds = "b.txt"',
        "b.txt": "a.cl -DT=float2\n",
    }
    assert brief(compiled(before, {"b.txt": "a.cl -DT=float2\na.cl -DT=float\n"})) == ["compile-error:3"]


def test_a_suppression_for_a_build_that_was_not_tried_is_not_stale():
    text = KERNEL(
        lines("#if A / p[0] = p[1].x; // cl-lint: ignore[compile-error] / #else / p[0] = 1; / #endif")
    )
    assert brief(compiled({"a.cl": text}, {"a.cl": text.replace("= 1", "= 2")})) == []


def test_lines_that_are_only_wrapped_anew_are_not_counted():
    assert compiled({"a.cl": KERNEL("p[0] = 1;\n")}, {"a.cl": KERNEL("p[0] =\n    1;\n")}).changed_lines == 0


def test_lines_that_no_build_has_are_not_left_out(cli):
    commit({"a.cl": KERNEL(lines("#if 0 / #endif"))})
    write({"a.cl": KERNEL(lines("#if 0 / p[0] = 1; / p[1] = 1; / #endif / // a comment / p[2] = 1;"))})
    write({"new.cl": KERNEL(lines("#if A / p[0] = 1; / #endif / #if 0 / p[1] = 1; / #endif"))})
    report = lint_paths(".", Options(compile=True), since="HEAD")
    others = [
        (line.path, line.line, line.coverage)
        for line in report.lines
        if line.coverage is not Coverage.COMPILED
    ]
    assert others == [
        (path, line, Coverage.IN_NO_BUILD) for path, line in [("a.cl", 3), ("a.cl", 4), ("new.cl", 6)]
    ]
    summary = json.loads(cli("--since", "HEAD", "--compile", "--format", "json").stdout)["summary"]
    assert summary["uncompiled_lines"] == []


TYPED = lines(
    "#define PICK(a, b) (a) / kernel void k(global T* p, global int* q) {{ / "
    "T row[ROWS] = {{0}}; / const T low = p[0]; / {} / }}"
).format


@pytest.mark.parametrize(
    "statement",
    [
        "p[1] = row * low;",
        "p[q[0] + 0.5f] = low;",
        "low = row[ROWS - 1];",
        "p[1] = min(row[ROWS - 1]);",
        "p[1] = PICK(low);",
    ],
)
def test_an_error_that_comes_with_every_type_of_the_hosts(statement):
    assert [found.line for found in compiled({"a.cl": TYPED("")}, {"a.cl": TYPED(statement)})] == [5]


@pytest.mark.parametrize(
    "statement",
    [
        "p[1] = low % 2;",
        "p[1] = q[low];",
        "q[1] = low.s7;",
        "q[1] = low.count;",
        "p[1] = cross(low, low);",
        "uchar4 bytes = 0; p[1] = bytes + low;",
        "if (q[0]) { T* any = p; }",
        "ROWS = 2;",
    ],
)
def test_an_error_that_some_type_or_version_of_the_hosts_mends(statement):
    assert brief(compiled({"a.cl": TYPED("")}, {"a.cl": TYPED(statement)})) == []


def test_a_fragments_new_error_that_no_earlier_file_can_mend():
    text = "void step(global cell* cells) {{\n{}int at = 0;\nat += 1;\n}}\n".format
    assert brief(compiled({"a.cl": text("")}, {"a.cl": text("const ")})) == ["compile-error:3"]


def test_a_build_that_already_lacked_a_type_loses_no_name_by_it():
    text = "#if BITS == 32\ntypedef float real;\n#endif\n" + KERNEL("real a = p[0];\n@")
    assert (
        brief(compiled({"a.cl": text.replace("@", "")}, {"a.cl": text.replace("@", "real b, c;\nc = a;\n")}))
        == []
    )


def test_a_macro_that_becomes_an_option_had_no_other_builds():
    text = "#if BITS == 32\ntypedef float real;\n#endif\n" + KERNEL("real a = p[0];\n")
    default = "#ifndef BITS\n#define BITS 32\n#endif\n"
    assert brief(compiled({"a.cl": "#define BITS 32\n" + text}, {"a.cl": default + text})) == []


def test_a_new_error_under_doubtful_options_that_failed_before_is_listed():
    text = KERNEL(lines("T v = 1; / p[0] = sin(v); / p[1] = 1;"))
    builds = "".join(f'void {t}_() {{ addOptions("-DT={t}"); }}\n' for t in ("float", "int2"))
    files = {"a.cl": text, "b.cl": KERNEL(""), "host.c": builds}
    report = compiled(files, {"a.cl": text.replace("p[1] = 1", "p[1] = v")})
    assert brief(report) == []
    assert [(item.line, "failed with them before" in item.reason) for item in report.unchecked] == [(4, True)]
