from support import brief, lines, lint


def test_a_copied_header_that_kept_its_guard():
    text = lines("#ifndef SUMS_H / #define SUMS_H / int a; / #endif")
    assert brief(lint(text, {"other.h": text})) == []
    assert brief(lint(text, {"sums.h": text})) == ["duplicate-include-guard:1"]
