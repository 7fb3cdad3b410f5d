import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.errors import CtxsimError
from ctxsim.text.yaml import frontmatter, yaml_plain, yaml_values

PIECES = [*"ab1 \t\r\n:-#\"'[]{},&*!|>?%@\\.~é😀\0\x85\xa0\u2028\ufeff", ": ", "- ", "\n  ", "paths", "<<", "&a ", "*a"]
noise = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
scraps = st.lists(st.sampled_from(PIECES), max_size=2).map("".join)
values = st.one_of(
    st.sampled_from(["a", "src/**/*.ts", "true", "True", "null", "1", "[]", "[\"a\", 'b',]", '["a" "b"]', "a, b"]),
    *(scraps.map(form.format) for form in ("a{}", "a{}b", '"{}"', "'{}'", '["{}"]')),
)
lines = st.one_of(
    st.builds("{}: {}".format, st.sampled_from(["a", "paths", "b-c", "null", "TRUE"]), values),
    st.builds("paths:\n{0}- {1}\n{0}- {2}".format, st.sampled_from(["", "  "]), values, values),
    st.sampled_from(["", "# c", "a:", " - a", "- a"]),
)


def load(text):
    return yaml_values.load(text, closing_bracket_needs_indent=True)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("yes", "yes"),
        ("2026-01-01", "2026-01-01"),
        ("1_000", "1_000"),
        ("~", None),
        ("TRUE", True),
        ("010", 10),
        ("0x1f", 31),
        ("-1.5e1", -15.0),
        ("'1'", "1"),
        ("!!str 1", "1"),
        ("!x", ""),
        ('"\\ud83d\\ude00"', "😀"),
        ("a\u2028b\x7f", "a\u2028b\x7f"),
        ("[?.ts]", ["?.ts"]),
        ("{b: 1, b: 2}", {"b": 2}),
    ],
)
def test_values_follow_yaml_1_2(written, value):
    assert load(f"a: {written}\n").value == {"a": value}


@pytest.mark.parametrize(
    "text",
    [
        'description: Rules for the API (v2), día a día\nalwaysApply: false\n\npaths:\n  - "a/**"\n  - b/*.ts\n',
        "# why\r\npaths: ['a', \"b\"]\r\n",
        "globs:\npaths:\n- a\n",
    ],
)
def test_common_blocks_are_plain(text):
    assert yaml_plain.load(text) == load(text) is not None


@settings(max_examples=600)
@given(st.lists(lines, min_size=1, max_size=3), st.sampled_from(["\n", "\r\n", " \n"]))
def test_the_short_cut_equals_the_parser(block, line_end):
    text = line_end.join([*block, ""])
    assert yaml_plain.load(text) in (None, load(text))


@settings(max_examples=300)
@given(st.lists(noise | lines, max_size=4).map("\n".join), st.sampled_from(CLIENTS))
def test_any_text_gets_a_status_and_lines_inside_the_file(text, client):
    raw = f"---\n{text}\n---\n"
    parsed = frontmatter.parse(raw, client.yaml)
    assert parsed.status in ("valid", "repaired", "broken")
    assert all(2 <= line <= raw.count("\n") + raw.count("\r") for line in parsed.lines.values())


def doubling(times):
    return "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(times))


def test_an_alias_bomb_is_not_yaml():
    assert load(doubling(200) + "*a200 : as a key\n<<: *a200\n") is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param(doubling(15), "aliases", id="doubling"),
        pytest.param("a: &a x\nb: [" + "*a," * 2000 + "]", "aliases", id="many aliases"),
        pytest.param(f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}", "aliases", id="deep by alias"),
        pytest.param("a: " + "[" * 60_000, "100 levels", id="brackets"),
        pytest.param("- " * 30_000, "100 levels", id="dashes"),
        pytest.param("a:\n" + "- ,x\n" * 1000, "stray", id="respellings"),
    ],
)
def test_text_past_a_limit_is_refused(text, cause):
    with pytest.raises(CtxsimError, match=cause):
        load(text)


def test_an_alias_cannot_hold_itself():
    assert load("a: &a [*a]") is None
