"""``pyacl-gather profile``, on programs that know nothing of it."""

import re

import pytest
from profile_support import SLOW
from support import ROOT, run_cli

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

PYTHON = """
import os, sys, pyacl_gather as pg
pg.kernels.gather_rows(pg.zeros((4, 8)), [1]).numpy()
print(sys.argv[1:], flush=True)
ENDING
"""
CPP = f"""
#include "acl/acl.h"
#include "{SLOW / "vector.asc"}"
int main() {{
  aclInit(nullptr), aclrtSetDevice(0);
  fill_ub<<<1, nullptr, nullptr>>>(8192);
  return aclrtSynchronizeDevice() || aclrtResetDevice(0) || aclFinalize();
}}
"""


@pytest.mark.parametrize(
    ("ending", "status"), [("sys.exit(7)", 7), ("os.kill(os.getpid(), 9)", 137)]
)
def test_a_python_program_keeps_its_arguments_output_and_status(tmp_path, ending, status):
    (tmp_path / "p.py").write_text(PYTHON.replace("ENDING", ending))
    arguments = ("-o", "p.json", "--plot", "p.png", "p.py", "-o", "a b")
    result = run_cli("profile", *arguments, cwd=tmp_path, status=status)
    assert result.stdout == "['-o', 'a b']\n"
    assert result.stderr == f"{pg.Profile.load(tmp_path / 'p.json')}\n"
    assert "1 launch on emulator" in result.stderr
    assert (tmp_path / "p.png").stat().st_size


def test_a_cpp_program(tmp_path):
    (tmp_path / "main.asc").write_text(CPP)
    run_cli("cc", "main.asc", "-o", "main", cwd=tmp_path)
    result = run_cli("profile", "main", cwd=tmp_path)
    assert re.search(r"fill_ub, vector.asc:\d+: scalar loop over UB", result.stderr)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "words"),
    [
        ("operator_project.py", "estimates come from"),
        ("tiling_pipeline.py", "nothing of the AI CPU"),
    ],
)
def test_projects_and_pipelines(example, words):
    report = run_cli("profile", ROOT / "examples" / example).stderr
    assert words in report
    assert re.search(r"[\d.]+ \([\d.]+ to [\d.]+\)", report)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "required: PROGRAM (see"),
        (("absent.py",), "PROGRAM is 'absent.py', but there is no such file"),
        (("./absent",), "PROGRAM is './absent', which cannot be run"),
        (("--plot", "p.gif", "absent.py"), "end it in .png"),
    ],
)
def test_a_mistake_is_named(tmp_path, arguments, words):
    assert words in run_cli("profile", *arguments, cwd=tmp_path, status=2).stderr
