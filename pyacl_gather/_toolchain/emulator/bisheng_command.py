"""The emulator's ``bisheng``: its command line, served by our compile step and the host's compiler.

Our CMake functions and aclrtc also give it these options:

    --host=WORD          a word of the host compiler's command
    --options-in=FILE    more options, as a list of CMake's
    --define=MACRO       a definition with or without its -D, or nothing
    --stubs=STAMP        generate what ``ascendc_library()`` does
    --function-handles   describe each kernel for aclrtBinaryGetFunction
"""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..linking import LINKER_TAKES_A_VALUE, TAKE_A_VALUE, split_options
from ..options import as_operand, host_options
from ..response_files import expand
from .build import compile_object
from .commands import BuildError
from .stubs import defined_kernels, in_namespaces, with_stubs

#: The names under which CANN has its compiler.
NAMES = ("bisheng", "ccec")

# By -x or suffix, what `compile_object` calls the language.
_KERNEL_LANGUAGES = {"asc": "asc", "cce": "cpp", "aicpu": "aicpu"}
# In falling precedence.
_TARGET_OPTIONS = ("--npu-arch", "--cce-aicore-arch", "--npu-soc", "--cce-soc-version")
_OWN_OPTIONS = (*_TARGET_OPTIONS, "--cce-soc-core-type", "--host", "--stubs", "-o")
_OWN_FLAGS = re.compile(
    r"-(c|dc|lib)|--(cce-(build-static-lib|fatobj-link)|function-handles)"
    r"|-X(host|aicore)-(start|end)"
)
_CORES = {"dav-c220": "dav-2201", "dav-c310": "dav-3510"}
_BINARY = re.compile(r"\.(o|a|lds?|so[.\d]*)$")


@dataclass
class _Command:
    """A command line, sorted."""

    #: In order, the inputs and the options that are not ours.
    words: list[str] = field(default_factory=list)
    #: The language of each source, by its place in `words`. It is empty if the suffix tells it.
    sources: dict[int, str] = field(default_factory=dict)
    has_binaries: bool = False
    values: dict[str, list[str]] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)

    def value(self, name: str) -> str:
        return self.values.get(name, [""])[-1]

    @property
    def compiler_options(self) -> list[str]:
        others = [word for at, word in enumerate(self.words) if at not in self.sources]
        return [word for word in split_options(others, Path())[0] if word != "-shared"]


def host_compiler(given: Sequence[str] = ()) -> list[str]:
    """Return the given command, else $CXX, else c++. A project may name us as either."""
    if given and not _names_us(given):
        return list(given)
    variable = os.environ.get("CXX", "")
    if not variable.strip() or _names_us(variable.split()):
        return ["c++"]
    return [variable] if Path(variable).is_file() else shlex.split(variable)


def _names_us(command: Sequence[str]) -> bool:
    return any(Path(word).name in NAMES for word in command)


def run(
    arguments: Sequence[str], include_dir: Path, for_link: Callable[[list[str]], list[str]]
) -> int:
    """Return the exit status. `for_link` adds the emulator to a command that links."""
    command = _parse(expand(list(_with_lists(arguments)), Path.cwd())[0])
    host, output = host_compiler(command.values.get("--host", ())), command.value("-o")
    archives = bool(command.flags & {"-lib", "--cce-build-static-lib"})
    only_compiles = bool(command.flags & {"-c", "-dc"})
    stops_early = {"-E", "-S", "-M", "-MM", "-fsyntax-only"}.intersection(command.words)
    if not command.sources and not command.has_binaries:  # Such as --version.
        return _call([*host, *host_options(command.words)])
    if only_compiles and output and len(command.sources) > 1:
        raise BuildError("bisheng: error: with -c and -o, give one source file")

    with tempfile.TemporaryDirectory() as scratch:
        words, status = list(command.words), 0
        for at, language in command.sources.items():
            source, made = Path(words[at]), Path(scratch, f"{at}-{Path(words[at]).stem}.o")
            if only_compiles:
                made = Path(output or f"{source.stem}.o")
            if made.resolve() == source.resolve() or source.resolve() == Path(output).resolve():
                raise BuildError(f"bisheng: error: {source} is both an input and the output")
            if language in _KERNEL_LANGUAGES:
                if stops_early:
                    raise BuildError(f"{source}: error: the emulator has no {min(stops_early)}")
                _compile_kernels(command, source, language, made, host, include_dir)
            else:
                plain = [*host, *host_options(command.compiler_options)]
                plain += ["-idirafter", str(include_dir), *(["-x", language] if language else [])]
                if stops_early:
                    status |= _call([*plain, words[at], *(["-o", output] if output else [])])
                elif _call([*plain, "-c", words[at], "-o", as_operand(made)]):
                    return 1
            words[at] = str(made)
        if only_compiles or stops_early:
            return status
        if archives:
            Path(archive := output or "a.a").unlink(missing_ok=True)
            objects = [word for word in words if word.endswith(".o") and word[0] != "-"]
            return _call(["ar", "rcs", as_operand(Path(archive)), *objects])
        # Unlike Clang, a distribution's GCC may drop the libraries that precede the sources.
        return _call(for_link([*host, "-Wl,--no-as-needed", "-o", output or "a.out", *words]))


def _call(command: list[str]) -> int:
    return int(subprocess.run(command, check=False).returncode != 0)


def _with_lists(arguments: Sequence[str]) -> Iterator[str]:
    for word in arguments:
        if word.startswith("--options-in="):
            items = re.split(r"(?<!\\);", os.fsdecode(Path(word.partition("=")[2]).read_bytes()))
            yield from (item.replace("\\;", ";") for item in items if item)
        else:
            yield word


def _parse(arguments: Sequence[str]) -> _Command:
    command, language, is_for_one_side = _Command(), "", False
    for option, implied in (("--cce-aicore-lang", "cce"), ("--asc-aicore-lang", "asc")):
        language = implied if option in arguments else language
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if word.startswith("-o") and len(word) > 2:
            command.values["-o"] = [word[2:]]
        elif name == "--define":
            command.words += [f"-D{value.removeprefix('-D')}"] if value else []
        elif name in _OWN_OPTIONS:
            command.values.setdefault(name, []).append(value if equals else next(words, ""))
        elif _OWN_FLAGS.fullmatch(word):
            command.flags.add(word)
            is_for_one_side = word.endswith("-start")
        elif is_for_one_side and word.startswith(("-D", "-U")):
            raise BuildError(f"bisheng: error: the emulator cannot give {word} to one side only")
        elif word.startswith("-x"):
            language = (word[2:] or next(words, "")).replace("none", "")
        elif word in ("-D", "-U"):
            command.words.append(word + next(words, ""))
        elif word in (*TAKE_A_VALUE, *LINKER_TAKES_A_VALUE):
            command.words += [word, next(words, "")]
        elif word.startswith("-") and word != "-":
            command.words.append({"--shared": "-shared", "-help": "--help"}.get(word, word))
        elif _BINARY.search(word):
            command.has_binaries = True
            command.words.append(word)
        else:
            suffix = Path(word).suffix[1:]
            by_suffix = suffix if suffix in (*_KERNEL_LANGUAGES, "c") else ""
            command.sources[len(command.words)] = language or by_suffix
            command.words.append(word)
    return command


def _compile_kernels(
    command: _Command, source: Path, language: str, output: Path, host: list[str], include_dir: Path
) -> None:
    options, has_handles = command.compiler_options, "--function-handles" in command.flags
    if has_handles:
        options += ["-include", str(include_dir / "pyacl/function.h")]

    def extend(text: str) -> str:
        handles = _function_handles(text, include_dir) if has_handles else ""
        if stamp := command.value("--stubs"):
            text = with_stubs(text, include_dir, Path(stamp), options)
        return text + handles

    compile_object(
        source,
        output,
        compiler=host,
        include_dir=include_dir,
        arch="" if language == "aicpu" else _architecture(command, include_dir),
        enable_simt="--enable-simt" in options,
        options=options,
        language=_KERNEL_LANGUAGES[language],
        extend=extend,
    )


def _function_handles(text: str, include_dir: Path) -> str:
    """Return the definitions that aclrtBinaryGetFunction looks for."""
    return '\n# 1 "<function handles>"\n' + "".join(
        in_namespaces(
            kernel,
            f'extern "C" __attribute__((visibility("default"))) const ::pyacl::Function '
            f"pyacl_function_{kernel.name} = ::pyacl::describe<{kernel.name}>();",
        )
        for kernel in defined_kernels(text, include_dir)
        if not kernel.template
    )


def _architecture(command: _Command, include_dir: Path) -> str:
    option = next((name for name in _TARGET_OPTIONS if command.value(name)), None)
    if option is None:
        raise BuildError("bisheng: error: give --npu-arch=dav-2201 or --npu-arch=dav-3510")
    given = command.value(option)
    if given.endswith("-cube") or command.value("--cce-soc-core-type") == "CubeCore":
        raise BuildError("bisheng: error: this is a build for the Cube unit; the emulator has none")
    name = given.lower().removeprefix("ascend").removesuffix("-vec")
    # The chip table's own module would load the extension.
    table = (include_dir.parent / "cmake/modules/PyaclChips.cmake").read_text()
    for arch, names in re.findall(r'PYACL_NAMES_OF_(\S+) "(.*)"', table):
        if re.match(names, _CORES.get(name, name)):
            return str(arch)
    raise BuildError(
        f"bisheng: error: {option} is {given!r}; the emulator runs kernels for dav-2201 "
        "(dav-c220) and dav-3510 (dav-c310), and their chips"
    )
