import pytest

from ctxsim import Change, CtxsimError, Project

TEXT = "---\nowner: me\n---\n\nKept.\n\n<!-- one\ntwo -->\n\n<!-- a --> half\n\nLast. <!-- inline -->\n\n"
INDEX = "~/.claude/projects/-home-dev-proj/memory/MEMORY.md"
FATES = {1: "frontmatter", 2: "frontmatter", 5: None, 7: "comment", 8: "comment", 10: None, 12: None, 13: "blank"}


def start(files, **options):
    return Project.from_files(files, **options).start()


@pytest.mark.parametrize("saved", [TEXT, TEXT.replace("\n", "\r\n"), f"\ufeff{TEXT}"], ids=["plain", "crlf", "bom"])
def test_each_line_has_its_fate(saved):
    session = start({"CLAUDE.md": saved})
    answers = {line: session.why("CLAUDE.md", line) for line in FATES}
    assert {line: None if why.loaded else why.reason for line, why in answers.items()} == FATES
    assert "in part" in answers[10].verdict
    assert "in part" not in answers[12].verdict


def test_the_cutoff_counts_lines_after_comments_are_gone():
    session = start({INDEX: "<!-- a\nb -->\n" + "".join(f"- {n}\n" for n in range(205))})
    assert [session.why(INDEX, line).loaded for line in (202, 203)] == [True, False]


def test_one_long_line_is_cut_in_the_middle():
    session = start({INDEX: "x" * 30_000 + "\n- next\n"})
    assert "in part" in session.why(INDEX, 1).verdict
    assert session.why(INDEX, 2).reason == "cut"


def test_a_line_of_a_waiting_file_waits_unless_it_can_never_load():
    session = start({"pkg/CLAUDE.md": TEXT, "pkg/a": ""})
    kept, comment = session.why("pkg/CLAUDE.md", 5), session.why("pkg/CLAUDE.md", 7)
    assert (kept.loaded, kept.reason, len(kept.loads_after)) == (False, "waiting", 1)
    assert (comment.loaded, comment.reason, comment.loads_after) == (False, "comment", ())


def test_a_comment_reaches_the_model_raw_or_by_a_read():
    files = {"pkg/CLAUDE.md": TEXT, "pkg/a": ""}
    assert start(files, client="2.1.240").apply("read:pkg/a", "compact").why("pkg/CLAUDE.md", 7).loaded
    assert start(files).apply("read:pkg/a", "read:pkg/CLAUDE.md").why("pkg/CLAUDE.md", 7).reason == "read"


def test_only_the_mentioned_lines():
    session = start({"a.txt": "1\n2\n3\n"}).apply("prompt:See @a.txt#L2-2")
    assert [session.why("a.txt", line).loaded for line in (1, 2, 3)] == [False, True, False]


def test_a_line_added_since_the_start():
    session = start({"CLAUDE.md": "Old.\n"}, mode="print").apply(Change("CLAUDE.md", "New.\nOld.\n"))
    assert (session.why("CLAUDE.md", 1).reason, session.why("CLAUDE.md", 2).loaded) == ("changed", True)


@pytest.mark.parametrize("line", [0, 2])
def test_a_line_that_is_not_there(line):
    with pytest.raises(CtxsimError, match=f"has 1 line, so there is no line {line}"):
        start({"CLAUDE.md": "One.\n"}).why("CLAUDE.md", line)
