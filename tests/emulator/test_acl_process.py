"""Start-up, releases, environment variables and fork: all that needs a process of its own."""

import textwrap

import pytest
from support import run_python

pytestmark = pytest.mark.emulator

OLD = {"PYACL_GATHER_RELEASE": "8.1"}


def run_raw(code, **variables):
    code = "from emulator.acl_calls import *\n" + textwrap.dedent(code)
    run_python(code, OPENBLAS_NUM_THREADS=1, **variables)  # NumPy's threads slow each start.


@pytest.mark.release_9
def test_repeated_init_fails_but_adds_a_reference():
    run_raw("""
        assert [lib.aclInit(NULL), lib.aclInit(b"unused.json")] == [0, 100002]
        assert [fetch("uint64_t", lib.aclFinalizeReference) for _ in range(2)] == [1, 0]
        assert lib.aclFinalizeReference(new("uint64_t")) == 100037
    """)


def test_finalize_ignores_the_count_and_resets_no_device():
    run_raw("""
        assert [lib.aclInit(NULL), lib.aclInit(NULL), lib.aclrtSetDevice(1)] == [0, 100002, 0]
        assert [lib.aclFinalize(), lib.aclFinalize()] == [0, 100037]
        assert fetch("int32_t", lib.aclrtGetDevice) == 1
    """)


@pytest.mark.release_9
def test_init_after_finalize_needs_the_first_configuration(tmp_path):
    for name, text in {"first": "{}", "same": "{}", "other": '{"dump": {}}'}.items():
        (tmp_path / name).write_text(text)
    code = """
        assert [lib.aclInit(b"first"), lib.aclFinalize()] == [0, 0]
        assert [lib.aclInit(b"other"), lib.aclInit(b"same")] == [100000, 0]
    """
    run_raw(code, cwd=tmp_path)


def test_init_with_a_bad_configuration_takes_no_reference(tmp_path):
    (tmp_path / "text").write_text("no JSON")
    (tmp_path / "absent").write_text('{"defaultDevice": {"default_device": "2"}}')
    (tmp_path / "word").write_text('{"defaultDevice": {"default_device": "x"}, "other": "1"}')
    code = """
        statuses = [lib.aclInit(name) for name in (b"missing", b".", b"text", b"absent", b"word")]
        assert statuses == [100003, 100003, 100006, 107001, 100000], statuses
        ok(lib.aclInit(NULL))
    """
    run_raw(code, cwd=tmp_path)


def test_default_device_gives_every_thread_the_same_context(tmp_path):
    (tmp_path / "acl.json").write_text('{"defaultDevice": {"default_device": "1"}}')
    code = """
        ok(lib.aclInit(b"acl.json"))
        assert on_new_thread(fetch, "int32_t", lib.aclrtGetDevice) == 1
        assert on_new_thread(current_context) == current_context()
    """
    run_raw(code, cwd=tmp_path)


def test_both_kinds_of_init_and_finalize_can_be_mixed():
    run_raw("""
        ok(lib.aclInit(NULL))
        ok(lib.aclnnInit(NULL))
        ok(lib.aclnnFinalize())
        ok(lib.aclFinalize())
    """)


def test_release_8_1_allows_one_init_per_process():
    run_raw(
        "assert [lib.aclInit(NULL), lib.aclFinalize(), lib.aclInit(NULL)] == [0, 0, 100002]", **OLD
    )


@pytest.mark.parametrize(("release", "minor", "name"), [("9", 17, "9.1.0"), ("8.1", 13, "8.1.RC1")])
def test_versions_follow_the_release(release, minor, name, tmp_path):
    code = f"""
        parts = [new("int32_t") for _ in range(3)]
        ok(lib.aclrtGetVersion(*parts))
        assert [part[0] for part in parts] == [1, {minor}, 0]
        package = fetch("aclCANNPackageVersion", lib.aclsysGetCANNVersion, 0)
        assert ffi.string(package.version).decode() == {name!r}
    """
    run_raw(code, PYACL_GATHER_RELEASE=release, ASCEND_HOME_PATH=tmp_path)


@pytest.mark.parametrize("release", ["9", "8.1"])
def test_only_release_9_exports_the_newer_functions(release):
    code = f"""
        import ctypes
        library = ctypes.CDLL(pg.backend().library)
        for name in '''aclFinalizeReference aclrtGetDeviceInfo aclrtLaunchHostFunc
                aclrtFreeWithDevSync aclrtHostRegisterV2 aclrtCtxGetCurrentDefaultStream
                aclsysGetVersionStr'''.split():
            assert hasattr(library, name) == {release == "9"}, name
    """
    run_raw(code, PYACL_GATHER_RELEASE=release)


def test_release_8_1_accepts_a_pageable_copy_and_fails_it_later():
    code = """
        ok(lib.aclrtSetDevice(0))
        ok(lib.aclrtMemcpyAsync(Objects().malloc(128), 128, host(DATA), 128, H2D, NULL))
        assert lib.aclrtSynchronizeStream(NULL) == 507013
        assert "pinned" in error_text()
    """
    run_raw(code, **OLD)


def test_release_8_1_needs_aligned_asynchronous_copies():
    code = """
        ok(lib.aclrtSetDevice(0))
        acl = Objects()
        dst, src = acl.malloc(128), acl.pinned()
        assert lib.aclrtMemcpyAsync(dst + 32, 64, src, 64, H2D, NULL) == 107000
        assert lib.aclrtMemcpyAsync(dst, 64, src + 32, 64, H2D, NULL) == 107000
        ok(lib.aclrtMemcpyAsync(dst + 64, 64, src + 64, 64, H2D, NULL))
        ok(lib.aclrtSynchronizeStream(NULL))
        assert (read(dst + 64, 64) == DATA[64:]).all()
    """
    run_raw(code, **OLD)


def test_release_8_1_refuses_empty_copies_and_questions_about_pageable_memory():
    code = """
        ok(lib.aclrtSetDevice(0))
        assert lib.aclrtMemcpy(Objects().malloc(8), 8, host(DATA), 0, H2D) == 107000
        assert lib.aclrtPointerGetAttributes(host(DATA), new("aclrtPtrAttributes")) == 107000
    """
    run_raw(code, **OLD)


@pytest.mark.parametrize(
    ("visible", "count"), [(None, 4), ("1,3", 2), ("0, 1,2", 1), ("0,1,9,2", 2)]
)
def test_visible_devices_are_numbered_from_zero_up_to_the_first_bad_entry(visible, count):
    code = f"""
        assert fetch("uint32_t", lib.aclrtGetDeviceCount) == {count}
        assert [lib.aclrtSetDevice({count - 1}), lib.aclrtSetDevice({count})] == [0, 107001]
    """
    run_raw(code, PYACL_GATHER_DEVICES=4, ASCEND_RT_VISIBLE_DEVICES=visible)


@pytest.mark.parametrize(
    ("name", "value"),
    [("PYACL_GATHER_DEVICES", "0")]
    + [("ASCEND_RT_VISIBLE_DEVICES", value) for value in ("1,0", "0,0", "x", "")],
)
def test_nothing_starts_without_a_visible_device(name, value):
    code = """
        assert lib.aclrtGetDeviceCount(new("uint32_t")) == 207004
        assert lib.aclInit(NULL) == 500000
        assert lib.aclrtGetSocName() == NULL
    """
    run_raw(code, **{name: value})


def test_init_names_a_bad_variable_and_works_once_it_is_unset():
    run_raw("""
        import os
        for name, value, status in [
            ("PYACL_GATHER_SOC", "Ascend910B9", 507008),
            ("PYACL_GATHER_RELEASE", "7", 500000),
            ("PYACL_GATHER_DEVICES", "-1", 500000),
            ("PYACL_GATHER_MEMORY_MIB", "1G", 500000),
            ("PYACL_GATHER_THREADS", "0", 500000),
            ("PYACL_GATHER_SIMD", "mmx", 500000),
        ]:
            os.environ[name] = value
            assert lib.aclInit(NULL) == status, name
            text = error_text()
            assert name in text and f"'{value}'" in text, text
            del os.environ[name]
        ok(lib.aclInit(NULL))
    """)


def test_each_device_has_the_configured_memory_to_itself():
    code = """
        size = 3 << 20
        ok(lib.aclrtSetDevice(0))
        first = create(lib.aclrtMalloc, size, 0)
        assert lib.aclrtMalloc(new(), size, 0) == 207001
        assert f"of {4 << 20} bytes free" in error_text()
        ok(lib.aclrtSetDevice(1))
        ok(lib.aclrtMalloc(new(), size, 0))
        ok(lib.aclrtFree(first))
        ok(lib.aclrtSetDevice(0))
        ok(lib.aclrtMalloc(new(), size, 0))
    """
    run_raw(code, PYACL_GATHER_MEMORY_MIB=4)


@pytest.mark.parametrize(
    ("name", "value", "cached"),
    [("ACLNN_CACHE_LIMIT", 0, 0), ("ACLNN_CACHE_LIMIT", 2, 2), ("DISABLE_L2_CACHE", "", 0)],
)
def test_variables_limit_the_executor_cache(name, value, cached):
    code = f"""
        ok(lib.aclrtSetDevice(0))
        gathers = [Gather(Objects(), TABLE.astype("i1")) for _ in range(3)]
        assert [gather.run() for gather in gathers] == [0, 0, 0]
        assert sum(gather.is_cached() for gather in gathers) == {cached}
    """
    run_raw(code, PYACL_GATHER_SOC="Ascend910B1", **{name: value})


def test_a_forked_child_gets_an_error_and_the_parent_goes_on():
    run_raw("""
        import os
        ok(lib.aclrtSetDevice(0))
        acl = Objects()
        stream, data = acl.stream(), acl.upload()
        release = acl.block(stream)
        fill(data, 7, stream)
        synchronize, message = lib.aclrtSynchronizeStream, lib.aclGetRecentErrMsg
        if os.fork() == 0:
            os._exit(0 if synchronize(stream) and b"spawn" in ffi.string(message()) else 1)
        assert os.wait()[1] == 0
        release()
        ok(synchronize(stream))
        assert holds(data, 7)
    """)


def test_exit_is_clean_with_blocked_work_and_live_objects():
    run_raw("""
        ok(lib.aclrtSetDevice(0))
        acl = Objects()
        stream, gather = acl.stream(), Gather(acl)
        ok(gather.run())
        acl.block(stream)
        ok(gather.launch(gather.plan(), stream))
    """)


def test_host_code_that_reads_freed_device_memory_crashes():
    code = """
        import resource
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ok(lib.aclrtSetDevice(0))
        data = Objects().upload()
        ok(lib.aclrtFree(data))
        data[0]
    """
    run_raw(code, status=-11)
