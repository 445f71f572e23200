"""From a source that a driver saw to the repository's files, and back."""

import pytest
from mako.template import Template
from support import c_tokens, write

KERNEL = """/* Licence. */
kernel void scale(global T* data, T by) {
    int i = get_global_id(0); // one item each
    data[i] *= by;
}
"""
STRIPPED = "kernel void scale(global T* data, T by) {\nint i = get_global_id(0);\ndata[i] *= by;\n}\n"
COMMON = "#ifndef STEP\n#define STEP 1\n#endif\nint twice(int value) { return 2 * value + STEP - STEP; }\n"
MAKO = """<% half = n // 2 %>
## A comment of Mako's.
kernel void sum(global ${T}* out, global const ${T}* in) {
    ${T} total = ${n // 2};
% for i in range(n):
    ${T} a${i} = in[${i}];
    total += a${i};
% endfor
% if negate:
    total = -total;
% else:
    total = +total;
% endif
    out[0] = total;
}
"""


def parts(entry):
    return [part.get("file") or part["text"] for part in entry["parts"]]


def replayed(cli, line=2):
    run = cli("record", "--show", line)
    assert run.returncode == 0, run.stderr
    return c_tokens(run.stdout)


@pytest.mark.parametrize(
    ("saved", "given"),
    [
        (KERNEL, KERNEL),
        (KERNEL, STRIPPED),
        (KERNEL, " ".join(STRIPPED.split())),
        ("\ufeff" + KERNEL.replace("\n", "\r\n"), STRIPPED),
        (KERNEL.replace("Licence", "Licenc\xe9").encode("latin-1"), STRIPPED),
        (f'R"(\n{KERNEL})"\n', KERNEL),
    ],
)
def test_a_file_is_found_by_its_tokens(record, saved, given):
    write({"src/scale.cl": saved, "src/other.cl": KERNEL.replace("*=", "+=")})
    [entry] = record({"source": given, "options": "-D T=float"})
    assert (entry["kernel"], parts(entry), entry["options"]) == (
        "src/scale.cl",
        ["src/scale.cl"],
        ["-DT=float"],
    )


def test_the_rest_is_text_and_its_defines_are_options(record):
    write({"scale.cl": KERNEL, "common.h": COMMON})
    source = f"#define STEP 4\ntypedef float T; // made\n{COMMON}#define F(x) (x)\n{STRIPPED}void last() {{}}"
    [entry] = record(source)
    assert parts(entry) == ["typedef float T;", "common.h", "scale.cl", "void last() {}"]
    assert entry["options"] == ["-DSTEP=4", "-DF(x)=(x)"]


@pytest.mark.parametrize("made", ["#define value 3", "#ifdef cl_khr_fp64\n#define T double\n#endif"])
def test_a_define_stays_in_place_where_an_option_would_differ(record, made):
    write({"scale.cl": KERNEL, "common.h": COMMON})
    [entry] = record(f"{COMMON}{made}\n{KERNEL}")
    assert parts(entry) == ["common.h", made, "scale.cl"] and "options" not in entry


def test_a_source_with_none_of_the_files_is_only_counted(record, capfd):
    write({"scale.cl": KERNEL})
    assert record("kernel void other(global int* out) { *out = 0; }") == []
    assert "left out 1 build: no file of the repository is in the source" in capfd.readouterr().err


@pytest.mark.parametrize("name", ["sum.cl", "sum.cl.mako", "sum.tmpl"])
@pytest.mark.parametrize("negate", [True, False])
def test_a_template_is_found_and_replayed(record, cli, name, negate):
    write({name: MAKO})
    source = Template(MAKO).render(T="float", n=3, negate=negate)
    [entry] = record(source)
    assert set(parts(entry)) == {name}
    assert replayed(cli) == c_tokens(source)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("total += a${i};", "total -= (${T})a${i};"),
        ("total", "result"),
        ("% endfor", "## Done.\n% endfor"),
        ("out[0] =", "// sum\n*out ="),
    ],
)
def test_an_edit_of_a_template_reaches_every_round_of_a_loop(record, cli, old, new):
    write({"sum.cl": MAKO})
    record(Template(MAKO).render(T="float", n=3, negate=True))
    write({"sum.cl": MAKO.replace(old, new)})
    edited = Template(MAKO.replace(old, new).replace("// sum", ""))
    assert replayed(cli) == c_tokens(edited.render(T="float", n=3, negate=True))


@pytest.mark.parametrize(
    ("old", "new", "cause"), [("range(n)", "range(2 * n)", "statements"), ("[0]", "[${at}]", "new hole")]
)
def test_a_template_whose_markup_changes_no_longer_matches(record, cli, old, new, cause):
    write({"sum.cl": MAKO})
    record(Template(MAKO).render(T="float", n=3, negate=True))
    write({"sum.cl": MAKO.replace(old, new)})
    run = cli("record", "--show", 2)
    assert run.returncode == 2 and cause in run.stderr


def test_words_that_the_host_replaces_are_holes(record, cli):
    text = "kernel void step(global float* out, int count EXTRA) {\nfloat force = 0;\nBODY\nout[count] = force;\n}\n"
    body = "for (int round = 0; round < count; round++) { force += strength * round; }\n"
    write({"step.cl": text, "body.cl": body})
    source = text.replace("EXTRA", ", float strength").replace("BODY", body)
    [entry] = record(source)
    assert (entry["kernel"], parts(entry)) == ("step.cl", ["step.cl", "body.cl", "step.cl"])
    assert entry["parts"][0]["fills"] == {"EXTRA": [", float strength"]}
    assert replayed(cli) == c_tokens(source)


def test_positional_holes_keep_their_order(record, cli):
    text = "kernel void fill(global %s* out) {\n    out[get_global_id(0) %% 2] = (%s)%d;\n}\n"
    write({"fill.cl": text})
    record(source := text % ("float", "int", 7))
    assert replayed(cli) == c_tokens(source)


@pytest.mark.parametrize("is_handed_over", [True, False])
def test_a_header_that_the_host_supplies_is_a_part(record, is_handed_over):
    text = '#include "common.h"\n' + KERNEL
    write({"scale.cl": text, "lib/common.h": COMMON})
    [entry] = record({"source": text, "headers": {"common.h": COMMON}} if is_handed_over else COMMON + KERNEL)
    assert (entry["kernel"], parts(entry)) == ("scale.cl", ["lib/common.h", "scale.cl"])


def test_segments_that_read_the_same_are_told_apart_by_their_order(record):
    same = "total += data[get_global_id(0)] * data[get_global_id(1)] - data[get_global_id(2)];\n"
    text = (
        f"kernel void twice(global float* data) {{\nfloat total = 0;\nFIRST\n{same}SECOND\n{same}THIRD\n}}\n"
    )
    write({"a_twin.cl": text.replace("total = 0", "total = 1"), "twice.cl": text})
    [entry] = record(text.replace("FIRST", "data++;").replace("SECOND", "data--;").replace("THIRD", ""))
    found = [(part["file"], part["segment"]) for part in entry["parts"] if "file" in part]
    assert found == [("twice.cl", number) for number in (1, 2, 3, 4)]
