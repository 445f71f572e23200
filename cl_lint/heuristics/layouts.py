"""Words that give the order of a tensor's axes, such as NHWC: which are orders, and which are slips."""

import re

_TENSOR = re.compile(r"[NCDHWOIGBKMFT]+")
_OTHER_ORDERS = re.compile(r"[RGBA]+|[BFOIGXYZW]+|[MNK]+|[NCDHWOIG]+")
_DOUBLED = re.compile(r"(.)\1")
_SPATIAL = re.compile(r"[DHW]+")


def is_image_layout(word: str) -> bool:
    """Whether a word is an order with a height, a width and more: NCHW, NDHWC, OHWI."""
    return len(word) > 3 and "HW" in word and is_layout(word)


def is_layout(word: str) -> bool:
    """Whether a tensor might be stored so: no axis twice running, and depth, height and width together."""
    if not _TENSOR.fullmatch(word) or _DOUBLED.search(word):
        return False
    runs = _SPATIAL.findall(word)
    # Libraries that list the fastest axis first have the batch last, as in WHCN.
    return len(runs) == 1 and (runs[0] in "DHW" or (runs[0] in "WHD" and word[0] != "N"))


def are_orders(first: str, second: str) -> bool:
    """Whether both are just letters of axes in a row: RGBA and RGB, BFYX and BFZYX, MNK and MKN."""
    if "YX" in second and _DOUBLED.search(first):
        return False
    return all(_OTHER_ORDERS.fullmatch(word) for word in (first, second))
