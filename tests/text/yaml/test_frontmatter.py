import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.errors import CtxsimError
from ctxsim.text.javascript import SPACE
from ctxsim.text.yaml import frontmatter

OLD, NEW = (client.yaml for client in (CLIENTS[0], CLIENTS[-1]))


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("---\na: b\n---\n\nbody\n", ("a: b\n", "body\n")),
        ("\ufeff--- \r\n\r\na: b\r\n---\r\nbody", ("a: b\r\n", "body")),
        ("---\na: b---c\n---\nbody", ("a: b", "c\n---\nbody")),
        ("---\n---\nbody", ("", "body")),
        ("---\na: b\n", (None, "---\na: b\n")),
        ("\n---\na: b\n---\n", (None, "\n---\na: b\n---\n")),
    ],
)
def test_split(raw, expected):
    assert frontmatter.split(raw) == expected


@settings(max_examples=300)
@given(
    st.sampled_from(["---\n", "\ufeff---\r\n", "---", ""]),
    st.lists(st.sampled_from(["---", "---\n", "-", "\n", " ", "\xa0", "\x1c", "a: b", "a: b\n", "["])).map("".join),
)
def test_split_equals_one_expression(opening, rest):
    raw = opening + rest
    found = re.match(rf"(?s)\ufeff?---{SPACE}*\n(.*?)---{SPACE}*", raw)
    assert frontmatter.split(raw) == ((found[1], raw[found.end() :]) if found else (None, raw))


@pytest.mark.parametrize(
    ("raw", "status", "values"),
    [
        ("body", "none", {}),
        ("---\n---\n", "valid", {}),
        ("---\njust words\n---\n", "valid", {}),
        ("---\npaths: src/*.ts\n---\n", "valid", {"paths": "src/*.ts"}),
        ("---\npaths: **/*.ts\n---\n", "repaired", {"paths": "**/*.ts"}),
        ("---\npaths:\n\t- a\n---\n", "repaired", {"paths": ["a"]}),
        ("---\npaths:\n  - **/*.ts\n---\n", "broken", {}),
    ],
)
@pytest.mark.parametrize("dialect", [OLD, NEW])
def test_status_and_values(raw, status, values, dialect):
    parsed = frontmatter.parse(raw, dialect)
    assert (parsed.status, parsed.values) == (status, values)


@pytest.mark.parametrize("first", ["name: x", "name: 1", "name: @x"], ids=["plain", "parsed", "repaired"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_lines_count_from_the_top_of_the_file(first, line_end):
    parsed = frontmatter.parse(f"---\n\n{first}\npaths:\n  - a\n\n  - b\n---\n".replace("\n", line_end), NEW)
    assert parsed.lines == {"name": 3, "paths": 4}
    assert [parsed.line_of("paths", text) for text in ("a", "b", "other")] == [5, 7, 4]
    assert parsed.line_of("missing", "a") == 1


def test_a_huge_block_is_broken_or_refused():
    raw = "---\n" + "a: b\n" * 100_000 + "---\nbody"
    assert frontmatter.split(raw)[1] == "body"
    assert frontmatter.parse(raw, NEW).status == "broken"
    with pytest.raises(CtxsimError, match="longer than 131,072"):
        frontmatter.parse(raw, OLD)


def test_a_common_rule_imports_no_parser():
    program = """
import sys
from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.text.yaml import frontmatter
from ctxsim.text.patterns import pattern_set
parsed = frontmatter.parse('---\\ndescription: API\\npaths:\\n  - "src/**/*.{ts,tsx}"\\n---\\nrule', CLIENTS[-1].yaml)
print(pattern_set.conditions(parsed, CLIENTS[-1].patterns).match("src/a/b.tsx").text)
print(sorted({"yaml", "frontmatter", "pathspec"} & set(sys.modules)))
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert output.splitlines() == ["src/**/*.tsx", "[]"]


def test_a_refusal_names_the_file(cli, tmp_path, monkeypatch):
    rule = tmp_path / ".claude/rules/deep.md"
    rule.parent.mkdir(parents=True)
    rule.write_text(f"---\npaths: {'[' * 200}{']' * 200}\n---\nrule\n")
    monkeypatch.chdir(tmp_path)
    result = cli("--project-only")
    assert result.status == 2
    assert "deep.md: The frontmatter nests more than 100 levels deep." in result.err
