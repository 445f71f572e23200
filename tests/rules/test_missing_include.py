import os

import pytest
from support import brief, lines, lint

FILES = dict.fromkeys(["tables.h", "common/tile4.h", "lib/sums.clh", "strings.h", "conv_fwd.h"], "\n")


@pytest.mark.parametrize(
    ("include", "right"),
    [
        ('"tabels.h"', "tables.h"),
        ('"table.h"', "tables.h"),
        ('"tablesh"', "tables.h"),
        ('"tables.j"', "tables.h"),
        ('"TABLES.H"', "tables.h"),
        ('"conv-fwd.h"', "conv_fwd.h"),
        ('"comon/tile4.h"', "common/tile4.h"),
        ('"./Common/tiel4.h"', "./common/tile4.h"),
        ('"sums.cl"', "sums.clh"),
        ("<Sums.clh>", "sums.clh"),
    ],
)
def test_slips(include, right):
    (finding,) = lint(lines(f"#if A / #include {include} / #endif"), FILES, include_dirs=["lib"])
    assert (finding.rule, finding.help) == ("missing-include", f"did you mean {right}?")
    assert finding.witness == ("-DA=1",)


@pytest.mark.parametrize(
    "source",
    [
        '#include "common/tile8.h"',
        '#include "conv_bwd.h"',
        '#include "tables.c"',
        '#include "comon/tiel4.h"',
        '#include "kernel.clh"',
        "#include <string.h>",
        '#include "tables.h" / #include "table.h"',
        '#if 0 / #include "tabels.h" / #endif',
        '#if __has_include("table.h") / #include "table.h" / #endif',
    ],
)
def test_other_files(source):
    assert brief(lint(lines(source), FILES)) == []


@pytest.mark.parametrize("other", ["include/table.h", "cmake/table.h.in"])
def test_a_file_that_needs_a_flag_or_a_build_step(other):
    report = lint('#include "table.h"\n', {**FILES, other: "\n"}, host=False)
    assert (brief(report), len(report.unchecked)) == ([], 1)


def test_a_name_that_macros_build():
    source = lines("#define Q(x) #x / #define S(x) Q(x) / #include S(HOME/tiel4.h)")
    (finding,) = lint(source, FILES, defines=["HOME=common"])
    assert finding.fix.edits == (((3, 17), (3, 24), "tile4.h"),)


def test_a_slip_in_a_header_is_not_the_kernels():
    assert brief(lint('#include "all.h"\n', {**FILES, "all.h": '#include "tabels.h"\n'})) == []


def test_a_file_system_that_ignores_case(monkeypatch):
    def ignoring_case(_, folder, name):
        path = os.path.join(folder, name.lower())
        return path if os.path.isfile(path) else None

    monkeypatch.setattr("cl_lint.source.loader.Loader._existing", ignoring_case)
    assert brief(lint(lines('#include "tables.h" / #include "Conv_Fwd.h"'), FILES)) == ["missing-include:2"]
