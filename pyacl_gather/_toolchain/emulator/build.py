"""Preprocess, rewrite, compile."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..._ascendc.annotate.passes import annotate
from ..._ascendc.pruning import pruned
from ..._ascendc.rewrite.in_step import TURN
from ..._ascendc.rewrite.passes import rewrite
from ..._ascendc.target import Target
from ..options import as_operand, sort_options, unmodelled_options
from .commands import BuildError, Run, run_command
from .depfiles import take_depfile_options
from .gaps import with_gaps_named
from .header_index import only_on_3510, read_index, read_narrow_parameters
from .instrumented import InstrumentedBuild, note_of_failure
from .instrumented_options import instrumented_command
from .preprocessing import Reader

_ARCHITECTURES = {"dav-2201": 2201, "dav-3510": 3510}

_OPTIONS = """
    -std=gnu++17 -fPIC -pthread -fno-semantic-interposition -U_FORTIFY_SOURCE -Wno-unknown-pragmas
    -fno-strict-aliasing -fwrapv -ffp-contract=off -fno-math-errno
    -fsanitize=integer-divide-by-zero -fstack-clash-protection
"""
# Unique symbols would be shared by two modules whose kernels have the same name.
_GCC_OPTIONS = "-fno-gnu-unique"
# Clang spares macros these warnings, but by now the macros are gone.
_CLANG_OPTIONS = """
    -Wno-unused-command-line-argument -Wno-parentheses-equality -Wno-self-assign
    -Wno-gnu-line-marker -Wno-unknown-warning-option -Wno-extern-c-compat -fno-finite-loops
"""
_OTHER_THAN_ASSERTION = re.compile(r": error: (?!static.assert)")
_OTHER_THAN_NEW_MEANING = re.compile(r"error: (?!.*changes meaning of)")


def compile_object(
    source: Path,
    output: Path,
    *,
    compiler: Sequence[str],
    include_dir: Path,
    arch: str,
    enable_simt: bool,
    options: Sequence[str] = (),
    language: str | None = None,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
    extend: Callable[[str], str] = str,
) -> list[Path]:
    """Compile a file of kernels into a PIC object, and return every file that was read.

    The code is optimised unless `options` has ``-g`` or its own ``-O``. Warnings go to stderr.
    `language` overrides the suffix: asc, aicpu, or cpp for the launches of ``ascendc_library()``.
    `folder` and `variables` are the compiler's, if not ours. `extend` may add generated code to
    the preprocessed text.
    """
    run = functools.partial(run_command, folder=folder, variables=variables)
    target = _target(source, language or source.suffix[1:], arch, enable_simt)
    warnings = unmodelled_options(options, source.name).encode()
    include_dir = include_dir.absolute()
    debug = any(option.startswith("-g") and option != "-g0" for option in options)
    options, depfile = take_depfile_options(options, output, folder or Path())
    options, macros = sort_options(options)
    options = [*_OPTIONS.split(), "-O0" if debug else "-O2", *options]
    reader = Reader(run, source, compiler, options, macros, target, include_dir, folder)
    try:
        reading = reader.read()
        target = target._replace(has_cube_code=reading.has_cube_code)
        rewritten = functools.partial(
            rewrite, extend(reading.text), target, include_dir, source.name
        )
        # A debugger should find each thread running its loop from start to end.
        text = rewritten(in_step=not debug)
        # A line table lets the checker name the host's calls.
        has_host_code = re.search(r"\bint\s+main\s*\(|<<<", reading.text)
        line_table = ["-g1"] if has_host_code else []
        command = [*compiler, *line_table, *options, *_options_for_compiler(text)]
        build = functools.partial(
            _compile, run, command, include_dir, output, source.name, folder or Path()
        )
        warnings += reading.warnings + _with_shortcuts(build, text, rewritten, include_dir)
    except BuildError as error:
        elsewhere = only_on_3510(include_dir) if target.arch == 2201 else []
        raise BuildError(with_gaps_named(str(error), elsewhere)) from None
    if warnings:
        sys.stderr.write(warnings.decode(errors="replace"))
    if depfile:
        depfile.write(reading.files, output)
    return reading.files


def _with_shortcuts(
    build: Callable[[str], bytes], text: str, rewritten: Callable[..., str], include_dir: Path
) -> bytes:
    """Try with few headers and with loops in step. Errors are those of the text without either."""
    try:
        return build(shorter := pruned(text, read_index(include_dir), include_dir))
    except BuildError as error:
        if TURN in text:
            text = rewritten(in_step=False)
        # The index goes by names alone, so only the whole text can tell that one is unknown.
        elif shorter == text or not _OTHER_THAN_ASSERTION.search(str(error)):
            raise
    return build(text)


def _compile(
    run: Run,
    command: list[str],
    include_dir: Path,
    output: Path,
    name: str,
    folder: Path,
    text: str,
) -> bytes:
    """Make an object of the code and its instrumented build, side by side. Return the warnings."""
    is_clang = _is_clang(text)
    files = ["-fno-lto", "-S", "-x", "c++-cpp-output", "-", "-o", "-"]
    assemble = [*command, "-g0", "-w", "-c", "-x", "assembler", "-", "-o", as_operand(output)]

    def make_instrumented(*, in_full: bool = True) -> InstrumentedBuild:
        signatures = read_narrow_parameters(include_dir) if in_full else None
        source = annotate(text, include_dir, signatures).encode("latin-1")
        sanitized = run([*instrumented_command(command, is_clang), *files], source).stdout
        if not sanitized:
            raise BuildError(f"{command[0]} gave no code")
        return InstrumentedBuild(sanitized, include_dir, is_clang, folder)

    try:
        with ThreadPoolExecutor(1) as pool:
            instrumented = pool.submit(make_instrumented)
            plain = run([*command, *files], text.encode("latin-1"))
    except BuildError as error:
        if "-fpermissive" in command or not _only_changes_meanings(str(error)):
            raise
        return _compile(
            run, [*command, "-fpermissive", "-w"], include_dir, output, name, folder, text
        )
    warning = ""
    try:
        try:
            build = instrumented.result()
        except BuildError as error:
            # The annotations go by the text alone, and may have misread it.
            build = make_instrumented(in_full=False)
            warning = f"{name}: warning: checks and profiles will miss some of it, because:\n"
            warning += f"{str(error).rstrip()}\n"
        run(assemble, plain.stdout + build.behind(plain.stdout))
    except BuildError as error:
        # Some correct code compiles only with optimisation, so the kernels still have to run.
        run(assemble, plain.stdout + note_of_failure(name))
        warning = f"{name}: warning: its instrumented build failed, so a check of it will fail:\n"
        warning += f"{str(error).rstrip()}\n"
    return plain.stderr + warning.encode(errors="replace")


def _only_changes_meanings(errors: str) -> bool:
    """Whether GCC's one objection is to members such as ``Tiling Tiling;``, which Clang takes."""
    return "changes meaning of" in errors and not _OTHER_THAN_NEW_MEANING.search(errors)


def _is_clang(preprocessed: str) -> bool:
    return '"<command line>"' in preprocessed[:4096]


def _options_for_compiler(preprocessed: str) -> list[str]:
    if _is_clang(preprocessed):
        return _CLANG_OPTIONS.split()
    # GCC removes an endless loop that has no effect since release 10, which added the option.
    is_old = re.search(r"kGccVersion =\s+(#.*\s+)*\d\b", preprocessed)
    return [*_GCC_OPTIONS.split(), *([] if is_old else ["-fno-finite-loops"])]


def _target(source: Path, language: str, arch: str, enable_simt: bool) -> Target:
    if language == "aicpu":
        return Target(None, pure_simt=False)
    if arch not in _ARCHITECTURES:
        raise BuildError(
            f"{source}: error: --npu-arch is {arch!r}; kernels run on dav-2201 and dav-3510"
        )
    if enable_simt and arch != "dav-3510":
        raise BuildError(f"{source}: error: {arch} has no SIMT; --enable-simt needs dav-3510")
    return Target(_ARCHITECTURES[arch], enable_simt, has_stubs=language != "asc")
