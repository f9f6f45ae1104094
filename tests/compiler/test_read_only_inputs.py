"""``Module.kernel(inputs=...)``."""

import numpy as np
import pytest
from support import ROOT

import pyacl_gather as pg

CORE = """
#include "kernel_operator.h"
struct Tables { __gm__ int* keys; __gm__ int* pair[2]; int count; };
struct Outer { Tables tables; __gm__ int* out; };

__global__ __vector__ void pick(GM_ADDR x, GM_ADDR index, GM_ADDR out, int fail) {
  *(__gm__ int*)out = ((__gm__ int*)x)[*(__gm__ int*)index] / (1 - fail);
}
template <typename T>
__global__ __vector__ void copy(__gm__ T* x, const __gm__ T* y, __gm__ T* out, T by) { *out = *x; }
__global__ __vector__ void nested(Outer all, __gm__ int* allowed) {}
"""
AICPU = """
struct Args { int* values; int* total; int count; };
__global__ __aicpu__ uint32_t sum(Args* args) {
  for (int i = 0; i < args->count; ++i) *args->total += args->values[i];
  return 0;
}
"""


@pytest.fixture
def module(runtime):
    return pg.compile_source(CORE)


def ints(*values):
    return pg.asarray(np.array(values, "i4"))


def const_flags(launcher):
    native = launcher._native
    return [int(native.pointers[at].is_const) for at in range(native.pointer_count)]


@pytest.mark.emulator
def test_a_fault_spares_the_inputs_only_of_the_kernel_that_declares_them(module):
    bare, declared = module.kernel("pick"), module.kernel("pick", inputs=("x", "index"))
    x, index, out = ints(5, 6, 7), ints(2), ints(0)
    declared(x, index, out, 0, blocks=1)
    assert out.numpy() == 7

    declared(x, index, out, 1, blocks=1)
    with pytest.raises(pg.DeviceFault):
        pg.Device().synchronize()
    assert (list(x.numpy()), index.numpy()) == ([5, 6, 7], 2)
    with pytest.raises(pg.DeviceFault):
        out.numpy()

    bare(x, index, ints(0), 1, blocks=1)
    with pytest.raises(pg.DeviceFault):
        pg.Device().synchronize()
    with pytest.raises(pg.DeviceFault):
        x.numpy()


def test_the_same_names_give_the_same_kernel_and_need_no_compiler(module, monkeypatch):
    monkeypatch.delattr("subprocess.Popen")
    kernel = module.kernel("pick", inputs=["index", "x"])
    assert module.kernel("pick", inputs=iter(["x", "index", "x"])) is kernel
    assert const_flags(kernel._launcher) == [1, 1, 0]
    assert const_flags(module.kernel("pick")._launcher) == [0, 0, 0]


def test_a_template_has_them_whether_it_is_named_or_deduced(module):
    assert const_flags(module.kernel("copy<int32_t>")._launcher) == [0, 1, 0]
    assert const_flags(module.kernel("copy<int32_t>", inputs=["x", "y"])._launcher) == [1, 1, 0]
    deduced, args = module.kernel("copy", inputs=["x"]), (ints(4), ints(0), ints(0), 0)
    deduced(*args, blocks=1)
    assert (args[2].numpy(), const_flags(deduced._deduced(args))) == (4, [1, 1, 0])
    with pytest.raises(pg.InvalidArgumentError, match="'by', which is no pointer"):
        module.kernel("copy", inputs=["by"])(*args, blocks=1)


@pytest.mark.parametrize(
    ("inputs", "flags"),
    [
        (["all.tables.keys"], [1, 0, 0, 0, 0]),
        (["all.tables.pair", "allowed"], [0, 1, 1, 0, 1]),
        (["all.tables"], [1, 1, 1, 0, 0]),
        (["all"], [1, 1, 1, 1, 0]),
    ],
)
def test_fields_go_by_their_path(module, inputs, flags):
    assert const_flags(module.kernel("nested", inputs=inputs)._launcher) == flags


def test_an_ai_cpu_kernel_names_the_fields_of_its_struct(runtime):
    module = pg.compile_source(AICPU, ".aicpu")
    kernel, total = module.kernel("sum", inputs=["values"]), ints(0)
    kernel({"values": ints(1, 2, 3), "total": total, "count": 3})
    assert total.numpy() == 6
    assert [const_flags(kernel._prepare(on_host=each)) for each in (False, True)] == [[1, 0]] * 2
    assert const_flags(module.kernel("sum")._prepare(on_host=False)) == [0, 0]
    with pytest.raises(pg.InvalidArgumentError, match=r"'count'.* pointers are values, total"):
        module.kernel("sum", inputs=["count"])


@pytest.mark.parametrize("tiling", ["aicpu", "host"])
def test_a_pipeline_takes_kernels_with_inputs(runtime, tiling):
    folder = ROOT / "examples/tiling"
    module = pg.compile(folder / "scale_tiler.aicpu", folder / "scale_kernel.asc")
    tiler = module.kernel("tile_scale", args="ScaleArgs", inputs=["length"])
    scale, struct = module.kernel("scale", inputs=["x"]), module.struct("ScaleTiling")
    values = np.arange(1000, dtype="f4")
    x, y = pg.asarray(values), pg.zeros(1000)
    args = {"tiling": pg.TILING, "length": ints(1000), "capacity": 1000, "blocks": 8}
    with pg.TilingPipeline(tiling=tiling) as pipe:
        pipe.submit(tiler, args, scale, x, y, 0.5, pg.TILING, struct=struct, blocks=8)
    assert (y.numpy() == values / 2).all()


@pytest.mark.parametrize(
    ("name", "inputs", "message"),
    [
        ("pick", "x", r"inputs is 'x'; pass a list, even for one: \['x'\]"),
        ("pick", None, "inputs is None"),
        ("pick", [0], r"inputs is \[0\]; pass the names"),
        ("pick", ["x", "indices"], "'indices', but pick has no such .* x, index, out, fail"),
        ("pick", [""], "'', but pick has no such"),
        ("pick", ["fail"], "'fail', which is no pointer of pick; its pointers are x, index, out"),
        ("copy", ["z"], "'z', but copy has no such"),
        ("nested", ["all.tables.key"], "no pointer of nested; its pointers are all.tables.keys, "),
        ("nested", ["all.tables.pair[0]"], "name the whole array"),
    ],
)
def test_wrong_names(module, name, inputs, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        module.kernel(name, inputs=inputs)
