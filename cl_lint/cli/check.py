"""`cl-lint check`."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from cl_lint import api, limits
from cl_lint.cli import console, flags, output
from cl_lint.cli.progress import progress_bar
from cl_lint.errors import ClLintError
from cl_lint.finding import Failure, Report, Rewrite
from cl_lint.report import plain
from cl_lint.settings.file import about
from cl_lint.source.decode import check_size, decode
from cl_lint.source.language import STDIN_NAME
from cl_lint.source.paths import identity, parents

EXAMPLE = """\
cl-lint src/kernels -I include
cl-lint --since main --compile
cl-lint src/kernels --fix --baseline cl-lint-baseline.json"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [PATH ...]"  # or argparse lays out every flag, on every run
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: .); - reads stdin")
    add("--stdin-filename", metavar="NAME", help="the path that stdin stands for")
    add("-j", "--jobs", type=_count, metavar="N", help="worker processes (default: by the size of the work)")
    add(
        "--includers",
        action="store_true",
        help="also check the kernels that the paths are included by or govern",
    )
    add("--since", metavar="REF", help="report only what is new since a git revision, or `auto`")
    add("--hook", metavar="ID", help="follow this pre-commit hook's `files` and `exclude`")
    flags.add_settings(parser)
    flags.add_rules(parser)
    flags.add_compiling(parser)
    output.add_arguments(parser)
    add = parser.add_argument_group("fixes and baselines").add_argument
    add("--fix", action="store_true", help="apply the fixes that keep meaning")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff, also those that change it")
    add("--diff", action="store_true", help="print the fixes as a diff, and write nothing")
    add("--baseline", metavar="FILE", help="hide the findings recorded in this file")
    add("--write-baseline", metavar="FILE", help="record today's findings in this file")


def _count(text: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,3}", text):
        raise ArgumentTypeError("must be a whole number from 1")
    return int(text)


def run(args: Namespace) -> int:
    uses_stdin = bool("-" in args.paths or args.stdin_filename)
    _check_usage(args, uses_stdin)
    if uses_stdin:
        report = _stdin(args)
    elif args.write_baseline:
        report = _record(args)
    else:
        report = _files(args)
    # A diff or fixed text owns stdout.
    to_stderr = args.diff or (args.fix and uses_stdin)
    output.print_report(report, args, sys.stderr if to_stderr else sys.stdout)
    if report.failures:
        return 2
    if args.fail_on_unchecked and report.unchecked:
        return 1
    if args.fail_on == "never":
        return 0
    return 1 if any(finding.severity in (args.fail_on, "error") for finding in report) else 0


def _check_usage(args: Namespace, uses_stdin: bool) -> None:
    if uses_stdin and args.paths not in ([], ["-"]):
        raise ClLintError("stdin (- or --stdin-filename) cannot be checked together with other paths")
    if uses_stdin and args.includers:
        raise ClLintError("--includers reads files as they are saved, so it cannot be combined with stdin")
    if args.hook and not (args.includers or args.since):
        raise ClLintError("--hook needs --includers or --since")
    if args.since is not None and (args.fix or args.diff or args.write_baseline or uses_stdin):
        raise ClLintError("--since cannot be combined with --fix, --diff, --write-baseline or stdin")
    if args.unsafe_fixes and not (args.fix or args.diff):
        raise ClLintError("--unsafe-fixes needs --fix or --diff")
    if args.write_baseline and (args.fix or args.diff or uses_stdin):
        raise ClLintError("--write-baseline cannot be combined with --fix, --diff or stdin")


def _paths(args: Namespace) -> list[str]:
    named: list[str] = args.paths or ["."]
    if not args.includers:
        return named
    from cl_lint.cli.hook import HookScope

    scope = HookScope(args.hook) if args.hook else None
    if scope and scope.gets_names:
        named = [*args.paths, *scope.deleted_headers_includers(flags.options(args))]
    return api.affected_paths(named, flags.options(args), scope=scope)


def _lint(args: Namespace) -> Report:
    scope = None
    if args.since and args.hook:
        from cl_lint.cli.hook import HookScope

        scope = HookScope(args.hook)
        args.compile = args.compile or scope.has_compiler(args.compiler)
    with progress_bar() as progress:
        return api.lint_paths(
            _paths(args),
            flags.options(args),
            baseline=args.baseline,
            jobs=args.jobs,
            progress=progress,
            since=args.since,
            scope=scope,
        )


def _record(args: Namespace) -> Report:
    paths, options = _paths(args), flags.options(args)
    with progress_bar() as progress:
        report = api.write_baseline(paths, args.write_baseline, options, jobs=args.jobs, progress=progress)
    if report.files:
        console.note(f"recorded {plain.counted(report.baselined, 'finding')} in {args.write_baseline}")
    return report


def _files(args: Namespace) -> Report:
    report = _lint(args)
    if not (args.fix or args.diff):
        return report
    rewrites = api.plan_fixes(report, flags.options(args), unsafe=args.unsafe_fixes, baseline=args.baseline)
    if args.includers:
        rewrites = _among(rewrites, args.paths or ["."])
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


def _among(rewrites: list[Rewrite], paths: list[str]) -> list[Rewrite]:
    """The rewrites of the named files and folders. A file that was only brought in is left alone."""
    named = set(map(identity, paths))
    return [rewrite for rewrite in rewrites if named.intersection(parents(identity(rewrite.path)))]


def _print_diff(rewrites: list[Rewrite]) -> None:
    from cl_lint.report import diff

    console.emit(b"".join(map(diff.render, rewrites)))


def _stdin(args: Namespace) -> Report:
    name, options = args.stdin_filename, flags.options(args)
    with about(name or STDIN_NAME):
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
