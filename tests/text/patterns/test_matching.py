import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from ctxsim.text.patterns.matching import Matcher


def oracle_hits(pattern, name, is_folder):
    """One whole pattern through pathspec, respelled where the client is not git. It may backtrack."""
    pattern = "*" if pattern == "!" else re.sub(r"^!([!#]?)", lambda found: found[1] and "\\" + found[1], pattern)
    pattern = re.sub(r"^/?(.+)/\*\*/$", r"/\1/", pattern)
    if pattern.endswith("/") and not is_folder:
        return False
    try:
        regex = GitIgnoreSpecPattern(re.sub(r"(?<!\\)\[([!^])([^]]*)\]", r"[\2\1]", pattern.removesuffix("/"))).regex
    except (ValueError, re.error):
        return False
    return bool(regex and (regex.fullmatch(name) if regex.pattern.endswith("$)") else regex.search(name)))


def oracle(patterns, path):
    names = path.lower().split("/")
    steps = (
        [pattern for pattern in patterns if oracle_hits(pattern.lower(), "/".join(names[:depth]), depth < len(names))]
        for depth in range(1, len(names) + 1)
    )
    return any(found and not found[-1].startswith("!") for found in steps)


def matches(pattern, path):
    return Matcher([pattern]).deciding(path) is not None


segments = st.one_of(
    st.sampled_from(["a", "b", "*", "**", "*.ts", "a*"]),
    st.lists(st.sampled_from([*"aAb*?é", ".ts", "[a-b]", "[!a]", "[B]"]), min_size=1, max_size=4).map("".join),
)
patterns = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "", "!"]),
    st.sampled_from(["", "", "/"]),
    st.lists(segments, min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "", "/"]),
).filter(lambda pattern: not re.match(r"!?(/?\*\*/\*\*|/\*\*$)", pattern))  # The oracle lacks pattern-regex-leaks.
paths = st.lists(st.sampled_from(["a", "B", "ab", "aba", "a.ts", "b.TS", "É", "!"]), min_size=1, max_size=4)


@settings(derandomize=True, max_examples=250)
@given(st.lists(patterns, min_size=1, max_size=3), st.lists(paths.map("/".join), min_size=5, max_size=8))
def test_equals_pathspec_folder_by_folder(texts, files):
    matcher = Matcher(texts)
    for path in files:
        assert (matcher.deciding(path) is not None) == oracle(texts, path)


@pytest.mark.parametrize(
    ("texts", "path", "deciding"),
    [
        (["*.ts", "a.*"], "a.ts", 1),
        (["src", "*.ts"], "src/a.ts", 0),
        (["src", "!*.ts"], "src/a.ts", 0),
        (["*.ts", "!a.*"], "a.ts", None),
        (["*"], "", None),
        (["*"], "..data/a", None),
    ],
)
def test_which_pattern_decides(texts, path, deciding):
    assert Matcher(texts).deciding(path) == deciding


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        pytest.param("*a" * 100 + "*b*", "a" * 254 + "b", "b" + "a" * 254, id="stars"),
        pytest.param("*[a]" * 100 + "?[b]", "a" * 254 + "b", "a" * 255, id="classes"),
        pytest.param("a/**/" * 100 + "b/c", "a/" * 300 + "b/c", "a/" * 300 + "c", id="folders"),
        pytest.param("a" + "*" * 50_000 + "b", "ab", "ba", id="a run of stars"),
    ],
)
def test_wildcard_bombs_are_answered(pattern, hit, miss):
    assert matches(pattern, hit)
    assert not matches(pattern, miss)


@pytest.mark.filterwarnings("error")
@given(st.text("a/*?[]\\^!-&~|#( \né😀", max_size=10), st.text("a/[é😀\n\udc80", max_size=5))
def test_an_odd_pattern_does_not_disturb_the_next(pattern, name):
    assert Matcher([pattern, "/x"]).deciding(f"x/{name}") == 1
