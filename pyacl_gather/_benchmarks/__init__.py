"""The project's own benchmarks, which ``pyacl-gather bench`` runs.

Every module here that has `SECTIONS` is a suite. A section is a generator that takes a `Bench`,
checks its results against NumPy, and yields the rows of one table as dicts, whose keys carry the
units. The first line of its docstring is the table's title. What is timed is the public API.
"""

from __future__ import annotations

import importlib
import pkgutil

from .harness import Section


def sections() -> dict[str, Section]:
    """Return every section, by a name such as ``gather.speed``."""
    return {
        f"{suite.name}.{section.__name__}": section
        for suite in pkgutil.iter_modules(__path__)
        for section in getattr(importlib.import_module(f"{__name__}.{suite.name}"), "SECTIONS", ())
    }
