"""Build programs and libraries that hold kernels: with bisheng, or for the emulator."""

from __future__ import annotations

import contextlib
import functools
import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .._toolkit.discovery import Install
from ..errors import CompileError
from . import bisheng
from .dependencies import file_digest
from .diagnostics import compile_error
from .environment import Environment
from .files_read import TRACE_LINK, depfile_options, read_depfile, read_trace
from .host_compiler import (
    C_SUFFIXES,
    CXX_SUFFIXES,
    find_compiler,
    host_commands,
    library_run_path,
    link_options,
)
from .linking import Linking, split_options, with_absolute_paths
from .options import as_operand, host_options

KERNEL_SUFFIXES = (".asc", ".aicpu")


class Unit(NamedTuple):
    """One input file."""

    path: Path
    #: As in `Source`.
    language: str
    enable_simt: bool = False
    #: For the copy of a file, the folder of the original, where its quoted includes are.
    home: Path | None = None


@dataclass
class Build:
    """One run of the compilers. It may put files into the folder `scratch`."""

    install: Install
    arch: str
    scratch: Path
    options: Sequence[str]
    linking: Linking
    environment: Environment
    #: Whether to print each command before it runs.
    verbose: bool = False
    #: Receives the files that the compilers and the linker have read. Without it nobody asks them.
    files_read: list[Path] | None = None

    def run(self, units: Sequence[Unit], output: Path) -> None:
        """Make an executable, or with the option -shared a library, or with -c an object."""
        if "-c" in self.options:
            self._compile(units[0], output)
        elif not self.install.is_emulator and [unit.path.suffix for unit in units] == [".asc"]:
            with self._listing_headers() as listing:
                options = [*self._bisheng_options(units[0]), *listing]
                self._link_with_bisheng([units[0].path], output, options)
        else:
            objects = [
                self._compile(unit, self.scratch / f"{number}-{unit.path.stem}.o")
                for number, unit in enumerate(units)
            ]
            self._link(objects, output)

    def _compile(self, unit: Unit, output: Path) -> Path:
        if unit.language in KERNEL_SUFFIXES and self.install.is_emulator:
            self._compile_for_emulator(unit, output)
            return output
        with self._listing_headers() as listing:
            if unit.language in KERNEL_SUFFIXES:
                language = [] if unit.path.suffix == ".asc" else ["-x", unit.language[1:]]
                files = [*language, as_operand(unit.path), "-o", as_operand(output)]
                options = [*self._bisheng_options(unit), *listing]
                self._run([self._bisheng(), "-c", "-fPIC", *files, *options])
            else:
                options = ["-c", "-fPIC", *self._own_options(unit, "-iquote"), *listing]
                self._run_host([unit.path], output, options, Linking())
        return output

    @contextlib.contextmanager
    def _listing_headers(self) -> Iterator[list[str]]:
        """Yield the options for a compiler that runs inside the block."""
        if self.files_read is None:
            yield []
            return
        depfile = self.scratch / "headers.d"
        yield depfile_options(depfile)
        self.files_read += read_depfile(depfile, self.environment.start_folder)

    def _compile_for_emulator(self, unit: Unit, output: Path) -> None:
        from . import emulator  # Only a build needs the rewriter.

        options = self._own_options(unit, "-iquote")
        style = [f"--npu-arch={self.arch}", *["--enable-simt"] * unit.enable_simt]
        self._announce(f"# for the emulator: {shlex.join([str(unit.path), *style, *options])}")
        try:
            files = emulator.compile_object(
                unit.path,
                output,
                compiler=find_compiler(False, self.environment),
                include_dir=self.install.include_dirs[0],
                arch=self.arch,
                enable_simt=unit.enable_simt,
                options=options,
                folder=self.environment.start_folder if unit.home else None,
                variables=self.environment.all_variables(),
            )
        except emulator.BuildError as error:
            raise compile_error(str(error), self.install) from None
        if self.files_read is not None:
            self.files_read += files

    def _link(self, objects: list[Path], output: Path) -> None:
        if self.install.is_emulator:
            require_instances(objects, self.linking)
            self._run_host(objects, output, [*self.options, *self._trace()], self.linking)
        else:
            self._link_with_bisheng(objects, output, [])

    def _link_with_bisheng(self, inputs: list[Path], output: Path, options: list[str]) -> None:
        kind = ["-shared", "-fPIC"] if "-shared" in self.options else []
        files = [*map(as_operand, inputs), "-o", as_operand(output)]
        if kind:
            libraries = [*(f"-L{folder}" for folder in self.linking.folders), *self.linking.words]
            libraries += library_run_path(self.install, self.linking)
        else:  # A program has to find all its libraries by itself, and may call operators.
            libraries = link_options(self.install, self.linking)
        libraries += [*bisheng.link_options(self.install), *self._trace()]
        self._run([self._bisheng(), *kind, *files, *options, *libraries])

    def _trace(self) -> list[str]:
        return [] if self.files_read is None else [TRACE_LINK]

    def _bisheng(self) -> str:
        return str(bisheng.find(self.install))

    def _bisheng_options(self, unit: Unit) -> list[str]:
        if unit.path.suffix == ".aicpu":
            first = bisheng.aicpu_options(self.install)
        else:
            first = bisheng.core_options(self.arch, enable_simt=unit.enable_simt)
        return [*first, *self._own_options(unit, "-I")]

    def _own_options(self, unit: Unit, include: str) -> list[str]:
        home = [f"{include}{unit.home}"] if unit.home else []
        return [*home, *(each for each in self.options if each not in ("-c", "-shared", "-fPIC"))]

    def _run_host(
        self, inputs: list[Path], output: Path, options: Sequence[str], linking: Linking
    ) -> None:
        for command in host_commands(
            self.install,
            inputs,
            output,
            self.scratch,
            options=host_options(options),
            linking=linking,
            environment=self.environment,
        ):
            self._run(command)

    def _run(self, command: list[str]) -> None:
        self._announce(shlex.join(command))
        # Bisheng finds its headers through this, also where set_env.sh was not sourced.
        home = {} if self.install.is_emulator else {"ASCEND_HOME_PATH": str(self.install.root)}
        result = self.environment.run(command, **home)
        printed, diagnostics = result.stdout, result.stderr
        if self.files_read is not None:
            files, rest = read_trace(printed, self.environment.start_folder)
            self.files_read += files
            printed, diagnostics = b"", rest + diagnostics
        if result.returncode:
            text = (printed + diagnostics).decode(errors="replace")
            text = text or f"{command[0]} ended with status {result.returncode}"
            raise compile_error(text, self.install)
        print(printed.decode(errors="replace"), end="")
        print(diagnostics.decode(errors="replace"), end="", file=sys.stderr)

    def _announce(self, command: str) -> None:
        if self.verbose:
            print(command, file=sys.stderr)


def require_instances(inputs: Sequence[Path], linking: Linking) -> None:
    """Refuse to link the emulator's objects if they lack an instance of an AI CPU template."""
    from .emulator.instances import find_missing_instances

    searched = [*(f"-L{folder}" for folder in linking.folders), *linking.words]
    if errors := find_missing_instances([*map(as_operand, inputs), *searched]):
        raise CompileError(errors)


def build_module(
    install: Install,
    units: Sequence[Unit],
    output: Path,
    arch: str,
    options: Sequence[str],
    environment: Environment,
) -> list[Path]:
    """Build a library for this process to load, and return the files known to have been read."""
    rest, linking = module_options(options, environment)
    if install.is_emulator:
        # Modules may use the same names as each other, or as the C library, for other things.
        script = output.with_suffix(".map")
        script.write_text("{ local: _Z*; };\n")
        own = ("-Wl,-Bsymbolic,--no-undefined",), ("-Xlinker", f"--version-script={script}")
        linking = linking._replace(items=(*linking.items, *own))
    files: list[Path] = []
    build = Build(install, arch, output.parent, ["-shared", *rest], linking, environment)
    build.files_read = files
    build.run(units, output)
    if not output.is_file():
        raise CompileError(f"the compiler made no library with the options {shlex.join(options)}")
    return files


def module_options(options: Sequence[str], environment: Environment) -> tuple[list[str], Linking]:
    """Sort the options of a library that may be loaded in any folder."""
    # With -MMD, the compiler would not tell of the headers that -isystem finds.
    rest, linking = split_options([o for o in options if o != "-MMD"], environment.folder)
    return rest, with_absolute_paths(linking, environment.folder)


def compilers(install: Install, sources: Sequence[Path], environment: Environment) -> list[str]:
    """Return the words of the commands that compile these files."""
    words = [] if install.is_emulator else [str(bisheng.find(install))]
    if install.is_emulator or any(path.suffix in CXX_SUFFIXES for path in sources):
        words += find_compiler(False, environment)
    if any(path.suffix in C_SUFFIXES for path in sources):
        words += find_compiler(True, environment)
    return words


def identity(install: Install, commands: Sequence[str], environment: Environment) -> list[object]:
    """Return what changes with the toolkit, our own code or a program of the build. Runs none."""
    programs = (each for name in (*commands, "as", "ld") for each in environment.programs(name))
    files = dict.fromkeys(program.resolve() for program in programs)
    stamps = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return [install.runtime.resolve(), commands, stamps, _own_code()]


@functools.cache
def _own_code() -> list[str | None]:
    """Return the digests of the code that reads and rewrites sources, and that writes commands."""
    package = Path(__file__).parents[1]
    files = (file for name in ("_ascendc", "_toolchain") for file in (package / name).rglob("*.py"))
    return list(map(file_digest, sorted(files)))


def is_checkable(library: Path) -> bool:
    """Return whether none of the instrumented builds that belong into a library has failed."""
    from .emulator import is_instrumented

    return is_instrumented(library)
