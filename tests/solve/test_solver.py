"""The engine against brute force."""

import threading
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from cl_lint import limits
from cl_lint.expr.evaluate import EvaluationError, evaluate
from cl_lint.expr.parser import parse
from cl_lint.solve import logic, smt, values
from cl_lint.solve.solver import Effort, Solver
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.lower import Lowering

NAMES = "XYZ"
# Most of these are outside the samples, so that the search has to work.
DOMAIN = (values.UNDEFINED, -3, 0, 9, 10)

NUMBERS = st.recursive(
    st.sampled_from([*NAMES, *NAMES, "1", "2", "9", "(-3)"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/%&|^"), inner),
        st.builds("({} {} 2)".format, inner, st.sampled_from(["<<", ">>"])),
        st.builds("({} ? {} : {})".format, inner, inner, inner),
    ),
    max_leaves=3,
)
GUARDS = st.recursive(
    st.one_of(
        st.builds("{} {} {}".format, NUMBERS, st.sampled_from(["==", "!=", "<", ">="]), NUMBERS),
        st.builds("defined({})".format, st.sampled_from(NAMES)),
    ),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(["&&", "&&", "||"]), inner),
        st.builds("!({})".format, inner),
    ),
    max_leaves=6,
)


def truth(text, setting):
    """None if it divides by zero."""
    for name, value in setting.items():
        defined = value != values.UNDEFINED
        text = text.replace(f"defined({name})", str(int(defined))).replace(name, f"({value * defined})")
    try:
        return bool(evaluate(parse(text)))
    except EvaluationError:
        return None


def check(text, solve):
    lowering = Lowering(Context(), {}.get)
    variable = lowering.context.formulas.variable
    cond = lowering.truth(parse(text), text)
    safe = [logic.either(logic.negate(when), logic.nonzero(divisor)) for when, divisor in lowering.divisions]
    domain = [logic.atom(variable(name), values.of(DOMAIN)) for name in NAMES]
    answer = solve(logic.all_of([cond, *safe, *domain]))
    expected = any(truth(text, dict(zip(NAMES, choice, strict=True))) for choice in product(DOMAIN, repeat=3))
    assert answer.possible in (expected, None)
    if answer.possible:
        assert truth(text, {name: answer.model()[variable(name)] for name in NAMES})
    return answer.possible


@settings(max_examples=300)
@given(GUARDS)
def test_the_search_decides_small_domains(text):
    assert check(text, lambda cond: Solver().solve(cond, Effort.SEARCH)) is not None


@settings(max_examples=100)
@given(GUARDS)
def test_z3_is_never_wrong(text):
    assert check(text, lambda cond: smt.solve(cond)[0]) is not None or any(op in text for op in "*/%&|^")


@given(st.sets(st.integers(-4, 4)), st.sets(st.integers(-4, 4)), st.booleans())
def test_value_sets(first, second, invert):
    other = values.complement(values.of(second)) if invert else values.of(second)
    for point in range(-6, 7):
        inside = (point in second) != invert
        assert values.contains(values.intersect(values.of(first), other), point) == (
            point in first and inside
        )
        assert values.contains(values.union(values.of(first), other), point) == (point in first or inside)
    assert values.intersect(values.of(first), values.of(second)) == values.of(first & second)


def test_hard_questions_drain_the_files_budget():
    lowering = Lowering(Context(), {}.get)
    texts = [f"X * {factor} + Y == 100003 && Y > 1000 && Y < 1900" for factor in range(900, 960)]
    questions = [lowering.truth(parse(text), text) for text in texts]
    questions = [question for question in questions if Solver().possible(question) is not None]
    solver = Solver(budget=0)
    assert None in [solver.possible(question) for question in questions]


def test_z3_is_not_stopped_by_wall_time(monkeypatch):
    """A run that waits, as on a busy machine, uses no CPU and so is never interrupted."""
    monkeypatch.setattr(limits, "Z3_CPU_SECONDS", 0.1)
    monkeypatch.setattr(smt, "_WATCH_SECONDS", 0.01)
    interrupted = threading.Event()
    with smt._backstop(interrupted.set):
        assert not interrupted.wait(0.3)
        while not interrupted.is_set():
            pass
