"""Whatever writes a user's file loses nothing of it."""

import errno
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from support import environment

import pyacl_gather as pg
from pyacl_gather import cli
from pyacl_gather.experiments import files


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.json").write_text("old")
    return path


def test_nothing_replaces_a_read_only_file(launch, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", [0])
    for name in ("a.json", "a.csv", "a.svg"):
        (tmp_path / name).write_text("old")
        (tmp_path / name).chmod(0o444)
    (tmp_path / "link.json").symlink_to("a.json")
    result = pg.sweep(launch, repeat=1)
    with pg.trace() as trace:
        launch()
    for write, names in {
        result.save: ["a.json", "a.csv", "link.json"],
        result.plot: ["a.svg"],
        trace.save: ["a.json"],
        trace.plot: ["a.svg"],
        pg.trace: ["a.json", "a.svg"],
    }.items():
        for name in names:
            with pytest.raises(pg.InvalidArgumentError, match=f"{name}', which is read-only"):
                write(name)
    for command in ("bench --json", "selftest -o", "gather x.npy x.npy -o"):
        assert cli.main([*command.split(), "a.json"]) == 2
        assert "'a.json', which is read-only" in capsys.readouterr().err
    assert {path.read_text() for path in tmp_path.glob("a.*")} == {"old"}


def test_a_file_may_become_read_only_during_a_trace(runtime, old):
    with pytest.raises(pg.InvalidArgumentError, match="read-only"), pg.trace(old):
        old.chmod(0o444)
    with pytest.raises(pg.InvalidArgumentError, match="read-only"):
        files.write(old, b"new")
    assert old.read_text() == "old"


@pytest.mark.parametrize("data", [b"", b"n", b"much longer"])
def test_a_hard_link_stays_one(old, data):
    os.link(old, other := old.with_name("other"))
    files.write(old, data)
    assert (old.read_bytes(), other.read_bytes()) == (data, data)


def test_a_full_disk_leaves_a_linked_file_whole(old, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "no space left")

    os.link(old, old.with_name("other"))
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        files.write(old, b"much longer")
    assert old.read_text() == "old"


@pytest.mark.parametrize("may_give_away", [True, False])
def test_the_owner_and_the_attributes_stay(old, monkeypatch, may_give_away):
    def refuse(*_):
        raise PermissionError(errno.EPERM, "not permitted")

    if os.geteuid() == 0:
        os.chown(old, 12, 34)
    old.chmod(0o640)
    os.utime(old, (1, 1))
    try:
        os.setxattr(old, "user.origin", b"baseline")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    before = old.stat()
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    files.write(old, b"new")
    after = old.stat()
    assert (after.st_uid, after.st_gid, after.st_mode) == (*before[4:6], before.st_mode)
    assert (old.read_text(), os.getxattr(old, "user.origin")) == ("new", b"baseline")
    assert after.st_mtime > 1
    assert os.listdir(old.parent) == [old.name]  # noqa: PTH208


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_a_log_behind_stdout_is_appended_to(old, name):
    code = (
        "from pyacl_gather.experiments.files import *; "
        f"print(1); write(output_path({name!r}), b'2'); print(3)"
    )
    with old.open("a") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, env=environment(), check=True)
    assert old.read_text() == "old1\n23\n"


@pytest.mark.emulator
def test_a_trace_that_lacks_work_is_an_error_and_its_file_says_so(launch, stream, old):
    with pytest.raises(pg.AclError, match="1 launches are missing"), pg.trace(old) as trace:
        pg.emulator.fail_next("aclrtRecordEvent", 207007)
        pg.zeros(64, stream=stream)
        launch(stream)
    assert "1 launches are missing" in json.loads(old.read_text())["otherData"]["incomplete"]
    assert "aclnnGather" in [each.name for each in trace.slices]
    assert "incomplete" in repr(trace)
