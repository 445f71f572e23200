from functools import partial

import pytest
from name_cases import RULES, guarded, kernel, run
from name_cases import check as check_rule
from support import brief, lines, lint, write

from cl_lint import Options, lint_paths

check = partial(check_rule, "undeclared-name")
GLUE = "#define GLUE_(a, b) a##b / #define GLUE(a, b) GLUE_(a, b)"
REPEATS = f"{GLUE} / #define REPEAT1(s) s / #define REPEAT2(s) s; s"
LINKED = kernel("#if !FLAT / int plane = 1; / #endif / #if LARGE / @p[plane] = 2; / #endif")


@pytest.mark.parametrize(
    "statement",
    [
        "p[0] = gone;",
        "p[gone] = 0;",
        "gone = 1;",
        "gone++;",
        "gone[0] = 1;",
        "gone.x = 1;",
        "gone->x = 1;",
        "*gone = 1;",
        "gone += n;",
        "gone *= n;",
        "int a = gone;",
        "int a = 1, b = gone;",
        "int a[2] = {n, gone};",
        "int a[2] = {gone, n};",
        "int a[1] = {gone};",
        "int a[2] = {gone * n, 1};",
        "int a[2] = {n * gone, 1};",
        "int2 a = (int2)(n, gone);",
        "int2 a = (int2){n, gone};",
        "int a[gone];",
        "p[0] = n * gone;",
        "p[0] = gone * n;",
        "p[0] = (gone) + 1;",
        "p[0] = (int)gone;",
        "p[0] = -gone;",
        "p[0] = n ? gone : 1;",
        "p[0] = n ? 1 : gone;",
        "p[0] = min(gone, n);",
        "p[0] = vendor_call(gone);",
        "vendor_call(&gone);",
        "p[0] = sizeof(gone[0]);",
        "p[0] = 1.5e-3f * gone;",
        "if (gone) return;",
        "if (n) gone = 1;",
        "if (n) p[0] = 1; else gone = 1;",
        "while (n < gone) n++;",
        "do { n++; } while (gone);",
        "for (int i = 0; i < gone; i++) p[i] = 0;",
        "for (gone = 0; n; n--) p[n] = 0;",
        "for (int i = 0; i < n; gone++) p[i] = 0;",
        "switch (gone) { default: break; }",
        "switch (n) { case 1: gone = 1; }",
        "again: gone = 1;",
        "(void)gone;",
        'printf("%d", gone);',
        '__asm__("mov %0, %1" : "=r"(gone) : "r"(n));',
        "REAL a = (REAL)gone;",
        "p[0] = _gone;",
    ],
)
def test_a_variable_that_is_declared_nowhere(statement):
    (finding,) = check(guarded(f"@{statement}"))
    assert (finding.column, finding.witness) == (
        statement.replace("_gone", "gone").index("gone") + 1,
        ("-DA=1",),
    )


@pytest.mark.parametrize(
    "source",
    [
        guarded("{ int a = 1; } / @p[0] = a;"),
        guarded("for (int i = 0; i < n; i++) { p[i] = 0; } / @p[i] = 1;"),
        guarded("for (int i = 0; i < n; i++) p[i] = 0; / @p[i] = 1;"),
        guarded("if (n) { int a = 1; } else { / @p[0] = a; }"),
        guarded("@p[0] = late; / int late = 1;"),
        guarded("@p[0] = step_size;", "int f(int step_size) { return step_size; }"),
        guarded("@p[0] = width;", "typedef struct { int width; } extent;"),
        guarded("@p[0] = pitch;", "int f(int pitch);"),
        guarded("@p[0] = N;", "void f(global int* o) { const int N = 1; o[0] = N; }"),
        kernel("#if A / int a = 1; / #else / @p[0] = a; / #endif"),
        kernel("#if A / const int SIZE = 1; / #else / @p[0] = SIZE; / #endif"),
        kernel("#ifdef A / int a = 1; / #endif / #ifndef A / @p[0] = a; / #endif"),
        kernel("#if V == 1 / int a = 1; / #endif / #if V == 2 / @p[0] = a; / #endif"),
        kernel("#if V > 4 / int a = 1; / #endif / #if V < 2 / @p[0] = a; / #endif"),
        kernel(
            "#if V == 1 / int a = 1; / #elif V == 2 / int b = 1; / #else / int a = 2; / #endif / @p[0] = a;"
        ),
        kernel("#if A / int a = 1; / #else / p[1] = 0; / #endif / @p[0] = a;"),
        "kernel void k(global int* p / #if A / , int bias / #endif / ) { / #if !A / @p[0] = bias; / #endif / }",
        kernel("#if A / int length = 1; / #else / @p[0] = length; / #endif"),
        guarded("@p[0] = step;", "void f(int step) {}"),
    ],
)
def test_a_variable_out_of_its_scope_or_branch(source):
    check(source)


@pytest.mark.parametrize(
    ("declaration", "use"),
    [
        ("int twice(int a) { return 2 * a; }", "p[0] = twice(n);"),
        ("void clear(global int* o);", "clear(p);"),
        ("typedef float acc_t;", "acc_t a = 0;"),
        ("typedef float acc_t;", "const acc_t a = 0;"),
        ("typedef float acc_t;", "global acc_t* a = 0;"),
        ("typedef float acc_t;", "p[0] = (acc_t)n;"),
        ("typedef float acc_t;", "p[0] = sizeof(acc_t);"),
        ("typedef struct { int x; } Point;", "Point a;"),
        ("typedef float ACC;", "ACC a = 0;"),
        ("enum { first, second };", "p[0] = second;"),
        ("enum mode { MODE_FAST = 1, MODE_SLOW };", "p[0] = MODE_SLOW;"),
        ("typedef enum { MODE_FAST, MODE_SLOW } mode;", "switch (n) { case MODE_SLOW: break; }"),
        ("constant int table[2] = {1, 2};", "p[0] = table[1];"),
        ("constant int TABLE[2] = {1, 2};", "p[0] = TABLE[1];"),
        ("#define TWICE(a) (2 * (a))", "p[0] = TWICE(n);"),
    ],
)
def test_a_name_of_the_other_branch_at_file_scope(declaration, use):
    check(f"#if A / {declaration} / #endif / " + kernel(f"#if !A / @{use} / #endif"))
    check(f"#if A / {declaration} / #endif / " + kernel(f"#if A / {use} / #endif"))


@pytest.mark.parametrize(
    "source",
    [
        guarded("@p[0] = twcie(n);", "int twice(int a) { return 2 * a; }"),
        guarded("@accumualtor a = 0;", "typedef float accumulator;"),
        guarded("@p[0] = twice(n);") + " / int twice(int a) { return 2 * a; }",
        guarded("@acc_t a = 0;") + " / typedef float acc_t;",
        guarded("@p[0] = table[0];") + " / constant int table[1] = {1};",
        guarded("@p[0] = TWICE(n);") + " / #define TWICE(a) (2 * (a))",
        guarded("@acc_t a = 0;", "void f(void) { typedef float acc_t; acc_t a; }"),
    ],
)
def test_a_function_type_or_macro_that_is_mistyped_or_comes_too_late(source):
    check(source)


@pytest.mark.parametrize(
    "source",
    [
        "#define W 4 / #undef W / " + kernel("@p[0] = W;"),
        "#define w 4 / #undef w / " + kernel("@p[0] = w;"),
        "#define W 4 / #if A / #undef W / #endif / " + kernel("@p[0] = W;"),
        "#define W 4 / #define H W / #undef W / " + kernel("@p[0] = H;"),
        kernel("#define AT(i) p[i] / AT(0) = 1; / #undef AT / #if A / @AT(1) = 1; / #endif"),
        "#if V == 1 / #define T int / #elif V == 2 / #define U int / #else / #define T char / #endif / "
        + kernel("@T a = 0;"),
        "#if V == 1 / #define L(i) p[i] / #elif V == 2 / #define L(i) p[0] / #elif V == 3 / #define M 1 / #endif / "
        + kernel("@n = L(1);"),
        "#if A / #define T int / #define W 1 / #else / #define T char / #endif / " + kernel("@T a = W;"),
        "#if V == 1 / #define T int / #define W 1 / #elif V == 2 / #define T char / #endif / "
        + kernel("@T a = W;"),
        "#if A / #define AT (base + gid) / #else / #define AT 0 / #endif / "
        + kernel("int base = 0; / @p[AT] = 0;"),
        "#define AT (n + gid) / " + guarded("@p[AT] = 0;"),
        "#define IN (n + gid) / #define AT IN / " + guarded("@p[AT] = 0;"),
        "#if A / #define TRACE(x) p[0] = x / #else / #define TRACE(x) / #endif / " + kernel("@TRACE(gone);"),
        "#ifdef A / #define TRACE(...) printf(__VA_ARGS__) / #else / #define TRACE(...) / #endif / "
        + kernel('@TRACE("%d", gone);'),
        "#define ROW(i) row##i / " + guarded("int row0 = 0, row1 = 1; / @p[0] = ROW(2);"),
        "#define OF(s) s##_pitch / " + guarded("int src_pitch = 0; / p[0] = OF(src); / @p[1] = OF(dst);"),
        f"{REPEATS} / " + guarded("@GLUE(REPEAT, 3)(n++);"),
        f"{REPEATS} / #if A / #define TAPS 3 / #else / #define TAPS 2 / #endif / "
        + kernel("@GLUE(REPEAT, TAPS)(n++);"),
        f"{REPEATS} / #if TAPS == 1 / #elif TAPS == 3 / #define ODD / #endif / "
        + kernel("@GLUE(REPEAT, TAPS)(n++);"),
        f"{GLUE} / typedef long wide; / #if N == 2 || N == 4 / @typedef GLUE(wide, N) vec; / #endif",
        f"{GLUE} / int load_float(void); / int load_int(void); / #if A / #define T half / #else / #define T int / #endif / "
        + kernel("@p[0] = GLUE(load_, T)();"),
    ],
)
def test_macros(source):
    check(source)


@pytest.mark.parametrize(
    ("source", "permute", "witness"),
    [
        (LINKED, ["FLAT=0,1", "LARGE=0,1"], ("-DFLAT=1", "-DLARGE=1")),
        (kernel("@p[0] = TILE;"), ["TILE=undefined,4"], ()),
        (guarded("@p[0] = TILE;"), ["TILE=undefined,4", "A=0,1"], ("-DA=1",)),
        (kernel("@T a = 0;"), ["T=undefined,float"], ()),
        ("#define TWICE (2 * TILE) / " + kernel("@p[0] = TWICE;"), ["TILE=undefined,4"], ()),
        (
            "#if V == 1 / #define W 1 / #elif V == 2 / #define W 2 / #endif / " + kernel("@p[0] = W;"),
            ["V=1..3"],
            ("-DV=3",),
        ),
        (kernel("#if A / int a = 1; / #endif / @p[0] = a;"), ["A=0,1"], ("-DA=0",)),
        (f"{REPEATS} / " + kernel("@GLUE(REPEAT, TAPS)(n++);"), ["TAPS=1..3"], ("-DTAPS=3",)),
        (
            f"{GLUE} / int load_float(void); / int load_int(void); / " + kernel("@p[0] = GLUE(load_, T)();"),
            ["T=int,float,half"],
            ("-DT=half",),
        ),
    ],
)
def test_declared_values(source, permute, witness):
    (finding,) = check(source, permute=permute)
    assert finding.witness == witness


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (kernel("#ifdef TILE / p[0] = TILE; / #endif"), {"permute": ["TILE=undefined,4"]}),
        (
            "#ifndef TILE / #define TILE 1 / #endif / " + kernel("p[0] = TILE;"),
            {"permute": ["TILE=undefined,4"]},
        ),
        ("#ifndef TILE / #error no / #endif / " + kernel("p[0] = TILE;"), {"permute": ["TILE=undefined,4"]}),
        (LINKED, {"permute": ["FLAT=0", "LARGE=0,1"]}),
        (guarded("p[0] = gone;"), {"permute": ["A=0"]}),
        (guarded("p[0] = gone;"), {"defines": ["A=0"]}),
        (guarded("p[0] = gone;"), {"defines": ["gone=1"]}),
        (guarded("p[0] = gone;"), {"permute": ["gone=1,2"]}),
    ],
)
def test_settings_that_rule_the_fault_out(source, options):
    check(source.replace("@", ""), **options)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (kernel("#if A / @p[0] = gone; / #endif"), {"defines": ["A=1"]}),
        (kernel("#if A / int a = 1; / #endif / @p[0] = a;"), {"defines": ["A=0"]}),
        (kernel("#ifdef A / int a = 1; / #endif / @p[0] = a;"), {"undefines": ["A"]}),
        (kernel("@p[0] = TILE;"), {"undefines": ["TILE"]}),
    ],
)
def test_a_guard_that_is_fixed(source, options):
    check(source, **options)


def test_assumed_links():
    settings = "[macros] / FLAT = [0, 1] / LARGE = [0, 1]"
    check(LINKED, {"cl-lint.toml": settings})
    check(LINKED.replace("@", ""), {"cl-lint.toml": f'assume = ["!(FLAT && LARGE)"] / {settings}'})


@pytest.mark.parametrize(
    ("source", "builds"),
    [
        (LINKED, "kernel.cl -DLARGE=1 / kernel.cl -DFLAT -DLARGE=1"),
        (kernel("@p[0] = TILE;"), "kernel.cl -DTILE=4 / kernel.cl -DOTHER"),
        (f"{REPEATS} / " + kernel("@GLUE(REPEAT, TAPS)(n++);"), "kernel.cl -DTAPS=2 / kernel.cl -DTAPS=3"),
        ("#if V == 1 / #define W 1 / #endif / " + kernel("@p[0] = W;"), "kernel.cl -DV=1 / kernel.cl -DV=2"),
    ],
)
def test_a_listed_build_that_fails(source, builds):
    (finding,) = check(source, {"builds.txt": builds}, builds="builds.txt")
    assert "builds.txt:2" in finding.message


@pytest.mark.parametrize(
    ("source", "builds"),
    [
        (LINKED, "kernel.cl -DLARGE=1 / kernel.cl -DFLAT"),
        (LINKED, "other.cl -DFLAT -DLARGE=1"),
        (guarded("p[0] = gain;"), "kernel.cl -DA=1 -Dgain=2"),
        (guarded("p[0] = TILE;"), "kernel.cl -DA=1 -DTILE=2 / kernel.cl"),
        (guarded("p[0] = gain;"), "kernel.cl -DA=1 -include gain.h"),
        (
            "#if V == 1 / #define W 1 / #endif / " + kernel("p[0] = W;"),
            "kernel.cl -DV=1 / kernel.cl -DV=2 -DW=2",
        ),
    ],
)
def test_listed_builds_that_work(source, builds):
    files = {"builds.txt": builds, "other.cl": "", "gain.h": "constant int gain = 1;"}
    check(source.replace("@", ""), files, builds="builds.txt")


@pytest.mark.parametrize(
    "body",
    [
        "int a = 1, *b = &a, c[2] = {a, *b}, d = c[0]; p[0] = d;",
        "unsigned a = 1; long long b = a; unsigned char const c = b; p[0] = c;",
        "REAL a = 1; const REAL* restrict b = &a; global REAL* const c = 0; p[0] = *b + *c;",
        "VEC(REAL, 4) a = 0, b = a; p[0] = b.x;",
        "local int tile[4][4] __attribute__((aligned(16))), other; p[0] = tile[0][0] + other;",
        "__attribute__((aligned(16))) int a = 0; p[0] = a;",
        "ALIGNED(16) int a = 0; int ALIGNED(16) b = a; int c ALIGNED(16) = b; p[0] = c;",
        "local int (*rows)[4] = 0; p[0] = rows[0][0];",
        "struct pair { int low, high; } a = {.low = 1, .high = n}; struct pair* b = &a; p[0] = b->low + a.high;",
        "union { int i; float f; } u; u.f = 1; p[0] = u.i;",
        "struct { int a : 3, b : 2; } s; p[0] = s.a;",
        "enum { low, high = low + 1 } e = high; p[0] = e;",
        "typedef int cell; cell a = (cell)n; p[0] = sizeof(cell) + a;",
        "int4 v = 0; p[0] = v.s0 + v.lo.x + (v + v).y + ((int4)(1)).w;",
        "goto done; done: p[0] = 0;",
        "switch (n) { case 1: { int a = 1; p[0] = a; } default: break; }",
        "p[0] = n ? n : 0x1p3f + 1e5f + 1.f + .5h + 10ul + 'a' + 1.e-3f;",
        'printf("gone \\" %d", n); /* gone */ // gone',
        "for (int i = 0, j = 1; i < j; i++) for (int k = i; k < j; k++) p[i] = j + k;",
        "for (int i = 0; i < n; i++) if (i) p[i] = 0; else p[i] = 1;",
        "for (int i = 0; i < n; i++) if (i) { p[i] = 0; } else if (n) { p[i] = 1; } else { p[i] = 2; }",
        "for (int i = 0; i < n; i++) do p[i]++; while (p[i] < i);",
        "for (int i = 0; i < n; i++) / #pragma unroll / for (int j = 0; j < i; j++) { p[i] = j; }",
        "for (int i = 0; i < n; i++) / #if B / p[i] = 0; / #else / { p[i] = 1; } / #endif",
        "for (int i = 0; i < n; i++) / #if B / if (i) / #endif / p[i] = 0;",
        "for (int i = 0; i < n; i++) if (i) p[i] = 0; / #if B / else p[i] = 1; / #endif",
        "for (int i = 0; i < n; i++) EACH(n) { p[i] = 0; }",
        "p[0] = ({ int a = n; a + 1; });",
        "typeof(n) a = n; __typeof__(p[0]) b = a; p[0] = b;",
        "p[0] = get_global_id(0) + FLT_MAX + M_PI + CHAR_BIT + true + __LINE__ + (NULL == p);",
        "atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_device);",
        "cl_mem_fence_flags f = CLK_LOCAL_MEM_FENCE; barrier(f);",
        "p[0] = TILE + vendor_call(n) + threadIdx.x;",
        "vendor_t a = (vendor_t)(n); p[0] = sizeof(other_t) + *(third_t*)p + a;",
        "DECLARE(a); p[0] = a;",
        "SETUP / p[0] = gid;",
        "EACH(i, n) { p[i] = 0; }",
        "EACH(i, n) p[i] = 0;",
        "p[0] = FIELD(p, width);",
        "int (^twice)(int) = ^(int a) { return 2 * a; }; p[0] = twice(n);",
        '__asm__ volatile("mov %[to], %1" : [to] "=r"(n) : "r"(n) : "memory");',
        "#if 0 / p[0] = gone; / #endif",
        "#if !A / p[0] = gone; / #endif",
        "#error no / p[0] = gone;",
        "#if B / { int a = 1; / #endif / n++; / #if B / p[0] = a; } / #endif",
        "#if B / float / #else / int / #endif / a = 1; p[0] = a;",
        "int a / #if B / , b / #endif / ; / #if B / p[0] = a + b; / #endif",
        "#if B / for (int i = 0; i < n; i++) / #else / int i = 0; / #endif / { p[i] = 0; }",
        "#ifdef scale / p[0] = scale; / #endif",
    ],
)
def test_healthy_code(body):
    check(guarded(body))


@pytest.mark.parametrize(
    "source",
    [
        kernel("p[0] = gain;"),
        kernel("p[0] = gain; / #if A / p[1] = offset; / #endif"),
        "kernel void k(global real* p) { / #if A / p[0] = gain; / #endif / }",
        "kernel void k(SIZES global int* p) { / #if A / p[0] = size0; / #endif / }",
        "kernel void k(global int* p EXTRA_PARAMETERS) { / #if A / p[0] = pitch; / #endif / }",
        "#if A / #define W 4 / #endif / " + kernel("p[0] = W;"),
        "#if V == 1 / #define W 1 / #elif V == 2 / #define W 2 / #endif / " + kernel("p[0] = W;"),
        "#ifdef A / #define W 1 / #endif / #ifdef B / #define W 2 / #endif / " + kernel("p[0] = W;"),
        "#ifndef cl_khr_fp16 / float half_sqrt(float a); / #endif / " + guarded("p[0] = half_sqrt(1);"),
        "#undef min / " + kernel("p[0] = min(n, 1);"),
        "#undef W / #define W 1 / " + kernel("p[0] = W;"),
        '#define W 1 / #pragma push_macro("W") / #undef W / #pragma pop_macro("W") / ' + kernel("p[0] = W;"),
        "#define NAME(x) #x / " + guarded("printf(NAME(gone));"),
        "#define UNUSED_BODY (gone) / " + guarded("p[0] = 1;"),
        "#define LET(x) int x = 0 / " + guarded("LET(a); p[0] = a;"),
        "#define n n / " + guarded("p[0] = n;"),
        f"{GLUE} / " + guarded("GLUE(REAL, 4) a = GLUE(vload, N)(0, p); p[0] = GLUE(convert_, T)(a.x);"),
        f"{GLUE} / #if N == 2 || N == 4 / typedef GLUE(float, N) vec; / #endif",
        f"{REPEATS} / " + guarded("GLUE(REPEAT, TAPS)(n++);"),
        f"{REPEATS} / " + kernel("#if TAPS == 3 / n += 3; / #else / GLUE(REPEAT, TAPS)(n++); / #endif"),
        "#if A / p[0] = gone; / #endif",
        "#ifdef __cplusplus / template <class T> T f(T a) { return a + other::b; } / #endif",
        "#ifdef CUDA / struct ALIGN(2) pair { int x; pair(int a) : x(a) {} }; / #endif",
        "#ifdef CUDA / struct __builtin __align__(2) pair { int x; inline pair(const int a) : x(a) {} }; / #endif",
        "#ifdef CUDA / vec operator+(const vec a, const vec& b) { return vec(a.x + b.x); } / #endif",
        "#ifdef CUDA / void swap(vec& a, vec& b) { vec c(a); a = b; b = c; } / #endif",
        "#ifdef CUDA / void f(int n) { vec& a = all[n]; auto b = a; Box<int> c; use(b, c); } / #endif",
        "#ifdef HOST / #include <stdio.h> / int f(void) { return optind; } / #endif",
        "#if A / int old(a, b) int a, b; { return a + b; } / #endif",
    ],
)
def test_names_that_others_may_supply(source):
    check(source)


@pytest.mark.parametrize(
    "source",
    [
        "kernel void k(global int* hitPoint EXTRA) { / #if A / @hitpoint[0] = 0; / #endif / }",
        "kernel void k(global int* pixelPasses EXTRA) { / #if A / @*pixelPass = 0; / #endif / }",
        "kernel void k(global int* p EXTRA) { / #if A / int a = 1; / #else / @p[0] = a; / #endif / }",
        "#if A / int f(void); / #endif / kernel void k(global int* p EXTRA) { / #if !A / @p[0] = f(); / #endif / }",
        "int f(int a EXTRA) { return a + pitch; } / " + guarded("@p[0] = gone;"),
        "kernel void k(global real* p) { / #if A / real a = 1; / #else / @p[0] = a; / #endif / }",
    ],
)
def test_faults_that_the_hosts_macros_do_not_excuse(source):
    check(source)


@pytest.mark.parametrize("qualifiers", ["SPACE", "space", "SPACE const", "FAST SPACE", "const SPACE"])
@pytest.mark.parametrize("element", ["word", "WORD", "int"])
@pytest.mark.parametrize(
    "source",
    [
        kernel(
            "#if A / local int rows[2][4]; / #else / %s (*rows)[4] = TABLE; / #endif / p[0] = rows[0][1];"
        ),
        "int f(%s (*rows)[4]) { return rows[0][1]; } / " + guarded("local int rows[2][4]; p[0] = f(rows);"),
        "#if A / %s FIRST(int a) { return a; } / #else / FAST inline word FIRST(int a) { return 0; } / #endif",
        kernel("#if A / %s LIMIT = 1; / #else / word limit = 2; / #endif"),
    ],
)
def test_a_type_after_the_hosts_qualifier_is_no_declarator(source, qualifiers, element):
    check(source % f"{qualifiers} {element}")


@pytest.mark.parametrize(
    "source",
    [
        kernel("#if A / SPACE word (*rows)[4] = TABLE; / #else / @p[0] = gone; / #endif"),
        kernel("#if A / int a ALIGNED; / #else / @p[0] = a; / #endif"),
        "typedef int word; / " + kernel("#if A / word a ALIGNED; / #else / @p[0] = a; / #endif"),
    ],
)
def test_faults_beside_the_hosts_qualifiers(source):
    check(source)


def test_a_name_that_another_fragment_of_the_folder_declares():
    check(guarded("p[0] = origin;"), {"common.cl": "constant int origin = 0;"})
    check(guarded("@p[0] = origin;"), {"common.cl": "void f(void) { int origin = 0; }"})


def test_after_a_missing_include_a_name_is_unchecked():
    report = check('#include "made.h" / ' + guarded("int gains = 1; p[0] = gain + made;"))
    assert report.unchecked
    check(guarded("@p[0] = gone;") + ' / #include "made.h"')
    check('#if B / #include "made.h" / #endif / ' + kernel("#if !B / @p[0] = gone; / #endif"))


def test_no_include_explains_an_assignment_to_a_near_miss_of_a_local():
    check('#include "made.h" / ' + guarded("int row0, row1; / @row2 = 0;"))
    check('#include "made.h" / ' + guarded("int row0, row1; / p[0] = row2; counter = 0;"))


def test_headers():
    header = {"h.h": "#if A / int twice(int a); / #define AT (n + gid) / #else / #define AT n / #endif"}
    check(
        '#include "h.h" / ' + kernel("#if A / p[0] = twice(n); / #else / @p[0] = twice(n); / #endif"), header
    )
    check('#include "h.h" / ' + kernel("int gid = 0; p[AT] = 0;"), header)
    check('#include "h.h" / ' + kernel("@p[AT] = 0;"), header)
    check(guarded('#include "part.h" / p[0] = a; / @p[0] = b;'), {"part.h": "int a = n;"})


def test_a_header_that_needs_what_its_includer_forgets():
    chain = (
        "#if V == 1 / #define T int / #elif V == 2 / #define T char / #elif V == 3 / #define U int / #endif"
    )
    check(f'{chain} / @#include "h.h"', {"h.h": "T twice(T a) { return 2 * a; }"})


def test_a_prelude_supplies_names_and_has_its_fault_once():
    write(
        {
            "cl-lint.toml": 'prelude = ["common.cl"]',
            "common.cl": lines(
                "typedef float real; / int f(int a) { / #if A / a += gone; / #endif / return a; }"
            ),
            "one.cl": lines(guarded("real a = f(n); / p[0] = a + missing;")),
            "two.cl": lines(guarded("real a = f(n);")),
        }
    )
    found = [(finding.path, finding.line) for finding in lint_paths(".", Options(select=RULES))]
    assert found == [("common.cl", 4), ("one.cl", 4)]


def test_each_cause_is_reported_once():
    check(guarded("@p[0] = gone; / p[1] = gone; / @p[2] = lost;"))
    function = "void {}(global int* p) {{ / #if A / int a = 1; / #else / @p[0] = a; / #endif / }}"
    check(f"{function.format('f')} / {function.format('g')}")


def test_related_places_and_help():
    (finding,) = run(kernel("#if A / int at = 1; / #else / p[at] = 0; / #endif"))
    assert finding.message == "`at` is declared only in other builds"
    assert [(place.line, place.message) for place in finding.related] == [
        (3, "`at` is declared here"),
        (2, "only under this guard"),
    ]
    (finding,) = run(guarded("int total = 0; p[0] = totl;"))
    assert finding.help == "did you mean `total`?"
    (finding,) = run("#define AT (n + gid) / " + guarded("p[AT] = 0;"))
    assert finding.message.startswith("`gid`, which AT expands to,")
    assert [place.line for place in finding.related] == [1]


def test_a_mistyped_guard_is_the_one_cause():
    source = kernel(
        "#ifdef USE_BIAS / int bias = 1; / #endif / #ifdef USE_BIAS / p[0] = bias; / #endif / #ifdef USE_BAIS / p[1] = bias; / #endif"
    )
    assert "undeclared-name" not in " ".join(brief(lint(lines(source))))


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_encodings_and_line_ends(encode):
    source = lines("// é / #define AT(i) \\ / p[i] / " + guarded("/* é */ AT(0) = \\ / n + gone;"))
    (finding,) = lint(encode(source))
    assert (finding.rule, finding.line, finding.column) == ("undeclared-name", 7, 5)


def test_a_kernel_in_a_raw_string():
    assert brief(lint(lines('R"( / ' + guarded("p[0] = gone;") + ' / )"'))) == ["undeclared-name:4"]


def test_a_suppression():
    check(guarded("p[0] = gone; // cl-lint: ignore[undeclared-name]"))


def test_a_hosts_macro_among_the_parameters_may_declare_a_stray():
    check("kernel void k(global int* p EXTRA_ARGS) { / #if A / p[0] = bias; / #endif / }")


def test_a_neighbour_that_is_part_of_a_function_says_nothing_of_a_name():
    check(guarded("@p[0] = gid;"), {"compare.cl": "if (found) { / out[gid] = 1; / }"})


def test_a_long_constant_is_no_part_of_a_name():
    macros = "#define WIDE(x) ((ulong)(x ## UL)) / #define KEY(x) key_ ## x"
    check(guarded("int key_1000000 = 1; / p[0] = WIDE(0x12345678) + KEY(1000000); / @p[1] = gone;", macros))


def test_a_guard_that_cannot_be_evaluated_is_no_sign_of_lower_case_options():
    pasting = "#define GLUE(a, b) a##b / #define CAT(a, b) GLUE(a, b) / #if CAT(W_, SIZE) / int w; / #endif"
    check(guarded("@p[0] = bias;", pasting))


def test_a_stray_number_at_file_scope_stops_a_build_on_purpose():
    check("#ifndef SIZE / 0 / #endif / " + kernel("p[0] = SIZE;"))
