"""Devices by name, and from the output of `clinfo --json`."""

import json
import re

import pytest
from support import write

from cl_lint.devices import profiles
from cl_lint.devices.named import named_devices
from cl_lint.errors import ClLintError
from cl_lint.source.files import Files


def card(name="Card", version="OpenCL 1.2 x", language="OpenCL C 1.2 ", extensions="cl_khr_fp64", **more):
    keys = {"NAME": name, "VERSION": version, "OPENCL_C_VERSION": language, "EXTENSIONS": extensions, **more}
    return {f"CL_DEVICE_{key}": value for key, value in keys.items()}


def clinfo(*platforms):
    return json.dumps({"platforms": [], "devices": [{"online": list(cards)} for cards in platforms]})


def read(content):
    write({"d.json": content})
    return named_devices(["d.json"], "", Files())


def test_a_file_gives_all_its_devices_each_once():
    devices = read(clinfo([card(), card(), card("Other")], [], [card(extensions="cl_khr_fp16")]))
    assert [device.name for device in devices] == ["Card", "Other", "Card (2)"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_file_as_shells_save_it(encoding):
    text = clinfo([card("Carte ®")]).replace("\\u00ae", "®").replace(", ", ",\r\n")
    [device] = read(text.encode(encoding))
    assert device.dialects == read(clinfo([card()]))[0].dialects


@pytest.mark.parametrize(
    ("version", "language", "default", "versions"),
    [
        ("OpenCL 1.1 Mesa 18.3", "OpenCL C 1.1 ", 110, {100, 110}),
        ("OpenCL 2.1 AMD-APP", "OpenCL C 2.0 ", 120, {100, 110, 120, 200}),
        ("OpenCL 3.0 CUDA", "OpenCL C 1.2 ", 120, {100, 110, 120, 300}),
        ("OpenCL 3.0 PoCL HSTR: cpu", "OpenCL C 1.2 PoCL", 300, {100, 110, 120, 300}),
    ],
)
def test_versions(version, language, default, versions):
    [device] = read(clinfo([card(version=version, language=language)]))
    assert device.version == default
    assert {device.given([f"-cl-std={each}"]).version for each in device.dialects} == versions


def test_features_that_clang_would_refuse_together_are_made_whole():
    listed = {"__opencl_c_pipes": {}, "__opencl_c_images": {}}
    [device] = read(clinfo([card(version="OpenCL 3.0", OPENCL_C_FEATURES=listed)]))
    macros = device.given(["-cl-std=CL3.0"]).macros
    assert {"__opencl_c_fp64", "__IMAGE_SUPPORT__"} <= macros.keys()
    assert "__opencl_c_pipes" not in macros


def test_an_amd_card_decides_its_model():
    [device] = read(clinfo([card("gfx90a:sramecc+:xnack-", extensions="cl_amd_media_ops")]))
    assert (device.macros["__gfx90a__"], device.macros["__AMDGCN__"]) == (1, 1)
    assert device.decides("__gfx908__")


def test_its_text_is_never_an_option():
    odd = "-fplugin=x.so cl_a,-all cl_b=1 @file cl_khr_é cl_ok_one"
    [device] = read(clinfo([card("-o x", "OpenCL 1.2 -o x", extensions=odd)]))
    assert "cl_ok_one" in device.macros
    plain = read(clinfo([card(extensions="cl_ok_one")]))[0]
    assert device.dialects == plain.dialects


@pytest.mark.parametrize(
    "content",
    ["", "Number of platforms 1", "[]", "{}", '{"devices": 1}', '{"devices": [1]}', "[" * 100_000, clinfo()]
    + [clinfo([card(**change)]) for change in ({"name": 1}, {"version": "new"}, {"extensions": None})],
    ids=lambda content: content[:20],
)
def test_another_file_gets_the_way_to_make_one(content):
    with pytest.raises(ClLintError, match=r"^d\.json: .*`clinfo --json > device\.json`"):
        read(content)


@pytest.mark.parametrize(
    ("word", "message"),
    [("NVidia", "did you mean nvidia?"), ("cl12", "did you mean cl1.2?"), ("a.json", "a.json: no such file")],
)
def test_an_unknown_name(word, message):
    with pytest.raises(ClLintError, match=re.escape(message)):
        named_devices([word], "", Files())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"online": [', '"online": [ , '),
        ('"devices": [', '"devices": [ ,, '),
        ('"CL_DEVICE_NAME"', '"CL_DEVICE_P2P_DEVICES_AMD" : 0x55d1c0, "CL_DEVICE_NAME"'),
        ('"CL_DEVICE_NAME"', '"CL_DEVICE_P2P_DEVICES_AMD" : 0x55d1c0 0x55d1c8, "CL_DEVICE_NAME"'),
    ],
)
def test_what_clinfo_prints_that_is_no_json(before, after):
    clean = clinfo([card('Card [, "0x1"]')])
    assert read(clean.replace(before, after)) == read(clean)


def test_a_known_vendors_card_starts_from_its_measured_profile():
    listed = " ".join(profiles.measured("nvidia")["extensions"]).replace("cl_khr_fp64", "cl_khr_new")
    [device] = read(clinfo([card(version="OpenCL 3.0 CUDA", extensions=listed)]))
    assert (device.name, device.version, device.has("work_group_reduce_add")) == ("Card", 300, True)
    assert {"__NV_CL_C_VERSION", "cl_khr_new"} <= device.macros.keys()
    assert "__opencl_c_generic_address_space" in device.features
    assert not {"cl_khr_fp64", "__opencl_c_fp64"} & device.features
    [older] = read(clinfo([card(version="OpenCL 1.2 CUDA", extensions=listed)]))
    assert (older.version, older.macros["__OPENCL_VERSION__"]) == (120, 120)
    assert "__opencl_c_generic_address_space" not in older.features


PROFILE = {
    "cl-lint-profile": 1,
    "name": "Card",
    "driver": "1.0",
    "extensions": ["cl_khr_fp64"],
    "limits": {},
    "options": {"-O3": False},
    "default": {
        "macros": {"__OPENCL_C_VERSION__": "120", "cl_khr_fp64": "1"},
        "built-ins": {},
        "features": {},
    },
    "standards": {"CL2.0": {"macros": {"__OPENCL_C_VERSION__": "200", "cl_khr_fp64": None}}},
}


def test_a_profile_of_version_1():
    [device] = read(json.dumps([PROFILE]))
    assert (device.macros, device.options) == (
        {"__OPENCL_C_VERSION__": 120, "cl_khr_fp64": 1},
        {"-O3": False},
    )
    assert device.given(["-cl-std=CL2.0"]).macros == {"__OPENCL_C_VERSION__": 200}
    assert device.driver is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cl-lint-profile": 2}, "needs a newer cl-lint"),
        ({"default": {}}, "neither a profile"),
        ({"standards": {"CL2.0": {"macros": {"A": 1}}}}, "neither a profile"),
        ({"standards": {"CL2.0": {"macros": {"cl_khr_a -o x": "1"}}}}, "neither a profile"),
        ({"standards": {"CL2.0": {"features": {"cl_khr_a,-all": True}}}}, "neither a profile"),
        ({"standards": {"-o": {}}}, "neither a profile"),
    ],
)
def test_a_profile_that_cannot_be_read(change, message):
    with pytest.raises(ClLintError, match=f"^d.json: .*{message}"):
        read(json.dumps([PROFILE | change]))


@pytest.mark.parametrize("word", ["local", "ocloc:tgllp"])
def test_a_settings_file_cannot_choose_a_real_compiler(word, cli):
    write({"k.cl": "", "cl-lint.toml": f'devices = ["{word}"]'})
    run = cli("k.cl")
    assert (run.returncode, "only --device may ask for" in run.stderr) == (2, True)
