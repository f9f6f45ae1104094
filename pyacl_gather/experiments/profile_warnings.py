"""What slows a launch, where in its source, and the remedy.

Each rule says which share of the estimate a fault may cost, so that those that hardly matter are
left out. docs/reference/profiler.md lists the rules.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

from .profile_model import WARP_LANES, Model

Line = dict[str, Any]

_NOTICEABLE = 0.2
_MOST_WARNINGS = 5
_LINE_BYTES = 128
_SMALL_COPY_BYTES = 2048
#: So many times a block must do a thing, for it to be a loop.
_LOOP = 4


class _Warning(NamedTuple):
    share: float
    line: Line | None
    text: str


def warnings_of(model: Model) -> list[str]:
    """Return the warnings, the costliest first."""
    found = [warning for rule in _LAUNCH_RULES for warning in rule(model)]
    for line in model.record["by_line"]:
        found += (warning for rule in _LINE_RULES for warning in rule(model, line))
    found.sort(key=lambda warning: -warning.share)
    return [
        f"{_place(model, line)}: {text}"
        for share, line, text in found[:_MOST_WARNINGS]
        if share >= _NOTICEABLE
    ]


def _place(model: Model, line: Line | None) -> str:
    # What concerns the whole launch stands at its busiest line.
    if not (line and line["file"]):
        known = (each for each in model.record["by_line"] if each["file"])
        line = max(known, key=lambda each: sum(each["busy_ns"].values()), default=None)
    return f"{PurePath(line['file']).name}:{line['line']}" if line else model.record["kernel"]


def _count(line: Line, name: str) -> int:
    return int(line["counters"].get(name, 0))


def _uncoalesced(model: Model, line: Line) -> Iterator[_Warning]:
    requests, used = _count(line, "simt_gm_requests"), _count(line, "simt_gm_transactions")
    needed = max(requests, _count(line, "simt_gm_bytes") / _LINE_BYTES)
    # Rows that do not begin with a line take up to twice as many as are needed.
    if not requests or used < 4 * needed:
        return
    of_cores = model.share(line["busy_ns"]["V"]) * (1 - needed / used)
    of_all = (used - needed) / model.record["counters"]["simt_gm_transactions"]
    yield _Warning(
        max(of_cores, of_all * model.limits["L2"] / model.ns),
        line,
        f"uncoalesced access: a warp's request takes {used / requests:.0f} transactions, where "
        f"{needed / requests:.0f} could do. Let neighbouring threads use neighbouring addresses.",
    )


def _divergence(model: Model, line: Line) -> Iterator[_Warning]:
    requests = _count(line, "simt_gm_requests") + _count(line, "simt_ub_requests")
    if 2 * _count(line, "simt_divergent_requests") <= requests:
        return
    if 2 * (lanes := _count(line, "simt_active_lanes") / requests) <= WARP_LANES:
        yield _Warning(
            model.share(line["busy_ns"]["V"]) * (1 - lanes / WARP_LANES),
            line,
            f"divergence: on average {lanes:.0f} of a warp's {WARP_LANES} threads get here "
            "together. Give the threads of a warp the same branches, and loops of the same length.",
        )


def _small_copies(model: Model, line: Line) -> Iterator[_Warning]:
    costs = model.costs
    for pipe, name in (("MTE2", "mte2"), ("MTE3", "mte3")):
        copies, bursts = _count(line, f"aiv_{name}_instructions"), _count(line, f"{name}_bursts")
        if not copies or bursts < _LOOP * model.record["blocks"]:
            continue
        moved = _count(line, f"{name}_bytes")
        if moved < _LINE_BYTES * bursts and bursts > copies:
            size = f"each burst moves {moved / bursts:.0f} bytes. Copy whole rows, and pick in UB."
        elif moved < _SMALL_COPY_BYTES * copies and copies >= _LOOP * model.record["blocks"]:
            size = f"each moves {moved / copies:.0f} bytes. Move several KB with one copy."
        else:
            continue
        moving = moved * max(costs.core_byte, costs.gm_byte * model.active_cores)
        yield _Warning(model.share(line["busy_ns"][pipe] - moving), line, f"small copies: {size}")


def _bank_conflicts(model: Model, line: Line) -> Iterator[_Warning]:
    if not (turns := _count(line, "ub_bank_conflicts")):
        return
    if _count(line, "simt_ub_requests"):
        remedy = "Pad the rows of the array by 8 bytes, or let neighbours use neighbouring words."
    else:
        remedy = "Pad the rows or the buffers by 32 bytes, so that they begin in different banks."
    # A conflict is cheap to mend, so half the usual share is enough.
    share = 2 * model.share(line["conflict_ns"])
    yield _Warning(share, line, f"bank conflict: UB takes {turns} extra turns. {remedy}")


def _scalar_loop(model: Model, line: Line) -> Iterator[_Warning]:
    in_gm, in_ub = _count(line, "scalar_gm_accesses"), _count(line, "scalar_ub_accesses")
    each = max(in_gm, in_ub) // model.record["blocks"]
    if each < 8 * _LOOP or _count(line, "gm_atomics"):
        return
    space, remedy = "UB", "Use a vector instruction, such as Gather, Duplicate or ReduceSum."
    if in_gm >= in_ub:
        space, remedy = "GM", "Move tiles with DataCopy, and compute with vector instructions."
    busy = line["busy_ns"]["S"] + line["waiting_ns"]
    # Scalar work costs nothing while it hides behind another pipe's.
    hidden = max(ns for pipe, ns in model.busy.items() if pipe != "S")
    yield _Warning(
        min(model.share(busy), model.gain(hidden)),
        line,
        f"scalar loop over {space}: a block makes {each} single accesses. {remedy}",
    )


def _single_buffer(model: Model) -> Iterator[_Warning]:
    record = model.record
    loads = max(record["by_line"], key=lambda line: line["busy_ns"]["MTE2"], default=None)
    if not loads or _count(loads, "aiv_mte2_instructions") < _LOOP * record["blocks"]:
        return
    user = "V" if record["counters"]["vector_instructions"] else "MTE3"
    ours, theirs = (
        [(s["start_ns"], s["end_ns"]) for s in record["model"]["slices"] if s["pipe"] == pipe]
        for pipe in ("MTE2", user)
    )
    if min(len(ours), len(theirs)) < _LOOP or _overlaps(ours, theirs):
        return
    yield _Warning(
        model.gain(max(model.busy.values())),
        loads,
        f"one buffer: MTE2 and {user} take turns, and never work at once. Use two buffers, as in "
        "InitBuffer(queue, 2, size), so that the next tile arrives while this one is used.",
    )


def _overlaps(ours: list[tuple[float, float]], theirs: list[tuple[float, float]]) -> bool:
    """Return whether two pipes work at once for a fair part of the less busy one's time."""
    both, place = 0.0, 0
    for start, end in ours:
        while place < len(theirs) and theirs[place][0] < end:
            both += max(min(end, theirs[place][1]) - max(start, theirs[place][0]), 0)
            if theirs[place][1] > end:
                break
            place += 1
    return 10 * both > min(sum(end - start for start, end in pipe) for pipe in (ours, theirs))


def _idle_cores(model: Model) -> Iterator[_Warning]:
    blocks, cores, costs = model.record["blocks"], model.record["cores"], model.costs
    if not (longest := max(block["ns"] for block in model.record["by_block"])):
        return
    # However little a block has to do, it waits for its data.
    is_simt = model.record["counters"]["simt_warps"]
    least = 3 * (costs.load_latency if is_simt else costs.copy_latency)
    slowest = max(longest, model.work / blocks * -(-blocks // cores))
    used = model.work / cores / slowest
    spread = model.limits["cores"] * used + least + costs.block * max(cores - blocks, 0)
    if blocks < cores:
        text = f"{blocks} of {cores} cores get a block. Divide the work among {cores} blocks."
    else:
        text = (
            f"on average a core works for {used:.0%} of the slowest one's time. Give the blocks "
            f"equal shares, and launch a multiple of {cores}."
        )
    yield _Warning(model.gain(spread), None, f"idle cores: {text}")


def _low_occupancy(model: Model) -> Iterator[_Warning]:
    threads, waiting = model.record["counters"]["simt_threads"], model.spent_on("load_latency")
    # More threads help only if each now has many loads to make.
    if 0 < threads <= 512 and waiting > 2 * _LOOP * model.costs.load_latency:
        yield _Warning(
            model.gain(model.limits["cores"] - waiting / 2),
            None,
            f"low occupancy: a block of {threads} threads has too few warps to hide the wait for "
            "GM. Launch 1024 or 2048 threads, with less work for each.",
        )


def _atomics(model: Model) -> Iterator[_Warning]:
    if not (ns := model.limits["atomics"]):
        return
    count = model.record["counters"]["gm_atomics_on_one_address"]
    others = max(limit for name, limit in model.limits.items() if name != "atomics")
    yield _Warning(
        (ns - others) / model.ns,
        model.record["hottest_atomic"],
        f"atomics on one address: {count} take turns there, and those in its cache line may too. "
        "Add up within a warp or a block first, and make one atomic for each.",
    )


_LINE_RULES = (_uncoalesced, _divergence, _small_copies, _bank_conflicts, _scalar_loop)
_LAUNCH_RULES = (_single_buffer, _idle_cores, _low_occupancy, _atomics)
