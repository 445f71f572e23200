"""The name rules on generated kernels, against clang. It takes a tenth of `--generated`."""

import re
import subprocess
from collections import Counter
from itertools import product

from support import lint, needs

from differential.name_generator import DOMAINS, generate

RULES = ["undeclared-name", "maybe-undeclared", "argument-count"]
PERMUTE = [
    f"{name}={','.join(map(str, values)).replace('None', 'undefined')}" for name, values in DOMAINS.items()
]


def clang_errors(options):
    flags = ["-fsyntax-only", "-fno-spell-checking", "-ferror-limit=0", "-w"]
    said = subprocess.run(["clang", *flags, *options, "kernel.cl"], capture_output=True, text=True).stderr
    return [(int(line), text) for line, text in re.findall(r"^kernel.cl:(\d+):\d+: error: (.*)", said, re.M)]


def confirm(finding):
    # Clang 14 complains of an undeclared function at its first call alone.
    errors = [
        text
        for line, text in clang_errors(finding.witness)
        if line == finding.line or (line < finding.line and "function 'PICK'" in text)
    ]
    name = re.search(r"`(\w+)`", finding.message)[1]
    wanted = "too (few|many) arguments" if finding.rule == "argument-count" else f"'{name}'"
    assert any(re.search(wanted, text) for text in errors), (finding, errors)


def check_all_compile():
    for row in product(*DOMAINS.values()):
        options = [f"-D{name}={value}" for name, value in zip(DOMAINS, row, strict=True) if value is not None]
        assert clang_errors(options) == [], options


@needs("clang")
def test_clang_confirms_each_finding_and_accepts_what_has_none(request):
    seen = Counter()
    first = request.config.getoption("--first-seed")
    count = request.config.getoption("--generated") // 10
    for seed in range(first, first + count):
        source = generate(seed)
        try:
            free, declared = (lint(source, select=RULES, permute=permute) for permute in ([], PERMUTE))
            for finding in [*free, *declared]:
                confirm(finding)
                seen[finding.rule] += 1
            if not declared and not declared.unchecked:
                check_all_compile()
                seen["clean"] += 1
        except AssertionError as error:
            listing = "\n".join(f"{number:3} {line}" for number, line in enumerate(source.splitlines(), 1))
            raise AssertionError(f"seed {seed}\n{listing}\n{error}") from None
    print(f"{count} files: {dict(seen)}")
    assert count < 30 or all(seen[kind] for kind in [*RULES, "clean"])
