"""What the text of SIMT code says about its effects. Where it says too little, assume the worst."""

from __future__ import annotations

import re

from ..editing import Tokens
from ..syntax import Outline, after_template_arguments, declared_names, starts_statement
from .polls import find_polls, volatile_names

INTEGER = re.compile(r"u?int(8|16|32|64|ptr)_t|s?size_t|ptrdiff_t|int|unsigned|signed|long|short")
_TYPE = re.compile(rf"{INTEGER.pattern}|char|bool|float|double|half|bfloat16_t|void")
_CAST = re.compile(rf"{_TYPE.pattern}|(static|reinterpret)_cast|sizeof|alignof|decltype")
# The toolkit's functions that only compute.
_MATHS = re.compile(
    r"(a?(sin|cos|tan)(h|pi|2)?|sincos|exp(2|10|m1)?|log(2|10|1p)?|pow|r?sqrt|r?cbrt|erfc?|hypot"
    r"|f(abs|ma|max|min|mod|divide)|floor|ceil|trunc|l*(round|rint)|copysign|ldexp)f?"
    r"|u?l*(min|max|abs)|is(nan|inf|finite)|make_[a-z]+\d\w*|(float|u?int|half)[234]"
    r"|h2?(exp|log|sqrt|rsqrt|rcp|tanh|sin|cos)\d*|__h(add|sub|mul|div|fma|max|min|abs|neg)\w*"
    r"|__[a-z0-9]+(2|_as_)\w+|__(popc|clz|ffs|brev|u?mul(64)?hi|builtin_expect)l*|asc_(ld|st)c[ga]"
)
_ACCUMULATION = re.compile(r"asc_atomic_(add|sub|min|max|and|or|xor)")
_OBSCURE = {
    "goto",
    "static",
    "thread_local",
    "asm",
    "__asm",
    "__asm__",
    "throw",
    "new",
    "const_cast",
}
_BARRIERS = ("asc_syncthreads", "__syncthreads", "ThreadBarrier", "sync")
_BEFORE_LABELS = ("struct", "class", "enum", "case")
_ASSIGNMENT = re.compile(r"(<<|>>|[-+*/%&|^])?=|\+\+|--")


def _is_constant(tokens: Tokens, declaration: range) -> bool:
    words = {tokens[at] for at in tokens.outermost(declaration.start, declaration.stop)}
    is_number = "const" in words and not words & {"*", "&", "extern"}
    return is_number or bool(words & {"constexpr", "enum", "typedef"})


class ThreadCode:
    """The functions and variables of one file."""

    def __init__(self, tokens: Tokens, found: Outline) -> None:
        self._tokens, self._functions = tokens, found.functions
        polls = find_polls(tokens, found.functions).values()
        self._polls = {loop.first for loops in polls for loop in loops}
        self._obscure = _OBSCURE | volatile_names(tokens)
        keywords = tokens.find("struct", "class", "typename", "using")
        self._types = {tokens[at + 1] for at in keywords if tokens.is_name(at + 1)}
        heads = {function.head.start for function in found.functions}
        #: A bit-field is promoted in another way than a parameter of its type.
        self.may_have_bit_fields = any(
            tokens.is_name(at - 1)
            and tokens.is_name(at - 2)
            and tokens[at - 2] not in _BEFORE_LABELS
            for at in tokens.find(":")
        )
        #: Those that are declared outside functions, and whether each is a constant.
        self.names = {
            tokens[at]: _is_constant(tokens, statement)
            for _, statement in found.statements
            if statement.start not in heads
            for at in declared_names(tokens, statement)
        }

    def runs_alone(self, code: range, counted_loop: int) -> bool:
        """Whether it neither waits for other threads, nor shows the order in which they run."""
        tokens = self._tokens
        # Operators, constructors and destructors are called without being named.
        reached = {
            f
            for f in self._functions
            if f.name.startswith("operator") or f.name in self._types or f.name == "begin"
        }
        todo = [code, *(range(f.parameters.start, (f.body or f.head).stop) for f in reached)]
        while todo:
            for at in todo.pop():
                if tokens[at] in self._obscure or (at in self._polls and at != counted_loop):
                    return False
                named = [f for f in self._functions if f.name == tokens[at]]
                if named and sum(f.body is None for f in named) * 2 > len(named):
                    return False  # Some overload is defined elsewhere.
                if not named and self._is_call(at) and not self._is_harmless(at):
                    return False
                fresh = set(named) - reached
                reached |= fresh
                todo += [range(f.parameters.start, f.body.stop) for f in fresh if f.body]
        return True

    def needs_barrier(self, first: range, second: range) -> bool:
        """Whether `second` may read what `first` stores, with no barrier between them.

        If all threads ran `first` ahead, a missing barrier would give the right result.
        """
        tokens = self._tokens
        stored = set()
        for at in first:
            if _ACCUMULATION.fullmatch(tokens[at]):
                stored.add(tokens[at + 2 + (tokens[at + 2] == "&")])
            elif tokens.is_name(at) and tokens[at + 1] == "[":
                stored.update([tokens[at]] * self._assigns(self._after_subscripts(at)))
        places = tokens.outermost(second.start, second.stop)
        barriers = (at for at in places if tokens[at] in _BARRIERS and tokens[at - 1] != ")")
        barrier = next(barriers, second.stop)
        uses = tokens.find(*stored, within=range(second.start, barrier))
        return any(tokens[self._after_subscripts(at)] != "=" for at in uses)

    def is_arithmetic(self, code: range, steady: set[str]) -> bool:
        """Whether an expression depends on nothing but constants and the `steady` variables."""
        tokens = self._tokens
        for at in code:
            word = tokens[at]
            if word in ("[", "->", "{") or self._assigns(at):
                return False
            if word in ("*", "&") and tokens[at + 1] not in (")", ">") and self._is_prefix(at):
                return False
            if self._is_call(at) and not _CAST.fullmatch(word):
                return False
            is_known = word in steady or self.names.get(word) or word in self._types
            is_member = tokens[at - 1] == "."
            if tokens.is_name(at) and not (is_known or is_member or _CAST.fullmatch(word)):
                return False
        return True

    def is_assigned(self, at: int) -> bool:
        """Whether this use of a variable plainly changes it."""
        tokens, after = self._tokens, self._after_members(at)
        if tokens[at - 1] in (".", "->", "::"):
            return False
        if tokens[after] in ("++", "--"):
            return True
        if tokens[at - 1] in ("++", "--"):
            return tokens[after] not in ("[", "->")
        return tokens[at - 1] != "*" and self._assigns(after)

    def is_exposed(self, at: int) -> bool:
        """Whether this use of a variable takes its address, or casts it to a reference."""
        tokens, start, after = self._tokens, at, self._after_members(at)
        while tokens[start - 1] == "(":
            start -= 1
        if tokens[after] in ("[", "->"):
            return False
        is_cast = tokens[start - 1] == ")" and tokens[start - 2] in ("&", "&&")
        return is_cast or (tokens[start - 1] == "&" and self._is_prefix(start - 1))

    def has_other_meaning(self, name: str) -> bool:
        """Whether the file also uses the name of a local variable for a constant or a type."""
        return name in self.names or name in self._types

    def _assigns(self, at: int) -> bool:
        # The lexer splits >>=, as a template's arguments may end in it.
        is_shift = (self._tokens[at], self._tokens[at + 1]) == (">", ">=")
        return is_shift or bool(_ASSIGNMENT.fullmatch(self._tokens[at]))

    def may_change(self, at: int) -> bool:
        """Guess whether this use of a number changes it, also through a reference or a pointer."""
        tokens = self._tokens
        before, after = tokens[at - 1], tokens[at + 1]
        if self.is_assigned(at) or (before == "&" and after not in ("[", "->")):
            return True
        if any(f.name.startswith("operator") for f in self._functions):
            return True
        if before == "=" and after in (";", ","):
            return tokens[at - 3] in ("&", "&&", ")")
        if before == "(" and after == ")" and _TYPE.fullmatch(tokens[at - 2]):
            return False
        opens = before in ("(", ",", "?", ":", "=", "{", ")", "return")
        return opens and after in (")", ",", ";", ":", "}")

    def _after_subscripts(self, at: int) -> int:
        while self._tokens[at + 1] == "[" and self._tokens.partner(at + 1) > at + 1:
            at = self._tokens.partner(at + 1)
        return at + 1

    def _after_members(self, at: int) -> int:
        while self._tokens[at + 1] == ".":
            at += 2
        return at + 1

    def _ends_type(self, at: int) -> bool:
        word = self._tokens[at]
        return word == "*" or word in self._types or bool(_TYPE.fullmatch(word))

    def _is_prefix(self, at: int) -> bool:
        tokens = self._tokens
        if tokens[at - 1] == ")":  # It may end a cast, unless no type could stand there.
            opener = tokens.partner(at - 1)
            words = (tokens[each] for each in tokens.outermost(opener + 1, at - 1))
            is_value = any(word in (".", "+", "-", "/", "%") for word in words)
            return not is_value and tokens[opener - 1] != "sizeof"
        return not (tokens.is_name(at - 1) or tokens[at - 1][0].isdigit() or tokens[at - 1] == "]")

    def _is_call(self, at: int) -> bool:
        tokens = self._tokens
        if tokens[at] == "]":
            return tokens[at + 1] == "("
        if tokens[at] == ")" and tokens[at + 1] == "(":  # (*f)(x), unlike (int)(x) and if (a) (b).
            is_cast = self._ends_type(at - 1)
            return not is_cast and tokens[tokens.partner(at) - 1] not in ("if", "for", "while")
        return tokens.is_name(at) and tokens[after_template_arguments(tokens, at + 1)] == "("

    def _is_harmless(self, callee: int) -> bool:
        tokens, name = self._tokens, self._tokens[callee]
        if _ACCUMULATION.fullmatch(name):  # Its result would show the order.
            is_guarded = tokens[callee - 1] == ")" and tokens[callee - 2] != "void"
            is_first = (starts_statement(tokens, callee) and tokens[callee - 1] != ":") or (
                is_guarded and tokens[tokens.partner(callee - 1) - 1] in ("if", "for")
            )
            return is_first and tokens[tokens.partner(callee + 1) + 1] == ";"
        is_type = name in self._types or name == "constexpr"
        return is_type or bool(_CAST.fullmatch(name) or _MATHS.fullmatch(name))
