"""After a failure, the next builds keep away from its cause."""

import pytest
from support import lines, lint, needs

pytestmark = needs("clang")


@pytest.mark.parametrize("size", ["ROWS", "COLUMNS"])
@pytest.mark.parametrize(("test", "length"), [("< 0", "{}"), ("== 0", "8 / ({})")])
def test_a_number_that_no_size_can_have_is_given_to_another_macro(size, test, length):
    source = lines(
        f"kernel void k() {{ / int row[@]; / #if ROWS * COLUMNS {test} / row[0] = 1; / #endif / }}"
    )
    report = lint(source.replace("@", length.format(size)), compile=True)
    assert (list(report), report.unchecked, report.compiled) == ([], [], 1)
