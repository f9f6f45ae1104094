"""The names of chips: as ACL spells them, and as build scripts and npu-smi do."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from .chip_table import FAMILIES as FAMILIES
from .chip_table import MODELS, Family

KNOWN_NAMES = f"{', '.join(FAMILIES)}, or a full name such as Ascend910B1"

# A first-generation chip has this very name. Any other spelling means the A2 family.
_FIRST_910B = "Ascend910B"


def known_architecture(name: str) -> str | None:
    """Return the architecture that the name of a chip or a family tells."""
    models = (model for model in MODELS if fnmatchcase(_key(name), _key(model.pattern)))
    found = [family.arch for family in _families_of(name)] or [model.arch for model in models]
    return found[0] if found else None


def as_architecture(name: str) -> str:
    """Return the architecture that ``--npu-arch`` names, itself or through a chip."""
    return known_architecture(name) or name.strip().lower()


def config_name(soc: str) -> str:
    """Return the name by which an operator's definition knows a chip, such as ascend910b."""
    families = _families_of(soc)
    key = next((name for name, family in FAMILIES.items() if family in families), _key(soc))
    return f"ascend{key[:3] if key.startswith('350') else key}"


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
