"""How much memory a long-lived process gains from 1,000 `lint_text` calls with fresh names. Needs POSIX."""

from measure import own_megabytes

from cl_lint import lint_text

KERNEL = """#define CAT(a, b) a##b
#ifndef TILE_{n}
#define TILE_{n} 4
#endif
#if MODE_{n} != 0 || MODE_{n} != 1
#error "bad mode"
#endif
kernel void k{n}(global int* out) {{
#if CAT(WIDTH_, {n}) % TILE_{n} == 3 && HEIGHT_{n} > 2
    out[0] = (1;
#elif VARIANT_{n} == 2 || defined(FAST_PATH_{n})
    out[0] = count_{n};
#endif
}}
"""


def peak_after(numbers: range) -> float:
    for n in numbers:
        assert lint_text(KERNEL.format(n=n)).findings
    return own_megabytes()


def main() -> None:
    warm, after = peak_after(range(100)), peak_after(range(100, 1100))
    print(f"{warm:.1f} MB after 100 calls; 1,000 more add {after - warm:.1f} MB (ratio {after / warm:.2f})")


if __name__ == "__main__":
    main()
