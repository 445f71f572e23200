"""What goes into the file of records, and what stays in it."""

import json
import os
from pathlib import Path

import pytest
from support import write

KERNEL = """#if MODE > 8
#error "no such mode"
#endif
kernel void fill(global T* out) {
#if MODE == 1
    out[SIZE] = 1;
#elif MODE == 2
    out[SIZE] = 2;
#endif
}
"""
HOST = 'sprintf(options, "-DMODE=%d -DSIZE=%d -DT=%s", mode, size, type); build("fill.cl");\n'
FILE = Path("cl-lint-builds.jsonl")
VERSION = '{"format": "cl-lint-builds", "version": 1}\n'


@pytest.fixture(autouse=True)
def _project():
    write({"fill.cl": KERNEL, "host.c": HOST})


def build(mode=1, size=4, type="int", more="", **others):
    return {"source": KERNEL, "options": f"-DMODE={mode} -DSIZE={size} -DT={type} {more}", **others}


def values(entries, name):
    return sorted({each.partition("=")[2] for entry in entries for each in entry["options"] if name in each})


def test_the_format(record):
    """Stored digests are compared with today's, so these values must never change."""
    record(build())
    assert FILE.read_text() == VERSION + (
        '{"kernel": "fill.cl", "options": ["-DMODE=1", "-DSIZE=4", "-DT=int"], "parts": [{"file": "fill.cl"}], '
        '"device": "cpu", "verdict": "built", "hosts": ["host.c"], "digest": "4f3417b784b9", "host_digest": "5c38a01368fb"}\n'
    )


def test_only_builds_that_add_a_branch_a_type_or_a_device_are_kept(record, capfd):
    builds = [
        build(mode, size, type) for mode in (1, 2, 3) for size in range(40) for type in ("int", "float4")
    ]
    entries = record(*builds, build(device="gpu"))
    assert len(entries) == 3
    assert values(entries, "MODE") == ["1", "2"] and values(entries, "-DT") == ["float4", "int"]
    assert {entry["device"] for entry in entries} == {"cpu", "gpu"}
    assert "saw 241 builds of 1 kernel" in capfd.readouterr().err


def test_the_same_run_gives_the_same_bytes_in_any_order(record):
    builds = [build(mode, size) for mode in (1, 2, 3) for size in (1, 2)]
    record(*builds)
    first = FILE.read_bytes()
    record(*builds)
    assert FILE.read_bytes() == first
    FILE.unlink()
    record(*builds[::-1])
    assert FILE.read_bytes() == first and first.splitlines() == sorted(first.splitlines())


@pytest.mark.parametrize("edits", [{}, {"host.c": HOST + "more();"}])
def test_a_second_recording_adds_to_the_first(record, edits):
    record(build(1))
    write(edits)
    assert values(record(build(2)), "MODE") == ["1", "2"]


def test_recording_again_replaces_what_the_host_may_no_longer_build(record, capfd):
    write({"gone.cl": "kernel void gone() {}"})
    record(build(type="int"), build(type="char", device="gpu"), "kernel void gone() {}")
    edited = KERNEL.replace("out[SIZE]", "out[SIZE].x")
    write({"fill.cl": edited, "host.c": HOST.replace("%s", "%s4")})
    os.remove("gone.cl")
    entries = record(build(type="int4", source=edited))
    assert values(entries, "-DT") == ["char", "int4"] and len(entries) == 2
    assert "2 that no longer matched are gone" in capfd.readouterr().err


def test_a_refused_build_is_kept_only_for_what_no_other_has(record, capfd):
    refused = [build(1, size=-1, verdict="failed"), build(2, verdict="failed"), build(9, verdict="failed")]
    entries = record(build(1), *refused)
    assert [(entry["options"][0], entry["verdict"]) for entry in entries] == [
        ("-DMODE=1", "built"),
        ("-DMODE=2", "failed"),
    ]
    assert "the driver refused builds of fill.cl" in capfd.readouterr().err


def test_the_kernels_that_were_not_seen_are_named(record, capfd):
    write({"src/unseen.cl": "kernel void unseen() {}"})
    record(build())
    assert "no build was seen of 1 kernel: src/unseen.cl" in capfd.readouterr().err


def test_nothing_private_goes_in(record, monkeypatch, tmp_path):
    monkeypatch.setenv("ACCESS_TOKEN", "hunter2secret")
    options = (
        f"-I {tmp_path}/include -I/home/ann/site -DHERE={tmp_path}/src -DTHERE=/home/ann/src -DKEY=hunter2secret "
        "-s /home/ann/fill.cl -include /home/ann/first.h -imacros /home/ann/m.h --vendor-dump=/home/ann/dump "
        "-DPAIR=f(1,/home/ann/x) -DRATIO=SIZE/2"
    )
    made = (
        '// made by ann in /home/ann\n#line 1 "/home/ann/fill.cl"\n#include "/home/ann/my files/a.h"\n'
        '#define LOG "C:\\\\Users\\\\ann\\\\log"\nconstant char key[] = "key hunter2secret";\n'
        "int half_of(int tmp) { return tmp\n/2; }\n"
    )
    nonce = "constant int defeat_cache_0123456789abcdef0123456789abcdef = 0;"
    [entry] = record(build(more=options, source=made + KERNEL + nonce))
    for private in ("ann", "hunter2", str(tmp_path), "0123456789abcdef"):
        assert private not in FILE.read_text()
    assert {"-Iinclude", "-DHERE=<root>/src", "-DRATIO=SIZE/2"} <= {*entry["options"]}
    assert "return tmp\n/2;" in entry["parts"][0]["text"]


def test_bad_options_cost_only_their_build(record, capfd):
    assert len(record(build(), build(2, more="-D 9x"))) == 1
    assert "left out 1 build: fill.cl: its options: `9x`" in capfd.readouterr().err


def test_a_program_from_a_binary_is_reported(record, capfd):
    assert record("") == []
    assert "cache of binaries" in capfd.readouterr().err


def line(**changes):
    return VERSION + json.dumps({"kernel": "fill.cl", "parts": [{"file": "fill.cl"}], **changes})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VERSION.replace("1", "2"), ":1: has version 2, and this cl-lint reads only 1; upgrade"),
        (line().partition("\n")[2], ":1: is not a file of `cl-lint record`"),
        (line()[:-9], ":2: is damaged"),
        (VERSION + "[" * 100_000, ":2: is damaged"),
        (VERSION + "<<<<<<< HEAD\n", ":2: has a merge conflict"),
        (line(options="-DA"), ":2: is damaged: `options`"),
        (line(options=["-DA=\ud800"]), ":2: is damaged"),
        (line(later=1), ":2: is damaged: `later`"),
        (line(parts=[{"file": "fill.cl", "segment": "1"}]), ":2: is damaged: `parts`"),
        (line(parts=[]), ":2: is damaged: `kernel`"),
        (line(hosts=["../secret"]), ":2: is damaged: `../secret` is not a path inside"),
        (line(headers=["/etc/passwd"]), ":2: is damaged: `/etc/passwd` is not a path inside"),
        (b"PK\3\4\0\0\xff\0", ": is a binary file"),
    ],
    ids=range(13),
)
@pytest.mark.parametrize("command", [["record", "--", "touch", "ran"], ["fill.cl"]])
def test_a_bad_file_is_named_and_left_alone(cli, text, message, command):
    write({FILE: text})
    before = FILE.read_bytes()
    run = cli(*command)
    assert run.returncode == 2 and f"{FILE}{message}" in run.stderr + run.stdout
    assert FILE.read_bytes() == before and not os.path.exists("ran")


def test_a_file_that_an_editor_saved_still_opens(record):
    record(build(1))
    FILE.write_bytes(b"\xef\xbb\xbf" + FILE.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert values(record(build(2)), "MODE") == ["1", "2"]


def test_an_option_that_chooses_a_header_adds_a_build(record):
    text = "#include HEADER\n" + KERNEL
    write({"fill.cl": text, "a.h": "", "b.h": ""})
    entries = record(*(build(more=f"""'-DHEADER="{name}"'""", source=text) for name in ("a.h", "b.h")))
    assert [entry["headers"] for entry in entries] == [["a.h"], ["b.h"]]
