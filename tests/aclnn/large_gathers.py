"""Gathers whose results are written past the cache, with what NumPy makes of them.

As a script, it checks the command in its arguments, which runs gather_from_pipe.cpp on another CPU.
"""

import subprocess
import sys
from dataclasses import dataclass

import numpy as np


@dataclass
class LargeGather:
    """The result goes into `view` of an array of zeros with `margin` more columns on each side."""

    table: np.ndarray
    stored: np.ndarray
    shape: tuple[int, int]
    dim: int
    margin: int

    @property
    def out_shape(self):
        return self.shape[0], self.shape[1] + 2 * self.margin

    def view(self, whole):
        return whole[:, self.margin : self.margin + self.shape[1]]

    def rounds(self):
        """Yield indices and the array that each gives, or None for a fault. Needs an Atlas A2."""
        expected = np.zeros(self.out_shape, self.table.dtype)
        index = np.broadcast_to(self.stored, self.shape)
        self.view(expected)[...] = np.take_along_axis(self.table, index, self.dim)
        yield self.stored, expected
        changed, size = self.stored.copy(), self.table.shape[self.dim]
        changed[::97] -= size
        yield changed, expected
        changed[...] = self.stored
        changed[len(changed) // 2] = size
        yield changed, None


def large_gathers():
    rng = np.random.default_rng(0)
    # A margin of 3 leaves no row on a line's edge, and one of 64 leaves gaps between whole lines.
    for dtype, index_dtype, margin in [
        ("i4", "i8", 0),
        ("i4", "i4", 64),
        ("i8", "i4", 0),
        ("i8", "i8", 3),
        ("u1", "i4", 0),
    ]:
        width = 21 * 64 // np.dtype(dtype).itemsize  # The last strip is narrower than the others.
        for pattern in ("broadcast rows", "equal rows", "packed", "along", "sparse"):
            dim, rows = int(pattern in ("along", "sparse")), 7001 if "equal" in pattern else 3201
            shape = (3201, 7 if pattern == "sparse" else width)
            table = np.frombuffer(rng.bytes(rows * 21 * 64), dtype).reshape(rows, width)
            stored_shape = (shape[0], 1) if "rows" in pattern else shape
            stored = rng.integers(table.shape[dim], size=stored_shape, dtype=index_dtype)
            if pattern == "equal rows":
                stored = np.broadcast_to(stored, shape).copy()
                stored[5, 64] = (stored[5, 64] + 1) % rows  # Equal at both ends is not enough.
            yield LargeGather(table, stored, shape, dim, margin)


def check_command(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        for case in large_gathers():
            for stored, expected in case.rounds():
                sizes = (case.table.itemsize, stored.itemsize, *case.table.shape, stored.shape[1])
                header = np.array([*sizes, *case.shape, case.dim, case.margin], np.int64)
                program.stdin.writelines(each.tobytes() for each in (header, case.table, stored))
                program.stdin.flush()
                assert program.stdout.read(1) == (b"F" if expected is None else b"S"), header
                if expected is not None:
                    assert program.stdout.read(expected.nbytes) == expected.tobytes(), header
    assert program.returncode == 0


if __name__ == "__main__":
    check_command(sys.argv[1:])
