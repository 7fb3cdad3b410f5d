"""What is stripped from a file, and on which lines. What loads is pinned by the recordings in tests/cases/text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.engine.tables.clients import CLIENTS, select
from ctxsim.text.markdown.document import Removal, prepare
from tests.support import documents

OLD, NEW = (select(version)[0].text for version in ("2.1.240", "2.1.358"))


@pytest.mark.parametrize(
    ("raw", "text", "lines"),
    [
        ("", "", [1]),
        ("\n\n \n", "", [1]),
        ("a\nb\n", "a\nb", [1, 2]),
        ("\n\na\n\nb\n\n", "a\n\nb", [3, 4, 5]),
        ("a\r\nb\r\n", "a\r\nb", [1, 2]),
        ("\ufeff---\nk: v\n---\n\na\nb", "a\nb", [5, 6]),
        ("---\nk: v\n--- a\nb", "a\nb", [3, 4]),
        ("a\n<!-- c -->\n\nb", "a\nb", [1, 4]),
        ("a\r\n<!-- c\r\nd -->\r\nb\r\n", "a\nb", [1, 4]),
        ("a\rb\n<!-- c -->\nd", "a\nb\nd", [1, 1, 3]),
        ("<!-- c\nd --> a\nb", "a\nb", [2, 3]),
        ("<!-- c -->\n", "", [1]),
    ],
)
def test_each_loaded_line_knows_its_line_in_the_file(raw, text, lines):
    document = prepare(raw, NEW)
    assert (document.text, list(document.source_lines)) == (text, lines)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_removals_name_their_lines_without_the_blank_ones_after(line_end):
    raw = "---\nk: v\n---\n\na\n\n<!-- one\ntwo -->\n\n\n[r]: url\n  'title'\n\nb\n".replace("\n", line_end)
    stripped = (Removal("frontmatter", 1, 3), Removal("comment", 7, 8))
    assert prepare(raw, NEW).removals == stripped
    assert prepare(raw, OLD).removals == (*stripped, Removal("definition", 11, 12))


def test_comments_beside_text_are_removed_one_by_one():
    document = prepare("x\n\n<!-- a\nb --> kept <!-- c -->\n", NEW)
    assert document.text == "x\n\n kept"
    assert document.removals == (Removal("comment", 3, 4), Removal("comment", 4, 4))


@pytest.mark.parametrize("raw", ["a <!-- c -->", "- <!-- c -->", "> <!-- c -->", "```\n<!-- c -->\n```", "<!-- open"])
def test_a_comment_that_stays_is_no_removal(raw):
    document = prepare(f"\n{raw}\n", NEW)
    assert (document.text, document.removals, document.altered) == (raw, (), False)


def test_folded_line_ends_count_as_an_alteration():
    raw = "a <!-- c -->\r\nb"
    assert prepare(raw, OLD).altered
    assert not prepare(raw, NEW).altered


@pytest.mark.parametrize("client", [CLIENTS[0], CLIENTS[-1]], ids=lambda client: client.version)
@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(documents.PIECES), min_size=5, max_size=40).map("".join))
def test_positions_hold_in_any_document(client, raw):
    documents.check_document(raw, client)
