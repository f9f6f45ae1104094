"""The ``pyacl-gather`` command. Each subcommand is a module with `SUMMARY` and `run`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from .. import __version__
from ..errors import AclError, InvalidArgumentError, SettingError, ToolkitError
from . import bench, build_op, cc, demo, env, gather, info, lint, ops, profile, selftest
from .parsing import CommandParser

_COMMANDS = {
    "demo": demo,
    "info": info,
    "gather": gather,
    "ops": ops,
    "bench": bench,
    "profile": profile,
    "selftest": selftest,
    "cc": cc,
    "build-op": build_op,
    "lint": lint,
    "env": env,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 for success, 1 for a failure and 2 for a user's mistake."""
    listed = "".join(f"\n  {name:10}{module.SUMMARY}" for name, module in _COMMANDS.items())
    summary = f"Drive a Huawei Ascend NPU, or its emulator.\n\ncommands:{listed}"
    parser = CommandParser("", summary, "pyacl-gather demo")
    parser.add_argument("--version", action="version", version=f"pyacl-gather {__version__}")
    parser.add_argument("command", choices=_COMMANDS, metavar="COMMAND", help="see above")
    arguments = list(sys.argv[1:] if argv is None else argv)
    command = parser.parse_args(arguments[:1]).command
    try:
        status = int(_COMMANDS[command].run(arguments[1:]))
        print(end="", flush=True)
        return status
    except BrokenPipeError:  # A reader such as `head` has seen enough.
        # Else the interpreter's last flush would fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (AclError, ToolkitError, OSError) as error:
        print(f"pyacl-gather {command}: {error}", file=sys.stderr)
        return 2 if isinstance(error, InvalidArgumentError | SettingError) else 1
    except KeyboardInterrupt:
        return 130
