"""The C declarations that `load` is given, as functions and types."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from .._ascendc.lexer import lex, tokenize
from .._ascendc.tokens import closing, evaluate
from .._toolchain.preprocessor import preprocess_text
from ..errors import InvalidArgumentError
from ..runtime.arguments import as_dtype
from ..runtime.lifecycle import prepare_to_spawn, running
from .types import Array, CType, DType, Field, Pointer, Scalar, Struct, aligned, integer_type

_NUMBERS = {
    **{f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **dict.fromkeys(("size_t", "uintptr_t"), "uint64"),
    **dict.fromkeys(("ssize_t", "intptr_t", "ptrdiff_t"), "int64"),
    "bool": "bool",
    "aclError": "int32",
}
# Compilers differ in how they pass these by value, so they are known only behind a pointer.
_NARROW_FLOATS = {"half": "float16", "float16_t": "float16", "bfloat16_t": "bfloat16"}
_KNOWN_NAMES = (*_NUMBERS, *_NARROW_FLOATS, "aclrtStream")
_NUMBERS |= {"float": "float32", "double": "float64", "_Bool": "bool"}
_STANDS_FOR = {
    "GM_ADDR": "uint8_t *",
    **dict.fromkeys(("__gm__", "__restrict__", "__restrict", "noexcept"), ""),
}
_IGNORED_DIRECTIVE = re.compile(
    r'^[ \t]*#[ \t]*(include[ \t]*(<.*?>|".*?")|pragma[ \t]+once)', re.M
)
_SETS_ALIGNMENT = re.compile(
    r"pragma pack|\b(alignas|_Alignas) \(|__attribute__ [^;]*\b_*(packed|aligned)"
)


class Function(NamedTuple):
    """A declared function."""

    #: Without the stream.
    parameters: list[tuple[str, CType]]
    #: Where the stream comes among the parameters, and its name; None if it takes none.
    stream: tuple[int, str] | None
    result: Scalar | None
    returns_status: bool


class _Unsupported(Exception):
    """The text says what cannot be passed."""


def parse(text: str) -> dict[str, Function]:
    """Return the functions that a text declares."""
    from pycparser import c_parser  # Slow to import.

    tokens = _preprocessed(text)
    known = "".join(f"typedef int {name};" for name in _KNOWN_NAMES)
    statements = _as_c(" ".join(tokens)).replace(";", ";\n")
    try:
        unit = c_parser.CParser().parse(f'{known}\n#line 1 "text"\n{statements}')
    except c_parser.ParseError as error:
        line = re.match(r"text:(\d+)", str(error))
        near = statements.split("\n")[int(line[1]) - 1] if line else statements
        raise InvalidArgumentError(
            f"declarations cannot be read at `{near.strip()}`; write plain C, and declare each "
            "type that it uses"
        ) from None
    reader = _Reader()
    for node in unit.ext[len(_KNOWN_NAMES) :]:
        try:
            reader.read(node)
        except _Unsupported as error:
            name = getattr(node, "name", None) or "a type"
            raise InvalidArgumentError(f"declarations: {name} has {error}") from None
    return reader.functions


def _preprocessed(text: str) -> list[str]:
    """Return the tokens without attributes. Only macros and conditions need a compiler."""
    text = re.sub(r"\r\n?", "\n", text.replace("\N{BYTE ORDER MARK}", ""))
    text = _IGNORED_DIRECTIVE.sub("", text)
    tokens = [token[0] for token in lex(text, as_written=True) if not token["gap"]]
    if _SETS_ALIGNMENT.search(" ".join(tokens)):
        raise InvalidArgumentError(
            "declarations cannot set alignments; pass such a struct by pointer"
        )
    if "#" in tokens:
        if not running()._toolkit.install.is_emulator:
            prepare_to_spawn()
        try:
            tokens = tokenize(preprocess_text(text))
        except ValueError as error:
            raise InvalidArgumentError(f"declarations cannot be preprocessed:\n{error}") from None
    while "__attribute__" in tokens:
        start = tokens.index("__attribute__")
        del tokens[start : closing(tokens, start + 1) + 1]
    return [_STANDS_FOR.get(token, token) for token in tokens]


def _as_c(text: str) -> str:
    """Drop the linkage, and let a struct's tag name its type, as both are written in C++."""
    kept, is_linkage = [], []
    for token in tokenize(re.sub(r'extern "C" (\{)?', lambda m: "@" if m[1] else "", text)):
        if token in ("@", "{"):
            is_linkage.append(token == "@")
        if token != "@" and not (token == "}" and is_linkage and is_linkage.pop()):
            kept.append(token)
    text = " ".join(kept)
    tags = dict.fromkeys(re.findall(r"\b(struct|enum) (\w+) [{;]", text))
    return "".join(f"typedef {kind} {tag} {tag};" for kind, tag in tags) + text + ";"


def _kind(node: Any) -> str:
    return type(node).__name__


class _Reader:
    def __init__(self) -> None:
        self.functions: dict[str, Function] = {}
        self._typedefs: dict[str, Any] = {}
        self._structs: dict[str, Any] = {}
        self._constants: dict[str, int] = {}

    def read(self, node: Any) -> None:
        if _kind(node) not in ("Decl", "Typedef"):
            raise _Unsupported("a body; give only the declaration")
        self._note_definitions(node)
        if _kind(node) == "Typedef":
            if node.name not in _KNOWN_NAMES:
                self._typedefs[node.name] = node.type
        elif _kind(node.type) == "FuncDecl":
            self.functions[node.name] = self._function(node.type)

    def _note_definitions(self, node: Any) -> None:
        if _kind(node) == "Struct" and node.name and node.decls is not None:
            self._structs[node.name] = node
        elif _kind(node) == "EnumeratorList":
            value = -1
            for each in node.enumerators:
                value = self._number(each.value) if each.value else value + 1
                self._constants[each.name] = value
        for _, child in node.children():
            self._note_definitions(child)

    def _function(self, node: Any) -> Function:
        parameters: list[tuple[str, CType]] = []
        stream = None
        for place, each in enumerate(node.args.params if node.args else ()):
            if _kind(each) not in ("Decl", "Typename"):
                raise _Unsupported("a parameter without a known type")
            name = each.name or f"argument {place + 1}"
            declared, _ = self._resolve(each.type)
            target = self._spelling(declared.type) if _kind(declared) == "PtrDecl" else None
            if self._spelling(declared) == "aclrtStream" or (target, name) == ("void", "stream"):
                if stream:
                    raise _Unsupported("two streams, but a launch is queued on one")
                stream = place, name
            elif _kind(declared) == "ArrayDecl":
                parameters.append((name, self._pointer(declared.type)))
            elif self._spelling(declared) != "void":
                parameters.append((name, self._type(declared)))
        if (spelling := self._spelling(node.type)) == "void":
            return Function(parameters, stream, None, returns_status=False)
        result = self._type(node.type)
        if not isinstance(result, Scalar) or result.dtype.kind == "f":
            raise _Unsupported("a result that is neither void nor an integer")
        is_status = spelling == "aclError" or (stream is not None and result.dtype == np.int32)
        return Function(parameters, stream, result, is_status)

    def _resolve(self, node: Any) -> tuple[Any, bool]:
        """Look through typedefs. Also return whether one of them made the type const."""
        is_const, seen = "const" in getattr(node, "quals", ()), set()
        while _kind(node) == "TypeDecl" and _kind(node.type) == "IdentifierType":
            if (name := node.type.names[0]) not in self._typedefs or name in seen:
                break
            seen.add(name)
            node = self._typedefs[name]
            is_const |= "const" in getattr(node, "quals", ())
        return node, is_const

    def _spelling(self, node: Any) -> str:
        """Return the name of a built-in type, and for any other the empty string."""
        node, _ = self._resolve(node)
        return " ".join(getattr(node.type, "names", ())) if _kind(node) == "TypeDecl" else ""

    def _pointer(self, target: Any) -> Pointer:
        target, is_const = self._resolve(target)
        if _kind(target) == "ArrayDecl":
            return self._pointer(target.type)
        spelling = self._spelling(target)
        if spelling in ("", "void", "char", "aclrtStream"):
            return Pointer(None, is_const)
        element = as_dtype(_NARROW_FLOATS.get(spelling) or _number_type(spelling))
        return Pointer.to(element, is_const=is_const)

    def _type(self, node: Any, inside: tuple[Any, ...] = ()) -> CType:
        node, _ = self._resolve(node)
        if _kind(node) == "PtrDecl":
            return self._pointer(node.type)
        if _kind(node) == "ArrayDecl":
            length = self._number(node.dim) if node.dim else 0
            if not 0 < length <= 2**16:
                raise _Unsupported(f"an array of length {length}")
            return Array(self._type(node.type, inside), length)
        if spelling := self._spelling(node):
            return Scalar(_number_type(spelling))
        if _kind(node.type) == "Enum":
            return Scalar(np.dtype(np.int32))
        if _kind(node.type) != "Struct":
            raise _Unsupported("a union or a function by value")
        return self._struct(node.type, node.type.name or node.declname, inside)

    def _struct(self, node: Any, name: str, inside: tuple[Any, ...]) -> Struct:
        definition = node if node.decls else self._structs.get(name)
        if definition is None or not definition.decls or definition in inside:
            raise _Unsupported(f"struct {name} by value, but its fields are not declared")
        fields, end = [], 0
        for each in definition.decls:
            if getattr(each, "bitsize", None) or not getattr(each, "name", None):
                raise _Unsupported(f"struct {name}, with a bit-field or a nameless member")
            ctype = self._type(each.type, (*inside, definition))
            fields.append(Field(each.name, aligned(end, ctype.alignment), ctype))
            end = fields[-1].offset + ctype.size
        alignment = max(field.type.alignment for field in fields)
        return Struct(name, aligned(end, alignment), alignment, tuple(fields))

    def _number(self, node: Any) -> int:
        from pycparser.c_generator import CGenerator

        text = CGenerator().visit(node)
        if (value := evaluate(tokenize(text), self._constants)) is None:
            raise _Unsupported(f"the constant {text}, which is not a known integer")
        return value


def _number_type(spelling: str) -> DType:
    dtype = np.dtype(_NUMBERS[spelling]) if spelling in _NUMBERS else integer_type(spelling)
    if dtype is None:
        raise _Unsupported(f"{spelling} by value, which cannot be passed")
    return dtype
