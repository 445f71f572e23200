from functools import partial

import pytest
from name_cases import check as check_rule
from name_cases import guarded, kernel, run

check = partial(check_rule, "argument-count")
AT = "#define AT(row, column) ((row) * 4 + (column))"
ADD = "int add(int a, int b) { return a + b; }"
SHADE = "int shade(int base / #if TEXTURED / , int texel / #endif / ) { return base; }"
EXTRA = (
    "#if B / #define MORE_DECL , int b / #define MORE , 2 / #else / #define MORE_DECL / #define MORE / #endif"
)


@pytest.mark.parametrize(
    ("before", "call", "message"),
    [
        (AT, "p[AT(1)] = 0;", "the macro `AT` takes 2 arguments and is given 1"),
        (AT, "p[AT(1, 2, 3)] = 0;", "the macro `AT` takes 2 arguments and is given 3"),
        (AT, "p[AT()] = 0;", "the macro `AT` takes 2 arguments and is given 0"),
        (AT, "p[AT(min(1, 2))] = 0;", "the macro `AT` takes 2 arguments and is given 1"),
        (AT, "p[AT(TILE)] = 0;", "the macro `AT` takes 2 arguments and is given 1"),
        (f"{AT} / #define PAIR 1, 2", "p[AT(PAIR)] = 0;", "the macro `AT` takes 2 arguments and is given 1"),
        (
            f"{AT} / #define ROW(r) AT(r)",
            "p[ROW(1)] = 0;",
            "the macro `AT` takes 2 arguments and is given 1 by ROW",
        ),
        (f"{AT} / #define OF AT", "p[OF(1)] = 0;", "the macro `AT` takes 2 arguments and is given 1 by OF"),
        ("#define ID(x) x", "int a[2] = ID({1, 2});", "the macro `ID` takes 1 argument and is given 2"),
        ("#define NOW() 1", "p[0] = NOW(1);", "the macro `NOW` takes 0 arguments and is given 1"),
        ("#define LOG(a, b, ...) a", "LOG(1);", "the macro `LOG` takes at least 2 arguments and is given 1"),
        (ADD, "p[0] = add(1);", "the function `add` takes 2 arguments and is given 1"),
        (ADD, "add(1, 2, 3);", "the function `add` takes 2 arguments and is given 3"),
        (ADD, "p[0] = add();", "the function `add` takes 2 arguments and is given 0"),
        (ADD, "p[0] = add((int2)(1, 2).x);", "the function `add` takes 2 arguments and is given 1"),
        (ADD, "p[0] = add(n * TILE);", "the function `add` takes 2 arguments and is given 1"),
        (ADD, "p[0] = add(1, 2, TILE);", "the function `add` takes 2 arguments and is given 3"),
        (ADD, "int a = min(add(1), 2);", "the function `add` takes 2 arguments and is given 1"),
        (
            f"{ADD} / #define PAIR 1, 2",
            "add(PAIR, 3);",
            "the function `add` takes 2 arguments and is given 3",
        ),
        ("int add(int, int);", "add(1);", "the function `add` takes 2 arguments and is given 1"),
        ("int now(void);", "now(1);", "the function `now` takes 0 arguments and is given 1"),
        ("int now() { return 1; }", "now(1);", "the function `now` takes 0 arguments and is given 1"),
        (
            "INLINE REAL add(REAL a, global REAL* b);",
            "add(1);",
            "the function `add` takes 2 arguments and is given 1",
        ),
        ("void ADD(int a, int b);", "ADD(1);", "the function `ADD` takes 2 arguments and is given 1"),
        ("int sum(int a[2], int b);", "sum(p);", "the function `sum` takes 2 arguments and is given 1"),
    ],
)
def test_a_call_in_a_branch(before, call, message):
    (finding,) = check(guarded(f"@{call}", before))
    assert (finding.message, finding.witness) == (message, ("-DA=1",))
    assert finding.related[0].line == 1


@pytest.mark.parametrize(
    "source",
    [
        f"{SHADE} / " + kernel("#if TEXTURED / @p[0] = shade(1); / #endif"),
        f"{SHADE} / " + kernel("#if !TEXTURED / @p[0] = shade(1, 2); / #endif"),
        f"{SHADE} / " + kernel("@p[0] = shade(1);"),
        f"{SHADE} / " + kernel("@p[0] = shade(1 / #if !TEXTURED / , 2 / #endif / );"),
        f"{ADD} / " + kernel("@p[0] = add(1, 2 / #if A / , 3 / #endif / );"),
        f"{ADD} / " + kernel("@p[0] = add( / #if A / 1, 2 / #else / 1 / #endif / );"),
        f"{EXTRA} / int f(int a MORE_DECL); / " + kernel("@p[0] = f(1);"),
        f"{EXTRA} / int f(int a); / " + kernel("@p[0] = f(1 MORE);"),
        "#if A / #define L(a, b) a / #else / #define L(a) a / #endif / " + kernel("@p[0] = L(1);"),
        "#if A / int f(int a, int b); / #else / int f(int a); / #endif / " + kernel("@p[0] = f(1);"),
        "#if A / int f(int a, int b) { / #else / int f(int a) { / #endif / return a; } / "
        + kernel("@p[0] = f(1);"),
        f"{AT} / #if A / #define OFF AT(1) / #else / #define OFF 0 / #endif / " + kernel("@p[OFF] = 0;"),
        f"{AT} / #if A / #define TRACE(x) x / #else / #define TRACE(x) / #endif / "
        + kernel("@TRACE(AT(1));"),
        f"{AT} / #define PAIR 1, 2 / #define VIA(x) AT(x, 3) / " + guarded("@p[VIA(PAIR)] = 0;"),
        "int f(int a EXTRA); / int g(int a, int b); / kernel void k(int n EXTRA) { / #if A / @g(n); / #endif / }",
        f"{ADD} / __attribute__((overloadable)) int o(int a); / " + guarded("@add(1);"),
    ],
)
def test_lists_that_vary(source):
    check(source)


@pytest.mark.parametrize(
    "source",
    [
        guarded("p[AT(min(1, 2), (int2)(1, 2).x)] = 0;", AT),
        guarded("p[AT(\",\", ',')] = 0;", AT),
        guarded("int AT = 1;", AT),
        guarded(
            "ONE(); TWO(,); LOG(1); LOG(1, 2, 3);",
            "#define ONE(x) / #define TWO(a, b) / #define LOG(a, ...) a",
        ),
        guarded("p[VIA(PAIR)] = 0;", f"{AT} / #define PAIR 1, 2 / #define VIA(x) AT(x)"),
        guarded("p[VIA(PAIR)] = 0;", f"{AT} / #define VIA(x) AT(x)"),
        guarded("p[VIA(1, 2)] = 0;", f"{AT} / #define VIA(...) AT(__VA_ARGS__)"),
        guarded("DROP(AT(1));", f"{AT} / #define DROP(x)"),
        guarded("p[AT(1, / #if B / 2 / #else / 3 / #endif / )] = 0;", AT),
        guarded("add(PAIR); add(1 MORE);", ADD),
        guarded("add((pair){1, 2}.a, p[1, 2]);", ADD),
        guarded("add(1, 2, 3);", f"{ADD} / #define add(a, b, c) add(a, b)"),
        guarded("say(1); say(1, 2, 3);", "int say(int a, ...);"),
        guarded("f(1, 2, 3);", "int f(int a EXTRA);"),
        guarded("f(1, 2, 3);", "int f(PARAMETERS);"),
        guarded("f(1, 2, 3);", "int f(PARAMETERS(), SPACE word (*rows)[4]);"),
        guarded("f(1, 2, 3);", "int f(PARAMETERS(), int a ALIGNED(4));"),
        guarded("f(1, 2);", "__attribute__((overloadable)) int f(int a);"),
        guarded("f(1, 2);", "int f(int a) __attribute__((overloadable));"),
        guarded("f(1, 2);", "#define OVER __attribute__((overloadable)) / int OVER f(int a);"),
        guarded("f(1); f(1, 2);", "OVER int f(int a); OVER int f(int a, int b);"),
        guarded("p[0] = max(1, 2) + vendor(1) + vendor(1, 2);", "int max(int a, int b, int c);"),
        guarded("f(1);", "#if A / int f(int a); / #else / int f(int a, int b); / #endif"),
        guarded("f(1);", "int f(int a, int b = 0);"),
        guarded("p->add(1);", ADD),
        f"{SHADE} / " + kernel("p[0] = shade(1 / #if TEXTURED / , 2 / #endif / );"),
        f"{SHADE} / " + kernel("p[0] = shade(1 / #if MAPPED / , 2 / #endif / );"),
        f"{SHADE} / " + kernel("p[0] = shade(1, 2);"),
        f"{EXTRA} / int f(int a MORE_DECL); / " + kernel("p[0] = f(1 MORE);"),
        "int f( / #if B / int a / #else / void / #endif / ); / " + kernel("f( / #if B / 1 / #endif / );"),
        "int f( / #if B / int a / #endif / ); / " + kernel("#if B / f(1); / #else / f(); / #endif"),
        '#include "made.h" / ' + guarded("add(1);", ADD),
    ],
)
def test_not_reported(source):
    check(source)


def test_declared_values_and_listed_builds():
    source = f"{SHADE} / " + kernel("@p[0] = shade(1 / #if MAPPED / , 2 / #endif / );")
    (finding,) = check(source, permute=["TEXTURED=0,1", "MAPPED=1"])
    assert finding.witness == ("-DMAPPED=1", "-DTEXTURED=0")
    builds = {"builds.txt": "kernel.cl -DMAPPED -DTEXTURED / kernel.cl -DMAPPED"}
    (finding,) = check(source, builds, builds="builds.txt")
    assert "builds.txt:2" in finding.message


def test_declarations_in_a_header_or_a_prelude():
    check('#include "h.h" / ' + guarded("@p[AT(1)] = 0; / @add(1);"), {"h.h": f"{AT} / {ADD}"})
    files = {"common.cl": f"{AT} / {ADD}", "cl-lint.toml": 'prelude = ["common.cl"]'}
    check(guarded("@p[AT(1)] = 0; / @add(1);"), files)


def test_calls_that_are_wrong_in_the_same_way_are_one_fault():
    assert [finding.line for finding in run(guarded("add(1); / add(2); / add(1, 2, 3);", ADD))] == [4, 6]


@pytest.mark.parametrize(("arguments", "places"), [("p, n", [1, 2]), ("1, 2", [1])])
def test_it_points_at_the_parameter_that_the_names_show_to_be_left_out(arguments, places):
    function = "void put(global int* p, / int step, / int n) {}"
    (finding,) = check(guarded(f"@put({arguments});", function))
    assert [place.line for place in finding.related] == places
