"""Each device's flags make clang agree with what the device says of itself."""

import re
import subprocess

import pytest
from support import needs

from cl_lint.devices import features, optional, profiles
from cl_lint.drivers.imitation import WHOLE_HEADER, Imitation

BUILT_IN = {name: profiles.built_in(name) for name in profiles.BUILT_IN}
CLANGS = [pytest.param(name, marks=needs(name)) for name in ("clang", "clang-19")]


def clang(name, *flags, text=""):
    command = [name, "-x", "cl", *flags, "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def macros(name, *flags, text=""):
    run = clang(name, "-E", "-dM", *flags, text=text)
    assert (run.returncode, run.stderr) == (0, "")
    return dict(re.findall(r"#define (\w+) (.*)", run.stdout))


def under(name, version):
    return BUILT_IN[name].given([f"-cl-std=CL{version // 100}.{version // 10 % 10}"])


@pytest.mark.parametrize("compiler", CLANGS)
@pytest.mark.parametrize("name", BUILT_IN)
def test_clang_has_the_macros_that_the_device_decides(compiler, name):
    for standard in BUILT_IN[name].dialects:
        device = BUILT_IN[name].given([f"-cl-std={standard}"])
        imitation = Imitation(device)
        found = macros(compiler, *imitation.flags(()), text=imitation.preamble(device.dialect.macros))
        decided = {key: text for key, text in found.items() if device.decides(key)}
        assert decided == {key: str(value) for key, value in device.macros.items()}, standard


def test_a_version_that_the_device_lacks_is_not_asked_of_it():
    assert [under("amd", version).version for version in (110, 200, 300)] == [110, 200, 120]
    assert BUILT_IN["amd"].given(["-cl-std=CL1.1", "-DX", "-cl-std=cl2.0"]).version == 200


def test_what_varies_among_a_vendors_models_is_left_open():
    names = ["__gfx908__", "cl_amd_printf", "__NV_CL_C_VERSION", "cl_intel_subgroups", "FP_FAST_FMA", "TILE"]
    assert [name for name in names if BUILT_IN["amd"].decides(name)] == names[2:4]
    assert [name for name in names if BUILT_IN["nvidia"].decides(name)] == names[:5]


@pytest.mark.parametrize(
    ("name", "extension", "is_decided"),
    [
        ("amd", "cl_khr_image2d_from_buffer", False),
        ("amd", "cl_khr_subgroup_ballot", False),
        ("intel", "cl_khr_extended_bit_ops", False),
        ("intel", "cl_khr_of_next_year", False),
        ("intel", "cl_nv_of_next_year", True),
        ("cl1.2", "cl_khr_image2d_from_buffer", False),
        ("cl1.2", "cl_khr_subgroups", True),
        ("cl1.2-minimal", "cl_khr_image2d_from_buffer", True),
    ],
)
def test_an_extension_is_absent_only_if_that_is_known(name, extension, is_decided):
    assert extension not in BUILT_IN[name].macros
    assert BUILT_IN[name].decides(extension) == is_decided


@pytest.mark.parametrize(
    ("name", "built_in", "answer"),
    [
        ("nvidia", "intel_sub_group_block_read", False),
        ("nvidia", "work_group_reduce_add", True),
        ("intel", "intel_sub_group_block_read", True),
        ("intel", "intel_sub_group_2d_block_read_8b_32r16x1c", None),
        ("intel", "ctz", True),
        ("amd", "bit_reverse", None),
        ("intel", "sub_group_reduce_add", True),
        ("intel", "__builtin_amdgcn_readlane", False),
        ("cl3.0", "work_group_reduce_mul", True),
        ("cl3.0", "work_group_reduce_mull", None),
        ("cl3.0-minimal", "work_group_reduce_add", False),
        ("cl3.0-minimal", "atomic_load", False),
        ("cl3.0-minimal", "atomic_load_explicit", True),
        ("cl1.2", "ctz", False),
        ("amd", "to_global", False),
        ("cl1.2-minimal", "__builtin_expect", None),
    ],
)
def test_built_ins(name, built_in, answer):
    assert BUILT_IN[name].has(built_in) is answer


@needs("clang-19")
def test_each_optional_built_in_of_clangs_header_is_known_and_on_the_fullest_device():
    def declared(device):
        text = clang("clang-19", "-E", *WHOLE_HEADER, *Imitation(device).flags(()))
        return set(re.findall(r"\b([a-z]\w+)\(", text.stdout))

    full, least = declared(BUILT_IN["cl3.0"]), declared(BUILT_IN["cl1.2-minimal"])
    of_types = re.compile(r"double|half|image|atom_")
    added = {name for name in full - least if not of_types.search(name)}
    assert len(added) > 100
    assert [name for name in sorted(added) if not BUILT_IN["cl3.0"].has(name)] == []
    assert [name for name in least if optional.needs(name)] == []


@pytest.mark.parametrize("compiler", CLANGS)
def test_each_feature_of_3_0_goes_with_its_dependents_and_no_others(compiler):
    start = ("--target=spir64", "-cl-std=CL3.0")
    before = macros(compiler, *start)
    had = set(filter(features.OPTIONAL.match, before)) - {"__opencl_c_named_address_space_builtins"}
    for name in sorted(had & (features.OF_3_0 | {"cl_khr_subgroup_ballot", "cl_khr_fp16"})):
        after = macros(compiler, *start, *features.switched_off({name: False}, before))
        lost = {each for each in had - after.keys() if not each.startswith("__opencl_c_ext_fp")}
        assert lost == features.with_dependents([name]) & had


def test_a_feature_stays_if_a_wanted_one_needs_it():
    predefined = features.OF_3_0 | {"cl_khr_fp64"}
    wanted = {"__opencl_c_generic_address_space": False, "__opencl_c_pipes": True, "TILE": False}
    assert features.switched_off(wanted, predefined) == ()
    assert features.switched_off({"cl_khr_fp64": False, "cl_amd_fp64": True}, predefined) == ()
