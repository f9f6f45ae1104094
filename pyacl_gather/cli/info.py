"""``pyacl-gather info``."""

from __future__ import annotations

from collections.abc import Sequence

from .._toolkit import torch_versions
from ..errors import AclError, UnsupportedError
from ..runtime.device import Device, backend, device_count
from .parsing import CommandParser

SUMMARY = "Show the toolkit, chip, cores and memory, or why none is usable."


def run(arguments: Sequence[str]) -> int:
    """Print the backend and a line for each device. Fail if no device works."""
    CommandParser("info", SUMMARY, "PYACL_GATHER_SOC=Ascend910B1 pyacl-gather info").parse_args(
        arguments
    )
    active = backend()
    print(f"toolkit:  {active.name}")
    print(f"version:  {active.version}")
    print(f"library:  {active.library}")
    print(f"chip:     {active.soc} ({active.arch})")
    torch, torch_npu = torch_versions.installed()
    if torch_npu:
        note = torch_versions.note(torch, torch_npu) if active.name == "emulator" else None
        print(f"torch:    {note or f'{torch}, with torch_npu {torch_npu}'}")
    working = 0
    for number in range(device_count()):
        try:
            description = _describe(Device(number))
            working += 1
        except AclError as error:
            description = f"not usable: {error}"
        print(f"device {number}: {description}")
    return 0 if working else 1


def _describe(device: Device) -> str:
    free, total = (size / 2**30 for size in device.memory_info())
    try:
        buffer = f"{device.ub_bytes // 1024} KiB UB each"
    except UnsupportedError:  # A chip newer than this package still works.
        buffer = "UB size unknown"
    memory = f"memory {free:.1f} of {total:.1f} GiB free"
    return f"{device.vector_cores} vector cores, {buffer}, {memory}"
