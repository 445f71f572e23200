"""Replace a file's content, or leave it as it was."""

import os
import stat
import tempfile
from contextlib import suppress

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
        handle, temporary = tempfile.mkstemp(prefix=".cl-lint-", suffix=".tmp", dir=os.path.dirname(target))
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if before and hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(temporary, before.st_uid, before.st_gid)
        os.chmod(temporary, stat.S_IMODE(before.st_mode) if before else 0o666 & ~_umask())
        os.replace(temporary, target)
        temporary = None
    except OSError as error:
        raise ClLintError(f"cannot be written: {os_reason(error)}") from None
    finally:
        if temporary:
            with suppress(OSError):
                os.unlink(temporary)


def _umask() -> int:
    mask = os.umask(0o022)
    os.umask(mask)
    return mask
