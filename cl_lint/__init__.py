"""A linter for the preprocessor guards of OpenCL kernels."""

from typing import TYPE_CHECKING

from cl_lint.errors import ClLintError
from cl_lint.finding import Failure, Finding, Related, Report, Unchecked
from cl_lint.settings.model import Options
from cl_lint.version import VERSION

if TYPE_CHECKING:
    from cl_lint.api import altered_kernels, explain_kernel, lint_paths, lint_text

__version__ = VERSION
__all__ = [
    "ClLintError",
    "Failure",
    "Finding",
    "Options",
    "Related",
    "Report",
    "Unchecked",
    "altered_kernels",
    "explain_kernel",
    "lint_paths",
    "lint_text",
]


def __getattr__(name: str) -> object:
    """The functions load the engine, so a command has time to set the collector before that."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from cl_lint import api

    return getattr(api, name)
