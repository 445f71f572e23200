import os
import shutil
import subprocess
import sys
import tempfile

import pytest
from support import brief, lines, lint, needs, write

from cl_lint import Options, lint_paths, lint_text

pytestmark = needs("clang")


def kernel(body, parameters="global int* p"):
    return lines(f"kernel void k({parameters}) {{ / {body} / }}")


def compiled(source, files=None, **options):
    return lint(source, files, compile=True, **options)


def reproduces(finding):
    command = finding.help.partition("reproduce with: ")[2]
    return finding.message in subprocess.run(command, shell=True, capture_output=True, text=True).stderr


NO_SEMICOLON = kernel("#if A == 3 / p[0] = 1 / #endif / p[1] = 2;")


@pytest.mark.parametrize("compiler", ["clang", "clang-19"])
@pytest.mark.parametrize(
    ("source", "line", "witness"),
    [
        (NO_SEMICOLON, 3, ("-DA=3",)),
        (kernel("#if A / p[0] = 1; / #else / p[0].x = 1; / #endif"), 5, ()),
        (kernel("#if A / #if B > 4 / p[0] = (int2)(1, 2); / #endif / #endif"), 4, ("-DA=1", "-DB=5")),
        (kernel("#if A / p[0] = WIDTH * 2 / #endif / p[1] = 2;", "global TYPE* p"), 3, ("-DA=1",)),
        (kernel("switch (p[0]) { / case 1: break; / #if A / case 1: break; / #endif / }"), 5, ("-DA=1",)),
    ],
)
def test_a_fault_comes_with_its_line_its_fewest_options_and_a_command(source, line, witness, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    (finding,) = compiled(source, compiler=compiler)
    assert (finding.rule, finding.line, tuple(finding.witness)) == ("compile-error", line, witness)
    assert reproduces(finding)


def test_nothing_is_compiled_without_the_option():
    report = lint(NO_SEMICOLON)
    assert (brief(report), report.branches) == ([], 0)


def test_one_fault_does_not_hide_the_other_branches():
    report = compiled(kernel("#if A / p[0] = 1 / #endif / p[1] = 0; / #if B / p[2].y = 1; / #endif"))
    assert brief(report) == ["compile-error:3", "compile-error:7"]
    assert report.compiled == report.branches == 2


def test_a_fault_in_a_header_is_reported_there():
    header = lines("#if A / constant int n = 1 / #endif / constant int m = 2;")
    (finding,) = compiled(
        '#include "a.h"\n' + kernel("p[0] = m; / #if A / p[1] = 0; / #endif"), {"a.h": header}
    )
    assert (finding.path, finding.line) == ("a.h", 2)


def test_a_more_specific_rule_speaks_alone():
    source = kernel("int total = 0; / #if A / p[0] = totl; / #endif")
    assert brief(compiled(source)) == ["undeclared-name:4"]


def test_a_suppression_applies():
    source = NO_SEMICOLON.replace("= 1\n", "= 1 // cl-lint: ignore[compile-error]\n")
    assert brief(compiled(source)) == []


@pytest.mark.parametrize(
    "source",
    [
        kernel("#if A / p[0] = CONVERT(p[1]) * SCALE; / #endif", "global TYPE* p"),
        kernel("#if A / TYPE v = p[0]; v.w = 0; p[0] = v; / #endif", "global TYPE* p"),
        kernel("#if A / local int tile[SIZE]; tile[0] = 1; / #endif"),
        kernel("#if A / p[0] = __builtin_amdgcn_readlane(p[1], 0); / #endif"),
        kernel("#if A / p[0] = vload_half(0, (global half*)p + OFFSET); / #endif"),
        kernel("#if __OPENCL_C_VERSION__ >= 200 / p[0] = get_global_linear_id(); / #endif"),
    ],
)
def test_what_the_host_or_the_vendor_supplies_is_no_fault(source):
    assert brief(compiled(source)) == []


def test_an_error_that_a_stand_in_may_cause_names_the_macro_to_supply():
    report = compiled(kernel("#if A / p[0].weight.low = 1; / #endif", "global CELL* p"))
    assert brief(report) == []
    assert "supply CELL" in report.unchecked[0].reason
    assert report.compiled < report.branches


REAL = lines("#if WIDTH == 2 / typedef float2 real; / #else / typedef float real; / #endif")


def test_bodies_that_clash_only_when_two_layouts_are_passed_are_no_fault():
    """Builds tend to define COPY, which the last body does without."""
    source = lines(
        "#if defined(IN_A) && defined(OUT_B) / #define COPY p[0] = p[1] / #endif"
        " / #if defined(IN_B) && defined(OUT_A) / #define COPY p[1] = p[0] / #endif"
        " / kernel void k(global int* p)"
        " / #if defined(IN_A) && defined(OUT_B) / { COPY; } / #endif"
        " / #if defined(IN_B) && defined(OUT_A) / { COPY; } / #endif"
        " / #if defined(IN_B) && defined(OUT_B) / { p[0] = 0; } / #endif"
    )
    assert brief(compiled(source, select=["compile-error"])) == []


def test_an_error_that_needs_a_mix_of_options_is_unchecked():
    report = compiled(REAL + kernel("#ifdef CONJUGATE / p[0].y = 0; / #endif", "global real* p"))
    assert brief(report) == []
    assert report.compiled == report.branches


@pytest.mark.parametrize(
    ("permute", "expected"),
    [(["WIDTH=1,2"], []), (["WIDTH=1,2", "CONJUGATE=undefined,1"], ["compile-error:8"])],
)
def test_declared_values_count_only_if_they_decide_the_place(permute, expected):
    source = REAL + kernel("#ifdef CONJUGATE / p[0].y = 0; / #endif", "global real* p")
    assert brief(compiled(source, permute=permute)) == expected


def test_a_listed_build_is_compiled_as_given():
    files = {"builds.txt": "kernel.cl -DCELL=float4\nkernel.cl -DCELL=float2\n"}
    (finding,) = compiled(kernel("p[0].w = 1;", "global CELL* p"), files, builds="builds.txt")
    assert (finding.line, tuple(finding.witness)) == (2, ("-DCELL=float2",))
    assert reproduces(finding)


def test_unsaved_text_is_compiled_instead_of_the_file():
    write({"kernel.cl": kernel("p[0] = 1;")})
    assert brief(lint_text(NO_SEMICOLON, "kernel.cl", Options(compile=True))) == ["compile-error:3"]


def test_a_prelude_supplies_its_types():
    files = {"types.cl": "typedef struct { int n; } Cell;\n", "cl-lint.toml": 'prelude = ["types.cl"]\n'}
    report = compiled(kernel("#if A / p->m = 1; / #else / p->n = 1; / #endif", "global Cell* p"), files)
    assert brief(report) == ["compile-error:3"]
    assert reproduces(report.findings[0])


def test_a_fragment_whose_program_is_unknown_is_unchecked():
    report = compiled(kernel("#if A / p->n = 1; / #endif", "global Cell* p"))
    assert (brief(report), report.compiled) == ([], 0)
    assert "Cell" in report.unchecked[0].reason


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("{", "{ /* é */").encode("latin-1"),
        lambda text: f'R"({text})"'.encode(),
    ],
    ids=["crlf", "bom", "utf-16", "latin-1", "raw string"],
)
def test_a_file_as_people_save_it_gives_the_same_place(saved):
    (finding,) = compiled(saved(NO_SEMICOLON))
    assert (finding.line, finding.column) == (3, 9)


def test_the_output_is_the_same_for_any_number_of_jobs(cli):
    write({f"k{n}.cl": NO_SEMICOLON.replace("== 3", f"== {n + 1}") for n in range(4)})
    one, three = (cli(".", "--compile", "--jobs", jobs) for jobs in (1, 3))
    assert one.stdout == three.stdout
    assert one.stdout.count("error[compile-error]") == 4


def test_a_build_whose_options_were_not_understood_is_not_judged_as_given():
    report = compiled(kernel("p[0] = TILE;"), {"builds.txt": "kernel.cl @lost.rsp"}, builds="builds.txt")
    assert brief(report) == []
    assert "@lost.rsp" in report.unchecked[0].reason


@pytest.mark.parametrize("compiler", ["clang", "clang-19"])
@pytest.mark.parametrize("code", ["int n = p;", "const n = 1;", "global float* q = p;"])
def test_what_only_later_versions_of_clang_refuse_is_no_finding(code, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    report = compiled(kernel(f"#if A / {code} / #endif"), compiler=compiler)
    assert (brief(report), report.compiled) == ([], 1)


def test_the_systems_headers_are_not_read():
    report = compiled("#include <errno.h>\n" + kernel("p[0] = 1;"))
    assert "'errno.h' file not found" in report.unchecked[0].reason


@pytest.mark.parametrize("name", ["@k.cl", "-k.cl", "opencl-c-extra.cl"])
def test_the_command_reproduces_the_error_whatever_the_kernels_name(name, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    write({name: NO_SEMICOLON, "k.cl": "x -o written"})
    (finding,) = lint_paths(os.path.abspath(name), Options(compile=True))
    assert reproduces(finding)


def test_a_module_that_a_pragma_builds_leaves_no_file(monkeypatch):
    os.mkdir("temporary")
    monkeypatch.setenv("TMPDIR", os.path.abspath("temporary"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    compiled(lines("#pragma clang module build m / module m {} / #pragma clang module endbuild") + kernel(""))
    assert os.listdir("temporary") == []


def test_a_fatal_error_in_one_build_hides_nothing_in_the_next():
    body = '#if V == 1 / #include "no.h" / #elif V == 2 / p[0] = 1; / #elif V == 3 / p[0].x = 1; / #endif'
    assert brief(compiled(kernel(body), select=["compile-error"])) == ["compile-error:7"]


@pytest.mark.parametrize("fallback", ["", "#ifndef __has_builtin / #define __has_builtin(x) 0 / #endif / "])
def test_clang_is_asked_about_has_builtin(fallback):
    body = "#if __has_builtin(__builtin_assume) / p[0].x = 1; / #else / p[0].y = 2; / #endif"
    report = compiled(lines(fallback + "\n") + kernel(body))
    assert [finding.excerpt.text for finding in report] == ["p[0].x = 1;"]
    assert any("feature test" in note.reason for note in report.unchecked)


def test_a_directive_that_is_escaped_for_a_string_is_unchecked_and_hides_no_other_error():
    report = compiled('#line 2 \\"k.cl\\"\n' + NO_SEMICOLON)
    assert brief(report) == ["compile-error:4"]
