"""Files as people save them."""

import pytest
from support import BUG, brief, lint, write

from cl_lint import lint_paths, lint_text

KERNEL = """// café
#define SUM(a, b) \\
    ((a) + (b))
#if V == 1
  #  if LAYOUT != 0 /* é */ || \\
        LAYOUT != 1
#error won't do
  #  endif
    f(SUM(1, 2)));
#endif
"""


def outcome(report):
    return [
        (found.rule, found.line, found.column, found.end_line, found.end_column, found.witness)
        for found in report
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings_and_line_ends(encoding, newline):
    assert outcome(lint(KERNEL.replace("\n", newline).encode(encoding))) == [
        ("always-true-guard", 5, 9, 6, 20, ("-DV=1",)),
        ("unquoted-error", 7, 8, 7, 16, None),
        ("unbalanced-brackets", 9, 17, 9, 18, ("-DV=1",)),
    ]


def test_tabs_and_names_beyond_ascii():
    write({"ядро ü/核.cl": KERNEL.replace(" ", "\t")})
    report = lint_paths("ядро ü")
    assert outcome(report) == outcome(lint(KERNEL))
    assert report.files == ["ядро ü/核.cl"]


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ('R"(\n', 2),
        ('// a wrapper\nstatic const char* text = R"cl(\n', 3),
        ("int a = '\"'; /* \" */\n", 2),
        ('char s[] = "/*";\n', 2),
        ("#include <a//b.h>\n", 2),
        ("#if 0\ndon't /* x\n#endif\n", 4),
        ("/\\\n* #if A\n*\\\n/ ", 4),
        ("// a\u2028b\x85c\n\f\n", 3),
        ('void f() { g(R"(x)"); }\n', 2),
    ],
)
def test_the_guard_is_found_on_its_true_line(before, line):
    assert brief(lint(before + BUG)) == [f"always-true-guard:{line}"]


def test_a_kernel_split_over_raw_strings():
    assert brief(lint('R"(\n#if A\nf() {\n)" // for a compiler\'s limit\nR"(\n}\n#endif\n)";\n')) == []


def test_splices_inside_tokens_and_digraphs():
    assert brief(lint("%:i\\\nf LAY\\\nOUT != 0 |\\\n| LAYOUT != 1\n%:endif")) == ["always-true-guard:2"]


def test_text_that_was_never_saved():
    report = lint_text("\ufeff" + BUG)
    assert [(finding.path, finding.column) for finding in report] == [("<stdin>", 5)]
    assert lint_text("").findings == []
