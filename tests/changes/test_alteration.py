"""The condition of a change, against gcc on random edits of random kernels."""

import itertools
import os
import random
import re
import subprocess

import pytest
from differential.generator import INPUTS, LOCALS, generate
from support import c_tokens, needs, write

from cl_lint import Options
from cl_lint.changes.kernels import altered_kernel
from cl_lint.run.session import Session

pytestmark = needs("gcc")
VALUES = [None, 0, 1, 2, 3]
CODE = ["use(K);", "use(M, PLUS(A, 1));", "use(GLUE(W_, B));", "x = 1;", "OPEN"]


def edit(lines, rng):
    """One edit that keeps the conditionals paired."""
    at = rng.randrange(len(lines))
    line, guard = lines[at], f"{rng.choice(INPUTS)} {rng.choice(['==', '>', '!='])} {rng.randint(0, 2)}"
    if test := re.fullmatch(r"(#(?:el)?if) (.*)", line):
        ways = [[f"{test[1]} ({test[2]}) {op} {guard}"] for op in ("&&", "||")] + [[f"{test[1]} {guard}"]]
    elif re.match("#(if|else|endif)", line):
        ways = [[line, rng.choice(CODE)], [f"{line} // a comment"]]
    else:
        define = f"#define {rng.choice(['K', 'M', 'W_1'])} {rng.choice(['7', 'B', 'M + 1'])}"
        ways = [[], [f"#if {guard}", line, "#endif"], [line, define], [line, rng.choice(CODE)], [f"  {line}"]]
    lines[at : at + 1] = rng.choice(ways)


def by_gcc(files, options, condition):
    """Whether the condition holds, and the tokens, or None if a guard does not compile."""
    write({f"gcc/{name}": text for name, text in files.items()})
    write({"gcc/main.c": f'#if {condition}\nyes\n#else\nno\n#endif\n#include "kernel.cl"\n'})
    command = ["gcc", "-E", "-P", "-w", "-undef", "-nostdinc", *options, "gcc/main.c"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    errors = re.findall("error: (.*)", run.stderr)
    holds, *words = c_tokens(run.stdout)
    return holds == "yes", [words, errors] if all("#error" in error for error in errors) else None


@pytest.mark.parametrize(
    "seed",
    [
        *range(8),
        *(pytest.param(seed, marks=pytest.mark.long) for seed in range(8, 60)),
    ],
)
def test_no_build_outside_the_condition_differs_and_the_witness_does(seed):
    rng, kernel = random.Random(seed), generate(seed, wide=seed % 3 == 2)
    kernel.lines[:] = [
        line.replace("HERE", "A") if line.startswith(("#if", "#elif")) else line for line in kernel.lines
    ]
    for _ in range(4):
        kernel.lines.insert(rng.randint(len(LOCALS), len(kernel.lines)), rng.choice(CODE))
    before = kernel.files()
    for _ in range(rng.randint(1, 2)):
        edit(kernel.header if rng.random() < 0.15 else kernel.lines, rng)
    after = kernel.files()
    write({f"before/{name}": text for name, text in before.items()} | after)
    now, then = Session(Options()), Session(Options())
    then.context.formulas = now.context.formulas
    found = altered_kernel(
        then.analyse(then.outline(os.path.abspath("before/kernel.cl"))),
        now.analyse(now.outline(os.path.abspath("kernel.cl"))),
    )
    condition = found.condition if found else "0"
    for values in rng.sample(list(itertools.product(VALUES, repeat=3)), 20) if condition != "1" else ():
        options = [
            f"-D{name}={value}" for name, value in zip(INPUTS, values, strict=True) if value is not None
        ]
        (holds, old), (_, new) = (by_gcc(files, options, condition) for files in (before, after))
        assert holds or old == new or None in (old, new), (options, condition)
    if found and found.witness is not None:
        (holds, old), (_, new) = (by_gcc(files, found.witness, condition) for files in (before, after))
        assert None in (old, new) or (holds and old != new), found
