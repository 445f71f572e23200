"""Every finding, witness and covering build on generated files, against gcc. Run more with `--generated 10000`."""

import shlex
from collections import Counter
from itertools import product

import pytest
from support import lint, needs, write

from differential.generator import INPUTS, generate
from differential.oracle import run_gcc

PROVED = (
    "always-true-guard",
    "always-false-guard",
    "dead-branch",
    "invalid-guard",
    "division-by-zero",
    "macro-redefined",
    "unavoidable-error",
    "unbalanced-brackets",
)
FAILURES = {
    "macro-redefined": ["redefined"],
    "division-by-zero": ["divides", "invalid"],
    "invalid-guard": ["divides", "invalid"],
}


@needs("gcc")
def test_generated_files(request, cli):
    seen = Counter()
    first = request.config.getoption("--first-seed")
    count = request.config.getoption("--generated")
    for seed in range(first, first + count):
        kernel = generate(seed, wide=seed % 3 > 0)
        try:
            seen += compare(kernel, cli)
        except AssertionError as error:
            listing = "\n".join(f"{number:3} {line}" for number, line in enumerate(kernel.lines, 1))
            declared = {name: kernel.domains[name] for name in kernel.declared}
            raise AssertionError(
                f"seed {seed}, {declared}\n{listing}\n{kernel.header} {kernel.more_headers}\n{error}"
            ) from None
    print(f"{count} files: {dict(seen)}")
    assert count < 300 or all(seen[rule] for rule in PROVED)


@needs("gcc")
@pytest.mark.long
def test_constant_parts_of_generated_guards():
    """Put in its guard's place, a reported part has the stated value in every build."""
    checked = 0
    for seed in range(400):
        kernel = generate(seed)
        header = {"header.h": "\n".join(kernel.header)}
        for finding in lint("\n".join(kernel.lines) + "\n", header, select=["constant-operand"]):
            rows = list(kernel.lines)
            guard = rows[finding.line - 1]
            rows[finding.line - 1] = (
                f"{guard.split()[0]} {guard[finding.column - 1 : finding.end_column - 1]}"
            )
            write({"kernel.cl": "\n".join(rows) + "\n"})
            builds = run_gcc(
                [dict(zip(INPUTS, row, strict=True)) for row in product([None, -1, 0, 1, 2, 3], repeat=3)]
            )
            branch = branch_at(kernel, finding.line)
            values = {
                finding.line in build.taken for build in builds if build.evaluable and build.reaches(branch)
            }
            assert values <= {"always true" in finding.message}, (seed, finding)
            checked += bool(values)
    assert checked >= 5


def compare(kernel, cli):
    permute = [
        f"{name}={','.join('undefined' if value is None else str(value) for value in kernel.domains[name])}"
        for name in kernel.declared
    ]
    files = kernel.files()
    report = lint(files.pop("kernel.cl"), files, permute=permute, select=PROVED)
    shown = [finding for finding in report if finding.witness is not None]
    permutations = [dict(zip(INPUTS, values, strict=True)) for values in product(*kernel.domains.values())]
    cover = cli("permutations", "--cover", "kernel.cl", *(f"--permute={text}" for text in permute))
    assert cover.returncode in (0, 1), cover.stderr
    options = [*(finding.witness for finding in shown), *map(shlex.split, cover.stdout.splitlines())]
    builds = run_gcc(permutations + [values_of(build) for build in options], kernel)
    builds, chosen = builds[: len(permutations)], builds[len(permutations) :]
    witnessed, covering = chosen[: len(shown)], chosen[len(shown) :]
    for build in covering:
        assert build.evaluable and not build.errors, build
    for finding in report:
        check_proof(kernel, finding, builds)
    for finding, build in zip(shown, witnessed, strict=True):
        check_witness(kernel, finding, build, builds)
    if len(kernel.declared) == len(INPUTS) and not report.unchecked and not kernel.wide:
        check_nothing_missed(kernel, report, builds)
    return Counter(finding.rule for finding in report) + Counter(
        unchecked=len(report.unchecked), witnesses=len(shown), covering=len(covering)
    )


def values_of(options):
    pairs = (option.removeprefix("-D").partition("=") for option in options)
    return {name: int(text) if text.lstrip("-").isdigit() else text for name, _, text in pairs}


def places_of(finding):
    return {(place.path, place.line) for place in (finding, *finding.related)}


def branch_at(kernel, line):
    return next(branch for branch in kernel.branches if branch.line == line)


def check_proof(kernel, finding, builds):
    sound = [build for build in builds if build.evaluable]
    if finding.rule == "always-true-guard":
        branch = branch_at(kernel, finding.line)
        assert all(finding.line in build.taken for build in sound if build.reaches(branch)), finding
    elif finding.rule == "always-false-guard":
        assert not any(finding.line in build.taken for build in sound), finding
    elif finding.rule == "dead-branch":
        assert not any(finding.line in build.taken for build in sound if not build.errors), finding
    elif finding.rule == "unavoidable-error" and finding.message.startswith("every"):
        assert all(finding.line in build.errors for build in sound), finding
    else:
        assert finding.witness is not None, finding


def check_witness(kernel, finding, build, builds):
    assert all(
        build.values[name] in kernel.domains[name] for name in kernel.declared if name in build.values
    ), finding
    # After a guard that fails, gcc goes on as it sees fit, so only the first failure can be trusted.
    if finding.rule == "unbalanced-brackets":
        assert not build.paired or not build.evaluable, finding
    elif (
        finding.rule in FAILURES
        and any(
            (kind, *place) in build.places for kind in FAILURES[finding.rule] for place in places_of(finding)
        )
    ) or (not build.evaluable and fails_before(build, finding)):
        return
    elif finding.rule == "unavoidable-error":
        assert finding.line in build.errors, finding
        matching = [
            other for other in builds if other.evaluable and build.values.items() <= other.values.items()
        ]
        unset = [
            name for name in kernel.declared if name not in build.values and None in kernel.domains[name]
        ]
        assert all(
            finding.line in other.errors for other in matching if all(other.values[n] is None for n in unset)
        ), finding
    else:
        assert finding.rule not in FAILURES, finding
        assert build.reaches(branch_at(kernel, finding.line)), finding


def fails_before(build, finding):
    last = max(line for path, line in places_of(finding) if path == "kernel.cl")
    return any(
        path != "kernel.cl" or line < last
        for kind, path, line in build.places
        if kind in ("divides", "invalid")
    )


def check_nothing_missed(kernel, report, builds):
    found = {(finding.rule, finding.line) for finding in report}
    guards = {line for rule, line in found if rule in PROVED[:5]}
    guards |= {line for finding in report if finding.rule in PROVED[3:5] for _, line in places_of(finding)}

    def explained(line):
        """Whether a guard on the way to the line has a finding, which then speaks for it."""
        inside = [branch for branch in kernel.branches if branch.line <= line][-1:]
        return any(other.line in guards for branch in inside for other in branch.path())

    accepted = [build for build in builds if not build.errors]
    for build in accepted:
        first = min(build.divides | build.invalid, default=None)
        assert first is None or first in guards, f"guard {first} fails under {build.values}"
        if build.evaluable:
            assert build.paired or guards or "unbalanced-brackets" in dict(found), (
                f"brackets under {build.values}"
            )
            for line in build.redefined:
                assert ("macro-redefined", line) in found or explained(line), f"redefinition on {line}"
    if not all(build.evaluable for build in builds):
        return
    for line in {line for build in builds for line in build.errors}:
        assert ("unavoidable-error", line) in found or explained(line), f"#error on {line}"
    # Guards on macros that the source sets are knobs, and tests of definedness may be idioms.
    text = "\n".join(kernel.lines)
    plain = set(INPUTS) - {name for name in INPUTS if f"#undef {name}" in text}
    for branch in kernel.branches:
        lines = " ".join(kernel.lines[other.line - 1] for other in branch.path())
        if "def" not in lines and set(filter(str.isupper, lines)) <= plain:
            dead = not any(branch.line in build.taken for build in builds)
            assert not dead or explained(branch.line), f"branch {branch.line} is dead"
