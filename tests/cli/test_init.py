"""`init`, whose settings must do no harm."""

from pathlib import Path

import pytest
from support import BUG, brief, lines, tomllib, write

from cl_lint import lint_paths

CHECKED = lines(
    '#if DIMS != 2 && DIMS != 3 / #error "dims" / #endif / #if DIMS == 3 && LAYOUT_NHWC / #error "no" / #endif'
    " / #if N_NCHW > 64 / #endif"
)


DEVICE = 'extern "C" __global__ void fill(int* out) {}\n'


def written():
    return tomllib.loads(Path("cl-lint.toml").read_text())


def test_init_writes_settings_that_add_no_finding(cli):
    files = {
        "src/k/a.cl": '#include "k/h.h"\n' + CHECKED,
        "src/k/b [1].cl": lines(
            '#if DIMS < 4 || DIMS > 5 / #error "dims" / #endif / #ifdef USE_NHWC / int a; / #endif'
        ),
        "src/k/c.cl": "#if DIMS == 7\n#endif\n",
        "src/k/h.h": "",
    }
    write(files)
    assert cli("init", "src/k").returncode == 0
    text = Path("cl-lint.toml").read_text()
    for part in (
        'include-dirs = ["src"]',
        'USE_NHWC = ["undefined", 1]',
        'assume = ["!(DIMS == 3 && LAYOUT_NHWC == 1)"]',
    ):
        assert f"\n{part}\n" in text
    assert cli("src").stdout == "4 files, 6 guards, 0 findings, 0 unchecked\n"
    assert "-DDIMS=5" in cli("permutations", "src/k/b [1].cl").stdout


@pytest.mark.parametrize("name", ["cl-lint.toml", ".cl-lint.toml", "pyproject.toml"])
def test_init_never_overwrites(cli, name):
    write({"a.cl": BUG, name: "[tool.cl-lint]\n"})
    assert cli("init").returncode == 2
    assert [path.read_text() for path in Path().glob("*.toml")] == ["[tool.cl-lint]\n"]


def test_a_later_empty_default_is_still_seen(cli):
    kernel = lines("#ifndef LAYOUT_NHWC / #define LAYOUT_NHWC 0 / #endif / #if LAYOUT_NHWC / #endif")
    write({"a.cl": kernel, "b.cl": "#if LAYOUT_NHWC\n#endif\n"})
    cli("init")
    write({"a.cl": kernel.replace(" 0\n", "\n")})
    assert [finding.rule for finding in lint_paths(".")] == ["invalid-guard"]


def test_no_finding_is_lost(cli):
    write(
        {
            "a.cl": lines(
                "#if LAYOUT / #endif / #ifndef LAYOUT / #if A / #elif A / int a; / #endif / #endif"
            ),
            "b.cl": "#if LAYOUT\n#endif\n",
        }
    )
    before = brief(lint_paths("."))
    cli("init")
    assert brief(lint_paths(".")) == before == ["dead-branch:5"]


def test_no_kernel_gets_too_many_permutations(cli):
    names = [f"LAYOUT_{letter * 3}" for letter in "ABCDEFGHIJKLMNOP"]
    write({f"{name}.cl": f"#if {name}\n#endif\n" for name in names})
    write({"all.cl": f"int sum = {' + '.join(names)};\n"})
    cli("init")
    assert cli("permutations", "all.cl").returncode == 0
    assert [cli("permutations", f"{name}.cl").stdout for name in names] == [
        f"-D{name}=0\n-D{name}=1\n" for name in names
    ]


def test_host_sources_and_suffixes_come_from_the_tree(cli):
    write(
        {
            "kernels/a.cl": "#if USE_BIAS\n#endif\n",
            "kernels/b.hip": '#include "types.hpp"\n' + DEVICE,
            "kernels/include/types.hpp": "",
            "lib/deep/launch.cc": 'options += " -DUSE_BIAS=1";\n',
            "tools/plot.py": 'print("done")\n',
        }
    )
    cli("init", "kernels")
    assert written() == {
        "include-dirs": ["kernels/include"],
        "extend-suffixes": [".hip"],
        "host-sources": ["lib/**/*.cc"],
        "macros": {},
    }


def test_a_suffix_that_the_host_shares_is_confined(cli):
    write(
        {
            "kernels/a.cl": "",
            "kernels/b.cpp": DEVICE,
            "main.cpp": '// no __global__ here\nrun("kernel void f() {}");\n#if A != 0 || A != 1\n#endif\n',
        }
    )
    cli("init")
    report = lint_paths(".")
    # Only the string of main.cpp is checked, so its own guard is no finding.
    assert (report.files, report.findings) == (["kernels/a.cl", "kernels/b.cpp", "main.cpp"], [])


def test_what_would_bring_findings_is_only_proposed(cli):
    write(
        {
            "a.cl": "#if USE_BIAS && NOBODYS\n#endif\n",
            "b.cu": DEVICE + BUG,
            "host.py": '"-DUSE_BIAS -DLAYOUT"',
        }
    )
    assert cli("init").stdout.count("proposed in a comment") == 2
    assert (written(), brief(lint_paths("."))) == ({"macros": {}}, [])
    text = Path("cl-lint.toml").read_text()
    write({"cl-lint.toml": text.replace("# extend-", "extend-").replace("# host-", "host-")})
    assert brief(lint_paths(".")) == ["unknown-macro:1", "always-true-guard:2"]


def test_the_compilers_macros_are_not_declared(cli):
    write({"a.cl": lines('#if !defined(cl_khr_fp64) || __OPENCL_VERSION__ != 200 / #error "old" / #endif')})
    assert (cli("init").returncode, written()) == (0, {"macros": {}})


def test_a_tree_with_no_opencl(cli):
    write({"a.cu": DEVICE + BUG})
    assert (cli("init").returncode, brief(lint_paths("."))) == (0, ["always-true-guard:2"])


def test_permutations_set_what_a_kernel_cannot_do_without(cli):
    header = lines("#ifndef INDEX / #error pass INDEX / #endif / #if FP32 / #define REAL float / #endif")
    source = lines(
        '#include "types.h" / #if LAYOUT_NHWC / #endif / kernel void k(global REAL* a, INDEX i) {}'
    )
    write({"types.h": header, "k.cl": source})
    assert cli("init").returncode == 0
    builds = cli("permutations", "k.cl").stdout.splitlines()
    assert builds and all({"-DFP32=1", "-DINDEX=int"} <= set(build.split()) for build in builds)
    assert cli("expand", "k.cl").returncode == 0
