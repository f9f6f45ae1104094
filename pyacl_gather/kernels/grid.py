"""How many blocks and threads a launch gets."""

from __future__ import annotations

import functools

from ..compiler.kernel import MOST_BLOCKS, MOST_THREADS
from ..errors import InvalidArgumentError
from ..runtime.arguments import as_int
from ..runtime.device import Device

# Less than this is not worth the start of another core. The tilers hold the same.
_BYTES_FOR_BLOCK = 16 * 1024


def block_split(count: int, cores: int) -> tuple[int, int]:
    """Return `(blocks, threads)` for a SIMT kernel that gives each of `count` items a thread.

    That is one block for each core while 2048 threads are enough, and more blocks of 2048 after
    that. A count of 0 gives 0 threads: there is nothing to launch.
    """
    count, cores = as_int(count, "count"), _up_to(MOST_BLOCKS, cores, "cores")
    if count < 0:
        raise InvalidArgumentError(f"count is {count}; it cannot be negative")
    if count > MOST_BLOCKS * MOST_THREADS:
        raise InvalidArgumentError(
            f"count is {count}, but a launch has at most {MOST_BLOCKS} blocks of {MOST_THREADS} "
            "threads; let each thread loop over several items"
        )
    threads = -(-count // cores)
    return (
        (cores, threads) if threads <= MOST_THREADS else (-(-count // MOST_THREADS), MOST_THREADS)
    )


def choose_grid(count: int, cores: int, blocks: int | None, threads: int | None) -> tuple[int, int]:
    """Fill in what the caller left open. The kernels loop, so one block a core is enough."""
    count = max(count, 1)
    blocks = min(cores, count) if blocks is None else _up_to(MOST_BLOCKS, blocks, "blocks")
    if threads is None:
        return block_split(min(count, blocks * MOST_THREADS), blocks)
    return blocks, _up_to(MOST_THREADS, threads, "threads")


def _up_to(most: int, value: object, name: str) -> int:
    number = as_int(value, name)
    if not 1 <= number <= most:
        raise InvalidArgumentError(f"{name} is {number}; pass a number from 1 to {most}")
    return number


def blocks_for(nbytes: int, cores: int) -> int:
    """Return how many blocks pay for moving so many bytes."""
    return min(-(-nbytes // _BYTES_FOR_BLOCK), cores) or 1


@functools.cache
def vector_cores(soc: str, device: Device) -> int:
    """Ask the driver once. `soc` is part of the key because an emulated chip can change."""
    return device.vector_cores
