"""Tell a build tool which files an object was made from."""

from __future__ import annotations

import fcntl
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .instrumented import is_instrumented


class Depfile(NamedTuple):
    """What a C compiler's -MD asks for. The preprocessor does not know the object's name."""

    path: Path
    #: As a makefile spells it.
    target: str
    #: Whether a header may vanish without stopping make.
    has_empty_rules: bool

    def write(self, files: Sequence[Path], output: Path) -> None:
        """Write the rule for an object."""
        # A file that never exists makes the next run try the instrumented build again.
        retry = [] if is_instrumented(output) else [Path(f"{output.absolute()}.instrumented")]
        rule = " \\\n  ".join([f"{self.target}:", *map(_escaped, [*files, *retry])])
        may_vanish = [*files, *retry] if self.has_empty_rules else retry
        lines = [rule, *(f"{_escaped(file)}:" for file in may_vanish), ""]
        self.path.write_bytes(os.fsencode("\n".join(lines)))


def take_depfile_options(
    options: Sequence[str], output: Path, folder: Path
) -> tuple[list[str], Depfile | None]:
    """Return the other options, and the depfile that these ask for."""
    rest, targets, path = [], [], None
    words = iter(options)
    for word in words:
        if word.startswith("-MF"):
            path = folder / (word[3:] or next(words, ""))
        elif word.startswith(("-MT", "-MQ")):
            target = word[3:] or next(words, "")
            targets.append(_escaped(target) if word[2] == "Q" else target)
        elif word not in ("-MD", "-MMD", "-MP"):
            rest.append(word)
    if "-MD" not in options and "-MMD" not in options:
        return rest, None
    target = " ".join(targets) or _escaped(output)
    return rest, Depfile(path or output.with_suffix(".d"), target, "-MP" in options)


def write_depfile(depfile: Path, target: str, files: Sequence[Path], output: Path) -> None:
    """Write the rule that CMake asks for."""
    Depfile(depfile, _escaped(target), has_empty_rules=False).write(files, output)


def include_in_makefile(root: Path, output: Path, files: Sequence[Path]) -> None:
    """Serve the Makefiles of CMake before 3.20, which read no depfile.

    They include the target's flags.make, so that is made to include ours. When CMake writes it
    anew, the target is rebuilt, which brings the line back.
    """
    output, root = output.resolve(), root.resolve()
    depfile = output.with_name(f"{output.name}.d")
    Depfile(depfile, _escaped(output.relative_to(root)), has_empty_rules=True).write(files, output)

    line = os.fsencode(f"-include {_escaped(depfile.relative_to(root))}\n")
    flags = next(filter(Path.exists, (folder / "flags.make" for folder in output.parents)))
    with flags.open("r+b", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        before = flags.stat()
        if line not in file.read():
            file.write(line)
            os.utime(flags, ns=(before.st_atime_ns, before.st_mtime_ns))  # Objects depend on it.


def _escaped(path: object) -> str:
    return re.sub(r"([ #])", r"\\\1", str(path)).replace("$", "$$")
