"""Replace a file's content, or leave it as it was."""

import os
import stat
from contextlib import suppress
from functools import partial

from cl_lint.errors import ClLintError, os_reason


def write_atomically(path: str, data: bytes) -> None:
    """Keeps the mode, the owner and symbolic links. Raises ClLintError with the cause."""
    target = os.path.realpath(path)
    temporary = None
    try:
        before = os.stat(target) if os.path.lexists(target) else None
        if before and not stat.S_ISREG(before.st_mode):
            raise ClLintError("cannot be written: it is not a regular file")
        # A rename would get round the file's own permissions.
        if before and not (before.st_mode & 0o222 and os.access(target, os.W_OK)):
            raise ClLintError("cannot be written: it is read-only")
        # Not mkstemp: a new file's mode must follow the umask, which no thread can read safely.
        temporary = os.path.join(os.path.dirname(target), f".cl-lint-{os.urandom(8).hex()}.tmp")
        with open(temporary, "xb", opener=partial(os.open, mode=0o600 if before else 0o666)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if before and hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(temporary, before.st_uid, before.st_gid)
        if before:
            os.chmod(temporary, stat.S_IMODE(before.st_mode))
        os.replace(temporary, target)
        temporary = None
    except OSError as error:
        raise ClLintError(f"cannot be written: {os_reason(error)}") from None
    finally:
        if temporary:
            with suppress(OSError):
                os.unlink(temporary)
