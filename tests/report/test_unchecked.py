from support import tomllib

from cl_lint.finding import Remedy, Report, Unchecked
from cl_lint.report import plain
from cl_lint.report.pastes import merged
from cl_lint.settings.write import setting


def test_items_are_grouped_by_remedy_with_errors_first():
    report = Report(
        unchecked=[
            Unchecked("a.cl", 1, "odd"),
            Unchecked("a.cl", 2, "no x", Remedy("add folders", 'include-dirs = ["x, y"]')),
            Unchecked("b.cl", 1, "bad", Remedy("read these", is_error=True)),
            Unchecked("c.cl", 1, "no z", Remedy("add folders", 'include-dirs = ["z"]')),
        ]
    )
    assert plain.unchecked_lines(report) == [
        "b.cl:1: unchecked: bad",
        "  help: read these",
        "a.cl:2: unchecked: no x",
        "c.cl:1: unchecked: no z",
        "  help: add folders, in cl-lint.toml:",
        '    include-dirs = ["x, y", "z"]',
        "a.cl:1: unchecked: odd",
    ]


def test_the_summary_names_stand_ins():
    assert "compiled (with stand-ins for N, T)" in plain.summary(Report(branches=1, stand_ins=["N", "T"]))


def test_pastes_are_merged_into_valid_toml():
    pastes = [
        setting("defines", ["A=1", 'B="]"', "C=é"]),
        'defines = ["A=1", "D"]\nassume = ["A"]',
    ]
    assert tomllib.loads("\n".join(merged(pastes))) == {
        "defines": ["A=1", 'B="]"', "C=é", "D"],
        "assume": ["A"],
    }
