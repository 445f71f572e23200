"""A stand-in must not turn a build from what it was planned for."""

import os
from contextlib import closing

import pytest
from support import lines, needs

from cl_lint import Options
from cl_lint.run.session import Session
from cl_lint.solve.terms import TRUE
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.stand_ins import VALUE, Guesses, StandIn

pytestmark = needs("clang")


@pytest.mark.parametrize(
    ("guard", "option"), [("WIDTH == 4", "-DWIDTH=4"), ("WIDTH > 1", "-DWIDTH=2"), ("WIDTH < 2", "-DWIDTH=1")]
)
def test_a_guess_gives_way_to_the_number_that_a_branch_needs(guard, option):
    session = Session(Options(compile=True))
    text = lines(f"kernel void k() {{ / int row[WIDTH]; / #if {guard} / row[0] = 1; / #endif / }}")
    file = session.analyse(session.outline(os.path.abspath("k.cl"), text))
    with closing(Compilation(file)) as compilation:
        planner, maker = compilation.planner, compilation.runner.maker
        build = planner.build(file.branches[0].when)._replace(goal=TRUE)
        prepared = maker.prepare(build, Guesses({"WIDTH": StandIn("WIDTH", "=2", VALUE)}), {"WIDTH"})
    assert prepared.command.macros == (option,)
