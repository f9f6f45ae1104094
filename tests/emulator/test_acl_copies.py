"""Copies and fills."""

import numpy as np
import pytest
from acl_calls import (
    A2,
    A950,
    D2D,
    D2H,
    DATA,
    H2D,
    H2H,
    NULL,
    P310,
    error_text,
    fill,
    holds,
    host,
    ok,
    paused,
    read,
)
from numpy.testing import assert_array_equal
from support import random_bits

from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator


@pytest.fixture(params=["now", "queued"])
def call(request):
    """Calls aclrt<name> or its Async twin, and waits for the result."""

    def queued(name, *arguments):
        return getattr(lib, f"aclrt{name}Async")(*arguments, NULL) or lib.aclrtSynchronizeDevice()

    def now(name, *arguments):
        return getattr(lib, f"aclrt{name}")(*arguments)

    return now if request.param == "now" else queued


@pytest.mark.parametrize("size", [1, 4097, (1 << 20) + 3])
def test_bytes_survive_a_round_trip(acl, call, size):
    data, back = random_bits(size, "u1", seed=1), acl.pinned(np.zeros(size, "u1"))
    first, second = acl.malloc(size), acl.malloc(size)
    ok(call("Memcpy", first, size, acl.pinned(data), size, H2D))
    ok(call("Memcpy", second, size, first, size, D2D))
    ok(call("Memcpy", back, size, second, size, D2H))
    assert_array_equal(np.frombuffer(ffi.buffer(back, size), "u1"), data)


@pytest.mark.parametrize(
    "call", ["now", pytest.param("queued", marks=pytest.mark.release_9)], indirect=True
)
def test_a_misaligned_copy_writes_only_its_own_bytes(acl, call):
    device, expected = acl.upload(), DATA.copy()
    ok(call("Memcpy", device + 3, 100, acl.pinned() + 50, 5, H2D))
    expected[3:8] = DATA[50:55]
    assert holds(device, expected)


@pytest.mark.parametrize("kind", range(6))
def test_the_direction_comes_from_the_addresses(acl, call, kind):
    device = acl.malloc(128)
    ok(call("Memcpy", device, 128, acl.pinned(), 128, kind))
    assert holds(device, DATA)


@pytest.mark.release_9
def test_a_count_of_zero_succeeds_before_any_check(acl, call):
    ok(call("Memcpy", NULL, 0, NULL, 0, 99))
    ok(call("Memset", NULL, 0, 7, 0))


def test_a_copy_onto_itself_succeeds(acl, call):
    device = acl.upload()
    ok(call("Memcpy", device, 128, device, 128, D2D))
    assert holds(device, DATA)


MISUSE = {
    "null dst": (100000, lambda d, h: ["Memcpy", NULL, 8, h, 8, H2D]),
    "null src": (100000, lambda d, h: ["Memcpy", d, 8, NULL, 8, H2D]),
    "kind -1": (100000, lambda d, h: ["Memcpy", d, 8, h, 8, -1]),
    "kind 6": (100000, lambda d, h: ["Memcpy", d, 8, h, 8, 6]),
    "kind 7": (100000, lambda d, h: ["Memcpy", d, 8, h, 8, 7]),
    "count over destMax": (107000, lambda d, h: ["Memcpy", d, 7, h, 8, H2D]),
    "past the end of dst": (107000, lambda d, h: ["Memcpy", d + 100, 128, h, 128, H2D]),
    "past the end of src": (107000, lambda d, h: ["Memcpy", d, 128, h + 100, 128, H2D]),
    "overlap": (107000, lambda d, h: ["Memcpy", d + 4, 8, d, 8, D2D]),
    "fill of null": (100000, lambda d, h: ["Memset", NULL, 8, 7, 8]),
    "fill over maxCount": (107000, lambda d, h: ["Memset", d, 7, 7, 8]),
    "fill of pageable": (107000, lambda d, h: ["Memset", host(DATA), 1, 1, 1]),
    "width over dpitch": (100000, lambda d, h: ["Memcpy2d", d, 7, h, 8, 8, 2, H2D]),
    "width over spitch": (100000, lambda d, h: ["Memcpy2d", d, 8, h, 7, 8, 2, H2D]),
    "2D on the host": (100000, lambda d, h: ["Memcpy2d", h, 8, h + 64, 8, 8, 2, H2H]),
    "2D past the end": (107000, lambda d, h: ["Memcpy2d", d, 100, h, 8, 8, 3, H2D]),
    "2D pitch overflow": (107000, lambda d, h: ["Memcpy2d", d, 2**63, h, 8, 8, 3, H2D]),
}


@pytest.mark.parametrize("case", MISUSE)
def test_misuse_is_refused_and_writes_nothing(acl, call, case):
    status, arguments = MISUSE[case]
    device = acl.upload()
    assert call(*arguments(device, acl.pinned(DATA[::-1].copy()))) == status
    assert holds(device, DATA)


@pytest.mark.parametrize(("width", "height"), [(5000001, 1), (1, 5242881)])
def test_2d_copies_have_a_largest_width_and_height(acl, call, width, height):
    data = np.ones(width * height, "u1")
    assert (
        call("Memcpy2d", acl.malloc(data.size), width, host(data), width, width, height, H2D)
        == 107000
    )
    assert "the most is" in error_text()


def test_a_fill_writes_the_low_byte(acl, call):
    for pointer in (acl.upload(), acl.pinned()):
        ok(call("Memset", pointer, 128, 0x1234, 100))
        assert_array_equal(read(pointer), [0x34] * 100 + list(DATA[100:]))


@pytest.mark.parametrize(("height", "width"), [(1, 5), (4, 5), (1500, 701)])
def test_a_2d_copy_leaves_the_gaps_alone(acl, call, height, width):
    source, target = random_bits((height, width + 3), "u1"), np.full((height, width + 9), 7, "u1")
    device = acl.upload(target)
    ok(call("Memcpy2d", device, width + 9, acl.pinned(source), width + 3, width, height, H2D))
    target[:, :width] = source[:, :width]
    assert_array_equal(read(device, target.shape), target)


@pytest.mark.parametrize("height", [1, 2])
@pytest.mark.parametrize(("soc", "status"), [(A2, 0), (A950, 0), (P310, 207000)])
def test_a_2d_copy_within_the_device_must_be_queued_on_a_recent_chip(acl, status, height):
    arguments = acl.upload(), 16, acl.upload(), 16, 8, height, D2D
    assert lib.aclrtMemcpy2d(*arguments) == 207000
    assert lib.aclrtMemcpy2dAsync(*arguments, NULL) == status
    ok(lib.aclrtSynchronizeDevice())


def test_a_copy_on_the_host_cannot_be_queued(acl):
    target = acl.pinned(np.zeros_like(DATA))
    assert lib.aclrtMemcpyAsync(target, 128, acl.pinned(), 128, H2H, NULL) == 207000
    ok(lib.aclrtMemcpy(target, 128, host(DATA), 128, H2H))
    assert holds(target, DATA)


def test_synchronous_calls_overtake_the_default_stream(acl):
    device = acl.upload()
    with paused(NULL):
        fill(device, 7, NULL)
        ok(lib.aclrtMemset(device, 128, 9, 128))
        assert holds(device, 9)
    ok(lib.aclrtSynchronizeStream(NULL))
    assert holds(device, 7)


def test_a_pinned_source_is_read_when_the_copy_runs(acl):
    stream, device, pinned = acl.stream(), acl.malloc(128), acl.pinned()
    with paused(stream):
        ok(lib.aclrtMemcpyAsync(device, 128, pinned, 128, H2D, stream))
        ok(lib.aclrtMemset(pinned, 128, 7, 128))
    ok(lib.aclrtSynchronizeStream(stream))
    assert holds(device, 7)


@pytest.mark.release_9
def test_a_pageable_copy_follows_its_stream_and_is_complete_on_return(acl):
    stream, device, result = acl.stream(), acl.upload(), np.zeros_like(DATA)
    with paused(stream):
        for value in range(201):
            fill(device, value, stream)
    ok(lib.aclrtMemcpyAsync(host(result), 128, device, 128, D2H, stream))
    assert_array_equal(result, 200)
