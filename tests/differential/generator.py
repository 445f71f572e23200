"""Random kernels over a few macros with small values. Each branch starts with a marker, `at_LINE`.

A wide kernel also has what makes a preprocessor hard: pasting, function-like macros, headers that are
read twice, pragmas, token values, digraphs, and guards that cannot be evaluated.
"""

import random
from dataclasses import dataclass, field

INPUTS = ("A", "B", "C")
LOCALS = ("K", "M", "OPEN", "SHUT", "PLUS", "HEADER_H")
WIDE_PROLOGUE = [
    "#define GLUE_(a, b) a##b",
    "#define GLUE(a, b) GLUE_(a, b)",
    "#define DO(x) _Pragma(#x)",
    "#define HERE __LINE__",
    *(f"#undef W_{suffix}" for suffix in ("A", "B", "C", "K", "M", "3", "4", "t1", "t2")),
    *(f"#define W_{suffix} {value}" for suffix, value in (("0", 1), ("1", 0), ("2", 2), ("t0", 1))),
    "#define t0 2",
]


@dataclass
class Branch:
    line: int
    parent: "Branch | None"
    earlier: list
    guard: str | None

    def path(self):
        return [*(self.parent.path() if self.parent else []), *self.earlier, self]


@dataclass
class Kernel:
    domains: dict
    declared: list
    lines: list = field(default_factory=list)
    header: list = field(default_factory=list)
    branches: list = field(default_factory=list)
    wide: bool = False
    more_headers: dict = field(default_factory=dict)

    def files(self):
        texts = {"kernel.cl": self.lines, "header.h": self.header, **self.more_headers}
        return {name: "\n".join(lines) + "\n" for name, lines in texts.items()}


def generate(seed, wide=False):
    return (_WideGenerator if wide else _Generator)(random.Random(seed)).kernel


class _Generator:
    def __init__(self, rng):
        self.rng = rng
        pool = [None, 0, 0, 1, 1, 2, 3, 4, -1]
        domains = {name: list(dict.fromkeys(rng.choices(pool, k=rng.randint(2, 4)))) for name in INPUTS}
        self.kernel = Kernel(domains, [name for name in INPUTS if chance(rng, 0.85)])
        # Wild guards are often constant, which hides what lies behind them. Tame ones seldom are.
        self.tame = chance(rng, 0.5)
        if self.tame:
            domains.update((name, rng.sample([0, 1, 2, 3], rng.randint(2, 3))) for name in INPUTS)
        self.out = self.kernel.header
        self.out += ["#ifndef HEADER_H", "#define HEADER_H", "#define PLUS(x, y) ((x) + (y))"]
        for _ in range(rng.randint(0, 2)):
            name = rng.choice("KM")
            self.out += [f"#if {self.test(INPUTS)}", f"#undef {name}", self.define(name), "#endif"]
        self.out.append("#endif")
        self.out = self.kernel.lines
        # Undefined at the top, so that the permutations of the inputs are all the configurations.
        self.out += [f"#undef {name}" for name in LOCALS[:4]]
        self.begin()
        self.block(None, 0, rng.randint(2, 5))

    def begin(self):
        self.out.append('#include "header.h"')

    def value(self, names, depth=0):
        rng = self.rng
        if depth > 1 or chance(rng, 0.7):
            return rng.choice(names)
        other = rng.choice([str(rng.randint(1, 3)), self.value(names, depth + 1)])
        if chance(rng, 0.15) and self.out is self.kernel.lines:
            return f"PLUS({self.value(names, depth + 1)}, {other})"
        ops = "+-*&|^" + "/%" * (self.out is self.kernel.lines)
        return f"({self.value(names, depth + 1)} {rng.choice(ops)} {other})"

    def test(self, names, depth=0):
        rng = self.rng
        if self.tame:
            picked = rng.sample(names, rng.randint(1, 2))
            sides = [
                f"{n} {rng.choice(['==', '!='])} {rng.choice(self.kernel.domains.get(n, [1]))}"
                for n in picked
            ]
            return rng.choice([" && ", " || "]).join(sides)
        roll = rng.random()
        if roll < 0.3 and depth < 2:
            sides = [self.test(names, depth + 1) for _ in range(2)]
            return f"({sides[0]} {rng.choice(['&&', '||'])} {sides[1]})"
        if roll < 0.4:
            return f"{rng.choice(['', '!'])}defined({rng.choice(names)})"
        if roll < 0.55:
            return rng.choice(["", "!"]) + self.value(names)
        right = self.value(names) if chance(rng, 0.2) else rng.randint(0, 3)
        return f"{self.value(names)} {rng.choice(['==', '!=', '<', '>', '<=', '>='])} {right}"

    def define(self, name):
        rng = self.rng
        bodies = ["0", "1", "2", "A", "(B + 1)", "A + 1", "C * 2"] + [""] * (self.out is self.kernel.lines)
        return f"#define {name} {rng.choice(bodies)}".rstrip()

    def block(self, parent, depth, size):
        rng = self.rng
        for _ in range(size):
            roll = rng.random()
            if roll < 0.45 and depth < 3:
                self.group(parent, depth)
            elif roll < 0.58:
                name = rng.choice("KM")
                self.out += [f"#undef {name}"] * chance(rng, 0.7) + [self.define(name)]
            elif roll < 0.62:
                self.out.append(f"#undef {rng.choice([*INPUTS, 'K', 'M'])}")
            elif roll < 0.67 and parent:
                self.out.append('#error "no"')
            elif roll < 0.70:
                self.out.append('#include "header.h"')
            elif roll < 0.82 and depth < 3:
                self.pair(parent, depth)
            elif roll < 0.85:
                self.out.append(rng.choice("(){}[]"))
            else:
                self.out.append("f(x[0]); { y; }")

    def pair(self, parent, depth):
        """Brackets around a block: bare, in macros, or under guards that may or may not agree."""
        rng = self.rng
        opener, closer = rng.choice(["{}", "()", "[]"])
        style = rng.random()
        if style < 0.25:
            self.out += ["#undef OPEN", "#undef SHUT", f"#define OPEN g {opener}", f"#define SHUT {closer}"]
            opener, closer = "OPEN", rng.choice(["SHUT", closer])
        guard = self.test(INPUTS)
        for char in (opener, closer):
            if style > 0.5:
                self.branch("#if", guard if chance(rng, 0.85) else self.test(INPUTS), parent, [])
            self.out += [char] + ["#endif"] * (style > 0.5)
            if char is opener:
                self.block(parent, depth + 1, rng.randint(0, 2))

    def branch(self, directive, guard, parent, earlier):
        self.out.append(f"{directive} {guard or ''}".rstrip())
        branch = Branch(len(self.out), parent, list(earlier), guard)
        self.out.append(f"at_{branch.line}")
        self.kernel.branches.append(branch)
        return branch

    def group(self, parent, depth):
        rng = self.rng
        names = [*INPUTS, "K", "M"] if chance(rng, 0.4) else INPUTS
        kinds = ["#if"] + ["#elif"] * rng.choice([0, 0, 1, 2]) + ["#else"] * chance(rng, 0.4)
        earlier = []
        for kind in kinds:
            guard = None if kind == "#else" else self.test(names)
            if kind == "#if" and not self.tame and chance(rng, 0.15):
                kind, guard = rng.choice(["#ifdef", "#ifndef"]), rng.choice(names)
            earlier.append(self.branch(kind, guard, parent, earlier))
            self.block(earlier[-1], depth + 1, rng.randint(0, 2))
        self.out.append("#endif")


class _WideGenerator(_Generator):
    def begin(self):
        rng, kernel = self.rng, self.kernel
        kernel.wide = True
        if "C" in kernel.declared and chance(rng, 0.5):
            kernel.domains["C"] = rng.sample(["t0", "t1", "t2", 1, None], 3)
        once = rng.choice(["#pragma once", '_Pragma("once")'])
        kernel.more_headers = {
            "twice.h": [
                f"#if {rng.choice(['GLUE(W_, K)', 'K > 1', 'ODD(K)', 'HERE == K'])}",
                "#undef M",
                self.define("M"),
                "#endif",
            ],
            "once.h": [
                f"#if {rng.choice(INPUTS)}",
                once,
                "#endif",
                f"#undef {rng.choice('KM')}",
                *["#define K 3"] * chance(rng, 0.5),
            ],
        }
        self.out += WIDE_PROLOGUE
        self.branch("#if", f"{rng.choice(INPUTS)} > 1", None, [])
        self.out += ["#define ODD(x) x & 1", "#else", "#define ODD(x) ((x) % 2 != 0)", "#endif"]
        if chance(rng, 0.15):
            self.branch(rng.choice(["#ifdef", "#ifndef"]), "HEADER_H", None, [])
            self.out += [rng.choice(["{", self.define("K")]), "#endif"]
        super().begin()

    def test(self, names, depth=0):
        rng = self.rng
        if self.out is not self.kernel.lines or chance(rng, 0.7):
            return super().test(names, depth)
        name = rng.choice(names)
        hard = [f"GLUE(W_, {name})"] * 4 + [f"ODD({name})", "ODD(K + 1)", "C == t1", "GLUE(W_, K) == 1"]
        unknown = ["HERE > 30", "__COUNTER__ == 1", "__has_builtin(nope)", f"{name} < 0x8000000000000000"]
        return rng.choice(["", "!"]) + f"({rng.choice(hard + unknown)})"

    def block(self, parent, depth, size):
        rng = self.rng
        for _ in range(size):
            super().block(parent, depth, 1)
            pragma = f'{rng.choice(["push", "pop"])}_macro("{rng.choice("KKM")}")'
            pragmas = [
                f"#pragma {pragma}",
                f"DO({pragma})",
                '_Pragma("{}")'.format(pragma.replace('"', '\\"')),
            ]
            self.out += rng.choices(
                [
                    [],
                    [rng.choice(pragmas)] * rng.choice([1, 1, 5]),
                    ['#include "twice.h"'],
                    ['#include "once.h"'],
                    ["#undef OPEN", "#define OPEN {", f"GLUE(OP, EN) y; {rng.choice(['}', '%>', ''])}"],
                    ["<% x<:0:>; }"],
                ],
                [12, 6, 3, 3, 1, 1],
            )[0]


def chance(rng, share):
    return rng.random() < share
