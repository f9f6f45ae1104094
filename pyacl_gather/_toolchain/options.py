"""Sort the user's options, which were written for bisheng."""

from __future__ import annotations

import re
from collections.abc import Sequence

_DEVICE_ONLY = re.compile(
    r"-x(asc|aicpu)|-dc|-mllvm-.*|--(cce-.*|npu-arch.*|enable-simt|sanitizer|run-mode=.*)"
)
# Bisheng takes these for device code, but our headers are C++17.
_OLD_STANDARD = re.compile(r"-std=(c|gnu)\+\+(11|14)")
# These configure the prelude, or the standard headers that it includes.
_EARLY_MACRO = re.compile(r"-[DU](_|PYACL_|(ASCENDC_DUMP|NDEBUG)\b)")
_PASS_ON = ("-Xlinker", "-Xpreprocessor", "-Xassembler", "-Xclang")


def host_options(options: Sequence[str]) -> list[str]:
    """Return the options without those that only bisheng knows."""
    words = iter(options)
    kept = []
    for word in words:
        if word in _PASS_ON:  # The linker has an -x of its own.
            kept += [word, next(words, "")]
            continue
        takes_value = word in ("-D", "-U", "-x", "-mllvm", "--npu-arch")
        option = word + next(words, "") if takes_value else word
        if not _DEVICE_ONLY.fullmatch(option):
            kept.append(option)
    return kept


def sort_options(options: Sequence[str]) -> tuple[list[str], str]:
    """Return the host compiler's options, and the other macros as lines to follow the prelude."""
    kept, macros = [], ""
    words = iter(host_options(options))
    for option in words:
        if option in _PASS_ON:
            kept += [option, next(words, "")]
        elif option[:2] in ("-D", "-U") and not _EARLY_MACRO.match(option):
            macros += _directive(option)
        elif not _OLD_STANDARD.fullmatch(option):
            kept.append(option)
    return kept, macros


def _directive(option: str) -> str:
    # A compiler, too, ends the value at a line break. A last backslash takes the blank line.
    name, equals, value = re.split(r"[\r\n]", option)[0][2:].partition("=")
    line = f"undef {name}" if option[1] == "U" else f"define {name} {value if equals else 1}"
    return f'#line 1 "<command-line>"\n#{line}\n\n'
