from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxsim.errors import CtxsimError
from ctxsim.text.patterns.globs import matches


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        ("**/CLAUDE.md", "/CLAUDE.md", "/p/claude.md"),
        ("/p/*/x.md", "/p/.a/x.md", "/p/a/b/x.md"),
        ("/p/**/x.md", "/p/x.md", "/px.md"),
        ("/p/a**.md", "/p/ab.md", "/p/a/b.md"),
        ("/p/a/**", "/p/a", "/p/ab"),
        ("/p/a*/**", "/p/ab/c", "/p/ab"),
        ("/p/{a,b/{c,d}}", "/p/b/d", "/p/b"),
        ("/p/{1..3}", "/p/2", "/p/4"),
        ("/p/[^a]", "/p/b", "/p/a"),
        ("/p/[!a]", "/p/a", "/p/b"),
        ("/p/[[:digit:]]", "/p/1", "/p/a"),
        ("**/[id]", "/p/[id]", "/p/id"),
        ("**/(app)", "/p/app", "/p/(app)"),
        ("/p/(app)", "/p/(app)", "/p/(web)"),
        ("/p/!(a)/x", "/p/b/x", "/p/a/x"),
        ("/p/+(a|bc)", "/p/abca", "/p/ab"),
        ("\\p\\*.md", "/p/a.md", "/q/a.md"),
        ("!**/a.md", "/p/b.md", "/p/a.md"),
        pytest.param("/" + "*a" * 200 + "b", "/" + "a" * 250 + "b", "/" + "a" * 250, id="stars"),
        pytest.param("/" + "{a,b}" * 200, "/" + "ab" * 100, "/" + "ab" * 101, id="braces"),
        pytest.param("/" + "+(" * 8 + "a" + ")" * 8, "/" + "a" * 50, "/" + "a" * 50 + "b", id="repeats"),
    ],
)
def test_dialect(pattern, hit, miss):
    assert matches(pattern, hit)
    assert not matches(pattern, miss)


@pytest.mark.parametrize("pattern", ["", "x.md", "p/**", "~/x.md", "/p", "/p/", "/p/{x.md", "/p/[z-a].md"])
def test_patterns_that_miss(pattern):
    assert not matches(pattern, "/p/x.md")


@pytest.mark.parametrize(
    "pattern", ["[" * 5000, "{" * 100 + "}" * 100, "/" + "*(*)" * 1000], ids=["long", "deep", "slow"]
)
def test_a_pattern_past_a_limit_is_refused(pattern):
    with pytest.raises(CtxsimError, match="claudeMdExcludes"):
        matches(pattern, "/" + "a" * 200)


@given(st.lists(st.sampled_from([*"ab.?", "*a", "[ab]", "[a-c]"])).map("".join), st.text("abc.", max_size=4))
def test_one_name_equals_fnmatch(pattern, name):
    assert matches(f"/p/{pattern}", f"/p/{name}") == fnmatchcase(name, pattern)


@pytest.mark.filterwarnings("error")
@given(st.text('a/*?[]^!-&~|(){},.+@:"é', min_size=1, max_size=12))
def test_any_pattern_matches_its_own_text_and_survives_others(pattern):
    assert matches(pattern, pattern)
    assert matches(pattern, "/a/é.a") in (True, False)
