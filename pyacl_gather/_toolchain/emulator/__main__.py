"""Compile one .asc or .aicpu file. Options after ``--`` go to the compiler, which is $CXX.

With ``--cmake`` as the first argument, the others are those of `driver`. With ``--index``, they
are the folders that `header_index.write_index` takes.
"""

import argparse
import importlib
import os
import shlex
import sys
from pathlib import Path
from types import ModuleType


def _import(name: str) -> ModuleType:
    """Import a module of ours without running the package's __init__, which needs the extension."""
    package = sys.modules.setdefault("pyacl_gather", ModuleType("pyacl_gather"))
    package.__path__ = [str(Path(__file__).resolve().parents[2])]
    return importlib.import_module(f"pyacl_gather.{name}")


def main(arguments: list[str]) -> int:
    """Return the exit status."""
    if arguments[:1] == ["--cmake"]:
        return int(_import("_toolchain.emulator.driver").main(arguments[1:]))
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    if arguments[:1] == ["--index"]:
        _import("_toolchain.emulator.header_index").write_index(compiler, *map(Path, arguments[1:]))
        return 0
    package = _import("_toolchain.emulator")

    parser = argparse.ArgumentParser(Path(__file__).parent.name, description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("-o", dest="output", type=Path, required=True)
    parser.add_argument("--include", type=Path, required=True, help="the emulator's headers")
    parser.add_argument("--npu-arch", default="dav-3510")
    parser.add_argument("--enable-simt", action="store_true")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parsed = parser.parse_args(arguments[:split])
    try:
        package.compile_object(
            parsed.source,
            parsed.output,
            compiler=compiler,
            include_dir=parsed.include,
            arch=parsed.npu_arch,
            enable_simt=parsed.enable_simt,
            options=arguments[split + 1 :],
        )
    except package.BuildError as error:
        print(error, file=sys.stderr)
        return 1
    if not package.is_instrumented(parsed.output):  # Nobody could check a shipped kernel.
        parsed.output.unlink()
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
