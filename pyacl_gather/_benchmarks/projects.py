"""An operator project's first call against plain C++, and its later calls against a plan."""

from __future__ import annotations

import functools
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import pyacl_gather as pg

from .._toolchain.host_compiler import find_compiler
from .harness import Bench, Call, Row, launch_and_wait
from .host import loop_of, microseconds
from .kernels import TILED_ADD_SOURCE, seconds_of

_HOST = """
#include "add_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus Tiling(gert::TilingContext* context) {
  static uint32_t runs = 0;
  const uint32_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint32_t blocks = platform.GetCoreNumAiv();
  while (blocks > 1 && count % (blocks * 4096)) --blocks;
  optiling::AddTiling tiling;
  tiling.set_count(count);
  tiling.set_runs(++runs);
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(),
                      context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(blocks);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

namespace ops {
struct TiledAdd : OpDef {
  explicit TiledAdd(const char* name) : OpDef(name) {
    for (const char* input : {"x", "y"}) {
      Input(input).ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    }
    Output("z").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    SetInferShape(InferShape);
    AICore().SetTiling(Tiling);
    for (const char* chip : {"ascend910b", "ascend910_93", "ascend950"}) AICore().AddConfig(chip);
  }
};
OP_ADD(TiledAdd);
}
"""
_TILING = """
#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(AddTiling)
TILING_DATA_FIELD_DEF(uint32_t, count);
TILING_DATA_FIELD_DEF(uint32_t, runs);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(TiledAdd, AddTiling)
}
"""
_KERNEL = f"""{TILED_ADD_SOURCE.replace("__global__ __vector__", "__aicore__ inline")}
extern "C" __global__ __aicore__ void tiled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                                GM_ADDR tiling) {{
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA(data, tiling);
  add((__gm__ float*)x, (__gm__ float*)y, (__gm__ float*)z, data.count);
}}
"""
_FILES = {
    "op_host/tiled_add.cpp": _HOST,
    "op_host/add_tiling.h": _TILING,
    "op_kernel/tiled_add.cpp": _KERNEL,
}
_X = np.arange(4096, dtype=np.float32)


def _write(folder: Path) -> Path:
    """Write the project, with text that is not in the cache yet."""
    for name, text in _FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}// {folder.name}\n")
    return folder


def _first_call(folder: Path) -> pg.Operator:
    op = pg.compile_operator(folder)
    np.testing.assert_array_equal(op(_X, _X).numpy(), 2 * _X)
    return op


def compilation(bench: Bench) -> Iterator[Row]:
    """Compile a project and make its first call, against c++ -O2 -c on <iostream> and <vector>."""
    samples = []
    for _ in range(bench.rounds if pg.backend().name == "emulator" else 0):
        with tempfile.TemporaryDirectory() as folder:
            project, plain = _write(Path(folder)), Path(folder, "plain.cpp")
            plain.write_text("#include <iostream>\n#include <vector>\n")
            command = [*find_compiler(False), "-O2", "-c", str(plain), "-o", f"{plain}.o"]
            ours = [seconds_of(_first_call, project) for _ in range(2)]
            samples.append([*ours, seconds_of(subprocess.check_call, command)])
    if samples:
        cold, cached, peer = (statistics.median(s) * 1e3 for s in zip(*samples, strict=True))
        yield {"cold_ms": cold, "cached_ms": cached, "plain_ms": peer, "times_plain": cold / peer}


def calls(bench: Bench) -> Iterator[Row]:
    """Add 4096 float32 with a project and synchronise, against a plan of aclnnAdd."""
    if pg.backend().name != "emulator":  # CANN loads no package once an operator has run.
        return
    with tempfile.TemporaryDirectory() as folder:
        op = _first_call(_write(Path(folder)))
        x, z = pg.asarray(_X), pg.empty(_X.shape)
        with (
            pg.Stream() as stream,
            pg.aclnn.plan("aclnnTiledAdd", x, x, z) as plan,
            pg.aclnn.plan("aclnnAdd", x, x, 1.0, z) as peer,
        ):
            launches: dict[str, Call] = {
                "op(x, y)": lambda: op(x, x, stream=stream),
                "op(x, y, out=z)": lambda: op(x, x, out=z, stream=stream),
                "aclnn.call": lambda: pg.aclnn.call("aclnnTiledAdd", x, x, z, stream=stream),
                "plan.launch": lambda: plan.launch(stream),
                "peer": lambda: peer.launch(stream),
            }
            seconds = bench.medians(
                {
                    name: functools.partial(launch_and_wait, f, stream)
                    for name, f in launches.items()
                }
            )
        # Its function counts its runs, and another shape makes it run once more.
        runs = op.tiling(_X[:0], _X[:0]).fields["runs"] - 1
    peer_us = seconds.pop("peer") * 1e6
    for name, each in seconds.items():
        yield {"call": name, "ours_us": each * 1e6, "peer_us": peer_us, "tilings_in_all": runs}


def host(bench: Bench) -> Iterator[Row]:
    """Queue a project's addition of 4096 float32. The peer is plan.launch of aclnnAdd."""
    if pg.backend().name != "emulator":
        return
    with tempfile.TemporaryDirectory() as folder:
        op = _first_call(_write(Path(folder)))
        x, z = pg.asarray(_X), pg.empty(_X.shape)
        with pg.Stream() as stream, pg.aclnn.plan("aclnnAdd", x, x, 1.0, z) as plan:
            ours = ("op(x, x, stream=s)", "op(x, x, out=z, stream=s)")
            names = {"op": op, "x": x, "z": z, "s": stream, "plan": plan}
            loops = {each: loop_of(each, **names) for each in ("plan.launch(s)", *ours)}
            times = microseconds(bench, loops, stream)
            np.testing.assert_array_equal(op(x, x).numpy(), 2 * _X)
    peer = times["plan.launch(s)"]
    for call in ours:
        yield {"call": call, "ours_us": times[call], "plan_us": peer, "ratio": times[call] / peer}


SECTIONS = [compilation, calls, host]
