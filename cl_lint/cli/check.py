"""`cl-lint check`."""

import sys
from argparse import Namespace

from cl_lint import api, limits
from cl_lint.cli import arguments, console, output
from cl_lint.cli.progress import progress_bar
from cl_lint.errors import ClLintError
from cl_lint.finding import Failure, Report
from cl_lint.report import plain
from cl_lint.settings.file import about
from cl_lint.source.decode import check_size, decode


def run(args: Namespace) -> int:
    _check_usage(args)
    if args.paths == ["-"] or args.stdin_filename:
        report = _stdin(args)
    elif args.write_baseline:
        report = _record(args)
    else:
        report = _files(args)
    # A diff or fixed text owns stdout.
    to_stderr = args.diff or (args.fix and (args.paths == ["-"] or args.stdin_filename))
    output.print_report(report, args, sys.stderr if to_stderr else sys.stdout)
    if report.failures:
        return 2
    failing = {"warning": ("warning", "error"), "error": ("error",), "never": ()}[args.fail_on]
    return int(any(finding.severity in failing for finding in report))


def _check_usage(args: Namespace) -> None:
    uses_stdin = "-" in args.paths or args.stdin_filename
    if uses_stdin and args.paths not in ([], ["-"]):
        raise ClLintError("stdin (- or --stdin-filename) cannot be checked together with other paths")
    if args.unsafe_fixes and not (args.fix or args.diff):
        raise ClLintError("--unsafe-fixes needs --fix or --diff")
    if args.write_baseline and (args.fix or args.diff or uses_stdin):
        raise ClLintError("--write-baseline cannot be combined with --fix, --diff or stdin")


def _lint(args: Namespace) -> Report:
    with progress_bar() as progress:
        return api.lint_paths(
            args.paths or ["."],
            arguments.options(args),
            baseline=args.baseline,
            jobs=args.jobs,
            progress=progress,
        )


def _record(args: Namespace) -> Report:
    with progress_bar() as progress:
        report = api.write_baseline(
            args.paths or ["."],
            args.write_baseline,
            arguments.options(args),
            jobs=args.jobs,
            progress=progress,
        )
    if report.files:
        console.note(f"recorded {plain.counted(report.baselined, 'finding')} in {args.write_baseline}")
    return report


def _files(args: Namespace) -> Report:
    report = _lint(args)
    if not (args.fix or args.diff):
        return report
    rewrites = api.plan_fixes(
        report, arguments.options(args), unsafe=args.unsafe_fixes, baseline=args.baseline
    )
    if args.diff:
        _print_diff(rewrites)
        return report
    failures, fixed = report.failures, 0
    for rewrite in rewrites:
        try:
            api.save(rewrite)
            fixed += rewrite.fixes
        except ClLintError as error:
            failures.append(Failure(rewrite.path, str(error)))
    if fixed:
        report = _lint(args)  # a mended header changes what its includers see
    report.failures, report.fixed = sorted({*failures, *report.failures}), fixed
    return report


def _print_diff(rewrites: list[api.Rewrite]) -> None:
    from cl_lint.report import diff

    console.emit(b"".join(map(diff.render, rewrites)))


def _stdin(args: Namespace) -> Report:
    name, options = args.stdin_filename, arguments.options(args)
    with about(name or "<stdin>"):
        data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
        check_size(len(data))
        text = decode(data).text
    fixed = 0
    if args.fix or args.diff:
        rewrite = api.fixed_bytes(data, name, options, unsafe=args.unsafe_fixes, baseline=args.baseline)
        if args.diff:
            _print_diff([rewrite])
        else:
            console.emit(rewrite.after)
            text, fixed = decode(rewrite.after).text, rewrite.fixes
    report = api.lint_text(text, name, options, baseline=args.baseline)
    report.fixed = fixed
    return report
