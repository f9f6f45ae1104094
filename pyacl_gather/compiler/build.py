"""Sources and their settings, and the cached libraries that are built from them."""

from __future__ import annotations

import copy
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .._toolkit import host_tilers, kernel_compiler
from .._toolkit.host_compiler import C_SUFFIXES
from .._toolkit.kernel_compiler import ARCHITECTURES, SIMT_ARCHITECTURE, Unit
from ..errors import CompileError, InvalidArgumentError, UnsupportedError
from ..runtime.lifecycle import prepare_to_spawn, running
from . import cache
from .launchers import Addition
from .preprocessor import Preprocessor
from .settings import (
    Defines,
    PathLike,
    define_options,
    include_options,
    plain_options,
    source_files,
)
from .source import Source, Style

_SEARCH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH")
_PREPROCESSOR_OPTION = re.compile(
    r"(-[DUI]|-isystem|-iquote|-idirafter|-imacros|--include=|--?include)(.*)", re.DOTALL
)


class UnsupportedStyleError(UnsupportedError, CompileError):
    """A source cannot be compiled for this chip."""


def build_library(
    *paths: PathLike,
    defines: Defines = None,
    include_dirs: Iterable[PathLike] = (),
    options: Iterable[str] = (),
    debug: bool = False,
) -> Path:
    """Return a cached shared library of the sources as they are, for this toolkit and chip.

    The arguments are those of `compile`. `load` calls the library's own launchers.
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
        given = plain_options(options)
        own = [*define_options(defines), *include_options(include_dirs)]
        runtime = running()
        self._install = runtime._toolkit.install
        self._soc, self.arch = runtime.backend.soc, runtime.backend.arch
        require_kernels(self.arch, self._soc)
        for option in given:
            if option.startswith("--npu-arch="):
                require_architecture(option.partition("=")[2], f"the option {option}")
        self._options = [
            *(["-O0", "-g"] if debug else ["-O2"]),
            *own,
            *(each for each in given if not each.startswith(("--npu-arch=", "--enable-simt"))),
        ]
        # Options may name files, also by relative paths.
        self._folder = Path.cwd() if given else None
        self._named_files = [Path(each).absolute() for each in given if os.path.isfile(each)]  # noqa: PTH113 (never raises)
        self.sources = [
            read_source(path, self.arch, self._options, "--enable-simt" in given) for path in files
        ]

    def build(self, additions: Mapping[Source, Addition], *, on_host: bool = False) -> Path:
        """Return the library of the sources, some of which have more code around them.

        With `on_host` they are .aicpu files, which become plain host code.
        """
        texts = self._texts(additions)
        key = [self._key(texts), host_tilers.identity()] if on_host else self._key(texts)
        try:
            return cache.library(key, lambda output: self._compile(texts, output, on_host))
        except CompileError as error:
            version = running().backend.version
            if not self._install.is_emulator and version.startswith("8."):
                error.args = (f"{error}\nKernels need CANN 9.0 or later, and this is {version}.",)
            raise

    def with_only(self, suffix: str) -> Project:
        """Return a project of some of the sources."""
        part = copy.copy(self)
        part.sources = [source for source in self.sources if source.path.suffix == suffix]
        return part

    def with_launchers(self, text: str) -> Project:
        """Return a project with one more .asc file, whose library fails to load if incomplete."""
        more = copy.copy(self)
        path = cache.keep_text(text, "launchers.asc")
        more.sources = [*self.sources, read_source(path, self.arch, [], force_simt=False)]
        more._options = [*self._options, "-Wl,-z,now"]
        return more

    def is_built(self, additions: Mapping[Source, Addition]) -> bool:
        """Return whether `build` would need no compiler."""
        return cache.has(self._key(self._texts(additions)))

    def _texts(self, additions: Mapping[Source, Addition]) -> list[str]:
        texts = []
        for source in self.sources:
            before, after = additions.get(source, Addition())
            texts.append(f"{before}#line 1 {_quoted(source.path)}\n{source.text}\n\n{after}")
        return texts

    def _key(self, texts: list[str]) -> object:
        from .. import __version__

        return [
            [__version__, self._soc, self.arch, self._options, self._folder, texts],
            [(source.style, list(source.headers.items())) for source in self.sources],
            [cache.file_digest(path) for path in self._named_files],
            [os.environ.get(name) for name in _SEARCH_VARIABLES],
            kernel_compiler.identity(self._install, [source.path for source in self.sources]),
        ]

    def _compile(self, texts: list[str], output: Path, on_host: bool) -> list[Path]:
        units = []
        for number, (source, text) in enumerate(zip(self.sources, texts, strict=True)):
            file = output.parent / str(number) / source.path.name
            file.parent.mkdir()
            file.write_text(text, encoding="utf-8")
            units.append(Unit(file, source.style is Style.SIMT, source.path.parent))
        self._require_same_headers()
        install, options = self._install, self._options
        if not install.is_emulator:
            prepare_to_spawn()
        if on_host:
            read = host_tilers.build_for_host(install, units, output, options)
        else:
            read = kernel_compiler.build_module(install, units, output, self.arch, options)
        self._require_same_headers()
        return read

    def _require_same_headers(self) -> None:
        for source in self.sources:
            for path, expected in source.headers.items():
                if cache.file_digest(path) != expected:
                    raise CompileError(
                        f"{path} has changed since {source.path.name} was read; compile it again"
                    )


def read_source(path: Path, arch: str, options: Sequence[str], force_simt: bool) -> Source:
    """Read a file as a compiler with these options would. Refuse pure SIMT on a chip without."""
    try:
        source = Source(path, _preprocessor(path, arch, options))
    except OSError as error:
        raise InvalidArgumentError(f"{path} cannot be read: {error.strerror}") from None
    if force_simt and path.suffix == ".asc":
        source.style = Style.SIMT
    if source.style is Style.SIMT and arch != SIMT_ARCHITECTURE:
        raise UnsupportedStyleError(
            f"{path} is SIMT code, which needs {SIMT_ARCHITECTURE} (Ascend 950), but the "
            f"architecture is {arch}. If it is SIMD code, mark its kernels __vector__."
        )
    return source


def _preprocessor(path: Path, arch: str, options: Sequence[str]) -> Preprocessor:
    """Return one that has taken in the options and the environment's search paths."""
    macros, forced = {"__NPU_ARCH__": arch.removeprefix("dav-")}, []
    system = "C_INCLUDE_PATH" if path.suffix in C_SUFFIXES else "CPLUS_INCLUDE_PATH"
    in_search_order = ("-iquote", "-I", "CPATH", "-isystem", system, "-idirafter")
    folders: dict[str, list[str]] = {origin: [] for origin in in_search_order}
    for variable in filter(os.environ.get, ("CPATH", system)):
        folders[variable] = os.environ[variable].split(os.pathsep)
    for option, following in zip(options, [*options[1:], ""], strict=False):
        if match := _PREPROCESSOR_OPTION.fullmatch(option):
            flag, value = match[1], match[2] or following
            if flag == "-D":
                name, has_value, text = value.partition("=")
                macros[name] = text if has_value else "1"
            elif flag == "-U":
                macros.pop(value, None)
            elif flag in folders:
                folders[flag].append(value)
            else:
                forced.append(value)
    searched = [Path(folder).absolute() for group in folders.values() for folder in group]
    preprocessor = Preprocessor(macros, searched)
    for name in forced:
        preprocessor.force_include(name)
    return preprocessor


def require_kernels(arch: str, soc: str) -> None:
    """Refuse a chip that Ascend C kernels do not run on."""
    if arch not in ARCHITECTURES:
        raise UnsupportedError(
            f"{soc} is {arch}, but kernels run on {' and '.join(ARCHITECTURES)} only, as in "
            "Ascend910B1 and Ascend950PR_9579"
        )


def require_architecture(arch: str, what: str) -> None:
    """Refuse code for another architecture than the device's."""
    backend = running().backend
    if arch != backend.arch:
        raise UnsupportedError(
            f"{what} is for {arch}, but {backend.soc} is {backend.arch}; compile for this chip"
        )


def _quoted(path: Path) -> str:
    """Return a path as a C string literal."""
    special = re.compile(r'["\\?\x00-\x1f\udc80-\udcff]')
    return '"' + special.sub(lambda match: f"\\{ord(match[0]) & 0xFF:03o}", str(path)) + '"'
