"""A name that a change brings in, and that nobody supplies."""

import pytest
from support import commit, lines, needs, write

from cl_lint import lint_paths

pytestmark = needs("git")
KERNEL = lines(
    '#include "lib.h" / #define TILE_WIDTH 16 / #define MORE_ARGUMENTS / typedef struct { float weight; } cell_t; / '
    "float blend(float a, float b) { return a + b; } / kernel void k(global float* output) { / "
    "float total = TILE_WIDTH * ROWS; / @ / output[0] = total; / }"
)
HOST = 'void run() {{ read("k.cl"); clBuildProgram(p, 0, 0, "-DROWS=4 {}", 0, 0); }}\n'.format


def lacking(statement, before=None, after=None, host=True):
    files = {"k.cl": KERNEL.replace("@", ""), "lib.h": "", "host.c": HOST("") * host}
    commit(files | (before or {}))
    old = (files | (before or {}))["k.cl"]
    write({"k.cl": old.replace("output[0]", lines(statement) + "output[0]"), **(after or {})})
    return [found.message.split("`")[1] for found in lint_paths(".", since="HEAD")]


@pytest.mark.parametrize("host", [True, False])
@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("output[1] = totl;", "totl"),
        ("output[1] = sum;", "sum"),
        ("total = blnd(total, 1);", "blnd"),
        ("cel_t cell;", "cel_t"),
        ("total += TILE_WIDHT;", "TILE_WIDHT"),
        ("total += ROWWS;", "ROWWS"),
        ("total = blend(total, 1 MORE_ARGUMNTS);", "MORE_ARGUMNTS"),
    ],
)
def test_a_stray_variable_or_a_slip(statement, name, host):
    assert lacking(statement, host=host) == [name]


@pytest.mark.parametrize(
    ("statement", "name"), [("total = finish(total);", "finish"), ("item_t it;", "item_t")]
)
@pytest.mark.parametrize("host", [True, False])
def test_a_function_or_type_that_the_repository_lacks_needs_a_host_to_ask(statement, name, host):
    assert lacking(statement, host=host) == [name] * host


@pytest.mark.parametrize(
    "statement",
    [
        "int sum = 1; total += sum;",
        "total += as_size_t(0ul) + clock_read_device() + amd_bfe(1, 2, 3);",
        "#if VENDOR == 2 / total = simd_sum(total); / #endif",
        "#ifdef TRACE / total += TRACE_LEVEL; / #endif",
    ],
)
def test_what_the_host_or_a_compiler_may_supply(statement):
    assert lacking(statement) == []


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("total += COLUMNS;", "COLUMNS"),
        ("FOR_EACH(row) { total += row; }", "FOR_EACH"),
        ("#if ROWS > 2 / total += LIMIT; / #endif", "LIMIT"),
    ],
)
@pytest.mark.parametrize(
    ("files", "is_found"),
    [
        ({}, True),
        ({"host.c": ""}, False),
        ({"CMakeLists.txt": "set(KERNEL_FLAGS -D@=1)"}, False),
        ({"host.c": HOST("").replace("-DROWS=4", "")}, False),
    ],
    ids=["nobody has it", "no host", "a build script has it", "the host's other macros are not seen either"],
)
def test_a_macro_that_nothing_in_the_repository_could_supply(statement, name, files, is_found):
    before = {path: text.replace("@", name) for path, text in files.items()}
    assert lacking(statement, before) == ([name] if is_found else [])


@pytest.mark.parametrize(
    "files",
    [
        {"host.c": HOST("-Dfinish=fabs -Dgain=2")},
        {"lib.h": '#include "generated.h"\n', ".gitignore": "generated.h\n"},
        {"other.cl": "constant float gain = 2;\nfloat finish(float x) { return x; }\n"},
    ],
)
def test_what_something_else_supplies(files):
    assert lacking("total = finish(total) * gain;", after=files) == []


@pytest.mark.parametrize(
    ("options", "names"), [("-DSTEP_H=1", ["STEP_W"]), ("-DSTEP_H=1 -DSTEP_W=1", []), ("", [])]
)
def test_a_sibling_of_an_option_counts_where_the_host_spells_out_only_the_old_one(options, names):
    before = {"k.cl": KERNEL.replace("@", "total += STEP_H;"), "host.c": HOST(options)}
    assert lacking("total += STEP_W;", before) == names


def test_an_option_that_is_renamed_throughout_is_no_slip():
    assert lacking("", after={"k.cl": KERNEL.replace("@", "").replace("ROWS", "ROWWS")}, host=False) == []


def test_a_program_that_already_takes_such_names_from_outside():
    fragment = KERNEL.replace("@", "real scale = factor;")
    assert lacking("total = finish(total) * gain;", {"k.cl": fragment}) == []


def test_a_program_with_large_headers_is_read_whole_for_it(monkeypatch):
    monkeypatch.setattr("cl_lint.syntax.limits.SIEVED_CHARACTERS", 0)
    assert lacking("output[1] = sum;", {"lib.h": "typedef int word;\n"}) == ["sum"]


@pytest.mark.parametrize(
    ("statement", "names"), [("output[1] = totl;", ["totl"]), ("sum = 1;", ["sum"]), ("real a = gain;", [])]
)
def test_a_new_file_is_asked_only_about_slips_and_what_it_assigns_to(statement, names):
    commit({"lib.h": ""})
    write({"k.cl": KERNEL.replace("@", statement)})
    assert [found.message.split("`")[1] for found in lint_paths(".", since="HEAD")] == names
