"""`explain FILE:LINE`: when a line is compiled, the options and builds that reach it, or why none do."""

from cl_lint.builds.builds_file import ListedBuild
from cl_lint.builds.listed import listed_builds, model_of
from cl_lint.explain.conditions import Wording
from cl_lint.explain.fewest import fewest_options
from cl_lint.explain.places import left_unchecked
from cl_lint.explain.replay import CodeRegion, GroupStart, Replay
from cl_lint.explain.results import LineExplanation, ReachingBuild
from cl_lint.explain.why_not import why_dead, why_rejected
from cl_lint.proofs.engine import Engine
from cl_lint.solve.terms import FALSE, Cond, Evaluation
from cl_lint.solve.unknowns import regardless
from cl_lint.source import directives
from cl_lint.source.file import Source
from cl_lint.source.paths import display
from cl_lint.symbolic.formula import NEVER
from cl_lint.symbolic.unit import Branch

_BRANCHING = (*directives.OPENERS, *directives.MIDDLES)


def explain_line(file: Engine, line: int) -> LineExplanation:
    source = file.source
    offset = _first_token(source, line)
    wording = Wording(file)
    region, dead = _innermost(file, offset, wording)
    when = FALSE if dead else region.when
    builds = listed_builds(file)
    return LineExplanation(
        display(source.path),
        line,
        opens_branch(source, line),
        wording.condition(NEVER if dead else region.formula),
        None if dead else fewest_options(file, when),
        tuple(why_dead(file, dead) if dead else why_rejected(file, when)),
        _reaching(file, builds, when) if file.declared.settings.builds else None,
        len(builds),
        left_unchecked(file, before=offset),
    )


def opens_branch(source: Source, line: int) -> bool:
    offset = _first_token(source, line)
    return any(other.start == offset and other.name in _BRANCHING for other in source.directives)


def _first_token(source: Source, line: int) -> int:
    """Where the code starts on the line, or on the first of those that it continues."""
    whole = source.logical_line(source.offset(line))
    return whole.end - len(whole.text.lstrip())


def _innermost(file: Engine, offset: int, wording: Wording) -> tuple[CodeRegion, Branch | None]:
    """The region around an offset, and the outermost dead branch around it, if there is one."""
    found = CodeRegion()
    for _, visit in Replay(file):
        if isinstance(visit, GroupStart) and visit.group.directive.source is file.source:
            if visit.group.directive.start > offset:
                break
            for inner in visit.branches:
                if inner.branch.directive.start <= offset < inner.branch.arm.end:
                    found = inner
                    if not inner.branch.entered or wording.given.possible(inner.when) is False:
                        return found, inner.branch
    return found, None


def _reaching(file: Engine, builds: list[ListedBuild], when: Cond) -> tuple[ReachingBuild, ...]:
    certain = regardless(when)
    return tuple(
        ReachingBuild(build.origin, tuple(build.options))
        for build in builds
        if Evaluation(model_of(file, build)).truth(certain)
    )
