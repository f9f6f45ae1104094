"""Runs Python with these arguments, and PYACL_GATHER_BACKEND=cann on a fake CANN and bisheng."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from fake_bisheng import A5, Cann
from support import environment

# Like a device, it is silent about stray accesses, so a test that counts on the fault fails.
SILENT = """
    aclError status = ((aclError(*)(aclrtStream))emulated("aclrtSynchronizeStream"))(stream);
    return status == 507013 || status == 507035 ? 0 : status;
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (cann := Cann(Path(folder))).add_operator_build()
        install = cann.install
        install.build_runtime(aclrtSynchronizeStream=SILENT)
        variables = install.environment(PYACL_GATHER_BACKEND="cann", PYACL_GATHER_SOC=A5)
        variables["PYACL_GATHER_REQUIRE_SHARED"] = os.environ.get("PYACL_GATHER_REQUIRE_SHARED")
        command = [sys.executable, *sys.argv[1:]]
        sys.exit(subprocess.call(command, env=environment(**variables)))
