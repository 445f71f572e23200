"""The name rules in a repository whose host passes options and joins fragments."""

import pytest
from name_cases import RULES, guarded
from support import lines, write

from cl_lint import Options, explain_kernel, lint_paths

JOIN = "return cl::Program(context, KernelSource_common + KernelSource_middle + KernelSource_main).build(options);"


def found(files, host, **options):
    program = f'int build(cl::Context& context) {{ std::string options = "-DWIDTH=4"; {host} }}'
    write({"host.cpp": program, **{name: lines(text) for name, text in files.items()}})
    report = lint_paths(["."], Options(select=RULES, **options))
    return [f"{each.rule} {each.path}:{each.line}" for each in report.findings]


def joined(common, middle, host="", main=""):
    main = f"kernel void k(global int* p) {{ run(p); }} / {main}"
    return found({"common.cl": common, "middle.cl": middle, "main.cl": main}, f"{host} {JOIN}")


@pytest.mark.parametrize(
    ("host", "reported"),
    [('options += " -Dgain=2";', False), ('defines["gain"] = "2";', False), ('log("no gain");', True)],
)
def test_a_lower_case_name_is_the_hosts_if_the_host_passes_it(host, reported):
    findings = found({"k.cl": guarded("p[0] = gain;")}, f"{host} return program.build(options);")
    assert findings == ["undeclared-name k.cl:3"] * reported


def test_explain_asks_the_host_for_a_lower_case_name_that_it_passes():
    source = "const int ROWS = 2, COLS = 3; / " + guarded("p[COLS] = gain + stray;")
    found({"k.cl": source}, 'return program.build("-Dgain=2");')
    assert [each.name for each in explain_kernel("k.cl").inputs().inputs] == ["A", "gain"]


def test_a_call_is_counted_across_fragments():
    middle = "void run(global int* p) { / #ifdef SOFT / p[0] = blend(1); / #endif / }"
    assert joined("int blend(int a, int b) { return a; }", middle) == ["argument-count middle.cl:3"]


@pytest.mark.parametrize(
    ("host", "reported"),
    [('if (fog) options += " -DFOG";', True), ('options += " -DFOG";', False), ("", False)],
)
def test_another_fragments_branch_counts_if_the_host_switches_it(host, reported):
    common = "#ifdef FOG / void fade(global int* p) {} / #else / typedef int unused; / #endif"
    assert (
        joined(common, "void run(global int* p) { fade(p); }", host)
        == ["undeclared-name middle.cl:1"] * reported
    )


@pytest.mark.parametrize(
    ("host", "reported"),
    [
        ('if (a) options += " -DDEPTH"; if (b) options += " -DNOISE";', True),
        ('if (a) options += " -DDEPTH -DNOISE";', False),
        ('if (a) options += " -DDEPTH";', False),
    ],
)
def test_two_options_that_must_agree(host, reported):
    common = "void put(global int* p / #ifdef DEPTH / , int depth / #endif / ) {}"
    middle = "void run(global int* p) { put(p / #ifdef NOISE / , 1 / #endif / ); }"
    assert joined(common, middle, host) == ["argument-count middle.cl:1"] * reported


def test_one_option_may_imply_another():
    common = "#ifdef MAPS / int texel(void) { return 1; } / #endif"
    middle = "void run(global int* p) { / #ifdef BUMPS / p[0] = texel(); / #endif / }"
    assert joined(common, middle, 'if (a) options += " -DMAPS"; if (b) options += " -DBUMPS";') == []
