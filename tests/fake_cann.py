"""Fake CANN installs: the vendor's layout and file names, over thin libraries.

Each library defines only its own functions, and forwards them to an emulator that it opens
privately. As with the real ones, none has a run path. They are compiled once per test run, and
`install` hands out copies that a test may damage.
"""

import atexit
import functools
import json
import os
import platform
import re
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from support import run

from pyacl_gather._toolkit.extension import BUILT_FILES

RELEASES = ("8.1", "9")
SOC = "Ascend910B3"
#: No chip has this size, so it can only have come from the install's platform_config.
UB_BYTES = 200 * 1024

INCLUDE = BUILT_FILES / "_emulator/include"
#: With ``-x c`` it serves for C too.
COMPILER = shlex.split(os.environ.get("CXX") or "c++")

_DRIVER = "libascend_hal.so"
_MATH_OPERATORS = tuple(f"aclnn_{name}.h" for name in ("abs", "add", "cast", "max_dim", "min_dim"))

_PRELUDE = """
#include <dlfcn.h>
#include <stdlib.h>

static inline void* emulated(const char* name) {
  setenv("PYACL_GATHER_RELEASE", RELEASE, 1);
  void* function = dlsym(dlopen(EMULATOR, RTLD_NOW | RTLD_LOCAL), name);
  if (!function) abort();
  return function;
}

int drvGetDevNum(unsigned* count);

static inline int has_device(void) {
  unsigned count = 0;
  return drvGetDevNum(&count) == 0 && count > 0;
}
"""
# What the runtime makes of a driver that returns success and fills in nothing.
_ASK_THE_DRIVER = {
    "aclrtGetDeviceCount": "if (!has_device()) return 0;",
    "aclrtGetSocName": "if (!has_device()) return NULL;",
}


class Function(NamedTuple):
    header: str
    returns: str
    name: str
    parameters: str
    is_9_only: bool


#: The headers that only C and C++ programs use.
UNBOUND_HEADERS = ("acl/acl_prof.h", "acl/acl_rt_compile.h", "acl/acl_rt_kernel.h")


@functools.cache
def declared_functions():
    """The vendor's functions in the shipped headers that the binding covers."""
    prototype = re.compile(r"^(\w[\w *]*) ([aA]cl\w+)\(([^;]*)\);( +/\* 9\.x \*/)?", re.MULTILINE)
    return [
        Function(str(header.relative_to(INCLUDE)), returns, name, parameters, bool(mark))
        for header in sorted(INCLUDE.glob("*/**/*.h"))
        if str(header.relative_to(INCLUDE)) not in UNBOUND_HEADERS
        for returns, name, parameters, mark in prototype.findall(header.read_text())
    ]


def emulator_library(release):
    return BUILT_FILES / "_emulator/lib" / release / "libpyacl_emulator.so"


@dataclass(frozen=True)
class FakeCann:
    release: str
    #: Stands for /usr/local/Ascend.
    prefix: Path

    @property
    def root(self):
        return self.prefix / ("ascend-toolkit/latest" if self.release == "8.1" else "cann")

    @property
    def lib64(self):
        return self.root / "lib64"

    @property
    def runtime(self):
        return self.lib64 / ("libascendcl.so" if self.release == "8.1" else "libacl_rt.so")

    @property
    def gather_library(self):
        return self.lib64 / ("libopapi.so" if self.release == "8.1" else "libopapi_nn.so")

    @property
    def driver(self):
        return self.prefix / "driver/lib64/driver" / _DRIVER

    @property
    def devlib(self):
        """Link-time stubs of the runtime, which returns 100039, and of the driver."""
        return self.root / "devlib"

    @property
    def platform_config(self):
        return self.root / f"{platform.machine()}-linux/data/platform_config"

    def environment(self, **changes):
        """What set_env.sh sets, as keywords for `support.run`."""
        folders = [self.lib64]
        if self.release != "8.1":
            folders += [self.driver.parent, self.devlib]
        return {
            "PYACL_GATHER_BACKEND": None,
            "PYACL_GATHER_SOC": SOC,
            "ASCEND_HOME_PATH": self.root,
            "ASCEND_TOOLKIT_HOME": self.root,
            "LD_LIBRARY_PATH": ":".join(map(str, folders)),
            **changes,
        }

    def build_runtime(self, **first):
        """Compile the runtime library. A function named here first runs the given C statements.

        None leaves the function out.
        """
        source = self._source(self.runtime.name, {**_ASK_THE_DRIVER, **first})
        lower = "libc_sec.so" if self.release == "8.1" else "libruntime.so"
        _compile(self.runtime, source, self.lib64 / lower, self.driver)

    def _build(self):
        versioned = "8.1.RC1" if self.release == "8.1" else "cann-9.1.0"
        (self.root.parent / versioned).mkdir(parents=True)
        self.root.symlink_to(versioned)
        self._build_libraries()
        self._build_stubs()

        shutil.copytree(INCLUDE, self.root / "include", ignore=shutil.ignore_patterns("pyacl_*"))
        if self.release == "8.1":
            elsewhere = self.root / "opp/built-in/op_impl/ai_core/tbe/op_api/include"
            elsewhere.mkdir(parents=True)
            shutil.move(self.root / "include/aclnnop", elsewhere)
        self.platform_config.mkdir(parents=True)
        (self.platform_config / f"{SOC}.ini").write_text(
            f"[version]\nSoC_version={SOC}\n\n[VectorCoreSpec]\nub_size=1024\n\n"
            f"[AICoreSpec]\nubblock_size=32\nub_size={UB_BYTES}\n\n[CPUCache]\nub_size=2048\n"
        )

    def _build_libraries(self):
        # Empty libraries stand for what the driver, the runtime and the operators depend on.
        driver_needs = self.prefix / "driver/lib64/common/libslog.so"
        runtime_needs, descriptors_need, operators_need = (
            self.lib64 / name for name in ("libc_sec.so", "libprofapi.so", "libmmpa.so")
        )
        for library in (driver_needs, runtime_needs, descriptors_need, operators_need):
            _compile(library, "")
        _compile(self.driver, "int drvGetDevNum(unsigned* n) { *n = 2; return 0; }", driver_needs)
        thin = {"libnnopbase.so": descriptors_need, self.gather_library.name: operators_need}
        if self.release != "8.1":
            _compile(self.lib64 / "libruntime.so", "", runtime_needs, self.driver)
            thin["libopapi_math.so"] = operators_need
        self.build_runtime()
        for name, needed in thin.items():
            _compile(self.lib64 / name, self._source(name, {}), needed)

    def _build_stubs(self):
        refusals = {
            each.name: "return 100039;" if each.returns == "aclError" else "return 0;"
            for each in declared_functions()
        }
        _compile(self.devlib / self.runtime.name, self._source(self.runtime.name, refusals))
        _compile(self.devlib / _DRIVER, "int drvGetDevNum(unsigned* n) { return 0; }")

    def _library_of(self, function):
        folder, _, name = function.header.partition("/")
        if folder == "aclnnop":
            is_math = self.release != "8.1" and name in _MATH_OPERATORS
            return "libopapi_math.so" if is_math else self.gather_library.name
        return "libnnopbase.so" if folder == "aclnn" else self.runtime.name

    def _source(self, library, first):
        emulator = json.dumps(str(emulator_library(self.release)), ensure_ascii=False)
        headers = dict.fromkeys(each.header for each in declared_functions())
        lines = [f'#define RELEASE "{self.release}"', f"#define EMULATOR {emulator}", _PRELUDE]
        lines += [f'#include "{header}"' for header in headers]
        for function in declared_functions():
            _, returns, name, parameters, is_9_only = function
            is_absent = first.get(name, "") is None or (is_9_only and self.release == "8.1")
            if is_absent or self._library_of(function) != library:
                continue
            arguments = "" if parameters == "void" else re.sub(r"[^,]*\b(\w+)", r"\1", parameters)
            lines.append(
                f"{returns} {name}({parameters}) {{ {first.get(name, '')} "
                f'return ((__typeof__(&{name}))emulated("{name}"))({arguments}); }}'
            )
        return "\n".join(lines)


def _compile(library, source, *needed):
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", suffix=".c") as file:
        print(source, file=file, flush=True)
        command = [*COMPILER, "-shared", "-fPIC", f"-I{INCLUDE}", f"-Wl,-soname,{library.name}"]
        inputs = ["-x", "c", file.name, "-x", "none", "-Wl,--no-as-needed", *needed]
        run([*command, *inputs, "-Wl,--as-needed", "-ldl", "-o", library])


@functools.cache
def _original(release):
    prefix = Path(tempfile.mkdtemp(prefix="fake-cann-"))
    atexit.register(shutil.rmtree, prefix)
    FakeCann(release, prefix)._build()
    return prefix


def install(release, prefix):
    """Put a working install of CANN "8.1" or "9", with a driver, under `prefix`."""
    shutil.copytree(_original(release), prefix, symlinks=True, dirs_exist_ok=True)
    return FakeCann(release, prefix)
