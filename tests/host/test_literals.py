"""Kernels in the host's strings."""

import os

import pytest
from support import brief, commit, git, needs, write

from cl_lint import Options, lint_paths, lint_text
from cl_lint.run.session import Session
from cl_lint.source.file import Source
from cl_lint.source.literals import literals_in
from cl_lint.workspace import Workspace

GUARD = "#if A != 0 || A != 1"
HOSTS = {
    "a.py": f'K = """\nkernel void k(void) {{\n{GUARD}\n#endif\n}}\n"""\n',
    "b.cpp": f'auto k = R"cl(\nkernel void k(void) {{\n{GUARD}\n#endif\n}}\n)cl";\n',
    "c.c": f'char *k = "kernel void k(vo"\n  "id) {{\\n" /* " */\n  "\\t\\n{GUARD}\\n#endif\\n}}";\n',
    "d.rs": f'const K: &str = r#"\nkernel void k(void) {{\n{GUARD}\n#endif\n}}"#;\n',
    "e.cpp": f"auto k = QUOTE(\nkernel void k(void) {{\n{GUARD}\n#endif\n}}\n);\n",
}


def codes(name, text):
    sources = {
        it: Source(f"/{name}#{it}", each.text) for it, each in literals_in(name, text.encode()).items()
    }
    return {
        it: "template" if each.is_template else " ".join(each.code.split()) for it, each in sources.items()
    }


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("name", HOSTS)
def test_a_finding_is_at_its_place_in_the_host(name, saved):
    write({name: saved(HOSTS[name])})
    line = HOSTS[name].split("\n")[2]
    for report in lint_paths("."), lint_paths(name), lint_text(HOSTS[name], name):
        [found] = report
        assert (found.path, found.line, found.column) == (name, 3, line.index("A != 0") + 1)
        assert (found.excerpt.text, report.files) == (line, [name])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (
            'K = f"kernel void k(global {t}* o) {{ o[0] = {n}f; }}"',
            "kernel void k(global T$* o) { o[0] = N$f; }",
        ),
        ('K = "kernel void k(void) { f(%(n)d %% 2); }" % v', "kernel void k(void) { f(N$ % 2); }"),
        ('K = "kernel void k(void) { f(" + str(size) + "); }"', "kernel void k(void) { f(SIZE$); }"),
        ('K = "kernel void k(void) { f(<n>); }".replace("<n>", n)', "kernel void k(void) { f(N$); }"),
        (
            'K = "kernel void k(int d) { printf(\\"%d\\", 1 %d); }"',
            'kernel void k(int d) { printf("%d", 1 %d); }',
        ),
        ('K = f"kernel void k(void) {{ {body}; }}"', "template"),
        ('K = "kernel void k(int n, %(more)s) { }" % v', "template"),
        ('K = """kernel void k(void) {\n% if a:\n{\n% endif\n}"""', "template"),
        ('K = "kernel void k(void) {"\nK += body', "template"),
    ],
)
def test_holes(text, code):
    assert codes("a.py", text) == {"K.cl": code}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", 'def f():\n    """For example: kernel void k(void) {}"""\n# "kernel void k(void) {}"'),
        ("a.cpp", '#if 0\nauto k = "kernel void k(void) {}";\n#endif\n'),
        ("a.cpp", 'auto k = R"(kernel void k(device float* o [[buffer(0)]]) {})";'),
        ("a.cpp", '// Do not edit.\nauto k = "kernel void k(void) {}";'),
        ("a.h", "DECLARE(kernel void k(void) {})"),
    ],
)
def test_what_is_no_kernel(name, text):
    assert codes(name, text) == {}


def test_literals_are_apart_unless_the_host_joins_them():
    helper = 'R"(\nfloat twice(float x) {\n  return 2 * x;\n}\n)"'
    kernel = 'R"(kernel void %s(global float* o) { o[0] = twice(1, 2); })"'
    write(
        {
            "a.cpp": f"string common = {helper};\nstring a = common + {kernel % 'a'};\nstring b = {kernel % 'b'};\n"
        }
    )
    assert brief(lint_paths(".")) == ["argument-count:6"]


@needs("clang")
def test_a_compile_error_and_its_command():
    line = r'char *k = "#define N 2\nkernel void k(global int* o) { printf(\"\\n\"); o[0] = N }";'
    write({"a.c": f"{line}\nint main(void) {{ return 0; }}\n"})
    [found] = lint_paths("a.c", Options(compile=True))
    assert (found.rule, found.path, found.line) == ("compile-error", "a.c", 1)
    assert line[found.column - 1 :].startswith(' }";')
    assert "cl-lint unwrap 'a.c#k.cl' | clang" in found.help


@needs("clang")
def test_an_error_on_a_line_with_a_hole_is_no_finding():
    write({"a.py": 'K = f"""\nkernel void k(global int* o) {{\n  o[0] = {value}.{lane} +;\n}}"""\n'})
    report = lint_paths(".", Options(compile=True))
    assert (brief(report), {item.line for item in report.unchecked}) == ([], {3})


@needs("clang")
def test_a_named_host_file_is_never_compiled():
    write({"a.c": "int main(void) { FILE *f = 0; }\n", "b.py": "# if only\n"})
    report = lint_paths(["a.c", "b.py"], Options(compile=True))
    assert (brief(report), report.failures) == ([], [])


@needs("git")
def test_a_change_leaves_a_moved_strings_old_finding_alone():
    commit({"a.py": HOSTS["a.py"]})
    write({"a.py": "import os\n" + HOSTS["a.py"] + HOSTS["a.py"].replace("K =", "L =").replace("A !", "B !")})
    assert brief(lint_paths(".", since="HEAD")) == ["always-true-guard:10"]


def test_a_fix_keeps_the_string_valid(cli):
    text = 'K = """\nkernel void k(void) {\n#if A\n#error not this\n#endif A\n}\n"""\nL = "kernel void l(void) {}\\n#if A\\n#endif A\\n"\n'
    write({"a.py": text})
    cli("--fix", "--unsafe-fixes", "a.py")
    with open("a.py") as file:
        before, after = text.split("\n"), file.read().split("\n")
    assert [at for at, line in enumerate(after) if line != before[at]] == [4]


def test_the_editor_checks_an_unsaved_string():
    write({"a.py": ""})
    path, workspace = os.path.abspath("a.py"), Workspace(Options())
    assert not workspace.is_device_code(path)
    workspace.update(path, HOSTS["a.py"])
    assert workspace.is_device_code(path)
    assert brief(workspace.check(path)) == ["always-true-guard:3"]


@needs("git")
@pytest.mark.parametrize(
    "args",
    [("--since", "HEAD", "--hook", "cl-lint-changes"), ("--includers", "--hook", "cl-lint", "a.py", "b.py")],
)
def test_the_hooks(cli, args):
    commit({"b.py": "# if only\n"})
    write({"a.py": HOSTS["a.py"]})
    git("add", ".")
    run = cli("check", *args)
    assert (run.returncode, run.stdout.count("error["), "a.py:3:" in run.stdout) == (1, 1, True)


def test_a_generated_copy_of_a_kernel_file_is_neither_a_kernel_nor_evidence():
    lines = ["kernel void k(void) {", *(f"  int v{n} = {n};" for n in range(30)), "  lost = 1;", "}"]
    copy = "".join(f'"{line}\\n"\n' for line in lines).replace("  lost", "lost")
    write(
        {
            "cl/blur.cl": "\n".join([*lines, GUARD, "#endif\n"]),
            "src/blur_cl.cpp": f"auto Source_blur =\n{copy};",
        }
    )
    assert lint_paths(".").files == ["cl/blur.cl"]
    session = Session(Options())
    assert session.analyse(session.outline(os.path.abspath("cl/blur.cl"))).host.evidence("lost") is None


def test_a_fragment_that_nothing_joins_is_left_alone():
    write({"a.cpp": 'auto a = "#ifdef A\\n#define B\\n#define C\\n";\nauto k = "kernel void k(void) {}";'})
    assert brief(lint_paths(".")) == []
