"""One revision of a project, as the checks of its programs see it."""

import os
from functools import cache

from cl_lint.compiler.toolchain import Toolchain
from cl_lint.devices.opencl import KNOWN_NAMES
from cl_lint.host.hosts import Hosts
from cl_lint.source.files import Files
from cl_lint.source.folder import Folder
from cl_lint.source.trace import index
from cl_lint.syntax.scan import ScanMemory
from cl_lint.syntax.skim import skim


class Project:
    """A revision's files and hosts, and the compiler. Each fact is read when it is first asked for.

    Without `read_folders`, a kernel's neighbours are left unread.
    """

    def __init__(self, files: Files, hosts: Hosts, toolchain: Toolchain, read_folders: bool) -> None:
        self.files = files
        self.hosts = hosts
        self.toolchain = toolchain
        self.scans = ScanMemory()
        self.skim = cache(skim)
        self._folder = index(
            files, "folder", lambda reader, name: Folder(name if read_folders else None, reader, KNOWN_NAMES)
        )

    def folder_of(self, path: str) -> Folder:
        return self._folder(os.path.dirname(path))
