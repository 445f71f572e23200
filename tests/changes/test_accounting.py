"""Every changed line is compiled, in no build, behind a finding, or unchecked with its cause."""

import json
import random
from pathlib import Path

import pytest
from support import brief, commit, git, needs, write

from cl_lint import Options, lint_paths
from cl_lint.finding import ChangedLine, Coverage, Remedy, Unchecked
from cl_lint.run.batch import collect
from cl_lint.run.check import FileResult, Task

pytestmark = [needs("git"), needs("clang")]
KERNEL = "kernel void k(global int* p) {{\n{}\n}}\n".format
COMPILING = ("--since", "HEAD", "--compile")


def changed(before, after):
    commit(before)
    write(after)
    return lint_paths(".", Options(compile=True), since="HEAD")


def causes(report):
    assert all(line.cause in report.unchecked for line in report.lines if line.cause)
    return {(line.path, line.line): line.cause.reason for line in report.lines if line.cause}


def test_the_best_answer_counts_and_a_cause_goes_with_its_last_line():
    made_up, standing = Unchecked("h.h", 1, "one"), Unchecked("h.h", 2, "two")
    error = Unchecked("h.h", 3, "three", Remedy("", is_error=True))
    first = {ChangedLine("h.h", item.line, Coverage.UNCHECKED, item) for item in (made_up, standing, error)}
    states = {1: Coverage.COMPILED, 2: Coverage.IN_NO_BUILD, 3: Coverage.COMPILED}
    second = {ChangedLine("h.h", *entry) for entry in states.items()}
    report = collect(
        FileResult(Task(name, name), lines=lines) for name, lines in [("a", first), ("b", second)]
    )
    assert (report.uncompiled_lines, report.unchecked) == ([("h.h", 2)], [standing, error])


def test_a_header_that_nothing_includes(cli, monkeypatch):
    report = changed(
        {"k.cl": KERNEL("")}, {"a, b.clh": "// new\nint a;\nint b;\n\nint c;\n", "host.h": "int d;\n"}
    )
    assert causes(report) == {
        ("a, b.clh", n): "no kernel that was compiled includes this file" for n in (2, 3, 5)
    }
    assert [cli(*COMPILING, *flag).returncode for flag in ([], ["--fail-on-unchecked"])] == [0, 1]
    data = json.loads(cli(*COMPILING, "--format", "json").stdout)
    assert [(line["state"], line["cause"]) for line in data["lines"]] == [
        ("unchecked", data["unchecked"][0])
    ] * 3
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", ".git/summary")
    said = "changed lines 2-3, 5 not compiled: no kernel"
    notice, gap, _ = cli(*COMPILING).stdout.splitlines()
    assert notice.startswith("::notice file=a%2C b.clh,line=2,endLine=5,")
    assert said in notice and said in gap
    assert f"| a, b.clh:2 | notice | unchecked | {said}" in Path(".git/summary").read_text()
    write({"cl-lint.toml": 'prelude = ["a, b.clh"]', "a, b.clh": "constant int a = 1;\n"})
    assert "1 of 1 changed line compiled" in cli(*COMPILING).stdout


def test_lines_behind_a_finding_that_the_baseline_holds_are_unchecked(cli):
    commit({"k.cl": KERNEL("")})
    write({"k.cl": KERNEL("#if A\np[0] = 1;")})
    assert {line.coverage for line in lint_paths(".", Options(compile=True), since="HEAD").lines} == {
        Coverage.BEHIND_FINDING
    }
    cli("--write-baseline", "old.json")
    assert cli(*COMPILING, "--baseline", "old.json", "--fail-on-unchecked").returncode == 1


@pytest.mark.parametrize("body", ["p[0] = 2;", ""])
def test_the_hook_says_that_clang_is_missing(cli, monkeypatch, body):
    commit({"k.cl": KERNEL("p[0] = 1;")})
    write({"k.cl": KERNEL(body)})
    git("add", ".")
    monkeypatch.setattr("cl_lint.compiler.finder.on_path", lambda name: None)
    run = cli("--since", "HEAD", "--hook", "cl-lint-changes")
    assert (run.returncode, "there is none on PATH" in run.stdout) == (0, True)


def test_without_compile_the_summary_says_so(cli):
    commit({"k.cl": KERNEL("")})
    write({"k.cl": KERNEL("p[0] = 1;")})
    run = cli("--since", "HEAD", "--fail-on-unchecked")
    assert (run.returncode, "nothing compiled without --compile" in run.stdout) == (0, True)


def test_lines_that_a_sample_leaves_out(monkeypatch):
    monkeypatch.setattr("cl_lint.changes.touched._CHARACTERS", 0)
    monkeypatch.setattr("cl_lint.changes.touched._FEWEST_COMPILED", 2)
    names = [f"{number}.cl" for number in range(5)]
    report = changed(dict.fromkeys(names, KERNEL("p[0] = 1;")), dict.fromkeys(names, KERNEL("p[0] = 2;")))
    assert (report.changed_lines, ["sample" in cause for cause in causes(report).values()]) == (5, [True] * 3)


@pytest.mark.parametrize(
    "includer",
    [
        '#if 0\n#include "b.cl"\n#endif\n',
        '/*\n#include "b.cl"\n*/\n',
        '#ifdef NEVER\n#include "b.cl"\n#endif\n',
    ],
)
def test_a_file_that_is_included_only_where_no_build_goes_is_a_kernel(includer):
    before = {"a.cl": "#undef NEVER\n" + includer, "b.cl": KERNEL("")}
    assert brief(changed(before, {"b.cl": KERNEL("p[0] = 1 2;")})) == ["compile-error:2"]


def test_a_kernel_that_includes_itself_is_compiled():
    source = '#ifndef AGAIN\n#define AGAIN\n#include "k.cl"\n#else\n{}#endif\n'.format
    report = changed({"k.cl": source(KERNEL(""))}, {"k.cl": source(KERNEL("p[0] = 1 2;"))})
    assert brief(report) == ["compile-error:6"]


@pytest.mark.parametrize(
    "settings",
    [
        {"cl-lint.toml": 'compile-flags = ["-include", "inc/t.h"]'},
        {"cl-lint.toml": 'builds = "b.txt"', "b.txt": "k.cl @flags", "flags": "-include inc/t.h"},
    ],
)
def test_a_header_that_options_bring_in(settings):
    before = {"k.cl": KERNEL("p[0] = STEP;"), "inc/t.h": "#define STEP 1\n", **settings}
    assert [found.rule for found in changed(before, {"inc/t.h": "#define STEP 1 +\n"})] == ["compile-error"]


def test_the_lines_of_a_header_that_only_some_builds_bring_in_are_counted():
    before = {"k.cl": KERNEL(""), "cl-lint.toml": 'builds = "b.txt"', "b.txt": "k.cl\nk.cl -include t.h"}
    report = changed(before | {"t.h": "#define STEP 1\n"}, {"t.h": "#define STEP 2\n"})
    assert [(line.path, line.line) for line in report.lines] == [("t.h", 1)]


def test_a_file_of_options_touches_only_its_kernels():
    before = {"cl-lint.toml": 'builds = "b.txt"', "b.txt": "a.cl @flags\nb.cl -DSTEP=1", "flags": "-DSTEP=1"}
    before |= dict.fromkeys(["a.cl", "b.cl"], KERNEL("p[0] = STEP;"))
    report = changed(before, {"flags": "-DSTEP=1+"})
    assert (report.files, brief(report)) == (["a.cl"], ["compile-error:2"])


def test_a_new_device_finds_what_the_old_one_accepted():
    before = {"k.cl": KERNEL("double d = p[0];"), "cl-lint.toml": 'devices = ["cl1.2"]'}
    report = changed(before, {"cl-lint.toml": 'devices = ["cl1.2", "cl1.2-minimal"]'})
    assert brief(report) == ["compile-error:2"]


@pytest.mark.parametrize(
    "beside, findings",
    [
        ({}, ["missing-include:1"]),
        ({"CMakeLists.txt": "configure_file(sizes.txt made.h)"}, []),
        ({"tools/made.py": ""}, []),
        ({".gitignore": "m*.h"}, []),
        ({"other.cl": '#include "made.h"\n'}, []),
        ({".gitmodules": '[submodule "lib"]\n\tpath = lib\n'}, []),
        ({"cl-lint.toml": 'system-includes = ["made.h"]'}, []),
    ],
)
def test_a_new_include_is_a_finding_unless_something_may_supply_it(beside, findings):
    commit({"k.cl": KERNEL(""), **beside})
    write({"k.cl": '#include "made.h"\n' + KERNEL(""), "other.cl": beside.get("other.cl", "") + "\nint a;\n"})
    assert brief(lint_paths(".", since="HEAD")) == findings


# Each `@` is a place for a statement.
TEMPLATES = {
    "lib.h": "void help(global int* p) {\n@\n#ifdef WIDE\n@\n#endif\n}\n",
    "main.cl": '#include "lib.h"\n'
    + KERNEL("@\n#if MODE == 1\n@\n#elif MODE == 2\n@\n#else\n@\n#endif\n#if 0\n@\n#endif\nhelp(p);"),
    "other.cl": '#include "lib.h"\n' + KERNEL("#ifndef WIDE\n@\n#endif\n@"),
    "old_error.cl": KERNEL("p[0] = p[1] COMPARE p[2];\n@\n#if A\n@\n#endif"),
    "unused.clh": "void spare(global int* p) {\n@\n}\n",
}
STATEMENTS = ["p[#] = 1;"] * 6 + ["p[#] = 1 2;", "p[#] = SIZE;", "p[#] = nowhere(p);", '#include "gone#.h"']


def filled(statements):
    """The files, and the path and line of each place."""
    files, places = {}, []
    for name, template in TEMPLATES.items():
        lines = template.splitlines()
        for index in (index for index, line in enumerate(lines) if line == "@"):
            lines[index] = statements.get(len(places), f"p[{len(places)}] = 0;")
            places.append((name, index + 1))
        files[name] = "\n".join([*lines, ""])
    return files, places


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 40))]
)
def test_after_random_edits_each_changed_line_is_in_exactly_one_state(seed):
    chance = random.Random(seed)
    before, places = filled({})
    edits = {
        place: chance.choice(STATEMENTS).replace("[#", f"[{place}").replace("#.", f"{place}.")
        for place in chance.sample(range(len(places)), chance.randint(2, 6))
    }
    report = changed(before, filled(edits)[0])
    assert [(line.path, line.line) for line in report.lines] == sorted(places[place] for place in edits)
    for line in report.lines:
        assert (line.coverage is Coverage.UNCHECKED) == (line.cause in report.unchecked)
        assert (line.coverage is Coverage.IN_NO_BUILD) == ((line.path, line.line) == ("main.cl", 12))
        assert line.coverage is not Coverage.BEHIND_FINDING or report.findings
        # A line that cannot compile never passes as compiled.
        if "1 2" in edits[places.index((line.path, line.line))] and line.coverage is Coverage.COMPILED:
            assert report.findings or any(item[:2] == line[:2] for item in report.unchecked)
