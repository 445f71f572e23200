"""The Action's inputs. tests/project/test_installed.py runs its steps."""

import pytest

from cl_lint.cli import action


@pytest.fixture
def arguments(monkeypatch):
    def given(**inputs):
        passed = []
        monkeypatch.setattr(action, "main", passed.extend)
        for name, text in inputs.items():
            monkeypatch.setenv(f"CL_LINT_{name.upper()}", text)
        return action.run() or passed[2:-1]

    return given


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (
            r"-I src\kernels -I \\server\share\include",
            ["-I", r"src\kernels", "-I", r"\\server\share\include"],
        ),
        (r"""-I "C:\my kernels\inc" '-DS="\n"'""", ["-I", r"C:\my kernels\inc", r'-DS="\n"']),
        (r"-I my\ kernels -DF\(x\)=\"x\"", ["-I", "my kernels", '-DF(x)="x"']),
        ("-DA \\\n  -DB", ["-DA", "-DB"]),
    ],
)
def test_backslashes_stay_unless_they_escape(arguments, args, expected):
    assert arguments(args=args) == expected


def test_compile(arguments, capsys):
    assert [arguments(compile=text) for text in ("true", "false", "yes")] == [["--compile"], [], 2]
    assert "`compile` must be true or false" in capsys.readouterr().err
