"""The docs' set-up, in a real editor."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support import ROOT, needs, write

DRIVER = """
local function findings()
  return vim.tbl_filter(function(found) return found.code end, vim.diagnostic.get(0))
end
assert(vim.wait(60000, function() return #findings() > 0 end), "no finding came")
local found = findings()[1]
io.write(("%s %d:%d %s"):format(vim.bo.filetype, found.lnum + 1, found.col + 1, found.code))

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("&&") end })
assert(vim.wait(60000, function() return vim.bo.modified and #findings() == 0 end), "the finding stayed")
vim.cmd.write()
"""


@needs("nvim")
def test_neovim_shows_the_finding_and_applies_its_fix(tmp_path):
    (set_up,) = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text("utf-8"), re.DOTALL)
    kernel = (
        (ROOT / "examples/normalize.cl").read_text("utf-8").replace("#if (CH", "#if /* \xe9\U0001f600 */ (CH")
    )
    write({"init.lua": set_up, "driver.lua": DRIVER, "my kernels/normalize.cl": kernel})
    shutil.copy(ROOT / "examples/real.h", "my kernels")
    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    run = subprocess.run(
        [
            "nvim",
            "--headless",
            "-u",
            "init.lua",
            "my kernels/normalize.cl",
            "-c",
            "luafile driver.lua",
            "-c",
            "qall!",
        ],
        env={**os.environ, **homes, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=180,
        check=False,
    )
    assert run.stdout == "opencl 16:18 always-true-guard", run.stderr
    assert "the finding stayed" not in run.stderr
    assert Path("my kernels/normalize.cl").read_text("utf-8") == kernel.replace("||", "&&")
