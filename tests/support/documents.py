"""Pieces of Markdown, and what must hold for any document made of them. The tests and the fuzzer share both."""

from ctxsim.text.cutoff import cut
from ctxsim.text.javascript import WHITE_SPACE, length, trim
from ctxsim.text.markdown import import_search, inline_rules
from ctxsim.text.markdown.document import prepare
from ctxsim.text.markdown.limits import WorkLimit
from ctxsim.text.markdown.outline import plain_runs

INLINE_PIECES = (
    *(" ", " ", "\n", "\t", "\u3000", "a", "b_c", "规", "😀", ".", "!", "#", '"', "'", "\0"),
    *("@", "@a.md", " @b.md ", " @c_d.md", "\\", "\\ ", "*", "**", "_", "__", "`", "``", "`x`", "` @e.md `"),
    *("[", "]", "(", ")", "](", "[r]", "[x](u)", "![", "<", ">", "<b>", "<!--", "-->", "<a:b>", "<m@x.y>"),
)
PIECES = (
    *INLINE_PIECES,
    *("\n", "\n", "\n\n", "\r\n", "\r", "  ", "    ", "\ufeff", "\u2028", "\v", "İ"),
    *("- ", "-", "\n- ", "1. ", "2) ", "> ", "\n> ", "# ", "---", "---\n", "===", "```", "~~~"),
    *("<!-- c -->", "<div>", "<pre>", "</pre>", "<?", "?>", "[r]: u", "[r]:"),
)


def check_document(raw, client):
    document = prepare(raw, client.text)
    lines = raw.split("\n")
    assert document.text == trim(document.text)
    assert document.altered or document.text == trim(raw)

    for found in document.imports:
        assert lines[found.line - 1][found.column] == "@"
    for removal in document.removals:
        assert 1 <= removal.first_line <= removal.last_line <= len(lines)

    loaded = document.text.split("\n")
    assert list(document.source_lines) == sorted(document.source_lines)
    for text, number in zip(loaded, document.source_lines, strict=True):
        if not any(removal.first_line <= number <= removal.last_line for removal in document.removals):
            assert text.strip(WHITE_SPACE) in lines[number - 1]

    kept = cut(document.text, client.memory_cutoff)
    assert kept.kept_lines <= len(loaded)
    assert length(kept.text) <= client.memory_cutoff.units


def check_short_cut(text):
    """Where the short cut answers at all, it finds the tokens that markdown-it would."""
    if (plain := plain_runs(text)) is not None:
        assert _tokens(plain) == _tokens(inline_rules.runs(text, {"r"}, WorkLimit()))


def _tokens(runs):
    return [token for run in runs for token in import_search.tokens(run.text, run.at_signs)]
