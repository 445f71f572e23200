"""missing-kernel. `tests/changes/test_contract.py` has the rest of what a host and a kernel must agree on."""

import pytest
from support import commit, needs, write

from cl_lint import lint_paths

pytestmark = needs("git")

KERNEL = "kernel void {}(global float* p) {{ p[0] = 1; }}\n"
HOST = 'void run(cl_program p) {{ load("ops.cl"); clBuildProgram(p); clCreateKernel(p, "{}", 0); }}\n'


@pytest.mark.parametrize(
    ("in_kernel", "in_host", "expected"),
    [("smooth", "blur", ["missing-kernel"]), ("blur", "blurr", ["missing-kernel"]), ("smooth", "smooth", [])],
)
def test_a_rename_must_be_made_on_both_sides(in_kernel, in_host, expected):
    commit({"ops.cl": KERNEL.format("blur"), "host.c": HOST.format("blur")})
    write({"ops.cl": KERNEL.format(in_kernel), "host.c": HOST.format(in_host)})
    assert [found.rule for found in lint_paths(".", since="HEAD").findings] == expected
