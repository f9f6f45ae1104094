"""A device logs a line for each look at a thread's last error, so launches do without."""

import numpy as np
import pytest

import pyacl_gather as pg
from pyacl_gather.raw import lib

SOURCE = """
#include "kernel_operator.h"
__global__ __vector__ void add_one(__gm__ int32_t* x) { x[0] += 1; }
"""


@pytest.fixture
def add_one(runtime, tmp_path):
    (tmp_path / "add_one.asc").write_text(SOURCE)
    return pg.compile(tmp_path / "add_one.asc").kernel("add_one")


def leave_an_error():
    assert lib.aclrtSetDevice(99) == lib.ACL_ERROR_RT_INVALID_DEVICEID


def test_launches_on_a_stream_leave_the_last_error_alone(add_one, stream):
    count, x, index = pg.zeros(1, "i4"), pg.asarray(np.eye(4, dtype="f4")), pg.asarray([3, 1])
    for round_ in range(5):
        add_one(count, blocks=1, stream=stream)
        rows = pg.kernels.gather_rows(x, index, stream=stream)
        if round_ == 0:
            leave_an_error()
    assert lib.aclrtGetLastError(lib.ACL_RT_THREAD_LEVEL) == lib.ACL_ERROR_RT_INVALID_DEVICEID
    assert (count.numpy()[0], rows.numpy().argmax(1).tolist()) == (5, [3, 1])


def test_an_old_error_is_not_blamed_when_two_streams_give_out_the_same_ids(add_one):
    streams, counts = [pg.Stream(), pg.Stream()], [pg.zeros(1, "i4"), pg.zeros(1, "i4")]
    for round_ in range(300):
        for stream, count in zip(streams, counts, strict=True):
            if round_ % 3 == 0:
                stream.record_event()
            leave_an_error()
            add_one(count, blocks=1, stream=stream)
    assert [count.numpy()[0] for count in counts] == [300, 300]
