"""Importable without pcpp."""

from cl_lint.errors import ClLintError


class ExpansionError(ClLintError):
    """Macro use that a compiler refuses."""


class UnsupportedError(ClLintError):
    """Macro use that some compilers accept and cl-lint does not model."""
