"""The real torch_npu on the emulator: its runtime, its threads, and what the emulator lacks."""

import ctypes
import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import torch
import torch_npu
from support import ROOT, run, run_cli
from with_torch import VARIABLES, run_program, same, torch_is_held_up

import pyacl_gather as pg
from pyacl_gather._toolchain.host_compiler import find_compiler
from pyacl_gather._toolkit import torch_versions

X = torch.arange(1.0, 9.0)
WHEEL = Path(torch_npu.__file__).parent
GAP = "gap of pyacl_gather's emulator"

TRAINING_STEP = """
import torch, torch_npu
table = torch.nn.Embedding(1000, 64).npu()
loss = table(torch.randint(0, 1000, (32, 8)).npu()).square().mean()
loss.backward()
torch.optim.SGD(table.parameters(), lr=0.1).step()
print(loss, table.weight.grad.abs().sum())
"""


@pytest.mark.parametrize(
    "variables",
    [
        {"PYACL_GATHER_SOC": "950", "PYACL_GATHER_CHECK": 1},
        {"PYACL_GATHER_SOC": "Ascend910B1", "TASK_QUEUE_ENABLE": 2},
    ],
    ids=str,
)
def test_a_training_step_gives_the_cpus_numbers(variables):
    seeded = "import torch; torch.manual_seed(3)\n" + TRAINING_STEP
    printed = run_program(seeded, **variables).stdout
    torch.manual_seed(3)
    table = torch.nn.Embedding(1000, 64)
    loss = table(torch.randint(0, 1000, (32, 8))).square().mean()
    loss.backward()
    numbers = [*map(float, re.findall(r"tensor\(([\d.]+), device='npu:0'", printed))]
    assert numbers == pytest.approx([loss.item(), table.weight.grad.abs().sum().item()], abs=2e-4)


def test_the_device_is_the_emulated_chip():
    properties = torch.npu.get_device_properties(0)
    assert properties.name == pg.backend().soc
    assert properties.vector_core_num == pg.Device().vector_cores
    X.npu()  # torch_npu tells the limit only of a device that it has used.
    assert torch.npu.get_device_limit(0)["vector_core_num"] == properties.vector_core_num
    assert torch.npu.device_count() == pg.device_count()


def test_an_event_orders_two_streams():
    x, side, done = X.npu(), torch.npu.Stream(), torch.npu.Event(enable_timing=True)
    start = torch.npu.Event(enable_timing=True)
    start.record()
    with torch_is_held_up():
        x.mul_(2)
        done.record()
        with torch.npu.stream(side):
            side.wait_event(done)
            y = x + 1
        assert not done.query()
        assert not side.query()
    side.synchronize()
    same(y, 2 * X + 1)
    assert start.elapsed_time(done) > 0
    assert start.recorded_time() < done.recorded_time()


def test_pinned_copies_are_queued():
    source, target = X.pin_memory(), torch.zeros(8, pin_memory=True)
    with torch_is_held_up():
        target.copy_(source.to("npu", non_blocking=True) + 1, non_blocking=True)
        same(target, torch.zeros(8))
    torch.npu.synchronize()
    same(target, X + 1)


def test_memory_statistics_follow_the_device():
    torch.npu.empty_cache()
    (free, total), allocated = torch.npu.mem_get_info(), torch.npu.memory_allocated()
    large = torch.empty(2**26, dtype=torch.int8, device="npu")
    assert torch.npu.memory_allocated() - allocated >= 2**26
    assert free - torch.npu.mem_get_info()[0] >= 2**26
    del large
    torch.npu.empty_cache()
    assert torch.npu.mem_get_info() == (free, total)
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(total + 1, dtype=torch.int8, device="npu")


def test_a_graph_with_two_streams_replays():
    x, graph, side = X.npu(), torch.npu.NPUGraph(), torch.npu.Stream()
    with torch.npu.graph(graph):
        side.wait_stream(torch.npu.current_stream())
        with torch.npu.stream(side):
            shifted = x + 5
        doubled = x * 2
        torch.npu.current_stream().wait_stream(side)
        y = doubled + shifted
    for step in (1, 2):
        x.add_(1)
        graph.replay()
        same(y, 3 * (X + step) + 5)


def test_work_outlives_the_thread_that_queued_it():
    x, results = X.npu(), []
    threads = [threading.Thread(target=lambda n=n: results.append(x * n + n)) for n in range(40)]
    for thread in threads:
        thread.start()
        thread.join()
    same(torch.stack(results), torch.stack([X * n + n for n in range(40)]))


def test_a_tensor_moves_between_devices():
    same(X.npu().to("npu:1") + 1, X + 1)


def test_deterministic_algorithms_can_be_asked_for():
    torch.use_deterministic_algorithms(True)
    try:
        same(X.npu() + 1, X + 1)
    finally:
        torch.use_deterministic_algorithms(False)


LACKING = {
    "aclnnMatmul": lambda: X.npu().view(2, 4) @ X.npu().view(4, 2),
    "aclnnConvolution": lambda: torch.conv2d(*[X.npu().view(1, 2, 2, 2)] * 2),
    "aclrtGetDeviceUtilizationRate": torch.npu.utilization,
}


@pytest.mark.parametrize("name", LACKING)
def test_a_gap_is_named_and_the_program_can_go_on(name):
    # torch_npu passes over any failure while this thread's last error is "not supported".
    assert pg.raw.lib.aclrtSetStreamFailureMode(pg.raw.ffi.NULL, 0) == 207000
    with pytest.raises(RuntimeError, match=rf"\[{name}\] the emulator lacks .*{GAP}"):
        LACKING[name]()
    same(X.npu() + 1, X + 1)


def test_an_operator_of_the_graph_compiler_is_named():
    code = "import torch, torch_npu; torch_npu.npu_slice(torch.ones(8).npu(), [1], [2]).cpu()"
    result = run_program(code, status=1, PYACL_GATHER_SOC="Ascend910B1")
    assert re.search(rf"lacks the operator Slice, .*{GAP}", result.stderr)


def symbols(option, *libraries):
    listing = subprocess.check_output(["nm", "-Dj", option, *libraries], text=True)
    return set(listing.split())


def test_no_function_that_only_satisfies_the_loader_succeeds():
    linked = symbols("--undefined-only", WHEEL / "lib/libtorch_npu.so")
    ours = symbols("--defined-only", Path(VARIABLES["ASCEND_HOME_PATH"], "frameworks/libhccl.so"))
    library = ctypes.CDLL("libhccl.so")
    voids = {"aclAppLog", "aclDestroyTensorDesc", "aclSetTensorDescName", "aclopDestroyAttr"}
    assert len(linked & ours) > 45
    for name in linked & ours - voids:
        function = library[name]
        makes_an_object = "Create" in name
        function.restype = ctypes.c_void_p if makes_an_object else ctypes.c_int
        assert bool(function(None)) != makes_an_object, name
    pg.raw.lib.aclGetRecentErrMsg()


@pytest.mark.parametrize("is_ours_first", [False, True])
def test_the_generated_apis_headers_go_with_torch_npus(is_ours_first, tmp_path):
    (source := tmp_path / "both.cpp").write_text("""
        #include "aclnnop/aclnn_abs.h"
        #include <acl/acl.h>
        #include <acl/acl_mdl.h>
        #include <acl/acl_op.h>
        #include <acl/acl_prof.h>
        #include <third_party/acl/inc/acl/acl_rt.h>
        aclTensorDesc* of_the_wheel;
        auto ours = aclnnAbs;
    """)
    folders = [f"-I{WHEEL}/include", f"-I{VARIABLES['ASCEND_HOME_PATH']}/include"]
    run(
        [
            *find_compiler(is_c=False),
            "-fsyntax-only",
            *folders[:: -1 if is_ours_first else 1],
            source,
        ]
    )


def test_this_is_the_tested_pair():
    assert torch_versions.note(*torch_versions.installed()) is None
    assert f"torch-npu=={torch_versions.TORCH_NPU}" in (ROOT / "docs/how-to/pytorch.md").read_text()
    assert "with torch_npu 2.13.0" in run_cli("info").stdout


def test_bench_runs_without_the_variables_of_env():
    arguments = "bench", "tensors", "family", "--quick", "--json"
    report = json.loads(run_cli(*arguments, LD_LIBRARY_PATH=None).stdout)
    assert report["environment"]["torch"] == torch.__version__
    assert [(each["error"], each["skipped"]) for each in report["sections"]] == [(None, None)] * 2
    assert all(each["rows"] for each in report["sections"])


def test_the_selftest_has_a_case_for_torch_npu(tmp_path):
    command = [sys.executable, "-m", "pyacl_gather", "selftest", "arrays.torch_npu"]
    run([*command, "-o", tmp_path / "report.json"], **VARIABLES)
    assert '"status": "passed"' in (tmp_path / "report.json").read_text()
