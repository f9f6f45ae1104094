"""Sources and their settings, and the cached libraries that are built from them."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from .._ascendc.source import Source, Style
from .._toolchain import cache, host_tilers, kernel_compiler
from .._toolchain.dependencies import Dependencies, Search, file_digest
from .._toolchain.environment import Environment
from .._toolchain.host_compiler import find_compiler
from .._toolchain.kernel_compiler import Unit
from .._toolchain.preprocessor import Preprocessor, quoted
from .._toolchain.reading import read_source
from .._toolchain.settings import (
    Defines,
    PathLike,
    define_options,
    expand_response_files,
    include_options,
    plain_options,
    source_files,
)
from .._toolkit import chips
from .._toolkit.chip_table import KERNEL_ARCHITECTURES
from ..errors import CompileError, UnsupportedError
from ..runtime.lifecycle import prepare_to_spawn, running
from .launchers import Addition


def build_library(
    *paths: PathLike,
    defines: Defines = None,
    include_dirs: Iterable[PathLike] = (),
    options: Iterable[str] = (),
    debug: bool = False,
) -> Path:
    """Return a cached shared library of the sources as they are, for this toolkit and chip.

    The arguments are those of `compile`. `load` calls the library's own launchers. The file stays
    at least until this process ends.
    """
    return Project(paths, defines, include_dirs, options, debug).build({})


class Project:
    """Sources as they were when they were read, and how to compile them."""

    def __init__(
        self,
        paths: Sequence[PathLike],
        defines: Defines,
        include_dirs: Iterable[PathLike],
        options: Iterable[str],
        debug: bool,
    ) -> None:
        files = source_files(paths)
        self._environment = environment = Environment.current()
        given = plain_options(options, environment.folder)
        own = [*define_options(defines), *include_options(include_dirs)]
        runtime = running()
        self._install = runtime._toolkit.install
        self._soc, self.arch = runtime.backend.soc, runtime.backend.arch
        require_kernels(self.arch, self._soc)
        for option in given:
            if option.startswith("--npu-arch="):
                arch = kernel_architecture(option.partition("=")[2])
                require_architecture(arch, f"the option {option}")
        self._options = [
            *(["-O0", "-g"] if debug else ["-O2"]),
            *own,
            *(each for each in given if not each.startswith(("--npu-arch=", "--enable-simt"))),
        ]
        #: Whether the working folder may matter.
        self._is_relative = bool(given) or environment.has_relative_paths
        self._preprocessor = Preprocessor(
            self._install,
            self.arch,
            self._options,
            environment,
            is_cached=True,
            is_relative=self._is_relative,
        )
        if not self._install.is_emulator:
            self._preprocessor.prepare_to_spawn = prepare_to_spawn
        force_simt = "--enable-simt" in given
        self.sources = [read_source(path, self._preprocessor, force_simt) for path in files]
        self._is_relative |= any(".incbin" in "".join(each.words) for each in self.sources)
        #: Those of its first library, which the copies of a project share.
        self._first: list[Dependencies] = []
        for source in self.sources:
            self._require_right_headers(source)

    def build(self, additions: Mapping[Source, Addition], *, on_host: bool = False) -> Path:
        """Return the library of the sources, some of which have more code around them.

        With `on_host` they are .aicpu files, which become plain host code.
        """
        # The kernels of one module must not mix the old files with the new.
        if self._first and (path := self._first[0].first_change()):
            raise _has_changed(path, self.sources[0])
        texts = self._texts(additions)
        try:
            entry = cache.find_or_build(
                self._key(texts, on_host), lambda output: self._compile(texts, output, on_host)
            )
        except CompileError as error:
            version = running().backend.version
            if not self._install.is_emulator and version.startswith("8."):
                error.args = (f"{error}\nKernels need CANN 9.0 or later, and this is {version}.",)
            raise
        self._first[:] = self._first or [entry.dependencies]
        return entry.file

    def with_only(self, suffix: str) -> Project:
        """Return a project of some of the sources."""
        part = copy.copy(self)
        part.sources = [source for source in self.sources if source.language == suffix]
        return part

    def with_launchers(self, text: str) -> Project:
        """Return a project with one more .asc file, whose library fails to load if incomplete."""
        more = copy.copy(self)
        path = cache.keep_text(text, "launchers.asc")
        more.sources = [*self.sources, read_source(path, replace(self._preprocessor, options=[]))]
        more._options = [*self._options, "-Wl,-z,now"]
        return more

    def is_built(self, additions: Mapping[Source, Addition]) -> bool:
        """Return whether `build` would need no compiler."""
        if entry := cache.find(self._key(self._texts(additions), on_host=False)):
            self._first[:] = self._first or [entry.dependencies]
        return entry is not None

    def _texts(self, additions: Mapping[Source, Addition]) -> list[str]:
        texts = []
        for source in self.sources:
            before, after = additions.get(source, Addition())
            texts.append(f"{before}#line 1 {quoted(source.path)}\n{source.text}\n\n{after}")
        return texts

    def _compilers(self, on_host: bool) -> list[str]:
        """Return the words of the commands that a build starts with."""
        environment, paths = self._environment, [source.path for source in self.sources]
        if on_host:
            return find_compiler(False, environment)
        return kernel_compiler.compilers(self._install, paths, environment)

    def _key(self, texts: list[str], on_host: bool) -> object:
        from .. import __version__

        environment = self._environment
        compilers = expand_response_files(self._compilers(on_host), environment.folder)
        return [
            [__version__, self._soc, self.arch, self._options, on_host, texts],
            [(source.style, list(source.headers.items())) for source in self.sources],
            [environment.variables, environment.folder if self._is_relative else None],
            kernel_compiler.identity(self._install, compilers, environment),
        ]

    def _compile(self, texts: list[str], output: Path, on_host: bool) -> Dependencies:
        scratch = output.parent
        start_ns, units = scratch.stat().st_ctime_ns, []
        for number, (source, text) in enumerate(zip(self.sources, texts, strict=True)):
            file = scratch / str(number) / source.path.name
            file.parent.mkdir()
            file.write_text(text, encoding="utf-8")
            units.append(
                Unit(file, source.language, source.style is Style.SIMT, source.path.parent)
            )
        self._require_same_headers()
        install, options, environment = self._install, self._options, self._environment
        if not install.is_emulator:
            prepare_to_spawn()
        if on_host:
            read = host_tilers.build_for_host(install, units, output, options, environment)
        else:
            arch = self.arch
            read = kernel_compiler.build_module(install, units, output, arch, options, environment)
        self._require_same_headers()
        read = [path for path in read if not path.is_relative_to(scratch)]
        return self._search(read, on_host).finish(start_ns)

    def _search(self, read: list[Path], on_host: bool) -> Search:
        # The compilers themselves are in the key.
        words = [*self._compilers(on_host)[1:], *self._options]
        search = cache.start_search(self._environment, self._install.root, words, self._is_relative)
        search.add_files(read)
        for source in self.sources:
            search.add_folders([source.path.parent])
            search.add_text(source.text)
        return search

    def _require_same_headers(self) -> None:
        for source in self.sources:
            for path, expected in source.headers.items():
                if file_digest(path) != expected:
                    raise _has_changed(path, source)

    def _require_right_headers(self, source: Source) -> None:
        """Refuse a build in which a file beside the source would hide another header.

        The compiler gets a copy of the source, so the original's folder leads its search path.
        """
        is_for_bisheng = not self._install.is_emulator and source.style is not Style.HOST
        for spelling, header in source.searched_headers.items():
            beside = source.path.parent / spelling[1:-1]
            is_searched = spelling[0] == '"' or is_for_bisheng
            if is_searched and file_digest(beside) not in (None, file_digest(header)):
                raise CompileError(
                    f"#include {spelling} means {header}, but the compiler would take {beside}, "
                    f"which lies beside {source.path.name}; rename one of the two"
                )


def _has_changed(path: object, source: Source) -> CompileError:
    return CompileError(f"{path} has changed since {source.path.name} was read; compile it again")


def require_kernels(arch: str, soc: str) -> None:
    """Refuse a chip that Ascend C kernels do not run on."""
    if arch not in KERNEL_ARCHITECTURES:
        raise UnsupportedError(
            f"{soc} is {arch}, but kernels run on {' and '.join(KERNEL_ARCHITECTURES)} only, as in "
            "Ascend910B1 and Ascend950PR_9579, or 910b and 950 for short"
        )


def kernel_architecture(name: str) -> str:
    """Return the architecture that ``--npu-arch`` names, itself or through a chip."""
    if (arch := chips.as_architecture(name)) not in KERNEL_ARCHITECTURES:
        short = [
            each for each, family in chips.FAMILIES.items() if family.arch in KERNEL_ARCHITECTURES
        ]
        raise UnsupportedError(
            f"--npu-arch is {name!r}; pass {' or '.join(KERNEL_ARCHITECTURES)}, or a chip that "
            f"runs kernels: {', '.join(short)}, or a full name such as Ascend910B1"
        )
    return arch


def require_architecture(arch: str, what: str) -> None:
    """Refuse code for another architecture than the device's."""
    backend = running().backend
    if arch != backend.arch:
        raise UnsupportedError(
            f"{what} is for {arch}, but {backend.soc} is {backend.arch}; compile for this chip"
        )
