"""Edit a kernel in the language server: the wait for diagnostics beside `clang -E`, and the memory gained.

Each edit gives a guard a macro that was never seen before, as typing does. Needs Linux.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from measure import CL_LINT, run

EDITS_A_CLANG_RUN = 20


class Server:
    """A running `cl-lint lsp`, with one open kernel."""

    def __init__(self, kernel: Path, flags: list[str]) -> None:
        self._process = subprocess.Popen(
            [*CL_LINT, "lsp", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._uri = kernel.absolute().as_uri()
        self._text = kernel.read_text("utf-8")
        self._send("initialize", {"processId": None, "rootUri": None, "capabilities": {}}, id=1)
        self._receive()
        item = {"uri": self._uri, "languageId": "opencl", "version": 0, "text": self._text}
        self._send("textDocument/didOpen", {"textDocument": item})
        self._receive()

    def edit(self, version: int) -> float:
        """The seconds from an edit to its diagnostics."""
        text = f"{self._text}\n#if TYPED_{version} != 0 || TYPED_{version} != 1\n#endif\n"
        change = {"textDocument": {"uri": self._uri, "version": version}, "contentChanges": [{"text": text}]}
        start = time.perf_counter()
        self._send("textDocument/didChange", change)
        while (published := self._receive().get("params", {})).get("version") != version:
            pass
        seconds = time.perf_counter() - start
        assert any(f"TYPED_{version}" in found["message"] for found in published["diagnostics"])
        return seconds

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024

    def stop(self) -> None:
        self._send("shutdown", None, id=2)
        self._send("exit", None)
        self._process.communicate()

    def _send(self, method: str, params: object, **more: int) -> None:
        assert self._process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self) -> Any:
        assert self._process.stdout
        length = int(self._process.stdout.readline().split(b":")[1])
        while self._process.stdout.readline().strip():
            pass
        return json.loads(self._process.stdout.read(length))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags, such as -I, go to both tools.")
    parser.add_argument("kernel", type=Path)
    parser.add_argument("--edits", type=int, default=2000)
    args, flags = parser.parse_known_args()
    if not shutil.which("clang"):
        parser.error("clang is not installed")
    server = Server(args.kernel, flags)
    opened = server.peak_megabytes()
    waits, clang = [], []
    for version in range(1, args.edits + 1):
        waits.append(server.edit(version))
        # The two take turns, so that a slow spell of the machine falls on both alike.
        if version % EDITS_A_CLANG_RUN == 1:
            clang.append(run(["clang", "-x", "cl", "-E", *flags, str(args.kernel)]).seconds)
    gained = server.peak_megabytes() - opened
    server.stop()
    wait, baseline = statistics.median(waits), statistics.median(clang)
    print(
        f"an edit takes {wait * 1000:.1f} ms, clang -E {baseline * 1000:.1f} ms (ratio {wait / baseline:.2f})"
    )
    print(f"{opened:.1f} MB with the kernel open; {args.edits:,} edits add {gained:.1f} MB")


if __name__ == "__main__":
    main()
