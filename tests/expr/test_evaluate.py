"""The evaluator and the engine's constant folding, against gcc and clang."""

import re
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import needs

from cl_lint.expr.evaluate import EvaluationError, evaluate
from cl_lint.expr.parser import parse
from cl_lint.solve.terms import holds
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.lower import Lowering

NUMBERS = st.sampled_from(
    [
        "0",
        "1",
        "2",
        "3",
        "7",
        "63",
        "010",
        "0x1F",
        "0b11",
        "1u",
        "2UL",
        "5ll",
        "'a'",
        "'\\n'",
        "'\\377'",
        "4294967296",
        "9223372036854775807",
        "0xFFFFFFFFFFFFFFFF",
    ]
)
BINARY = st.sampled_from(
    ["+", "-", "*", "/", "%", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"]
)


def compound(inner):
    return st.one_of(
        st.builds("{} {} {}".format, inner, BINARY, inner),
        st.builds("({} {} {})".format, inner, st.sampled_from(["<<", ">>"]), st.integers(0, 63)),
        st.builds("{} {}".format, st.sampled_from("-+~!"), inner),
        st.builds("({})".format, inner),
        st.builds("{} ? {} : {}".format, inner, inner, inner),
    )


BATCHES = st.lists(st.recursive(NUMBERS, compound, max_leaves=7), min_size=25, max_size=25)


def value_of(text):
    try:
        return evaluate(parse(text))
    except EvaluationError:
        return None


def compiler_says(command, guards):
    source = "".join(f"#if {guard}\nyes\n#else\nno\n#endif\n" for guard in guards)
    run = subprocess.run(
        [*command, "-w", "-E", "-P", "-"], input=source, capture_output=True, text=True, check=False
    )
    failed = {(int(line) - 1) // 5 for line in re.findall(r"<stdin>:(\d+):\d+: error", run.stderr)}
    return [None if index in failed else word == "yes" for index, word in enumerate(run.stdout.split())]


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(["gcc", "-x", "c", "-fsigned-char"], marks=needs("gcc")),
        pytest.param(["clang", "-x", "c", "-fsigned-char", "-ferror-limit=0"], marks=needs("clang")),
    ],
)
@settings(max_examples=25)
@given(BATCHES)
def test_values_match_a_c_compiler(command, texts):
    # gcc gives a skipped division by zero the type of its left operand alone.
    texts = [text for text in texts if command[0] != "gcc" or not (re.search("[/%]", text) and "?" in text)]
    values = [value_of(text) for text in texts]
    guards = [f"({text}) == {(value or 0) % 2**64}u" for text, value in zip(texts, values, strict=True)]
    assert compiler_says(command, guards) == [None if value is None else True for value in values]


@needs("clang")
@settings(max_examples=25)
@given(BATCHES)
def test_the_engine_decides_only_what_both_widths_agree_on(texts):
    texts = [text for text in texts if value_of(text) is not None]
    wide = compiler_says(["clang", "-x", "cl", "-cl-no-stdinc", "-ferror-limit=0"], texts)
    for text, in_opencl in zip(texts, wide, strict=True):
        truth = holds(Lowering(Context(), {}.get).truth(parse(text), text), {})
        assert truth is None or in_opencl is None or truth == in_opencl == bool(value_of(text)), text
