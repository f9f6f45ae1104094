import sys
import textwrap

import pytest
from chosen_setting import chip, on_cann
from support import run, run_python

import pyacl_gather as pg
from pyacl_gather.runtime.acl_config import default_device

# Shows what is left once the package's own exit handler has run.
AFTER_EXIT = """
    import atexit, ctypes, os, sys
    acl = ctypes.CDLL({library!r})
    def report():
        device = ctypes.c_int()
        print("context", acl.aclrtGetDevice(ctypes.byref(device)), "finalize", acl.aclFinalize())
    atexit.register(report)
"""


@pytest.fixture
def run_watched(runtime):
    """Runs code whose exit is reported, with the emulator loaded as another library would."""
    if on_cann():
        pytest.skip("loads the emulator's library")
    prelude = textwrap.dedent(AFTER_EXIT.format(library=pg.backend().library))
    return lambda code, **variables: run(
        [sys.executable, "-c", prelude + textwrap.dedent(code)], **variables
    )


@pytest.mark.parametrize(
    ("soc", "arch", "cores", "ub_bytes"),
    [
        ("Ascend950PR_9579", "dav-3510", 56, 253952),
        ("Ascend910B1", "dav-2201", 48, 196608),
        ("Ascend910_9362", "dav-2201", 40, 196608),
        ("Ascend310P3", "dav-2002", 7, 262144),
        ("Ascend310B1", "dav-3002", 1, 253952),
        ("Ascend910B", "dav-1001", 0, 262144),
    ],
)
@pytest.mark.emulator
def test_the_chip_is_described(runtime, soc, arch, cores, ub_bytes):
    backend, device = pg.backend(), pg.Device(1)
    assert (backend.name, backend.soc, backend.arch) == ("emulator", soc, arch)
    assert (pg.device_count(), device.vector_cores, device.ub_bytes) == (2, cores, ub_bytes)


@pytest.mark.emulator
@pytest.mark.parametrize("release", ["9", "8.1"])
def test_init_blocks_nest_and_repeat(release):
    code = """
        import pytest
        for _ in range(2):
            with pg.init() as outer:
                with pg.init() as inner:
                    x, stream, event = pg.asarray([5, 6]), pg.Stream(), pg.Event()
                    plan = pg.aclnn.plan("aclnnGather", x, 0, pg.asarray([1]), pg.empty(1, "i8"))
                assert inner is outer and pg.gather(x, 0, [1], stream=stream).numpy() == 6
            assert outer.is_closed and not any(pg.emulator.live_objects().values())
            for use in (x.numpy, lambda: x[0], stream.query, event.query, plan.launch):
                with pytest.raises(pg.ClosedError):
                    use()
            for resource in (x, stream, event, plan, outer):
                resource.close()
        print(pg.gather([5, 6], 0, [1]), pg.backend().version, pg.backend().soc)
    """
    result = run_python(code, PYACL_GATHER_RELEASE=release)
    assert result.stdout == f"[6] {'9.1' if release == '9' else '8.1'} {chip()}\n"


def test_an_init_block_spares_what_is_older_than_it():
    older = pg.asarray([5, 6])
    with pg.init() as runtime:
        newer = pg.gather(older, 0, [1])
    assert (older.numpy().tolist(), newer.is_closed, runtime.is_closed) == ([5, 6], True, False)
    runtime.close()
    assert older.is_closed


@pytest.mark.emulator
def test_pinned_memory_outlives_the_runtime():
    with pg.init():
        pinned = pg.pinned_empty(2, "i8")
        pg.asarray([5, 6]).copy_to(pinned, stream=pg.Stream())
    assert pinned.tolist() == [5, 6]
    with pg.init():
        assert pg.gather(pinned, 0, [1]) == 6
        del pinned
    assert not any(pg.emulator.live_objects().values())


@pytest.mark.emulator
def test_leaving_an_init_block_raises_an_unseen_fault_and_still_cleans_up():
    with pytest.raises(pg.DeviceFault), pg.init():
        streams = [pg.Stream(), pg.Stream(), pg.Stream(), None]
        for stream in streams:
            pg.gather(pg.asarray([5]), 0, pg.asarray([1]), stream=stream)
    assert not any(pg.emulator.live_objects().values())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"soc": "Ascend310B4"}, "the runtime runs on Ascend"),
        ({"soc": 910}, "soc is 910"),
        ({"backend": "cuda"}, "backend is 'cuda'"),
        ({"config": "no/such.json"}, "no file"),
        ({"config": __file__}, "once per process"),
    ],
)
def test_init_refuses_what_it_cannot_give(runtime, options, message):
    with pytest.raises(pg.InvalidArgumentError, match=message):
        pg.init(**options)


@pytest.mark.emulator
def test_an_unknown_chip_is_refused():
    with pytest.raises(pg.InvalidArgumentError, match=r"Ascend999.*such as"):
        pg.init(soc="Ascend999")


def test_the_config_file_reaches_aclinit(tmp_path):
    (tmp_path / "bad.json").write_text("nonsense")
    (tmp_path / "acl.json").write_text('{"defaultDevice": {"default_device": "1"}}')
    code = """
        import threading, pytest
        with pytest.raises(pg.InvalidArgumentError, match="JSON object"):
            pg.init(config="bad.json")
        def show():
            pg.raw.lib.aclrtGetDevice(device := pg.raw.ffi.new("int32_t*"))
            print(device[0], pg.empty(4).device.id, pg.Stream().device.id, pg.Device().id)
        with pg.init(config="acl.json"):
            show()
        thread = threading.Thread(target=show)  # And in a later runtime.
        thread.start(), thread.join()
        with pg.Device(0):
            print(pg.empty(4).device.id)
    """
    assert run_python(code, cwd=tmp_path).stdout == "1 1 1 1\n1 1 1 1\n0\n"


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (b'\xef\xbb\xbf{\r\n"defaultDevice": {"default_device": "1"}\r\n}', 1),
        (b'{"defaultDevice": {}, "dump": {"default_device": "1"}}', 0),
        (b"\n", 0),
        (b'{"defaultDevice": {"default_device": "-1"}}', "its default_device is '-1'"),
        (b'{"defaultDevice": {"default_device": "1"},}', "JSON object.*line 1"),
        (b"[1]", "JSON object"),
        ("{}".encode("utf-16"), "UTF-8"),
    ],
)
def test_the_default_device_is_read_as_acl_reads_it(tmp_path, text, outcome):
    (path := tmp_path / "acl.json").write_bytes(text)
    if isinstance(outcome, int):
        assert default_device(path) == outcome
        return
    with pytest.raises(pg.InvalidArgumentError, match=outcome):
        default_device(path)


def test_a_config_is_refused_if_another_library_came_first(run_watched, tmp_path):
    (tmp_path / "acl.json").write_text('{"defaultDevice": {"default_device": "1"}}')
    code = """
        assert acl.aclInit(None) == 0
        import pyacl_gather as pg, pytest
        for _ in range(2):
            with pytest.raises(pg.InvalidArgumentError, match="acl.json.*Another library"):
                pg.init(config="acl.json")
        assert pg.init().is_borrowed and pg.empty(4).device.id == 0
    """
    assert run_watched(code, cwd=tmp_path).stderr == ""


LEAVE_EVERYTHING_ALIVE = """
    import pyacl_gather as pg
    x, stream, event = pg.asarray([1, 0]), pg.Stream(), pg.Event()
    plan = pg.aclnn.plan("aclnnGather", x, 0, x, pg.empty(2, "i8"))
    cycle = [plan, stream]
    cycle.append(cycle)
    for _ in range(500):
        plan.launch(stream)
"""


def test_exit_resets_and_finalises_what_we_started(run_watched):
    result = run_watched(LEAVE_EVERYTHING_ALIVE)
    assert (result.stdout, result.stderr) == ("context 107002 finalize 100037\n", "")


@pytest.mark.parametrize("release", ["9", "8.1"])
def test_a_borrowed_runtime_is_never_finalised_or_reset(run_watched, release):
    code = f"""
    assert acl.aclInit(None) == 0 and acl.aclrtSetDevice(0) == 0
    import pyacl_gather as pg
    with pg.init() as runtime:
        assert runtime.is_borrowed and pg.gather([5, 6], 0, [1]) == 6
    {LEAVE_EVERYTHING_ALIVE}
    """
    result = run_watched(code, PYACL_GATHER_RELEASE=release)
    assert (result.stdout, result.stderr) == ("context 0 finalize 0\n", "")


def test_exit_is_quiet_after_another_library_has_reset_the_device(run_watched):
    result = run_watched(LEAVE_EVERYTHING_ALIVE + "    assert acl.aclrtResetDeviceForce(0) == 0")
    assert result.stderr == ""


@pytest.mark.emulator
def test_exit_is_clean_under_a_daemon_thread_and_reports_an_unseen_fault():
    code = """
        import contextlib, threading
        started = threading.Event()
        def spin():
            with contextlib.suppress(pg.ClosedError), pg.Stream() as stream:
                while True:
                    pg.gather([5, 6], 0, [1], stream=stream)
                    started.set()
        threading.Thread(target=spin, daemon=True).start()
        started.wait()
        pinned = pg.pinned_empty(2)
        pg.gather(pg.asarray([5]), 0, pg.asarray([1]))
    """
    stderr = run_python(code, status=1).stderr
    assert "never synchronised has failed" in stderr
    assert "Traceback" not in stderr


@pytest.mark.emulator
def test_an_unseen_fault_fails_the_process_and_skips_no_clean_up(run_watched, tmp_path):
    code = """
        import warnings, pyacl_gather as pg
        warnings.simplefilter("ignore")
        unflushed = open("log", "w")
        unflushed.write("kept")
        pg.gather(pg.asarray([5]), 0, pg.asarray([1]))
    """
    result = run_watched(code, status=1, cwd=tmp_path)
    assert "never synchronised has failed" in result.stderr
    assert result.stdout == "context 107002 finalize 100037\n"
    assert (tmp_path / "log").read_text() == "kept"


@pytest.mark.emulator
def test_a_forked_child_is_told_to_spawn_and_leaves_the_parent_alone():
    code = """
        import os, pytest
        x, stream = pg.asarray([1, 0]), pg.Stream()
        with pg.init(), pg.Device(0), pg.emulator.paused(stream):
            result = pg.gather(x, 0, x, stream=stream)
            child = os.fork()
            if child == 0:
                uses = [result.numpy, stream.synchronize, pg.Stream, pg.init, pg.backend]
                for use in [*uses, lambda: pg.gather(x, 0, x), lambda: x[0], lambda: x.ptr]:
                    with pytest.raises(pg.ToolkitError, match="spawn"):
                        use()
                stream.close()
                del x, result
                sys.exit(0)
            assert os.waitpid(child, 0)[1] == 0
            print(stream.query())
        assert x.numpy().tolist() == [1, 0]
    """
    assert run_python(code).stdout == "False\n"


def test_a_child_forked_before_start_up_works():
    code = """
        import os
        child = os.fork()
        assert pg.gather([5, 6], 0, [1]) == 6
        assert child == 0 or os.waitpid(child, 0)[1] == 0
    """
    run_python(code)
