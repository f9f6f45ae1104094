"""Files' bytes as text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyacl_gather._text import decode, source_text

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))


@given(texts, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert decode(f"a{text}".encode(encoding)).text == f"a{text}"


@pytest.mark.parametrize(("comment", "encoding"), [("運算乗", "gbk"), ("é ", "latin-1")])
def test_a_local_code_page(comment, encoding):
    assert source_text(f"// {comment}\r\nint a;\r".encode(encoding)) == f"// {comment}\nint a;\n"
