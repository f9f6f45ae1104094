"""What the compiler is given to make the instrumented build: the source, and the options."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ..._ascendc.editing import Tokens
from ..._ascendc.syntax import after_template_arguments, start_of_callee

# No optimiser may drop an access, or blur its line. Frame pointers lead to the user's line.
_OPTIONS = """
    -O0 -g0 -g1 -w -fplt -fno-omit-frame-pointer -fno-stack-protector -fno-verbose-asm
    -fno-sanitize=all -fsanitize=kernel-address,integer-divide-by-zero,alignment
    -fsanitize-recover=alignment
"""
# Optimising the instrumented build hides the lines of API calls, and stores such as ``*p += 1``.
_OPTIMISE_INSTRUMENTED = "-DPYACL_OPTIMISE_INSTRUMENTED"
_SETTINGS = ("asan-instrumentation-with-call-threshold=0", "asan-stack=0", "asan-globals=0")
_SCALAR_ATOMICS = ("AtomicAdd", "AtomicMax", "AtomicMin", "AtomicCas", "AtomicExch")
_UNWANTED_OPTION = re.compile(r"--coverage|-fprofile-.*|-ftest-coverage|-pg|-g.*")


def instrumented_source(text: str, include_dir: Path) -> str:
    """Return the rewritten source as the instrumented build's build must see it."""
    text = text.replace("bool kIsInstrumented = false;", "bool kIsInstrumented = true;", 1)
    if "asc_atomic_" not in text and "AtomicAdd" not in text:
        return text
    # A block that never looks at an atomic's result cannot know that it is the last.
    tokens = Tokens(text, include_dir)
    for at in range(len(tokens)):
        if _is_atomic(tokens, at) and _is_whole_statement(tokens, at):
            note = " ::pyacl::tell_observers(::pyacl::Note::kDroppedResult), "
            tokens.prepend(start_of_callee(tokens, at), note)
    return tokens.render()


def _is_atomic(tokens: Tokens, at: int) -> bool:
    if tokens[at] in _SCALAR_ATOMICS:
        return tokens[at - 1] not in (".", "->")
    return tokens[at].startswith("Atomic" if tokens[at - 2] == "Simt" else "asc_atomic_")


def _is_whole_statement(tokens: Tokens, callee: int) -> bool:
    start, opener = start_of_callee(tokens, callee), after_template_arguments(tokens, callee + 1)
    if tokens[opener] != "(" or tokens[tokens.partner(opener) + 1] != ";":
        return False
    if tokens[start - 1] == ")":
        return tokens[tokens.partner(start - 1) - 1] in ("if", "for", "while")
    return tokens[start - 1] in (";", "{", "}", "else")


def instrumented_command(command: Sequence[str], is_clang: bool) -> list[str]:
    """Return the command that compiles the instrumented build, given that for the plain code."""
    flag, more = ("-mllvm", ["asan-opt-same-temp=0"]) if is_clang else ("--param", [])
    settings = [word for each in (*_SETTINGS, *more) for word in (flag, "-" * is_clang + each)]
    kept = [word for word in command if not _UNWANTED_OPTION.fullmatch(word)]
    level = ["-O1"] if _OPTIMISE_INSTRUMENTED in command else []
    return [*kept, *_OPTIONS.split(), *level, *settings]
