"""The working folder and the variables that a compiler runs with."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import ToolkitError

_SEARCH_PATHS = (
    *("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH"),
    *("COMPILER_PATH", "GCC_EXEC_PREFIX", "LD_RUN_PATH"),
)
# Each of these may hold options.
_COMMANDS = ("CC", "CXX", "CCC_OVERRIDE_OPTIONS")
_VARIABLES = (*_SEARCH_PATHS, *_COMMANDS, "SOURCE_DATE_EPOCH", "LDEMULATION", "GNUTARGET")


class Environment(NamedTuple):
    """They are noted once, so that a build at a later time means the same."""

    folder: Path
    #: Those that are set, of all that change what GCC, Clang or their linkers make.
    variables: dict[str, str]
    #: The value of PATH.
    program_path: str

    @classmethod
    def current(cls) -> Environment:
        """Return this process's."""
        try:
            folder = Path.cwd()
        except FileNotFoundError:
            folder = Path("/")
        variables = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
        return cls(folder, variables, os.environ.get("PATH", os.defpath))

    @property
    def has_relative_paths(self) -> bool:
        """Whether a variable may mean something else in another folder."""
        has_options = any(" " in self.variables.get(name, "") for name in _COMMANDS)
        return has_options or not all(entry.startswith("/") for entry in self.search_folders())

    def search_folders(self, *names: str) -> list[str]:
        """Return the entries of these search paths, or of all."""
        values = filter(None, map(self.variables.get, names or _SEARCH_PATHS))
        return [entry for value in values for entry in value.split(os.pathsep)]

    def programs(self, name: str) -> list[Path]:
        """Return each program of this name. The first runs, and may be a wrapper of the next."""
        entries = [""] if "/" in name else self.program_path.split(os.pathsep)
        # Every cache hit asks this several times, and Path is slow.
        paths = (os.path.join(self.folder, entry, name) for entry in entries)  # noqa: PTH118
        return [Path(path) for path in paths if os.access(path, os.X_OK) and shutil.which(path)]

    @property
    def start_folder(self) -> Path:
        """Where programs start. A build that needs nothing of `folder` outlasts it."""
        return self.folder if os.access(self.folder, os.X_OK) else Path("/")

    def all_variables(self) -> dict[str, str]:
        """Return the whole environment of a program."""
        others = {name: value for name, value in os.environ.items() if name not in _VARIABLES}
        return {**others, **self.variables, "PATH": self.program_path}

    def run(self, command: Sequence[str], **variables: str) -> subprocess.CompletedProcess[bytes]:
        """Run a program to its end, and capture what it prints."""
        try:
            return subprocess.run(
                command,
                cwd=self.start_folder,
                env={**self.all_variables(), **variables},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )
        except OSError as error:
            raise ToolkitError(f"{command[0]} cannot be run: {error.strerror}") from None
