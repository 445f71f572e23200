"""The examples in each rule's manual page do what the page says."""

import re
import shutil
import textwrap

import pytest
from support import lint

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
    return lint(files.pop("kernel.cl"), files, extend_select=[rule.name], compile=compiles)


@pytest.mark.parametrize("name", all_rules())
def test_bad_example_gives_this_rule_alone(name):
    assert [finding.rule for finding in example(all_rules()[name], "Bad")] == [name]


@pytest.mark.parametrize("heading", ["Good", "Not reported"])
@pytest.mark.parametrize("name", all_rules())
def test_other_examples_are_clean(name, heading):
    assert example(all_rules()[name], heading).findings == []
