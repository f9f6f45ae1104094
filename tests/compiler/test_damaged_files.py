"""Half a library gives an error that names it, and a cache that refuses writes stops nothing."""

import errno
import os
import shlex
from pathlib import Path

import pytest
from build_inputs import compiled, write
from fake_bisheng import Cann
from support import run_python

import pyacl_gather as pg
from pyacl_gather._toolchain.host_compiler import find_compiler
from pyacl_gather._toolkit.elf import DamagedLibraryError, read_library
from pyacl_gather.compiler import build_library

SOURCE = "__global__ __vector__ void put(__gm__ int* out) { *out = 7; }"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYACL_GATHER_CACHE", str(tmp_path / "cache"))


def cut(path, share=0.5):
    data = Path(path).read_bytes()
    Path(path).unlink()
    Path(path).write_bytes(data[: int(len(data) * share)])


def refusal(call, python=run_python, **variables):
    """In another process, which the loader would kill."""
    code = f"""
        try:
            {call}
        except (pg.ToolkitError, pg.UnsupportedError) as error:
            print(error)
    """
    return python(code, **variables).stdout


def test_a_library_that_ends_anywhere_is_refused():
    compiled("libwhole.so", 1, "-shared", "-Wl,-soname,libwhole.so.1")
    assert read_library(Path("libwhole.so")).soname == "libwhole.so.1"
    whole = Path("libwhole.so").read_bytes()
    for size in [*range(6, len(whole) - 64, 211), len(whole) - 64]:
        # The second is a download that has reserved its room.
        for data in [whole[:size], *[whole[:size].ljust(len(whole), b"\0")] * (size > 64)]:
            Path("libpart.so").write_bytes(data)
            with pytest.raises(DamagedLibraryError, match=r"libpart\.so is cut short"):
                read_library(Path("libpart.so"))


def test_load_names_half_a_library():
    compiled("libhalf.so", 1, "-shared")
    cut("libhalf.so")
    assert "libhalf.so is cut short" in refusal("pg.load('libhalf.so', 'int value(void);')")


@pytest.mark.parametrize("way", ["--disable-new-dtags", "--enable-new-dtags", "LD_LIBRARY_PATH"])
def test_load_names_half_a_library_that_another_needs(way, tmp_path):
    compiled("sub/libhalf.so", 1, "-shared")
    found = [f"-Wl,{way},-rpath,$ORIGIN/sub"] if way.startswith("-") else []
    compiled("libwhole.so", 2, "-shared", "-Wl,--no-as-needed", "-Lsub", "-lhalf", *found)
    cut("sub/libhalf.so")
    variables = {} if found else {way: tmp_path / "sub"}
    printed = refusal("pg.load('libwhole.so', 'int value(void);')", **variables)
    assert "sub/libhalf.so is cut short" in printed


def test_half_a_custom_operator_package_is_named(tmp_path):
    write(
        "op_api/include/aclnn_mine.h",
        "aclnnStatus aclnnMineGetWorkspaceSize(int n, uint64_t* size, aclOpExecutor** executor);"
        "aclnnStatus aclnnMine(void* w, uint64_t size, aclOpExecutor* e, aclrtStream stream);",
    )
    compiled("op_api/lib/libcust_opapi.so", 1, "-shared")
    cut("op_api/lib/libcust_opapi.so")
    printed = refusal("pg.aclnn.call('aclnnMine', 1)", ASCEND_CUSTOM_OPP_PATH=tmp_path)
    assert "libcust_opapi.so is cut short" in printed


def test_half_of_one_of_canns_libraries_is_named(tmp_path):
    cann = Cann(tmp_path)
    cut(cann.install.runtime, 0.2)
    assert f"{cann.install.runtime.name} is cut short" in refusal("pg.zeros(1)", cann.python)


def test_a_library_that_was_overwritten_under_the_process_is_not_called():
    compiled("libvalue.so", 1, "-shared")
    compiled("libnew.so", 2, "-shared")
    code = """
        import os, shutil
        pg.load("libvalue.so", "int value(void);")
        shutil.copyfile("libnew.so", "libvalue.so")
        try:
            pg.load("libvalue.so", "int value(void);")
        except pg.ToolkitError as error:
            print(error, flush=True)
        os._exit(0)  # The old library's destructors are gone.
    """
    assert "libvalue.so was overwritten" in run_python(code).stdout


def test_half_a_library_in_the_cache_is_built_again(runtime):
    write("host.cpp", 'extern "C" int value() { return 7; }')
    cut(build_library("host.cpp"))
    assert pg.load(build_library("host.cpp"), "int value(void);").value() == 7


def stored():
    pg.compile_source(SOURCE).kernel("put")(out := pg.zeros(1, "i4"), blocks=1)
    return out.numpy().item()


# Root may write any file, so a folder takes the file's place.
@pytest.mark.parametrize("name", ["lock", "kernels.so", "manifest.json", "source.asc"])
def test_a_file_in_the_cache_that_cannot_be_written_stops_no_compile(runtime, name):
    assert stored() == 7
    [library] = Path("cache").glob("*/kernels.so")
    library.unlink()
    path = (
        next(Path("cache").glob(f"*/{name}")) if name == "source.asc" else library.with_name(name)
    )
    path.unlink(missing_ok=True)
    (path / "in the way").mkdir(parents=True)
    with pytest.warns(RuntimeWarning, match="cannot be written .* PYACL_GATHER_CACHE"):
        assert stored() == 7


def test_a_full_disk_under_the_cache_stops_no_compile(runtime, monkeypatch, tmp_path):
    write("host.cpp", 'extern "C" int value() { return 7; }')
    full = f'*{tmp_path}/cache/*) echo "ld: {os.strerror(errno.ENOSPC)}" >&2; exit 1'
    compiler = shlex.join(find_compiler(is_c=False))
    write("compiler", f'#!/bin/sh\ncase "$*" in {full};; esac\nexec {compiler} "$@"\n')
    Path("compiler").chmod(0o755)
    monkeypatch.setenv("CXX", "./compiler")
    with pytest.warns(RuntimeWarning, match=os.strerror(errno.ENOSPC)):
        assert pg.load(build_library("host.cpp"), "int value(void);").value() == 7


def test_without_any_folder_to_write_the_error_names_the_remedy(runtime, monkeypatch, tmp_path):
    Path("cache").touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "cache"))
    with (
        pytest.warns(RuntimeWarning),
        pytest.raises(pg.ToolkitError, match="Set PYACL_GATHER_CACHE"),
    ):
        stored()
