"""The kernel cache stays within its limit, and takes nothing from a running process."""

import os
import subprocess
import sys

import pytest
from support import environment, run_python

import pyacl_gather as pg

# Entries of 300 kB, so three fit in 1 MiB. The builder is a stand-in for the compiler.
PRELUDE = """
import sys
from pyacl_gather._toolchain import cache
from pyacl_gather._toolchain.dependencies import Search
from pathlib import Path
cache.is_checkable = lambda _: True
def entry(key, during=lambda: None):
    def build(output):
        output.write_bytes(key.encode().ljust(300_000))
        during()
        return Search(Path("/"), Path("/")).finish(0)
    return cache.find_or_build(key, build).file
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def start(folder, code, limit=1):
    variables = environment(PYACL_GATHER_CACHE=folder, PYACL_GATHER_CACHE_MIB=limit)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-uc", PRELUDE + code], env=variables, **pipes)


def use(folder, keys, limit=1):
    with start(folder, f"for key in {keys!r}: entry(key)", limit) as process:
        pass
    assert process.returncode == 0


def kept(folder):
    return "".join(sorted(path.read_text().strip() for path in folder.glob("*/kernels.so")))


def test_the_entry_that_was_used_longest_ago_goes_first(folder):
    use(folder, "abc")
    for library in folder.glob("*/kernels.so"):
        os.utime(library.parent, (0, ord(library.read_text()[0])))
    use(folder, "a")
    use(folder, "d")
    assert kept(folder) == "acd"


@pytest.mark.parametrize("code", ["entry('a'); pause()", "entry('a', during=pause)"])
def test_what_another_process_loads_or_builds_stays_until_that_ends(folder, code):
    pause = "def pause(): print('there'); input()\n"
    with start(folder, f"{pause}{code}; print(cache.find('a') is not None)") as holder:
        assert holder.stdout.readline() == "there\n"
        use(folder, "bc", limit=0)
        assert holder.communicate("\n")[0] == "True\n"
    assert kept(folder) == "abc"
    use(folder, "d", limit=0)
    assert kept(folder) == "d"


def test_processes_that_evict_each_others_entries_all_get_their_own(folder):
    code = "for key in {!r}: assert entry(key).read_text().strip() == key"
    for keys in ("abcdefgh", "hgfeijkl"):
        processes = [start(folder, code.format(keys[n:] + keys[:n]), limit=0) for n in (0, 3, 6)]
        for process in processes:
            process.communicate()
        assert [process.returncode for process in processes] == [0] * 3


def test_only_entries_are_removed(folder, tmp_path):
    others = [folder / "notes/lock", folder / ("0" * 32) / "thesis.tex", tmp_path / "far/lock"]
    for path in others:
        path.parent.mkdir(parents=True)
        path.write_text("mine")
    (folder / ("1" * 32)).symlink_to(tmp_path / "far")
    use(folder, "a", limit=0)
    assert [path.read_text() for path in others] == ["mine"] * 3


def test_real_builds_and_their_texts_are_evicted(folder):
    for number in (1, 2):
        code = f"pg.compile_source('int number = {number};')"
        run_python(code, PYACL_GATHER_CACHE=folder, PYACL_GATHER_CACHE_MIB=0)
    assert [path.read_text() for path in folder.glob("*/source.asc")] == ["int number = 2;"]
    assert len(list(folder.glob("*/kernels.so"))) == 1
    assert len(list(folder.glob("*/preprocessed.json"))) == 1


def test_a_bad_limit_is_named(runtime, folder, monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_CACHE_MIB", "1G")
    with pytest.raises(pg.ToolkitError, match="PYACL_GATHER_CACHE_MIB is '1G'; set it to a whole"):
        pg.compile_source("")
