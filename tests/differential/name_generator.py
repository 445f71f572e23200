"""Random kernels in which guards select declarations, macros, parameters and their uses."""

import random

DOMAINS = {"A": [None, 1], "B": [0, 1, 2], "C": [0, 1]}
GUARDS = [
    "defined(A)",
    "!defined(A)",
    "B == 0",
    "B == 1",
    "B > 0",
    "C",
    "!C",
    "C && B == 2",
    "defined(A) || C",
]
LOCALS = ["left", "right", "total", "stride"]
# Each makes a use that is valid whatever else the build has, so clang's errors are about names and counts.
USES = [
    "p[0] = {v};",
    "{v} += p[1];",
    "p[{v}] = {v} * {w};",
    "p[0] = TWICE({v});",
    "p[0] = FIRST({v}, {w});",
    "p[0] = GLUE({head}, {tail});",
    "p[0] = (int)sizeof({v});",
    "pair.{v} = 1;",
]
FAR_USES = [
    "p[0] = PICK(1);",
    "p[0] = shade;",
    "p[0] = (real)1;",
    "p[0] = helper({ones});",
    "p[0] = SUM({ones});",
]


def generate(seed):
    return "\n".join(_Generator(random.Random(seed)).program()) + "\n"


class _Generator:
    def __init__(self, rng):
        self.rng = rng
        self.declared = set()  # anywhere so far: a name that nothing declares could be the host's
        self.care = rng.choice([0.7, 0.95, 1])  # how often a use is of a name that is sure to be there

    def chain(self, arm, otherwise=0.6):
        rng = self.rng
        first, second = rng.sample(GUARDS, 2)
        lines = [f"#if {first}", *arm()]
        if rng.random() < 0.3:
            lines += [f"#elif {second}", *arm()]
        if rng.random() < otherwise:
            lines += ["#else", *arm()]
        return [*lines, "#endif"]

    def ones(self):
        return ", ".join("1" * (2 if self.rng.random() < self.care else self.rng.choice([1, 3])))

    def program(self):
        rng, whole = self.rng, self.care
        return [
            "#define TWICE(x) ((x) + (x))",
            "#define FIRST(x, y) (x)",
            "#define GLUE(x, y) x##y",
            "#define DECLARE(x) int x = 0",
            "#define SUM(x, y) ((x) + (y))",
            f"typedef struct {{ int {', '.join(LOCALS)}; }} pair_t;",
            *self.chain(lambda: [f"#define PICK(x) ((x) + {rng.choice(['1', 'p[2]'])})"], whole),
            *self.chain(lambda: ["enum { shade };"], whole),
            *self.chain(lambda: [f"typedef {rng.choice(['float', 'int'])} real;"], whole),
            "int helper(int first",
            *self.chain(lambda: [", int second"], whole),
            ") { return first; }",
            "kernel void k(global int* p) {",
            "pair_t pair;",
            *self.block(set(), 3),
            "}",
        ]

    def block(self, sure, depth):
        """Each name is declared at one place of a block, so that no build declares it twice."""
        return self.statements(set(sure), self.rng.sample(LOCALS, len(LOCALS)), depth)

    def statements(self, sure, free, depth):
        rng = self.rng
        lines = []
        for _ in range(rng.randint(1, 5)):
            kind = rng.random()
            if kind < 0.3 and free:
                lines += self.declaration(free.pop(), sure)
            elif kind < 0.55 and depth:
                lines += self.chain(lambda: self.statements(set(sure), free, depth - 1))
            elif kind < 0.65 and depth:
                counter = rng.choice(LOCALS)
                head = f"for (int {counter} = 0; {counter} < 4; {counter}++) {{"
                lines += [head, "{", *self.block(sure | {counter}, depth - 1), "}", "}"]
            elif kind < 0.75:
                lines.append(rng.choice(FAR_USES).format(ones=self.ones()))
            elif names := sorted(sure if rng.random() < self.care else self.declared):
                v, w = rng.choices(names, k=2)
                lines.append(rng.choice(USES).format(v=v, w=w, head=v[:2], tail=v[2:]))
        return lines

    def declaration(self, name, sure):
        self.declared.add(name)
        line = self.rng.choice(["int {} = 0;", "DECLARE({});", "uint {} = p[3];"]).format(name)
        if self.rng.random() < 0.4:
            return self.chain(lambda: [line])
        sure.add(name)
        return [line]
