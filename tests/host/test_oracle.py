"""Seeded hosts are run on all inputs against a stub `build`, and compared with what cl-lint is sure of."""

import itertools
import os
import random
import subprocess

import pytest
from support import needs, write

from cl_lint import Options
from cl_lint.run.session import Session

INPUTS = list(itertools.product((0, 1), (0, 1, 2), (0, 1), range(-1, 4)))  # a, b, c and mode
C_START = """#include <stdio.h>
#include <string.h>
static void clBuildProgram(const char *o) { printf("%s\\n", o); }
"""


class Generator:
    """One host, written in C and in Python at once. Each method gives the two texts."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = itertools.count()

    def test(self):
        flag, other = self.random.sample("abc", 2)
        mode = self.random.randrange(3)
        return self.random.choice(
            [
                (flag, flag),
                (f"!{flag}", f"not {flag}"),
                (f"mode == {mode}", f"mode == {mode}"),
                (f"mode != {mode}", f"mode != {mode}"),
                (f"{flag} && !{other}", f"{flag} and not {other}"),
                (f"mode > {mode % 2}", f"mode > {mode % 2}"),
                (f"{flag} || {other}", f"{flag} or {other}"),
            ]
        )

    def block(self, depth):
        c, python = zip(*(self.statement(depth) for _ in range(self.random.randint(1, 3))), strict=True)
        return "{\n" + "\n".join(c) + "\n}", "\n    " + "\n".join(python).replace("\n", "\n    ")

    def statement(self, depth):
        name, value = f"M{next(self.names)}", self.random.choice(["int", "float", "half"])
        (c_test, test), digit = self.test(), self.random.randrange(9)
        simple = [
            (f'strcat(o, " -D{name}");', f'o += " -D{name}"'),
            (f'sprintf(o + strlen(o), " -D {name}=%d", {digit});', f'o += " -D {name}=%d" % {digit}'),
            (f'strcat(o, " -D{name}="); strcat(o, t);', f'o += f" -D{name}={{t}}"'),
            (f'strcat(o, " -D{name}="); strcat(o, pick({c_test}));', f'o += " -D{name}=" + pick({test})'),
            (f'strcat(o, {c_test} ? " -D{name}" : "");', f'o += " -D{name}" if {test} else ""'),
            (f'strcpy(o, "-D{name}=2");', f'o = "-D{name}=2"'),
            (f't = "{value}";', f't = "{value}"'),
            (f'add(o, "{name}");', f'o = add(o, name="{name}")'),
            (f'fprintf(stderr, "usage: -D{name}");', f'print("usage: -D{name}")'),
            (f'#if 0\nstrcat(o, " -D{name}");\n#endif', f'"""o += " -D{name}" """'),
            ("clBuildProgram(o);", "build(o)"),
            (f"if ({c_test}) return;", f"if {test}:\n    return"),
            (f"if ({c_test}) {{ clBuildProgram(o); return; }}", f"if {test}:\n    return build(o)"),
        ]
        kind = self.random.randrange(8) if depth else 9
        if kind > 3:
            return self.random.choice(simple)
        (c_one, one), (c_two, two) = self.block(depth - 1), self.block(depth - 1)
        if kind == 0:
            return f"if ({c_test}) {c_one}", f"if {test}:{one}"
        if kind == 1:
            return f"if ({c_test}) {c_one} else {c_two}", f"if {test}:{one}\nelse:{two}"
        if kind == 2:
            return f"if (a) {c_one}\na = b != c;", f"if a:{one}\na = b != c"
        cases = f"case 0:{one}\ncase _:{two}".replace("\n", "\n    ")
        end = self.random.choice(["break;", ""])
        return f"switch (mode) {{ case 0: {c_one} {end} default: {c_two} }}", f"match mode:\n    {cases}"

    def hosts(self):
        c, python = self.block(2)
        return (
            C_START + 'static const char *pick(int wide) { if (wide) return "long"; return "short"; }\n'
            'static void add(char *out, const char *name) { strcat(out, " -D"); strcat(out, name); }\n'
            f'void host(int a, int b, int c, int mode) {{\nchar o[2000] = "-DN=4"; const char *t = "char";\n'
            f"{c}\nclBuildProgram(o);\n}}\n",
            'def pick(wide):\n    if wide:\n        return "long"\n    return "short"\n'
            'def add(text, name):\n    return text + " -D" + name\n'
            f'def host(a, b, c, mode):\n    o = "-DN=4"\n    t = "char"{python}\n    build(o)\n',
        )


def options_in(line):
    pairs = (word[2:].partition("=") for word in line.replace("-D ", "-D").split())
    return {name: value or "1" for name, _, value in pairs}


def compare(name, text, runs):
    """Each sure group is part of a run, and each name of a run is in a group."""
    write({"k.cl": "kernel void k(void) {}\n", name: text})
    session = Session(Options())
    groups = session.analyse(session.outline(os.path.abspath("k.cl"))).host.groups
    passed = list(map(options_in, runs))
    for group in filter(lambda group: group.tied, groups):
        assert any(
            all(
                name in run and (not macro or run[name] == macro.body) for name, macro in group.macros.items()
            )
            for run in passed
        ), f"{[macro.option if macro else name for name, macro in group.macros.items()]}\n{text}"
    assert {name for run in passed for name in run} <= {name for it in groups for name in it.macros}, text
    assert not passed or any(group.tied for group in groups), text


def check_python(seeds):
    for seed in seeds:
        text, runs = Generator(seed).hosts()[1], []
        scope = {"build": runs.append, "print": len}
        exec(text, scope)
        for values in INPUTS:
            scope["host"](*values)
        compare("host.py", text, runs)


def check_c(seeds):
    calls = "".join(f"host{values};" for values in INPUTS)
    for seed in seeds:
        text = Generator(seed).hosts()[0]
        source = f"{text}int main(void) {{ {calls} }}"
        subprocess.run(["gcc", "-w", "-xc", "-", "-o", "host"], input=source, text=True, check=True)
        runs = subprocess.run(["./host"], capture_output=True, text=True, check=True).stdout
        compare("host.c", text, runs.splitlines())


def test_python():
    check_python(range(60))


@needs("gcc")
def test_c():
    check_c(range(10))


@pytest.mark.long
@needs("gcc")
def test_many():
    check_c(range(10, 300))
    os.remove("host.c")
    check_python(range(60, 1500))
