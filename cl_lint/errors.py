"""The errors that are reported to users as messages."""


class ClLintError(Exception):
    """Bad usage, settings or input. The message names the file and the cause."""


class UnreadableError(ClLintError):
    """A file that cannot be read as a kernel. The message is the cause alone."""


class LimitError(ClLintError):
    """Work that would pass one of `cl_lint.limits`."""


class ExpansionError(ClLintError):
    """Macro use that a compiler refuses."""


class UnsupportedError(ClLintError):
    """Macro use that some compilers accept and cl-lint does not model."""


class PreprocessError(ClLintError):
    """The build stops here. The message starts with the file and line."""


class RefusedError(ClLintError):
    """A compiler might go on here, but the file passes a limit or uses what is not supported."""


def os_reason(error: OSError) -> str:
    """The cause of an OS error, without its number and file name."""
    return (error.strerror or str(error)).lower()
