import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.text.patterns.pattern import Pattern
from ctxsim.text.patterns.pattern_index import PatternIndex
from ctxsim.text.patterns.pattern_set import PatternSet

PIECES = [*"aAb/*?!éÉß😀", "/", "**", "**/", "/**", ".ts", "[a-b]", "[", "]", "\\", " ", "#"]
NAMES = ["a", "A", "b", "ab", "aba", "a.ts", "B.TS", ".ts", "é", "É", "ß", "😀", "..a", "!", "[", "a b"]

patterns = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
paths = st.lists(st.sampled_from(NAMES), max_size=4).map("/".join)


def pattern_set(*texts):
    return PatternSet(tuple(Pattern(text, text, 1) for text in texts))


def test_gives_the_matching_sets_in_order():
    index = PatternIndex(
        [pattern_set("*.ts", "!*.test.ts"), pattern_set("docs"), pattern_set("src/**/*"), pattern_set("/src/a*")]
    )
    assert list(index.matching("src/api/x.ts")) == [0, 2, 3]
    assert list(index.matching("SRC/x.test.ts")) == [2]
    assert list(index.matching("lib/docs/x.md")) == [1]
    assert list(index.matching("../x.ts")) == []


def test_a_very_deep_path():
    assert list(PatternIndex([pattern_set("**/a/**/b")]).matching("a/" * 2000 + "b")) == [0]


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.lists(st.lists(patterns, min_size=1, max_size=4), min_size=4, max_size=10), st.lists(paths, min_size=8))
def test_equals_asking_each_set(pattern_lists, files):
    sets = [pattern_set(*texts) for texts in pattern_lists]
    index = PatternIndex(sets)
    for path in files:
        assert list(index.matching(path)) == [number for number, each in enumerate(sets) if each.match(path)]


@pytest.mark.parametrize(
    "last", ["*", "*.ts", "*.d.ts", "*s", "a*", "a.ts", "?.ts", "*.t[s]", "*.", "*a*", "*.ts/", "**"]
)
def test_files_of_one_folder_share_only_the_answers_that_are_equal(last):
    names = ["b.ts", "a.ts", "A.TS", "bb.ts", "b.d.ts", ".ts", "ts", "b", "a", "b.", "b.ts.js", "ba.js", "..b.ts"]
    sets = [pattern_set(last), pattern_set(f"src/{last}"), pattern_set("*.js", f"!{last}")]
    index = PatternIndex(sets)
    for folder in ("", "src/", "src/lib/"):
        expected = [tuple(number for number, each in enumerate(sets) if each.match(folder + name)) for name in names]
        assert index.matching_each(folder, names) == expected
