"""What faults in a plain run is reported under the checker, with the right line and array."""

import re

import numpy as np
import pytest
from check_support import A5, finds

import pyacl_gather as pg
from pyacl_gather._toolchain.host_compiler import find_compiler

pytestmark = [
    pytest.mark.usefixtures("runtime"),
    pytest.mark.parametrize("soc", [A5]),
    pytest.mark.emulator,
]

SIMD = """
#include "c_api/asc_simd.h"
extern __ubuf__ float everywhere[];

__global__ __vector__ void two_arrays(__gm__ float* out, int32_t at) {
  __ubuf__ float upper[256];
  __ubuf__ float lower[256];
  upper[0] = 1;
  ((volatile __ubuf__ float*)lower)[at] = 2;
  out[0] = upper[0];
}

__global__ __vector__ void beside_dynamic(__gm__ float* out, int32_t at) {
  __ubuf__ float fixed[4096];
  extern __ubuf__ float dynamic[];
  fixed[0] = 1;
  ((volatile __ubuf__ float*)dynamic)[at] = 2;
  out[0] = fixed[0];
}

__simd_vf__ inline void load(__ubuf__ float* from) {
  vector_float values;
  asc_loadalign(values, from);
}
__global__ __vector__ void load_at(__gm__ float*, int32_t at) {
  asc_vf_call<load>((__ubuf__ float*)asc_get_phy_buf_addr(4 * at));
}

__global__ __vector__ void relay(__gm__ float* x, __gm__ float* y) {
  asc_copy_gm2ub_sync(everywhere, x, 32);
  asc_copy_ub2gm_sync(y, everywhere, 32);
}
"""
SIMT = """
struct __align__(16) Quad { float a, b, c, d; };
__global__ void quads(float* x, int32_t at) { x[0] = ((Quad*)(x + at))->b; }
__global__ void copy_quad(float* x, int32_t at) { *(Quad*)(x + 8) = *(Quad*)(x + at); }
__global__ void read(const int8_t* table, int8_t* result, int64_t at) { result[0] = table[at]; }
"""
UB_FLOATS = 248 * 256


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        *(("two_arrays", 255, at) for at in (512, 700, 1024, 1 << 16, 1 << 17, 1 << 18)),
        *(("beside_dynamic", 7, UB_FLOATS + more) for more in (0, 14000, 20000)),
        ("load_at", UB_FLOATS - 8, UB_FLOATS),
    ],
)
def test_leaving_ub_is_reported_in_both_runs(name, inside, outside):
    kernel = pg.compile_source(SIMD).kernel(name)

    def run(at):
        kernel(pg.zeros(1), at, blocks=1)
        pg.Device().synchronize()

    with pg.check():
        run(inside)
    with pytest.raises(pg.DeviceFault, match="UB"):
        run(outside)
    with pytest.raises((pg.CheckError, pg.DeviceFault), match=r"UB|__ubuf__"), pg.check():
        run(outside)


def test_a_dynamic_array_at_file_scope_serves_plain_and_checked_runs_in_turn():
    relay, values = pg.compile_source(SIMD).kernel("relay"), np.arange(1, 9, dtype="f4")

    def run():
        relay(pg.asarray(values), y := pg.zeros(8), blocks=1, dynamic_ub=32)
        assert y.numpy().tolist() == values.tolist()

    for _ in range(3):
        run()
        with pg.check():
            run()


@pytest.mark.parametrize(("name", "line"), [("quads", 3), ("copy_quad", 4)])
def test_a_misaligned_vector_type_is_found(name, line):
    if name == "copy_quad" and "clang" in find_compiler(is_c=False)[0]:
        pytest.skip("older Clang does not check the copy of a struct")
    kernel = pg.compile_source(SIMT).kernel(name)
    with pg.check():
        kernel(pg.zeros(16), 4, blocks=1, threads=1)
    with finds("misaligned-access") as found:
        kernel(pg.zeros(16), 1, blocks=1, threads=1)
    assert found[0].line == line
    assert "aligned to 16 bytes at 4 bytes past" in found[0].message


@pytest.mark.parametrize("at", [-(2**31), 2**31, 64, -1])
def test_a_stray_access_blames_its_own_array_or_none(at):
    read = pg.compile_source(SIMT).kernel("read")
    arrays = pg.zeros(64, "i1"), pg.zeros(64, "i1")
    for table, result in arrays, arrays[::-1]:
        with finds("out-of-bounds") as found:
            read(table, result, at, blocks=1, threads=1)
        assert re.findall(r"of (table|result)", found[0].message) == ["table"] * (abs(at) < 100)
        result.copy_from([0] * 64)


@pytest.mark.parametrize("folder", ["/usr/src/app/include", "/usr/local/include", "/opt/include"])
def test_a_users_folder_named_include_keeps_its_lines(folder):
    source = f"""
        #line 40 "{folder}/put.h"
        __aicore__ inline void put(int* x, int at) {{ x[at] = 1; }}
        #line 1 "main.asc"
        __global__ void fill(int* x) {{ put(x, threadIdx.x); }}
    """
    fill = pg.compile_source(source).kernel("fill")
    with finds("out-of-bounds") as found:
        fill(pg.zeros(3, "i4"), blocks=1, threads=4)
    assert (found[0].file, found[0].line) == (f"{folder}/put.h", 40)


def test_a_standard_header_is_blamed_on_its_caller():
    source = "#include <algorithm>\n__global__ void fill(int* x) { std::swap(x[0], x[3]); }"
    fill = pg.compile_source(source).kernel("fill")
    with finds("out-of-bounds") as found:
        fill(pg.zeros(3, "i4"), blocks=1, threads=1)
    assert (found[0].file.endswith(".asc"), found[0].line) == (True, 2)
