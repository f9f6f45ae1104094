"""The options with which the compiler makes the instrumented build."""

from __future__ import annotations

import re
from collections.abc import Sequence

# No optimiser may drop an access, or blur its line. Frame pointers lead to the user's line.
_OPTIONS = """
    -O0 -g0 -g1 -w -fplt -fno-omit-frame-pointer -fno-stack-protector -fno-verbose-asm
    -fno-sanitize=all -fsanitize=kernel-address,integer-divide-by-zero,alignment,bounds
    -fsanitize-recover=alignment,bounds -Wno-narrowing
"""
# Optimising the instrumented build hides the lines of API calls, and stores such as ``*p += 1``.
_OPTIMISE_INSTRUMENTED = "-DPYACL_OPTIMISE_INSTRUMENTED"
_SETTINGS = ("asan-instrumentation-with-call-threshold=0", "asan-stack=0", "asan-globals=0")
_UNWANTED_OPTION = re.compile(r"--coverage|-fprofile-.*|-ftest-coverage|-pg|-g.*")


def instrumented_command(command: Sequence[str], is_clang: bool) -> list[str]:
    """Return the command that compiles the instrumented build, given that for the plain code."""
    flag, more = ("-mllvm", ["asan-opt-same-temp=0"]) if is_clang else ("--param", [])
    settings = [word for each in (*_SETTINGS, *more) for word in (flag, "-" * is_clang + each)]
    kept = [word for word in command if not _UNWANTED_OPTION.fullmatch(word)]
    level = ["-O1"] if _OPTIMISE_INSTRUMENTED in command else []
    return [*kept, *_OPTIONS.split(), *level, *settings]
