"""``pyacl-gather gather``, run in this process."""

import io
import os
import pickle
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from numpy.lib import format as npy
from support import assert_same_bits, random_bits, run_cli

from pyacl_gather.cli import main

X = np.arange(1, 49, dtype=np.float16).reshape(3, 16)
INDEX = np.array([[2, 0], [1, 1], [0, 1]], np.int32)
GATHERED = np.take_along_axis(X, INDEX, 1)


@pytest.fixture
def command(runtime, tmp_path, monkeypatch, capsys):
    """Runs in a folder that has both arrays in both formats, and returns what was printed."""
    monkeypatch.chdir(tmp_path)
    for name, array in {"x": X, "index": INDEX}.items():
        np.save(name, array)
        array.tofile(f"{name}.bin")

    def run(line, status=0):
        assert main(["gather", *(line.split() if isinstance(line, str) else line)]) == status
        out, error = capsys.readouterr()
        if status == 2:
            assert (out, error.count("\n")) == ("", 1)
            return error
        assert error == ""
        return out

    return run


OPERATIONS = {
    "--dim 1": GATHERED,
    "--op gather --dim -1 --batch-dims 0": GATHERED,
    "": np.take_along_axis(X[:, :2], INDEX, 0),
    "--op take": X.take(INDEX),
    "--op aclnnTake": X.take(INDEX),
    "--op reg_gather": X.take(INDEX),
    "--op take --dim 1": X[:, INDEX],
    "--op aclnnGatherV2": X[INDEX],
    "--op embedding": X[INDEX],
    "--op gather_rows --dim 0": X[INDEX],
    "--op gather_v2 --dim 1": X[:, INDEX],
    "--op gather_v2 --dim 1 --batch-dims 1": GATHERED,
    "--op aclnnGatherV3 --dim 1 --batch-dims -1": GATHERED,
    "--op gather_nd": X[INDEX[:, 0], INDEX[:, 1]],
}
NEEDS = {
    "--op reg_gather": [pytest.mark.dav_3510],
    "--op aclnnGatherV3 --dim 1 --batch-dims -1": [pytest.mark.dav_3510, pytest.mark.release_9],
}


@pytest.mark.parametrize("options", [pytest.param(o, marks=NEEDS.get(o, ())) for o in OPERATIONS])
def test_each_operation_writes_its_result(command, options):
    command(f"x.npy index.npy -o y.npy {options}")
    assert_same_bits(np.load("y.npy"), OPERATIONS[options])


@pytest.mark.dav_3510
def test_operations_with_an_index_of_their_own(command):
    np.save("rows", np.array([2, -3]))
    command("x.npy rows.npy --op index_select -o y.npy")
    assert_same_bits(np.load("y.npy"), X[[2, 0]])
    np.save("offsets", np.array([64, 0], np.uint32))
    command("x.npy offsets.npy --op reg_gather_datablock -o y.npy")
    assert_same_bits(np.load("y.npy"), X[[2, 0]].ravel())


def test_with_nowhere_to_go_the_result_is_printed(command):
    assert command("x.npy index.npy --dim 1") == f"float16 of shape (3, 2)\n{GATHERED}\n"


@pytest.mark.parametrize(
    "form",
    [
        *(
            f"{name}:3x16"
            for name in ("half", "fp16", "FLOAT16", "f16", "ACL_FLOAT16", "DT_FLOAT16")
        ),
        *(f"float16:{shape}" for shape in ("3,16", "3X16", "(3, 16)", "[3,16]", "3,16,")),
    ],
)
def test_raw_files_take_the_usual_spellings(command, form):
    command([f"x.bin:{form}", "index.bin:int32_t:3x2", "--dim", "1", "-o", "y"])
    assert Path("y").read_bytes() == GATHERED.tobytes()


def test_bfloat16_goes_through_both_formats(command):
    x = random_bits((3, 16), ml_dtypes.bfloat16)
    x.tofile("x.bin")
    np.save("x", x)
    command("x.bin:bf16:3x16 index.npy --dim 1 -o y.npy")
    assert np.load("y.npy").tobytes() == np.take_along_axis(x, INDEX, 1).tobytes()
    assert command("x.npy index.npy --dim 1 --golden y.npy") == "test pass!\n"


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_any_order_and_version_of_npy_is_read(command, version):
    for name, array in {"a:b:c.NPY": X, "picks": INDEX, "golden": GATHERED}.items():
        with Path(name).open("wb") as file:
            npy.write_array(file, np.asfortranarray(array, array.dtype.newbyteorder()), version)
    assert command("a:b:c.NPY picks --dim 1 --golden golden") == "test pass!\n"


def test_0_d_and_empty_files(command):
    np.int32(-1).tofile("last")
    Path("none").touch()
    command("x.npy last:int:() --op take -o y.npy")
    assert_same_bits(np.load("y.npy"), np.float16(48))
    assert command("x.npy last:int: --op take --golden y.npy") == "test pass!\n"
    assert command("x.npy none:i64:0x3 --golden none") == "test pass!\n"


def test_nan_equals_nan_and_nothing_else(command):
    np.save("x", np.array([np.nan, 1, np.nan, 0], "f4"))
    np.save("index", np.arange(4))
    np.array([-np.nan, 1, np.nan, -0.0], "f4").tofile("golden.bin")
    assert command("x.npy index.npy --golden golden.bin") == "test pass!\n"
    np.array([np.nan, np.nan, 0.1, 0], "f4").tofile("golden.bin")
    assert command("x.npy index.npy --golden golden.bin:f32:4", 1).splitlines() == [
        "test failed: 2 of 4 elements mismatch",
        "[1]: expected nan, actual 1.0",
        "[2]: expected 0.1, actual nan",
    ]


def test_only_the_first_100_mismatches_are_listed(command):
    np.save("index", np.zeros((50, 3), int))
    np.save("golden", np.zeros((50, 3), "f2"))
    lines = command("x.npy index.npy --golden golden.npy", 1).splitlines()
    assert lines[0] == "test failed: 150 of 150 elements mismatch; the first 100 follow"
    assert (len(lines), lines[-1]) == (101, "[33, 0]: expected 0.0, actual 1.0")


def test_a_mismatch_writes_a_new_output_but_replaces_none(command):
    command("x.npy index.npy -o golden")
    before = Path("golden").read_bytes()
    assert "left as it was" in command("x.npy index.npy --dim 1 --golden golden -o golden", 1)
    command("x.npy index.npy --dim 1 --golden golden -o y", 1)
    assert (Path("golden").read_bytes(), Path("y").read_bytes()) == (before, GATHERED.tobytes())


def header(shape, descr="<f4"):
    file = io.BytesIO()
    npy.write_array_header_1_0(file, {"descr": descr, "fortran_order": False, "shape": shape})
    return file.getvalue()


class Trap:
    def __reduce__(self):
        return os.mkdir, ("sprung",)


BAD_FILES = {
    "only 8 bytes follow": header((2**40, 2**40)) + bytes(8),
    "pickled objects": header((1,), "|O") + pickle.dumps(Trap()),
    "is not a .npy file": pickle.dumps(Trap()),
    "add the dtype and shape": b"",
    "a device cannot hold": header((1,), "<U1") + bytes(4),
    "has a damaged .npy header": header((-1,)) + bytes(4),
    "a damaged .npy header": header((1,))[:40],
    "damaged .npy header": header((1,)).replace(b"}", b"("),
    "cannot be read as": header((0, 10**30)),
}


@pytest.mark.parametrize("reason", BAD_FILES)
def test_a_bad_file_is_refused(command, reason):
    Path("bad.npy").write_bytes(BAD_FILES[reason])
    assert reason in command("bad.npy index.npy", 2)
    assert not Path("sprung").exists()


MISTAKES = {
    "x.bin:half:3x15 index.npy": "x.bin has 96 bytes, but float16 of shape (3, 15) takes 90 bytes",
    "x.npy index.npy --golden x.bin": "has 96 bytes, but float16 of shape (3, 2) takes 12 bytes",
    "x.npy index.npy --golden x.npy": "holds float16 of shape (3, 16), but the result is",
    "x.npy:half:3x16 index.npy": "give its name alone",
    "x.bin index.npy": "as in x.bin:float16:1x1024",
    "x.bin:half index.npy": "PATH:DTYPE:SHAPE",
    "x.bin:real:48 index.npy": "unknown dtype 'real'",
    "x.bin:half:3x-16 index.npy": "the shape '3x-16'",
    "absent.npy index.npy": "No such file",
    "pipe index.npy": "not a regular file",
    "x.npy x.npy": "must hold integers",
    "x.npy index.npy --dim 2": "dim is 2",
    "x.npy x.bin:i16:3x16": "but axis 0 has size 3",
    "x.npy index.npy --op gather_row": "did you mean gather_rows?",
    "x.npy index.npy --op gather_rows --dim 1": "gather_rows has no such option",
    "x.npy index.npy --op aclnnTake --dim 0": "aclnnTake has no such option",
    "x.npy index.npy --batch-dims 1": "aclnnGatherV3, gather_v2",
    "x.npy index.npy -o y:f32:3x2": "but the result is float16",
    "x.npy index.npy -o loop": "symbolic links",
    "x.npy index.npy -o absent/y": "there is no folder",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_gives_one_line_and_leaves_the_output_intact(command, line):
    os.mkfifo("pipe")
    Path("loop").symlink_to("loop")
    Path("y").write_text("earlier")
    before = sorted(Path().iterdir())
    assert MISTAKES[line] in command(f"-o y {line}", 2)
    assert (Path("y").read_text(), sorted(Path().iterdir())) == ("earlier", before)


def test_a_write_that_fails_leaves_the_output_intact(command, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    Path("y").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    assert "No space left" in command("x.npy index.npy -o y", 2)
    assert Path("y").read_text() == "earlier"


@pytest.mark.parametrize("soc", ["Ascend910B1"])
def test_a_kernel_that_the_chip_lacks_is_a_mistake(command):
    assert "runs on dav-3510" in command("x.npy index.npy --op reg_gather", 2)


def test_the_help_has_an_example():
    assert "example:\n  pyacl-gather gather x.bin:float16" in run_cli("gather", "--help").stdout
