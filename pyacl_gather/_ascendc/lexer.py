"""The lexer. A text may be Unicode, or have one character for each byte."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

# What is never closed runs to the end, so that no text is searched twice. A `>` stands alone,
# because it may close template arguments.
_TOKEN = r"""
    (?P<gap> GAPS | /\*.*?(?:\*/|\Z) )
  | (?P<prefix>u8|[uUL])?R"(?P<tag>[^\s()\\]{0,16})\((?P<raw>.*?)(?:\)(?P=tag)"|\Z)
  | (?:u8|[uUL])?(?: "(?:[^"\\\n]|ESCAPE)*"? | '(?:[^'\\\n]|ESCAPE)*'? )
  | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
  | (?P<word> (?: [\w$] | [^\x00-\x7f]
                | \\u[\da-fA-F]{4} | \\U00(?:0[\da-fA-F]|10)[\da-fA-F]{4} )+ )
  | LAUNCH \.\.\. | :: | -> | -- | \+\+ | && | \|\| | <<=? | [-+*/%&|^<>=!]= | .
"""
_AS_WRITTEN = {
    "GAPS": r"\s+ | \\\n | //(?:\\\n|[^\n])*",
    "ESCAPE": r"\\.",
    "LAUNCH": "<<< | >>>(?!>) |",
}
_PREPROCESSED = {
    "GAPS": r"\s+? (?=^\#) | \s+ | ^\#[^\n]* | //[^\n]*",
    "ESCAPE": r"\\[^\n]",
    "LAUNCH": "",
}
_ESCAPED_LETTER = re.compile(r"\\u.{4}|\\U.{8}")


@functools.cache
def _pattern(as_written: bool) -> re.Pattern[str]:
    parts = _AS_WRITTEN if as_written else _PREPROCESSED
    pattern = re.sub("|".join(parts), lambda name: parts[name[0]], _TOKEN)
    return re.compile(pattern, re.VERBOSE | re.DOTALL | re.MULTILINE | re.ASCII)


def lex(text: str, start: int = 0, *, as_written: bool = False) -> Iterator[re.Match[str]]:
    """Yield the tokens, and the white space and comments between them as the group ``gap``.

    In preprocessed text a directive is a gap too. In text `as_written` it has tokens, a backslash
    continues a line, and each bracket of a launch is one token.
    """
    return _pattern(as_written).finditer(text, start)


def unescaped(word: str) -> str:
    """Return a name with its letters, where GCC has written escapes for them."""
    return _ESCAPED_LETTER.sub(lambda escape: chr(int(escape[0][2:], 16)), word)


def tokenize(text: str) -> list[str]:
    """Return the tokens of preprocessed text, with ``>>`` and ``>>=`` in one piece."""
    tokens: list[str] = []
    is_joinable = False
    for match in lex(text):
        token = match[0]
        if is_joinable and token[0] == ">":
            token = tokens.pop() + token
        if match["gap"] is None:
            tokens.append(unescaped(token) if match["word"] and "\\" in token else token)
        is_joinable = token == ">"
    return tokens
