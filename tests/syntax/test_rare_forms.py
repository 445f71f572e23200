"""Valid kernels of rare forms draw no finding, and the parser keeps its place in those that are C."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from name_cases import RULES
from support import brief, lint

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMS = tomllib.loads(Path(__file__).with_name("rare_forms.toml").read_text("utf-8"))
# The host fills in a template before the compiler sees it.
CODE = [name for name in FORMS if not name.startswith("template")]
PLAIN_C = [name for name in CODE if not name.startswith(("cpp", "c23", "comma"))]


@pytest.mark.parametrize("name", FORMS)
def test_there_is_no_finding(name):
    assert brief(lint(FORMS[name], select=[*RULES, "maybe-undeclared"])) == []


@pytest.mark.parametrize("name", PLAIN_C)
def test_a_fault_after_it_is_still_found(name):
    source = FORMS[name] + "void after(int* q) {\n#ifdef A\nq[0] = stray;\n#endif\n}\n"
    report = lint(source, select=RULES)
    assert brief(report) == [f"undeclared-name:{len(source.splitlines()) - 2}"]
    assert not report.unchecked


@pytest.mark.parametrize("name", ["template", "template8", "cpp-bind", "cpp-op"])
def test_what_the_parser_is_unsure_of_is_unchecked(name):
    assert "not plain C" in lint(FORMS[name], select=RULES).unchecked[0].reason


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_clang_accepts_them():
    def accepts(source, standard):
        command = ["clang", "-x", "cl", "-fsyntax-only", "-Wno-everything", "-DA", "-DT=float", standard, "-"]
        return subprocess.run(command, input=source.encode(), capture_output=True).returncode == 0

    standards = ("-cl-std=CL2.0", "-cl-std=clc++2021", "-cl-std=CL1.2")
    assert [name for name in CODE if not any(accepts(FORMS[name], std) for std in standards)] == []
