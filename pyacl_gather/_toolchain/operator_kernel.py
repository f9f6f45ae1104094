"""An operator project's kernel code, built against the emulator's headers with either toolkit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._toolkit.discovery import find_install
from ..errors import CompileError
from . import cache, kernel_compiler
from .dependencies import Dependencies
from .environment import Environment
from .host_compiler import find_compiler
from .kernel_compiler import Build, Unit
from .preprocessor import Preprocessed, Preprocessor
from .settings import expand_response_files

#: These choose the tiling keys that are built, and are not for the compiler.
KEY_OPTIONS = ("--tiling_key=", "--kernel-template-input=")
_END = "<end of the kernel>"
_LAST = "-idirafter"
# Kernels test TILING_KEY_IS in statements of their own, to list the keys of an #if.
_OPTIONS = ("-O2", "-DPYACL_OPERATOR_KERNEL", "-Wno-unused-value")


@dataclass(frozen=True)
class KernelCompiler:
    """Takes texts that stand in for the file `path`. All results are cached."""

    path: Path
    arch: str
    options: Sequence[str]
    environment: Environment

    def preprocess(self, text: str, after: str = "") -> Preprocessed:
        """Return what the user's files hold. Mistakes in them are left to a build."""
        preprocessor = Preprocessor(
            find_install("emulator"),
            self.arch,
            self._options,
            self.environment,
            is_cached=True,
            is_relative=self.environment.has_relative_paths,
            is_ascend_c=True,
        )
        return preprocessor.run(self.path, text.encode(errors="replace"), after)

    def require_preprocessable(self, text: str) -> None:
        """Raise what `preprocess` passes over, such as a missing header."""
        try:
            self.library(f'{text}\n#line 1 "{_END}"\n#error\n')
        except CompileError as error:
            if error.file != _END:
                error.args = (str(error).partition(f"{_END}:")[0].strip(),)
                raise error from None

    def library(self, text: str) -> Path:
        """Return a library for the emulator's executor."""

        def make(unit: Unit, output: Path) -> list[Path]:
            return kernel_compiler.build_module(
                find_install("emulator"), [unit], output, self.arch, self._options, self.environment
            )

        return self._cached(text, "kernels.so", make)

    def printed_by(self, text: str, options: Sequence[str]) -> str:
        """Return what a program prints. `options` are added to those of a library."""

        def make(unit: Unit, output: Path) -> list[Path]:
            files: list[Path] = []
            program, environment = output.with_name("program"), self.environment
            rest, linking = kernel_compiler.module_options([*self._options, *options], environment)
            install = find_install("emulator")
            build = Build(install, self.arch, output.parent, rest, linking, environment)
            build.files_read = files
            build.run([unit], program)
            # CANN's libraries may be on the path, under the names that the emulator has too.
            result = environment.run([str(program)], LD_LIBRARY_PATH="", LD_PRELOAD="")
            if result.returncode:
                raise CompileError(
                    f"a program made from {self.path} ended with status {result.returncode}:\n"
                    + result.stderr.decode(errors="replace")
                )
            output.write_bytes(result.stdout)
            return files

        return self._cached(text, "printed.txt", make).read_text(errors="replace")

    @property
    def _options(self) -> list[str]:
        first = [each for each in self.options if not each.startswith((*KEY_OPTIONS, _LAST))]
        # They stay behind our headers, but must not count as the system's, which we do not rewrite.
        last = [each.removeprefix(_LAST) for each in self.options if each.startswith(_LAST)]
        folders = (*find_install("emulator").include_dirs, *last)
        return [*_OPTIONS, *first, *(f"-I{folder}" for folder in folders)]

    def _cached(self, text: str, name: str, make: Callable[[Unit, Path], list[Path]]) -> Path:
        install, environment = find_install("emulator"), self.environment
        compiler = expand_response_files(find_compiler(False, environment), environment.folder)
        is_relative = environment.has_relative_paths

        def build(output: Path) -> Dependencies:
            scratch = output.parent
            start_ns, copy = scratch.stat().st_ctime_ns, scratch / "source" / self.path.name
            copy.parent.mkdir()
            copy.write_text(text, encoding="utf-8", errors="replace")
            read = make(Unit(copy, ".asc", home=self.path.parent), output)
            words = [*compiler[1:], *self._options]
            search = cache.start_search(environment, install.root, words, is_relative)
            search.add_files(path for path in read if not path.is_relative_to(scratch))
            search.add_folders([self.path.parent])
            search.add_text(text)
            return search.finish(start_ns)

        key = [
            [name, self.path, text, self.arch, self._options],
            [environment.variables, environment.folder if is_relative else None],
            kernel_compiler.identity(install, compiler, environment),
        ]
        return cache.find_or_build(key, build, name).file
