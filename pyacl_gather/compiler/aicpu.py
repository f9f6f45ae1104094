"""AI CPU kernels: their builds for the device and for the host, and their launches."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex

from .._toolkit.extension import lib
from ..errors import (
    ArgumentTypeError,
    CompileError,
    InvalidArgumentError,
    ToolkitError,
    UnsupportedError,
)
from ..runtime.streams import StreamLike
from . import aicpu_launchers, launchers
from .build import Project
from .convention import Word, in_integer_registers
from .descriptions import read_types
from .kernel import Dimensions, Kernel
from .launchers import Instance
from .scanning import Declaration
from .source import Source
from .submission import Launcher, open_library
from .types import CType, Struct

_UNTYPED = "pyacl_host::Untyped"
_SIZE_BYTES = 8


class AicpuBuilds:
    """The libraries of a module's .aicpu files.

    The device's build cannot be asked for a struct's layout, because it is for another CPU. The
    host's build tells it instead: both are 64-bit Linux.
    """

    def __init__(self, project: Project) -> None:
        self._project = project.with_only(".aicpu")
        self._libraries: dict[tuple[str, bool], tuple[Any, int]] = {}

    def describe(self, source: Source, name: str) -> CType:
        """Return a type that a source knows."""
        library = self._project.build({source: launchers.for_type(source, name)}, on_host=True)
        return read_types(open_library(library), 0, name)[0]

    def argument(self, source: Source, instance: Instance) -> Struct | None:
        """Return the struct that a kernel's parameter points to, if it does."""
        [found] = read_types(*self._library(source, instance, True), instance.name)
        assert isinstance(found, Struct)
        return None if found.name == _UNTYPED else found

    def launcher(
        self, source: Source, instance: Instance, struct: Struct, on_host: bool
    ) -> Launcher:
        """Return the caller of a kernel, which takes the struct's size as its header."""
        library, number = self._library(source, instance, on_host)
        stream, size = Word(Launcher.STREAM.offset), Word(Launcher.STREAM.type.size)
        return Launcher(
            instance.name,
            lib.pg_dlsym(library, f"pg_launch_{number}".encode()),
            [("args", struct)],
            lambda fields: in_integer_registers([stream, Word(fields[0].offset, True), size]),
            header=_SIZE_BYTES,
        )

    def _library(self, source: Source, instance: Instance, on_host: bool) -> tuple[Any, int]:
        if (instance.name, on_host) not in self._libraries:
            # One run of the compiler serves all of a file's kernels that are no templates.
            plain = [Instance(each) for each in source.kernels.values() if _is_plain(each)]
            try:
                self._build(source, plain if instance in plain else [instance], on_host)
            except CompileError:
                if instance not in plain or len(plain) == 1:
                    raise
                self._build(source, [instance], on_host)
        return self._libraries[instance.name, on_host]

    def _build(self, source: Source, instances: Sequence[Instance], on_host: bool) -> None:
        if on_host:
            additions = {source: aicpu_launchers.for_host(source, instances)}
            library = open_library(self._project.build(additions, on_host=True))
        else:
            text = aicpu_launchers.launching_source(source, instances)
            try:
                library = open_library(self._project.with_launchers(text).build({}))
            except ToolkitError as error:  # Bisheng leaves it to the loader to miss an instance.
                if not instances[0].arguments or "undefined symbol" not in str(error):
                    raise
                raise _no_instantiation(source, instances[0]) from None
        self._libraries |= {(i.name, on_host): (library, n) for n, i in enumerate(instances)}


def _is_plain(kernel: Declaration) -> bool:
    return kernel.is_aicpu and kernel.is_defined and not kernel.template and _takes_pointer(kernel)


def _takes_pointer(kernel: Declaration) -> bool:
    return [each.type[-1:] for each in kernel.parameters] in ([("*",)], [("GM_ADDR",)])


def _no_instantiation(source: Source, instance: Instance) -> CompileError:
    from .._toolkit.emulator_build.instances import missing_instantiation

    error = CompileError(
        missing_instantiation(aicpu_launchers.instantiation(instance), source.path)
    )
    error.file = str(source.path)
    return error


class AicpuKernel(Kernel):
    """A kernel of the AI CPU, which takes one struct. Calling it queues a launch."""

    def __init__(
        self,
        builds: AicpuBuilds,
        source: Source,
        instance: Instance,
        named: Struct | None,
        require_usable: Callable[[], None],
    ) -> None:
        declaration = instance.declaration
        if not declaration.is_defined:
            raise InvalidArgumentError(
                f"{instance.name} is only declared; also compile the .aicpu file that defines it"
            )
        if not _takes_pointer(declaration):
            raise UnsupportedError(
                f"{instance.name} must take one pointer, void* or to a struct; parameters by value "
                "are an experimental form that Python does not launch"
            )
        struct = _choose_struct(instance, builds.argument(source, instance), named)
        self._build = functools.partial(builds.launcher, source, instance, struct)
        self._header = struct.size.to_bytes(_SIZE_BYTES, "little")
        super().__init__(
            declaration,
            None,
            has_threads=False,
            instantiate=lambda _: self._build(False),
            require_usable=require_usable,
        )

    def __call__(
        self,
        *args: object,
        blocks: Dimensions | None = None,
        threads: Dimensions | None = None,
        dynamic_ub: SupportsIndex = 0,
        stream: StreamLike = None,
    ) -> None:
        """Queue a launch with a copy of the struct, which is given as a dict or a NumPy record.

        `stream` must be one that runs no AI core kernels.
        """
        if blocks not in (None, 1) or threads is not None or dynamic_ub != 0:
            raise ArgumentTypeError(
                f"{self.name} runs once, on the AI CPU; leave out blocks=, threads= and dynamic_ub="
            )
        self._prepare_tiler(on_host=False).submit(args, stream, self._header)

    def _prepare_tiler(self, *, on_host: bool) -> Launcher:
        self._require_usable()
        assert self._launcher
        return self._on_host if on_host else self._launcher

    @functools.cached_property
    def _on_host(self) -> Launcher:
        return self._build(True)


def _choose_struct(instance: Instance, declared: Struct | None, named: Struct | None) -> Struct:
    if declared and named and declared != named:
        raise InvalidArgumentError(
            f"args is {named.name}, but {instance.name} takes a {declared.name}*; leave args out"
        )
    if struct := declared or named:
        return struct
    if not instance.declaration.parameters[0].name:  # So it cannot read any.
        return Struct("its unnamed parameter", 1, 1, ())
    raise InvalidArgumentError(
        f"{instance.name} takes an untyped pointer; name the struct that it points to, in the "
        f'form kernel("{instance.name}", args="Args")'
    )
