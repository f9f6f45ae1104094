"""The program for each published timing.

`PROGRAMS[row["series"]](row)` compiles a kernel and prepares its inputs. The caller has started
the runtime on the row's chip. A program whose launch would make more than about three million
single accesses runs fewer rounds of its loop, and says so in `scale`.
"""

from . import arithmetic, atomics, memory, simt
from .common import Program

__all__ = ["PROGRAMS", "Program"]

PROGRAMS = {
    "add": memory.add,
    "add-c-api": memory.add_c_api,
    "copy-in": memory.copy_in,
    "l2-reuse": memory.l2_reuse,
    "l2-reuse-c-api": memory.l2_reuse_c_api,
    "same-address": memory.same_address,
    "gelu": arithmetic.gelu,
    "gelu-and-more": arithmetic.gelu,
    "gelu-one-core": arithmetic.gelu_one_core,
    "softmax": arithmetic.softmax,
    "int64-divide": arithmetic.int64_divide,
    "integer-divide": arithmetic.integer_divide,
    "floor-mod": arithmetic.floor_mod,
    "row-gather": simt.row_gather,
    "empty": simt.empty,
    "empty-hybrid": simt.empty_hybrid,
    "gather-large": simt.gather,
    "gather-small": simt.gather,
    "gather-large-hybrid": simt.gather,
    "gather-small-hybrid": simt.gather,
    "simt-add": simt.add,
    "struct-copy": simt.struct_copy,
    "table-lookup": simt.table_lookup,
    "sincos": simt.sincos,
    "atomic-one-address": atomics.one_address,
    "atomic-spread": atomics.spread,
    "histogram": atomics.histogram,
    "hash-insert": atomics.hash_insert,
}
