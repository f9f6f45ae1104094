"""Which library and header an operator comes from, and what is said if there is none."""

import gc
import shutil
import weakref

import fake_cann
import pytest
from custom_packages import build_refusing, library_of, write_header
from support import run_cli, run_python

import pyacl_gather as pg
from pyacl_gather.aclnn import MissingHeaderError, MissingLibraryError, MissingSymbolError
from pyacl_gather.cli import main

WHO = {"aclnnWho": "int64_t n"}
GATHER = "const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    build_refusing(folder / "a", 1, WHO)
    build_refusing(folder / "b", 2, {**WHO, "aclnnGather": GATHER})
    return folder


@pytest.fixture
def vendors(originals, tmp_path):
    return shutil.copytree(originals, tmp_path / "opp/vendors")


@pytest.fixture
def use(vendors, monkeypatch, runtime):
    def set_path(*names):
        monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", ":".join(str(vendors / n) for n in names))

    return set_path


def who(*arguments):
    with pytest.raises(pg.AclError, match="aclnnWhoGetWorkspaceSize failed") as caught:
        pg.aclnn.call("aclnnWho", *arguments or [0])
    return caught.value.code


def test_the_path_is_read_at_each_lookup_and_its_first_hit_wins(use):
    with pytest.raises(MissingHeaderError):
        pg.aclnn.call("aclnnWho", 0)
    use("absent", "a", "b")
    assert who() == 1
    use("b", "a")
    assert who() == 2


def test_vendors_come_after_the_path_in_their_order_of_priority(use, vendors, monkeypatch):
    (vendors / "config.ini").write_text("# load_priority=a\nload_priority=gone, b,a\r\n")
    monkeypatch.setenv("ASCEND_OPP_PATH", str(vendors.parent))
    assert who() == 2
    use("a")
    assert who() == 1


def test_a_package_comes_before_the_toolkit(use, vendors):
    shutil.rmtree(vendors / "b/op_api/include")
    use("b")
    with pytest.raises(pg.AclError, match="aclnnGatherGetWorkspaceSize failed with 2"):
        pg.gather([1], 0, [0])
    use("a")
    assert pg.gather([4, 5], 0, [1]).tolist() == [5]


def test_passing_over_a_package_does_not_keep_the_callers_arrays(use):
    def caller():
        x = pg.asarray([4, 5])
        pg.gather(x, 0, x[:0])
        return weakref.ref(x)

    use("absent", "a")
    gc.disable()
    try:
        assert caller()() is None
    finally:
        gc.enable()


def test_a_package_takes_over_a_call_that_has_been_repeated(use):
    x, index = pg.asarray([4, 5]), pg.asarray([1])
    assert [pg.gather(x, 0, index).numpy().item() for _ in range(3)] == [5] * 3
    use("b")
    with pytest.raises(pg.AclError, match="aclnnGatherGetWorkspaceSize failed with 2"):
        pg.gather(x, 0, index)


def test_a_replacement_is_not_trusted_with_strides_or_other_parameters(use, vendors):
    use("b")
    with pytest.raises(pg.InvalidArgumentError, match="self is not contiguous"):
        pg.gather(pg.zeros(4)[::2], 0, [0])
    write_header(vendors / "b", {"aclnnGather": "int n"})
    use("a", "b")
    with pytest.raises(pg.UnsupportedError, match="replaces aclnnGather"):
        pg.gather([1], 0, [0])
    with pytest.raises(pg.AclError, match="failed with 2"):
        pg.aclnn.call("aclnnGather", 0)


def test_a_package_that_only_links_the_toolkit_hides_no_later_one(use, vendors):
    build_refusing(vendors / "linked", 3, WHO, "-Wl,--no-as-needed", pg.backend().library)
    use("linked", "b")
    with pytest.raises(pg.AclError, match="failed with 2"):
        pg.gather([1], 0, [0])


def test_the_prototype_comes_from_the_package_that_has_the_function(use, vendors):
    write_header(vendors / "bare", {"aclnnWho": "bool a, bool b"})
    use("bare", "b")
    assert who(7) == 2


def test_a_missing_header_is_not_made_up_for_by_another_package(use, vendors):
    shutil.rmtree(vendors / "a/op_api/include")
    use("a", "b")
    with pytest.raises(MissingHeaderError, match=r"no header under .*/a/op_api/include declares"):
        pg.aclnn.plan("aclnnWho", 0)


def test_a_missing_library_is_named_and_found_once_it_is_there(use, vendors):
    use("a")
    library = library_of(vendors / "a")
    aside = library.rename(vendors / "aside")
    with pytest.raises(MissingLibraryError, match=r"a/op_api/lib/libcust_opapi.so does not exist"):
        pg.aclnn.call("aclnnWho", 0)
    library.write_text("not a library, " * 10)
    with pytest.raises(MissingLibraryError, match="invalid ELF header"):
        pg.aclnn.call("aclnnWho", 0)
    aside.replace(library)
    assert who() == 1


@pytest.mark.emulator
def test_a_library_that_needs_more_than_the_emulator_has_does_not_load(use, vendors):
    build_refusing(vendors / "c", "VendorInternal()", WHO, prelude="int VendorInternal();")
    use("c")
    with pytest.raises(MissingLibraryError, match="undefined symbol: VendorInternal"):
        pg.aclnn.call("aclnnWho", 0)


def test_a_missing_symbol_is_named(use, vendors):
    write_header(vendors / "a", {"aclnnLost": "int n"}, "lost.h")
    use("b", "a")
    with pytest.raises(MissingSymbolError, match=r"aclnnLostGetWorkspaceSize is missing: .*/a/"):
        pg.aclnn.call("aclnnLost", 0)


def test_a_library_that_was_replaced_is_not_called_with_its_new_headers(use, vendors):
    use("a")
    assert who() == 1
    library_of(vendors / "b").replace(library_of(vendors / "a"))
    use("a", "a")
    with pytest.raises(pg.ToolkitError, match="has changed since this process loaded it"):
        pg.aclnn.call("aclnnWho", 0)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("aclnnGathr", "aclnnGather"),
        ("index_select", "aclnnIndexSelect"),
        ("aclnnTakeGetWorkspaceSize", "aclnnTake"),
        ("aclnnwho", "aclnnWho"),
        ("aclnnAdd\0", "aclnnAdd"),
    ],
)
def test_a_misspelt_name_gets_suggestions(use, name, meant):
    use("a")
    for enter in (pg.aclnn.prototype, pg.aclnn.call):
        with pytest.raises(MissingHeaderError, match=rf"Did you mean {meant}\b"):
            enter(name)


@pytest.mark.parametrize("name", [None, b"aclnnAdd", []])
def test_a_name_must_be_text(runtime, name):
    for enter in (pg.aclnn.prototype, pg.aclnn.call):
        with pytest.raises(TypeError, match="pass one such as 'aclnnGather'"):
            enter(name)


@pytest.mark.parametrize("release", fake_cann.RELEASES)
def test_cann_finds_operators_in_either_layout(release, vendors, tmp_path):
    cann = fake_cann.install(release, tmp_path / "Ascend")
    folder = next(cann.root.rglob("aclnnop"))
    (folder / "aclnn_take.h").unlink()
    names = {"aclnnLost": "int n", "aclnnWho": "int64_t n"}
    write_header(tmp_path, names).rename(folder / "aclnn_unrelated.h")
    # The deprecated library beside the newer ones, or on 8.1 one of the older set.
    older = "libaclnn_math.so" if release == "8.1" else "libopapi.so"
    shutil.copy(library_of(vendors / "b"), cann.lib64 / older)
    code = f"""
        import os
        def failure(*arguments):
            try:
                pg.aclnn.call(*arguments)
            except pg.AclError as error:
                return type(error).__name__, error.code
        x, out = pg.asarray([4, 5, 6]), pg.empty(1, "i8")
        for call in [("aclnnTake", x, pg.asarray([2])), ("aclnnGather", x, 0, pg.asarray([1]))]:
            pg.aclnn.call(*call, out)
            assert out.numpy().item() == 4 + call[-1].numpy().item()
        wide, where = pg.empty(3, "i8"), pg.empty(1, "i8")
        pg.aclnn.call("aclnnCast", pg.asarray(np.int8([5, 7, -3])), np.int64, wide)
        for name, expected in [("aclnnMaxDim", (7, 1)), ("aclnnMinDim", (-3, 2))]:
            pg.aclnn.call(name, wide, 0, True, out, where)
            assert (out.numpy().item(), where.numpy().item()) == expected
        assert pg.aclnn.prototype("aclnnGather").header.startswith({str(folder)!r})
        assert failure("aclnnLost", 0)[0] == "MissingSymbolError"
        assert failure("aclnnNever", 0)[0] == "MissingHeaderError"
        assert failure("aclnnWho", 0)[1] == 2
        os.environ["ASCEND_CUSTOM_OPP_PATH"] = {str(vendors / "a")!r}
        assert failure("aclnnWho", 0)[1] == 1
    """
    run_python(code, **cann.environment())


def test_ops_lists_signatures_without_loading_the_toolkit(vendors, tmp_path):
    cann = fake_cann.install("8.1", tmp_path / "Ascend")
    cann.runtime.write_text("not a library")
    listed = run_cli("ops", **cann.environment(ASCEND_CUSTOM_OPP_PATH=vendors / "a")).stdout
    assert {f"aclnnGather({GATHER})", "aclnnWho(int64_t n)"} < set(listed.splitlines())


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("XSELECT", ["aclnnIndexSelect"]),
        ("*gatherv[23]", ["aclnnGatherV2", "aclnnGatherV3"]),
        ("arg", ["aclnnArgMax", "aclnnArgMin", "aclnnArgsort"]),
        ("cast", ["aclnnCast"]),
    ],
)
def test_ops_takes_part_of_a_name_or_a_glob(pattern, names, capsys):
    assert main(["ops", pattern]) == 0
    assert [line.partition("(")[0] for line in capsys.readouterr().out.splitlines()] == names


def test_ops_says_in_one_line_that_nothing_matches():
    [line] = run_cli("ops", "embeding", status=2).stderr.splitlines()
    assert "Did you mean aclnnEmbedding" in line
