import os
from types import SimpleNamespace

import pytest
from support import brief, write

from cl_lint import Options
from cl_lint.errors import UnreadableError
from cl_lint.run.batch import check_paths
from cl_lint.run.session import Session
from cl_lint.source.files import Files
from cl_lint.source.paths import identity

at = os.path.realpath


def blob(data):
    return SimpleNamespace(is_link=False, read=lambda: data)


def test_stored_content_stands_in_for_the_disk():
    write({"k/same.cl": "same", "k/edited.cl": "new", "k/added.cl": ""})
    files = Files(
        stored={at("k/edited.cl"): blob(b"old"), at("k/added.cl"): None, at("k/d/gone.h"): blob(b"gone")}
    )
    names = ["d/gone.h", "edited.cl", "same.cl"]
    assert [files.text(at(f"k/{name}")) for name in names] == ["gone", "old", "same"]
    assert files.tree(at("k")).files == [at(f"k/{name}") for name in names]
    assert files.entries(at("k")) == ["d", "edited.cl", "same.cl"]
    assert (files.is_folder(at("k/d")), files.exists(at("k/added.cl"))) == (True, False)
    with pytest.raises(UnreadableError, match="no such file"):
        files.read(at("k/added.cl"))


def test_a_check_reads_kernels_headers_and_settings_through_it():
    write({"cl-lint.toml": "not TOML"})
    stored = {
        at("cl-lint.toml"): blob(b'include-dirs = ["inc"]'),
        at("k.cl"): blob(b"#include <h.h>\n#define N 2\n"),
        at("inc/h.h"): blob(b"#define N 1\n"),
    }
    assert brief(check_paths(["."], Session(Options(), files=Files(stored=stored)), 1)) == [
        "macro-redefined:2"
    ]


def test_an_unsaved_text_is_read_without_its_mark():
    files = Files({identity("new.h"): "\ufeffint a;"})
    assert (files.is_file(at("new.h")), files.text(at("new.h"))) == (True, "int a;")


def test_it_records_what_was_looked_for_in_vain():
    write({"k.cl": '#include "h.h"\n', "inc/h.h": ""})
    session = Session(Options(include_dirs="inc"))
    check_paths(["k.cl"], session, 1)
    assert set(map(os.path.abspath, ["k.cl", "h.h", "inc/h.h", "cl-lint.toml"])) <= session.files.consulted


def test_a_walk_can_be_bounded():
    write({"a/1.cl": "", "b/2.cl": "", "c/3.cl": ""})
    assert Files().tree(at("."), most=3).files == [at("a/1.cl"), at("b/2.cl")]
