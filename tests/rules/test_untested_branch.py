import pytest
from support import brief, lines, lint


def untested(source, builds):
    return lint(lines(source), {"builds.txt": builds}, builds="builds.txt", select=["untested-branch"])


CHAIN = "#if MODE == 0 / int a; / #elif MODE == 1 / int b; / #else / int c; / #endif"


@pytest.mark.parametrize(
    ("source", "builds", "expected"),
    [
        (CHAIN, "kernel.cl -DMODE=0", [3, 5]),
        (CHAIN, "kernel.cl -DMODE=0\nkernel.cl -DMODE=7", [3]),
        (CHAIN, "kernel.cl -DMODE=0\nkernel.cl -DMODE=1\n*.cl -DMODE=2", []),
        ("#if A / #if B / int a; / #endif / #endif", "kernel.cl -DB=1", [1]),
        ("#if A / #if B / int a; / #endif / #endif", "kernel.cl -DB=1\nkernel.cl -DA=1", [2]),
        ("#if A > 9 / #error too wide / #endif", "kernel.cl -DA=1", []),
        ("#if 0 / int a; / #endif", "kernel.cl", []),
        ("#ifdef cl_khr_fp16 / int a; / #endif", "kernel.cl", []),
    ],
)
def test_the_outermost_branches_that_no_listed_build_takes(source, builds, expected):
    assert brief(untested(source, builds)) == [f"untested-branch:{line}" for line in expected]


def test_the_witness_is_the_nearest_listed_build_with_the_least_change():
    builds = "kernel.cl -DA=0 -DB=0 -DT=half\nkernel.cl -DA=1 -DB=0 -DT=float"
    (finding,) = untested("#if A && B / T a; / #endif", builds)
    assert set(finding.witness) == {"-DA=1", "-DB=1", "-DT=float"}


def test_it_is_silent_without_a_builds_file():
    assert brief(lint(lines(CHAIN), select=["untested-branch"])) == []
