"""The list of doubts. The first that stands speaks, so those that take no run of clang come first."""

from cl_lint.judge.doubts import of_compiler, of_host, of_records
from cl_lint.judge.doubts.doubt import Doubt
from cl_lint.suspects.compile_error import CompileSuspect

_OF_ANY_ERROR = (of_host.missing_file, of_host.linking, of_records.the_record)
_UNLESS_THE_COMPILER_IS_REAL = (
    of_compiler.options_left_out,
    of_compiler.the_real_compiler,
    of_compiler.vendor_extensions,
)
_UNLESS_THE_BUILD_IS_LISTED = (
    of_host.rejected_build,
    of_host.not_opencl_c,
    of_host.the_hosts_choice,
    of_host.the_hosts_declarations,
    of_host.stand_ins,
    of_records.the_recorded_text,
    of_records.defaults,
    of_host.other_fragments,
    of_compiler.version,
    of_compiler.guessed_target,
)


def standing_doubt(suspect: CompileSuspect) -> Doubt | None:
    doubts = [*_OF_ANY_ERROR]
    if not suspect.error.is_real:
        doubts += _UNLESS_THE_COMPILER_IS_REAL
    if not suspect.trial.is_listed:
        doubts += _UNLESS_THE_BUILD_IS_LISTED
    return next(filter(None, (doubt(suspect) for doubt in doubts)), None)
