"""Write the table of chips as a C++ header and as a CMake module.

Usage: generate.py CHIP_TABLE HEADER CMAKE_MODULE
"""

import json
import runpy
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

NOTICE = "Written by the build from pyacl_gather/_toolkit/chip_table.py."
C_TYPES = {int: "size_t", bool: "bool"}


def rows(items: Iterable[Iterable[object]]) -> str:
    """Return the initialisers of an array of structs."""
    return "".join(f"    {{{', '.join(map(str, item))}}},\n" for item in items)


def header(table: dict[str, Any]) -> str:
    """Return the C++ form of the table."""
    architectures = table["ARCHITECTURES"]
    enum = {name: f"k{row.label}" for name, row in architectures.items()}
    values = ", ".join(f"{label} = {name.removeprefix('dav-')}" for name, label in enum.items())
    columns = {n: t for n, t in table["Architecture"].__annotations__.items() if n != "label"}
    fields = "".join(f"  {C_TYPES[kind]} {name};\n" for name, kind in columns.items())
    traits = rows(
        [f"Arch::{enum[name]}", *(json.dumps(getattr(row, column)) for column in columns)]
        for name, row in architectures.items()
    )
    models = rows(
        [json.dumps(row.pattern), f"Arch::{enum[row.arch]}", row.ai_cores, row.vector_cores]
        for row in table["MODELS"]
    )
    families = rows(map(json.dumps, [name, row.default]) for name, row in table["FAMILIES"].items())
    cost_names = table["Costs"]._fields
    costs = rows(
        [f"Arch::{enum[name]}", row.l2_bytes, f"{{{', '.join(map(repr, row.costs))}}}"]
        for name, row in table["TIMINGS"].items()
    )
    return f"""// {NOTICE}
#pragma once

#include <cstddef>

namespace emu {{

enum class Arch {{ {values} }};

inline constexpr struct Architecture {{
  Arch arch;
{fields}}} kArchitectures[] = {{
{traits}}};

inline constexpr struct ChipModel {{
  const char* pattern;
  Arch arch;
  int ai_cores;
  int vector_cores;
}} kChipModels[] = {{
{models}}};

inline constexpr struct ChipFamily {{
  const char* name;
  const char* default_chip;
}} kChipFamilies[] = {{
{families}}};

enum class Cost {{ {", ".join(cost_names)} }};
inline constexpr const char* kCostNames[] = {{{", ".join(map(json.dumps, cost_names))}}};
constexpr size_t kCostCount = {len(cost_names)};

inline constexpr struct CostRow {{
  Arch arch;
  size_t l2_bytes;
  double costs[kCostCount];
}} kCostRows[] = {{
{costs}}};

}}  // namespace emu
"""


def cmake_module(table: dict[str, Any]) -> str:
    """Return the architectures that run kernels, and a regular expression for the names of each."""
    wanted = [name for name, row in table["ARCHITECTURES"].items() if row.runs_kernels]
    families = {name: row.arch for name, row in table["FAMILIES"].items() if row.arch in wanted}
    lines = [
        f"# {NOTICE}",
        f"set(PYACL_ARCHITECTURES {' '.join(wanted)})",
        f'set(PYACL_CHIP_FAMILIES "{", ".join(families)}")',
    ]
    for arch in wanted:
        names = [arch, *(name for name in families if families[name] == arch)]
        names += [row.pattern.removeprefix("Ascend") for row in table["MODELS"] if row.arch == arch]
        pattern = "|".join(names).lower().replace("?", ".").replace("*", ".*")
        lines.append(f'set(PYACL_NAMES_OF_{arch} "^({pattern})$")')
    return "\n".join([*lines, ""])


def main(chip_table: str, header_path: str, module_path: str) -> None:
    """Write both files. One that has not changed keeps its date, so that nothing is rebuilt."""
    table = runpy.run_path(chip_table)
    for path, text in {
        Path(header_path): header(table),
        Path(module_path): cmake_module(table),
    }.items():
        if not path.exists() or path.read_text() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


if __name__ == "__main__":
    main(*sys.argv[1:])
