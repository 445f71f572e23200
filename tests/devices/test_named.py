"""Devices by name, and from the output of `clinfo --json`."""

import json
import re

import pytest
from support import write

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
    assert device.flags == read(clinfo([card()]))[0].flags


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
    assert (device.version, device.versions) == (default, versions)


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
    assert "-Dcl_ok_one=1" in device.flags
    plain = read(clinfo([card(extensions="cl_ok_one")]))[0]
    assert device.flags == plain.flags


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
