"""Transcripts of the real clients, held against the requests that were recorded with them."""

from functools import partial

import pytest

from ctxsim import Project
from ctxsim.api import replaying
from ctxsim.live.recorded_steps import as_recorded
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

both = pytest.mark.parametrize("version", [OLD, NEW])


def recorded(name, version):
    return next(group["steps"] for group in case(name)["recorded"] if version in group["clients"])


def files_after(name, count=None):
    """The case's files once the first `count` of its events have changed them."""
    files = dict(case(name)["files"])
    for event in case(name).get("events", [])[:count]:
        if "change" in event:
            files[event["change"]] = event.get("text")
    return {path: text for path, text in files.items() if text is not None}


def of(name, version):
    return replayed(case(name)["files"], sessions(name, version)[0])


def distinct(steps):
    views = [(step["files"], step.get("attached", [])) for step in steps]
    return [view for number, view in enumerate(views) if not number or view != views[number - 1]]


@both
@pytest.mark.parametrize("name", NAMES)
def test_a_sample_replays_with_no_difference(name, version):
    first, *later = sessions(name, version)
    assert differences(replayed(files_after(name, 0), first)[0]) == []
    assert [differences(replayed(files_after(name), path)[0]) for path in later] == [[]] * len(later)


@both
@pytest.mark.parametrize("name", sorted(set(NAMES) - {"terminal"}))
def test_the_last_step_is_the_last_request(name, version):
    got = as_recorded(replayed(files_after(name), sessions(name, version)[-1])[1][-1].step)
    wanted = recorded(name, version)[-1]
    for key in ("files", "attached"):
        in_order = partial(sorted, key=str) if case(name).get("any_order") else list
        assert in_order(got.get(key, [])) == in_order(wanted.get(key, []))
    assert got.get("marks") == wanted.get("marks")


@both
@pytest.mark.parametrize("changes", [0, 4, None], ids=["first files", "files at the mention", "last files"])
def test_lazy_loads_and_the_compaction_are_the_logs_on_any_files(version, changes):
    replay, steps = replayed(files_after("lazy-and-compact", changes), *sessions("lazy-and-compact", version))
    assert distinct(as_recorded(played.step) for played in steps) == distinct(recorded("lazy-and-compact", version))
    assert differences(replay) == []
    assert [(short(file.path), file.missing) for file in replay.totals.changed] == {
        0: [("a/CLAUDE.md", True), ("a/i.md", True), (".claude/rules/b.md", True)],
        4: [],
        None: [("a/i.md", False)],
    }[changes]


@pytest.mark.parametrize("changes", [0, None], ids=["first files", "last files"])
def test_startup_files_follow_the_new_clients_log_through_resumes(changes):
    steps = replayed(files_after("resume-and-clear", changes), sessions("resume-and-clear", NEW)[0])[1]
    assert distinct(as_recorded(played.step) for played in steps) == distinct(recorded("resume-and-clear", NEW)[:7])
    assert [played.inferred for played in steps if str(played.step.event) == "resume"] == [False, False]


def test_the_old_clients_resume_is_inferred_from_a_second_load():
    steps = of("resume-and-clear", OLD)[1]
    assert [(*titles([played]), played.inferred) for played in steps[-2:]] == [("resume", True), ("read:a/x.ts", False)]
    assert held(steps[-1]) == ["CLAUDE.md", "CLAUDE.local.md", "a/CLAUDE.md", "a/CLAUDE.md"]


@both
def test_what_a_log_lacks_is_inferred(version):
    def inferred(played):
        return {short(item.path): played.is_inferred(item) for item in played.step.context.instructions}

    old = version == OLD
    assert inferred(of("resume-and-clear", version)[1][3]) == {
        "CLAUDE.md": old,
        "CLAUDE.local.md": old,
        "a/CLAUDE.md": False,
    }
    inner = of("subagent-skill-hooks", version)[1][-1].subagent
    assert [inferred(played) for played in inner] == [{"CLAUDE.md": old}, {"CLAUDE.md": old, "a/CLAUDE.md": old}]


@both
def test_hooks_and_skills_come_from_the_log_where_the_files_lack_them(version):
    context = replayed({}, *sessions("subagent-skill-hooks", version))[1][-1].step.context
    assert [(item.reason, item.text) for item in context if item.kind == "hook"] == [
        ("SessionStart", "MARK_START"),
        ("PostToolUse", "MARK_POST"),
    ]
    assert [(item.name, "MARK_SKILL" in item.text) for item in context if item.kind == "skill"] == [("s", True)]


def test_only_the_old_client_leaves_a_written_files_rules_out_afterwards():
    for version, after in ((OLD, []), (NEW, ["e/CLAUDE.md", ".claude/rules/ts.md"])):
        replay, steps = of("writes-and-shell", version)
        assert absent(replay) == {"e/CLAUDE.md": ["e/new.ts"], ".claude/rules/ts.md": ["e/new.ts"]}
        assert held(steps[titles(steps).index("write:e/new.ts")]) == ["CLAUDE.md", "a/CLAUDE.md", *after]


@both
def test_an_edit_in_the_same_reply_as_its_read_is_made_without_the_rule(version):
    assert absent(of("parallel-and-nested-agents", version)[0]) == {"b/CLAUDE.md": ["b/x.ts"]}


def test_background_nested_and_forked_subagents_have_their_own_steps():
    plain, background, nesting, fork = (m.subagent for m in of("parallel-and-nested-agents", NEW)[1] if m.subagent)
    assert held(plain[-1]) == ["CLAUDE.md", "c/CLAUDE.md"]
    assert held(background[-1]) == ["CLAUDE.md", "e/CLAUDE.md", ".claude/rules/ts.md"]
    assert held(nesting[-1].subagent[-1]) == ["CLAUDE.md", "g/CLAUDE.md", "f/CLAUDE.md"]
    assert held(fork[-1]) == ["CLAUDE.md", "b/CLAUDE.md", "d/CLAUDE.md", "h/CLAUDE.md"]


@both
def test_odd_calls(version):
    replay, steps = of("odd-calls", version)
    failed = [short(str(outcome.event)) for played in steps for outcome in played.outcomes if outcome.failed]
    # The new client's shell stays in f, so a relative path starts there.
    relative = ["read:f/e/x.ts"] * (version == NEW)
    assert failed == [
        "read:b/none.ts",
        "read:c/none.ts",
        "edit:f/x.ts",
        "tool:Nope",
        "tool:Read",
        "bash:false",
        *relative,
    ]
    reads = {short(item.path): item for played in steps for item in played.entered if item.kind == "read"}
    assert (reads["d/x.ts"].text, reads["g/i.png"].size_known) == ("two", False)
    assert replay.skipped["tool:Nope"] == 1


@both
def test_the_client_and_the_mode_are_the_transcripts(version):
    launches = [of(name, version)[0].setup.launch for name in ("terminal", "odd-calls")]
    assert [(launch.client.version, launch.mode) for launch in launches] == [(version, "terminal"), (version, "print")]


def test_another_client_shows_as_differences():
    replay = replayed(case("writes-and-shell")["files"], *sessions("writes-and-shell", OLD), client=NEW)[0]
    assert ((7,), "only_simulated", "e/CLAUDE.md") in differences(replay)


@both
def test_plain_events_play_on_a_project(version):
    project = Project.from_files(case("typed-commands")["files"], client=version)
    events = list(replaying.events(project._inputs, *sessions("typed-commands", version)))
    assert [str(event) for event in events[:3]] == ["prompt:hello", "prompt:/s one two", "prompt:/c"]
    assert not any("usage" in str(event) or str(event) == "skill:nope" for event in events)
    assert "/home/dev/proj/b/CLAUDE.md" in project.start().apply(*events[:2]).context.paths
