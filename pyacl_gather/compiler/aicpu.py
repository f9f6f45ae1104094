"""Kernels of the AI CPU, and their launches."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from typing import SupportsIndex

from .._ascendc.source import Source
from .._launch.read_only import with_input_fields
from .._launch.submission import Launcher
from .._launch.types import Struct
from ..errors import ArgumentTypeError, InvalidArgumentError, UnsupportedError
from ..runtime.current import current_stream
from ..runtime.device import Device
from ..runtime.streams import Stream, StreamLike
from .aicpu_builds import SIZE_BYTES, AicpuBuilds, takes_pointer
from .kernel import Kernel
from .launchers import Instance

#: Where the launches without a stream run, for each stream that has been current at one.
_side_streams: weakref.WeakKeyDictionary[Stream, Stream] = weakref.WeakKeyDictionary()


class AicpuKernel(Kernel):
    """A kernel of the AI CPU, which takes one struct."""

    def __init__(
        self,
        builds: AicpuBuilds,
        source: Source,
        instance: Instance,
        named: Struct | None,
        inputs: frozenset[str],
        require_usable: Callable[[], None],
    ) -> None:
        declaration = instance.declaration
        if not declaration.is_defined:
            raise InvalidArgumentError(
                f"{instance.name} is only declared; also compile the .aicpu file that defines it"
            )
        if not takes_pointer(declaration):
            raise UnsupportedError(
                f"{instance.name} must take one pointer, void* or to a struct; parameters by value "
                "are an experimental form that Python does not launch"
            )
        struct = _choose_struct(instance, builds.argument(source, instance), named)
        struct = with_input_fields(instance.name, inputs, struct)
        super().__init__(declaration, require_usable)
        self._header = struct.size.to_bytes(SIZE_BYTES, "little")
        self._on_device = builds.launcher(source, instance, struct, on_host=False)
        self._on_host = functools.cache(
            functools.partial(builds.launcher, source, instance, struct, on_host=True)
        )

    @property
    def name(self) -> str:
        """The name, with the template arguments."""
        return self._on_device.name

    def __call__(
        self,
        *args: object,
        blocks: SupportsIndex = 1,
        threads: None = None,
        dynamic_ub: SupportsIndex = 0,
        stream: StreamLike = None,
    ) -> None:
        """Queue a launch with a copy of the struct, which is given as a dict or a NumPy record.

        `stream` must be one that runs no AI core kernels. Without one, the launch is in order with
        the current stream's work.
        """
        if blocks != 1 or threads is not None or dynamic_ub != 0:
            raise ArgumentTypeError(
                f"{self.name} runs once, on the AI CPU; leave out blocks=, threads= and dynamic_ub="
            )
        # On the current stream itself, it would shut AI core kernels out.
        self._prepare(on_host=False).submit(args, stream, self._header, side_stream=_side_stream)

    def _prepare(self, *, on_host: bool) -> Launcher:
        self._require_usable()
        return self._on_host() if on_host else self._on_device


def _side_stream(device: Device) -> Stream:
    current = current_stream(device)
    if (stream := _side_streams.get(current)) is None or stream.is_closed:
        stream = _side_streams[current] = Stream(device=device)
    return stream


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
