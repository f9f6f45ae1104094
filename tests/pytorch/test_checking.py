"""What the checker and the profiler see of a torch program."""

import pytest
import torch
from support import ROOT
from with_torch import run_program, same

import pyacl_gather as pg


@pytest.fixture(scope="module")
def scale():
    kernel = pg.compile(ROOT / "examples/kernels/scale.asc").kernel("scale")
    return lambda x, y, n, **options: kernel(x, y, {"count": n, "factor": 2}, blocks=1, **options)


def findings(work):
    with pytest.raises(pg.CheckError) as raised, pg.check():
        work()
    return raised.value.findings


def test_what_torch_npu_keeps_is_no_leak(scale):
    torch.npu.empty_cache()
    with pg.check(), pg.Stream() as ours:
        theirs = torch.npu.Stream()
        for step in range(20):
            x = torch.full((100,), float(step)).pin_memory().to("npu", non_blocking=True)
            y = torch.empty_like(x)
            scale(x, y, 100, stream=ours)
            theirs.wait_stream(torch.npu.current_stream())
            with torch.npu.stream(theirs):
                same(y + 1, torch.full((100,), 2.0 * step + 1))
            y.record_stream(theirs)


def test_the_programs_own_leak_is_still_found():
    pointer = pg.raw.ffi.new("void**")
    [leak] = findings(lambda: (torch.ones(2**22).npu(), pg.raw.lib.aclrtMalloc(pointer, 64, 0)))
    assert "64 bytes was never released" in leak.message
    pg.raw.lib.aclrtFree(pointer[0])


def test_an_overrun_within_torchs_segment_is_found(scale):
    x, y = torch.ones(101).npu(), torch.empty(100).npu()
    [finding] = findings(lambda: scale(x, y, 101))
    assert "writes bytes [0, 404) of y, a view of 400 bytes" in finding.message


def test_an_overrun_into_the_next_argument_is_found(scale):
    y, x = torch.ones(384).npu().split([128, 256])
    [finding] = findings(lambda: scale(x, y, 129))
    assert "writes bytes [0, 516) of y, a view of 512 bytes" in finding.message


def test_a_race_that_torch_still_holds_on_the_host_is_found():
    def race():
        x = torch.ones(2**22, device="npu")
        with torch.npu.stream(torch.npu.Stream()):
            x.add_(1)

    torch.npu.empty_cache()
    [finding] = findings(race)
    assert finding.rule == "stream-race"
    assert "in torch's caching allocator" in finding.message


def test_without_the_caching_allocator_it_sees_every_tensor():
    code = """
        import ctypes, torch, torch_npu, pyacl_gather as pg
        kernel = pg.compile("examples/kernels/scale.asc").kernel("scale")
        def scale(x, y, count):
            pointers = (ctypes.c_void_p(each) for each in (x, y))
            stream = torch.npu.current_stream()
            kernel(*pointers, {"count": count, "factor": 2}, blocks=1, stream=stream)
        for count, is_freed in (100, False), (92, False), (101, False), (100, True):
            try:
                with pg.check():
                    x, y = torch.ones(101).npu(), torch.empty(100, device="npu")
                    source = x.data_ptr()
                    x = None if is_freed else x
                    scale(source, y.data_ptr(), count)
                    y.cpu()
                print("clean")
            except pg.CheckError as error:
                print(error.findings[0].rule)
    """
    result = run_program(code, status=None, PYTORCH_NO_NPU_MEMORY_CACHING=1, PYACL_GATHER_SOC="950")
    assert result.stdout.split() == [
        "clean",
        "uninitialized-read",
        "out-of-bounds",
        "use-after-free",
    ]


def test_the_profiler_counts_a_kernel_between_torchs_operators(scale):
    x, y = torch.ones(4096).npu(), torch.empty(4096).npu()
    with pg.profile() as on_arrays:
        scale(pg.ones(4096), pg.empty(4096), 4096)
    with pg.profile() as on_tensors:
        scale(x + 1, y, 4096)
    assert on_tensors.launches[-1].counters == on_arrays.launches[-1].counters != {}
