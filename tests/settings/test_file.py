import pytest
from support import BUG, brief, lint, write

from cl_lint import lint_paths

TWO = "#if L == 2\n#endif\n"
FLAG = "[macros]\nL = [0, 1]\n"


@pytest.mark.parametrize(
    "files",
    [
        {"cl-lint.toml": FLAG},
        {".cl-lint.toml": FLAG},
        {"pyproject.toml": "[tool.cl-lint.macros]\nL = { min = 0, max = 1 }\n"},
        {"cl-lint.toml": FLAG.replace("\n", "\r\n").encode("utf-8-sig")},
        {"cl-lint.toml": 'assume = ["L < 2"]\n'},
        {
            "cl-lint.toml": '[macros]\nL = [2, 3]\n[[overrides]]\nfiles = ["k*.cl"]\nmacros = { L = ["undefined", "0x1"] }\n'
        },
    ],
)
def test_ways_to_declare(files):
    assert brief(lint(TWO, files)) == ["always-false-guard:1"]


def test_the_nearest_file_applies_to_each_kernel():
    write(
        {
            "cl-lint.toml": FLAG,
            "a/k.cl": TWO,
            "a/pyproject.toml": "[tool.other]\n",
            "b/k.cl": TWO,
            "b/cl-lint.toml": "",
        }
    )
    assert [finding.path for finding in lint_paths(".")] == ["a/k.cl"]


def test_flags_win():
    files = {"cl-lint.toml": 'ignore = ["always-true-guard"]\n' + FLAG, "other.toml": ""}
    assert brief(lint(TWO + BUG, files, permute=["L=1,2"])) == []
    assert brief(lint(TWO + BUG, files, select=["always-true-guard"])) == ["always-true-guard:3"]
    assert brief(lint(TWO + BUG, files, config="other.toml")) == ["always-true-guard:3"]


def test_one_string_in_the_options_is_one_item():
    source = '#ifdef FOO\n#error "no"\n#endif\n' + BUG
    assert brief(lint(source, defines="FOO", select="unavoidable-error")) == ["unavoidable-error:2"]


def test_paths_are_relative_to_the_file(monkeypatch):
    write(
        {
            "cl-lint.toml": 'include-dirs = ["inc"]\ndefines = ["H=<h.h>"]\n',
            "inc/h.h": "",
            "k/a.cl": "#include H\n",
        }
    )
    monkeypatch.chdir("k")
    assert lint_paths("a.cl").unchecked == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exclude = [", "not valid TOML"),
        ("include_dirs = []", "unknown key `include_dirs`; did you mean include-dirs?"),
        ('ignore = ["dead-brunch"]', "ignore: unknown rule `dead-brunch`; did you mean dead-branch?"),
        ('exclude = "a"', "exclude: it must be a list of strings"),
        ("[macros]\nL = []", "macros.L: an empty list"),
        ("[macros]\nL = [1.5]", "macros.L: 1.5 is neither"),
        ("[macros]\nL = [true]", "macros.L: true is neither"),
        ("[macros]\nL = { min = 2, max = 1 }", "macros.L: min 2 is above max 1"),
        ("[macros]\nL = { min = 2, step = 1 }", "macros.L: unknown key `step`"),
        ('[macros]\nassume = ["A"]', "macros.assume: this is a setting"),
        ('assume = ["L =="]', "assume: `L ==` is not a valid condition"),
        ('assume = ["L > 1"]\n' + FLAG, "assume: no configuration satisfies `L > 1`"),
        ('extend-suffixes = ["*.cpp"]', "extend-suffixes: `*.cpp` is not a suffix"),
        ('exclude = ["[a-Z]"]', "exclude: `[a-Z]` is not a valid pattern"),
        ("[[overrides]]\nmacros = {}", "overrides[0]: files:"),
        ('host-sources = ["none/*.cpp"]', "host-sources: `none/*.cpp` matches no file"),
    ],
)
def test_bad_settings_name_the_file_and_the_key(cli, text, message):
    write({"cl-lint.toml": text, "a.cl": BUG})
    run = cli()
    assert run.returncode == 2
    assert run.stderr.startswith(f"cl-lint: cl-lint.toml: {message}")
