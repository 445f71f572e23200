"""`--device local` under PoCL, and `--device ocloc:tgllp`, against the compilers themselves."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import closing

import pytest
from support import brief, commit, git, lines, lint, needs, write

from cl_lint.drivers import probes
from cl_lint.drivers.finder import find_drivers
from cl_lint.drivers.measure import measure, probe_text
from cl_lint.drivers.workshop import Workshop

pytestmark = needs("clang")
POCL = "/etc/OpenCL/vendors/pocl.icd"
needs_pocl = pytest.mark.skipif(not os.path.isfile(POCL), reason="needs PoCL")
LOCAL = pytest.param("local", marks=needs_pocl)
OCLOC = pytest.param("ocloc:tgllp", marks=needs("ocloc"))
NO_BODY = "int one(int x); / kernel void k(global int* p) { / #if LINKED / p[0] = one(p[1]); / #endif / }"


@pytest.fixture(autouse=True)
def _pocl_alone(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vendors")
    if os.path.isfile(POCL):
        shutil.copy(POCL, folder)
    monkeypatch.setenv("OCL_ICD_VENDORS", str(folder))


@needs_pocl
def test_a_missing_body_is_found_at_its_call_and_no_file_is_left(monkeypatch, tmp_path):
    for name in ("home", "temp"):
        os.mkdir(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    [found] = lint(lines(NO_BODY), devices="local")
    assert (found.rule, found.line, found.witness) == ("compile-error", 4, ("-DLINKED=1",))
    assert "one" in found.message
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["home", "kernel.cl", "temp"]


@pytest.mark.parametrize("device", [LOCAL, OCLOC])
def test_an_error_that_only_the_real_compiler_gives_has_its_place(device):
    header = "#if __has_builtin(__builtin_astype)\ntypedef int mad24;\n#endif\n"
    source = lines('#include "clash.h" / kernel void k(global int* p) { p[0] = 1; }')
    files = {"my headers/clash.h": header}
    assert brief(lint(source, files, compile=True, include_dirs="my headers")) == []
    [found] = lint(source, devices=device, include_dirs="my headers")
    assert (found.rule, found.path, found.line) == ("compile-error", "my headers/clash.h", 2)
    assert f"--device {device}" in found.help


@pytest.mark.long
@pytest.mark.parametrize("device", [LOCAL, OCLOC])
def test_a_listed_option_that_it_refuses(device):
    builds = {"b.txt": "kernel.cl -cl-mad-enable\nkernel.cl -O3 -DTWO\n"}
    [found] = lint("kernel void k(global int* p) { p[0] = 1; }\n", builds, devices=device, builds="b.txt")
    assert found.message.endswith("does not take the option -O3")
    assert "b.txt:2" in found.help


@needs("ocloc")
def test_what_it_accepts_is_no_finding_and_what_it_lacks_is():
    source = (
        "kernel void k(global int* p) { p[0] = intel_sub_group_shuffle((long)p[1], 1u) + vload(0, p); }\n"
    )
    report = lint(source, devices="ocloc:tgllp")
    assert (report.findings, report.unchecked) == ([], [])
    assert brief(lint("kernel void k(global double* p) { p[0] = 1; }\n", devices="ocloc:tgllp")) == [
        "compile-error:1"
    ]


@needs("ocloc")
def test_an_unknown_device_of_ocloc(cli):
    run = cli("devices", "ocloc:tgllq")
    assert (run.returncode, run.stdout) == (2, "")
    assert "Cannot get HW Info for device tgllq" in run.stderr


@needs_pocl
@needs("git")
@pytest.mark.long
def test_under_since_only_a_new_error_counts(cli):
    def rules():
        git("add", ".")
        return [
            each["rule"]
            for each in json.loads(cli("--since=HEAD", "--device=local", "--format=json").stdout)["findings"]
        ]

    commit({"k.cl": lines(NO_BODY.replace("one(int x);", "one(int x) { return x; }"))})
    write({"k.cl": lines(NO_BODY)})
    assert rules() == ["compile-error"]
    commit({})
    write({"k.cl": lines(NO_BODY.replace("p[1]);", "p[1]); / p[2] = 0;"))})
    assert rules() == []


HALF = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"
# Each fixture: the host's options, what comes before the kernel, and the kernel's body.
FIXTURES = {
    "plain": ("", "", "p[0] = get_global_id(0);"),
    "a slip": ("", "", "p[0] = get_global_idd(0);"),
    "double": ("", "", "double wide = p[0]; p[0] = wide / 2;"),
    "half": ("", HALF, "half narrow = p[0]; p[0] = narrow;"),
    "guarded half": ("", f"#ifdef cl_khr_fp16 / {HALF} / typedef half T; / #else / typedef float T; / #endif", "p[0] = (T)1;"),
    "a type for devices with half": ("", "#ifdef cl_khr_fp16 / typedef half T; / #endif", "T one = 1; p[0] = one;"),
    "a check for half": ("", '#ifndef cl_khr_fp16 / #error "needs half" / #endif', ""),
    "a generic pointer": ("", "", "int* any = p; any[0] = 1;"),
    "a program's variable": ("", "global int count;", "p[0] = count;"),
    "a pipe": ("", "kernel void drain(read_only pipe int in) {}", ""),
    "a work-group function": ("", "", "p[0] = work_group_reduce_add(p[1]);"),
    "a subgroup function": ("", "", "p[0] = sub_group_reduce_add(p[1]);"),
    "Intel's function": ("", "", "p[0] = intel_sub_group_shuffle(p[1], 0);"),
    "AMD's function": ("", "", "p[0] = amd_bitalign((uint)p[0], 1u, 2u);"),
    "guarded for AMD": ("", "", "#ifdef cl_amd_media_ops / p[0] = amd_bitalign((uint)p[0], 1u, 2u); / #endif"),
    "C11 atomics": ("", "", "atomic_fetch_add((global atomic_int*)p, 1);"),
    "C11 atomics under 1.2": ("-cl-std=CL1.2", "", "atomic_fetch_add((global atomic_int*)p, 1);"),
    "a read-write image": ("", "kernel void both(read_write image2d_t image) {}", ""),
    "a read-write image under 1.2": ("-cl-std=CL1.2", "kernel void both(read_write image2d_t image) {}", ""),
    "static under 1.1": ("-cl-std=CL1.1", "static int one(void) { return 1; }", "p[0] = one();"),
    "a branch for 3.0": ("", "", "#if __OPENCL_C_VERSION__ >= 300 / p[0] = p; p.x = 1; / #endif"),
    "a branch for 3.0 under 1.2": ("-cl-std=CL1.2", "", "#if __OPENCL_C_VERSION__ >= 300 / p.x = 1; / #endif"),
}  # fmt: skip


def disagreements(word, device):
    """The fixtures on which cl-lint with a profile differs from the real compiler."""
    [driver] = find_drivers(word)
    with closing(Workshop()) as workshop:
        for name, (options, before, body) in FIXTURES.items():
            source = lines(f"{before} / kernel void run(global int* p) {{ / {body} / }}")
            report = lint(
                source, {"b.txt": f"kernel.cl {options}"}, compile=True, devices=device, builds="b.txt"
            )
            is_clean = not any(found.severity == "error" for found in report)
            if is_clean != workshop.build(driver, source, options.split()).is_built:
                yield name


@pytest.mark.long
@pytest.mark.parametrize("word", [LOCAL, OCLOC])
def test_a_printed_profile_agrees_with_its_compiler(word, cli):
    write({"gpu.json": cli("devices", word).stdout})
    assert list(disagreements(word, "gpu.json")) == []


@needs_pocl
@needs("clinfo")
@pytest.mark.long
def test_clinfos_file_agrees_with_pocl():
    write({"gpu.json": subprocess.run(["clinfo", "--json"], capture_output=True, check=True).stdout})
    assert list(disagreements("local", "gpu.json")) == []


@needs("ocloc")
@pytest.mark.long
def test_probes_built_together_fare_as_each_does_alone():
    [driver] = find_drivers("ocloc:tgllp")
    with closing(Workshop()) as workshop:
        alone = {name: workshop.build(driver, probe_text(name)).is_built for name in probes.FEATURES}
    assert measure(driver)["default"]["features"] == alone
