"""Reading operators' prototypes out of a C or C++ header, in time linear in its length."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

STAGE_ONE = "GetWorkspaceSize"
_MOST_COMMAS = 1000  # A longer list does not end as stage one's does, and so is passed over.

# Whatever is left open runs to the end of its line or file, so nothing is scanned twice.
_NOT_CODE = re.compile(
    r"""//[^\n]* | /\*.*?(?:\*/|\Z)
      | R"([^\s()\\"]{0,16})\(.*?(?:\)\1"|\Z)
      | "[^"\\\n]*(?:\\.[^"\\\n]*)*"? | '\\?.'""",
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = re.compile(r"\s*#\s*(\w*)(.*)")
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)|\[\[[^\[\]]*\]\]")
_DECLARATION = re.compile(
    rf"\b([A-Za-z_]\w*){STAGE_ONE}\s*\(([^();{{}}]*(?:\([^();{{}}]*\)[^();{{}}]*)*)\)", re.ASCII
)
_TOKEN = re.compile(r"\w+|\S", re.ASCII)
_NOISE = frozenset({"struct", "enum", "volatile", "restrict", "__restrict", "__restrict__"})
_TYPE_WORDS = frozenset({"signed", "unsigned", "char", "short", "int", "long", "double"})


class Parameter(NamedTuple):
    """A parameter of stage one. `type` has no qualifiers, as in ``aclTensor*``."""

    name: str
    type: str
    #: Whether it points to const. That does not make it an input.
    is_const: bool = False

    def __str__(self) -> str:
        return f"{'const ' * self.is_const}{self.type} {self.name}"


@dataclass(frozen=True, repr=False)
class Prototype:
    """An operator's name, and the parameters of its stage one without the two results."""

    name: str
    parameters: tuple[Parameter, ...]
    #: The file that declares it.
    header: str = ""

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))})"


def read_prototypes(data: bytes, header: str = "") -> dict[str, Prototype]:
    """Return the operators that a header declares. Anything else in it is passed over."""
    # Only ASCII matters outside comments, and this decodes whatever is inside them.
    text = re.sub(r"\r\n?", "\n", data.removeprefix(b"\xef\xbb\xbf").decode("latin-1"))
    text = _NOT_CODE.sub(" ", text.replace("\\\n", ""))
    code = _ATTRIBUTE.sub(" ", "\n".join(_code_lines(text)))
    found: dict[str, Prototype] = {}
    for name, listed in _DECLARATION.findall(code):
        parameters = [_parameter(each) for each in listed.split(",", _MOST_COMMAS)]
        if [each.type for each in parameters[-2:]] == ["uint64_t*", "aclOpExecutor**"]:
            found.setdefault(name, Prototype(name, _with_unique_names(parameters[:-2]), header))
    return found


def _code_lines(text: str) -> Iterator[str]:
    """Leave out directives and what is under ``#if 0``. Other conditions cannot be known."""
    skipping = 0  # The number of open conditions, counted from the `#if 0`.
    for line in text.split("\n"):
        if not (directive := _DIRECTIVE.match(line)):
            if not skipping:
                yield line
        elif directive[1].startswith("if"):
            skipping += bool(skipping) or (directive[1], directive[2].strip()) == ("if", "0")
        elif directive[1] == "endif" or (skipping == 1 and directive[1].startswith("el")):
            skipping = max(skipping - 1, 0)


def _parameter(text: str) -> Parameter:
    declarator, bracket, _ = text.partition("=")[0].replace("std::", "").partition("[")
    tokens = [token for token in _TOKEN.findall(declarator) if token not in _NOISE]
    stars = tokens.count("*")
    is_const = "const" in (tokens[: tokens.index("*")] if stars else tokens)
    words = [token for token in tokens if token not in ("const", "*")]
    is_named = len(words) > 1 and words[-1].isidentifier() and words[-1] not in _TYPE_WORDS
    name = words.pop() if is_named else ""
    stars += len(bracket)
    return Parameter(name, " ".join(words) + "*" * stars, is_const and stars > 0)


def _with_unique_names(parameters: list[Parameter]) -> tuple[Parameter, ...]:
    named: dict[str, Parameter] = {}
    for position, parameter in enumerate(parameters):
        name = parameter.name
        if not name or name in named:
            name = f"{name or 'arg'}{position}"
        while name in named:
            name += "_"
        named[name] = parameter._replace(name=name)
    return tuple(named.values())
