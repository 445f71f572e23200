"""How the CPU time and memory of a job grow when it is ten times the size. Start-up is part of each run."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from measure import CL_LINT

Files = dict[str, str]


def guarded_headers(size: int) -> Files:
    header = "#ifndef PART{n}_H\n#define PART{n}_H\n#define TILE_{n} 4\nint part{n}(int x);\n#endif\n"
    kernel = '#include "part{n}.h"\n#if WIDTH > TILE_{n}\nkernel void k{n}(void) {{}}\n#endif\n'
    return {
        name.format(n=n): text.format(n=n)
        for n in range(size)
        for name, text in (("part{n}.h", header), ("k{n}.cl", kernel))
    }


def fixable(size: int) -> Files:
    return {"k.cl": "".join(f"#if MODE == {n}\nint a;\n#endif MODE\n" for n in range(size))}


def checks(size: int) -> Files:
    return {"k.cl": "".join(f'#if M{n} != 0 && M{n} != 1\n#error "bad"\n#endif\n' for n in range(size))}


def definitions(size: int) -> Files:
    return {
        "k.cl": "".join(f"#define M{n + 1} (M{n} + 1)\n#if M{n + 1} > 500\n#endif\n" for n in range(size))
    }


def elif_chain(size: int) -> Files:
    arms = "".join(f"#elif W == {n // 20 + 1} && H == {n % 20 + 1}\nint a;\n" for n in range(size))
    return {"k.cl": f"#if PLAIN\n{arms}#endif\n"}


def hosts(size: int) -> Files:
    """A program of two fragments for every ten host files, each with a slip in an option."""
    host = """void build{n}(Program& program, bool wide) {{
    string options = "-DROWS_ALINED_{k}=" + to_string(rows);
    if (wide) options += " -DWIDE -Dreal=double";
    program.build(Source_types + Source_k{k}, options);
}}
"""
    kernel = "#if ROWS_ALIGNED_{k}\n#endif\nkernel void k{k}(global pair* out) {{}}\n"
    files = {f"src/host{n}.cpp": host.format(n=n, k=n // 10) for n in range(size)}
    files |= {f"cl/k{k}.cl": kernel.format(k=k) for k in range(size // 10)}
    return {"cl/types.cl": "typedef float2 pair;\n", **files}


JOBS: dict[str, tuple[Callable[[int], Files], int, list[str]]] = {
    "kernels with a guarded header": (guarded_headers, 300, ["-j1"]),
    "host files": (hosts, 300, ["-j1"]),
    "findings under --diff": (fixable, 400, ["--diff"]),
    "checks under init": (checks, 20, ["init"]),
    "chained definitions": (definitions, 30, []),
    "arms of one #elif chain": (elif_chain, 40, []),
}


def cost(files: Files, args: list[str]) -> tuple[float, int, str]:
    """The CPU time, the peak memory of the largest process, and the last line of output."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, "utf-8")
        process = subprocess.Popen(
            [*CL_LINT, *args],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"XDG_CACHE_HOME": cache},
        )
        assert process.stdout is not None
        output = process.stdout.read()
        _, process.returncode, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss, output.splitlines()[-1]


def show(names: Iterable[str], rounds: int) -> None:
    for name in names:
        make, size, args = JOBS[name]
        small, large = (min(cost(make(count), args) for _ in range(rounds)) for count in (size, size * 10))
        ratio = large[0] / small[0]
        print(f"{size:,} to {size * 10:,} {name}: {small[0]:.2f} to {large[0]:.2f} s, ratio {ratio:.1f}")
        print(f"  memory ratio {large[1] / small[1]:.1f}; {large[2]}", flush=True)


if __name__ == "__main__":
    show(JOBS, int(sys.argv[1]) if sys.argv[1:] else 3)
