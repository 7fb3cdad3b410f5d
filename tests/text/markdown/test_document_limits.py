"""Oversized and hostile files are read in full or refused by name."""

import pytest

from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.errors import CtxsimError
from ctxsim.text.markdown import limits
from ctxsim.text.markdown.document import prepare

NEWEST = CLIENTS[-1]


def read(raw, client=NEWEST):
    """Past the cache, which would keep these texts alive."""
    return prepare.__wrapped__(raw, client.text)


@pytest.mark.parametrize("client", [CLIENTS[0], CLIENTS[-1]], ids=lambda client: client.version)
@pytest.mark.parametrize("marker", ["> ", "- "])
def test_containers_nest_up_to_the_limit(client, marker):
    deepest = marker * limits.MAX_DEPTH + "@a.md"
    assert [found.path for found in read(deepest, client).imports] == ["a.md"]
    with pytest.raises(CtxsimError, match="nested more than 100 levels"):
        read(marker + deepest, client)


def test_emphasis_nests_up_to_the_limit():
    marks = "**" * limits.MAX_DEPTH
    assert [found.path for found in read(f"{marks}@a.md{marks}").imports] == ["a.md"]
    with pytest.raises(CtxsimError, match="nested more than 100 levels"):
        read(f"*{marks}@a.md{marks}*")


def test_unclosed_comments_stay_and_hide_what_follows():
    raw = "<!--\n" * 100_000 + "@a.md"
    document = read(raw)
    assert document.text == raw
    assert [(found.line, found.refusal) for found in document.imports] == [(100_001, "html_block")]


def test_twenty_thousand_imports_are_all_found():
    document = read("".join(f"@f{number}.md\n" for number in range(20_000)))
    assert [(found.path, found.line) for found in document.imports] == [(f"f{n}.md", n + 1) for n in range(20_000)]


def test_the_largest_file_that_loads_is_read():
    paragraph = "Some *prose* that names `@scope/package`, and goes on for as long as such a line does.\n" * 8 + "\n"
    count = NEWEST.instruction_bytes // len(paragraph) - 1
    document = read(f"<!-- c -->\n{paragraph * count}@a.md")
    assert [(found.path, found.line) for found in document.imports] == [("a.md", 9 * count + 2)]


def test_a_file_with_nothing_to_look_for_has_no_limit():
    assert len(read(">" * 1000 + "a\n" * limits.MAX_STEPS).source_lines) == limits.MAX_STEPS


@pytest.mark.parametrize("unit", ["*a ", "_", "[", "[a](", "`a``", "<?", "\\", "@a ", "\n", "> a\nb\n"])
def test_every_kind_of_work_is_counted(unit, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 2000)
    with pytest.raises(CtxsimError, match="too many"):
        read(f"a *@a.md* {unit * 2000}")


def test_a_refusal_names_the_file(cli, tmp_path):
    (tmp_path / "CLAUDE.md").write_text(">" * 100_000 + " @a.md")
    result = cli("-C", tmp_path, "--project-only")
    assert result.status == 2
    assert "CLAUDE.md: its Markdown is nested more than 100 levels deep." in result.err
