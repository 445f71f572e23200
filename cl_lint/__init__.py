"""A linter for the preprocessor guards of OpenCL kernels."""

from cl_lint.api import altered_kernels, explain_kernel, lint_paths, lint_text
from cl_lint.errors import ClLintError
from cl_lint.finding import Failure, Finding, Related, Report, Unchecked
from cl_lint.settings.model import Options
from cl_lint.version import VERSION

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
