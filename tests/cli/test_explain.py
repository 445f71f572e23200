"""`cl-lint explain`."""

import json
import re
import shlex
import shutil

import pytest
from support import ROOT, write

PAGE = (ROOT / "docs/explain.md").read_text("utf-8")
KERNEL = "#if LAYOUT_NHWC\nint a[N];\n#endif\n"


@pytest.mark.parametrize(
    ("command", "output"), re.findall(r"```console\n\$ cl-lint (.*?)\n(.*?)```", PAGE, re.DOTALL)
)
def test_the_docs_show_what_it_prints(cli, command, output):
    shutil.copytree(ROOT / "examples", "examples")
    run = cli(*shlex.split(command))
    assert (run.returncode, run.stdout) == (0, output)


def test_the_docs_python_prints_what_it_says(capsys):
    shutil.copytree(ROOT / "examples", "examples")
    (code,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(code)
    assert code.endswith(f"# {capsys.readouterr().out}")


def test_json(cli):
    write({"a.cl": KERNEL})
    file, line, macro = (
        json.loads(cli("explain", *args, "--format", "json").stdout)
        for args in (["a.cl"], ["a.cl:2:5"], ["a.cl", "N"])
    )
    when = {"guard": "LAYOUT_NHWC", "on_options": "LAYOUT_NHWC"}
    assert [(data["version"], data["kind"]) for data in (file, line, macro)] == [
        (1, "file"),
        (1, "line"),
        (1, "macro"),
    ]
    assert (file["inputs"][1]["supply"], file["inputs"][1]["required_when"]) == ("required", when)
    assert (line["condition"], line["options"], line["builds"]) == (when, ["-DLAYOUT_NHWC=1"], None)
    assert macro["effects"] == [{"condition": when, "lines": [{"path": "a.cl", "first": 2, "last": 2}]}]


def test_listed_builds_and_dead_lines_as_text(cli):
    write({"a.cl": KERNEL + "#if 0\nx\n#endif\n", "builds.txt": "a.cl -DLAYOUT_NHWC=1 '-DN=(1 + 1)'\na.cl\n"})
    assert cli("explain", "a.cl:2", "--builds", "builds.txt").stdout.endswith(
        "Listed builds that reach it: 1 of 2\n  builds.txt:1: -DLAYOUT_NHWC=1 '-DN=(1 + 1)'\n"
    )
    assert (
        cli("explain", "a.cl:5").stdout
        == "a.cl:5 is compiled in no build:\n  line 4: `#if 0` is never true\n"
    )


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["a.cl:4"], "a.cl: has no line 4; its lines are 1 to 3"),
        (["a.cl:0"], "a.cl: has no line 0; its lines are 1 to 3"),
        (["a.cl", "LAYOUT_NHCW"], "a.cl: has no macro `LAYOUT_NHCW`; did you mean LAYOUT_NHWC?"),
        (["a.cl:1", "N"], "a.cl:1: give a line or a macro, not both"),
        (["b.cl:1"], "b.cl: no such file or directory"),
    ],
)
def test_bad_questions_are_exit_2(cli, args, message):
    write({"a.cl": KERNEL})
    run = cli("explain", *args)
    assert (run.returncode, run.stdout, run.stderr) == (2, "", f"cl-lint: {message}\n")


def test_a_file_as_people_save_it_gives_the_same(cli):
    def output(content):
        write({"a.cl": content})
        return [cli("explain", *args).stdout for args in (["a.cl"], ["a.cl:3"], ["a.cl", "N"])]

    text = "// caf\xe9\n" + KERNEL
    assert (
        output(text)
        == output(text.replace("\n", "\r\n").encode("utf-8-sig"))
        == output(text.encode("latin-1"))
    )


def test_users_text_cannot_act_on_a_terminal(cli):
    write({"a.cl": '#define N "\x1b[2J ##[error]"\nN\n'})
    for style in ("text", "json"):
        assert not re.search(r"\x1b|##\[", cli("explain", "a.cl", "N", "--format", style).stdout)
