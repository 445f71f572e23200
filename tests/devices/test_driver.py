"""cl-lint's verdict on PoCL's device, against that of the driver itself."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT, lines, lint, needs

pytestmark = [needs("clang"), needs("clinfo"), pytest.mark.long]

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


@pytest.fixture(scope="module")
def pocl(tmp_path_factory):
    """The environment that hides other drivers, and the device's file."""
    folder = tmp_path_factory.mktemp("pocl")
    if not os.path.isfile(icd := "/etc/OpenCL/vendors/pocl.icd"):
        pytest.skip("needs PoCL")
    shutil.copy(icd, folder)
    environment = {**os.environ, "OCL_ICD_VENDORS": str(folder), "POCL_CACHE_DIR": str(folder / "cache")}
    listing = subprocess.run(["clinfo", "--json"], capture_output=True, env=environment, check=True).stdout
    (folder / "pocl.json").write_bytes(listing)
    return environment, str(folder / "pocl.json")


@pytest.mark.parametrize("name", FIXTURES)
def test_the_driver_agrees(pocl, name):
    environment, device = pocl
    options, before, body = FIXTURES[name]
    source = lines(f"{before} / kernel void run(global int* p) {{ / {body} / }}")
    command = [sys.executable, ROOT / "benchmarks/opencl_driver.py", *options.split()]
    driver = subprocess.run(
        command, input=source, capture_output=True, text=True, env=environment, check=False
    )
    settings = {"cl-lint.toml": f"compile-flags = {json.dumps(options.split())}"}
    report = lint(source, settings, compile=True, devices=device)
    assert driver.returncode == int(any(found.severity == "error" for found in report)), (
        driver.stdout,
        report,
    )
