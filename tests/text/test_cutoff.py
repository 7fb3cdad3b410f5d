"""The limits on `MEMORY.md`, shrunk to 3 lines and 10 units. The recordings pin the real figures."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.text.cutoff import Cut, cut
from ctxsim.text.dialects import Cutoff
from ctxsim.text.javascript import length

SMALL = Cutoff(lines=3, units=10, split_character="", cleans=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", Cut("", None, 0)),
        ("a\nb\nc", Cut("a\nb\nc", None, 3)),
        ("a\n\nc\nd", Cut("a\n\nc", "lines", 3)),
        ("a\rb\rc\rd", Cut("a\rb\rc\rd", None, 1)),
        ("规" * 10, Cut("规" * 10, None, 1)),
        ("😀" * 6, Cut("😀" * 5, "size", 1)),
        ("12345\n7890\nx", Cut("12345\n7890", "size", 2)),
        ("12345\n78901\nx", Cut("12345", "size", 1)),
        ("12345678901\nx", Cut("1234567890", "size", 1)),
        ("1234\n1234\n1234\n1234", Cut("1234\n1234", "size", 2)),
    ],
)
def test_the_first_limit_reached_ends_the_text(text, expected):
    assert cut(text, SMALL) == expected


@pytest.mark.parametrize("half", ["", "\ufffd"])
def test_a_character_split_by_the_limit_is_replaced(half):
    assert cut("123456789😀", SMALL._replace(split_character=half)).text == "123456789" + half


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\r\nb\u2028c", Cut("a\nb\nc", None, 2)),
        ("a\u200b\0\u034f\t\u200db", Cut("a\t\u200db", None, 1)),
        ("> > a\n>b", Cut("a\n>b", None, 2)),
        ("\u200b" * 9 + "ab", Cut("a", "size", 1)),
    ],
)
def test_cleaning_comes_after_the_cut(text, expected):
    assert cut(text, SMALL._replace(cleans=True)) == expected


@settings(derandomize=True)
@given(st.text("a规😀\r\n", max_size=20).map(str.strip))
def test_what_loads_is_a_beginning_within_both_limits(text):
    kept = cut(text, SMALL)
    assert text.startswith(kept.text)
    assert length(kept.text) <= SMALL.units
    assert kept.kept_lines <= SMALL.lines
    assert (kept.by is None) == (kept.text == text)
