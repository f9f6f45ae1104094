"""``pyacl-gather gather``."""

from __future__ import annotations

import argparse
import difflib
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import aclnn, kernels
from ..aclnn import family
from ..aclnn.gather import gather
from ..aclnn.staging import Host
from ..array.creation import asarray, empty
from ..array.ops.checks import resolve_axis
from ..array.ops.indices import Bounds, require_integers
from ..errors import InvalidArgumentError, UnsupportedError
from ..experiments import files
from .array_files import ArrayFile, Form
from .parsing import CommandParser

SUMMARY = "Run a gather operator or kernel on files, and compare with a golden file."

_LISTED_MISMATCHES = 100


class _Operation(NamedTuple):
    """A function of x, the index and the options that it `takes`, as keywords."""

    run: Callable[..., Any]
    takes: tuple[str, ...] = ()


def _gather_v3(x: Host, index: Host, dim: int = 0, batch_dims: int = 0) -> Host:
    axis = resolve_axis(x.shape, dim, "dim")
    require_integers(index.dtype)
    bounds = Bounds(axis, x.shape[axis : axis + 1] or (1,))
    table, positions = asarray(x), asarray(bounds.portable(index))
    out = empty(x.shape[:axis] + index.shape[batch_dims:] + x.shape[axis + 1 :], table.dtype)
    aclnn.call("aclnnGatherV3", table, axis, positions, batch_dims, 1, out)
    return out.numpy()


_DIM, _BOTH = ("dim",), ("dim", "batch_dims")
_OPERATIONS = {
    "aclnnGather": _Operation(lambda x, index, dim=0: gather(x, dim, index), _DIM),
    "aclnnIndexSelect": _Operation(
        lambda x, index, dim=0: family.index_select(x, dim, index), _DIM
    ),
    "aclnnGatherV2": _Operation(lambda x, index, dim=0: family.take(x, index, dim), _DIM),
    "aclnnGatherV3": _Operation(_gather_v3, _BOTH),
    "aclnnTake": _Operation(family.take),
    "aclnnEmbedding": _Operation(family.embedding),
    "aclnnGatherNd": _Operation(family.gather_nd),
    "take": _Operation(lambda x, index, dim=None: family.take(x, index, dim), _DIM),
    "gather_rows": _Operation(kernels.gather_rows),
    "gather_v2": _Operation(
        lambda x, index, dim=0, batch_dims=0: kernels.gather_v2(x, index, dim, batch_dims), _BOTH
    ),
    "reg_gather": _Operation(kernels.reg_gather),
    "reg_gather_datablock": _Operation(kernels.reg_gather_datablock),
}
_OPERATIONS |= {
    "gather": _OPERATIONS["aclnnGather"],
    "index_select": _OPERATIONS["aclnnIndexSelect"],
    "embedding": _OPERATIONS["aclnnEmbedding"],
    "gather_nd": _OPERATIONS["aclnnGatherNd"],
}

_DESCRIPTION = f"""{SUMMARY}

A file is a .npy file, or raw bytes named as PATH:DTYPE:SHAPE. A raw output or
golden file needs only its PATH: it has the result's dtype and shape.

operators:  aclnnGather (gather), aclnnIndexSelect (index_select), take, aclnnTake,
            aclnnGatherV2, aclnnGatherV3, aclnnEmbedding (embedding),
            aclnnGatherNd (gather_nd)
kernels:    gather_rows, gather_v2, reg_gather, reg_gather_datablock"""


def run(arguments: Sequence[str]) -> int:
    """Gather, then write, compare or print the result. Fail if it differs from the golden file."""
    parser = CommandParser(
        "gather",
        _DESCRIPTION,
        "pyacl-gather gather x.bin:float16:1x1024 index.npy --dim 1 -o y.bin --golden golden.bin",
    )
    parser.add_argument("x", metavar="X", help="the file to gather from")
    parser.add_argument("index", metavar="INDEX", help="the file of indices")
    parser.add_argument("--dim", type=int, metavar="N", help="the axis (default: 0; take: flat)")
    parser.add_argument(
        "--batch-dims", type=int, metavar="N", help="for gather_v2 and aclnnGatherV3 (default: 0)"
    )
    parser.add_argument("--op", default="aclnnGather", metavar="NAME", help="default: aclnnGather")
    parser.add_argument("-o", "--output", metavar="OUT", help="write the result to this file")
    parser.add_argument("--golden", metavar="FILE", help="compare the result with this file")
    options = parser.parse_args(arguments)
    try:
        return _gather_files(options)
    except (InvalidArgumentError, UnsupportedError, IndexError) as mistake:
        lines = (line.strip() for line in str(mistake).splitlines())
        print(f"{parser.prog}: {' '.join(lines)}", file=sys.stderr)
        return 2
    except MemoryError as error:
        print(f"{parser.prog}: out of memory: {error}", file=sys.stderr)
        return 1


def _gather_files(options: argparse.Namespace) -> int:
    operation, keywords = _choose(options)
    output, golden = (
        None if text is None else ArrayFile.parse(text) for text in (options.output, options.golden)
    )
    path = output and files.output_path(output.path)
    x, index = (ArrayFile.parse(text).read() for text in (options.x, options.index))
    result = operation.run(x, index, **keywords)

    data = output.encode(result) if output else b""
    report = _compare(result, golden) if golden else []
    if path and report and path.exists():
        report.append(f"{path} was left as it was")
    elif path:
        try:
            files.write(path, data)
        except OSError as error:
            raise InvalidArgumentError(f"cannot write {path}: {error.strerror}") from None

    if golden:
        print("\n".join(report) or "test pass!")
    elif not path:
        print(f"{Form.of(result)}\n{result}")
    return 1 if report else 0


def _choose(options: argparse.Namespace) -> tuple[_Operation, dict[str, int]]:
    """Return the operation and its keywords. An option that it would ignore is a mistake."""
    if options.op not in _OPERATIONS:
        close = "".join(
            f" did you mean {each}?"
            for each in difflib.get_close_matches(options.op, _OPERATIONS, 1)
        )
        raise InvalidArgumentError(
            f"--op is {options.op!r}, which is unknown;{close} choose from {', '.join(_OPERATIONS)}"
        )
    operation, keywords = _OPERATIONS[options.op], {}
    for name in _BOTH:
        value = getattr(options, name)
        if name in operation.takes and value is not None:
            keywords[name] = value
        elif value or (value == 0 and (options.op, name) == ("aclnnTake", "dim")):
            able = ", ".join(each for each in _OPERATIONS if name in _OPERATIONS[each].takes)
            raise InvalidArgumentError(
                f"--{name.replace('_', '-')} is {value}, but {options.op} has no such option; "
                f"leave it out, or pass one of these as --op: {able}"
            )
    return operation, keywords


def _compare(actual: Host, golden: ArrayFile) -> list[str]:
    """Return the lines that report the mismatches, if there are any."""
    expected = golden.read(Form.of(actual))
    if Form.of(expected) != Form.of(actual):
        raise InvalidArgumentError(
            f"the golden file {golden.path} holds {Form.of(expected)}, but the result is "
            f"{Form.of(actual)}"
        )
    differs = np.zeros(actual.shape, bool)
    for part in (np.real, np.imag) if actual.dtype.kind == "c" else (np.asarray,):
        with np.errstate(invalid="ignore"):
            a, b = part(actual), part(expected)
            differs |= (a != b) & ((a == a) | (b == b))  # Only NaN differs from itself.
    count = int(np.count_nonzero(differs))
    if not count:
        return []
    listed = f"; the first {_LISTED_MISMATCHES} follow" * (count > _LISTED_MISMATCHES)
    lines = [f"test failed: {count} of {actual.size} elements mismatch{listed}"]
    for flat in np.flatnonzero(differs)[:_LISTED_MISMATCHES]:
        at = tuple(map(int, np.unravel_index(flat, actual.shape)))
        lines.append(f"{list(at)}: expected {expected[at]!s}, actual {actual[at]!s}")
    return lines
