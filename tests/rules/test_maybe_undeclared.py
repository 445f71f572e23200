from functools import partial

import pytest
from name_cases import check as check_rule
from name_cases import guarded, kernel, run
from support import brief

BOTH = ["undeclared-name", "maybe-undeclared"]
check = partial(check_rule, "maybe-undeclared", select=BOTH)
LINKED = kernel("#if IN / int gain = 1; / #endif / #if OUT / @p[0] = gain; / #endif")


@pytest.mark.parametrize(
    ("source", "witness"),
    [
        (LINKED, ("-DOUT=1",)),
        (kernel("#if IN / int gain = 1; / #endif / @p[0] = gain;"), ()),
        ("kernel void k(global int* p / #if B / , int bias / #endif / ) { / @p[0] = bias; / }", ()),
        ("#if B / int twice(int a); / #endif / " + guarded("@p[0] = twice(n);"), ("-DA=1",)),
        ("#if B / typedef int cell; / #endif / " + guarded("@cell a = 0;"), ("-DA=1",)),
        ("#if B / #define W 4 / #endif / " + guarded("@p[0] = W;"), ("-DA=1",)),
        (
            "#if B / int f(int a EXTRA); / #endif / void g(int a EXTRA) { / #if A / @f(a MORE); / #endif / }",
            ("-DA=1",),
        ),
        (
            "#if B / int f(int a); / #endif / #if C / #define F(a) f(a) / #else / #define F(a) a / #endif / "
            + kernel("@p[0] = F(n);"),
            ("-DC=1",),
        ),
    ],
)
def test_reported_only_when_asked(source, witness):
    (finding,) = check(source)
    assert (finding.severity, finding.witness) == ("warning", witness)
    assert "`assume`" in finding.help
    assert brief(run(source, select=None)) == []


@pytest.mark.parametrize(
    "source",
    [
        kernel("#if IN || OUT / int gain = 1; / #endif / #if OUT / p[0] = gain; / #endif"),
        "#if OUT && !IN / #error no / #endif / " + LINKED.replace("@", ""),
        guarded("p[0] = TILE + vendor_call(n);"),
        "#if V == 1 / #define W 1 / #elif V == 2 / #define W 2 / #endif / " + kernel("p[0] = W;"),
    ],
)
def test_not_reported(source):
    check(source)


def test_a_certain_fault_is_left_to_undeclared_name():
    assert brief(run(guarded("p[0] = gone;"), select=BOTH)) == ["undeclared-name:3"]
    assert brief(run(LINKED, select=BOTH, permute=["IN=0,1", "OUT=0,1"])) == ["undeclared-name:6"]


def test_a_declared_macro_under_an_undeclared_guard():
    check(guarded("@p[0] = TILE;"), permute=["TILE=undefined,4"])


def test_settings_settle_it():
    check(LINKED.replace("@", ""), permute=["IN=1"])
    check(LINKED.replace("@", ""), {"cl-lint.toml": 'assume = ["!OUT || IN"]'})
