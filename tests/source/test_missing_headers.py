"""The advice for an include that is not found."""

import pytest
from support import lint


@pytest.mark.parametrize(
    ("present", "advice"),
    [
        ("inc/lib/sizes.h", "add its folder with -I inc"),
        ("inc/lib/sizes.h.in", "the build generates it from inc/lib/sizes.h.in"),
        ("inc/other/sizes.h", "the project has no such file"),
    ],
)
def test_advice_follows_what_the_project_has(present, advice):
    report = lint('#include "lib/sizes.h"\n', {present: ""})
    assert (report.findings, [advice in note.reason for note in report.unchecked]) == ([], [True])
