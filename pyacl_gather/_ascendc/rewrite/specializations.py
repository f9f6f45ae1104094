"""Give GCC the explicit specialisations that Clang, and so bisheng, takes inside a class.

A specialised class becomes a partial specialisation, which may stand there. A specialised function
becomes a plain member, to which its template hands the call. Any other form is left for GCC to
refuse.
"""

from __future__ import annotations

from ..editing import Tokens
from ..syntax import Function, Outline, after_template_arguments, split_list

_TYPE_WORDS = ("class", "typename")


def rewrite_member_specializations(tokens: Tokens, found: Outline) -> None:
    """Rewrite each ``template <>`` that stands directly in a class."""
    for body in found.classes:
        members = [at for at in tokens.outermost(body.start, body.stop) if tokens[at] == "template"]
        explicit = [at for at in members if (tokens[at + 1], tokens[at + 2]) == ("<", ">")]
        if explicit:
            general = [at for at in members if at not in explicit]
            _rewrite_classes(tokens, explicit, general)
            _rewrite_functions(
                tokens, found.functions, explicit, general, _class_name(tokens, body)
            )


def _rewrite_classes(tokens: Tokens, explicit: list[int], general: list[int]) -> None:
    names = set()
    for at in explicit:
        if tokens[at + 3] in ("struct", "class") and tokens[at + 5] == "<":
            names.add(tokens[at + 4])
            tokens.append(at + 1, "class PyaclUnused")
            tokens.prepend(after_template_arguments(tokens, at + 5) - 1, ", PyaclUnused")
    for at in general:
        keyword = after_template_arguments(tokens, at + 1)
        is_primary = tokens[keyword] in ("struct", "class") and tokens[keyword + 2] != "<"
        if is_primary and tokens[keyword + 1] in names:
            tokens.prepend(keyword - 1, ", class = void")


def _rewrite_functions(
    tokens: Tokens, functions: list[Function], explicit: list[int], general: list[int], owner: str
) -> None:
    templates = [each for each in functions if any(at in each.head for at in general)]
    cases: dict[Function, list[tuple[Function, int]]] = {}
    for special in functions:
        keyword = next((at for at in explicit if at in special.head), None)
        if keyword is not None and special.body is not None:
            primaries = [each for each in templates if _may_specialize(tokens, special, each)]
            if len(primaries) == 1:
                cases.setdefault(primaries[0], []).append((special, keyword))
    for primary, specials in cases.items():
        outside = [each for each in functions if _defines(tokens, each, primary, owner)]
        definition = outside[0] if primary.body is None and outside else primary
        if len(outside) > 1:
            continue
        branches = "".join(_branch(tokens, special, definition) for special, _ in specials)
        if definition.body is None:
            tokens.replace(definition.head.stop, f"{{ {branches} {_no_case(tokens, definition)} }}")
        else:
            tokens.append(definition.body.start - 1, f" {branches} {{")
            tokens.prepend(definition.body.stop, "} ")
        for special, keyword in specials:
            tokens.erase(keyword, keyword + 3)
            tokens.erase(_name_at(tokens, special) + 1, special.parameters.start - 1)
            tokens.replace(_name_at(tokens, special), _plain_name(special))
            if _is_static(tokens, primary) and not _is_static(tokens, special):
                tokens.replace(keyword, "static")


def _may_specialize(tokens: Tokens, special: Function, primary: Function) -> bool:
    """Whether it names every template argument: only the compiler could deduce the others."""
    return (
        special.name == primary.name
        and len(_items(tokens, special.parameters)) == len(_items(tokens, primary.parameters))
        and len(_arguments(tokens, special)) == len(_template_parameters(tokens, primary))
        and not tokens.find("...", within=primary.head)
    )


def _defines(tokens: Tokens, function: Function, primary: Function, owner: str) -> bool:
    """Whether it is the member template's definition outside its class."""
    return (
        function.name == primary.name
        and tokens[function.parameters.start - 3] == "::"
        and bool(tokens.find(owner, within=range(function.head.start, function.parameters.start)))
        and len(_items(tokens, function.parameters)) == len(_items(tokens, primary.parameters))
    )


def _branch(tokens: Tokens, special: Function, definition: Function) -> str:
    """Return the ``if constexpr (...) ... else`` that hands a call to the specialisation."""
    tests = []
    parameters = _template_parameters(tokens, definition)
    for parameter, argument in zip(parameters, _arguments(tokens, special), strict=False):
        name, value = _named(tokens, parameter), tokens.text(argument.start, argument.stop)
        is_type = _is_type(tokens, parameter)
        tests.append(f"::std::is_same_v<{name}, {value}>" if is_type else f"{name} == ({value})")
    names = (_named(tokens, each) for each in _items(tokens, definition.parameters))
    passed = ", ".join(f"static_cast<decltype({name})&&>({name})" for name in names)
    return f"if constexpr ({' && '.join(tests)}) return {_plain_name(special)}({passed}); else "


def _no_case(tokens: Tokens, primary: Function) -> str:
    """Return the error for arguments that a template without a body has no specialisation for."""
    parameter = _template_parameters(tokens, primary)[0]
    sized = _named(tokens, parameter) + "*" * _is_type(tokens, parameter)
    test = f"::std::is_void_v<{sized}>" if _is_type(tokens, parameter) else f"{sized} != {sized}"
    return f'static_assert({test}, "{primary.name} has no definition for these arguments");'


def _named(tokens: Tokens, parameter: range) -> str:
    """Return a parameter's name. One that has none gets one."""
    places = tokens.outermost(parameter.start, parameter.stop)
    last = next((at for at in places if tokens[at] in ("=", "[")), parameter.stop) - 1
    is_first_word = all(tokens[at] in ("const", "__ubuf__") for at in range(parameter.start, last))
    if tokens.is_name(last) and not is_first_word and tokens[last - 1] != "::":
        return tokens[last]
    tokens.replace(last, f"{tokens[last]} pyacl_{last}")
    return f"pyacl_{last}"


def _is_type(tokens: Tokens, parameter: range) -> bool:
    return tokens[parameter.start] in _TYPE_WORDS and tokens[parameter.start + 2] not in ("::", "<")


def _template_parameters(tokens: Tokens, function: Function) -> list[range]:
    """Return its own, which follow those of its class."""
    keywords = tokens.find("template", within=range(function.head.start, function.parameters.start))
    return _in_angles(tokens, keywords[-1] + 1) if keywords else []


def _arguments(tokens: Tokens, special: Function) -> list[range]:
    return _in_angles(tokens, _name_at(tokens, special) + 1)


def _in_angles(tokens: Tokens, opener: int) -> list[range]:
    return _items(tokens, range(opener + 1, after_template_arguments(tokens, opener) - 1))


def _items(tokens: Tokens, within: range) -> list[range]:
    return [] if tokens.words(within) in ([], ["void"]) else list(split_list(tokens, within))


def _name_at(tokens: Tokens, function: Function) -> int:
    before = range(function.head.start, function.parameters.start)
    return max(tokens.find(function.name, within=before), default=before.stop)


def _plain_name(special: Function) -> str:
    return f"{special.name}_pyacl_{special.head.stop}"


def _is_static(tokens: Tokens, function: Function) -> bool:
    return bool(tokens.find("static", within=function.head))


def _class_name(tokens: Tokens, body: range) -> str:
    at = body.start - 1
    while at > 0 and tokens[at] not in ("struct", "class", "union"):
        at -= 1
    return tokens[at + 1]
