"""Importable without pcpp."""

from cl_lint.errors import ClLintError


class ExpansionError(ClLintError):
    """Macro use that a compiler refuses."""


class UnsupportedError(ClLintError):
    """Macro use that some compilers accept and cl-lint does not model."""


class PreprocessError(ClLintError):
    """The build stops here. The message starts with the file and line."""


class RefusedError(ClLintError):
    """A compiler might go on here, but the file passes a limit or uses what is not supported."""
