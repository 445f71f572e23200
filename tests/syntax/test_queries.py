"""What `Syntax` answers about a whole program."""

import pytest
from support import lines

from cl_lint import Options
from cl_lint.run.session import Session
from cl_lint.syntax.skim import skim


def analyse(source):
    session = Session(Options())
    return session.analyse(session.outline("/k.cl", lines(source)))


def syntax(source):
    return analyse(source).syntax


def body(code, before=""):
    return syntax(f"{before} / kernel void k(global int* p) {{ / {code} / }}")


def test_every_kind_of_declaration_counts():
    found = syntax(
        "const int ROWS = 2, COLS = 3; / typedef struct Tag { int member; } Cell; / enum { FIRST = 1, SECOND };"
        " / #define SWAP(a, b) { int held = a; a = b; b = held; a += 0; }"
        " / #if A / int f(int parameter) { int inner; SWAP(inner, parameter) return WIDTH; } / #endif"
    )
    assert set(found.declarations) == set(
        "ROWS COLS Tag member Cell FIRST SECOND f parameter inner held".split()
    )
    assert found.declarations["held"][0].site.span.text == "SWAP"
    assert [name for name in found.declarations if found.is_type(name)] == ["Cell", "Tag"]


@pytest.mark.parametrize(
    ("before", "code", "roles"),
    [
        ("", "T x = (U)p[N] * F(1);", "T type, U type, N value, F function"),
        ("", "int n = WIDTH / p[0] = n;", "WIDTH value"),
        ("", "T local sums[2]; T const x = 1;", "T type"),
        (
            "INLINE T f(SPACE U* q MORE) { return 1; }",
            "",
            "INLINE filler, T type, SPACE filler, U type, MORE filler",
        ),
        ("INLINE void f(int* RESTRICT q) {}", "", "INLINE filler, RESTRICT filler"),
        ("", "int x; / PROLOGUE / x = 1; p[0] = 1; EPILOGUE;", "PROLOGUE filler, EPILOGUE filler"),
        (
            "#define CAT2(a, b) a##b / #define CAT(a, b) CAT2(a, b)",
            "CAT(T, 4) x; CAT(float, W) y;",
            "T type, W value",
        ),
        ("#if H / #define REAL half / #endif", "REAL x; REAL const y = 1;", "REAL type"),
        ("__attribute__((reqd_work_group_size(X, 1, 1)))", "", "X value"),
    ],
)
def test_roles(before, code, roles):
    found = {name: each.role.value for name, each in body(code, before).free.items()}
    assert found == dict(pair.split() for pair in roles.split(", "))


def test_a_free_name_has_the_condition_of_its_uses():
    file = analyse("#if A / constant int x = N; / #endif / #define M 1 / constant int y = M;")
    assert {name: each.when for name, each in file.syntax.free.items()} == {"N": file.branches[0].when}


def test_types_are_followed_through_macros_and_typedefs():
    found = body(
        "VEC sum = f(1), more; Cell cell; int plain = (T)1; for (real i = 0; i < 2; i++) { int other; }",
        "#define CAT2(a, b) a##b / #define CAT(a, b) CAT2(a, b) / #if A / #define VEC CAT(T, 4) / #else"
        " / #define VEC int / #endif / typedef T real; / typedef struct { real x; int n; } Cell;"
        " / T f(int count) { return 0; }",
    )
    assert found.typed_with("T") == {"sum", "more", "real", "x", "f", "i"}


def test_a_pasted_name_has_its_stems():
    found = body("CAT(STEP_, N)(p);", "#define CAT2(a, b) a##b / #define CAT(a, b) CAT2(a, b)")
    assert found.free["N"].stems == {"STEP_"}


def test_case_labels():
    assert body("switch (p[0]) { case ONE: case (TWO): case 3: p[1] = N; }").case_labels == ["ONE", "TWO"]


def test_functions_have_their_specifiers():
    found = syntax(
        "#define INLINE static inline / int a(void); / INLINE int b(int x) { return x; } inline void c() {}"
    )
    assert [(each.name, each.specifiers, each.head.text) for each in found.functions] == [
        ("b", ("static", "inline", "int"), "INLINE int "),
        ("c", ("inline", "void"), "inline void "),
    ]
    assert not found.has_kernel
    assert syntax("#if A / #define K __kernel / #else / #define K / #endif / K void k() {}").has_kernel


def test_a_skim_reads_each_arm_from_the_same_state():
    source = "#if A / int f(int a) { / #else / int f(int b) { / #endif / return lacking; } / int g;"
    facts = skim(analyse(source).outline)
    assert list(facts.globals) == ["f", "g"]
    assert [use.name for use in facts.unguarded_uses] == ["lacking"]


def test_a_skim_of_a_large_file_has_only_what_it_declares(monkeypatch):
    monkeypatch.setattr("cl_lint.syntax.limits.SKIMMED_CHARACTERS", 10)
    facts = skim(analyse("int f(void) { / #if A / int inner; / #endif / return 1; } / int g;").outline)
    assert (list(facts.globals), facts.locals) == (["f", "g"], {})
