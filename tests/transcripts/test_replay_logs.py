"""Logs made to order: files that have changed since, damage, and length."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.transcripts import history, records
from tests.transcripts.samples import (
    NAMES,
    NEW,
    OLD,
    absent,
    case,
    differences,
    held,
    replayed,
    sessions,
    short,
    titles,
)
from tests.transcripts.writer import Log

RULE = "---\npaths: a/**\n---\nrule\n"
FILES = {"a/x.ts": "x\n", ".claude/rules/a.md": RULE}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "session.jsonl"


def test_a_rule_that_the_client_did_not_load_is_one_difference_and_stays_out(path):
    with Log(path) as log:
        log.read("a/x.ts")
        log.read("a/y.ts")
        log.reply()
    replay, steps = replayed(FILES, path)
    assert (differences(replay), held(steps[-1])) == ([((1,), "only_simulated", ".claude/rules/a.md")], [])


def test_a_load_that_nothing_explains_is_a_difference_and_stays_in(path):
    with Log(path) as log:
        log.read("b/x.ts")
        log.load(".claude/rules/a.md", "rule\n", RULE)
        log.read("a/x.ts")
        log.reply()
    replay, steps = replayed(FILES, path)
    assert differences(replay) == [((1,), "only_in_log", ".claude/rules/a.md")]
    assert (replay.totals.differences[0][1].decision.reason, held(steps[-1])) == (
        "no_match",
        [".claude/rules/a.md"],
    )


def test_sibling_rules_take_the_logs_order(path):
    with Log(path) as log:
        log.read("a/x.ts")
        for name in "ba":
            log.load(f".claude/rules/{name}.md", "rule\n", RULE)
        log.reply()
    replay, steps = replayed(FILES | {".claude/rules/b.md": RULE}, path)
    assert (held(steps[-1]), replay.totals.notes) == ([".claude/rules/b.md", ".claude/rules/a.md"], {})


@pytest.mark.parametrize(("version", "answered"), [(NEW, False), ("2.0.1", True)], ids=["cut short", "old client"])
def test_a_load_that_the_log_may_lack_is_inferred(path, version, answered):
    with Log(path, version) as log:
        log.read("a/x.ts")
        if answered:
            log.reply()
    replay, (_, read) = replayed(FILES, path)
    assert (differences(replay), [read.is_inferred(item) for item in read.step.context.instructions]) == ([], [True])


def test_instruction_files_start_as_the_conversation_found_them(path):
    with Log(path, OLD) as log:
        log.read("a/x.ts")
        log.create(".claude/rules/a.md", RULE)
        log.edit("CLAUDE.md", "before\n", "before", "after")
        log.compact("manual")
        log.read("a/y.ts")
        log.load(".claude/rules/a.md", "rule\n", RULE)
        log.reply()
    replay, steps = replayed(FILES | {"CLAUDE.md": "after\n"}, path)
    texts = [[item.text.strip() for item in played.step.context.instructions] for played in (steps[1], steps[-1])]
    assert (texts, differences(replay), replay.totals.changed) == ([["before"], ["after", "rule"]], [], [])


def test_an_edited_import_is_read_anew(path):
    with Log(path, OLD) as log:
        log.edit("version.txt", "one\n", "one", "two")
        log.compact("manual")
    steps = replayed({"CLAUDE.md": "@version.txt", "version.txt": "one\n"}, path)[1]
    assert [played.step.context.instructions[1].text.strip() for played in steps] == ["one", "one", "two"]


def test_an_edit_after_a_compaction_lacks_the_rule_unless_the_model_read_it(path):
    with Log(path, OLD) as log:
        log.read("a/x.ts")
        log.load(".claude/rules/a.md", "rule\n", RULE)
        log.edit("a/with.ts")
        log.compact()
        log.edit("a/without.ts")
        log.call("Edit", {"file_path": "a/failed.ts"}, "no", is_error=True)
        log.read(".claude/rules/a.md", RULE)
        log.edit("a/read-first.ts")
    assert absent(replayed(FILES, path)[0]) == {".claude/rules/a.md": ["a/without.ts"]}


def test_a_refused_read_loads_nothing(path):
    with Log(path) as log:
        log.call("Read", {"file_path": "a/x.ts"}, "refused", is_error=True)
        log.reply()
    replay, steps = replayed(FILES, path)
    assert (differences(replay), held(steps[-1])) == ([], [])


def test_a_mention_that_the_simulation_refuses_is_attached(path):
    with Log(path) as log:
        log.prompt()
        log.attach("file", filename=log.at("a.zip"), content={"file": {"content": "text"}})
        log.reply()
    assert replayed({}, path)[1][-1].step.context.paths == ("/home/dev/proj/a.zip",)


def test_an_upgrade_is_a_resume_under_the_new_clients_rules(path):
    with Log(path, OLD) as log:
        log.edit("a/x.ts")
        log.reply()
        log.common["version"] = NEW
        log.edit("a/x.ts")
        log.load(".claude/rules/a.md", "rule\n", RULE)
        log.reply()
    replay, steps = replayed(FILES, path)
    assert (titles(steps), differences(replay)) == (["start", "edit:a/x.ts", "resume", "edit:a/x.ts"], [])


def test_one_inferred_resume_covers_what_loaded_since_the_real_one(path):
    with Log(path, OLD) as log:
        for folder, loads in (("a", True), ("b", True), ("a", True), ("b", False)):
            log.read(f"{folder}/x.ts")
            if loads:
                log.load(f"{folder}/CLAUDE.md", folder)
        log.reply()
    replay, steps = replayed({"a/CLAUDE.md": "a", "b/CLAUDE.md": "b"}, path)
    assert (titles(steps).count("resume"), differences(replay)) == (1, [])


def test_a_log_from_windows_is_moved_to_the_project(path):
    with Log(path, cwd="C:\\Users\\Zoë\\shop") as log:
        log.prompt()
        log.attach(
            "instructions", files=[{"path": "C:\\Users\\Zoë\\.claude\\CLAUDE.md", "type": "User", "content": "u"}]
        )
        log.call("Read", {"file_path": "C:\\Users\\Zoë\\shop\\a\\x.ts"})
    replay, steps = replayed(FILES | {"~/.claude/CLAUDE.md": "u"}, path)
    assert (held(steps[-1]), differences(replay)) == (["/home/dev/.claude/CLAUDE.md", ".claude/rules/a.md"], [])


def test_project_only_hides_the_users_files_in_the_log_too(path):
    with Log(path) as log:
        log.prompt()
        log.startup({"/home/dev/.claude/CLAUDE.md": "user", "CLAUDE.md": "root"})
    replay, steps = replayed({"CLAUDE.md": "root"}, path, project_only=True)
    assert (held(steps[0]), differences(replay), replay.totals.changed) == (["CLAUDE.md"], [], [])


def test_what_is_unknown_or_damaged_is_counted_and_skipped(path, monkeypatch):
    monkeypatch.setattr(records, "LONGEST_LINE", 1000)
    with Log(path) as log:
        log.prompt()
        log.record("novelty")
        log.attach("novelty")
        log.record("user", message={"content": "aside"}, isSidechain=True)
        log.record("user", uuid=f"{1:036}", message={"content": "again"})
        log.prompt("long" * 1000)
        log.call("Agent", {"subagent_type": "gone"})
        log.file.write('[1]\n\n{"type": "user", "uuid": "cut')
    replay, steps = replayed({}, path)
    assert (titles(steps), titles(steps[-1].subagent)) == (["start", "prompt:hello", "subagent:gone"], ["start"])
    once = ("record:novelty", "attachment:novelty", "record:sidechain", "record:repeated", "line:oversize")
    assert replay.skipped == dict.fromkeys((*once, "subagent:no_log"), 1) | {"line:unreadable": 2}


def test_a_byte_order_mark_and_crlf_change_nothing(path):
    (sample,) = sessions("lazy-and-compact", NEW)
    path.write_bytes(b"\xef\xbb\xbf" + sample.read_bytes().replace(b"\n", b"\r\n"))
    (clean, before), (saved, after) = replayed({}, sample), replayed({}, path)
    assert ([one.step.context for one in after], saved.skipped) == ([one.step.context for one in before], clean.skipped)


def test_a_long_history_is_folded_and_keeps_its_tokens(path):
    with Log(path) as log:
        for number in range(3 * history.KEPT_ITEMS):
            log.read(f"file{number}.ts", "word " * (30_000 if number == 7 else 10))
    steps = replayed({}, path)[1]
    context = steps[-1].step.context
    assert len(context) <= 2 * history.KEPT_ITEMS + 1
    assert context.tokens == sum(item.tokens for played in steps for item in played.entered)
    assert (context.items[0].reason, short(context.items[-1].path)) == ("earlier", f"file{number}.ts")
    assert [(item.text, item.size_known) for item in steps[8].entered] == [(None, True)]


def slots(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from slots(value)


ODD = [None, 7, True, "", "\0", "\ud800", "/", "~", "/home/dev/proj", "/home/dev/proj/a/x.ts/y", [], [None], {}]


@settings(max_examples=25)
@given(st.sampled_from(NAMES), st.sampled_from([OLD, NEW]), st.randoms(use_true_random=True))
def test_fields_of_any_type_do_not_stop_a_replay(tmp_path_factory, name, version, chance):
    lines = [json.loads(line) for line in sessions(name, version)[0].read_bytes().splitlines()]
    first = next(number for number, record in enumerate(lines) if "uuid" in record)
    places = [slot for record in lines[first + 1 :] for slot in slots(record)]
    for holder, key in chance.sample(places, len(places) // 25):
        holder[key] = chance.choice(ODD)
    path = tmp_path_factory.mktemp("odd") / "session.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    replay, steps = replayed(case(name)["files"], path)
    assert replay.totals.steps == len(steps) > 1


def test_a_file_that_is_logged_again_under_its_real_name_is_not_sent(path):
    with Log(path) as log:
        for folder in ("link", "real"):
            log.read(f"{folder}/x.ts")
            log.load(f"{folder}/CLAUDE.md", "text")
        log.reply()
    replay, steps = replayed({"real/CLAUDE.md": "text", "real/x.ts": "", "link": {"symlink": "real"}}, path)
    assert (held(steps[-1]), differences(replay)) == (["link/CLAUDE.md"], [])


@pytest.mark.parametrize(
    ("on_disk", "logged", "sent", "changed"),
    [("> a", "> a", "a", 0), ("a\n" * 201, "a\n" * 200 + "\nwarning", "a\n" * 200, 0), ("now", "then", "then", 1)],
    ids=["cleaned", "cut", "changed"],
)
def test_the_memory_index(path, on_disk, logged, sent, changed):
    index = "/home/dev/.claude/projects/-home-dev-proj/memory/MEMORY.md"
    with Log(path) as log:
        log.prompt()
        log.startup({index: logged}, "AutoMem")
    replay, (start, _) = replayed({index: on_disk}, path)
    assert (start.step.context.text.strip(), len(replay.totals.changed)) == (sent.strip(), changed)
    assert differences(replay) == []


def test_hundreds_of_source_files_do_not_push_a_rule_out_of_the_table(path):
    with Log(path, OLD) as log:
        log.read("a/x.ts")
        log.load(".claude/rules/a.md", "rule\n", RULE)
        for number in range(3 * history.KEPT_ITEMS):
            log.read(f"a/file{number}.ts")
        log.reply()
    assert differences(replayed(FILES, path)[0]) == []
