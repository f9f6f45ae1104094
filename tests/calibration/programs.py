"""The program for each published timing.

`PROGRAMS[row["series"]](row)` compiles a kernel and prepares its inputs. The caller has started
the runtime on the row's chip. A program whose launch would make more than about three million
single accesses runs fewer rounds of its loop, and says so in `scale`.
"""

from . import arithmetic, memory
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
}
