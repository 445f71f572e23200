"""The literals of C++, in kernels and around them."""

import pytest
from support import BUG, brief, lint, write

from cl_lint import lint_paths


def lint_cpp(text):
    write({"kernel.cpp": text})
    return brief(lint_paths("kernel.cpp"))


@pytest.mark.parametrize(
    "line",
    [
        "void f() { g(1'000); }",
        "void f() { g(0xFF'FF, 1'000'000.0f, u8'(', ')'); }",
        'void f() { g(R"(say "(" \\)"); }',
        'void f() { g(u8R"x(/* )" ( )x"); }',
        'void f() { g(R"(a)" S(x)";"); h(1\'0, R"(b)"); }',
        'const char* text = R"(a; :-] )"; __global__ void f() {}',
        'const char* usage = R"(smile :-] )";',
        'void f() { g(STR"(", 1); }',
    ],
)
def test_a_literal_hides_nothing_but_its_content(line):
    assert lint_cpp(f"{line}\n{BUG}") == ["always-true-guard:2"]


def test_lines_of_a_literal_are_no_directives():
    assert lint_cpp(f'void f() {{ g(R"(\n# notes\n#if (\n)"); }}\n{BUG}') == ["always-true-guard:5"]


def test_digit_separators_in_a_guard():
    assert lint_cpp("#if N > 1'000 && N < 1000\n#endif\n") == ["always-false-guard:1"]


def test_a_wrapper_after_plain_strings():
    source = f'const char* options = "-DF(x)=x";\nconst char* kernel = R"cl(\n{BUG})cl";\n'
    assert brief(lint(source)) == ["always-true-guard:3"]
