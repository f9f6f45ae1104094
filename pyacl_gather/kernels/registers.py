"""`reg_gather` and `reg_gather_datablock`: lookups in a table that lies whole in UB."""

# mypy: disable-error-code="overload-overlap"
from __future__ import annotations

import functools
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from .._toolkit.identity import Backend, ub_bytes
from ..aclnn.overloads import Out, Tensor
from ..aclnn.staging import Array, Host, as_integers, as_values
from ..array.device_array import DeviceArray
from ..array.ops.checks import refusal
from ..array.ops.index_rules import NO_RULE, as_choice, index_rule
from ..array.ops.indices import Bounds, first_entry
from ..array.transfer import readable
from ..runtime.device import backend
from ..runtime.lifecycle import running
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from .recipes import repeat
from .shipped import ShippedKernel

_SOURCES = {"dav-3510": "reg_gather.asc"}
_ELEMENTS = ShippedKernel("reg_gather", ("x", "index"), _SOURCES, faults_on_bad_index=True)
_BLOCKS = ShippedKernel(
    "reg_gather_datablock", ("x", "byte_offsets"), _SOURCES, faults_on_bad_index=True
)
_BLOCK_BYTES = 32
# The kernel's two tiles, for indices and for results.
_TILE_BYTES = 2 * 4096


# fmt: off
@overload
def reg_gather(
    x: ArrayLike, index: ArrayLike, *, out: Out, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> Out: ...
@overload
def reg_gather(
    x: DeviceArray, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> DeviceArray: ...
@overload
def reg_gather(
    x: ArrayLike, index: DeviceArray, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> DeviceArray: ...
@overload
def reg_gather(
    x: Tensor, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> Array: ...
@overload
def reg_gather(
    x: ArrayLike, index: ArrayLike, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> Host: ...
# fmt: on
@takes_tensors
def reg_gather(
    x: ArrayLike,
    index: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    blocks: int | None = None,
    threads: int | None = None,
    check_indices: bool | None = None,
) -> Array:
    """Return ``x.ravel()[index]``, gathered in vector registers. Only the 950 has those.

    `x` must fit in UB. On the device, 16-bit elements take a uint16 index and 32-bit ones a uint32
    index. Host indices are checked and converted. Device indices must lie in ``[0, x.size)``,
    and `check_indices` is as in `gather`.
    """
    done: DeviceArray | None = repeat(
        _ELEMENTS, None, stream, (x, index, out), blocks, threads, check_indices
    )
    if done is not None:
        return done
    key = (x, index, out), blocks, threads, check_indices
    _ELEMENTS.require_chip()
    table, positions = _as_table(x), as_integers(index, "index")
    if table.itemsize not in (2, 4):
        raise refusal(
            f"x has dtype {table.dtype}, but registers gather 16-bit and 32-bit elements only; "
            "use gather_rows"
        )
    dtype = np.dtype(f"u{table.itemsize}")
    values = _values_to_check(positions, "index", dtype, as_choice(check_indices) or not table.size)
    if values is not None:
        reach = min(table.size, 256**dtype.itemsize)
        reason = f"x has {table.size} elements"
        if reach < table.size:
            reason = f"the {dtype} indices of {table.dtype} elements reach only {reach} of them"
        _require_below(reach, values, "index", reason)
    inputs = (table, _as_dtype(positions, dtype))
    sizes = (table.nbytes, positions.size, table.itemsize)
    rule = _rule("index", table.size, values, check_indices)
    return _ELEMENTS.run(
        inputs,
        sizes,
        positions.shape,
        table.dtype,
        out,
        stream,
        blocks,
        threads,
        key if values is None else None,
        rule,
    )


# fmt: off
@overload
def reg_gather_datablock(
    x: ArrayLike, byte_offsets: ArrayLike, *, out: Out, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> Out: ...
@overload
def reg_gather_datablock(
    x: DeviceArray, byte_offsets: ArrayLike, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> DeviceArray: ...
@overload
def reg_gather_datablock(
    x: ArrayLike, byte_offsets: DeviceArray, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> DeviceArray: ...
@overload
def reg_gather_datablock(
    x: Tensor, byte_offsets: ArrayLike, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> Array: ...
@overload
def reg_gather_datablock(
    x: ArrayLike, byte_offsets: ArrayLike, *, out: None = None, stream: StreamLike = None,
    blocks: int | None = None, threads: int | None = None, check_indices: bool | None = None,
) -> Host: ...
# fmt: on
@takes_tensors
def reg_gather_datablock(
    x: ArrayLike,
    byte_offsets: ArrayLike,
    *,
    out: Array | None = None,
    stream: StreamLike = None,
    blocks: int | None = None,
    threads: int | None = None,
    check_indices: bool | None = None,
) -> Array:
    """Return the 32 bytes of `x` at each offset, gathered in vector registers, on the 950 only.

    The blocks are joined along the last axis: offsets of shape (1, 16) into float16 give (1, 256).
    `x` must fit in UB. Offsets are multiples of 32, and uint32 on the device. They are checked as
    the indices of `reg_gather` are.
    """
    done: DeviceArray | None = repeat(
        _BLOCKS, None, stream, (x, byte_offsets, out), blocks, threads, check_indices
    )
    if done is not None:
        return done
    key = (x, byte_offsets, out), blocks, threads, check_indices
    _BLOCKS.require_chip()
    name, dtype = "byte_offsets", np.dtype(np.uint32)
    table, offsets = _as_table(x), as_integers(byte_offsets, name)
    end = table.nbytes - table.nbytes % _BLOCK_BYTES
    values = _values_to_check(offsets, name, dtype, as_choice(check_indices) or not end)
    if values is not None:
        reason = f"x has {end // _BLOCK_BYTES} whole blocks of {_BLOCK_BYTES} bytes"
        _require_below(end, values, name, reason)
        if np.any(misaligned := values % _BLOCK_BYTES != 0):
            raise refusal(
                f"{first_entry(name, values, misaligned)}, but a block is aligned to "
                f"{_BLOCK_BYTES} bytes; pass multiples of {_BLOCK_BYTES}"
            )
    *outer, last = offsets.shape or (1,)
    shape = (*outer, last * _BLOCK_BYTES // table.itemsize)
    inputs, sizes = (table, _as_dtype(offsets, dtype)), (table.nbytes, offsets.size)
    rule = _rule(name, end, values, check_indices)
    return _BLOCKS.run(
        inputs,
        sizes,
        shape,
        table.dtype,
        out,
        stream,
        blocks,
        threads,
        key if values is None else None,
        rule,
    )


def _rule(name: str, size: int, checked: Host | None, check_indices: bool | None) -> Any:
    """Return what the device is to check, unless the host has done so or nobody is to."""
    if checked is not None or check_indices is not None:
        return NO_RULE
    return index_rule(backend().arch, Bounds(None, (size,)), name=name, counts_from_end=False)


def _as_table(x: ArrayLike) -> Array:
    table, room = as_values(x, "x"), _room_for_table(backend())
    if table.nbytes > room:
        raise refusal(
            f"x has {table.nbytes} bytes, but must fit in UB, which has {room} left for it; use "
            "gather_rows for a larger table"
        )
    return table


@functools.cache
def _room_for_table(chip: Backend) -> int:
    """Ask once for each chip, because the answer may come from a file."""
    size = ub_bytes(running()._toolkit, chip)
    assert size is not None  # Known for every chip that has registers.
    return size - _TILE_BYTES


def _values_to_check(
    index: Array, name: str, dtype: np.dtype[Any], even_on_device: bool
) -> Host | None:
    if not isinstance(index, DeviceArray):
        return readable(index)
    if index.dtype != dtype:
        raise refusal(
            f"{name} has dtype {index.dtype}, but on the device it must be {dtype} for this x; "
            f"convert it with asarray({name}, np.{dtype})"
        )
    return index.numpy() if even_on_device else None


def _require_below(end: int, values: Host, name: str, reason: str) -> None:
    if np.any(outside := (values < 0) | (values >= end)):
        raise IndexError(
            f"{first_entry(name, values, outside)}, but {reason}: it must lie in [0, {end})"
        )


def _as_dtype(index: Array, dtype: np.dtype[Any]) -> Array:
    return index if isinstance(index, DeviceArray) else index.astype(dtype, copy=False)
