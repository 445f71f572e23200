"""The examples in each rule's manual page do what the page says."""

import re
import shutil
import textwrap

import pytest
from support import commit, lint, write

from cl_lint import lint_paths
from cl_lint.rule import all_rules

FILES = {"c": "kernel.cl", "toml": "cl-lint.toml", "cpp": "host.cpp"}


def example(rule, heading):
    parts = re.split(r"^(Bad|Good|Not reported)\b[^\n]*:$", rule.doc, flags=re.MULTILINE)
    blocks = re.findall(r"```(\w+) ?(\S*)\n(.*?)```", parts[parts.index(heading) + 1], re.DOTALL)
    files = {
        name or FILES[language]: textwrap.dedent(text).replace("·", " ") for language, name, text in blocks
    }
    compiles = rule.name == "compile-error"
    if compiles and not shutil.which("clang"):
        pytest.skip("needs clang")
    if before := {name: files.pop(name) for name in list(files) if name.startswith("before/")}:
        if not shutil.which("git"):
            pytest.skip("needs git")
        commit(files | {name.removeprefix("before/"): text for name, text in before.items()})
        write(files)
        return lint_paths(".", since="HEAD")
    return lint(files.pop("kernel.cl"), files, extend_select=[rule.name], compile=compiles)


@pytest.mark.parametrize("name", all_rules())
def test_bad_example_gives_this_rule_alone(name):
    assert [finding.rule for finding in example(all_rules()[name], "Bad")] == [name]


@pytest.mark.parametrize("heading", ["Good", "Not reported"])
@pytest.mark.parametrize("name", all_rules())
def test_other_examples_are_clean(name, heading):
    assert example(all_rules()[name], heading).findings == []
