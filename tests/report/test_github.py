"""Annotations, the step summary and SARIF."""

import json
import re
from pathlib import Path

import pytest
from support import BUG, lines, needs_posix, write

from cl_lint.report import markdown


@pytest.fixture
def actions(monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))


def commands(output):
    """What the runner would act on."""
    return re.findall(r"^\s*::([\w-]+)", output, re.MULTILINE) + re.findall(r"##\[(\w+)", output)


def test_annotations_come_beside_the_text_with_repository_paths(cli, actions, monkeypatch):
    write({"src/k/a,b%.cl": "#if W % 4 == 1 && W % 4 == 2\n#endif\n"})
    monkeypatch.chdir("src")
    output = cli("k").stdout
    assert "k/a,b%.cl:1:5: error[always-false-guard]" in output
    (annotation,) = re.findall("^::.*", output, re.MULTILINE)
    head = "::error file=src/k/a%2Cb%25.cl,line=1,endLine=1,col=5,endColumn=29,title=cl-lint (always-false-guard)::"
    assert annotation.startswith(f"{head}src/k/a,b%25.cl:1:5: ")
    assert "%0Ahelp: did you mean ||" in annotation
    assert commands(cli("--format", "json", "k").stdout) == []


def test_columns_are_left_out_over_several_lines(cli):
    write({"a.cl": "#if A != 0 || \\\n A != 1\n#endif\n"})
    assert cli("--format", "github").stdout.startswith("::error file=a.cl,line=1,endLine=2,title=")


@needs_posix
@pytest.mark.parametrize(
    "style", [[], ["--format", "concise"], ["--format", "json"], ["--format", "sarif"], ["--diff"]]
)
def test_source_and_names_trigger_no_command(cli, actions, style):
    write(
        {
            "::add-mask::x\n::stop-commands::y.cl": "#if A\n#error ##[group]x\n  ::debug::x\n#endif\n",
            "##[group].cl": b"\0\1" * 9 + b"\0",
        }
    )
    run = cli(*style, "-v")
    output = "" if style == ["--diff"] else run.stdout  # a diff that goes to a file stays exact
    assert set(commands(output + run.stderr)) <= {"warning", "error"}


def test_a_diff_in_a_log_triggers_no_command(program, actions):
    write({"a.cl": "#if A\n#error ##[group]x\n::debug::x\n#endif\n"})
    assert commands(program("--diff").stdout.decode()) == []


def test_findings_past_the_limit_are_in_the_log_and_the_summary(cli, actions):
    write({"a.cl": BUG * 12})
    output = cli().stdout
    assert commands(output) == ["error"] * 12 + ["notice"]
    assert "2 more findings" in output
    assert Path("summary.md").read_text().count("always-true-guard") == 12


def test_the_summary_keeps_within_its_limit(cli, actions):
    write({"a.cl": BUG * 50, "summary.md": "x" * (markdown.STEP_SUMMARY_BYTES - 3000)})
    cli()
    assert Path("summary.md").stat().st_size <= markdown.STEP_SUMMARY_BYTES
    assert re.search(r"\| a.cl:1 .*\d+ more did not fit", Path("summary.md").read_text(), re.DOTALL)


def test_markdown_keeps_text_as_text():
    assert markdown.row(["a||b <i> [x](y) `c` @me"]) == r"| a\|\|b &lt;i&gt; \[x\](y) \`c\` \@me |"


def test_sarif(cli):
    write({"my kernels/a.cl": lines("#if A / #error it's / #endif / #if B / { / #endif")})
    (run,) = json.loads(cli("--format", "sarif").stdout)["runs"]
    quoting, brace = run["results"]
    rule = run["tool"]["driver"]["rules"][quoting["ruleIndex"]]
    assert (rule["id"], quoting["level"], run["columnKind"]) == (
        "unquoted-error",
        "error",
        "unicodeCodePoints",
    )
    assert "Bad:" in rule["help"]["text"]
    assert quoting["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20kernels/a.cl"},
        "region": {"startLine": 2, "startColumn": 8, "endLine": 2, "endColumn": 12},
    }
    edits = quoting["fixes"][0]["artifactChanges"][0]["replacements"]
    assert [(edit["deletedRegion"]["startColumn"], edit["insertedContent"]["text"]) for edit in edits] == [
        (8, '"'),
        (12, '"'),
    ]
    assert "`{{`" in brace["message"]["text"]
    assert brace["relatedLocations"][0]["physicalLocation"]["region"] == {"startLine": 4}
