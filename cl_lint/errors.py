"""The errors that are reported to users as messages."""


class ClLintError(Exception):
    """Bad usage, settings or input. The message names the file and the cause."""


class UnreadableError(ClLintError):
    """A file that cannot be read as a kernel. The message is the cause alone."""


class LimitError(ClLintError):
    """Work that would pass one of `cl_lint.limits`."""


def os_reason(error: OSError) -> str:
    """The cause of an OS error, without its number and file name."""
    return (error.strerror or str(error)).lower()
