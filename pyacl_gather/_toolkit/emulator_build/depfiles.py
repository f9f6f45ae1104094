"""Tell a build tool which files an object was made from."""

from __future__ import annotations

import fcntl
import os
import re
from collections.abc import Sequence
from pathlib import Path


def write_depfile(depfile: Path, target: str, files: Sequence[Path]) -> None:
    """Write the rule that a C compiler's -MD would."""
    depfile.write_bytes(os.fsencode(_rule(target, files)))


def include_in_makefile(root: Path, output: Path, files: Sequence[Path]) -> None:
    """Serve the Makefiles of CMake before 3.20, which read no depfile.

    They include the target's flags.make, so that is made to include ours. When CMake writes it
    anew, the target is rebuilt, which brings the line back.
    """
    output, root = output.resolve(), root.resolve()
    depfile = output.with_name(f"{output.name}.d")
    may_vanish = "".join(f"{_escaped(file)}:\n" for file in files)
    depfile.write_bytes(os.fsencode(_rule(output.relative_to(root), files) + may_vanish))

    line = os.fsencode(f"-include {_escaped(depfile.relative_to(root))}\n")
    flags = next(filter(Path.exists, (folder / "flags.make" for folder in output.parents)))
    with flags.open("r+b", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        before = flags.stat()
        if line not in file.read():
            file.write(line)
            os.utime(flags, ns=(before.st_atime_ns, before.st_mtime_ns))  # Objects depend on it.


def _rule(target: object, files: Sequence[Path]) -> str:
    return " \\\n  ".join([f"{_escaped(target)}:", *map(_escaped, files)]) + "\n"


def _escaped(path: object) -> str:
    return re.sub(r"([ #])", r"\\\1", str(path)).replace("$", "$$")
