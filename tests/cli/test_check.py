"""Commands, statuses, finding files, and the terminal."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest
from support import BUG, CLEAN, needs_posix, write

import cl_lint
from cl_lint.cli.arguments import COMMANDS, parse

WARNING = "#if A || A\n#endif\n"


def checked(cli, *args):
    return sorted(
        {finding["path"] for finding in json.loads(cli("--format", "json", *args).stdout)["findings"]}
    )


@pytest.mark.parametrize("style", ["text", "concise", "json", "github", "sarif"])
def test_status_is_the_same_in_every_format(cli, style):
    write({"bad.cl": BUG, "good.cl": CLEAN})
    statuses = [
        cli("--format", style, *names).returncode
        for names in (["good.cl"], ["bad.cl"], ["bad.cl", "gone.cl"])
    ]
    assert statuses == [0, 1, 2]


def test_fail_on(cli):
    write({"warning.cl": WARNING, "error.cl": BUG})
    for level, expected in {"warning": [1, 1], "error": [0, 1], "never": [0, 0]}.items():
        assert [cli("--fail-on", level, name).returncode for name in ("warning.cl", "error.cl")] == expected


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["gone.cl"], "gone.cl: no such file"),
        (["empty"], "empty: has no kernels"),
        (["--select", "dead-brunch"], "did you mean dead-branch?"),
        (["rule", "dead-brunch"], "did you mean dead-branch?"),
        (["--permute", "X"], "--permute X: it must be NAME="),
        (["--permute", "X=1..3,7"], "cannot be part of a list"),
        (["-D1X"], "not a valid definition"),
        (["--jobs", "0"], "whole number"),
        (["--frobnicate"], "unrecognized"),
        (["--unsafe-fixes"], "needs --fix"),
        (["-", "a.cl"], "stdin"),
        (["--config", "gone.toml"], "gone.toml: no such file"),
        (["exapnd", "a.cl"], "exapnd: no such file, folder or command; did you mean expand?"),
        (["--includers", "-"], "cannot be combined with stdin"),
    ],
)
def test_bad_usage(cli, args, message):
    write({"a.cl": CLEAN, "empty/notes.txt": ""})
    run = cli(*args)
    assert run.returncode == 2
    assert message in run.stderr


def test_summary_and_unchecked(cli):
    write({"a.cl": '#include "gone.h"\n' + BUG})
    assert cli().stdout.splitlines()[-1] == "1 file, 1 guard, 1 finding, 1 unchecked (-v lists them)"
    assert "a.cl:1: unchecked: include gone.h is not found" in cli("-v").stdout


def test_text_format(cli):
    write({"a.cl": '#if V == 1\n\t#if L != 0 || L != 1\n#error "no"\n#endif\n#endif\n'})
    assert cli("check", "a.cl").stdout.splitlines()[:6] == [
        "a.cl:2:6: error[always-true-guard]: this guard is true for every value of L, so the #error always fires",
        "2 |     #if L != 0 || L != 1",
        "  |                ^^ no value is both 0 and 1, so one side always holds",
        "  = line 3: this #error stops every build that gets here",
        "  = shown by -DV=1",
        "  = help: did you mean && instead of ||?",
    ]


def test_json_format(cli):
    write({"a.cl": WARNING})
    report = json.loads(cli("--format", "json").stdout)
    assert report.pop("findings") == [
        {
            "rule": "duplicate-operand",
            "severity": "warning",
            "path": "a.cl",
            "line": 1,
            "column": 5,
            "end_line": 1,
            "end_column": 11,
            "message": "this guard repeats `A`",
            "help": "replace the repeat with what was meant, or remove it",
            "witness": None,
            "related": [],
        }
    ]
    assert report == {"version": 1, "unchecked": [], "summary": {"files": 1, "guards": 1}}


def test_statistics(cli):
    write({"a.cl": BUG + WARNING + WARNING})
    assert cli("--statistics", "--format", "concise").stdout.splitlines()[-3:-1] == [
        "     2  duplicate-operand",
        "     1  always-true-guard",
    ]


def test_the_last_definition_wins(cli):
    write({"a.cl": '#ifdef X\n#error "no"\n#endif\n'})
    assert [cli(*args).returncode for args in (["-DX", "-UX"], ["-UX", "-D", "X"])] == [0, 1]


def test_flags_between_paths_and_odd_names(cli):
    write({"a.cl": BUG, "b.txt": BUG, "-c.cl": BUG})
    assert checked(cli, "a.cl", "-DX", "b.txt", "./a.cl", "--", "-c.cl") == ["-c.cl", "a.cl", "b.txt"]


def test_a_file_named_like_a_flag_needs_no_dashes(cli):
    write({"-bad.cl": BUG, "--config=dir/.cl": BUG, "-v": BUG})
    assert checked(cli, "-bad.cl", "--config=dir/.cl", "-DX=a.cl", "-v") == ["--config=dir/.cl", "-bad.cl"]


def test_fail_on_unchecked(cli):
    write({"a.cl": '#include "gone.h"\n', "b.cl": CLEAN})
    assert [cli(*args).returncode for args in (["a.cl"], ["b.cl", "--fail-on-unchecked"])] == [0, 0]
    run = cli("a.cl", "--fail-on-unchecked")
    assert (run.returncode, run.stdout[:18]) == (1, "a.cl:1: unchecked:")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example_that_parses(command, capsys):
    with pytest.raises(SystemExit):
        parse([command, "--help"])
    examples = capsys.readouterr().out.partition("\nexample:\n")[2].splitlines()
    assert examples
    for example in examples:
        words = shlex.split(re.split(r" [|>] ", example)[0], comments=True)
        assert words[0] == "cl-lint"
        assert parse(words[1:]).run.__module__ == f"cl_lint.cli.{command}"


@needs_posix
@pytest.mark.parametrize("args", [["a.cl"], ["a.cl", "--diff"], ["rule"], ["expand", "a.cl"]])
def test_a_closed_stdout_changes_no_status(program, args):
    write({"a.cl": "#if A\n#endif A\n"})
    closed = program(*args, preexec_fn=lambda: os.close(1))
    assert (closed.returncode, b"internal error" in closed.stderr) == (program(*args).returncode, False)


def test_stdin_stands_for_a_file(program):
    write({"k/cl-lint.toml": "[macros]\nL = [0, 1]\n", "k/a.cl": CLEAN, "k/h.h": "#define TWO 2\n"})
    run = program("-", "--stdin-filename", "k/a.cl", input=b'#include "h.h"\n#if L == TWO\n#endif\n')
    assert run.stdout.startswith(b"k/a.cl:2:5: error[always-false-guard]")
    assert program("-", "--fix", input=b"#if A\r\n#endif A\r\n").stdout == b"#if A\r\n#endif // A\r\n"


def test_rule_and_version(cli, program):
    assert "dead-branch" in cli("rule").stdout
    assert "Bad:" in cli("rule", "dead-branch").stdout
    assert program("--version").stdout.decode().split() == ["cl-lint", cl_lint.__version__]


def test_an_ascii_terminal(program):
    write({"é.cl": "#if A != 0 || A != 1 // é\n#endif\n"})
    run = program(env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (run.returncode, run.stdout[:7]) == (1, b"\\xe9.cl")


def test_a_plain_run_loads_no_heavy_library():
    write({"a.cl": BUG + CLEAN})
    code = "import sys, cl_lint.cli as c; c.main([]); print({'z3', 'pygments', 'rich', 'pcpp', 'pathspec'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")


def on_a_terminal(code, **environment):
    import pty

    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", **environment}
    with subprocess.Popen([sys.executable, "-c", code], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # how Linux ends a terminal
            pass
    os.close(ours)
    return shown


@needs_posix
def test_colour_on_terminals_only(cli):
    write({"a.cl": BUG})
    code = "from cl_lint.cli import main; main([])"
    assert re.search(rb"\x1b\[\d+m#if\x1b", on_a_terminal(code))
    assert b"\x1b" not in on_a_terminal(code, NO_COLOR="1")
    assert "\x1b" not in cli().stdout


@needs_posix
def test_a_rule_is_drawn_on_a_terminal_and_markdown_in_a_pipe(cli):
    code = "from cl_lint.cli import main; main(['rule', 'dead-branch'])"
    drawn, plain = on_a_terminal(code), on_a_terminal(code, NO_COLOR="1")
    assert (b"\x1b[" in drawn, b"\x1b[" in plain, b"```" in drawn + plain) == (True, False, False)
    assert "```c" in cli("rule", "dead-branch").stdout


@needs_posix
def test_progress_bar_appears_once_a_run_is_long():
    write({f"{name}.cl": CLEAN for name in "abc"})
    code = "from cl_lint.cli import main, progress; progress.DELAY_SECONDS = {}; main([])"
    assert b"checking" in on_a_terminal(code.format(-1))
    assert b"checking" not in on_a_terminal(code.format(1000))
