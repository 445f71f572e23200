"""Which programs a change touches."""

from support import BUG, brief, commit, git, needs, write

from cl_lint import Options, lint_paths

pytestmark = needs("git")
HEADER = "typedef struct {{ int {}; }} Cell;\n".format
KERNEL = '#include "h.h"\nkernel void k(global Cell* p) {{ {} }}\n'.format


def test_only_what_the_change_reaches_is_checked():
    commit({"a.cl": '#include "g.h"\n', "g.h": '#include "h.h"\n', "h.h": "", "b.cl": BUG, "notes.md": ""})
    write({"notes.md": "more"})
    assert lint_paths(".", since="HEAD").files == []
    write({"h.h": "int h;\n"})
    assert lint_paths(".", since="HEAD", jobs=2).files == ["a.cl", "g.h", "h.h"]


def test_a_fragment_is_judged_in_the_programs_that_it_is_joined_into():
    host = 'void build() { std::string s = read("types.cl") + read("blur.cl"); clBuildProgram(s); }\n'
    blur = "kernel void k(global int* p) { p[0] = twice(1); }\n"
    commit({"host.cpp": host, "types.cl": "int twice(int v) { return 2 * v; }\n", "blur.cl": blur})
    write({"types.cl": "int twice(int v, int w) { return w * v; }\n"})
    assert [brief(lint_paths(path, since="HEAD")) for path in ("types.cl", "blur.cl")] == [
        ["argument-count:1"]
    ] * 2


@needs("clang")
def test_each_of_many_small_includers_is_compiled():
    header = "#define INNER {}\n#define INDEX_T INNER\n".format
    kernel = '#include "h.h"\nkernel void k(global int* p) {{ INDEX_T i = 0; {} }}\n'.format
    commit({"h.h": header("int"), "z.cl": kernel("p[i] = 1;"), **{f"{n}.cl": kernel("") for n in range(14)}})
    write({"h.h": header("float")})
    report = lint_paths(".", Options(compile=True), since="HEAD")
    assert ([found.path for found in report], report.notes) == (["z.cl"], [])


@needs("clang")
def test_of_too_many_includers_those_that_use_the_changed_words_are_compiled(monkeypatch):
    monkeypatch.setattr("cl_lint.changes.touched._CHARACTERS", 0)
    commit(
        {
            "h.h": HEADER("weight"),
            "z.cl": KERNEL("int mass = p->weight;"),
            **{f"{n}.cl": KERNEL("int mass;") for n in range(14)},
        }
    )
    write({"h.h": HEADER("mass")})
    for path in (".", "h.h"):
        report = lint_paths(path, Options(compile=True), since="HEAD")
        assert [found.path for found in report] == ["z.cl"]
        assert report.notes == ["9 more programs that the change touches were not compiled"]


def test_the_other_hooks_check_the_includers_of_a_deleted_header(cli, monkeypatch):
    commit({"a.cl": '#include "h.h"\n' + BUG, "h.h": "", "b.cl": BUG})
    monkeypatch.setenv("PRE_COMMIT", "1")
    hook = ("--includers", "--hook", "cl-lint", "--format", "concise")
    assert cli(*hook).returncode == 0
    git("rm", "h.h")
    assert [line[:6] for line in cli(*hook).stdout.splitlines()[:-1]] == ["a.cl:2"]


def test_the_hook_passes_in_a_repository_with_no_kernel(cli):
    commit({"notes.md": ""})
    assert cli("--since", "HEAD", "--hook", "cl-lint-changes").returncode == 0


@needs("clang")
def test_of_too_many_kernels_with_one_edit_the_odd_one_is_compiled(monkeypatch):
    monkeypatch.setattr("cl_lint.changes.touched._CHARACTERS", 0)
    kernel = "kernel void k(global int* p) {{ p[0] = {} }}\n".format
    commit({f"{n:02}.cl": kernel("1;") for n in range(20)})
    write({f"{n:02}.cl": kernel("2;" if n != 17 else "2") for n in range(20)})
    report = lint_paths(".", Options(compile=True), since="HEAD")
    assert [found.path for found in report] == ["17.cl"]
    assert report.notes == ["12 more programs that the change touches were not compiled"]
