"""The short cut around markdown-it: when it is taken, and that it changes nothing."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.text.markdown.outline import plain_runs
from tests.support import documents

ORDINARY_FILE = """\
# Rules <!-- for the team -->

@AGENTS.md

- **Always** import from `@scope/package`, see [the `docs`](https://example.org/a_b) and @docs/code_style.md.
- [ ] Write to team@example.org (@alice)

<!-- A note -->
"""


@settings(derandomize=True, max_examples=1000)
@given(st.lists(st.sampled_from(documents.INLINE_PIECES), min_size=2, max_size=12).map("".join))
def test_the_short_cut_agrees_with_the_parser(text):
    documents.check_short_cut(text)


@pytest.mark.parametrize(
    "text", ["**@a.md**", "`x`@a.md", "``x @a.md ``", "[x]( @a.md )", "<b @a.md >", "@a__b__.md", "`open @a.md"]
)
def test_a_token_amid_markup_is_left_to_the_parser(text):
    assert plain_runs(text) is None


def test_an_ordinary_file_does_not_import_the_parser():
    program = (
        "import sys; from ctxsim.engine.tables.clients import CLIENTS;"
        "from ctxsim.text.markdown.document import prepare;"
        "found = prepare(sys.stdin.read(), CLIENTS[-1].text).imports;"
        "print(*(token.path for token in found), 'markdown_it' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], input=ORDINARY_FILE, capture_output=True, text=True)
    assert done.stdout.split() == ["AGENTS.md", "docs/code_style.md", "False"]
