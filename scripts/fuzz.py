"""Fuzz with atheris: python scripts/fuzz.py reader|parser|names|lint [libFuzzer's flags].

`reader` takes bytes to an outline, `parser` takes text to a tree and a value, and `lint` runs every rule.
`names` takes each byte for a word of C, which gets further into the name rules than text would.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["cl_lint"]):
    from cl_lint import ClLintError, Options, lint_text
    from cl_lint.expr.evaluate import EvaluationError, evaluate
    from cl_lint.expr.parser import GuardSyntaxError, parse
    from cl_lint.report import sarif, text
    from cl_lint.rule import all_rules
    from cl_lint.source.decode import decode
    from cl_lint.source.file import Source
    from cl_lint.source.outline import Outline
    from cl_lint.source.suppressions import suppressions

    all_rules()

# Most of the reading is done by regular expressions, which give the fuzzer no hints.
WORDS = [
    *(f"\n#{name} " for name in "if ifdef ifndef elif else endif define undef error include elseif".split()),
    *r"""defined( sizeof && || == != << >> ## ... ?1: /* */ // R"( )" """.split(),
    *r"""0x 1u 1.5 '\x ' " float F(x) A B""".split(),
    *("\\\n", "\\ \n", "\r\n", "\n#pragma once\n", "\n<<<<<<< a\n", "// cl-lint: ignore[dead-branch]"),
]
C_WORDS = [
    *"{ } ( ) [ ] ; , * = . -> ? : & < ## # ... 1 int void kernel global const typedef struct enum".split(),
    *"for if else do while switch case goto return sizeof __attribute__ a b f t F G T A".split(),
    *("void f(int a) {", "int b;", "F(a, b)", "f(a)", "\n", "\n#else\n", "\n#endif\n", "\n#undef F\n"),
    *(f"\n#{line}\n" for line in ("if A", "ifdef T", "if B == 1", "elif B")),
    *(f"\n#define {head} " for head in ("T", "F(a, b)", "G(...)", "G(a) F(a,", "a")),
]


def reader(data: bytes) -> None:
    with suppress(ClLintError):
        decoded = decode(data)
        assert decoded.encode(decoded.stored) == data
        source = Source("k.cl", decoded.text)
        assert len(source.code) == len(source.spliced)
        Outline(source)
        suppressions(source)
        for directive in source.directives:
            line, column = source.position(directive.start)
            assert source.lines[line - 1][column - 1] in "#%"


def parser(data: bytes) -> None:
    guard = data.decode("utf-8", "ignore")
    with suppress(ClLintError, GuardSyntaxError, EvaluationError):
        tree = parse(guard)
        assert all(0 <= node.start < node.end <= len(guard) for node in tree.walk())
        assert -(1 << 63) <= evaluate(tree) < 1 << 64


def lint(data: bytes) -> None:
    report = lint_text(data.decode("utf-8", "ignore"), options=Options(select=["all"], permute=["B=0,1"]))
    assert not any("internal error" in failure.reason for failure in report.failures), report.failures
    text.render(report, colour=False)
    sarif.render(report)


def names(data: bytes) -> None:
    text, depth = "", 0
    for word in (C_WORDS[byte % len(C_WORDS)] for byte in data):
        if depth or not word.startswith("\n#e"):
            text += f"{word} "
            depth += word.startswith("\n#if") - word.startswith("\n#endif")
    lint((text + "\n#endif" * depth).encode())


def main() -> None:
    targets = {target.__name__: target for target in (reader, parser, names, lint)}
    if sys.argv[1:2] == [] or sys.argv[1] not in targets:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        words = Path(scratch, "words")
        words.write_text(
            "".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in WORDS)
        )
        atheris.Setup([sys.argv[0], f"-dict={words}", "-timeout=10", *sys.argv[2:]], targets[sys.argv[1]])
        atheris.Fuzz()


if __name__ == "__main__":
    main()
