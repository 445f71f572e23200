from cl_lint.solve import logic, values
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Formulas


def test_consistent_keeps_the_earlier_of_two_that_contradict():
    x = Formulas().variable("X")
    small, odd, two, three, nine = (logic.atom(x, values.of(v)) for v in ([1, 2, 3], [1, 3], [2], [3], [9]))
    assert Assumptions([small], Solver()).consistent([nine, odd, two, three]) == [odd, three]
