import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.errors import CtxsimError
from ctxsim.text.patterns.pattern import Pattern
from ctxsim.text.patterns.pattern_set import conditions
from ctxsim.text.yaml import frontmatter
from ctxsim.text.yaml.frontmatter import Frontmatter

OLD, NEW = (client.patterns for client in (CLIENTS[0], CLIENTS[-1]))
both = pytest.mark.parametrize("dialect", [OLD, NEW], ids=["old", "new"])


def texts(paths, dialect):
    found = conditions(Frontmatter("valid", {"paths": paths}), dialect)
    return found and [pattern.text for pattern in found.patterns]


@both
@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("a, b/**,,", ["a", "b"]),
        (["a", [["b"], 1, None, {"c": "d"}]], ["a", "b"]),
        ("*.{ts, js},{a,b}{1,2}", ["*.ts", "*.js", "a1", "a2", "b1", "b2"]),
        ("{}{a,b}", ["{}{a,b}"]),
        ("{a,b", ["{a,b"]),
        ("a},b", ["a},b"]),
        ("a/**/**", ["a/**"]),
        (["**", "a"], ["**", "a"]),
        (["**", "**/**", "/**"], None),
        ([], None),
        (7, None),
    ],
)
def test_from_paths_to_patterns(paths, expected, dialect):
    assert texts(paths, dialect) == expected


def test_nested_groups_differ_by_client():
    assert texts("{a,{b,c}}", NEW) == ["a", "b", "c"]
    assert texts("{a,{b,c}}", OLD) == ["a}", "b", "c}"]


def test_a_match_says_what_was_written_and_where():
    parsed = frontmatter.parse('---\npaths:\n  - docs/**\n  - "x, *.{ts,js}"\n---\n', CLIENTS[-1].yaml)
    assert conditions(parsed, NEW).match("src/a.js") == Pattern("*.js", "*.{ts,js}", 4)


@both
@pytest.mark.parametrize("groups", [10, 40, 10_000])
def test_a_brace_bomb_stays_literal_and_spends_nothing(groups, dialect):
    assert texts(["{a,b}" * groups, "{c,d}"], dialect) == ["{a,b}" * groups, "c", "d"]


@both
@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        pytest.param(["{,}" * 10] * 2000, "too many brace groups", id="many bombs"),
        pytest.param("[" + " -\uffff" * 1000 + "]", "400,000 characters", id="wide ranges"),
    ],
)
def test_patterns_past_a_limit_are_refused(paths, cause, dialect):
    with pytest.raises(CtxsimError, match=cause):
        texts(paths, dialect)


@given(st.lists(st.lists(st.text("ab.*", min_size=1, max_size=2), min_size=1, max_size=3), max_size=4))
def test_flat_groups_multiply_alike_in_both_clients(groups):
    expected = ["x"]
    for group in groups:
        expected = [start + choice for start in expected for choice in group]
    written = "x" + "".join("{" + ",".join(group) + "}" for group in groups)
    assert texts(written, OLD) == texts(written, NEW) == expected
