"""Parameters that wrap, indices of local arrays, and loads of types with unwritten parts."""

import shutil

import numpy as np
import pytest
from check_support import A2, A5, finds, kernel, marked_line

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]
on_a2, on_a5 = (pytest.mark.parametrize("soc", [soc]) for soc in (A2, A5))
FILE = "parameters.asc"
REPEATS = {
    "argument": "argument 4 of Abs",
    "static cast": "argument 4 of Abs",
    "C cast": "argument 4 of Abs",
    "braces": "argument 3 of UnaryRepeatParams",
    "constructor": "argument 5 of BinaryRepeatParams",
    "own function": "argument 5 of Adds",
    "variable": "argument 4 of Abs",
    "C API": "argument 3 of asc_duplicate",
}


@pytest.fixture(params=["c++", "clang++"])
def compiler(request, monkeypatch):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    monkeypatch.setenv("CXX", request.param)


@on_a2
@pytest.mark.parametrize(("way", "mark"), list(enumerate(REPEATS)))
def test_a_count_or_stride_must_fit_its_byte(way, mark):
    with pg.check():
        kernel(FILE, "repeats")(way, 255, blocks=1)
    with finds("wrapped-parameter") as found:
        kernel(FILE, "repeats")(way, 257, blocks=1)
    assert found[0].line == marked_line(FILE, mark)
    assert f"{REPEATS[mark]} is meant to be 257, which wraps to 1" in found[0].message


@on_a2
@pytest.mark.parametrize(("way", "mark"), list(enumerate(["member", "assigned whole", "extended"])))
@pytest.mark.parametrize("n", [65538, -65534])
def test_a_gap_must_fit_its_member(way, mark, n):
    x = pg.zeros(64)
    with pg.check():
        kernel(FILE, "gaps")(x, way, 2, blocks=1)
    with finds("wrapped-parameter") as found:
        kernel(FILE, "gaps")(x, way, n, blocks=1)
    assert found[0].line == marked_line(FILE, mark)
    assert f"is meant to be {n}, which wraps to 2" in found[0].message


@on_a2
def test_values_and_unused_variables_may_wrap():
    with pg.check():
        kernel(FILE, "repeats")(8, 300, blocks=1)
        kernel(FILE, "gaps")(pg.zeros(64), 3, 300, blocks=1)


ARRAYS = """
#include "simt_api/asc_simt.h"
struct Sizes { int32_t of_axis[4]; int32_t rank; };
__gm__ int32_t table[4];

__global__ void pick(int32_t* y, Sizes sizes, int32_t way, int32_t i) {
  __ubuf__ int32_t tile[2][4];
  int32_t own[4] = {1, 2, 3, 4};
  for (int32_t k = 0; k < 8; ++k) (&tile[0][0])[k] = k;
  if (way == 0) *y = own[i];
  if (way == 1) *y = sizes.of_axis[i];
  if (way == 2) *y = table[i];
  if (way == 3) *y = tile[0][i];
  if (way == 4) *y = tile[1][i];
}
"""


@on_a5
@pytest.mark.parametrize("way", range(5))
def test_an_index_must_lie_in_its_array(compiler, way):
    pick, y = pg.compile_source(ARRAYS).kernel("pick"), pg.empty(1, np.int32)
    sizes = np.zeros((), [("of_axis", "i4", 4), ("rank", "i4")])
    with pg.check():
        pick(y, sizes, way, 3, blocks=1, threads=1)
    with finds("out-of-bounds") as found:
        pick(y, sizes, way, 4, blocks=1, threads=1)
    assert found[0].line == 10 + way
    assert ("uses the index 4 on an array" if way < 4 else "[32, 36) of tile") in found[0].message


STACKS = """
__aicore__ int32_t nested(int32_t i) {
  int32_t inner[150] = {};
  return ++inner[i];
}
struct Heap { int32_t items[300]; };
__global__ void use(int32_t* y, int32_t way) {
  int32_t outer[150] = {};
  *y = ++outer[way];
  if (way == 1) { int32_t a[70] = {}, b[70] = {}; *y = a[way] + b[way]; }
  if (way == 2) *y = nested(way);
  if (way == 3) { Heap heap; for (int32_t& item : heap.items) item = way; }
  switch (way) {
    case 4: { int32_t first[100] = {}; *y = first[way]; }
    default: { int32_t second[100] = {}; *y = second[way]; }
  }
}
"""


@on_a5
@pytest.mark.parametrize(("way", "line"), [(1, 10), (2, 3), (3, 12)])
def test_the_arrays_that_are_alive_share_the_stack(way, line):
    use, y = pg.compile_source(STACKS).kernel("use"), pg.empty(1, np.int32)
    with pg.check():
        use(y, 4, blocks=1, threads=1)
    with finds("stack-overflow") as found:
        use(y, way, blocks=1, threads=1)
    assert found[0].line == line


@on_a5
def test_an_array_counts_however_it_is_declared():
    forms = ["alignas(16) int a[400]", "Two<int, 2> a[200]", "const int* a[200]"]
    module = pg.compile_source(
        "template <class T, int N> struct Two { T items[N]; };\n"
        + "".join(
            f"__global__ void use{at}(int* y) {{ {form}; a[0] = {{}}; *y = threadIdx.x; }}\n"
            for at, form in enumerate(forms)
        )
    )
    for at in range(len(forms)):
        with finds("stack-overflow") as found:
            module.kernel(f"use{at}")(pg.empty(1, np.int32), blocks=1, threads=1)
        assert found[0].line == 2 + at


OWN_MEMBER = """
#include "kernel_operator.h"
using namespace AscendC;
struct Tiling { uint8_t rounds; };
__global__ __vector__ void use(int32_t n) {
  Tiling tiling;
  tiling.rounds = n;
  Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 64), 1.0f, 64, tiling.rounds, 1, 0);
}
"""


@on_a2
def test_a_count_may_wrap_in_a_member_of_any_struct():
    use = pg.compile_source(OWN_MEMBER).kernel("use")
    with pg.check():
        use(255, blocks=1)
    with finds("wrapped-parameter") as found:
        use(257, blocks=1)
    assert found[0].line == 7


PADDED = """
union Number { int8_t small; int64_t large; };
struct alignas(16) Wide { int32_t value; };
struct Flags { uint32_t low : 3, high : 5; };
__global__ void use(Number* number, Wide* wide, Flags* flags, int32_t* y, bool writes) {
  if (writes) number->small = 1, wide->value = 2;
  const Number first = *number;
  const Wide second = *wide;
  flags->high = first.small + second.value;
  *y = flags->high;
}
"""


@on_a5
def test_unions_aligned_structs_and_bit_fields_may_be_partly_written(compiler):
    use, y = pg.compile_source(PADDED).kernel("use"), pg.empty(1, np.int32)
    with pg.check():
        use(*unwritten(), y, True, blocks=1, threads=1)
    assert y.item() == 3
    with finds("uninitialized-read", "uninitialized-read"):
        use(*unwritten(), y, False, blocks=1, threads=1)


def unwritten():
    return [pg.empty(16, np.uint8) for _ in range(3)]


MASKED = """
#include "c_api/asc_simd.h"
__simd_vf__ inline void fill(__ubuf__ float* out, bool has_mask) {
  vector_float ones;
  vector_bool mask;
  if (has_mask) mask = asc_create_mask_b32(PAT_ALL);
  asc_duplicate_scalar(ones, 1.0f);
  asc_storealign(out, ones, mask);
}
__global__ __vector__ void use(bool has_mask) {
  __ubuf__ float out[64];
  asc_vf_call<fill>(out, has_mask);
}
"""


@on_a5
def test_a_mask_register_must_be_written():
    use = pg.compile_source(MASKED).kernel("use")
    with pg.check():
        use(True, blocks=1)
    with finds("uninitialized-read") as found:
        use(False, blocks=1)
    assert found[0].line == 8 and "mask register" in found[0].message


TEMPORARY = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void use(__gm__ float* data, int32_t way) {
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(data);
  LocalMemAllocator<> ub;
  LocalTensor<float> x = ub.Alloc<float, 64>(), y = ub.Alloc<float, 64>();
  LocalTensor<float> spare = ub.Alloc<float, 1024>();
  DataCopy(x, gm, 64);
  DataCopy(spare, gm, 64);
  PipeBarrier<PIPE_ALL>();
  if (way == 1) DataCopy(gm[64], spare, 64);
  Sin(y, x, spare.ReinterpretCast<uint8_t>(), 64);
  PipeBarrier<PIPE_ALL>();
  DataCopy(gm, way == 2 ? spare : y, 64);
}
"""


@on_a2
def test_a_temporary_buffer_is_written_and_left_with_garbage():
    use, x = pg.compile_source(TEMPORARY).kernel("use"), pg.ones(128, np.float32)
    with pg.check():
        use(x, 0, blocks=1)
    with finds("pipe-hazard") as found:
        use(x, 1, blocks=1)
    assert found[0].line == 14
    with finds("uninitialized-read"):
        use(x, 2, blocks=1)
        x.numpy()


SHORT = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void use(__gm__ int16_t* data, int32_t count, int16_t mask) {
  GlobalTensor<int16_t> gm;
  gm.SetGlobalBuffer(data);
  LocalMemAllocator<> ub;
  LocalTensor<int16_t> x = ub.Alloc<int16_t, 64>(), masks = ub.Alloc<int16_t, 64>();
  DataCopy(x, gm, count);
  Duplicate(masks, mask, 64);
  PipeBarrier<PIPE_ALL>();
  Adds(x, x, int16_t(1), 64);
  And(x, x, masks, 64);
  PipeBarrier<PIPE_ALL>();
  DataCopy(gm, x, 64);
}
"""


@on_a2
@pytest.mark.parametrize("count", [0, 48])
def test_unwritten_bytes_lead_to_the_short_write_unless_they_are_masked(count):
    use, x = pg.compile_source(SHORT).kernel("use"), pg.ones(64, np.int16)
    with pg.check():
        use(x, count, 0, blocks=1)
        assert not x.numpy().any()
    with finds("uninitialized-read") as found:
        use(x, count, 255, blocks=1)
        x.numpy()
    assert "left unwritten in UB at source.asc:9" in found[0].message


@on_a2
def test_a_fault_names_its_line_and_the_callers():
    source = """#include "kernel_operator.h"
        __aicore__ inline void wait() { AscendC::WaitFlag<AscendC::HardEvent::V_S>(8); }
        __global__ __vector__ void use() {
          wait();
        }
    """
    match = "It was at source.asc:2, called from source.asc:4"
    with pytest.raises(pg.DeviceFault, match=match), pg.check():
        pg.compile_source(source).kernel("use")(blocks=1)
