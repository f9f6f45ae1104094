"""``pyacl-gather env``, and the tree that it makes."""

import json
import os
import platform
import shutil
import sys
from pathlib import Path

import pytest
from support import ROOT, run

from pyacl_gather import ToolkitError
from pyacl_gather._toolchain.host_compiler import find_compiler
from pyacl_gather._toolkit import find_install
from pyacl_gather.cli import main

pytestmark = pytest.mark.emulator

PACKAGES = "compiler/tikcpp/ascendc_kernel_cmake"
MINE = "/it's $(touch hit) `touch hit`"
SHOW = [sys.executable, "-S", "-c", "import json, os; print(json.dumps(dict(os.environ)))"]


@pytest.fixture
def env(monkeypatch, tmp_path, capfd):
    """Evaluates the command's output in a shell, and takes over the variables."""
    monkeypatch.setenv("PYACL_GATHER_CACHE", str(tmp_path / "it's (a) & b"))
    monkeypatch.delenv("PYACL_GATHER_BACKEND")
    monkeypatch.setenv("CMAKE_PREFIX_PATH", MINE)

    def evaluate():
        assert main(["env"]) == 0
        printed = capfd.readouterr()
        shown = run(["sh", "-c", 'eval $0 && exec "$@"', printed.out, *SHOW], cwd=tmp_path)
        for name, value in json.loads(shown.stdout).items():
            if f"export {name}=" in printed.out:
                monkeypatch.setenv(name, value)
        return Path(os.environ["ASCEND_HOME_PATH"]), printed.err

    return evaluate


def test_the_tree_has_the_shape_of_cann_and_any_path_stays_text(env, tmp_path):
    home, warning = env()
    assert (home.parent, warning) == (Path(os.environ["PYACL_GATHER_CACHE"]), "")
    assert not (tmp_path / "hit").exists()
    for folder in (home, home / f"{platform.machine()}-linux"):
        assert (folder / "include/acl/acl.h").is_file()
        assert (folder / "lib64/libascendcl.so").samefile(find_install().runtime)
    assert (home / PACKAGES / "ASCConfig.cmake").is_file()


def test_a_second_run_mends_the_tree_and_keeps_the_search_path(env):
    home, _ = env()
    intact, damaged = home / PACKAGES / "ASCConfig.cmake", home / PACKAGES / "AICPUConfig.cmake"
    written = intact.stat().st_mtime_ns
    damaged.write_text("")
    (home / "include").unlink()

    assert env()[0] == home
    assert os.environ["CMAKE_PREFIX_PATH"] == f"{home / PACKAGES}:{MINE}"
    assert damaged.read_text() == (ROOT / "cmake/AICPUConfig.cmake").read_text()
    assert (home / "include/acl").is_dir()
    assert intact.stat().st_mtime_ns == written  # Else every project would be configured again.


def test_discovery_knows_the_tree_also_once_the_cache_is_deleted(env):
    home, _ = env()
    assert find_install().is_emulator
    with pytest.raises(ToolkitError, match="the emulator's tree from `pyacl-gather env`"):
        find_install("cann")
    shutil.rmtree(home)
    assert find_install().is_emulator


@pytest.mark.parametrize("name", ["file/cache", "a:b", 'a"b', "a$b"])
def test_an_unusable_cache_gives_a_warning_and_another_folder(env, name, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PYACL_GATHER_CACHE", str(tmp_path / name))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    home, warning = env()
    assert "Set PYACL_GATHER_CACHE" in warning
    assert (home / "include/acl/acl.h").is_file()


def test_a_script_can_source_set_env_and_call_the_compiler_itself(env, tmp_path):
    home, _ = env()
    script = """
        . "$0" && "$@" -I"$ASCEND_HOME_PATH/include" -L"$ASCEND_HOME_PATH/lib64" \
            -lascendcl -lnnopbase -lopapi && ./a.out
    """
    compiler = [*find_compiler(is_c=False), "-std=c++17", ROOT / "examples/gather.cpp"]
    command = ["sh", "-c", script, home / "set_env.sh", *compiler]
    assert "[[1, 8], [4, 2]]" in run(command, cwd=tmp_path, LD_LIBRARY_PATH=None).stdout
