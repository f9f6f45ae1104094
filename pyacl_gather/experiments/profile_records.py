"""The emulator's records of launches, as native/emulator/profile/record.cpp writes them."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any

from .._toolkit import active_toolkit
from .._toolkit.extension import ffi, lib
from .._toolkit.loader import check_status

Record = dict[str, Any]

FILLS_AND_COPIES = frozenset(
    ("aclnnInplaceCopy", "aclnnInplaceFillScalar", "aclnnInplaceOne", "aclnnInplaceZero")
)


class Recorder:
    """Collects a record of each launch that ends between its creation and `end`."""

    def __init__(self) -> None:
        self._toolkit, name = active_toolkit(), ffi.new("uint64_t*")
        begin = self._toolkit.control("BeginProfile", "uint64_t*")
        check_status("pyaclEmuBeginProfile", begin(name))
        self._name = name[0]

    def end(self) -> list[Record]:
        """Stop, without waiting for queued work."""
        if lib.pg_is_forked():
            return []
        end, text = self._toolkit.control("EndProfile", "uint64_t, char**"), ffi.new("char**")
        check_status("pyaclEmuEndProfile", end(self._name, text))
        return parse(ffi.string(text[0]))


def parse(text: bytes) -> list[Record]:
    """Return the program's own launches, in the order in which they were queued."""
    # What follows the last newline is from a program that was killed while it wrote.
    records = [json.loads(line.decode(errors="replace")) for line in text.split(b"\n")[:-1]]
    for record in records:
        record["kernel"] = record["kernel"].removeprefix("kernel ")
    records = _without_index_checks(_in_order(records))
    return [
        record
        for record in records
        if record["unit"] != "operator" or record["kernel"] not in FILLS_AND_COPIES
    ]


def _in_order(records: list[Record]) -> list[Record]:
    # A graph's tasks keep the numbers of their capture, so they stay where they have ended.
    places: list[tuple[int, int]] = []
    in_stream: defaultdict[int, int] = defaultdict(int)
    latest, seen = 0, {0}
    for record in records:
        number, stream = record["number"], record["stream"]
        latest = max(latest, number)
        in_stream[stream] = latest if number in seen else max(number, in_stream[stream])
        places.append((in_stream[stream], len(places)))
        seen.add(number)
    return [records[position] for _, position in sorted(places)]


def _without_index_checks(records: list[Record]) -> list[Record]:
    # A check is aclnnMaxDim and then aclnnMinDim, for some indices behind an aclnnCast.
    streams: defaultdict[int, list[int]] = defaultdict(list)
    checks: set[int] = set()
    for place, record in enumerate(records):
        (earlier := streams[record["stream"]]).append(place)
        names = [records[each]["kernel"] for each in earlier[-3:]]
        if names[-2:] == ["aclnnMaxDim", "aclnnMinDim"]:
            checks.update(earlier[-3 if names[0] == "aclnnCast" else -2 :])
    return [record for place, record in enumerate(records) if place not in checks]
