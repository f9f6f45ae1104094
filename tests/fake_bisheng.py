"""A fake CANN install with a bisheng that records its commands."""

import json
import platform
import re
import sys
from pathlib import Path

import fake_cann
from support import run_python

from pyacl_gather._toolchain.emulator_home import CMAKE_FOLDER, make_home
from pyacl_gather._toolkit import find_install

# It builds for the emulator that lies under the fake install. Told to PRETEND, it only records.
BISHENG = """
import json, os, subprocess, sys
arguments = sys.argv[1:]
texts = [open(each).read() for each in arguments if each.endswith((".asc", ".aicpu"))]
with open(sys.argv[0] + ".log", "a") as log:
    print(json.dumps([arguments, texts]), file=log)
if os.environ.get("PRETEND"):
    sys.exit(open(arguments[arguments.index("-o") + 1], "w").close())
arguments = [each for each in arguments if each not in ("-x", "aicpu")]
os.environ["PYACL_GATHER_BACKEND"] = "emulator"
sys.exit(subprocess.call([sys.executable, "-m", "pyacl_gather", "cc", *arguments]))
"""
A2, A5 = "Ascend910B3", "Ascend950PR_9579"


class Cann:
    def __init__(self, folder, release="9"):
        self.folder = folder
        self.install = fake_cann.install(release, folder / "Ascend")
        self.bisheng = self.install.root / f"{platform.machine()}-linux/ccec_compiler/bin/bisheng"
        self.bisheng.parent.mkdir(parents=True)
        self.bisheng.write_text(f"#!{sys.executable}{BISHENG}")
        self.bisheng.chmod(0o755)

    def add_operator_build(self):
        """The emulator's npu_op_ functions stand in for CANN's. Each project is recorded."""
        home = make_home(find_install("emulator"), self.folder)
        config = self.install.root / CMAKE_FOLDER / "asc-config.cmake"
        config.parent.mkdir(parents=True)
        config.write_text(
            f'include("{home / CMAKE_FOLDER}/ASCConfig.cmake")\n'
            'file(READ "${CMAKE_SOURCE_DIR}/CMakeLists.txt" text)\n'
            f'file(APPEND "{self.folder}/projects.log" "${{text}}")\n'
        )

    def python(self, code, soc=A5, **variables):
        variables = self.install.environment(PYACL_GATHER_SOC=soc, **variables)
        return run_python(code, cwd=self.folder, **variables)

    def calls(self):
        return [json.loads(line) for line in Path(f"{self.bisheng}.log").read_text().splitlines()]

    def commands(self):
        """Without the folders that differ from run to run."""
        lines = [" ".join(arguments) for arguments, _ in self.calls()]
        lines = [line.replace(str(self.install.root), "$A") for line in lines]
        lines = [line.replace(str(self.folder), ".") for line in lines]
        return [re.sub(r"(?<!\S)/\S*/", "", line) for line in lines]
