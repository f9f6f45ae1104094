"""repr and str of a device array."""

import json

import numpy as np
import pytest

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")


@pytest.mark.parametrize("shape", [(), (0, 3), (4,), (2, 3), (5000,), (40, 1, 50), (6, 7, 300)])
@pytest.mark.parametrize("dtype", [np.int32, np.float32])
def test_it_prints_as_numpy_does(shape, dtype):
    host = (
        (np.random.default_rng(0).normal(size=shape) * 100).astype(dtype)
        if shape
        else np.array(5, dtype)
    )
    x = pg.asarray(host)
    for options in ({}, {"edgeitems": 1, "threshold": 5, "precision": 2}):
        with np.printoptions(**options):
            assert (str(x), str(x.T)) == (str(host), str(host.T))
            assert np.array2string(host, separator=", ", prefix="DeviceArray(") in repr(x)


def test_repr_and_numbers():
    x = pg.asarray([[1, 2], [3, 4]])
    assert repr(x) == "DeviceArray([[1, 2],\n             [3, 4]], dtype=int64, device=0)"
    assert (x.tolist(), x[1, :1].item(), type(x[0, 0].item())) == ([[1, 2], [3, 4]], 3, int)


def test_it_downloads_only_what_it_prints(tmp_path):
    x = pg.zeros((1000, 1000))
    with pg.trace(tmp_path / "trace.json"):
        assert "shape=(1000, 1000)" in repr(x)
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    copies = [each["args"] for each in events if each["name"] == "copy to the host"]
    assert copies and {np.prod(each["shapes"][0]) for each in copies} == {6 * 6}


def test_it_never_raises(stream):
    x = pg.ones(3)
    with stream.capture():
        assert repr(x) == "<DeviceArray: float32, shape (3,), device 0, not read in a capture>"
    with pg.no_host_wait():
        assert "no_host_wait" in str(x)
    x.close()
    assert repr(x) == "<DeviceArray: float32, shape (3,), device 0, closed>"


def test_it_leaves_a_fault_for_the_next_wait(stream):
    picked = pg.take(pg.ones(3), pg.asarray([7]), stream=stream)
    assert "a fault is pending" in repr(picked)
    with pytest.raises(pg.DeviceFault, match="is 7"):
        stream.synchronize()
    assert "written by failed work" in repr(picked)
