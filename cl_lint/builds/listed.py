"""The builds that a builds file or a recording lists for a kernel, as the solver sees them."""

import os
from dataclasses import replace

from cl_lint import limits
from cl_lint.builds.builds_file import BuildsFile, ListedBuild
from cl_lint.builds.options import read_options
from cl_lint.builds.recorded import recording_for
from cl_lint.errors import ClLintError
from cl_lint.expr.evaluate import EvaluationError, evaluate
from cl_lint.expr.parser import try_parse
from cl_lint.host.facts import Program
from cl_lint.host.hosts import Hosts
from cl_lint.proofs.compiler_macros import macros_set_by
from cl_lint.proofs.engine import Engine
from cl_lint.settings.file import about
from cl_lint.settings.model import Settings
from cl_lint.solve.terms import Model
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.symbolic.context import Context


def builds_file(context: Context, path: str) -> BuildsFile:
    """Raises ClLintError for a file that cannot be read."""
    return context.remembered(BuildsFile, path, context.files)


def builds_of(path: str, settings: Settings, context: Context) -> list[ListedBuild]:
    """A kernel's listed and recorded builds. In a program, they are the ones that join its files."""
    stated = builds_file(context, settings.builds).of(path) if settings.builds else []
    recording = recording_for(path, settings, context)
    builds = stated + (recording.of(path) if recording else [])
    if path not in settings.prelude:
        return builds
    before = {other for build in builds for other in build.includes}.intersection(settings.prelude_of(path))
    return [build for build in builds if {*build.includes} == before] or stated


def listed_programs(path: str, settings: Settings, context: Context) -> list[Program]:
    """The programs that hold a file, where its builds join it to others or differ in what they include."""
    recording = recording_for(path, settings, context)
    found = recording.programs(path) if recording else {}
    for build in builds_file(context, settings.builds).of(path) if settings.builds else ():
        found.setdefault((*build.includes, path), 1)
    if len(found) == 1 and (recording is None or (path,) in found):
        return []
    return [Program(files, (), settings.builds or "", line) for files, line in found.items()]


def listed_builds(file: Engine) -> list[ListedBuild]:
    """The file's listed builds, each once. A macro that flags or settings define is left out of them."""
    found = []
    for build in builds_of(file.source.path, file.declared.settings, file.context):
        macros = {name: macro for name, macro in build.macros.items() if name not in file.declared.pins}
        if build.is_outdated:  # an option may since have become a parameter
            macros = {name: macro for name, macro in macros.items() if not file.syntax.declares(name)}
        found.append(build._replace(macros=macros))
    return found


def is_template(file: Engine) -> bool:
    """Whether a record shows that one of a program's files has the markup of a template."""
    recording = recording_for(file.source.path, file.declared.settings, file.context)
    return recording is not None and any(recording.is_template(unit.source.path) for unit in file.unit.joined)


def with_listed_files(settings: Settings, path: str, context: Context) -> Settings:
    """A kernel's settings, with the -I folders and -include files of `compile-flags` and its listed builds.

    Of the listed builds' files, it takes those that they all have.
    """
    builds = builds_of(path, settings, context)
    stated = settings_build(settings)
    folders = tuple(dict.fromkeys(folder for build in (stated, *builds) for folder in build.include_dirs))
    first = builds[0].includes if builds else ()
    shared = (path for path in first if all(path in build.includes for build in builds))
    forced = (*stated.includes, *shared)
    made = frozenset(name for build in builds for name in build.made_names)
    if not (folders or forced or made):
        return settings
    # Equal settings are the same object, so that their kernels share headers.
    return context.remembered(_with_files, settings, folders, forced, made)


def _with_files(
    settings: Settings, folders: tuple[str, ...], forced: tuple[str, ...], made: frozenset[str]
) -> Settings:
    include_dirs = tuple(dict.fromkeys(settings.include_dirs + folders))
    added = (path for path in forced if path not in settings.prelude)
    return replace(settings, include_dirs=include_dirs, prelude=(*added, *settings.prelude), made_names=made)


def with_asked_versions(settings: Settings, path: str, context: Context, hosts: Hosts) -> Settings:
    """A kernel's settings, with each device under the newest version that it has and that is asked of it.

    The first of these to ask decides: `compile-flags`, the listed builds, the host.
    """
    listed = builds_of(path, settings, context)
    asked = [settings_build(settings).flags]
    if not any(flag.startswith("-cl-std") for flag in asked[0]):
        asked = [build.flags for build in listed]
    if not asked:
        groups = [each for each in hosts.of(path, settings).groups if each.tied and each.flags]
        asked = [each.flags for each in groups]
        if not any(each.always for each in groups):
            asked.append(())
    newest = (max(map(each.given, asked), key=lambda each: each.version) for each in settings.devices)
    return settings.on(*newest)


def settings_build(settings: Settings) -> ListedBuild:
    """What `compile-flags` adds to every build. Raises ClLintError for an option that is not allowed."""
    origin = settings.compile_flags[-1][1] if settings.compile_flags else ""
    with about(origin):
        found = read_options((flag for flag, _ in settings.compile_flags), settings.folder, _if_file)
    if found.refused:
        places = (where for flag, where in settings.compile_flags if found.refused[0].startswith(flag))
        origin = next(places, origin)
        raise ClLintError(
            f"{origin}: `{found.refused[0]}` is not allowed, since a settings file may pass only options "
            "that are known not to run code or write files: -D, -U, -I, -include, -cl-*, --target, -mcpu, "
            "-W and a few more"
        )
    folders, includes = tuple(found.include_dirs), tuple(found.includes)
    return ListedBuild(origin, found.macros, folders, includes, tuple(found.flags))


def _if_file(path: str) -> str | None:
    """An empty text if there is such a file. So an `-include` is found, and an `@file` is refused."""
    return "" if os.path.isfile(path) else None


def model_of(file: Engine, build: ListedBuild) -> Model:
    """The value that a guard sees for each macro that the build defines. All others are undefined."""
    declared = file.declared
    model = {
        declared.variable(name): value
        for flag in build.flags
        for name, value in macros_set_by(flag.replace("=cl", "=CL")).items()
    }
    if device := declared.settings.device:
        model |= {declared.variable(name): value for name, value in device.given(build.flags).macros.items()}
    for name, macro in build.macros.items():
        if macro is None:
            continue
        domain = declared.domains.get(name)
        is_declared_token = isinstance(domain, tuple) and macro.body in domain
        value = declared.code(name, macro.body) if is_declared_token else _number(file, build, macro)
        model[declared.variable(name)] = value
    return model


def _number(file: Engine, build: ListedBuild, macro: Definition) -> int:
    """An option's value in a guard. It may name other macros, as in `-DMODE=PACK(1, FAST)`."""
    text = macro.body
    try:
        if tokens.names(text):
            from cl_lint.preprocess import expander, lexer  # most runs never need pcpp

            written = [macro for unit in file.unit.program for macro in unit.definitions]
            table = {**{each.name: each for each in written[::-1]}, **file.declared.pins, **build.macros}
            expand = expander.Expander(file.context.substitution, table.get, limits.GUARD_EXPANSION_TOKENS)
            text = expand.guard(lexer.tokenize(text))
        tree = try_parse(text)
        return evaluate(tree) if tree else 0
    except (ClLintError, EvaluationError):
        return 0
