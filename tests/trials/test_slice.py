"""A change is first compiled without the function bodies that do not rest on it."""

import random
import re

import pytest
from support import brief, commit, lines, needs, write

from cl_lint import Options, lint_paths
from cl_lint.compiler.sources import Sources, compiler_text
from cl_lint.finding import Coverage
from cl_lint.source.file import Source, Span
from cl_lint.trials.slice import WHOLE

pytestmark = [needs("git"), needs("clang")]
PROGRAM = lines(
    "enum { first, third }; / int one(int i) { return i + first; } / typedef int2 pair; / int two(pair p) { / "
    "int second = 2; / return p.x; / } / kernel void k(global int* p) { p[0] = third; }"
)


def compiled(before, after):
    commit(before)
    write(after)
    return lint_paths(".", Options(compile=True, cache=False), since="HEAD")


@pytest.fixture
def texts(monkeypatch):
    """The kernel as clang gets it, for each time that a revision is set up."""
    found, overlay = [], Sources.overlay

    def noted(self, folder):
        found.append(self.texts[self.kernel.path].decode())
        return overlay(self, folder)

    monkeypatch.setattr(Sources, "overlay", noted)
    return found


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("p.x", "p.y", ["second"]),
        ("return p.x;\n", "", ["second"]),
        ("int2", "int4", ["second", "third"]),
        ("int two(", "long two(", ["second", "third"]),
        ("i + first;", "i + first;\n#define LATE 1\ni++;", ["first", "second", "third"]),
    ],
    ids=["in a body", "a cut", "at file scope", "in a head", "a body with a #define"],
)
def test_which_bodies_clang_gets(old, new, kept, texts):
    report = compiled({"a.cl": PROGRAM}, {"a.cl": PROGRAM.replace(old, new)})
    (text,) = texts
    bodies = re.findall(r"\) {[^}]*?(first|second|third)", text)
    assert bodies == kept
    assert (brief(report), report.unchecked) == ([], [])


def test_a_fault_is_confirmed_in_the_whole_program(texts):
    report = compiled({"a.cl": PROGRAM}, {"a.cl": PROGRAM.replace("p.x", "p.z")})
    assert brief(report) == ["compile-error:6"]
    assert "i + first" not in texts[0] and any("i + first" in text and "p.z" in text for text in texts)


def test_an_old_error_in_another_body_hides_no_line():
    broken = PROGRAM.replace("i + first", "i + * ")
    report = compiled({"a.cl": broken}, {"a.cl": broken.replace("p.x", "p.y")})
    assert ([line.coverage for line in report.lines], report.unchecked) == ([Coverage.COMPILED], [])


@pytest.mark.parametrize(
    "body",
    [
        "#if A / if (i) { / #else / if (!i) { / #endif / i++; }",
        "if (i) { / #if A / } / #else / } / #endif",
        "#define OPEN { / if (i) OPEN i++; }",
        "i = '}'; /* } */ i = i \\ / + 1;",
    ],
)
def test_braces_that_only_seem_to_pair_or_not_to(body):
    text = lines(f"void one(int i) {{ / {body} / }} / kernel void k(global int* p) {{ / p[0] = 1; / }}")
    report = compiled({"a.cl": text}, {"a.cl": text.replace("= 1;", "= 2;")})
    assert ([line.coverage for line in report.lines], report.unchecked) == ([Coverage.COMPILED], [])


def test_emptying_moves_no_other_character():
    source = Source("a.cl", "f() { é; } g() {\\\n b; /* c\n */ } é h() {}\n")
    bodies = [Span(source, *found.span(1)) for found in re.finditer(r"{([^}]*)}", source.code)]
    assert compiler_text(source, bodies).decode() == "f() {     } g() {\n\n    } é h() {}\n"


@pytest.mark.parametrize(
    ("text", "old", "new", "line"),
    [
        ("kernel void k(global int* p) { / if (p[1]) / p[0] = 1; / } / void f() {}", "p[0] = 1;\n", "", 3),
        (
            "void f() { / int h(int); / } / int h(int i) { return i; } / kernel void k() {}",
            "int h(int i",
            "long h(int i",
            4,
        ),
        (
            "void f() { / int h(int); / } / int h(int i) { return i; } / kernel void k() {}",
            "int h(int)",
            "long h(int)",
            4,
        ),
        (
            "void f() { / int v; / v %= 2; / } / ATTRIBUTES / kernel void k(int i MORE) {}",
            "int v",
            "float v",
            3,
        ),
        (
            'void f() { / _Pragma("OPENCL EXTENSION cl_khr_fp16 : enable") / } / kernel void k() { half h; }',
            "enable",
            "disable",
            4,
        ),
    ],
    ids=[
        "at the closing brace",
        "a local prototype",
        "an edited prototype",
        "before an old error",
        "a pragma",
    ],
)
def test_the_slice_hides_no_error_outside_the_edit(text, old, new, line, monkeypatch):
    sliced = compiled({"a.cl": lines(text)}, {"a.cl": lines(text).replace(old, new)})
    monkeypatch.setattr("cl_lint.judge.compiling.slice_of", lambda file: WHOLE)
    assert sliced == lint_paths(".", Options(compile=True, cache=False), since="HEAD")
    assert line in [each.line for each in (*sliced.findings, *sliced.unchecked)]


def test_a_macro_that_only_an_option_uses():
    text = lines("#define BLOCK 16 / kernel void k() { local int t[TILE]; }")
    files = {"a.cl": text, "cl-lint.toml": 'builds = "builds.txt"', "builds.txt": "a.cl -DTILE=BLOCK"}
    assert brief(compiled(files, {"a.cl": text.replace("16", "16.0f")})) == ["compile-error:2"]


@pytest.mark.parametrize("box", ["typedef struct { T v; } box;", "struct s { T v; }; typedef struct s box;"])
def test_a_members_type_counts_though_the_body_does_not_name_it(box):
    text = lines(f"{box} / void one() {{ }} / kernel void k() {{ / }}")
    host = 'void f() { load("a.cl"); build("-DT=float2"); build("-DT=float4"); }\n'
    after = text.replace("k() {", "k() { box b = {(float2)(1, 2)};")
    assert brief(compiled({"a.cl": text, "host.c": host}, {"a.cl": after})) == ["compile-error:3"]


def test_each_of_the_hosts_types_is_tried_on_an_edited_body():
    text = lines(
        "typedef struct { T v; } box; / void one(global box* b) { / b->v = 1; / } / kernel void k() {}"
    )
    builds = "".join(
        f'clBuildProgram(p, 0, 0, "-DN={n} -DT={t}", 0, 0);' for t in ("int", "float") for n in (1, 2)
    )
    host = f'void f() {{ load("a.cl"); {builds} }}\n'
    report = compiled({"a.cl": text, "host.c": host}, {"a.cl": text.replace("v = 1", "v %= 2")})
    assert [(found.line, found.witness) for found in report] == [(3, ("-DT=float",))]


PARTS = [
    ["#define WIDTH 2", "#define WIDTH 4", "#define WIDTH"],
    ["typedef int2 pair;", "typedef int pair;", "typedef float2 pair;", ""],
    ["int one(int i) {", "int one(int i, int j) {", "void one(int i) {"],
    ["#if A"],
    ["i += WIDTH;", "i += WIDTH", "int j = 0;", "}"],
    ["#endif"],
    ["return i; }", "return i + 1; }", "return i.x; }", "return i;", "if (i) }", "return i }"],
    ["int two(pair p) {"],
    ["return p.y % WIDTH; }", "return p.x; }", "return one(p); }"],
    ["kernel void k(global int* p) {"],
    ["#if B", "#if 1", "#if !A"],
    ["p[0] = one(1);", "p[0] = two(1);", "p[0] = one();"],
    ["#endif / }"],
]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 40))])
def test_the_slice_and_the_whole_program_give_the_same_findings(seed, monkeypatch):
    rng = random.Random(seed)
    old = [choices[0] for choices in PARTS]
    new = list(old)
    for at in rng.sample([at for at, choices in enumerate(PARTS) if choices[1:]], rng.choice([1, 1, 2])):
        new[at] = rng.choice(PARTS[at][1:])
    sliced = compiled({"a.cl": lines(" / ".join(old))}, {"a.cl": lines(" / ".join(new))})
    monkeypatch.setattr("cl_lint.judge.compiling.slice_of", lambda file: WHOLE)
    whole = lint_paths(".", Options(compile=True, cache=False), since="HEAD")
    assert (sliced.findings, sliced.lines) == (whole.findings, whole.lines)
