import re
import subprocess

from support import c_tokens, lines, needs, write

FILES = {
    "a.cl": lines(
        '#define ADD(a, b) a + b / #include "in c/h.h" / #if 0 / gone / #endif / int a = bad_6; / int b = bad_7; /  / '
        "/* two / lines */ int c = ADD(bad_10, / 2); / int d = \\ / 1; / #pragma STDC FP_CONTRACT ON / int e = bad_15;"
    ),
    "in c/h.h": "\n\nint h = bad_3;\n",
}


def test_markers_come_only_where_lines_are_skipped(cli):
    write(FILES)
    marked = cli("expand", "a.cl", "--line-markers").stdout
    assert marked.startswith('#line 3 "in c/h.h"\nint h = bad_3;\n#line 6 "a.cl"\nint a = bad_6;\nint b =')
    assert c_tokens(re.sub("#line .*", "", marked)) == c_tokens(cli("expand", "a.cl").stdout)


@needs("gcc")
def test_a_compiler_names_the_lines_as_written(cli):
    write(FILES)
    text = cli("expand", "a.cl", "--line-markers").stdout
    run = subprocess.run(["gcc", "-fsyntax-only", "-xc", "-"], input=text, capture_output=True, text=True)
    places = re.findall(r"^(.*):(\d+):\d+: error: .bad_\2\b", run.stderr, re.MULTILINE)
    assert places == [("in c/h.h", "3"), ("a.cl", "6"), ("a.cl", "7"), ("a.cl", "10"), ("a.cl", "15")]
