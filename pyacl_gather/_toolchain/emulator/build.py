"""Preprocess, rewrite, compile."""

from __future__ import annotations

import codecs
import functools
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import CompletedProcess

from ..._ascendc.preprocessed import files_read, with_absolute_paths
from ..._ascendc.rewrite.passes import rewrite
from ..._ascendc.target import Target
from ..._text import source_text
from ..options import sort_options
from .depfiles import take_depfile_options
from .instrumented import InstrumentedBuild, note_of_failure
from .instrumented_input import instrumented_command, instrumented_source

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

# The second byte of a GBK character can be a backslash, which would join the next line to it.
_FALSE_CONTINUATION = re.compile(
    rb"(//(?:[^\n\x81-\xfe]|[\x81-\xfe][^\n])*?[\x81-\xfe]\\)(?=[ \t]*\r?\n)"
)

_Run = Callable[[list[str], bytes], CompletedProcess[bytes]]


class BuildError(Exception):
    """The source did not compile. The text is the compiler's output."""

    #: What the compiler had made before it failed.
    partial_output = b""


def compile_object(
    source: Path,
    output: Path,
    *,
    compiler: Sequence[str],
    include_dir: Path,
    arch: str,
    enable_simt: bool,
    options: Sequence[str] = (),
    is_aicpu: bool | None = None,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> list[Path]:
    """Compile an .asc or .aicpu file into a PIC object, and return every file that was read.

    The code is optimised unless `options` has ``-g`` or its own ``-O``. Warnings go to stderr.
    `is_aicpu` overrides the suffix. `folder` and `variables` are the compiler's, if not ours.
    """
    run = functools.partial(_run, folder=folder, variables=variables)
    is_aicpu = source.suffix == ".aicpu" if is_aicpu is None else is_aicpu
    target = Target(None, pure_simt=False) if is_aicpu else _core_target(source, arch, enable_simt)
    include_dir = include_dir.absolute()
    debug = any(option.startswith("-g") and option != "-g0" for option in options)
    options, depfile = take_depfile_options(options, output, folder or Path())
    options, macros = sort_options(options)
    options = [*_OPTIONS.split(), "-O0" if debug else "-O2", *options]
    with tempfile.NamedTemporaryFile(suffix=".h", buffering=0) as header:
        header.write(os.fsencode(macros))
        first = ["-include", str(include_dir / "pyacl" / "prelude.h")]
        first += ["-include", header.name] if macros else []
        command = [*compiler, *first, *options, *target.defines(), f"-I{include_dir}"]
        try:
            preprocessed = _preprocess(run, source, command)
        except BuildError as error:
            read = files_read(error.partial_output.decode("latin-1"))
            _require_readable([(folder or Path.cwd()) / path for path in read])
            raise
    text = preprocessed.stdout.decode("latin-1")
    if folder:
        text = with_absolute_paths(text, folder)
    included = (path.absolute() for path in files_read(text) if path != Path(header.name))
    files = list(dict.fromkeys([source.absolute(), *included]))
    _require_readable(files[1:])

    # A line table lets the checker name the host's calls.
    has_host_code = re.search(r"\bint\s+main\s*\(|<<<", text)
    line_table = ["-g1"] if has_host_code else []
    command = [*compiler, *line_table, *options, *_options_for_compiler(text)]
    rewritten = rewrite(text, target, include_dir, source.name)
    warnings = _compile(run, command, rewritten, include_dir, output, source.name, folder or Path())
    if warnings := preprocessed.stderr + warnings:
        sys.stderr.write(warnings.decode(errors="replace"))
    if depfile:
        depfile.write(files, output)
    return files


def _require_readable(headers: Sequence[Path]) -> None:
    for path in headers:
        if not path.is_relative_to("/usr") and _repair(_read(path)) is not None:
            raise BuildError(
                f"{path}: error: the compiler misreads this header's encoding. Save it as UTF-8."
            )


def _compile(
    run: _Run,
    command: list[str],
    text: str,
    include_dir: Path,
    output: Path,
    name: str,
    folder: Path,
) -> bytes:
    """Make an object of the code and its instrumented build, side by side. Return the warnings."""
    is_clang = _is_clang(text)
    files = ["-fno-lto", "-S", "-x", "c++-cpp-output", "-", "-o", "-"]
    assemble = [*command, "-g0", "-w", "-c", "-x", "assembler", "-", "-o", _as_operand(output)]

    def make_instrumented() -> InstrumentedBuild:
        source = instrumented_source(text, include_dir).encode("latin-1")
        sanitized = run([*instrumented_command(command, is_clang), *files], source).stdout
        if not sanitized:
            raise BuildError(f"{command[0]} gave no code")
        return InstrumentedBuild(sanitized, include_dir, is_clang, folder)

    with ThreadPoolExecutor(1) as pool:
        instrumented = pool.submit(make_instrumented)
        plain = run([*command, *files], text.encode("latin-1"))
    try:
        run(assemble, plain.stdout + instrumented.result().behind(plain.stdout))
    except BuildError as error:
        # Some correct code compiles only with optimisation, so the kernels still have to run.
        run(assemble, plain.stdout + note_of_failure(name))
        warning = f"{name}: warning: its instrumented build failed, so a check of it will fail:\n"
        return plain.stderr + f"{warning}{str(error).rstrip()}\n".encode(errors="replace")
    return plain.stderr


def _is_clang(preprocessed: str) -> bool:
    return '"<command line>"' in preprocessed[:4096]


def _options_for_compiler(preprocessed: str) -> list[str]:
    if _is_clang(preprocessed):
        return _CLANG_OPTIONS.split()
    # GCC removes an endless loop that has no effect since release 10, which added the option.
    is_old = re.search(r"kGccVersion =\s+(#.*\s+)*\d\b", preprocessed)
    return [*_GCC_OPTIONS.split(), *([] if is_old else ["-fno-finite-loops"])]


def _core_target(source: Path, arch: str, enable_simt: bool) -> Target:
    if arch not in _ARCHITECTURES:
        raise BuildError(
            f"{source}: error: --npu-arch is {arch!r}; kernels run on dav-2201 and dav-3510"
        )
    if enable_simt and arch != "dav-3510":
        raise BuildError(f"{source}: error: {arch} has no SIMT; --enable-simt needs dav-3510")
    return Target(_ARCHITECTURES[arch], enable_simt)


def _preprocess(run: _Run, source: Path, command: list[str]) -> CompletedProcess[bytes]:
    command += ["-E", "-x", "c++"]
    repaired = _repair(_read(source))
    if repaired is None:
        return run([*command, _as_operand(source)], b"")
    name = re.sub(rb'[\\"\n]', lambda match: b"\\%03o" % match[0][0], os.fsencode(source))
    command += ["-iquote", str(source.absolute().parent), "-"]
    return run(command, b'#line 1 "%s"\n%s' % (name, repaired))


def _repair(content: bytes) -> bytes | None:
    """Return the content as a compiler can read it, or None if it can as it is."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return source_text(content).encode()
    try:
        content.decode()
    except UnicodeDecodeError:
        repaired, count = _FALSE_CONTINUATION.subn(rb"\1.", content)
        return repaired if count else None
    return None


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BuildError(f"{path}: error: {error.strerror}") from None


def _as_operand(path: Path) -> str:
    return f"./{path}" if str(path).startswith(("-", "@")) else str(path)


def _run(
    command: list[str], stdin: bytes, *, folder: Path | None, variables: Mapping[str, str] | None
) -> CompletedProcess[bytes]:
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
