import pytest
from support import brief, lines, lint

KERNEL = lines("#ifndef ROWS_ALIGNED / #define ROWS_ALIGNED 0 / #endif / #if ROWS_ALIGNED / #endif")
SLIP = 'void f() {\n  options += " -DROWS_ALINED=" + n;\n}\n'


def test_it_points_at_the_use_and_the_hosts_line():
    (finding,) = lint(KERNEL, {"host.cpp": SLIP})
    assert (finding.rule, finding.line) == ("misspelled-option", 1)
    assert [(place.path, place.line) for place in finding.related] == [("host.cpp", 2)]


@pytest.mark.parametrize(
    "files",
    [
        {"host.py": 'program.build(["-D", f"ROWS_ALINGED={n}"]); name = "kernel.cl"'},
        {"host.cpp": 'void f() { text << "#define ROWS_ALINED " << n; build("kernel.cl"); }'},
        {"host.cpp": 'void f() { ctx.define_int("ROWS_ALINED", n); create("kernel.cl"); }'},
    ],
)
def test_other_ways_to_pass_it(files):
    assert brief(lint(KERNEL, files)) == ["misspelled-option:1"]


def test_a_name_that_only_code_reads():
    source = "kernel void k(global int* out) { out[0] = ROWS_ALIGNED; }\n"
    assert brief(lint(source, {"host.cpp": SLIP})) == ["misspelled-option:1"]


@pytest.mark.parametrize(
    "files",
    [
        {"host.cpp": SLIP, "other.cpp": 'auto more = "-DROWS_ALIGNED";'},
        {"host.cpp": SLIP, "other.cpp": 'void g() { options << " -DROWS_" << how; }'},
        {"host.cpp": SLIP, "other.cl": "#if ROWS_ALINED\n#endif\n"},
        {"host.cpp": "// -DROWS_ALINED\n"},
        {"host.cpp": 'void f() { options << " -DROWS_ALIGNE" << last; }'},
        {"host.cpp": "int main() {}", "tests/slip.cpp": SLIP},
        {"host.cpp": SLIP, "cl-lint.toml": 'defines = ["ROWS_ALIGNED"]'},
    ],
)
def test_look_alikes(files):
    assert brief(lint(KERNEL, files)) == []


def test_no_host():
    assert brief(lint(KERNEL, {"host.cpp": SLIP}, host=False)) == []
