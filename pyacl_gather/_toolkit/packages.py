"""Custom operator packages, which the environment names."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple


class Package(NamedTuple):
    """One vendor's folder, whose files may be missing."""

    root: Path

    @property
    def library(self) -> Path:
        """The library with both stages of its operators."""
        return self.root / "op_api/lib/libcust_opapi.so"

    @property
    def headers(self) -> tuple[Path, ...]:
        """The folders with its headers."""
        return (self.root / "op_api/include",)


def package_settings() -> tuple[str, str]:
    """Return the variables that decide `custom_packages`, as they are now."""
    return os.environ.get("ASCEND_CUSTOM_OPP_PATH", ""), os.environ.get("ASCEND_OPP_PATH", "")


def custom_packages() -> list[Package]:
    """Return the packages in search order."""
    listed, opp = package_settings()
    roots = [Path(entry) for entry in listed.split(":") if entry]
    if opp:
        vendors = Path(opp, "vendors")
        roots += [vendors / name for name in _load_priority(vendors / "config.ini")]
    return [Package(root) for root in dict.fromkeys(root.absolute() for root in roots)]


def _load_priority(config: Path) -> list[str]:
    try:
        text = os.fsdecode(config.read_bytes()) if config.is_file() else ""
    except OSError:
        return []
    line = re.search(r"^[ \t]*load_priority[ \t]*=([^\n\0]*)", text, re.MULTILINE)
    return [name for part in line[1].split(",") if (name := part.strip())] if line else []
