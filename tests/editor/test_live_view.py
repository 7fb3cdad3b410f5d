"""The server's answer for the Live view."""

import pytest

from tests.editor.client import labels, row, sections
from tests.transcripts.writer import RunningLog

STARTUP = {"CLAUDE.md": "# Shop\n\n@docs/style.md"}
RULE, NESTED = ".claude/rules/api.md", "api/CLAUDE.md"


@pytest.fixture
def log(editor, shop):
    with RunningLog(editor.home, shop) as log:
        yield log


@pytest.fixture
def live(editor, shop):
    def ask(file="api/orders.ts"):
        while (answer := editor.view("live", file=shop / file))["more"]:
            assert "Reading the transcript" in answer["message"]
        return answer

    return ask


def read_orders(log):
    log.read("api/orders.ts")
    log.load(NESTED, "Handlers live here.\n")
    log.load(RULE, "Validate each request.\n", raw="---\npaths: api/**/*.ts\n---\nValidate each request.\n")
    log.reply()


def test_the_view_follows_a_read_and_a_compaction(live, log, shop):
    assert live()["message"].endswith("Waiting for one.")
    log.begin(STARTUP)
    answer = live()
    assert (answer["title"], answer["message"]) == ("session s1 · claude-haiku-4-5", "")
    assert row(answer["rows"], "In context")["description"] == "30,000 tokens billed"
    causes = {one["label"]: one["description"] for one in row(answer["rows"], "In context")["children"]}
    assert {"instructions", "prompts", "unexplained"} < set(causes)
    assert sum(int(tokens.replace(",", "")) for tokens in causes.values()) == 30_000
    assert sections(answer)["Not loaded for orders.ts"] == [NESTED, RULE]
    assert row(answer["rows"], "Not loaded")["children"][0]["target"]["uri"] == (shop / NESTED).as_uri()
    assert "Not loaded for style.md" not in sections(live("docs/style.md"))

    log.billed = 195_000
    read_orders(log)
    answer = live()
    assert "Not loaded for orders.ts" not in sections(answer)
    assert {NESTED, RULE} < set(sections(answer)["Loaded now"])
    assert row(answer["rows"], "Next compaction")["color"] == "list.warningForeground"

    log.compact()
    answer = live()
    assert row(answer["rows"], "In context")["description"] == "unknown"
    assert sections(answer)["Dropped by the last compaction"] == [NESTED, RULE, "The history"]
    assert row(answer["rows"], "Not loaded")["children"][0]["description"] == "the last compaction dropped it"

    log.startup(STARTUP)
    log.billed = 21_000
    read_orders(log)
    answer = live()
    dropped = row(answer["rows"], "Dropped")["children"]
    assert "loaded again since" in dropped[0]["description"]
    assert dropped[-1]["description"] == "billed 195,000 before, 21,000 after"
    assert "Not loaded for orders.ts" not in sections(answer)


def test_a_rule_that_is_newer_than_the_conversation_is_missed_too(editor, live, log, shop):
    read_orders(log.begin(STARTUP))
    assert "Not loaded for orders.ts" not in sections(live())
    (new := shop / ".claude/rules/new.md").write_text("---\npaths: api/**\n---\nNew.\n")
    editor.report(new, "created")
    assert sections(live())["Not loaded for orders.ts"] == [".claude/rules/new.md"]


def test_what_happens_to_the_log_is_shown_until_the_conversation_goes_on(editor, live, log, shop):
    log.begin(STARTUP)
    live()
    with RunningLog(editor.home, shop, session="s2") as newer:
        newer.begin(STARTUP)
        assert [live()["message"] for _ in range(2)] == ["Session s2 is now the newest conversation."] * 2
        read_orders(newer)
        assert live()["message"] == ""
    for path in (log.path, newer.path):
        path.unlink()
    answer = live()
    assert answer["rows"] == []
    assert answer["message"].startswith("The transcript of session s2 was deleted. This project has no conversation")


def test_each_folder_has_its_own_conversation(editor, live, log, tmp_path):
    log.begin(STARTUP)
    other = editor.workspace(tmp_path / "other", {"main.go": ""})
    assert editor.view("live", file=other / "main.go")["rows"] == []
    assert live()["rows"]


def test_text_from_the_log_stays_text(live, log):
    log.begin(STARTUP | {"a\u202e\x1b.md": "x"})
    assert r"a\u202e\x1b.md" in labels(live()["rows"])
