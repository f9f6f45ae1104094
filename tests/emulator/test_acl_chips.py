"""What each chip says about itself."""

import pytest
from acl_calls import A2, A950, P310, fetch, new, ok, on_new_thread

from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator

FAMILIES = [
    ("910A 910ProA 910PremiumA", 1001, 32, 0),
    ("910B 910ProB", 1001, 30, 0),
    ("310P1", 2002, 10, 8),
    ("310P3 310P5 310P7", 2002, 8, 7),
    ("310B1 310B2 310B3 310B4", 3002, 1, 1),
    ("910B1 910B2 910B2C 910_9381 910_9382 910_9391 910_9392", 2201, 24, 48),
    ("910B3 910B4 910B4-1 910_9362 910_9363 910_9372", 2201, 20, 40),
    ("950PR_9579 950DT_9571", 3510, 28, 56),
    ("950PR_9589 950DT_9581", 3510, 32, 64),
    ("950PR_9599 950DT_95A1", 3510, 36, 72),
    ("950DT_950x 950DT_950y", 3510, 8, 16),
    ("950PR_950z", 3510, 4, 8),
    ("350_354f", 3510, 14, 28),
    ("350_355e", 3510, 16, 32),
]


def info(attribute):
    return fetch("int64_t", lib.aclrtGetDeviceInfo, 0, attribute)


def capability(what):
    return fetch("int64_t", lib.aclGetDeviceCapability, 0, what)


@pytest.mark.release_9
@pytest.mark.parametrize(
    ("soc", "arch", "ai_cores", "vector_cores"),
    [(f"Ascend{name}", *figures) for names, *figures in FAMILIES for name in names.split()],
)
def test_a_chip_reports_its_name_architecture_and_cores(acl, soc, arch, ai_cores, vector_cores):
    assert ffi.string(lib.aclrtGetSocName()).decode() == soc
    assert (info(601), info(101), info(201)) == (arch, ai_cores, vector_cores)
    assert (capability(0), capability(1)) == (ai_cores, vector_cores)


@pytest.mark.release_9
@pytest.mark.parametrize("soc", [A2, P310, A950])
def test_attribute_204_is_not_the_size_of_ub(acl, soc):
    assert 0 < info(204) < 253952 if soc == A950 else info(204) == 0


def test_the_name_needs_no_context(acl):
    assert on_new_thread(lib.aclrtGetSocName) == lib.aclrtGetSocName() != ffi.NULL


@pytest.mark.release_9
def test_questions_about_an_unknown_device_are_refused(acl):
    assert lib.aclrtGetDeviceInfo(64, 201, new("int64_t")) == 107001
    assert lib.aclGetDeviceCapability(64, 1, new("int64_t")) == 107001


@pytest.mark.release_9
def test_the_cann_version_needs_ascend_home_path(acl, monkeypatch, tmp_path):
    monkeypatch.delenv("ASCEND_HOME_PATH", raising=False)
    assert lib.aclsysGetCANNVersion(0, new("aclCANNPackageVersion")) == 100003
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path))
    text = ffi.new("char[128]")
    ok(lib.aclsysGetVersionStr(ffi.new("char[]", b"runtime"), text))
    assert ffi.string(text) == b"9.1.0"
