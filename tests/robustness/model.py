"""What a program's arrays should hold, and the events that a correct program has to wait for."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

import pyacl_gather as pg


@dataclass(eq=False)
class Allocation:
    device: int
    last_write: pg.Event | None = None
    reads: list = field(default_factory=list)


@dataclass(eq=False)
class Mirror:
    """An array in the model. It does not keep the real one alive."""

    values: np.ndarray
    allocation: Allocation

    @property
    def device(self):
        return self.allocation.device


@dataclass
class Effect:
    """What a launch does to the model."""

    source: Mirror
    target: Mirror
    function: Callable


def order_before(stream, effects):
    """Queue exactly the waits that the effects need, so that no extra order hides a bug."""
    for effect in effects:
        source, target = effect.source.allocation, effect.target.allocation
        for event in filter(None, [source.last_write, target.last_write, *target.reads]):
            stream.wait_event(event)


def apply(stream, effects):
    event = stream.record_event()
    for effect in effects:
        effect.target.values[...] = effect.function(effect.source.values)
        effect.source.allocation.reads.append(event)
        effect.target.allocation.last_write, effect.target.allocation.reads = event, []
