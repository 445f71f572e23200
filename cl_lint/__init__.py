"""A linter for the preprocessor guards of OpenCL kernels."""

from cl_lint.version import VERSION

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from cl_lint.api import altered_kernels, explain_kernel, lint_paths, lint_text
    from cl_lint.errors import ClLintError
    from cl_lint.finding import Failure, Finding, Related, Report, Unchecked
    from cl_lint.settings.model import Options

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
    """Nothing is loaded before it is used, so a command first sets up the collector and Ctrl-C."""
    from importlib import import_module

    for module in ("errors", "finding", "settings.model", "api") if name in __all__ else ():
        if found := getattr(import_module(f"cl_lint.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
