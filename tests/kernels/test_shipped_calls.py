"""What all shipped kernels have in common: kinds of arrays, out=, streams, faults and chips."""

from typing import NamedTuple

import numpy as np
import pytest
from support import assert_same_bits, random_bits, run_python

import pyacl_gather as pg
from pyacl_gather import kernels

X = random_bits((8, 8), "f4")
INDEX = np.array([7, 0, 3], "u4")


class Case(NamedTuple):
    function: object
    inputs: tuple
    expected: np.ndarray


CASES = [
    Case(kernels.gather_rows, (X, INDEX), X[INDEX]),
    Case(kernels.gather_v2, (X, INDEX), X[INDEX]),
    Case(kernels.reg_gather, (X, INDEX), X.ravel()[INDEX]),
    Case(kernels.reg_gather_datablock, (X, INDEX * 32), X[INDEX].ravel()),
    Case(
        kernels.linearize_cache_indices,
        (np.array([0, 10, 30]), np.array([1, 0, 2]), np.array([4, 5, 6])),
        np.array([14, 5, 30]),
    ),
]


@pytest.fixture
def soc():
    return "Ascend950PR_9579"


@pytest.fixture(params=CASES, ids=lambda case: case.function.__name__)
def case(request, runtime):
    return request.param


def spread(array):
    """A device view with the same values and gaps between them."""
    return pg.asarray(np.stack([array, np.zeros_like(array)], axis=-1))[..., 0]


def test_any_device_input_gives_a_device_result(case):
    result = case.function(*case.inputs)
    assert type(result) is np.ndarray
    assert_same_bits(result, case.expected)
    for number, array in enumerate(case.inputs):
        inputs = [*case.inputs[:number], pg.asarray(array), *case.inputs[number + 1 :]]
        assert_same_bits(case.function(*inputs).numpy(), case.expected)


@pytest.mark.parametrize(
    "make", [np.copy, pg.asarray, spread, lambda array: array.copy()[::-1]], ids=range(4)
)
def test_out_of_any_kind_is_filled_and_returned(case, make, stream):
    out = make(np.zeros_like(case.expected))
    assert case.function(*case.inputs, out=out, stream=stream) is out
    assert_same_bits(np.asarray(out), case.expected)


def test_inputs_may_have_any_layout_and_byte_order(case):
    assert_same_bits(case.function(*map(spread, case.inputs)).numpy(), case.expected)
    swapped = [
        array.byteswap().view(array.dtype.newbyteorder()).T.copy().T for array in case.inputs
    ]
    assert_same_bits(case.function(*swapped), case.expected)


def test_broadcast_inputs_are_expanded(runtime):
    x, index = np.broadcast_to(X[0], (8, 8)), np.broadcast_to(INDEX, (2, 3))
    assert_same_bits(kernels.gather_rows(x, index), x[index])
    on_device = pg.asarray(X[0]).broadcast_to((8, 8))
    assert_same_bits(kernels.gather_rows(on_device, index).numpy(), x[index])


@pytest.mark.emulator
def test_a_queued_kernel_waits_for_nothing_and_keeps_its_inputs(case, stream):
    inputs = list(map(pg.asarray, case.inputs))
    with pg.emulator.paused(stream):
        result = case.function(*inputs, stream=stream)
        assert not stream.query()
        del inputs
        # These would overwrite blocks that were freed too early.
        others = [pg.zeros(array.shape, array.dtype) for array in case.inputs]
    assert_same_bits(result.numpy(), case.expected)
    del others


@pytest.mark.emulator
def test_another_librarys_stream_is_used(case, stream):
    foreign = type("Foreign", (), {"npu_stream": stream.handle})()
    with pg.emulator.paused(stream):
        result = case.function(*map(pg.asarray, case.inputs), stream=foreign)
        assert not stream.query()
    assert_same_bits(result.numpy(), case.expected)


@pytest.mark.emulator
@pytest.mark.no_acl_check
def test_a_wholly_overwritten_out_loses_its_fault_mark(case, stream):
    inputs, out = list(map(pg.asarray, case.inputs)), pg.asarray(np.zeros_like(case.expected))
    case.function(*inputs, out=out, stream=stream)
    pg.gather(pg.zeros(1), 0, pg.asarray([5]), stream=stream)
    with pytest.raises(pg.DeviceFault, match=rf"{case.function.__name__}, queued at test_shipped"):
        stream.synchronize()
    with pytest.raises(pg.DeviceFault):
        out.numpy()
    case.function(*inputs, out=out, stream=stream)  # The inputs were only read, and are clean.
    assert_same_bits(out.numpy(), case.expected)


@pytest.mark.two_devices
def test_it_runs_on_the_device_of_its_inputs_and_refuses_a_mixture(case):
    first, *rest = (pg.asarray(array, device=1) for array in case.inputs)
    result = case.function(case.inputs[0], *rest)
    assert result.device == pg.Device(1)
    assert_same_bits(result.numpy(), case.expected)
    with pytest.raises(pg.InvalidArgumentError, match=r"is on device 0, but \w+ is on device 1"):
        case.function(pg.asarray(case.inputs[0]), *rest)
    with pytest.raises(pg.InvalidArgumentError, match="but out is on device 0"):
        case.function(first, *rest, out=pg.asarray(case.expected))
    with pg.Stream() as stream, pytest.raises(ValueError, match="but stream is on device 0"):
        case.function(first, *rest, stream=stream)


def test_bad_keywords_are_refused(case):
    shape, dtype = case.expected.shape, case.expected.dtype
    for keywords, message in [
        ({"out": pg.empty((*shape, 1), dtype)}, "out is .* but the result is"),
        ({"out": np.empty(shape, "u1")}, "out is uint8 .* but the result is"),
        ({"out": [0]}, "out is a list"),
        ({"out": pg.empty(1, dtype).broadcast_to(shape)}, "out overlaps itself"),
        ({"blocks": 0}, "blocks is 0; pass a number from 1 to 65535"),
        ({"blocks": 65536}, "blocks is 65536"),
        ({"threads": 2049}, "threads is 2049; pass a number from 1 to 2048"),
        ({"threads": 1.5}, "threads is 1.5; pass an integer"),
        ({"stream": 5}, "stream is 5"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            case.function(*case.inputs, **keywords)


@pytest.mark.parametrize("make", [np.copy, pg.asarray])
def test_out_may_share_an_allocation_with_an_input_but_no_element(runtime, make):
    x = make(X)
    with pytest.raises(pg.InvalidArgumentError, match="out overlaps x"):
        kernels.gather_rows(x[:6], [2, 1, 0], out=x[5:])
    kernels.gather_rows(x[:5], [2, 1, 0], out=x[5:])
    assert_same_bits(np.asarray(x)[5:], X[[2, 1, 0]])


def test_a_closed_input_is_refused(case):
    inputs = list(map(pg.asarray, case.inputs))
    inputs[-1].close()
    with pytest.raises(pg.ClosedError):
        case.function(*inputs)


@pytest.mark.parametrize("soc", ["Ascend910B1", "Ascend310P3"])
def test_a_chip_that_cannot_run_it_is_named(case, soc):
    if soc == "Ascend910B1" and not case.function.__name__.startswith("reg_"):
        assert_same_bits(case.function(*case.inputs), case.expected)
        return
    with pytest.raises(pg.UnsupportedError, match=f"runs on .*dav-3510, but {soc} is dav-2"):
        case.function(*case.inputs)


@pytest.mark.parametrize("soc", ["Ascend950PR_9579", "Ascend910B1"])
def test_the_emulator_needs_no_compiler_and_no_cache(soc, tmp_path):
    code = """
        x = np.arange(8, dtype="f4")
        assert pg.kernels.gather_rows(x, [3]) == pg.kernels.gather_v2(x, [3]) == 3
        assert pg.kernels.linearize_cache_indices([2, 9], [0], [1]) == 3
        if pg.backend().arch == "dav-3510":
            assert pg.kernels.reg_gather(x, [3]) == pg.kernels.reg_gather_datablock(x, [0])[3] == 3
    """
    run_python(code, PYACL_GATHER_SOC=soc, PYACL_GATHER_CACHE=tmp_path, PATH=tmp_path, CXX="absent")
    assert not list(tmp_path.iterdir())
