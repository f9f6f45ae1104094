"""The options and questions with which frameworks start."""

import pytest
from acl_calls import NULL, error_text, fetch, new, ok

import pyacl_gather as pg
from pyacl_gather.raw import lib

pytestmark = pytest.mark.emulator

DETERMINISTIC, DEBUG_KERNEL, EARLY_START = 0, 1, 3


def test_a_process_option_is_kept():
    for value in (2, 0):
        ok(lib.aclrtSetSysParamOpt(DETERMINISTIC, value))
        assert fetch("int64_t", lib.aclrtGetSysParamOpt, DETERMINISTIC) == value
        assert fetch("int64_t", lib.aclrtGetSysParamOpt, DEBUG_KERNEL) == 0


def test_a_context_option_belongs_to_its_context_and_has_no_default(acl):
    ok(lib.aclrtCtxSetSysParamOpt(DETERMINISTIC, 1))
    assert fetch("int64_t", lib.aclrtCtxGetSysParamOpt, DETERMINISTIC) == 1
    acl.context()
    status = lib.aclrtCtxGetSysParamOpt(DETERMINISTIC, new("int64_t"))
    assert status == lib.ACL_ERROR_RT_SYSPARAMOPT_NOT_SET


@pytest.mark.parametrize(
    ("option", "value", "status"),
    [
        (EARLY_START, 1, 100000),
        (-1, 0, 100000),
        (DETERMINISTIC, 4, 107000),
        (DEBUG_KERNEL, 2, 107000),
    ],
)
def test_a_bad_option_is_refused(acl, option, value, status):
    assert lib.aclrtCtxSetSysParamOpt(option, value) == status


def test_only_the_mode_with_infinity_exists(acl):
    assert [lib.aclrtSetDeviceSatMode(mode) for mode in range(3)] == [200001, 0, 107000]
    assert "lacks the saturation mode" in error_text()


def test_no_later_failure_hides_behind_not_supported(acl):
    ok(lib.aclrtSetStreamFailureMode(NULL, 1))
    assert lib.aclrtSetStreamFailureMode(NULL, 0) == lib.aclrtPeekAtLastError(0) == 207000
    assert lib.aclrtFree(NULL) == 100000
    assert lib.aclrtPeekAtLastError(0) == 0


@pytest.mark.parametrize(("soc", "mib"), [("Ascend910B4", 96), ("Ascend910B1", 192)])
def test_the_l2_size_is_the_chips(acl, mib):
    size = fetch("int64_t", lib.aclGetDeviceCapability, 0, lib.ACL_DEVICE_INFO_L2_SIZE)
    assert size == mib * 2**20


@pytest.mark.release_9
def test_the_limit_of_cores_is_all_of_them(acl):
    cores = pg.Device().vector_cores
    assert fetch("uint32_t", lib.aclrtGetDeviceResLimit, 0, 1) == cores
    assert fetch("uint32_t", lib.aclrtGetResInCurrentThread, 1) == cores
    assert lib.aclrtGetResInCurrentThread(2, new("uint32_t")) == 107000


@pytest.mark.release_9
def test_a_default_context_is_active_once_its_device_is_set(acl):
    active = [fetch("int32_t", lib.aclrtGetPrimaryCtxState, device, NULL) for device in (0, 1)]
    assert active == [1, 0]


@pytest.mark.release_9
def test_a_stream_attribute_sets_the_failure_mode(acl):
    stream, value = acl.stream(), new("aclrtStreamAttrValue")
    value.failureMode = 1
    assert [lib.aclrtSetStreamAttribute(stream, each, value) for each in (1, 4, 2, 9)] == [
        *(0, 0, 200001, 107000)
    ]
    assert lib.aclrtSetStreamFailureMode(stream, 0) == 207000


def test_timestamps_differ_by_the_elapsed_time(acl):
    start, end = acl.event(), acl.event()
    assert lib.aclrtEventGetTimestamp(start, new("uint64_t")) != 0
    for event in (start, end):
        ok(lib.aclrtRecordEvent(event, NULL))
        ok(lib.aclrtSynchronizeEvent(event))
    first, last = (fetch("uint64_t", lib.aclrtEventGetTimestamp, each) for each in (start, end))
    ok(lib.aclrtEventElapsedTime(ms := new("float"), start, end))
    assert last - first == pytest.approx(1000 * ms[0], abs=1.5)
