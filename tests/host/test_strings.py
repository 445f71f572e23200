import os

import pytest
from support import write

from cl_lint import Options
from cl_lint.run.session import Session


def supplies(host, name):
    write({"host.cpp": host, "k.cl": "", "cl-lint.toml": 'host-sources = ["host.cpp"]'})
    session = Session(Options())
    return session.analyse(session.outline(os.path.abspath("k.cl"))).host.evidence(name) is not None


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ('s += " -DSRC" + to_string(i) + "_STRIDE=" + n;', "SRC0_STRIDE"),
        ('s << " -D" << tensor\n  << "_W=" << w;', "DST_W"),
        ('s = "-DTILE_"\n    "SIZE=4";', "TILE_SIZE"),
        ('s.append("-DOP").append(name);', "OPADD"),
        ('define(format("%s_D%d", tensor, axis), n);', "SRC_D3"),
        ('options.append(f"-DWITH_{name}=1")', "WITH_BIAS"),
        ('const char* prefix = "USE_";', "USE_FAST"),
        ('const char* suffix = "_SIZE";', "TILE_SIZE"),
        ('define(to_upper("use_" + name));', "USE_FAST"),
    ],
)
def test_names_that_one_expression_builds(host, name):
    assert supplies(host, name)


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ('s << " -b " << 1 << " -a " << 2 << " -n " << 3;', "BANANA"),
        ('f("B", "A", "N");', "BANANA"),
        ('f("WITH"); g("BIAS");', "WITH_BIAS"),
        ('f("WITH")\ng("BIAS")\n', "WITH_BIAS"),
        ('f("BIAS", "WITH");', "WITH_BIAS"),
        ('key << "M" << m << "N";', "MAIN"),
        ('path = "conv_" + name;', "CONV_MAGIC"),
        ('log("no USE_ option is set");', "USE_FAST"),
        ('s += " -D" + name + "_" + value;', "ANY_NAME"),
        ('define(format("%s_D%d", tensor, axis), n);', "SRC_DEPTH"),
        ('s += " -DSRC" + to_string(i) + "_STRIDE=";', "DST0_STRIDE"),
    ],
)
def test_names_that_nothing_builds(host, name):
    assert not supplies(host, name)
