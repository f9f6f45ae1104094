"""Compile one .asc or .aicpu file. Options after ``--`` go to the compiler, which is $CXX."""

import argparse
import importlib
import os
import shlex
import sys
from pathlib import Path


def main(arguments: list[str]) -> int:
    """Return the exit status."""
    # Run as a folder, this file is in no package. The one around it needs the built extension.
    folder = Path(__file__).resolve().parent
    sys.path.append(str(folder.parent))
    package = importlib.import_module(folder.name)

    parser = argparse.ArgumentParser(folder.name, description=__doc__)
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
            compiler=shlex.split(os.environ.get("CXX") or "c++"),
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
