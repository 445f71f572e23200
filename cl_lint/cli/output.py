"""Print a report in the format that was asked for."""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import TextIO

from cl_lint.cli import console
from cl_lint.errors import os_reason
from cl_lint.finding import Report
from cl_lint.report import concise, plain, statistics, text

_HOOK_ITEMS = 5


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add(
        "--format",
        choices=("text", "concise", "json", "github", "sarif"),
        help="default: text, with annotations in GitHub Actions",
    )
    add(
        "--fail-on",
        choices=("warning", "error", "never"),
        default="warning",
        help="the least severity that gives exit status 1",
    )
    add("--fail-on-unchecked", action="store_true", help="also give status 1 if anything is left unchecked")
    add("--statistics", action="store_true", help="count the findings by rule")


def print_report(report: Report, args: Namespace, stream: TextIO) -> None:
    for path, reason in report.failures:
        console.note(f"{path}: {reason}")
        if args.verbose and path in report.tracebacks:
            console.show(map(plain.line, report.tracebacks[path].splitlines()), sys.stderr)
    for note in [*report.notes, *(report.skipped if args.verbose else ())]:
        console.note(note)
    counts = statistics.render(report) if args.statistics else []
    if args.format in ("json", "sarif"):
        console.show([_document(report, args.format)], stream)
        console.show(counts, sys.stderr)
        return
    is_hook = bool(args.hook and args.since)
    if is_hook and not (
        report.files or report.lines or report.findings or report.unchecked or report.failures
    ):
        return  # the commit bears on no kernel
    lines = []
    if not args.diff and args.format != "github":
        colour = console.uses_colour(stream)
        lines = concise.render(report) if args.format == "concise" else text.render(report, colour)
    if args.format == "github" or (args.format is None and console.in_actions()):
        from cl_lint.report import github, markdown

        lines += github.render(report)
        append_step_summary(*markdown.step_summary(report))
    # Nobody can add -v to a hook that has already run, so it lists a few items unasked.
    lists_unchecked = (
        args.verbose or args.fail_on_unchecked or (is_hook and len(report.unchecked) <= _HOOK_ITEMS)
    )
    if lists_unchecked and report.unchecked:
        lines += plain.unchecked_lines(report)
    if report.files or not report.failures:
        lines += [
            *plain.uncompiled_lines(report, lists_unchecked),
            *counts,
            *plain.device_lines(report),
            plain.summary(report, lists_unchecked),
        ]
    console.show(lines, stream)


def _document(report: Report, name: str) -> str:
    if name == "json":
        from cl_lint.report.json_report import render
    else:
        from cl_lint.report.sarif import render
    return render(report)


def append_step_summary(lines: list[str], rows: list[str]) -> None:
    """Add the lines to the summary of a GitHub Actions step, with as many rows as it has room for."""
    from cl_lint.report import markdown

    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if not path:
        return
    try:
        with open(path, "ab") as file:
            file.write(markdown.fitted(lines, rows, markdown.STEP_SUMMARY_BYTES - os.path.getsize(path)))
    except OSError as error:
        console.note(f"{path}: cannot write the step summary: {os_reason(error)}")
