"""The libraries of a module's .aicpu files: one build for the device, and one for the host."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._ascendc.scanning import Declaration
from .._ascendc.source import Source
from .._launch.aicpu_output import watch_output
from .._launch.convention import Word, in_integer_registers
from .._launch.descriptions import read_types
from .._launch.submission import Launcher, open_library
from .._launch.types import CType, Struct
from .._toolkit.extension import lib
from ..errors import CompileError, ToolkitError
from . import aicpu_launchers, launchers
from .build import Project
from .launchers import Instance

#: The header of a launch, which holds the struct's size.
SIZE_BYTES = 8

_UNTYPED = "pyacl_host::Untyped"


class AicpuBuilds:
    """Builds each library on first use.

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
            header=SIZE_BYTES,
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
                library = open_library(path := self._project.with_launchers(text).build({}))
            except ToolkitError as error:  # Bisheng leaves it to the loader to miss an instance.
                if not instances[0].arguments or "undefined symbol" not in str(error):
                    raise
                raise _no_instantiation(source, instances[0]) from None
            watch_output(path)
        self._libraries |= {(i.name, on_host): (library, n) for n, i in enumerate(instances)}


def _is_plain(kernel: Declaration) -> bool:
    return kernel.is_aicpu and kernel.is_defined and not kernel.template and takes_pointer(kernel)


def takes_pointer(kernel: Declaration) -> bool:
    """Return whether its only parameter is a pointer, which is the form that we launch."""
    return [each.type[-1:] for each in kernel.parameters] in ([("*",)], [("GM_ADDR",)])


def _no_instantiation(source: Source, instance: Instance) -> CompileError:
    from .._toolchain.emulator.instances import missing_instantiation

    error = CompileError(
        missing_instantiation(aicpu_launchers.instantiation(instance), source.path)
    )
    error.file = str(source.path)
    return error
