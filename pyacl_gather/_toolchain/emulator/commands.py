"""Run the host's compiler."""

from __future__ import annotations

import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from subprocess import CompletedProcess

#: `run_command`, with its folder and variables given.
Run = Callable[[list[str], bytes], CompletedProcess[bytes]]


class BuildError(Exception):
    """The source did not compile. The text is the compiler's output."""

    #: What the compiler had made before it failed.
    partial_output = b""


def run_command(
    command: list[str], stdin: bytes, *, folder: Path | None, variables: Mapping[str, str] | None
) -> CompletedProcess[bytes]:
    """Raise `BuildError` if it fails."""
    try:
        result = subprocess.run(
            command, input=stdin, cwd=folder, env=variables, capture_output=True, check=False
        )
    except OSError as error:
        raise BuildError(f"cannot run the compiler {command[0]}: {error.strerror}") from None
    if result.returncode:
        diagnostics = result.stderr.decode(errors="replace")
        failure = BuildError(diagnostics or f"{command[0]} ended with status {result.returncode}")
        failure.partial_output = result.stdout
        raise failure
    return result
