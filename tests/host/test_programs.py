"""Which files a host joins."""

import os

import pytest
from support import write

from cl_lint import Options
from cl_lint.run.session import Session

KERNELS = {
    "cl/types.cl": "typedef float real;\n",
    "cl/trace.cl": "void trace(real x) {}\n",
    "cl/shade.cl": "kernel void shade(global real* out) {}\n",
    "cl/blur.cl": "kernel void blur(global real* out) {}\n",
    "cl/alone.cl": "kernel void alone(global int* out) {}\n",
}


def programs(files, name="shade"):
    """Each as its stems, with `_` for a gap."""
    write({**KERNELS, **files})
    found = []
    for program in Session(Options()).programs(os.path.abspath(f"cl/{name}.cl")):
        stems = [os.path.basename(path).partition(".")[0] for path in program.files]
        found.append(
            " ".join("_ " * (at in program.gaps) + stem for at, stem in enumerate([*stems, ""])).strip()
        )
    return found


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('s << Source_types << "\\n" << ocl::KernelSource_shade << std::endl;', ["types shade"]),
        ("s << head() << types_cl_src; s << made(); s << shade_cl_src;", ["_ types _ shade"]),
        ('s = read("cl/types.cl") + read("../cl/shade.cl");', ["types shade"]),
        ('auto a = load("types"); auto b = load("shade"); build(a + b);', ["types shade"]),
        ('s =\n#include "cl/types.cl"\n#include "cl/shade.cl"\n;', ["types shade"]),
        ("s << typesSource; if (debug) s << traceSource; s << shadeSource;", ["types trace shade"]),
        ("s << Sources::types; if (b) s << Sources::blur; else s << Sources::shade;", ["types shade"]),
        ("make({types_src, shade_src}, options);", ["types shade"]),
        ('strcpy(s, ""); strcat(s, types_src); strcat(s, shade_src);', ["types shade"]),
        ("s = types_src + blur_src; build(s); s = types_src + shade_src; build(s);", ["types shade"]),
        ('t = trace_src; replace_all(t, "$N", n); s << types_src << t << shade_src;', ["types _ shade"]),
        ('s = types_src + "#if A\\n" + shade_src + "#else\\n" + blur_src + "#endif";', ["types _ shade _"]),
        ('build(b ? "blur.cl" : "shade.cl");', []),
        ('for (auto name : {"alone.cl", "shade.cl"}) build(name);', []),
        ('copy({"shade.cl", "trace.cl", "types.cl"});', []),
        ("// types_src + shade_src\n n = types + shade;", []),
    ],
)
def test_cpp(body, expected):
    assert programs({"host.cpp": f"void make() {{\n{body}\n}}\n"}) == expected


@pytest.mark.parametrize(
    "text",
    [
        'TYPES = open("cl/types.cl").read()\ndef make():\n    return Program(c, TYPES + open("cl/shade.cl").read())',
        'text = "".join(read(name) for name in ("types.cl", "shade.cl"))',
        'text = ""\nfor name in ["types.cl", "shade.cl"]:\n    text += read(name)',
        'with open("types.cl") as f:\n    text = f.read()\nwith open("shade.cl") as f:\n    text += f.read()',
    ],
)
def test_python(text):
    assert [found.replace("_ ", "").removesuffix(" _") for found in programs({"host.py": text + "\n"})] == [
        "types shade"
    ]


def test_a_header_can_be_joined():
    files = {"cl/sizes.h": "#define N 4\n", "host.py": 'text = read("sizes.h") + read("alone.cl")\n'}
    assert programs(files, "alone") == ["sizes alone"]


def test_what_a_function_returns():
    files = {
        "a.cpp": "string commonSource() { s << Source_types << made(); return s.str(); }",
        "b.cpp": "void make() { text << commonSource() << Source_shade; }",
    }
    assert programs(files) == programs(files, "types") == ["types _ shade"]


def test_each_override_of_a_virtual_function_gives_a_program():
    files = {
        "base.cpp": "void Base::make() { text << Source_types << moreSources(); }",
        "a.cpp": "string A::moreSources() { s << Source_trace << Source_shade; return s.str(); }",
        "b.cpp": "string B::moreSources() { return Source_blur; }",
    }
    assert (programs(files), programs(files, "blur")) == (["types trace shade"], ["types blur"])


def test_a_join_stands_if_no_caller_of_its_function_adds_to_it():
    files = {
        "base.cpp": "string Base::allSources() { s << Source_types << Source_shade; return s.str(); }",
        "base.h": "string allSources();\nstring other = Source_trace;\nvoid f() { add(Source_blur + x); }",
    }
    assert programs(files) == ["types shade"]


def test_a_builders_preamble_goes_before_the_kernels_that_need_it():
    files = {"build.cpp": "void make(string text) { Program p(Source_types + text); p.build(); }"}
    assert (programs(files), programs(files, "alone")) == (["types _ shade"], [])
    assert programs(files, "types") == ["types _ blur", "types _ shade"]


def test_a_preamble_for_another_language_is_left_out():
    shim = "typedef float real;\n#define __kernel __global__\n"
    files = {
        "cl/types.cl": shim,
        "build.cpp": "void make(string text) { Program p(Source_types + text); p.build(); }",
    }
    assert programs(files) == []


def test_a_stated_prelude_wins():
    files = {"host.cpp": "auto s = types_src + shade_src;", "cl-lint.toml": 'prelude = ["cl/trace.cl"]'}
    assert programs(files) == []


def test_an_embedded_header_that_the_builder_puts_first():
    files = {
        "cl/types.cl": "",
        "cl/sizes.hpp": "typedef float real;\n",
        "build.cpp": "void make(char *text) { parts.emplace_back(sizes_hpp, sizes_hpp_len);\n"
        "parts.emplace_back(text); Program(parts).build(); }",
    }
    assert programs(files) == ["sizes _ shade"]


def test_a_fragment_of_any_suffix():
    files = {"cl/types.txt": "typedef float real;\n", "a.py": 'text = read("types.txt") + read("shade.cl")\n'}
    assert programs(files) == ["types shade"]
