import errno
import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import BUG, git, lines, needs, needs_posix, write

from cl_lint import lint_text
from cl_lint.api import fixed_bytes

LABELLED = "#if A\n#endif A\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("#if A / #error can't // why / #endif", '#if A / #error "can\'t" // why / #endif'),
        ('#if A / #error "x" in c:\\d / #endif', '#if A / #error "\\"x\\" in c:\\\\d" / #endif'),
        ('#if A / #error "open / #endif', '#if A / #error "open" / #endif'),
        ("#if A / #error two \\ /   lines / #endif", '#if A / #error "two \\ /   lines" / #endif'),
        ("#if A / #error see http://host/x now / #endif", '#if A / #error "see http://host/x now" / #endif'),
        ('R"( / #if A / #error bad (A) / #endif / )"', 'R"( / #if A / #error "bad (A) " / #endif / )"'),
        ("#if A / #else !A / #endif A /* c */", "#if A / #else // !A / #endif // A /* c */"),
        ("#define F \\ \t / 1", "#define F \\ / 1"),
    ],
)
def test_safe_fixes(before, after):
    assert fixed_bytes(lines(before).encode()).after.decode() == lines(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("#if A != 0 || A != 1 || A != 2 / #endif", "#if A != 0 && A != 1 && A != 2 / #endif"),
        ("#if B && (A == 0 && A == 1) / #endif", "#if B && (A == 0 || A == 1) / #endif"),
        ("#if B && A == 1 && A == 2 / #endif", "#if B && (A == 1 || A == 2) / #endif"),
        ("#if defined(T) && T < 8 && T > 64 / #endif", "#if defined(T) && (T < 8 || T > 64) / #endif"),
        ("#ifdef A && !B / #endif", "#if defined(A) && !defined(B) / #endif"),
        ("#if A / #else if B / #elseif C / #endif", "#if A / #elif B / #elif C / #endif"),
        (
            "#define USE_TABLE 1 / #ifdef USE_TABEL / #endif",
            "#define USE_TABLE 1 / #ifdef USE_TABLE / #endif",
        ),
    ],
)
def test_unsafe_fixes(before, after):
    data = lines(before).encode()
    assert fixed_bytes(data).after == data
    assert fixed_bytes(data, unsafe=True).after.decode() == lines(after)


@pytest.mark.parametrize(
    "source",
    [
        "#if defined(A) || !defined(A) / #endif",
        "#if A > 4 || A <= 4 / #endif",
        "#ifndef A && B / #endif",
        "#if A / #elseif / #endif",
        "#if A / #endif A /* runs / on */",
    ],
)
def test_no_fix_where_none_would_mend_it(source):
    assert [finding.fix for finding in lint_text(lines(source))] == [None]


def test_suppressed_findings_are_not_fixed():
    data = b"#if A\n#error don't // cl-lint: ignore[unquoted-error]\n#endif\n"
    assert fixed_bytes(data).after == data


WORDS = st.text("ab '\"\\é(),#*", min_size=1, max_size=8).map(lambda text: f"w{text}z")
PIECES = st.one_of(
    WORDS.map("#if A\n#error {}\n#endif".format),
    WORDS.map("// {}".format),
    st.sampled_from(
        [
            "#if B\n#endif B",
            "#if C != 0 || \\\n C != 1\n#endif",
            "#ifdef D && E\n#elseif F\n#endif",
            "int a = 1 + \\  \n 2;",
            "\tint b;  ",
            "",
        ]
    ),
)


@settings(max_examples=150)
@given(
    st.lists(PIECES, max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "latin-1", "utf-16"]),
    st.booleans(),
    st.data(),
)
def test_fixes_converge_and_keep_every_other_byte(pieces, encoding, unsafe, data):
    ends = st.sampled_from(["\n", "\r\n", "\r"])
    text = "".join(f"{line or ' '}{data.draw(ends)}" for line in "\n".join(pieces).split("\n"))
    fixed = fixed_bytes(text.encode(encoding), unsafe=unsafe).after
    assert fixed_bytes(fixed, unsafe=unsafe).after == fixed
    assert fixed.decode(encoding).encode(encoding) == fixed
    assert not [
        found for found in lint_text(fixed.decode(encoding)) if found.fix and (unsafe or found.fix.safe)
    ]
    reported = {line for found in lint_text(text) for line in range(found.line, found.end_line + 1)}
    old, new = (re.findall(r"([^\r\n]*)(\r\n|\r|\n)", version) for version in (text, fixed.decode(encoding)))
    for number, (was, now) in enumerate(zip(old, new, strict=True), 1):
        assert was == now or (number in reported and was[1] == now[1])


def test_status_counts_what_is_left(cli):
    write({"a.cl": LABELLED, "b.cl": LABELLED + BUG})
    assert [cli("--fix", name).returncode for name in ("a.cl", "b.cl")] == [0, 1]
    assert cli("--fix", "--unsafe-fixes").stdout == "2 files, 3 guards, 0 findings, 1 fixed, 0 unchecked\n"


@needs("git")
def test_diff_writes_nothing_and_applies(program):
    data = b"// \xe9\r\n#if A\r\n#endif A"
    write({"a.cl": data})
    run = program("--diff")
    assert (run.returncode, Path("a.cl").read_bytes()) == (1, data)
    write({"fix.patch": run.stdout})
    assert git("apply", "fix.patch").returncode == 0
    assert Path("a.cl").read_bytes() == fixed_bytes(data).after


@needs_posix
def test_mode_and_symbolic_links_stay(cli):
    write({"real/a.cl": LABELLED})
    os.chmod("real/a.cl", 0o751)
    os.symlink("real/a.cl", "link.cl")
    assert cli("--fix", "link.cl").returncode == 0
    assert (os.path.islink("link.cl"), os.stat("real/a.cl").st_mode & 0o777) == (True, 0o751)
    assert "// A" in Path("real/a.cl").read_text()


def test_a_read_only_file_is_left_and_the_others_are_fixed(cli):
    write({"a.cl": LABELLED, "b.cl": LABELLED})
    os.chmod("a.cl", 0o444)
    run = cli("--fix")
    assert (run.returncode, run.stderr) == (2, "cl-lint: a.cl: cannot be written: it is read-only\n")
    assert [Path(name).read_text() == LABELLED for name in ("a.cl", "b.cl")] == [True, False]


def test_a_full_disk_loses_nothing(cli, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write({"a.cl": LABELLED})
    monkeypatch.setattr(os, "fsync", full)
    run = cli("--fix")
    assert (run.returncode, os.listdir(), Path("a.cl").read_text()) == (2, ["a.cl"], LABELLED)
    assert "a.cl: cannot be written: no space left" in run.stderr


@needs("git")
@needs_posix
@pytest.mark.parametrize("name", ["a.cl", "a b.cl", 'é "q".cl', "tab\tnew\nline\\.cl"])
def test_the_diff_is_the_one_that_git_writes(program, name):
    write({name: "".join(f"#if A{number}\n#endif A\n" + "\n" * number for number in range(9))})
    git("init")
    git("add", ".")
    ours = program("--diff").stdout.decode()
    program("--fix")
    theirs = git("-c", "core.quotePath=true", "diff", "--no-color", "--no-ext-diff").stdout
    assert ours == theirs[theirs.index("--- ") :]


@pytest.mark.parametrize(
    ("name", "head", "is_fixed"),
    [
        ("host.py", "", False),
        ("setup.py.in", "", False),
        ("Makefile", "", False),
        ("build", "#!/bin/sh\n", False),
        ("a.hip", "", True),
        ("a.cl.in", "", True),
        ("a.kernel", "", True),
    ],
)
def test_only_c_like_files_are_fixed(cli, name, head, is_fixed):
    text = head + "#if A\n# error handling isn't done\n#endif\n"
    write({name: text})
    assert "fixable" not in cli("--fix", name).stdout
    assert (Path(name).read_text() != text) == is_fixed
