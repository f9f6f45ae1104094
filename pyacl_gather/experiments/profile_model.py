"""What follows from the model's part of a record: the estimate, and where its time goes."""

from __future__ import annotations

from typing import Any

from .._toolkit.chip_table import ARCHITECTURES, TIMINGS
from .profile_records import Record

PIPES = ("S", "V", "MTE2", "MTE3")
WARP_LANES = 32

_MSPROF_PIPES = {"V": "vec", "S": "scalar", "MTE2": "mte2", "MTE3": "mte3"}
_FLOAT_LANES = 64
_MOST_THREADS = 2048
_SIMT_COSTS = {
    "transaction": "GM transactions",
    "load_latency": "waiting for loads",
    "warp_request": "issuing accesses",
    "warp_operation": "arithmetic",
    "ub_turn": "bank conflicts and atomics in UB",
}


def why_no_estimate(record: Record) -> str | None:
    """Return what is said in place of a bottleneck, or None if the model applies."""
    if record["unit"] == "operator":
        return "no estimate: the model knows nothing of built-in operators"
    if record["unit"] == "AI CPU":
        return "no estimate: the model knows nothing of the AI CPU"
    if record["failed"]:
        return "no estimate: the launch failed"
    if not record["instrumented"]:
        return "no estimate: the kernel has no instrumented build; compile it again"
    return None


class Model:
    """The estimate of one launch. Times are in nanoseconds, unless a name says otherwise."""

    def __init__(self, record: Record) -> None:
        self.record, self._model = record, record["model"]
        timing = TIMINGS[record["arch"]]
        self.costs = timing.costs
        #: The launch takes an overhead, and the longest of these.
        self.limits: dict[str, float] = {k: v["ns"] for k, v in self._model["limits"].items()}
        self.ns: float = self._model["overhead"]["ns"] + max(self.limits.values())
        self.estimate_us, self.low_us, self.high_us = (
            round(self.ns * factor / 1e3, 3) for factor in (1, *timing.error_range)
        )
        self.active_cores: int = min(record["cores"], record["blocks"])
        #: The time of all blocks together, on the scale of the lines' times.
        self.work: float = sum(block["ns"] for block in record["by_block"])
        per_core = record["blocks"] / self.active_cores
        #: For how long each pipe of an average core is busy.
        self.busy: dict[str, float] = {
            pipe: min(self._model["busy"][pipe]["ns"] * per_core, self.limits["cores"])
            for pipe in PIPES
        }

    def share(self, ns: float) -> float:
        """Return the share of the estimate that a time has, which is summed over all blocks."""
        return ns / self.work * self.limits["cores"] / self.ns if self.work else 0.0

    def spent_on(self, cost: str) -> float:
        """Return how much of the slowest core's time is one kind of cost."""
        amount = self._model["limits"]["cores"]["amounts"].get(cost, 0)
        return float(amount * getattr(self.costs, cost))

    def gain(self, cores_ns: float) -> float:
        """Return the share of the estimate that would go, if the cores took only so long."""
        faster = self.limits | {"cores": cores_ns}
        return (max(self.limits.values()) - max(faster.values())) / self.ns

    def bottleneck(self) -> str:
        """Name what the estimate mostly consists of."""
        name = max(self.limits, key=self.limits.__getitem__)
        limit = self.limits[name]
        if 2 * limit < self.ns:
            return f"the launch itself, {1 - limit / self.ns:.0%} of the time"
        if name == "atomics":
            return f"atomics, {limit / self.ns:.0%} of the time"
        if name != "cores":
            return f"{name}, {limit / self.ns:.0%} busy"
        pipe = max(PIPES, key=self.busy.__getitem__)
        text = f"{pipe}, {self.busy[pipe] / limit:.0%} busy"
        if pipe == "V" and self.record["counters"]["simt_warps"]:
            cost = max(_SIMT_COSTS, key=self.spent_on)
            text += f" ({_SIMT_COSTS[cost]})" * (2 * self.spent_on(cost) > limit)
        return text

    def pipe_times_us(self) -> dict[str, float]:
        """Return the cores' time and the pipes', under msprof's names."""
        times = {f"aiv_{name}_time": self.busy[pipe] for pipe, name in _MSPROF_PIPES.items()}
        whole = {"aiv_time": max(self.limits.values())}
        return {name: round(ns / 1e3, 3) for name, ns in (whole | times).items()}

    def slices(self) -> list[dict[str, Any]]:
        """Return when each pipe works for which line, in block 0."""
        return [
            {name: each[name] for name in ("pipe", "file", "line")}
            | {f"{edge}_us": round(each[f"{edge}_ns"] / 1e3, 6) for edge in ("start", "end")}
            for each in self._model["slices"]
        ]

    def roofline(self) -> dict[str, float]:
        """Return the launch's work and traffic, and the model's peaks for the whole chip."""
        counters, costs = self.record["counters"], self.costs
        cycle = costs.vector_cycle
        if ARCHITECTURES[self.record["arch"]].is_regbase:
            cycle = min(cycle, costs.register_cycle)
        is_simt = counters["simt_warps"] and not counters["vector_instructions"]
        peak = WARP_LANES / costs.warp_operation if is_simt else _FLOAT_LANES / cycle
        return {
            "operations": self._model["operations"] + counters["vector_active_lanes"],
            "gm_bytes": self._model["traffic_bytes"]["GM"],
            "peak_gops": round(peak * self.record["cores"], 3),
            "peak_gb_per_s": round(1 / costs.gm_byte, 3),
        }

    def occupancy(self) -> dict[str, float]:
        """Return the shares of the chip's cores, and of a core's SIMT threads, that have work."""
        shares = {"cores": self.active_cores / self.record["cores"]}
        if threads := self.record["counters"]["simt_threads"]:
            shares["threads"] = threads / _MOST_THREADS
        return shares
