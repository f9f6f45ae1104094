"""The CANN path, through fake installs. A process keeps its toolkit, so each test has its own."""

import shutil
import sys
import textwrap
from pathlib import Path

import fake_cann
import pytest
from support import run, run_python

import pyacl_gather as pg

each_release = pytest.mark.parametrize("release", fake_cann.RELEASES)
without_real_cann = pytest.mark.skipif(
    Path("/usr/local/Ascend").exists(), reason="the machine's own CANN or driver would be found"
)

PRELUDE = """
import os
from pathlib import Path

def gather():
    x = np.arange(1, 10, dtype="f4").reshape(3, 3)
    assert pg.gather(x, 0, [[0, 2], [1, 0]]).tolist() == [[1, 8], [4, 2]]

def copy():
    assert pg.asarray([3, 1, 4]).numpy().tolist() == [3, 1, 4]

def error_of(kind, action):
    try:
        action()
    except kind as error:
        return str(error)
    raise AssertionError("nothing was raised")

def loaded():
    lines = Path("/proc/self/maps").read_text().splitlines()
    return {line.rpartition("/")[2] for line in lines}
"""


@pytest.fixture
def release():
    return "9"


@pytest.fixture
def cann(release, tmp_path):
    return fake_cann.install(release, tmp_path / "Ascend")


def output(code, **variables):
    result = run_python(PRELUDE + textwrap.dedent(code), **variables)
    assert result.stderr == ""
    return result.stdout.strip()


def refusal(cann, **changes):
    """Why the first use fails. The second must fail too, and not fall back."""
    code = "error_of(pg.ToolkitError, gather); print(error_of(pg.ToolkitError, pg.backend))"
    text = output(code, **cann.environment(**changes))
    assert str(cann.runtime) in text
    assert "PYACL_GATHER_BACKEND=emulator" in text
    return text


@each_release
def test_fake_libraries_define_only_their_own_functions(cann):
    code = f"""
        import ctypes
        names = ["aclInit", "aclrtGetDeviceInfo", "aclCreateTensor", "aclnnGather"]
        for path in [{str(cann.runtime)!r}, "libnnopbase.so", {str(cann.gather_library)!r}]:
            library = ctypes.CDLL(path)
            print(*(name for name in names if hasattr(library, name)))
    """
    folders = f"{cann.lib64}:{cann.driver.parent}:{cann.driver.parent.with_name('common')}"
    runtime = "aclInit" if cann.release == "8.1" else "aclInit aclrtGetDeviceInfo"
    result = run([sys.executable, "-c", textwrap.dedent(code)], LD_LIBRARY_PATH=folders)
    assert result.stdout.splitlines() == [runtime, "aclCreateTensor", "aclnnGather"]


@pytest.mark.two_devices
@pytest.mark.parametrize(("release", "version"), [("8.1", "8.1.RC1"), ("9", "9.1.0")])
def test_backend_and_device_describe_the_install(cann, version):
    code = """
        active, device = pg.backend(), pg.Device(1)
        print(active.name, active.soc, active.arch, active.version, active.library)
        print(device.vector_cores, device.ub_bytes)
    """
    assert output(code, **cann.environment()).splitlines() == [
        f"cann Ascend910B3 dav-2201 {version} {cann.runtime}",
        f"40 {fake_cann.UB_BYTES}",
    ]


def test_ub_bytes_comes_from_the_chips_table_without_a_platform_config(cann):
    shutil.rmtree(cann.platform_config)
    assert output("print(pg.Device().ub_bytes)", **cann.environment()) == "196608"


@each_release
def test_gather_runs_in_the_installs_operator_library(cann):
    code = "gather(); print(*(name for name in loaded() if 'opapi' in name))"
    assert output(code, **cann.environment()) == cann.gather_library.name


@each_release
def test_a_plan_launches_repeatedly(cann):
    code = """
        x, index = pg.asarray([[1, 2, 3], [4, 5, 6]]), pg.asarray([[2, 0], [1, 1]])
        out = pg.empty((2, 2), x.dtype)
        with pg.Stream() as stream, pg.aclnn.plan("aclnnGather", x, 1, index, out) as plan:
            plan.launch(stream)
            print(out.numpy().tolist())
            plan.rebind(index=pg.asarray([[1, 1], [0, 2]]))
            plan.launch(stream)
            print(out.numpy().tolist())
    """
    assert output(code, **cann.environment()) == "[[3, 1], [5, 5]]\n[[2, 2], [4, 6]]"


@without_real_cann
@pytest.mark.parametrize(("release", "version"), [("8.1", "8.1"), ("9", "9.1")])
def test_cann_in_the_home_folder_loads_without_set_env(cann, version, tmp_path):
    code = "gather(); print(pg.backend().library, pg.backend().version)"
    variables = {"HOME": tmp_path, "PYACL_GATHER_BACKEND": None, "LD_LIBRARY_PATH": None}
    assert output(code, **variables) == f"{cann.runtime} {version}"


def test_stubs_early_on_the_library_path_are_not_loaded(cann):
    variables = cann.environment(LD_LIBRARY_PATH=f"{cann.devlib}:{cann.lib64}")
    assert output("gather(); print(pg.device_count())", **variables) == "2"


def test_a_missing_dependency_shows_the_loaders_text(cann):
    (cann.lib64 / "libc_sec.so").unlink()
    assert "libc_sec.so: cannot open shared object file" in refusal(cann)


def test_a_dependency_is_not_taken_from_a_stub_folder(cann):
    library = cann.lib64 / "libc_sec.so"
    library.symlink_to(library.rename(cann.devlib / library.name))
    assert "libc_sec.so: cannot open shared object file" in refusal(cann, LD_LIBRARY_PATH=None)


def test_a_dependency_under_the_wrong_name_does_not_loop(cann):
    shutil.copy(cann.lib64 / "libmmpa.so", cann.lib64 / "libc_sec.so")
    assert "libc_sec.so: cannot open shared object file" in refusal(cann, LD_LIBRARY_PATH=None)


def test_a_damaged_runtime_shows_the_loaders_text(cann):
    cann.runtime.write_text("not a library, " * 10)
    assert "invalid ELF header" in refusal(cann)


def test_a_runtime_that_is_too_old_is_refused_by_what_it_lacks(cann):
    cann.build_runtime(aclrtStreamQuery=None)
    assert "it lacks aclrtStreamQuery. CANN 8.1 or later is needed" in refusal(cann)


def test_a_copied_stub_is_recognised_by_its_status(cann):
    shutil.copy(cann.devlib / cann.runtime.name, cann.runtime)
    assert "aclInit failed with 100039 (a link-time stub was loaded)" in refusal(cann)


def test_no_device_shows_why_acl_did_not_start(cann):
    text = refusal(cann, PYACL_GATHER_DEVICES=0)
    assert "aclInit failed with 500000" in text
    assert "no device is visible" in text


@without_real_cann
@pytest.mark.parametrize(
    ("release", "reason"),
    [("8.1", "libascend_hal.so: cannot open shared object file"), ("9", "it finds no device")],
)
def test_no_driver_is_refused_even_where_a_stub_stands_in(cann, reason):
    shutil.rmtree(cann.prefix / "driver")
    assert reason in refusal(cann)


@pytest.mark.parametrize(
    ("release", "removed", "reason"),
    [
        ("8.1", "libopapi.so", "has no libopapi_*.so or libopapi.so"),
        ("9", "libnnopbase.so", "has no usable libnnopbase.so"),
        ("9", "libmmpa.so", "libmmpa.so: cannot open shared object file"),
        ("8.1", "libprofapi.so", "libprofapi.so: cannot open shared object file"),
    ],
)
def test_the_runtime_works_without_usable_operators(cann, removed, reason):
    (cann.lib64 / removed).unlink()
    code = "print(error_of(pg.UnsupportedError, gather)); copy()"
    assert reason in output(code, **cann.environment())


def test_a_missing_operator_names_the_libraries_searched(cann):
    cann.gather_library.unlink()
    text = output("print(error_of(pg.UnsupportedError, gather))", **cann.environment())
    assert f"it is in none of {cann.lib64}/libopapi_math.so" in text


def test_a_damaged_operator_library_does_not_hide_the_next(cann):
    cann.gather_library.rename(cann.lib64 / "libopapi_transformer.so")
    (cann.lib64 / "libopapi_cv.so").write_text("not a library")
    output("gather()", **cann.environment())


@pytest.mark.parametrize("release", ["8.1"])
def test_8_1_may_have_the_older_set_of_operator_libraries(cann):
    cann.gather_library.rename(cann.lib64 / "libaclnn_ops_infer.so")
    output("gather()", **cann.environment())


@each_release
def test_raw_has_the_newer_functions_only_in_9(cann):
    code = "print([hasattr(pg.raw.lib, name) for name in ('aclnnGather', 'aclrtGetDeviceInfo')])"
    assert output(code, **cann.environment()) == str([True, cann.release == "9"])


@pytest.mark.parametrize("release", ["8.1"])
def test_raw_says_that_a_missing_function_needs_a_newer_cann(cann):
    code = "print(error_of(pg.UnsupportedError, lambda: pg.raw.lib.aclrtLaunchHostFunc))"
    expected = f"aclrtLaunchHostFunc is not in {cann.runtime}; it needs a newer CANN"
    assert output(code, **cann.environment()) == expected


def test_raw_says_that_a_descriptor_function_needs_the_operator_package(cann):
    (cann.lib64 / "libnnopbase.so").unlink()
    code = "print(error_of(pg.UnsupportedError, lambda: pg.raw.lib.aclCreateTensor))"
    assert "aclCreateTensor needs CANN's operator package" in output(code, **cann.environment())


def test_raw_returns_statuses_and_initialises_nothing(cann):
    code = "print([pg.raw.lib.aclInit(pg.raw.ffi.NULL) for _ in range(2)])"
    assert output(code, **cann.environment()) == "[0, 100002]"


@pytest.mark.parametrize("name", ["aclrtNoSuchCall", "ACL_NO_SUCH_CONSTANT", "pg_bind", "PG_OK"])
def test_raw_has_only_acl_names(name):
    with pytest.raises(AttributeError, match=f"{name} is not an ACL name"):
        getattr(pg.raw.lib, name)


def fail_to_load(cann):
    (cann.lib64 / "libc_sec.so").unlink()


def fail_to_initialise(cann):
    shutil.copy(cann.devlib / cann.runtime.name, cann.runtime)


def find_no_device(cann):
    shutil.copy(cann.devlib / cann.driver.name, cann.driver)


@pytest.mark.parametrize(
    ("damage", "choice"),
    [
        (fail_to_load, "pg.init('emulator')"),
        (fail_to_initialise, "pg.init('emulator')"),
        (find_no_device, "os.environ['PYACL_GATHER_BACKEND'] = 'emulator'"),
    ],
)
def test_the_emulator_can_be_chosen_after_cann_has_failed(cann, damage, choice):
    damage(cann)
    code = f"error_of(pg.ToolkitError, gather); {choice}; gather(); print(pg.backend().name)"
    assert output(code, **cann.environment()) == "emulator"


def test_a_process_that_has_run_on_cann_stays_with_it(cann):
    code = """
        pg.init().close()
        print(error_of(pg.ToolkitError, lambda: pg.init("emulator")), pg.backend().name)
    """
    text = output(code, **cann.environment())
    assert "already runs on 'cann'" in text
    assert text.endswith(" cann")


@pytest.mark.emulator
def test_the_emulators_controls_are_unsupported_on_cann(cann):
    code = """
        for control in (
            pg.emulator.live_objects,
            lambda: pg.emulator.fail_next("aclrtMalloc", 207001),
            lambda: pg.emulator.paused(pg.Stream()).__enter__(),
            lambda: pg.check().__enter__(),
        ):
            print(error_of(pg.UnsupportedError, control))
    """
    assert output(code, **cann.environment()).count("only the emulator can do this") == 4


@pytest.mark.emulator
def test_the_variable_of_the_checker_is_refused_on_cann(cann):
    code = """
        print(error_of(pg.UnsupportedError, pg.init))
        assert not any(name.startswith(("libacl", "libascend")) for name in loaded())
    """
    variables = {**cann.environment(), "PYACL_GATHER_CHECK": 1}
    assert "only the emulator has a checker" in output(code, **variables)


def test_a_real_chip_cannot_be_chosen(cann):
    code = "print(error_of(pg.InvalidArgumentError, lambda: pg.init(soc='Ascend310P3')))"
    assert "the runtime runs on Ascend910B3" in output(code, **cann.environment())


@pytest.mark.parametrize("backend", ["cann", "emulator"])
def test_import_loads_no_toolkit_and_starts_no_thread(cann, backend):
    code = """
        pg.raw.lib.ACL_SUCCESS, dir(pg.raw.lib)
        ours = [name for name in loaded() if name.startswith(("libacl", "libascend", "libpyacl"))]
        print(ours, len(os.listdir("/proc/self/task")))
    """
    # NumPy's BLAS would start threads of its own.
    variables = cann.environment(PYACL_GATHER_BACKEND=backend, OPENBLAS_NUM_THREADS=1)
    assert output(code, **variables) == "[] 1"
