"""The `record` command with real programs. Most need an OpenCL driver, such as PoCL."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import needs, needs_posix, write

from cl_lint.record import layer

pytestmark = needs_posix
KERNEL = """kernel void fill(global real* out) {
#if MODE == 1
    out[0] = 1;
#elif MODE == 2
    out[0] = 2;
#elif MODE == 3
    out[0] = 3 3;
#endif
}
"""
FILE = Path("cl-lint-builds.jsonl")


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    path = tmp_path_factory.mktemp("host") / "host"
    source = Path(__file__).with_name("host.c")
    build = subprocess.run(f"cc -w -o {path} {source} -lOpenCL -pthread", shell=True, capture_output=True)
    if build.returncode or subprocess.run([path, "build", source]).returncode:
        pytest.skip("needs a C compiler, the OpenCL headers and a driver")
    return path


@pytest.fixture(autouse=True)
def _kernel(monkeypatch, tmp_path_factory):
    write({"fill.cl": KERNEL})
    monkeypatch.setenv("POCL_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "pocl"))


def entries():
    return [json.loads(line) for line in FILE.read_text().splitlines()[1:]]


def verdicts():
    return [(*entry["options"], entry["verdict"]) for entry in entries()]


def test_a_c_host_with_threads_in_child_processes(cli, host):
    script = f"{host} threads fill.cl -DMODE=1 -DMODE=2 & {host} build fill.cl -DMODE=3; wait; exit 5"
    run = cli("record", "--", "sh", "-c", script)
    assert run.returncode == 5
    assert sorted(run.stdout.splitlines()) == ["built: -11", "built: 0", "built: 0"]
    assert verdicts() == [("-DMODE=1", "built"), ("-DMODE=2", "built"), ("-DMODE=3", "failed")]
    assert entries()[0]["parts"] == [{"text": "typedef float real;"}, {"file": "fill.cl"}]
    assert entries()[0]["device"] and "saw 3 builds of 1 kernel" in run.stderr


def test_a_crash_keeps_what_was_built(cli, host):
    assert cli("record", "--", host, "crash", "fill.cl", "-DMODE=1").returncode == 128 + signal.SIGKILL
    assert verdicts() == [("-DMODE=1", "built")]


def test_a_compile_with_a_header_and_a_callback_is_as_without_the_layer(cli, host):
    command = [host, "compile", "fill.cl", "-DMODE=1"]
    run = cli("record", "--", *command)
    assert run.stdout == subprocess.run(command, capture_output=True, text=True).stdout
    assert "notified" in run.stdout and verdicts() == [("-DMODE=1", "built")]
    assert entries()[0]["parts"][0] == {"text": "typedef int real;"}


def test_a_pyopencl_host_with_a_template_and_then_only_its_binary(cli, host):
    pytest.importorskip("pyopencl")
    start = "import pyopencl as cl, mako.template\ncontext = cl.create_some_context(False)\n"
    write(
        {
            "scale.cl": "kernel void scale(global ${T}* a) {\n% for i in range(2):\n  a[${i}] *= 2;\n% endfor\n}\n",
            "build.py": start + "text = mako.template.Template(filename='scale.cl').render(T='float')\n"
            "open('binary', 'wb').write(cl.Program(context, text).build().binaries[0])\n",
            "load.py": start
            + "cl.Program(context, context.devices, [open('binary', 'rb').read()]).build()\n",
        }
    )
    assert cli("record", "--", sys.executable, "build.py").returncode == 0
    [entry] = entries()
    assert [part["segment"] for part in entry["parts"]] == [1, 2, 2, 3] and "options" not in entry
    run = cli("record", "--", sys.executable, "load.py")
    assert run.returncode == 0 and "1 program came from a binary" in run.stderr and entries() == [entry]


@needs("cc")
def test_a_command_that_no_loader_sees_keeps_its_status(cli):
    run = cli("record", "--", "sh", "-c", "exit 3")
    assert run.returncode == 3 and "its loader has no layers" in run.stderr and not FILE.exists()


@needs("cc")
def test_a_request_to_end_is_handed_to_the_command():
    script = "trap 'kill $!; exit 9' TERM; sleep 30 & echo ready; wait"
    command = [sys.executable, "-m", "cl_lint", "record", "--", "sh", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        process.terminate()
    assert process.returncode == 9


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"PATH": ""}, "needs a C compiler to build its layer, but no cc, gcc or clang is on PATH"),
        ({"CC": "no-such-cc"}, "CC names no-such-cc, which is not found"),
        ({"CC": "false"}, "the C compiler false cannot build the layer"),
    ],
)
def test_without_a_c_compiler_nothing_is_run(cli, monkeypatch, variables, message):
    monkeypatch.delenv("CC", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    run = cli("record", "--", "/bin/sh", "-c", "> ran")
    assert run.returncode == 2 and message in run.stderr and not os.path.exists("ran")


@needs("cc")
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "needs a command"),
        (["--", "no-such-command"], "no-such-command: cannot be run: no such file"),
        (["--output", "missing/a.jsonl", "--", "true"], "missing/a.jsonl: cannot be written"),
    ],
)
def test_bad_usage(cli, words, message):
    run = cli("record", *words)
    assert run.returncode == 2 and message in run.stderr


@needs("cc")
def test_with_no_home_folder_the_layer_is_built_for_the_run(cli, monkeypatch):
    def homeless(*_, **__):
        raise RuntimeError("could not determine home directory")

    monkeypatch.setattr(layer, "user_cache_dir", homeless)
    assert cli("record", "--", "sh", "-c", 'test -f "${OPENCL_LAYERS##*:}"').returncode == 0
