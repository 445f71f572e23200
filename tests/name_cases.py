"""Helpers for the tests of the name rules. `@` marks each line that must be reported."""

from support import brief, lines, lint

RULES = ["undeclared-name", "argument-count"]


def kernel(body):
    return f"kernel void k(global int* p, int n) {{ / {body} / }}"


def guarded(body, before=""):
    """A kernel whose body is under `#if A`."""
    return before + " / " * bool(before) + kernel(f"#if A / {body} / #endif")


def run(source, files=None, **options):
    texts = {name: lines(text) for name, text in (files or {}).items()}
    return lint(lines(source).replace("@", ""), texts, **{"select": RULES, **options})


def check(rule, source, files=None, **options):
    """Assert that the marked lines, and no others, are reported."""
    report = run(source, files, **options)
    marked = [number for number, line in enumerate(lines(source).splitlines(), 1) if "@" in line]
    assert brief(report) == [f"{rule}:{number}" for number in marked], source
    return report
