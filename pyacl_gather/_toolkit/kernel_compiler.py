"""Build programs and libraries that hold kernels: with bisheng, or for the emulator."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import CompileError, ToolkitError
from . import bisheng
from .diagnostics import compile_error
from .discovery import Install
from .host_compiler import (
    C_SUFFIXES,
    CXX_SUFFIXES,
    as_operand,
    find_compiler,
    host_commands,
    link_options,
)

KERNEL_SUFFIXES = (".asc", ".aicpu")
SIMT_ARCHITECTURE = "dav-3510"
ARCHITECTURES = ("dav-2201", SIMT_ARCHITECTURE)


class Unit(NamedTuple):
    """One input file."""

    path: Path
    enable_simt: bool = False
    #: For the copy of a file, the folder of the original, where its quoted includes are.
    home: Path | None = None


@dataclass
class Build:
    """One run of the compilers. It may put files into the folder `scratch`."""

    install: Install
    arch: str
    scratch: Path
    options: Sequence[str] = ()
    library_dirs: Sequence[Path] = ()
    libraries: Sequence[str] = ()
    #: Whether to print each command before it runs.
    verbose: bool = False
    #: What the compiler says that it has read. Bisheng is not asked.
    files_read: list[Path] = field(default_factory=list)

    def run(self, units: Sequence[Unit], output: Path) -> None:
        """Make an executable, or with the option -shared a library, or with -c an object."""
        if "-c" in self.options:
            self._compile(units[0], output)
        elif not self.install.is_emulator and [unit.path.suffix for unit in units] == [".asc"]:
            self._link_with_bisheng([units[0].path], output, self._bisheng_options(units[0]))
        else:
            objects = [
                self._compile(unit, self.scratch / f"{number}-{unit.path.stem}.o")
                for number, unit in enumerate(units)
            ]
            self._link(objects, output)

    def _compile(self, unit: Unit, output: Path) -> Path:
        suffix = unit.path.suffix
        if suffix in (*C_SUFFIXES, *CXX_SUFFIXES):
            options = ["-c", "-fPIC", *self._own_options(unit, "-iquote")]
            self._run_host([unit.path], output, options)
        elif suffix not in KERNEL_SUFFIXES:
            return unit.path
        elif self.install.is_emulator:
            self._compile_for_emulator(unit, output)
        else:
            language = ["-x", "aicpu"] if suffix == ".aicpu" else []
            files = [*language, as_operand(unit.path), "-o", as_operand(output)]
            self._run([self._bisheng(), "-c", "-fPIC", *files, *self._bisheng_options(unit)])
        return output

    def _compile_for_emulator(self, unit: Unit, output: Path) -> None:
        from .emulator_build import BuildError, compile_object  # Only a build needs the rewriter.

        compiler, options = find_compiler(is_c=False), self._own_options(unit, "-iquote")
        style = [f"--npu-arch={self.arch}", *["--enable-simt"] * unit.enable_simt]
        self._announce(f"# for the emulator: {shlex.join([str(unit.path), *style, *options])}")
        try:
            self.files_read += compile_object(
                unit.path,
                output,
                compiler=compiler,
                include_dir=self.install.include_dirs[0],
                arch=self.arch,
                enable_simt=unit.enable_simt,
                options=options,
            )
        except BuildError as error:
            raise compile_error(str(error), self.install) from None

    def _link(self, objects: list[Path], output: Path) -> None:
        if self.install.is_emulator:
            require_instances(objects, self.library_dirs, self.libraries)
            self._run_host(objects, output, self.options, self.libraries)
        else:
            self._link_with_bisheng(objects, output, [])

    def _link_with_bisheng(self, inputs: list[Path], output: Path, options: list[str]) -> None:
        kind = ["-shared", "-fPIC"] if "-shared" in self.options else []
        files = [*map(as_operand, inputs), "-o", as_operand(output)]
        folders = [*self.library_dirs, *(path.parent for path in inputs if path.suffix == ".so")]
        libraries = [f"-l{name}" for name in self.libraries]
        libraries += [f"-L{folder}" for folder in self.library_dirs]
        if not kind:  # A program has to find its libraries by itself, and may call operators.
            libraries = link_options(self.install, folders, self.libraries)
        libraries += [*bisheng.link_options(self.install), *_split(self.options)[1]]
        self._run([self._bisheng(), *kind, *files, *options, *libraries])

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
        return [*home, *_split(self.options)[0]]

    def _run_host(
        self,
        inputs: list[Path],
        output: Path,
        options: Sequence[str],
        libraries: Sequence[str] = (),
    ) -> None:
        from .emulator_build.options import host_options

        for command in host_commands(
            self.install,
            inputs,
            output,
            self.scratch,
            options=host_options(options),
            library_dirs=self.library_dirs,
            libraries=libraries,
        ):
            self._run(command)

    def _run(self, command: list[str]) -> None:
        self._announce(shlex.join(command))
        # Bisheng finds its headers through this, also where set_env.sh was not sourced.
        home = {} if self.install.is_emulator else {"ASCEND_HOME_PATH": str(self.install.root)}
        try:
            result = subprocess.run(
                command,
                env={**os.environ, **home},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=False,
            )
        except OSError as error:
            raise ToolkitError(f"{command[0]} cannot be run: {error.strerror}") from None
        text = result.stdout.decode(errors="replace")
        if result.returncode:
            text = text or f"{command[0]} ended with status {result.returncode}"
            raise compile_error(text, self.install)
        print(text, end="", file=sys.stderr)

    def _announce(self, command: str) -> None:
        if self.verbose:
            print(command, file=sys.stderr)


def require_instances(
    inputs: Sequence[Path], library_dirs: Sequence[Path], libraries: Sequence[str]
) -> None:
    """Refuse to link the emulator's objects if they lack an instance of an AI CPU template."""
    from .emulator_build.instances import find_missing_instances

    searched = [*(f"-L{folder}" for folder in library_dirs), *(f"-l{name}" for name in libraries)]
    if errors := find_missing_instances([*map(as_operand, inputs), *searched]):
        raise CompileError(errors)


def build_module(
    install: Install, units: Sequence[Unit], output: Path, arch: str, options: Sequence[str]
) -> list[Path]:
    """Build a library for this process to load, and return the files known to have been read."""
    linked: dict[str, list[str]] = {"-L": [], "-l": []}
    rest, remaining = ["-shared"], iter(options)
    for option in remaining:
        if option[:2] in linked:
            linked[option[:2]].append(option[2:] or next(remaining, ""))
        else:
            rest.append(option)
    if install.is_emulator:
        # Modules may use the same names as each other, or as the C library, for other things.
        script = output.with_suffix(".map")
        script.write_text("{ local: _Z*; };\n")
        rest += ["-Wl,-Bsymbolic,--no-undefined", "-Xlinker", f"--version-script={script}"]
    build = Build(install, arch, output.parent, rest, list(map(Path, linked["-L"])), linked["-l"])
    build.run(units, output)
    if not output.is_file():
        raise CompileError(f"the compiler made no library with the options {shlex.join(options)}")
    return build.files_read


def identity(install: Install, sources: Sequence[Path]) -> list[object]:
    """Return what changes when the toolkit, or a compiler of these files, does. Runs nothing."""
    command = [] if install.is_emulator else [str(bisheng.find(install))]
    if install.is_emulator or any(path.suffix in CXX_SUFFIXES for path in sources):
        command += find_compiler(is_c=False)
    if any(path.suffix in C_SUFFIXES for path in sources):
        command += find_compiler(is_c=True)
    files = [Path(file).resolve() for file in map(shutil.which, command) if file]
    stamps = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return [install.runtime.resolve(), command, stamps]


def _split(options: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the options for compiling and those for linking, without the kind of output."""
    compiling: list[str] = []
    linking: list[str] = []
    for before, option in zip(["", *options], options, strict=False):
        if "-Xlinker" in (before, option) or option.startswith("-Wl,"):
            linking.append(option)
        elif option not in ("-c", "-shared", "-fPIC"):
            compiling.append(option)
    return compiling, linking
