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
            ["N=4", "T=double N=4", "T=float N=4"],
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
        ('vector<string> o{"-DA", "-DB"}; build(o);', ["A=1 B=1"]),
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
        ('def f():\n    return "-DA"\ndef g(o):\n    return o + " -DB"', ["A=1", "B=1"]),
    ],
)
def test_python(body, groups):
    assert [*map(spelled, host_of({"host.py": body + "\n"}).groups)] == groups


@pytest.mark.parametrize(
    ("body", "groups"),
    [
        ('let mut o = String::new(); if wide { o.push_str("-DWIDE"); } o', ["WIDE=1"]),
        (
            'let t = match k { K::A => "int", _ => "half" }; build(&format!("-DT={t} -DN={}", 4))',
            ["N=4", "T=int N=4", "T=half N=4"],
        ),
        ('if a { return "-DA".into(); } println!("-DB"); "-DC".to_string()', ["A=1", "C=1"]),
        ('Program::builder().cmplr_def("N", 4).cmplr_opt("-DA").build(c)', ["A=1"]),
    ],
)
def test_rust(body, groups):
    assert [*map(spelled, host_of({"main.rs": f"fn make() -> String {{ {body} }}"}).groups)] == groups


@pytest.mark.parametrize(
    ("files", "groups"),
    [
        ({"a.c": 'void f() { build("-DA"\n#if X\n" -DB"\n#else\n" -DC"\n#endif\n); }'}, ["A=1 B=1"]),
        (
            {"a.c": '#define N 4\n#define O "-DA" \\\n " -DN=%d"\nvoid f() { sprintf(o, O, N); build(o); }'},
            ["A=1 N=4"],
        ),
        ({"a.c": 'void f() { n = m = 1; sprintf(o, "-DN=%zu", n); printf("%" PRId64, n); }'}, ["N=?"]),
        ({"a.c": 'void f() { char t[9]; ask(t); sprintf(o, "-DT=%s", t); }'}, ["T=?"]),
        ({"a.c": 'void f() { int n = 4; ask(&n); sprintf(o, "-DN=%d", n); build(o); }'}, ["N=?"]),
        ({"a.c": 'void f() { char *t = ""; if (a) t = "int"; sprintf(o, "-DT=%s", t); }'}, ["T=int", "T=?"]),
        (
            {"a.cpp": 'void f() { t.macro("ENTRY(name)", "kernel void name").add("blur.cl"); }'},
            ["ENTRY(name)=kernel void name"],
        ),
        (
            {"a.py": 'def b(**m):\n  p.build([f"-D{k}={v}" for k, v in m.items()])\nb(A=1, t="int")'},
            ["A=1 t=int"],
        ),
    ],
)
def test_sure_groups(files, groups):
    assert [spelled(group) for group in host_of(files).groups if group.tied] == groups


def test_the_values_of_a_shared_helper_are_not_sure():
    files = {
        "types.cpp": 'string name(int t) { switch (t) { case 0: return "int"; default: return "float"; } }',
        "host.cpp": 'void f() { build("blur.cl", "-DT=" + name(t)); }',
    }
    found = [(spelled(group), group.tied) for group in host_of(files).groups]
    assert found == [("T=?", True), ("T=int", False), ("T=float", False)]


def test_a_map_that_becomes_macros_elsewhere():
    host = 'void a() { all["WAIT"] = ""; }\nvoid b() { for (auto &d : all) s << "#define " << d.first; buildProgram(s); }'
    assert [(spelled(it), it.tied) for it in host_of({"host.cpp": host}).groups] == [("WAIT=", False)]


@pytest.mark.parametrize("name", ["host.js", "host.py", "host.c"])
def test_what_is_not_parsed_gives_only_words(name):
    host = host_of({name: 'void f() { if ((build("-Dgain=2") {'})
    assert (host.evidence("gain").form, [group for group in host.groups if group.tied]) == (Form.UNPARSED, [])
    assert bool(host.repository.skipped) == (name != "host.js")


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
    ("code", "form", "whole"),
    [
        ('o = "-Dgain=2";', Form.OPTION, True),
        ('if (loud) s += "#define gain 2\\n";', Form.TEXT, True),
        ("o.push_back(PASS(gain, 2));", Form.KEY, True),
        ('replace(text, "gain", "2");', Form.WORD, True),
        ('o << " -Dga" << rest;', Form.OPTION, False),
    ],
)
def test_evidence(code, form, whole):
    files = {
        "pass.h": '#define PASS(key, n) \\\n  " -D " #key "=" #n\n',
        "host.cpp": f"void f() {{\n{code}\n}}",
    }
    assert host_of(files).evidence("gain") == (os.path.abspath("host.cpp"), 2, form, whole)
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


def test_options_in_the_arms_of_one_switch_exclude_each_other():
    body = 'switch (k) { case 1: o += " -DA"; break; case 2: o += " -DB"; } if (c) o += " -DC";'
    host = host_of({"host.cpp": f"void f() {{ {body} }}"})
    assert [host.excludes("A", other) for other in "BCD"] == [True, False, False]


def test_the_comments_and_variables_of_a_file_that_does_not_parse_supply_no_name():
    text = '// we don\'t mind\nvoid f() { int t; load("blur.cl"); ) ( puts("with gain"); }\n'
    host = host_of({"host.c": text})
    assert (host.spells("t"), host.spells("gain")) == (False, True)


def test_a_lower_case_string_in_another_file_that_does_not_parse_is_no_option():
    host = host_of({"print.c": 'void f() { ) ( puts("v"); add("-Dgain=1"); }\n'})
    assert (host.spells("v"), host.spells("gain")) == (False, True)
