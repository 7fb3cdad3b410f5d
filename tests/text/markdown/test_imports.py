"""Where each `@` token stands, how it was found, and why it is refused."""

import pytest

from ctxsim.engine.tables.clients import select
from ctxsim.text.markdown.document import prepare
from ctxsim.text.markdown.imports import Import

OLD, NEW = (select(version)[0].text for version in ("2.1.240", "2.1.358"))


@pytest.mark.parametrize(
    ("raw", "line", "column"),
    [
        ("@a.md", 1, 0),
        ("\ufeff@a.md", 1, 1),
        ("one\r\ntwo @a.md\r\n", 2, 4),
        ("one\rtwo @a.md", 1, 8),
        ("---\nby: '@me'\n---\n\n@a.md", 5, 0),
        ("<!-- @x.md\n@y.md --> @a.md", 2, 10),
        ("```\n@x.md\n```\n@a.md", 4, 0),
        ("me@x.org `@x.md`\n[@](@x.md) **@a.md**", 2, 13),
        ("- one\n\t- two\n\t  > 😀 @a.md", 3, 7),
        ("> one\nlazy @a.md\n> more", 2, 5),
        ("> - one\nlazy\n> @a.md", 3, 2),
        ("text\n\n## @a.md ##", 3, 3),
        ("text\n@a.md\n===", 2, 0),
    ],
)
@pytest.mark.parametrize("dialect", [OLD, NEW], ids=["2.1.240", "2.1.358"])
def test_a_token_knows_its_place_in_the_file(dialect, raw, line, column):
    assert [(found.path, found.line, found.column) for found in prepare(raw, dialect).imports] == [
        ("a.md", line, column)
    ]


def test_a_repeated_token_is_reported_at_each_place():
    assert [(found.line, found.column) for found in prepare("@a.md @a.md\n\n@a.md", NEW).imports] == [
        (1, 0),
        (1, 6),
        (3, 0),
    ]


def test_the_token_is_as_typed_and_the_path_as_followed():
    assert prepare(r"See @my\ notes.md#top", NEW).imports == (
        Import(r"my\ notes.md#top", "my notes.md", 1, 4, "text", None),
    )


@pytest.mark.parametrize(
    ("raw", "origin"),
    [("- @a.md", "text"), ("- `see @a.md now`", "list_item"), ("<!-- c --> @a.md", "comment")],
)
def test_origin_tells_which_scan_found_the_token(raw, origin):
    assert [found.origin for found in prepare(raw, NEW).imports] == [origin]


@pytest.mark.parametrize(
    ("raw", "old", "new"),
    [
        ("@a.md).", ("a.md).", None), ("a.md", None)),
        ("@a.txt,", ("a.txt,", None), ("a.txt", "punctuation")),
        ("@规范.md", ("规范.md", "first_character"), ("规范.md", "first_character")),
        ("@a\0.md", ("a\0.md", "nul"), ("a\0.md", "nul")),
        ("<rules>\n@a.md\n</rules>", ("a.md", "html_block"), ("a.md", "html_block")),
    ],
)
def test_a_refused_token_is_kept_with_the_reason(raw, old, new):
    for dialect, expected in [(OLD, old), (NEW, new)]:
        assert [(found.path, found.refusal) for found in prepare(raw, dialect).imports] == [expected]
