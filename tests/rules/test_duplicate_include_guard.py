from support import brief, lines, lint


def test_a_copied_header_that_kept_its_guard():
    text = lines("#ifndef SUMS_H / #define SUMS_H / int a; / #endif")
    assert brief(lint(text, {"other.h": text})) == []
    assert brief(lint(text, {"sums.h": text})) == ["duplicate-include-guard:1"]


def program(name):
    return lines(f"#ifndef STAGE / #define STAGE / __kernel void {name}() {{}} / #endif")


def test_programs_share_a_guard_until_something_includes_them():
    assert brief(lint(program("first"), {"second.cl": program("second")})) == []
    joined = {"all.cl": lines('#include "kernel.cl" / #include "second.cl"')}
    assert brief(lint(program("first"), joined)) == ["duplicate-include-guard:1"]


def test_a_program_that_hides_its_own_header():
    source = lines('#ifndef STAGE / #define STAGE / #include "b.cl" / kernel void a() {} / #endif')
    assert brief(lint(source, {"b.cl": program("b")})) == ["duplicate-include-guard:1"]
