"""Draft a first settings file for a folder of kernels, and try it before it is written."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from cl_lint.errors import ClLintError
from cl_lint.finding import Report
from cl_lint.host.facts import Program
from cl_lint.permute import survey
from cl_lint.permute.proposal import Proposal, propose
from cl_lint.run.batch import check_paths
from cl_lint.run.discover import Discovery, FolderFiles
from cl_lint.run.start import session_for
from cl_lint.settings.file import NAMES, parse_table
from cl_lint.settings.model import Options
from cl_lint.settings.write import Draft, Override, render
from cl_lint.source.paths import relative_to


def draft_settings(path: str, root: str, options: Options) -> tuple[Draft, Report]:
    """Settings at `root` for the kernels at `path`, and the report on them, which must not change."""
    resolver = session_for([path], options).resolver
    tree = FolderFiles(root, resolver, skip_broken=True)
    discovery = Discovery([path], resolver)
    nearby = [other for other in tree.others if relative_to(other, path)]
    devices = survey.device_sources(nearby, resolver.files)
    if discovery.failures and not discovery.tasks and not devices:
        raise ClLintError(": ".join(discovery.failures[0]))
    kernels = [task.path for task in discovery.tasks]
    options, joins = _inferred(kernels + devices, options)
    report = check_paths([path] if kernels else [], session_for([path], options), jobs=None)
    checked = {os.path.abspath(name) for name in report.files}
    # Files under a settings file of their own would not see the new one.
    proposal = propose(
        sorted(name for name in checked if not resolver.file_above(os.path.dirname(name))), options
    )
    draft = _with_values(proposal, root, options)
    with_strings = {name for name in checked if resolver.files.literals(name)}
    hosts = {*tree.others} - (checked - with_strings) - {*devices}
    draft.host_sources = survey.host_sources(hosts, root, proposal.free, resolver.files)
    _add_suffixes(draft, [name for name in devices if name not in checked], hosts, root)

    def is_harmless(changed: Draft) -> bool:
        return _places(_trial(changed, path, root, options)) == _places(report)

    draft.uses_suffixes = bool(draft.suffixes) and (
        not kernels or is_harmless(replace(draft, uses_suffixes=True))
    )
    draft.uses_hosts = bool(draft.host_sources) and is_harmless(replace(draft, uses_hosts=True))
    draft.joins = [
        ([_relative(name, root) for name in names], [_relative(name, root) for name in program.files])
        for program, names in joins.items()
    ]
    draft.uses_joins = bool(joins) and is_harmless(replace(draft, uses_joins=True))
    return draft, report


def _inferred(paths: list[str], options: Options) -> tuple[Options, dict[Program, list[str]]]:
    """The options with the folders and macros that includes need, and the files of each longest program."""
    session = session_for(paths, options)
    values: dict[str, Counter[str]] = {"include-dirs": Counter(), "defines": Counter()}
    joins: dict[Program, list[str]] = {}
    for path in paths:
        for program in session.programs(path)[:1]:
            joins.setdefault(program, []).append(path)
        with suppress(ClLintError):  # the check reports it
            for found in session.inference(session.outline(path), None)[1]:
                values[found.key][found.value] += 1
    folders = [*map(os.path.abspath, options.include_dirs), *dict(values["include-dirs"].most_common())]
    return replace(options, include_dirs=folders, defines=[*values["defines"], *options.defines]), joins


def _relative(path: str, root: str) -> str:
    return os.path.relpath(path, root).replace(os.sep, "/")


def _with_values(proposal: Proposal, root: str, options: Options) -> Draft:
    overrides: dict[str, Override] = {}
    for path, local in proposal.local.items():
        overrides.setdefault(repr(local), Override([], *local)).files.append(_relative(path, root))
    flagged = session_for([root], options).resolver.settings(os.path.join(root, NAMES[0])).macros
    return Draft(
        [_relative(folder, root) for folder in options.include_dirs],
        list(options.defines),
        {**proposal.shared, **flagged},
        list(overrides.values()),
    )


def _add_suffixes(draft: Draft, devices: list[str], hosts: set[str], root: str) -> None:
    """Add the suffixes of the device files, for the whole tree unless the host has files with them."""
    draft.suffixes = sorted({os.path.splitext(path)[1] for path in devices})
    rivals = [path for path in hosts if path.endswith(tuple(draft.suffixes))]
    if not rivals:
        return
    top = os.path.commonpath([os.path.dirname(path) for path in devices])
    if any(relative_to(path, top) for path in rivals):
        kinds = {(os.path.dirname(path), "*" + os.path.splitext(path)[1]) for path in devices}
    else:
        kinds = {(top, "")}
    draft.suffix_folders = sorted((_relative(folder, root), names) for folder, names in kinds)


def _trial(draft: Draft, path: str, root: str, options: Options) -> Report:
    session = session_for([path], options)
    session.resolver.suppose(os.path.join(root, NAMES[0]), parse_table(render(draft)))
    return check_paths([path], session, jobs=1)


def _places(report: Report) -> list[object]:
    return [*((found.path, found.line, found.rule) for found in report), *report.failures]
