"""`explain FILE:LINE`: when a line is compiled, the options and builds that reach it, or why none do."""

from cl_lint.analysis.builds.listed import listed_builds, model_of
from cl_lint.analysis.engine import Engine
from cl_lint.explain.conditions import Wording
from cl_lint.explain.fewest import fewest_options
from cl_lint.explain.formula import NEVER
from cl_lint.explain.places import left_unchecked, offset_of
from cl_lint.explain.replay import BranchRegion, CodeRegion, GroupStart, Replay
from cl_lint.explain.results import LineExplanation, ReachingBuild
from cl_lint.explain.why_not import why_dead, why_rejected
from cl_lint.solve.terms import FALSE, Evaluation
from cl_lint.solve.unknowns import regardless
from cl_lint.source import directives
from cl_lint.source.file import Source
from cl_lint.source.paths import display

_BRANCHING = (*directives.OPENERS, *directives.MIDDLES)


def explain_line(file: Engine, line: int) -> LineExplanation:
    source = file.source
    offset = _first_token(source, line)
    wording = Wording(file)
    region, is_dead = _innermost(file, offset, wording)
    formula = NEVER if is_dead else region.formula
    when = FALSE if is_dead else region.when
    builds = listed_builds(file)
    reaching = [build for build in builds if Evaluation(model_of(file, build)).truth(regardless(when))]
    return LineExplanation(
        display(source.path),
        line,
        opens_branch(source, line),
        wording.condition(formula),
        None if is_dead else fewest_options(file, when),
        tuple(
            why_dead(file, region.branch)
            if is_dead and isinstance(region, BranchRegion)
            else why_rejected(file, when)
        ),
        tuple(ReachingBuild(build.origin, tuple(build.options)) for build in reaching)
        if file.declared.settings.builds
        else None,
        len(builds),
        left_unchecked(file, before=offset),
    )


def opens_branch(source: Source, line: int) -> bool:
    offset = _first_token(source, line)
    return any(other.start == offset and other.name in _BRANCHING for other in source.directives)


def _first_token(source: Source, line: int) -> int:
    """Where the code starts on the line, or on the first of those that it continues."""
    whole = source.logical_line(offset_of(source, line))
    return whole.end - len(whole.text.lstrip())


def _innermost(file: Engine, offset: int, wording: Wording) -> tuple[CodeRegion, bool]:
    """The branch around an offset, or the outermost such branch that is dead; and whether it is."""
    found = CodeRegion()
    for _, visit in Replay(file):
        if isinstance(visit, GroupStart) and visit.group.branches[0].directive.source is file.source:
            if visit.group.branches[0].directive.start > offset:
                break
            for inner in visit.branches:
                if inner.branch.directive.start <= offset < inner.branch.arm.end:
                    found = inner
                    if not inner.branch.entered or wording.given.possible(inner.when) is False:
                        return found, True
    return found, False
