from pathlib import Path

import pytest

from cl_lint.lsp.document import path_of


@pytest.mark.parametrize("host", ["", "localhost", "LocalHost"])
def test_a_local_file_may_name_its_host(host):
    path = Path("a b.cl").absolute()
    assert path_of(path.as_uri().replace("file://", f"file://{host}"), "/root") == str(path)
