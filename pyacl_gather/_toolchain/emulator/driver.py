"""The compiler, and the launcher of every link, that our CMake packages use.

    driver INCLUDE_DIR LIBRARY LINK_DIR compile [OPTIONS] -o OBJECT -c SOURCE
    driver INCLUDE_DIR LIBRARY LINK_DIR link COMMAND...
    driver INCLUDE_DIR LIBRARY LINK_DIR bisheng ARGUMENTS...

The script that ``pyacl-gather env`` writes fills in the first three.
"""

from __future__ import annotations

import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..options import host_options
from ..response_files import ResponseFileError, expand
from . import bisheng_command
from .build import compile_object
from .commands import BuildError
from .depfiles import include_in_makefile, write_depfile
from .instances import find_missing_instances

_TAKE_A_VALUE = ("-x", "-o", "-c", "-MT", "-MF", "--npu-arch", "--host", "--make-root")


def main(arguments: Sequence[str]) -> int:
    """Return the exit status."""
    include_dir, library, link_dir, *command = arguments
    try:
        if command[:1] == ["compile"]:
            _compile(command[1:], Path(include_dir))
        elif command[:1] == ["link"]:
            link = _for_link(command[1:], Path(library), link_dir)
            os.execvp(link[0], link)
        elif command[:1] == ["bisheng"]:
            return bisheng_command.run(
                command[1:],
                Path(include_dir),
                lambda link: _for_link(link, Path(library), link_dir),
            )
        else:
            raise BuildError("only CMake runs this program. By hand, use pyacl-gather cc.")
    except (BuildError, ResponseFileError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _compile(arguments: Sequence[str], include_dir: Path) -> None:
    values: dict[str, list[str]] = defaultdict(list, {"--npu-arch": ["dav-3510"]})
    arguments, response_files = expand(arguments, Path.cwd())
    options, words = [], iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if name in _TAKE_A_VALUE:
            values[name].append(value if equals else next(words, ""))
        else:
            options.append(word)
    output = Path(values["-o"][-1])
    files = compile_object(
        Path(values["-c"][-1]),
        output,
        compiler=bisheng_command.host_compiler(values["--host"]),
        include_dir=include_dir,
        arch=values["--npu-arch"][-1],
        enable_simt="--enable-simt" in options,
        options=[option for option in options if option not in ("-MD", "-MMD", "-MP")],
        language=values["-x"][0],
    )
    files += response_files
    if values["-MF"]:
        write_depfile(Path(values["-MF"][-1]), values["-MT"][-1], files, output)
    elif values["--make-root"]:
        include_in_makefile(Path(values["--make-root"][-1]), output, files)


def _for_link(command: list[str], library: Path, link_dir: str) -> list[str]:
    if "-o" in command and "-static" not in command:  # The archiver's commands come here too.
        if Path(command[0]).name in bisheng_command.NAMES:
            return command  # It comes back here.
        command = host_options(command)
        if errors := find_missing_instances(command):
            raise BuildError(errors)
        # When it installs, CMake cuts its own run path off the end.
        first_option = next(at for at, word in enumerate(command) if word.startswith("-"))
        command[first_option:first_option] = ["-Xlinker", "-rpath", "-Xlinker", str(library.parent)]
        command += [f"-L{link_dir}", "-pthread", "-Wl,--as-needed", str(library)]
    return command
