"""Allocating, freeing and classifying memory."""

import mmap

import numpy as np
import pytest
from acl_calls import (
    A2,
    A950,
    D2D,
    DATA,
    H2D,
    P310,
    address,
    create,
    error_text,
    fetch,
    fill,
    holds,
    host,
    new,
    ok,
    paused,
    read,
)

from pyacl_gather.raw import lib

pytestmark = pytest.mark.emulator


def memory_info(kind=1):
    free, total = new("size_t"), new("size_t")
    ok(lib.aclrtGetMemInfo(kind, free, total))
    return free[0], total[0]


def location(pointer):
    attributes = fetch("aclrtPtrAttributes", lib.aclrtPointerGetAttributes, pointer)
    return attributes.location.type, attributes.location.id


@pytest.fixture
def page():
    """Pageable memory that starts on a page."""
    array = np.frombuffer(mmap.mmap(-1, 8192), np.uint8)
    array[: DATA.size] = DATA
    return array


@pytest.mark.parametrize(("size", "status"), [(0, 100000), (2**50, 207001), (2**64 - 1, 207001)])
def test_impossible_sizes_are_refused(acl, size, status):
    assert lib.aclrtMalloc(new(), size, 0) == status
    assert lib.aclrtMallocHost(new(), size) == status


@pytest.mark.parametrize("size", [1, 33, 4096, 3 << 20])
def test_fresh_memory_is_aligned_and_not_zero(acl, size):
    pinned = create(lib.aclrtMallocHost, size)
    acl.callback(lib.aclrtFreeHost, pinned)
    for pointer in (acl.malloc(size), pinned):
        assert address(pointer) % 64 == 0
        assert read(pointer, size).all()


@pytest.mark.parametrize("soc", [A2])
def test_a_pools_block_is_aligned_in_spite_of_the_padding(acl):
    assert [address(acl.malloc(size)) % 512 for size in (512, 1024, 3584)] == [0, 0, 0]


@pytest.mark.parametrize(
    ("soc", "function", "policy", "usable"),
    [
        (A2, "aclrtMalloc", 0, 96),
        (A2, "aclrtMalloc", 12345, 96),
        (A2, "aclrtMalloc", 6, 64),
        (A2, "aclrtMallocAlign32", 0, 64),
        (A950, "aclrtMalloc", 0, 64),
    ],
)
def test_33_bytes_are_rounded_up_and_padded(acl, function, policy, usable):
    pointer = create(getattr(lib, function), 33, policy)
    ok(lib.aclrtMemset(pointer, usable, 7, usable))
    assert lib.aclrtMemset(pointer, usable + 1, 7, usable + 1) == 107000
    ok(lib.aclrtFree(pointer))


def test_freed_memory_is_not_handed_out_again_at_once(acl):
    stale = acl.upload()
    ok(lib.aclrtFree(stale))
    acl.upload()
    assert lib.aclrtMemset(stale, 8, 7, 8) == 107000
    assert "freed" in error_text()


def test_a_bad_free_is_refused_and_frees_nothing(acl):
    device, pinned = acl.upload(), acl.pinned()
    for pointer in (device + 64, pinned, host(DATA)):
        assert lib.aclrtFree(pointer) == 107000
    for pointer in (pinned + 64, device, host(DATA)):
        assert lib.aclrtFreeHost(pointer) == 107000
    assert [lib.aclrtFree(device) for _ in range(2)] == [0, 107000]
    assert [lib.aclrtFreeHost(pinned) for _ in range(2)] == [0, 107000]


@pytest.mark.parametrize("side", ["device", "pinned"])
def test_freeing_under_a_queued_copy_does_not_wait_and_faults_it(acl, side):
    stream, device, pinned = acl.stream(), acl.malloc(128), acl.pinned()
    with paused(stream):
        ok(lib.aclrtMemcpyAsync(device, 128, pinned, 128, H2D, stream))
        ok(lib.aclrtFree(device) if side == "device" else lib.aclrtFreeHost(pinned))
    assert lib.aclrtSynchronizeStream(stream) == 507013
    assert "freed while it was queued" in error_text()


@pytest.mark.release_9
@pytest.mark.parametrize("side", ["device", "pinned"])
def test_the_synchronising_frees_wait_for_queued_work(acl, side):
    stream, target = acl.stream(), acl.malloc(128)
    source = acl.upload() if side == "device" else acl.pinned()
    free = lib.aclrtFreeWithDevSync if side == "device" else lib.aclrtFreeHostWithDevSync
    with paused(stream):
        for _ in range(500):
            fill(target, 7, stream)
        ok(lib.aclrtMemcpyAsync(target, 128, source, 128, D2D, stream))
    ok(free(source))
    assert holds(target, DATA)
    assert free(source) == 107000


@pytest.mark.parametrize("soc", [A950])
def test_free_memory_follows_allocations(acl):
    free, total = memory_info()
    pointer = acl.malloc(1 << 20)
    assert memory_info() == (free - (1 << 20), total)
    ok(lib.aclrtFree(pointer))
    assert memory_info() == (free, total)


@pytest.mark.parametrize("soc", [P310])
def test_hbm_queries_fall_back_to_ddr(acl):
    assert memory_info(lib.ACL_HBM_MEM) == memory_info(lib.ACL_DDR_MEM) != (0, 0)


@pytest.mark.parametrize("soc", [A2])
def test_an_unsupported_kind_of_memory_has_no_bytes(acl):
    assert memory_info(lib.ACL_DDR_MEM) == (0, 0)


@pytest.mark.release_9
def test_pointers_are_classified(acl):
    assert location(acl.pinned() + 5)[0] == 0
    assert location(acl.upload() + 5) == (1, 0)
    assert location(host(DATA))[0] == 2
    acl.context(1)
    assert location(acl.upload()) == (1, 1)


def test_registered_memory_is_copied_asynchronously(acl, page):
    stream, device = acl.stream(), acl.malloc(128)
    ok(lib.aclrtHostRegister(host(page), 4096, 0, new()))
    acl.callback(lib.aclrtHostUnregister, host(page))
    with paused(stream):
        ok(lib.aclrtMemcpyAsync(device, 128, host(page), 128, H2D, stream))
        page[:] = 7
    ok(lib.aclrtSynchronizeStream(stream))
    assert holds(device, 7)


@pytest.mark.release_9
def test_memory_is_registered_and_unregistered_once(acl, page):
    ok(lib.aclrtHostRegisterV2(host(page), 8192, 0))
    assert lib.aclrtHostRegisterV2(host(page) + 4096, 4096, 0) == 507910
    assert [lib.aclrtHostUnregister(host(page)) for _ in range(2)] == [0, 507911]
    assert location(host(page))[0] == 2


@pytest.mark.parametrize(
    ("offset", "size", "status"), [(64, 64, 107000), (0, 0, 100000), (0, 2**64 - 1, 107000)]
)
def test_registration_needs_an_aligned_address_and_a_possible_size(acl, page, offset, size, status):
    acl.callback(lib.aclrtHostUnregister, host(page))
    assert lib.aclrtHostRegister(host(page) + offset, size, 0, new()) == status
