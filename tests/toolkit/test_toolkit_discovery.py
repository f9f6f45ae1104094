"""Which toolkit is chosen, and which of its files. Nothing is loaded here."""

import functools
import os
import shutil

import fake_cann
import pytest

import pyacl_gather as pg
from pyacl_gather._toolkit import discovery, find_install

each_release = pytest.mark.parametrize("release", fake_cann.RELEASES)


@pytest.fixture(autouse=True)
def machine_without_cann(monkeypatch, tmp_path):
    for name in ("PYACL_GATHER_BACKEND", "ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(discovery, "_SYSTEM_PREFIX", tmp_path / "system")


@pytest.fixture
def release():
    return "9"


@pytest.fixture
def cann(release, tmp_path):
    return fake_cann.install(release, tmp_path / "system")


def refusal(backend=None):
    with pytest.raises(pg.ToolkitError) as caught:
        find_install(backend)
    assert "PYACL_GATHER_BACKEND=emulator" in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("backend", [None, "auto"])
def test_no_cann_gives_the_emulator(backend):
    assert find_install(backend).is_emulator


def test_empty_variables_count_as_unset(monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_BACKEND", "")
    monkeypatch.setenv("ASCEND_HOME_PATH", "")
    assert find_install().is_emulator


def test_asking_for_an_absent_cann_lists_the_paths_tried(tmp_path):
    text = refusal("cann")
    for prefix in ("system", "home/Ascend"):
        assert f"{tmp_path / prefix}/cann\n" in text
        assert f"{tmp_path / prefix}/ascend-toolkit/latest\n" in text


@each_release
@pytest.mark.parametrize("prefix", ["system", "home/Ascend"])
def test_cann_is_found_in_its_usual_places(release, prefix, tmp_path):
    cann = fake_cann.install(release, tmp_path / prefix)
    found = find_install()
    assert (found.name, found.root, found.runtime) == ("cann", cann.root, cann.runtime)
    assert found.prerequisites[0] == cann.driver


@pytest.mark.parametrize("variable", ["ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"])
def test_a_variable_wins_over_the_usual_places(cann, variable, monkeypatch, tmp_path):
    named = fake_cann.install("8.1", tmp_path / "elsewhere")
    monkeypatch.setenv(variable, str(named.root))
    assert find_install().runtime == named.runtime


def test_ascend_home_path_wins_over_ascend_toolkit_home(cann, monkeypatch, tmp_path):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(cann.root))
    monkeypatch.setenv("ASCEND_TOOLKIT_HOME", str(tmp_path / "gone"))
    assert find_install().root == cann.root


def test_9_wins_over_8_1_in_one_prefix(cann):
    fake_cann.install("8.1", cann.prefix)
    assert find_install().root == cann.root


def test_a_users_own_cann_takes_the_systems_driver(tmp_path):
    cann = fake_cann.install("9", tmp_path / "home/Ascend")
    shutil.move(cann.prefix / "driver", tmp_path / "system/driver")
    assert find_install().prerequisites[0].is_relative_to(tmp_path / "system")


def test_the_emulator_can_be_chosen_beside_cann(cann, monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_BACKEND", "emulator")
    assert find_install().is_emulator


def test_the_argument_wins_over_the_environment(cann, monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_BACKEND", "emulator")
    assert find_install("cann").root == cann.root


def test_a_variable_that_leads_nowhere_is_not_passed_over(cann, monkeypatch, tmp_path):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path / "gone"))
    assert str(tmp_path / "gone/lib64/libascendcl.so") in refusal()


@each_release
def test_a_dangling_link_to_cann_is_not_passed_over(cann):
    shutil.rmtree(cann.root.resolve())
    assert str(cann.runtime) in refusal()


@pytest.fixture
def lock(monkeypatch):
    """Deny access to what is in a folder. Its mode would not stop root."""

    def guarded(folder, real, path, *args, **options):
        if str(path).startswith(f"{folder}/"):
            raise PermissionError(13, "Permission denied", str(path))
        return real(path, *args, **options)

    def deny(folder):
        for real in (os.stat, os.lstat):
            monkeypatch.setattr(os, real.__name__, functools.partial(guarded, folder, real))

    return deny


@pytest.mark.parametrize("folder", ["", "ascend-toolkit", "ascend-toolkit/latest"])
def test_cann_that_this_user_may_not_read_is_not_passed_over(folder, lock, tmp_path):
    cann = fake_cann.install("8.1", tmp_path / "system")
    lock(cann.prefix / folder)
    assert "Permission denied" in refusal()


def test_a_users_own_cann_wins_over_one_that_they_may_not_read(cann, lock, tmp_path):
    own = fake_cann.install("9", tmp_path / "home/Ascend")
    lock(cann.prefix)
    assert find_install().root == own.root


def test_a_home_that_may_not_be_read_is_no_sign_of_cann(lock, tmp_path):
    lock(tmp_path / "home")
    assert find_install().is_emulator


@each_release
def test_stubs_do_not_stand_in_for_the_runtime(cann):
    cann.runtime.unlink()
    assert "has no runtime library" in refusal()


@pytest.mark.parametrize("folder", ["devlib", "lib64/stub", "tools/simulator"])
def test_a_link_to_a_stub_is_refused(cann, folder):
    stub = cann.root / folder / "linux" / cann.runtime.name
    stub.parent.mkdir(parents=True)
    cann.runtime.rename(stub)
    cann.runtime.symlink_to(stub)
    assert f"{stub.resolve()} is a link-time stub" in refusal()


@pytest.mark.parametrize("folder", ["devlib", "stub"])
@pytest.mark.parametrize("through_link", [False, True])
def test_a_stub_folder_is_refused_as_the_root(cann, folder, through_link, monkeypatch, tmp_path):
    root = cann.root / folder
    shutil.copytree(cann.lib64, root / "lib64")
    (tmp_path / "link").symlink_to(root)
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path / "link" if through_link else root))
    assert "is a link-time stub" in refusal()


def test_links_to_stubs_do_not_count_as_operators(cann):
    for library in (cann.gather_library, cann.lib64 / "libnnopbase.so"):
        library.symlink_to(library.rename(cann.devlib / library.name))
    found = find_install()
    assert (found.descriptors, found.operators) == (None, (cann.lib64 / "libopapi_math.so",))


def test_folders_above_the_install_may_have_any_name(monkeypatch, tmp_path):
    cann = fake_cann.install("9", tmp_path / "simulator/stub")
    monkeypatch.setenv("ASCEND_HOME_PATH", str(cann.root))
    assert find_install().runtime == cann.runtime


def test_9_leaves_its_compatibility_libraries_alone(cann):
    (cann.lib64 / "libascendcl.so").touch()
    (cann.lib64 / "libopapi.so").touch()
    found = find_install()
    assert found.runtime.name == "libacl_rt.so"
    assert [path.name for path in found.operators] == ["libopapi_nn.so", "libopapi_math.so"]


@pytest.mark.parametrize("value", ["npu", "CANN", " cann"])
def test_a_bad_backend_variable_lists_the_choices(value, monkeypatch):
    monkeypatch.setenv("PYACL_GATHER_BACKEND", value)
    with pytest.raises(pg.ToolkitError, match=f"is '{value}'; set it to auto, cann or emulator"):
        find_install()


@pytest.mark.parametrize("value", ["npu", "", 0, ["cann"]])
def test_a_bad_backend_argument_lists_the_choices(value):
    with pytest.raises(pg.InvalidArgumentError, match="pass 'auto', 'cann' or 'emulator'"):
        pg.init(value)
