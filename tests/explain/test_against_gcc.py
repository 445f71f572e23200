"""Explanations of seeded random kernels, checked by what gcc makes of them in every configuration."""

import random
import re
import subprocess
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import pytest
from differential.generator import INPUTS, LOCALS, generate
from support import needs, write

from cl_lint import Options, explain_kernel

pytestmark = needs("gcc")
VALUES = (None, 0, 1, 2, 3)
EVERY = [dict(zip(INPUTS, values, strict=True)) for values in product(VALUES, repeat=len(INPUTS))]
SEEDS = range(60)


@dataclass
class Build:
    """`marks` has the expansion of each line that starts with a marker such as `at_12`."""

    marks: dict
    rejected: bool
    broken: bool


def gcc(lines, configurations):
    Path("probe.cl").write_text("\n".join([*lines, ""]))
    text = []
    for values in configurations:
        text += [f"#undef {name}" for name in (*INPUTS, *LOCALS, *values)]
        text += [f"#define {name} {value}" for name, value in values.items() if value is not None]
        text += ["#warning NEXT_BUILD", "NEXT_BUILD", '#include "probe.cl"']
    Path("all.c").write_text("\n".join(text))
    command = ["gcc", "-E", "-P", "-undef", "-nostdinc", "-fno-diagnostics-show-caret", "all.c"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    outputs, logs = run.stdout.split("NEXT_BUILD")[1:], run.stderr.split("NEXT_BUILD")[1:]
    assert len(outputs) == len(logs) == len(configurations)
    return [
        Build(
            {int(number): rest for number, rest in re.findall(r"at_(\d+)(.*)", output)},
            "error: #error" in log,
            re.search("error: (?!#error)", log) is not None,
        )
        for output, log in zip(outputs, logs, strict=True)
    ]


def probe(guard, number):
    return [f"#if {guard}", f"at_{number}", "#endif"]


class Case:
    """A kernel whose header gives some inputs a default, and whose marked lines use two macros."""

    def __init__(self, seed):
        rng = random.Random(seed)
        kernel = generate(seed)
        for name in rng.sample(INPUTS, rng.randint(0, 2)):
            kernel.header[2:2] = [f"#ifndef {name}", f"#define {name} {rng.randint(0, 2)}", "#endif"]
        self.lines = [f"{line} K M" if line.startswith("at_") else line for line in kernel.lines]
        self.branches = kernel.branches
        write({"kernel.cl": "\n".join([*self.lines, ""]), "header.h": "\n".join([*kernel.header, ""])})
        is_declared = seed % 3 == 0
        self.configurations = [values for values in EVERY if not is_declared or values["A"] in (1, 2)]
        self.explainer = explain_kernel("kernel.cl", Options(permute=["A=1,2"] * is_declared))
        self.explained = {branch.line: self.explainer.line(branch.line + 1) for branch in self.branches}
        self.builds = gcc(self.lines, self.configurations)


@pytest.fixture(params=SEEDS)
def case(request):
    return Case(request.param)


def test_conditions_and_options_are_what_gcc_does(case):
    check_conditions_on_options(case)
    check_conditions_in_the_kernels_names(case)
    check_options(case)
    for name in sorted({*INPUTS} & {*re.findall(r"\w+", "\n".join(case.lines))}):
        check_effects(case, name)


def check_conditions_on_options(case):
    written = {line: found.condition.on_options for line, found in case.explained.items()}
    written = {line: guard for line, guard in written.items() if guard is not None}
    probes = gcc(
        [text for line, guard in written.items() for text in probe(guard, line)], case.configurations
    )
    for values, build, probed in zip(case.configurations, case.builds, probes, strict=True):
        if not build.broken:
            assert probed.marks.keys() == build.marks.keys() & written.keys(), (values, written)


def check_conditions_in_the_kernels_names(case):
    """Each is put before every `#if` on the way to its line. The last one that a build meets must be right."""
    before, numbers = {}, {}
    for branch in case.branches:
        condition = case.explained[branch.line].condition
        starts = sorted({(other.earlier or [other])[0].line for other in branch.path()})
        between = "\n".join(case.lines[starts[0] : starts[-1]])
        if condition.guard != condition.on_options and not re.search("#(define|undef|include)", between):
            for start in starts:
                number = 1000 * (start * 1000 + branch.line)
                before.setdefault(start, []).extend([f"at_{number}", *probe(condition.guard, number + 1)])
                numbers.setdefault(branch.line, []).append(number)
    lines = [text for number, line in enumerate(case.lines, 1) for text in (*before.get(number, ()), line)]
    for values, build, probed in zip(
        case.configurations, case.builds, gcc(lines, case.configurations), strict=True
    ):
        for line, places in numbers.items() if not build.broken else ():
            last = max(number for number in places if number in probed.marks)
            assert (last + 1 in probed.marks) == (line in build.marks), (values, case.explained[line])


def check_options(case):
    for line, found in case.explained.items():
        reaching = [
            sum(value is not None for value in values.values())
            for values, build in zip(case.configurations, case.builds, strict=True)
            if line in build.marks and not build.broken and not build.rejected
        ]
        if found.why_not:
            assert not reaching, found
        # The solver can leave a question about bits open. Then it has no options, or not the fewest.
        if reaching and found.condition.on_options and not re.search(" [&|^] ", found.condition.on_options):
            assert found.options is not None and len(found.options) <= min(reaching), found
    shown = {line: found.options for line, found in case.explained.items() if found.options is not None}
    configurations = [dict(option[2:].split("=") for option in options) for options in shown.values()]
    for line, build in zip(shown, gcc(case.lines, configurations), strict=True):
        assert line in build.marks or build.broken, case.explained[line]


def check_effects(case, name):
    """Each line that differs between two builds that differ only in the macro is listed, under a condition that holds."""
    explained = case.explainer.macro(name)
    guards = [
        condition.on_options or "1"
        for condition in (explained.matters_when, *(e.condition for e in explained.effects))
    ]
    probes = gcc(
        [text for number, guard in enumerate(guards) for text in probe(guard, number)], case.configurations
    )
    families = {}
    for values, build, probed in zip(case.configurations, case.builds, probes, strict=True):
        if not build.broken:
            families.setdefault(tuple({**values, name: None}.values()), []).append((build, probed))
    for others, family in families.items():
        for line in case.explained:
            if len({build.marks.get(line) for build, _ in family}) == 1:
                continue
            listing = {
                number
                for number, effect in enumerate(explained.effects, 1)
                if any(run.path == "kernel.cl" and run.first <= line + 1 <= run.last for run in effect.lines)
            }
            for _, probed in family:
                assert 0 in probed.marks and listing & probed.marks.keys(), (others, line + 1, explained)
