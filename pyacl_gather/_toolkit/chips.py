"""The names of chips: as ACL spells them, and as build scripts and npu-smi do."""

from __future__ import annotations

import re
from typing import NamedTuple


class Family(NamedTuple):
    """Chips that go by one short name. native/emulator/device/chip.cpp has these too."""

    #: Matches their names in lower case, without "Ascend".
    members: str
    #: CANN 8.1 cannot be asked for it.
    arch: str
    #: The member that the emulator takes.
    default: str


FAMILIES = {
    "310b": Family(r"310b.+", "dav-3002", "Ascend310B1"),
    "310p": Family(r"310p.+", "dav-2002", "Ascend310P3"),
    "910": Family(r"910(a|proa|prob|premiuma)", "dav-1001", "Ascend910A"),
    "910b": Family(r"910b\d.*", "dav-2201", "Ascend910B1"),
    "910_93": Family(r"910_93.+", "dav-2201", "Ascend910_9391"),
    "950": Family(r"950.+", "dav-3510", "Ascend950PR_9579"),
    "950pr": Family(r"950pr.+", "dav-3510", "Ascend950PR_9579"),
    "950dt": Family(r"950dt.+", "dav-3510", "Ascend950DT_9571"),
}
KNOWN_NAMES = f"{', '.join(FAMILIES)}, or a full name such as Ascend910B1"

# A first-generation chip has this very name. Any other spelling means the A2 family.
_FIRST_910B = "Ascend910B"


def known_architecture(name: str) -> str | None:
    """Return the architecture that the name of a chip or a family tells."""
    return next((family.arch for family in _families_of(name)), None)


def as_architecture(name: str) -> str:
    """Return the architecture that ``--npu-arch`` names, itself or through a chip."""
    return known_architecture(name) or name.strip().lower()


def covers(name: str, soc: str) -> bool:
    """Return whether a user's name means the chip `soc`, or a family that has it."""
    key = _key(name)
    return key == _key(soc) or FAMILIES.get(key) in _families_of(soc)


def selects(name: str, soc: str) -> bool:
    """Return whether `soc` is the chip that the emulator takes for a user's name."""
    family = FAMILIES.get(_key(name))
    return _key(family.default if family else name) == _key(soc)


def advice_if_unknown(name: str) -> str:
    """Return a sentence to append to an error, if the name is that of no chip."""
    return "" if known_architecture(name) else f" {name!r} is no known chip; use {KNOWN_NAMES}."


def _key(name: str) -> str:
    name = name.strip()
    return name if name == _FIRST_910B else name.lower().removeprefix("ascend").lstrip()


def _families_of(name: str) -> list[Family]:
    key = "910" if name.strip() == _FIRST_910B else _key(name)
    if key in FAMILIES:
        return [FAMILIES[key]]
    return [family for family in FAMILIES.values() if re.fullmatch(family.members, key)]
