"""Code that is valid only with a macro of the host's gives no `compile-error`."""

import pytest
from support import brief, lines, lint, needs

pytestmark = needs("clang")


def kernel(body, parameters="global int* p"):
    return lines(f"kernel void k({parameters}) {{ / {body} / }}")


def compiled(source):
    return lint(source, compile=True)


CELL = lines(
    "typedef struct { int n; } Cell; / #define SIZE(t) size_of(t) / #define LOAD(x) CONVERT(x, float)"
)


@pytest.mark.parametrize(
    "call",
    [
        "CONVERT(p[1], float)",
        "CONVERT(float, p[1])",
        "CONVERT(p[1], TYPE)",
        "convert(p[1], TYPE)",
        "LOAD(p[1])",
        "offsetof(Cell, n)",
        "size_of(float)",
        "SIZE(Cell)",
        "SUM(int i = 0; i < 2)",
    ],
)
def test_a_macro_of_the_hosts_may_take_what_is_no_expression(call):
    report = compiled(CELL + kernel(f"#if A / p[0] = 1 + {call}; / #endif", "global TYPE* p"))
    assert (brief(report), report.compiled) == ([], 1)


@pytest.mark.parametrize("code", ["blend(p[1] p[2]);", "blend((float)p[1] p[2]);", "CONVERT(p[1])"])
def test_a_syntax_error_beside_a_stand_in_is_still_found(code):
    source = kernel(f"#if A / p[0] = {code} / #endif / p[1] = 0;")
    assert brief(compiled(source)) == ["compile-error:3"]


@pytest.mark.parametrize(
    ("code", "macro"),
    [
        ("VECTOR(float, 4) v = 0; p[0] = v.x;", "VECTOR"),
        ("#define EACH(j) FOR_EACH(j, 4) / EACH(j) { p[j] = 0; }", "FOR_EACH"),
        ("#define GET(c) c.FIELD / Cell c; p[0] = GET(c);", "FIELD"),
        ("FOR_EACH(j, 4) { p[j] = 0; }", "FOR_EACH"),
        ("for_each(j, 4) { p[j] = 0; }", "for_each"),
        ("unroll_for (int j = 0; j < 4; j++) { p[j] = 0; }", "unroll_for"),
        ("LOOP(j, 4, { / p[j] = 0; / })", "LOOP"),
        ("REPEAT(2, float, acc); p[0] = acc0 + acc1;", "REPEAT"),
        ("p[0] = JOIN(act_, NAME)(p[1]);", "JOIN"),
        ("Cell c; p[0] = c.FIELD;", "FIELD"),
        ("goto LABEL;", "LABEL"),
        ("struct S { MEMBERS } s; s.a = 1;", "MEMBERS"),
    ],
)
def test_what_only_a_macro_can_mean_is_unchecked_with_that_macro(code, macro):
    report = compiled(CELL + kernel(f"#if A / {code} / #endif / p[1] = 0;"))
    assert brief(report) == []
    assert any(macro in note.reason.partition("supply")[2] for note in report.unchecked)


@pytest.mark.parametrize(
    ("code", "macro"),
    [
        ("IF(p[1]) { p[0] = 1; } else { p[0] = 2; }", "IF"),
        ("switch (p[0]) { CASE(1): break; }", "CASE"),
        ("if (p[0] COMPARE p[1]) p[0] = 1;", "COMPARE"),
        ("p[0] = p[1] COMPARE p[2];", "COMPARE"),
        ("int4 v = 0; p[0] = v.COMPONENT;", "COMPONENT"),
        ("if (p[0]) WRAP(p[1]) / int n = 0; WRAP(p[n]) / n = 1;", "WRAP"),
        ("PAIR v = 0; p[0] = v.y;", "PAIR"),
    ],
)
def test_a_stand_in_takes_the_shape_that_its_use_needs(code, macro):
    report = compiled(kernel(f"#if A / {code} / #endif"))
    assert (brief(report), report.unchecked, report.compiled, report.stand_ins) == ([], [], 1, [macro])


@pytest.mark.parametrize(
    "source",
    [
        lines(
            "ENTRY(one)(global int* p) { / #if A / return; / #endif / } / ENTRY(two)(global int* p) { local int n; }"
        ),
        kernel("#if A / global int* RESTRICT q = p; / #endif"),
        kernel("#if A / const VECTOR(float, 4) v = 0; / #endif"),
        kernel("#if A / int t[4] ALIGNED; / #endif"),
        kernel("#if A / once { p[0] = 1; } / #endif"),
        "int __OVERLOAD__ one(int x) { return x; }\n" + kernel("#if A / p[0] = one(1); / #endif"),
        "int FUNC(twice)(int x) { return x; }\n" + kernel("#if A / p[0] = FUNC(twice)(1); / #endif"),
    ],
)
def test_a_macro_in_a_declaration_gets_a_stand_in_that_compiles(source):
    report = compiled(source)
    assert (brief(report), report.compiled) == ([], 1)


@pytest.mark.parametrize(
    "code",
    [
        "Cell c; p[0] = SCALE(1); p[1] = c.m;",
        "int4 v = 0; p[0] = v.XY;",
        "p[0] = SCALE(1); else p[0] = 2;",
        "int n = WIDTH / p[0] = n;",
    ],
)
def test_a_fault_near_a_macro_of_the_hosts_is_found(code):
    assert brief(compiled(CELL + kernel(f"#if A / {code} / #endif"))) == ["compile-error:6"]


HINTS = (
    "#define GLUE_(a, b) a##b / #define GLUE(a, b) GLUE_(a, b) / #define HINT0(name) / #define HINT1(name) / "
    "#define NAMED_HINT(name) GLUE(HINT, WITH_HINT)(name) / #define HINT_OF_ALL NAMED_HINT(all) / "
)


@pytest.mark.parametrize(
    "head",
    [
        "HINT_OF_ALL / kernel void k(global int* p)",
        "NAMED_HINT(k) / kernel void k(global int* p)",
        "NAMED_HINT(GLUE(k, 2)) kernel void k(global int* p)",
        "kernel HINT_OF_ALL void k(global int* p)",
        "kernel void k(global int* p) HINT_OF_ALL",
    ],
)
def test_a_macro_whose_name_is_pasted_from_the_hosts_option_may_be_anything(head):
    source = lines(f"{HINTS}#if A / {head} {{ p[0] = 0; }} / #endif")
    report = compiled(source)
    assert brief(report) == []
    assert report.compiled == 1
    assert lint(source, compile=True, defines=["WITH_HINT=1"]).compiled == 1


@pytest.mark.parametrize(
    "head", ["HINT_OF_ALL kernel void k(global int* p,, int n)", "GLUE(voi, d) f(void) kernel void k(void)"]
)
def test_a_fault_in_a_head_that_pastes_known_words_is_found(head):
    source = lines(f"{HINTS}#if A / {head} {{}} / #endif")
    assert brief(lint(source, compile=True, defines=["WITH_HINT=1"])) == ["compile-error:8"]


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("void f(half2 pair) {}", []),
        ("void f(write_only image3d_t volume) {}", []),
        ("void f(int n) { n = 0 }", ["compile-error:5"]),
    ],
)
def test_a_target_that_is_guessed_for_some_assembly_is_not_blamed_on_other_lines(code, found):
    source = lines(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable / void g(float x) {"
        f' / __asm__("" : "=f"(x)); __asm__("" : "=f"(x)); }} / #if WIDE / {code} / #endif'
    )
    assert brief(compiled(source + kernel("p[0] = 0;"))) == found


@pytest.mark.parametrize(
    ("operands", "found"),
    [
        ('"v_mov_b32 %[to], %[from]" : [to] "=v"(p[0]) : [from] "v"(p[1])', []),
        ('"v_mov_b32 %[to], %[to]" : [to] "=v"(p[0]) : [to] "v"(p[1])', ["compile-error:3"]),
        ('"v_mov_b32 %[to], %[form]" : [to] "=v"(p[0]) : [from] "v"(p[1])', ["compile-error:3"]),
        ('"v_mov_b32 %0, %2" : "=v"(p[0]) : "v"(p[1])', ["compile-error:3"]),
    ],
)
def test_assembly_is_judged_for_the_target_that_knows_its_constraints(operands, found):
    assert brief(compiled(kernel(f"#if GCN / __asm__({operands}); / #endif"))) == found


def test_a_stand_in_for_an_arrays_size_excuses_an_error_in_its_initial_values():
    report = compiled(kernel("#if ROWS < 1 / int2 row[2][ROWS] = {(int2)(0, 0)}; / #endif"))
    assert brief(report) == []
    assert "supply ROWS" in report.unchecked[0].reason


def test_an_integer_type_of_standard_c_stands_in_as_itself():
    report = compiled(
        "typedef uint16_t word;\n" + kernel("#if A / int two[sizeof(word) == 2 ? 1 : -1]; / #endif")
    )
    assert (brief(report), report.compiled) == ([], 1)


def test_the_numbers_of_one_call_are_varied_together():
    report = lint("kernel void k(global float* p) { p[0] = clamp(p[1], LOW, HIGH); }\n", compile=True)
    assert (report.findings, report.unchecked) == ([], [])


def test_the_comma_of_a_stand_in_is_no_operator_of_the_kernels_even_in_a_macro():
    head = lines("constant sampler_t plain = 0; / #define FETCH(image) READ(image, plain, (int2)0)")
    report = compiled(head + kernel("p[0] = FETCH(in);", "global float4* p, read_only image2d_t in"))
    assert brief(report) == []


def test_a_parameter_of_implicit_int_needs_no_stand_in():
    text = kernel("int a = p[1] * Stride + 1; / int b = p[1] * Stride * 4;", "global int* p, const Stride")
    assert brief(compiled(f"#ifdef A\n{text}#endif\n")) == []


@pytest.mark.parametrize("declaration", ["const int table[] = VALUES;", "Cell cell = VALUES;"])
def test_a_macro_may_be_a_list_of_initial_values(declaration):
    report = compiled(CELL + kernel(f"#if A / {declaration} / #endif"))
    assert (brief(report), report.unchecked) == ([], [])


def test_a_default_that_was_copied_into_an_option_is_a_stand_in():
    text = lines("typedef struct { int all[SIZE]; } Row; / #ifndef SIZE / #define SIZE p[0] / #endif")
    host = 'void f() { build(load("kernel.cl"), "-DSIZE=20"); }\n'
    assert brief(lint(text + kernel("p[1] = SIZE;"), {"host.c": host}, compile=True)) == []
