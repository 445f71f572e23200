"""No rule proves anything from a definition across an include that was not read."""

import pytest
from support import brief, lines, lint

ALL = ["pinned-guard", "redundant-guard"]
FAULTS = [
    ("#define N 0", "#if W/N / #endif", "division-by-zero"),
    ("#define N", "#if N / #endif", "invalid-guard"),
    ("#define N 0", "#ifdef N / int a; / #endif", "ifdef-on-valued-macro"),
    ("#define N 1", "#if L != 0 || L != N / #endif", "always-true-guard"),
    ("#define N 1", "#if L == 1 / #elif L == N / #endif", "dead-branch"),
    ("#define N 1", '#if N / #error "no" / #endif', "unavoidable-error"),
    ("#define N 1", "#if N / ) / #endif", "unbalanced-brackets"),
    ("#define S(v) g(v", "S(1);", "unbalanced-brackets"),
    ("#define S(v) g(v", "f() { S(1); }", "unbalanced-brackets"),
    ("#undef N", "#if N / #endif", "pinned-guard"),
    ("#define N", '#include "tests_n.h"', "invalid-guard"),
]


@pytest.mark.parametrize(("before", "after", "rule"), FAULTS)
@pytest.mark.parametrize(
    ("layout", "proved"),
    [
        ('{} / #include "gone.h" / {}', False),
        ('{} / #include "leads_to_gone.h" / {}', False),
        ('#include "gone.h" / {} / {}', True),
        ("{} / #include <stdint.h> / {}", True),
        ("{} / #include <vendor/blas.h> / {}", True),
    ],
)
def test_a_proof_stops_at_the_include(before, after, rule, layout, proved):
    files = {
        "leads_to_gone.h": '#include "gone.h"\n',
        "tests_n.h": "#if N\n#endif\n",
        "cl-lint.toml": 'system-includes = ["vendor/*"]\n',
    }
    report = lint(lines(layout.format(before, after)), files, extend_select=ALL)
    assert (rule in [finding.rule for finding in report], bool(report.unchecked)) == (
        proved,
        "gone" in layout,
    )


def test_builds_that_do_not_pass_the_include_are_still_checked():
    (finding,) = lint(lines('#define N / #if !SMALL / #include "gone.h" / #endif / #if N / #endif'))
    assert (finding.rule, finding.witness) == ("invalid-guard", ("-DSMALL=1",))


def test_many_macros_behind_an_include_that_the_witness_avoids():
    kinds = [f"KIND{n}" for n in range(12)]
    choose = "".join(f"#{'el' * bool(n)}if V == {n}\n#define {kind}\n" for n, kind in enumerate(kinds))
    use = "".join(f"#{'el' * bool(n)}if defined {kind}\n#define SPACE {n}\n" for n, kind in enumerate(kinds))
    source = f'{choose}#endif\n#ifdef KIND0\n#include "gone.h"\n#endif\n{use}#endif\n#if KIND3\n#endif\n'
    assert [(found.rule, found.witness) for found in lint(source)] == [("invalid-guard", ("-DV=3",))]


def test_it_may_tie_two_guards_together():
    report = lint(lines('#if A / { / #endif / #include "gone.h" / #if B / } / #endif'))
    assert (report.findings, len(report.unchecked) > 1) == ([], True)


def test_what_the_host_passes_gets_through():
    source = lines('#ifndef V / #define V 0 / #endif / #include "gone.h" / #if V == 1 / ) / #endif')
    assert brief(lint(source)) == ["unbalanced-brackets:6"]


def test_the_advice_tells_a_missing_folder_from_a_generated_header():
    report = lint(
        lines('#include "lib/sizes.h" / #include "config.h"'), {"third/lib/sizes.h": ""}, host=False
    )
    assert [("-I third" in item.reason, "generates" in item.reason) for item in report.unchecked] == [
        (True, False),
        (False, True),
    ]
