"""The kernels in native/kernels, through their own launchers."""

import ml_dtypes
import numpy as np

import pyacl_gather as pg
from pyacl_gather.compiler import build_library

from ..cases import Empty, indices, launch, tiled, values
from ..program import BOTH, ONLY_2201, ONLY_3510, Program


def _load(source, *names, defines=None):
    """The launchers that one source defines."""
    header = source.with_name("launchers.h").read_text()
    struct = header[header.index("struct StridedCopy") :].partition("};")
    found = (header[header.index(f"aclError launch_{name}(") :].split(";")[0] for name in names)
    library = pg.load(build_library(source, defines=defines), f"{struct[0]}}};{';'.join(found)};")
    return [getattr(library, f"launch_{name}") for name in names]


def copy_strided(source, *_):
    (copy,) = _load(source, "copy_strided")
    # A last tile of two rows; a row of several tiles; rows that fill a tile, along all 32 axes.
    for rows, row_bytes, rank in (130, 500, 2), (2, 70_001, 2), (70, 1024, 32):
        pitch = row_bytes + 7
        x = values(3 * rows * pitch - 7, "u1")
        layout = {
            "row_bytes": row_bytes,
            "rank": rank,
            "sizes": [rows, 3] + [1] * 30,
            "x_strides": [pitch, rows * pitch] + [0] * 30,
            "out_strides": [row_bytes, rows * row_bytes] + [0] * 30,
        }
        yield launch(copy, x, Empty(3 * rows * row_bytes, "u1"), layout, 2)
        spread = layout | {"out_strides": layout["x_strides"]}
        yield launch(copy, x, np.zeros_like(x), spread, 2)


def _gathers(source, shapes, defines=None):
    rows, v2 = _load(source, "gather_rows", "gather_v2", defines=defines)
    for count, width in shapes:
        x, index = values((6, width), "u1"), indices(count, 7, start=-1)
        yield launch(rows, x, index, Empty((count, width), "u1"), count, width, 6, 4, 3, 70)
        index = indices(count, 6, "i8")
        yield launch(rows, x, index, Empty((count, width), "u1"), count, width, 6, 8, 2, 70)
    x, index = values((2, 3, 6, 21), "u1"), indices((2, 11), 7, start=-1)
    yield launch(v2, x, index, Empty((2, 3, 11, 21), "u1"), 2, 3, 6, 11, 21, 6, 4, 4, 70)


def gather_simd(source, *_):
    return _gathers(source, [(250, 1001), (140, 1024), (8, 70_001)])


def gather_simt(source):
    return _gathers(source, [(53, 20), (4, 301)], {"PYACL_OPTIMISE_INSTRUMENTED": 1})


def linearize_inputs(count, dtype):
    """Some tables do not exist, one is not cached, and some rows are negative."""
    cumsum = np.array([0, 100, -1, 250, 400], "i8")
    return cumsum, indices(count, 6, dtype, start=-1), indices(count, 90, dtype, start=-2)


def linearize(source, *_):
    (kernel,) = _load(source, "linearize_cache_indices")
    for count, dtype in (301, "i8"), (8403, "i4"), (4096, "i4"):
        inputs, out = linearize_inputs(count, dtype), Empty(count, dtype)
        yield launch(kernel, *inputs, out, 4, count, int(dtype[1]), 2, 70)


def reg_gather(source):
    elements, blocks = _load(source, "reg_gather", "reg_gather_datablock")
    for count, size in (9001, 2), (4501, 4), (2048, 4):
        x, index = values(333, f"u{size}"), indices(count, 333, f"u{size}")
        yield launch(elements, x, index, Empty(count, x.dtype), x.nbytes, count, size, 2, 0)
    for count in (603, 256):
        x, offsets = values(320, "u4"), 32 * indices(count, 40, "u4")
        yield launch(blocks, x, offsets, Empty((count, 8), "u4"), x.nbytes, count, 2, 0)


def pipelines(source, tilers, *_):
    library = pg.load(build_library(source, tilers), source.with_name("pipelines.h").read_text())
    for count, dtype in (13_001, "f4"), (20_011, "f2"), (12_288, "f4"):
        fields = {"count": count, "item_bytes": int(dtype[1]), "cores": 3, "ub_bytes": 16_384}
        arguments = values(count, dtype), Empty(count, dtype), pg.TILING, 4
        yield tiled(library.launch_abs_tiler, fields, library.launch_abs, *arguments)

    for length, count, width in (250, 240, 1001), (140, 140, 1024), (5, 4, 70_001):
        fields = {"device_count": np.array([count], "i4"), "count": 0, "count_bytes": 4}
        fields |= {"length": length, "picks": 1, "row_bytes": width, "limit": 6}
        fields |= {"index_bytes": 4, "cores": 2}
        x, index = values((6, width), "u1"), indices(count, 6 + (count < length))
        arguments = x, index, Empty((length, width), "u1"), pg.TILING, 3
        yield tiled(library.launch_rows_tiler, fields, library.launch_rows, *arguments)

    types = {None: 0, "f2": 1, ml_dtypes.bfloat16: 2, "i4": 3, "f4": 4}
    forms = [("i4", None), ("f2", None), *(("i4", bias) for bias in types if bias)]
    # With 800 columns a row fills its buffers, and with 789 it ends inside a block.
    for columns in (800, 789):
        for number, (dtype, bias) in enumerate(forms):
            rows, is_wide = 7, dtype == "i4"
            fields = {"rows": rows, "columns": columns, "x_type": types[dtype], "cores": 2}
            fields |= {"bias_type": types[bias], "activate_left": number % 2, "ub_bytes": 180_000}
            x = values((rows, 2 * columns), dtype)
            factors = values(rows) / 50
            factors[1] = 1e-17  # A row of tiny values is scaled twice.
            arguments = (
                x,
                values(2 * columns) / 1000 if is_wide else None,
                factors if is_wide else None,
                values(2 * columns, bias) if bias else None,
                values(columns),
                *(Empty((rows, columns), "i1"), Empty(rows), pg.TILING, 3),
            )
            yield tiled(library.launch_swiglu_tiler, fields, library.launch_swiglu, *arguments)


def _program(driver, archs, *names):
    sources = tuple(f"native/kernels/{name}" for name in names)
    others = ("native/kernels/launchers.h", "native/kernels/pipelines.h")
    return Program(driver, archs, sources, others)


_WRITER = ("piece_writer.h", "simd_support.h")
PROGRAMS = [
    _program(copy_strided, BOTH, "copy_strided.asc", "simd_support.h"),
    _program(gather_simd, ONLY_2201, "gather_simd.asc", *_WRITER),
    _program(gather_simt, ONLY_3510, "gather_simt.asc"),
    _program(linearize, ONLY_2201, "linearize_simd.asc", "simd_support.h"),
    _program(linearize, ONLY_3510, "linearize_hybrid.asc"),
    _program(reg_gather, ONLY_3510, "reg_gather.asc"),
    _program(pipelines, BOTH, "pipelines.asc", "tilers.aicpu", "swiglu_rows.h", *_WRITER),
]
