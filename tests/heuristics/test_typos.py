import pytest

from cl_lint.heuristics.typos import is_typo


@pytest.mark.parametrize(
    "pair",
    [
        "ITH_SUM WITH_SUM",
        "N_OUTPUTSS N_OUTPUTS",
        "UES_DPP USE_DPP",
        "WITHBIAS WITH_BIAS",
        "USE_PF16 USE_FP16",
        "cl_kh_fp16 cl_khr_fp16",
        "CL_VERSION_2_O CL_VERSION_2_0",
        "USE_FP_MIX USE_FPMIX",
        "WWITH_SUM WITH_SUM",
        "USE_ERGE USE_MERGE",
        "IS_SEPERATE IS_SEPARATE",
        "__MY_DEVICE_ __MY_DEVICE__",
        "_cplusplus __cplusplus",
        "tileWidht tileWidth",
        "useBoder useBorder",
    ],
)
def test_slips(pair):
    assert is_typo(*pair.split())


@pytest.mark.parametrize(
    "pair",
    [
        "USE_BFP16 USE_FP16",
        "DT_HF8 DT_BF8",
        "IS_FWD IS_BWD",
        "STRIDEX STRIDEY",
        "USE_TRANSA USE_TRANSB",
        "ROUTINE_HBMV ROUTINE_HPMV",
        "HBMV_ONLY GBMV_ONLY",
        "USE_PRELU USE_RELU",
        "WITH_SIN WITH_SINH",
        "IS_UCHAR IS_CHAR",
        "_FLOAT_T FLOAT_T",
        "LAYOUT_NHWC LAYOUT_NDHWC",
        "LAYOUT_NCHW LAYOUT_NCDHW",
        "LAYOUT_NCHW LAYOUT_NCW",
        "FORMAT_RGBA FORMAT_RGB",
        "WEI_OIHW WEI_IOHW",
        "WEI_GOIHW WEI_OIHW",
        "LAYOUT_BFYX LAYOUT_BFZYX",
        "wlevel level",
        "llevel level",
        "CCOUNT COUNT",
        "__BYTE_ORDER _BYTE_ORDER",
        "castToDT castToWT",
        "sumST sumT",
        "OUT_16A16B OUT_16C16B",
        "TILEASIZE TILEBSIZE",
    ],
)
def test_families(pair):
    assert not is_typo(*pair.split())
    assert not is_typo(*reversed(pair.split()))


@pytest.mark.parametrize("word", ["NHCW", "NHWCC", "NWHC", "HNWC", "NHHWC", "nhcw"])
def test_slips_in_a_layout(word):
    assert is_typo(f"LAYOUT_{word}", "LAYOUT_nhwc" if word.islower() else "LAYOUT_NHWC")


@pytest.mark.parametrize(
    "pair", ["NWC NHWC", "BHWC NHWC", "NHWK NHWC", "NCHWC NCHW", "NCHWX NCHW", "CNHW NCHW", "WHCN HWCN"]
)
def test_other_layouts(pair):
    assert not is_typo(*(f"LAYOUT_{word}" for word in pair.split()))
