"""Sort the user's options, which were written for bisheng."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

_DEVICE_ONLY = re.compile(
    r"-x(asc|aicpu|cce)|-dc|-mllvm-.*|--((cce|asc)-.*|npu-(arch|soc).*|enable-simt|sanitizer|run-mode=.*)"
)
# These choose the target, tune the code, or add reports. Any other may change what a kernel does.
_UNDERSTOOD = re.compile(
    r"""-x.*|-dc|--(npu-arch.*|enable-simt|sanitizer|run-mode=.*|asc-aicore-lang)
    |(--|-mllvm-)cce-(
        aicpu-.* | auto-sync(-log)? | simd-vf-fusion | res-usage | mask-opt | long-(call|scbz)
      | ignore-always-inline | enable-sanitizer | debug-mode | no-dcache-flush
      | disable-kernel-global-attr-check | block-local-relocate | vfs
      | aicore-( lang | only | (function-)?stack-size | jump-expand | addr-transform | long-call
               | record-overflow | mask-opt | or-combine | dcci-.* | auto-nop-insert )
    )(=.*)?""",
    re.VERBOSE,
)
_AUTO_SYNC = re.compile(r"--cce-auto-sync(=.*)?")
# Bisheng takes these for device code, but our headers are C++17.
_OLD_STANDARD = re.compile(r"-std=(c|gnu)\+\+(11|14)")
# These configure the prelude, or the standard headers that it includes.
_EARLY_MACRO = re.compile(r"-[DU](_|PYACL_|(ASCENDC_DUMP|NDEBUG)\b)")
_PASS_ON = ("-Xlinker", "-Xpreprocessor", "-Xassembler", "-Xclang")


def host_options(options: Sequence[str]) -> list[str]:
    """Return the options without those that only bisheng knows."""
    return [
        word
        for words in _grouped(options)
        if not _DEVICE_ONLY.fullmatch(words[0])
        for word in words
    ]


def unmodelled_options(options: Sequence[str], file: str) -> str:
    """Return a warning for each of bisheng's options whose effect the emulator would miss."""
    return "".join(
        f"{file}: warning: the emulator does not model {option.replace('-mllvm', '-mllvm ')}, "
        "so a device may give other results\n"
        for option, *_ in _grouped(options)
        if _DEVICE_ONLY.fullmatch(option) and not _UNDERSTOOD.fullmatch(option)
    )


def _grouped(options: Sequence[str]) -> Iterator[list[str]]:
    """Yield each option as one word, followed by any that it passes on."""
    words = iter(options)
    for word in words:
        if word in _PASS_ON:  # The linker has an -x of its own.
            yield [word, next(words, "")]
        else:
            takes_value = word in ("-D", "-U", "-x", "-mllvm", "--npu-arch")
            yield [word + next(words, "") if takes_value else word]


def sort_options(options: Sequence[str]) -> tuple[list[str], str]:
    """Return the host compiler's options, and the other macros as lines to follow the prelude."""
    kept, macros = [], ""
    settings = [words[0] for words in _grouped(options) if _AUTO_SYNC.fullmatch(words[0])]
    if settings and settings[-1].endswith(("=off", "=false")):
        kept.append("-DPYACL_NO_AUTO_SYNC")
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


def as_operand(path: Path) -> str:
    """Spell a path so that a compiler cannot take it for an option."""
    return f"./{path}" if str(path).startswith(("-", "@")) else str(path)
