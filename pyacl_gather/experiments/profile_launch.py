"""One launch in a profile."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .profile_model import Model, why_no_estimate
from .profile_records import Record
from .profile_warnings import warnings_of
from .tables import rounded, with_range


@dataclass(frozen=True, repr=False)
class ProfiledLaunch:
    """A kernel or an operator that has run. What is not known of it is None, or empty."""

    #: The name of the kernel or operator.
    kernel: str
    #: What the estimate mostly consists of, such as ``"MTE2, 91% busy"``, or why there is none.
    bottleneck: str
    #: The model's estimate of its time on the chip, in microseconds.
    estimate_us: float | None = None
    #: The range of the estimate, which is set to cover 80% of its errors on published times.
    low_us: float | None = None
    high_us: float | None = None
    #: On CANN, the time between two events around the launch.
    measured_us: float | None = None
    #: What slows it, each with a source line and a remedy. The costliest comes first.
    warnings: list[str] = field(default_factory=list)
    #: Exact counts, for all blocks together.
    counters: dict[str, int] = field(default_factory=dict)
    #: The counters of each block.
    by_block: list[dict[str, int]] = field(default_factory=list)
    #: For each source line its ``file``, ``line``, ``counters``, and ``estimated_us`` by pipe.
    by_line: list[dict[str, Any]] = field(default_factory=list)
    #: For each flag and queue its ``kind``, ``from``, ``to``, ``id``, ``count``, ``estimated_us``.
    waits: list[dict[str, Any]] = field(default_factory=list)
    #: For each instruction its ``calls`` and ``elements``.
    instructions: dict[str, dict[str, int]] = field(default_factory=dict)
    #: The shares of the chip's ``cores``, and in SIMT of a core's ``threads``, that have work.
    occupancy: dict[str, float] = field(default_factory=dict)
    #: Estimates in microseconds under msprof's names, such as ``aiv_mte2_time``.
    estimated_times: dict[str, float] = field(default_factory=dict)
    #: The estimated work of block 0: ``pipe``, ``start_us``, ``end_us``, ``file`` and ``line``.
    pipes: list[dict[str, Any]] = field(default_factory=list)
    #: The model's ``operations``, ``gm_bytes``, ``peak_gops`` and ``peak_gb_per_s``.
    roofline: dict[str, float] = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash((self.kernel, self.estimate_us, self.measured_us))

    def __repr__(self) -> str:
        if self.measured_us is not None:
            return f"<ProfiledLaunch {self.kernel}: measured {rounded(self.measured_us)} us>"
        estimate = with_range(self.estimate_us, self.low_us, self.high_us)
        said = f"estimate in us {estimate}; " * (self.estimate_us is not None)
        return f"<ProfiledLaunch {self.kernel}: {said}{self.bottleneck}>"


def from_record(record: Record) -> ProfiledLaunch:
    """Return what the emulator has seen of a launch, and what the model makes of that."""
    if reason := why_no_estimate(record):
        # Counts that miss a part of the kernel would not be exact.
        return ProfiledLaunch(record["kernel"], reason)
    model = Model(record)
    lines = record["by_line"]
    return ProfiledLaunch(
        record["kernel"],
        model.bottleneck(),
        model.estimate_us,
        model.low_us,
        model.high_us,
        warnings=warnings_of(model),
        counters=record["counters"],
        by_block=_with_zeros([block["counters"] for block in record["by_block"]]),
        by_line=[
            {"file": line["file"], "line": line["line"], "counters": counters}
            | {"estimated_us": {pipe: _us(ns) for pipe, ns in line["busy_ns"].items()}}
            for line, counters in zip(
                lines, _with_zeros([line["counters"] for line in lines]), strict=True
            )
        ],
        waits=[
            {name: wait[name] for name in ("kind", "from", "to", "id", "count")}
            | {"estimated_us": _us(wait["waiting_ns"])}
            for wait in record["waits"]
        ],
        instructions={
            name: {"calls": calls, "elements": elements}
            for name, (calls, elements) in record["instructions"].items()
        },
        occupancy=model.occupancy(),
        estimated_times=model.pipe_times_us(),
        pipes=model.slices(),
        roofline=model.roofline(),
    )


def _with_zeros(parts: list[dict[str, int]]) -> list[dict[str, int]]:
    """Give every part the counters that any has, so that they make a table."""
    zeros = {name: 0 for part in parts for name in part}
    return [zeros | part for part in parts]


def _us(ns: float) -> float:
    return round(ns / 1e3, 3)
