"""Files that are out to break the tool: name, then the kernel, other files, and what the output must say."""

LIMIT = "limit"


def doubling(body):
    return "#define A0 X\n" + "".join(f"#define A{i + 1} {body.format(f'A{i}')}\n" for i in range(60))


def each(template, count):
    return "".join(template.format(i=i, j=i + 1) for i in range(count))


def guarded(code):
    return f"kernel void k(global int* p) {{\n#if A\n{code}\n#endif\n}}\n"


def pigeons(holes):
    placed = ["(" + "||".join(f"P{p}_{h}" for h in range(holes)) + ")" for p in range(holes + 1)]
    apart = [f"!(P{p}_{h}&&P{q}_{h})" for h in range(holes) for p in range(holes + 1) for q in range(p)]
    return "&&".join(placed + apart)


CASES = {
    "deep conditionals": ("#if A\n" * 20_000 + "#endif\n" * 20_000, {}, LIMIT),
    "conditionals just within the limit": (
        each("#if A{i} > {i}\n#define M{i} 1\n", 199) + "#endif\n" * 199,
        {},
        "0 unchecked",
    ),
    "deep parentheses": ("#if " + "(" * 4000 + "A" + ")" * 4000 + "\n#endif\n", {}, LIMIT),
    "deep negation": ("#if " + "!" * 100_000 + "A\n#endif\n", {}, LIMIT),
    "deep brackets": ("(" * 1_000_000 + ")" * 1_000_000, {}, LIMIT),
    "stray brackets": (")\n" * 200_000, {}, LIMIT),
    "open brackets": ("{\n" * 900, {}, "never closed"),
    "a bracket in each group": (each("#if A{i}\n(\n#else\n[\n#endif\n", 60), {}, LIMIT),
    "long sum": ("#if " + "A+" * 200_000 + "1\n#endif\n", {}, LIMIT),
    "long chain": ("#if " + each("FLAG_{i} || ", 4000) + "B\n#endif\n", {}, "0 unchecked"),
    "long elif chain": (
        "#if B\n" + each("#elif A{i}\n#define M {i}\n", 5000) + "#endif\n#if M\n#endif\n",
        {},
        LIMIT,
    ),
    "huge literal": ("#if A == " + "9" * 100_000 + "\n#endif\n", {}, "does not fit"),
    "huge shift": ("#if A << 40000000000 << 40000000000\n#endif\n", {}, "could not decide"),
    "huge name": ("#if " + "A" * 1_000_000 + "\n#endif\n", {}, "0 unchecked"),
    "too many directives": ("#\n" * 100_000, {}, LIMIT),
    "huge file": (" " * (17 << 20), {}, LIMIT),
    "many splices": ("\\\n" * 500_000, {}, "0 unchecked"),
    "doubling tokens": (doubling("{0} + {0}") + "#if A60\n#endif\n" * 500, {}, LIMIT),
    "doubling operands": (doubling("({0} * {0})") + "#if A30 > 1\n#endif\n", {}, " guard"),
    "doubling arguments": (
        "#define D(x) x x x x\n#if " + "D(" * 40 + "1" + ")" * 40 + "\n#endif\n",
        {},
        LIMIT,
    ),
    "doubling pastes": (
        "#define C(x) x##x\n#define D(x) C(x)\n#if " + "D(" * 50 + "a" + ")" * 50 + "\n#endif\n",
        {},
        LIMIT,
    ),
    "doubling strings": (
        "#define S(x) #x\n#define D(x) S(x)\n#include " + "D(" * 50 + "a" + ")" * 50 + "\n",
        {},
        LIMIT,
    ),
    "doubling brackets": (doubling("{0} {0}").replace("A0 X", "A0 (") + "A60\n", {}, LIMIT),
    "forking macros": (
        each("#if C{i}\n#define M{i} 1 +\n#else\n#define M{i} 2 +\n#endif\n", 40)
        + f"#if {each('M{i} ', 40)} 1\n#endif\n",
        {},
        LIMIT,
    ),
    "endless redefinition": (each("#if C{i}\n#define M {i}\n#endif\n", 3000), {}, LIMIT),
    "many errors": (each('#if A{i} && A{j}\n#error "no"\n#endif\n#if A{i}\nx\n#endif\n', 1500), {}, " guard"),
    "include cycle": ('#include "a.h"\n', {"a.h": '#include "b.h"\n', "b.h": '#include "a.h"\n'}, "cycle"),
    "forking include cycle": ('#include "bad.cl"\n' * 100, {}, "cycle"),
    "doubling includes": (
        '#include "0.h"\n',
        {f"{i}.h": f'#if A{i}\n#include "{i + 1}.h"\n#endif\n' * 2 for i in range(60)},
        LIMIT,
    ),
    "deep includes": ('#include "0.h"\n', {f"{i}.h": f'#include "{i + 1}.h"\n' for i in range(300)}, LIMIT),
    "include of a folder": ('#include "sub"\n', {"sub/a.txt": ""}, "sub"),
    "include of a binary": ('#include "a.bin"\n', {"a.bin": bytes(range(256))}, "binary"),
    "include of a long name": (f'#include "{"a" * 5000}"\n', {}, "not found"),
    "factoring": (
        each("#if A * B == 998244359987710471 + {i} * 2 && A > 1 && B > 1 && A * A > B\n#endif\n", 60),
        {},
        "could not decide",
    ),
    "cubes": (each("#if A*A*A + B*B*B == C*C*C + 33 + {i} * 9\n#endif\n", 60), {}, "could not decide"),
    "hard guards in headers that are entered often": (
        each(
            '#if A % {j} != 1 || B * C > {i}\n#undef M\n#define M (A * {i} - B / C)\n#include "h.h"\n#endif\n',
            60,
        ),
        {
            "h.h": each(
                "#if M * N % 7 == {i} && 8 / A > B\n#undef N\n#define N (M + {i})\n#elif N > M\n#endif\n", 7
            )
        },
        " guard",
    ),
    "pigeonholes": (f"#if {pigeons(11)}\n#endif\n", {}, "could not decide"),
    "unclosed comment": ("int a; /* " + "/* " * 100_000, {}, "never closed"),
    "unclosed quotes": ("'\"\\" * 300_000 + "x\n" + '"\\' * 300_000 + "x", {}, "0 unchecked"),
    "unclosed raw string": ('R"(' * 100_000, {}, " guard"),
    "many unknown names": (guarded(each("p[0] = stray{i};\n", 5000)), {}, LIMIT),
    "many slips": (guarded(each("int value{i}x;\n", 5000) + each("p[0] = value{i}y;\n", 5000)), {}, LIMIT),
    "many misplaced locals": (
        each("void f{i}(void) {{ int v{i} = 0;\n#if A{i}\nv{j} = 1;\n#endif\n}}\n", 1500),
        {},
        LIMIT,
    ),
    "a declaration in each group": (
        guarded(each("#if C{i}\nint v;\n#endif\n", 2000) + "p[0] = v;\n"),
        {},
        " guard",
    ),
    "a parameter in each group": (
        "void f(int a\n"
        + each("#if C{i}\n, int v{i}\n#endif\n", 500)
        + ");\n"
        + guarded("f(0\n" + each("#if D{i}\n, 1\n#endif\n", 500) + ");\n"),
        {},
        " guard",
    ),
    "doubling code": (doubling("{0} + {0}") + guarded("p[0] = A60;\n" * 500), {}, "0 unchecked"),
    "forking code": (
        each("#if C{i}\n#define M{i} a{i}\n#else\n#define M{i} b{i}\n#endif\n", 40)
        + "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n"
        + guarded(f"p[0] = {each('CAT(M{i}, ', 40)}x{')' * 40};\n"),
        {},
        LIMIT,
    ),
    "nested macro calls": ("#define I(x) x\n" + guarded("I(" * 50_000 + "1" + ")" * 50_000), {}, LIMIT),
    "unclosed macro calls": ("#define I(x) x\n" + guarded("I(" * 50_000), {}, LIMIT),
    "long call": ("void f(int a);\n" + guarded("f(" + "1, " * 300_000 + "1);\n"), {}, "argument-count"),
    "long declarator": (guarded("T " * 300_000 + "x;\n"), {}, " guard"),
    "loops without braces": (guarded("for (int i = 0;;) " * 30_000 + ";\n"), {}, " guard"),
    "binary": (bytes(range(256)) * 100, {}, "binary"),
    "broken UTF-16": (b"\xff\xfea\x00\x00\xd8", {}, "UTF-16"),
}
