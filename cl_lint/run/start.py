"""Start a session that reads only what its user has pointed at."""

import os
from collections.abc import Iterable

from cl_lint.run.session import Session
from cl_lint.settings.file import NAMES
from cl_lint.settings.model import Options
from cl_lint.source.bounds import bounds_of
from cl_lint.source.files import Files


def session_for(
    paths: Iterable[str], options: Options, read_folders: bool = True, keeps: bool = False
) -> Session:
    given = [*options.include_dirs, *options.devices]
    given += [os.path.dirname(path) for path in (options.config, options.builds) if path]
    return Session(options, read_folders, Files(bounds=bounds_of(paths, given, NAMES)), keeps)
