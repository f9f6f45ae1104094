"""What an operator's kernel sees when it runs, and how few libraries hold its variants."""

import struct

import numpy as np
import pytest
from kernel_support import FLOAT, HALF, INT32, SOC, SYSTEM_WORKSPACE, define, run, write_project

import pyacl_gather as pg
from pyacl_gather._opproject.fields import read_fields
from pyacl_gather._opproject.variants import build_all

pytestmark = pytest.mark.emulator

X = np.arange(1, 5, dtype="f4")

# It has the name and the linkage of the C library's function.
ABS = """
    #include "kernel_operator.h"
    #include "arch22/structs.h"
    extern "C" __global__ __aicore__ void abs(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                              GM_ADDR tiling) {
      KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY)
      KERNEL_TASK_TYPE(6, KERNEL_TYPE_MIX_AIC_1_2);
      REGISTER_TILING_DEFAULT(ns::Wide<2>);
      REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 7", ns::Base);
      auto* in = (__gm__ DTYPE_X*)x;
      auto* out = (__gm__ int64_t*)y;
      if (TILING_KEY_IS(1)) {
        GET_TILING_DATA(data, tiling);
        for (int i = 0; i < data.count; ++i) out[i] = twice(in[i]) + data.rows[1].steps[i % 3];
      } else if (TILING_KEY_IS(2UL)) {
        GET_TILING_DATA_MEMBER(ns::Wide<2>, rows, rows, tiling)
        GET_TILING_DATA_PTR_WITH_STRUCT(ns::Wide<2>, pointer, tiling);
        __tiling_data_ptr__ ns::Row* first = pointer->rows;
        COPY_TILING_WITH_STRUCT(ns::Row, first, row);
        COPY_TILING_WITH_ARRAY(int16_t, 3, first[1].steps, steps);
        out[0] = rows[1].steps[0], out[1] = pointer->count;
        out[2] = row->steps[1], out[3] = (*steps)[2];
      } else if (TILING_KEY_IS(3)) {
        AscendC::SetSysWorkspaceForce(workspace);
        out[0] = workspace - GetSysWorkSpacePtr();
        out[1] = AscendC::GetUserWorkspace(workspace) - workspace;
      } else if (TILING_KEY_LIST(4, 5)) {
        GET_TILING_DATA_WITH_STRUCT(ns::Twin, twin, tiling);
        out[0] = TILING_KEY_VAR, out[1] = twin.other;
    #if ORIG_DTYPE_X == DT_INT32 && FORMAT_X == FORMAT_ND
        out[2] = 32;
    #endif
      } else if (TILING_KEY_IS(6)) {
        out[AscendC::GetBlockIdx()] = 10 + AscendC::GetSubBlockIdx();
      } else if (is_last_key()) {
        GET_TILING_DATA(data, tiling);
        out[0] = data.count, out[1] = data.rows[0].steps[0];
      }
    }
"""
STRUCTS = """
    #include "../../helper/arch22/twice.h"
    namespace ns {
    enum class Mode : uint8_t { kA, kB };
    struct Base { int32_t count; };
    struct Twin { uint32_t other; };
    struct Row { int16_t steps[3]; bool is_last; Mode mode; };
    template <int n> class Wide : public Base {
      float scale;
     public:
      Row rows[n];
      PadTiling pad;
    };
    }
"""
WIDE = struct.pack("if3h?B3h?B", 4, 0.5, 1, 2, 3, False, 0, -10, -20, -30, True, 1)


@pytest.fixture
def soc():
    return SOC


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    """An operator in a repository, with a header from another group's operator."""
    top = tmp_path_factory.mktemp("repository")
    (top / "common/inc").mkdir(parents=True)
    twice = """
        template <class T> __aicore__ inline int64_t twice(T value) { return 2 * value; }
        __aicore__ inline bool is_last_key() { return TILING_KEY_IS(7); }
    """
    write_project(top / "conversion/helper", {"op_kernel/arch22/twice.h": twice})
    files = {"op_kernel/abs.cpp": ABS, "op_kernel/arch22/structs.h": STRUCTS}
    project = write_project(top / "math/abs", files)
    definition = define("abs", x=(FLOAT, INT32, FLOAT), y=(FLOAT, FLOAT, HALF))
    before = sorted(top.rglob("*"))
    libraries = build_all(project, definition, {})
    assert sorted(top.rglob("*")) == before
    return project, definition, libraries


@pytest.fixture
def wide():
    from pyacl_gather._toolkit.discovery import find_install

    text = (find_install("emulator").include_dirs[0] / "pyacl/tiling/fields.h").read_text()
    count = text.partition("PYACL_FIELDS_PadTiling(U, F)")[2].partition("\n\n")[0].count("U(")
    return WIDE + struct.pack(f"{count}I", *range(100, 100 + count))


def call(keyed, key, tiling=b"", x=X, column=0, blocks=1):
    (path,) = (each.path for each in keyed[2] if (column, key) in each.serves)
    return run(path, key, x, np.zeros(4, "i8"), tiling, blocks).tolist()


def test_columns_that_read_alike_share_a_library_with_all_keys(keyed):
    served = [sorted(each.serves) for each in keyed[2]]
    assert served == [
        [(c, key) for c in columns for key in range(1, 8)] for columns in ((0, 2), (1,))
    ]


def test_kernel_reads_its_default_struct_and_its_columns_dtype(runtime, keyed, wide):
    expected = (2 * X + [-10, -20, -30, -10]).tolist()
    assert call(keyed, 1, wide) == expected
    assert call(keyed, 1, wide, X.astype("i4"), column=1) == expected


def test_members_pointers_and_copies_read_the_same_data(runtime, keyed, wide):
    assert call(keyed, 2, wide) == [-10, 4, 2, -30]


def test_workspace_lies_past_the_systems_part(runtime, keyed):
    assert call(keyed, 3)[:2] == [SYSTEM_WORKSPACE, 0]


def test_kernel_sees_its_key_and_tests_dtypes_in_directives(runtime, keyed):
    assert call(keyed, 4, struct.pack("I", 9)) == [4, 9, 0, 0]
    assert call(keyed, 5, struct.pack("I", 8), column=1) == [5, 8, 32, 0]


def test_each_key_has_its_own_task_type(runtime, keyed):
    assert call(keyed, 6, blocks=2) == [10, 11, 10, 11]


@pytest.mark.parametrize(
    ("key", "size", "words"),
    [
        (
            1,
            8,
            r"GET_TILING_DATA\(ns::Wide<2>\) reads \d+ bytes .* gave 8 for tiling key 1. Use the",
        ),
        (1, 0, r"gave 0 for tiling key 1. Call GetRawTilingData\(\)->SetDataSize"),
        (2, 4, r"GET_TILING_DATA_MEMBER\(ns::Wide<2>, rows\) reads 24 bytes"),
        (2, 24, r"GET_TILING_DATA_PTR_WITH_STRUCT\(ns::Wide<2>\) reads"),
        (4, 2, r"GET_TILING_DATA_WITH_STRUCT\(ns::Twin\) reads 4 bytes"),
    ],
)
def test_reading_more_tiling_data_than_the_host_gave_faults(runtime, keyed, key, size, words):
    with pytest.raises(pg.DeviceFault, match=words):
        call(keyed, key, WIDE[:size])


def test_key_with_a_shorter_struct_may_read_the_default_one(runtime, keyed):
    assert call(keyed, 7, struct.pack("i", 6))[:2] == [6, -1]


def test_fields_of_a_template_with_a_base_and_nested_structs(keyed, wide):
    project, definition, _ = keyed
    fields = read_fields(project, definition, 0, 1, {}, wide)
    pad = fields.pop("pad")
    assert fields == {
        "count": 4,
        "scale": 0.5,
        "rows": [
            {"steps": [1, 2, 3], "is_last": False, "mode": 0},
            {"steps": [-10, -20, -30], "is_last": True, "mode": 1},
        ],
    }
    assert (pad["srcHeight"], pad["srcWidth"]) == (100, 101)


def test_fields_are_those_of_the_struct_that_the_keys_branch_reads(keyed):
    project, definition, _ = keyed  # Base has the same size.
    assert read_fields(project, definition, 0, 4, {}, struct.pack("I", 9)) == {"other": 9}


def test_keys_in_directives_are_built_one_by_one(runtime, tmp_path):
    text = """
        __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
          TILING_KEY_IS(1);
          TILING_KEY_IS(2);
        #if TILING_KEY_VAR == 1
          *(__gm__ int64_t*)y = 7;
        #elif TILING_KEY_IS(2)
          *(__gm__ int64_t*)y = sizeof(DTYPE_X);
        #endif
        }
    """
    project = write_project(tmp_path, {"op_kernel/probe.cpp": text})
    libraries = build_all(project, define(x=(FLOAT, HALF)), {})
    assert [each.serves for each in libraries] == [((0, 1), (1, 1)), ((0, 2),), ((1, 2),)]
    out = np.zeros(1, "i8")
    assert [run(path, serves[0][1], X, out, b"")[0] for path, serves in libraries] == [7, 4, 2]
