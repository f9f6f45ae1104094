"""The rules' names and remedies."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

REMEDIES = {
    "missing-qualifier": "Mark it {}",
    "missing-include": 'Include "{}"',
    "missing-name": "{}",
    "aicpu-printf": "Call AscendC::printf, whose text reaches the host",
    "host-call": "Call it from the host, and pass the result to the kernel",
    "vf-call": "A vector function can call only functions marked {} or __callee__",
    "address-space": "{}",
    "struct-copy": "Copy it field by field",
    "double": "Use float, and write literals as 0.5f",
    "unsigned-float": "Convert through int32_t",
    "scalar-half": "Convert to float first",
    "bfloat16-cast": "Convert with AscendC::ToFloat and AscendC::ToBfloat16",
    "standard-library": "Write it out, or use the Ascend C API",
    "dynamic-memory": "Use a fixed array or UB, or pass memory from the host",
    "exception": "Write a status to GM, or use assert",
    "virtual": "Choose with a template parameter or a branch",
    "rtti": "Keep a tag, and use static_cast",
    "thread-local": "Use a local variable",
    "recursion": "Write a loop",
    "global-variable": "Make it constexpr, mark it __gm__, or pass it as an argument",
    "global-string": "Write the literal where it is used",
    "static-local": "Drop static, or pass the value as an argument",
    "global-table": "Declare the table in the function, or pass it in GM or UB",
    "warp-size": "Write 32",
    "host-bfloat16": "Hold the bits in uint16_t, or pass a float",
}


class Finding(NamedTuple):
    """A mistake at a place. Its rule is a key of `REMEDIES`, or "syntax"."""

    file: str
    line: int
    column: int
    rule: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: error: {self.message} [{self.rule}]"


def finding_at(place: tuple[str, int, int], rule: str, message: str) -> Finding:
    """Return a finding that names its file from the working directory, if it lies in there."""
    file, line, column = place
    path = Path(file).resolve()
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return Finding(str(shown), line, column, rule, message)
