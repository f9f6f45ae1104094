"""``pyacl-gather build-op``, and the programs that use its packages."""

import shutil

import pytest
from support import ROOT, run, run_cli, run_python

pytestmark = pytest.mark.emulator

EXAMPLE = ROOT / "examples/linearize_cache_indices_from_row_idx"
NAME = "aclnnLinearizeCacheIndicesFromRowIdx"
CALL = f"""
    for dtype in (np.int32, np.int64):
        tables, rows, out = (pg.asarray(v, dtype) for v in ([1, 0, 1], [7, 8, -1], [0, 0, 0]))
        pg.aclnn.call("{NAME}", pg.asarray([0, 100, 200]), tables, rows, out)
        print(out.numpy().tolist())
"""
PROGRAM = f"""
#include <cstdio>
#include "acl/acl.h"
#include "aclnn_linearize_cache_indices_from_row_idx.h"

int main() {{
  aclInit(nullptr), aclrtSetDevice(0);
  int64_t values[4][3] = {{{{0, 100, 200}}, {{1, 0, 1}}, {{7, 8, -1}}}}, length = 3, stride = 1;
  void* data[4];
  aclTensor* t[4];
  for (int i = 0; i < 4; ++i) {{
    aclrtMalloc(&data[i], 24, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(data[i], 24, values[i], 24, ACL_MEMCPY_HOST_TO_DEVICE);
    t[i] = aclCreateTensor(&length, 1, ACL_INT64, &stride, 0, ACL_FORMAT_ND, &length, 1, data[i]);
  }}
  uint64_t size;
  aclOpExecutor* executor;
  if ({NAME}GetWorkspaceSize(t[0], t[1], t[2], t[3], &size, &executor)) return 1;
  if ({NAME}(nullptr, size, executor, nullptr) || aclrtSynchronizeDevice()) return 2;
  aclrtMemcpy(values[3], 24, data[3], 24, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%ld %ld %ld", values[3][0], values[3][1], values[3][2]);
}}
"""


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """One that was built twice and then moved, and whose project and cache are gone."""
    folder = tmp_path_factory.mktemp("package")
    project, built = shutil.copytree(EXAMPLE, folder / "project"), folder / "built"
    cache = {"PYACL_GATHER_CACHE": folder / "cache"}
    run_cli("build-op", project, "-o", built, "--soc", "910b", **cache)
    (built / "notes.txt").write_text("mine")
    printed = run_cli("build-op", project, "-o", built, **cache).stdout
    assert f"{NAME} for ascend910_93, ascend910b, ascend950" in printed
    assert (built / "notes.txt").read_text() == "mine"
    shutil.rmtree(project), shutil.rmtree(folder / "cache")
    return built.rename(folder / "moved")


@pytest.mark.parametrize("soc", ["Ascend910B1", "Ascend910_9391", "Ascend950PR_9579"])
def test_python_needs_only_the_package(package, soc):
    variables = {"ASCEND_CUSTOM_OPP_PATH": package, "PYACL_GATHER_SOC": soc, "CXX": "/bin/false"}
    assert run_python(CALL, **variables).stdout == "[107, 8, 200]\n" * 2


def test_a_cpp_program_links_the_package(package, tmp_path):
    (tmp_path / "main.cpp").write_text(PROGRAM)
    options = [f"-I{package}/op_api/include", f"-L{package}/op_api/lib", "-lcust_opapi"]
    run_cli("cc", "main.cpp", *options, "-o", "main", cwd=tmp_path)
    script = '. "$0/bin/set_env.bash" && ./main'
    assert run(["bash", "-c", script, package], cwd=tmp_path).stdout == "107 8 200"


def test_mistakes_are_named_and_destroy_nothing(tmp_path):
    (tmp_path / "op_api").mkdir()
    for arguments, text in [
        ((EXAMPLE, "-o", tmp_path), "has op_api, but is no operator package"),
        ((tmp_path / "none", "-o", tmp_path / "new"), "which is missing"),
        ((EXAMPLE, "-o", tmp_path / "new", "--soc", "310p"), "--soc is '310p'"),
    ]:
        assert text in run_cli("build-op", *arguments, status=2).stderr
    assert [each.name for each in tmp_path.iterdir()] == ["op_api"]
