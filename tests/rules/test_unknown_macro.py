from support import brief, lines, lint


def test_names_that_a_host_builds_from_parts():
    files = {
        "cl-lint.toml": 'host-sources = ["host"]\n',
        "host/a.cpp": 'f("-DUSE_" + kind); printf("-D%s_DT_F16", p); g("PAD", 2); h(upper("stride"), "H");',
    }
    source = lines("#if USE_ANY || SRC_DT_F16 || PAD2 || STRIDE_H / #elif GONE / #endif")
    assert brief(lint(source, files)) == ["unknown-macro:2"]
