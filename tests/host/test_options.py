"""Which options go together, in hosts of several shapes."""

import os

import pytest
from support import write

from cl_lint import Options
from cl_lint.host.facts import Form
from cl_lint.run.session import Session

KERNEL = "kernel void k(void) {}\n"


def host_of(files, **options):
    write({"blur.cl": KERNEL, **files})
    session = Session(Options(**options))
    return session.analyse(session.outline(os.path.abspath("blur.cl"))).host


def spelled(group):
    macros = (macro.option[2:] if macro else f"{name}=?" for name, macro in group.macros.items())
    return " ".join([*macros, *group.flags])


@pytest.mark.parametrize(
    ("body", "groups"),
    [
        ('build(w ? "-DWIDE -Dreal=double" : "-Dreal=float");', ["WIDE=1 real=double", "real=float"]),
        (
            'o = "-DA"; if (b) { o += " -DB"; o += " -DC=2"; } else o += " -DD";',
            ["A=1", "A=1 B=1 C=2", "A=1 D=1"],
        ),
        (
            'if (w) o = "-DT=double"; else o = "-DT=float"; o += " -DN=4";',
            ["T=double N=4", "T=float N=4", "N=4"],
        ),
        ('o = "-DA"; build(o); o = "-DB"; build(o);', ["A=1", "B=1"]),
        ('a = "-DT=int"; b = "-DT=float";', ["T=int", "T=float"]),
        ('switch (m) { case M::X: o << " -DM=0"; break; default: o << " -DM=1"; }', ["M=0", "M=1"]),
        ('for (int i = 0; i < n; i++) o << " -D PAGE" << i << " -D N=" << n << "f";', ["N=?"]),
        ('snprintf(o, n, "-DN=%d -DT=%s4 -DE= -cl-std=CL2.0", n, t);', ["N=? T=? E= -cl-std=CL2.0"]),
        (
            'o.push_back("-DA");\n#ifdef APPLE\no.push_back("-DB");\n#else\no.push_back("-DC");\n#endif\n',
            ["A=1", "A=1 B=1", "A=1 C=1"],
        ),
        ('const char* all[] = {"-DA", "-DB"}; build(all[mode]);', ["A=1", "B=1"]),
        ('vector<string> o{"-DA", "-DB"};', ["A=1 B=1"]),
        ('if (clBuildProgram(p, 1, &d, "-DA", 0, 0) != CL_SUCCESS) return;', ["A=1"]),
        ('o = std::string("-DA=1") + std::string(" -DB=") + to_string(b);', ["A=1 B=?"]),
        (
            's << "#define N 4\\n" << "typedef double real;\\n"; build(s, "-w -cl-mad-enable");',
            ["N=4 real=double", "-cl-mad-enable"],
        ),
        ('defines["SQRT"] = "native_sqrt"; defines["N"] = str(n); build(program);', ["SQRT=native_sqrt N=?"]),
        ('/* "-DA" */ // "-DB"\n puts("pass the option -DC for more"); c = \'"\'; o = R"(-DD)";', ["D=1"]),
    ],
)
def test_c_and_cpp(body, groups):
    host = host_of(
        {"host.cpp": f"namespace app {{\nvoid Blur::make(Program program) const {{\n{body}\n}}\n}}\n"}
    )
    assert [*map(spelled, host.groups)] == groups


@pytest.mark.parametrize(
    ("body", "groups"),
    [
        (
            'o = ["-DA"]\nif b:\n    o.append("-DB")\nelse:\n    o += ["-D", "C=2"]\no.append("-DZ")',
            ["A=1 Z=1", "A=1 B=1 Z=1", "A=1 C=2 Z=1"],
        ),
        ("p.build('-DWIDE -Dreal=double' if wide else '-Dreal=float')", ["WIDE=1 real=double", "real=float"]),
        ('p.build(options=[f"-DN={n}", "-DM=%d" % m, "-DT=int"])  # "-DX"', ["N=? M=? T=int"]),
        ('for o in ("-DT=int", "-DT=float"):\n    p.build(o)', ["T=int", "T=float"]),
        ('table = {"a": "-DA", "b": "-DB"}\np.build(table[kind])', ["A=1", "B=1"]),
        ('def f():\n    o = "-DA"\ndef g():\n    o += " -DB"', ["A=1", "B=1"]),
    ],
)
def test_python(body, groups):
    assert [*map(spelled, host_of({"host.py": body + "\n"}).groups)] == groups


def test_another_language():
    rust = 'fn make() {\n    let mut o = String::new();\n    if wide { o.push_str("-DWIDE"); }\n}\n'
    assert [(spelled(group), group.always) for group in host_of({"main.rs": rust}).groups] == [
        ("WIDE=1", False)
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
def test_a_file_as_it_is_saved(encoding):
    text = '// caf\xe9\r\nvoid f() {\r\n  o = "-DA \\\r\n-DB";\r\n}\r\n'
    assert [(spelled(group), group.line) for group in host_of({"h.c": text.encode(encoding)}).groups] == [
        ("A=1 B=1", 3)
    ]


def test_only_harmless_options_get_through():
    text = (
        r"""void f() { o = "-Xclang -load -cl-std=../x -I/etc -o out @file -DP=_Pragma(1) -DC=/* -DOK=1"; }"""
    )
    assert [*map(spelled, host_of({"host.c": text}).groups)] == ["P=? C=? OK=1"]


def test_options_are_tied_to_the_kernel_that_is_named_nearest():
    host = """
    void blur() { make("blur.cl", "-DOURS"); }
    void edge() { make("edge.cl", "-DTHEIRS"); }
    void both(bool b) { o = "-DEITHER"; make(b ? "blur.cl" : "edge.cl", o); }
    """
    found = host_of({"edge.cl": KERNEL, "a.cpp": host, "util.cpp": 'auto o = "-DANY";'}).groups
    assert [(spelled(group), group.tied) for group in found] == [
        ("OURS=1", True),
        ("EITHER=1", False),
        ("ANY=1", False),
    ]


@pytest.mark.parametrize(
    ("code", "form", "whole", "always"),
    [
        ('o = "-Dgain=2";', Form.OPTION, True, True),
        ('if (loud) s += "#define gain 2\\n";', Form.TEXT, True, False),
        ("o.push_back(PASS(gain, 2));", Form.KEY, True, True),
        ('replace(text, "gain", "2");', Form.WORD, True, True),
        ('o << " -Dga" << rest;', Form.OPTION, False, True),
    ],
)
def test_evidence(code, form, whole, always):
    files = {
        "pass.h": '#define PASS(key, n) \\\n  " -D " #key "=" #n\n',
        "host.cpp": f"void f() {{\n{code}\n}}",
    }
    assert host_of(files).evidence("gain") == (os.path.abspath("host.cpp"), 2, form, whole, always)
    assert host_of(files, host=False).evidence("gain") is None


def test_the_hosts_own_names_are_no_evidence():
    assert host_of({"host.c": "int f(int gain) { return g(gain); } // gain"}).evidence("gain") is None


def test_extensions():
    host = host_of({"host.c": 'char* s = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\\n";'})
    assert host.extensions == {"cl_khr_fp16"}


def test_a_name_after_an_escape_is_found_however_many_were_asked_for():
    host = host_of({"host.c": r'char* text = "int\ngain;";'})
    assert [name for name in [*(f"name{n}" for n in range(40)), "gain"] if host.evidence(name)] == ["gain"]


def test_a_program_is_named_by_its_file_or_an_entry_point():
    assert not host_of({"host.c": 'void f() { load("edge.cl"); }'}).names_program
    assert host_of({"host.c": 'void f() { load("blur.cl"); }'}).names_program
    assert host_of({"host.c": 'void f() { clCreateKernel(p, "k", 0); }'}).names_program


def test_a_word_is_sought_in_all_files_but_documents():
    repository = host_of({"CMakeLists.txt": "add(-DTILE)", "README.md": "GAIN"}).repository
    assert repository.is_anywhere("TILE", ())
    assert not repository.is_anywhere("TILE", {os.path.realpath("CMakeLists.txt")})
    assert not repository.is_anywhere("GAIN", ())
