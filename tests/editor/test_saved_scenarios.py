"""A saved timeline asserts what it shows, and passes wherever pytest is started."""

import pytest
import yaml

from ctxsim import Change, CtxsimError, Parallel, Project, Read, Subagent, Write, run_scenario
from ctxsim.api.expecting import ISOLATED
from ctxsim.scenarios import scenario as scenario_format
from ctxsim.scenarios.event_entries import entry_of, events_of
from tests.editor.conftest import SHOP
from tests.editor.test_timeline import RULE, SKILL, timeline
from tests.support.trees import commit, lay_out

MOVED = {RULE: "---\npaths: elsewhere/**\n---\nMoved.\n"}


def save(editor, folder, played, file=None):
    file = file or folder / "saved.ctxsim.yaml"
    lay_out(file.parent, {file.name: editor.view("saveScenario", folder=folder, timeline=played, to=file)["text"]})
    return file


def failures(file):
    return [one.moment for one in run_scenario(file, **ISOLATED).expectations if not one.passed]


@pytest.mark.parametrize("depth", [1, 2])
def test_what_loads_inside_a_subagent_is_expected(editor, shop, depth):
    event = {"read": str(shop / "api/orders.ts")}
    for _ in range(depth):
        event = {"subagent": "general-purpose", "events": [event]}
    file = save(editor, shop, timeline(event))
    assert failures(file) == []
    opened = editor.view("openScenario", file=file)
    assert save(editor, shop, opened, shop / "again.yaml").read_text() == file.read_text()
    lay_out(shop, MOVED)
    editor.report(shop / RULE, "changed")
    assert [moment.count("in step 1 (subagent") for moment in failures(file)] == [depth]
    only_inside = timeline(opened["moves"][0]["event"])
    assert "failing" in editor.view("timeline", folder=shop, timeline=only_inside)[1]["tags"]


def test_the_start_of_a_subagent_is_expected(editor, shop):
    agent = "---\nname: critic\ndescription: Reviews.\n{}---\nBe strict.\n"
    lay_out(shop, {".claude/agents/critic.md": agent.format("")})
    file = save(editor, shop, timeline("subagent:critic"))
    assert failures(file) == []
    lay_out(shop, {".claude/agents/critic.md": agent.format("omitClaudeMd: true\n")})
    assert failures(file) == ["in step 1 (subagent:critic), at the start"]


def test_listings_and_dropped_skills_are_expected(editor, shop):
    waiting = {".claude/skills/api/SKILL.md": "---\ndescription: Handlers.\npaths: api/**\n---\nKeep them thin.\n"}
    lay_out(shop, SKILL | waiting)
    file = save(editor, shop, timeline("read:api/orders.ts", "skill:ship", "clear"))
    start, read, skill, cleared = (entry["expect"] for entry in yaml.safe_load(file.read_text())["events"][::2])
    assert (start["listed"], read["listed"]) == (list(SKILL), list(waiting))
    assert (skill["loaded"], cleared["not_loaded"]) == (list(SKILL), list(SKILL))
    assert failures(file) == []
    lay_out(shop, {name: text.replace("api/**", "web/**") for name, text in waiting.items()})
    assert failures(file)[0] == "after step 1 (read:api/orders.ts)"


@pytest.mark.parametrize("in_git", [True, False])
def test_a_package_of_a_monorepo_passes_wherever_pytest_is_started(editor, tmp_path, pytester, monkeypatch, in_git):
    top = (commit if in_git else lay_out)(tmp_path / "top", SHOP)
    package = editor.workspace(top / "api", {})
    file = save(editor, package, timeline({"read": str(package / "orders.ts")}), package / "tests/a.ctxsim.yaml")
    saved = yaml.safe_load(file.read_text())
    assert (saved["cwd"], saved["cwd_from"]) == (("api", "repository") if in_git else ("..", "file"))
    clone = top.rename(tmp_path / "clone")
    for start in (tmp_path, clone, clone / "api/tests"):
        monkeypatch.chdir(start)
        assert pytester.inline_run("--rootdir", start).countoutcomes() == [1, 0, 0]
    (clone / "api/CLAUDE.md").unlink()
    assert pytester.inline_run().countoutcomes() == [0, 0, 1]


def test_the_command_plays_it_from_anywhere_or_on_another_checkout(editor, tmp_path, cli, monkeypatch):
    top, other = commit(tmp_path / "top", SHOP), commit(tmp_path / "other", SHOP | MOVED)
    file = save(editor, editor.workspace(top / "api", {}), timeline("read:orders.ts"))
    monkeypatch.chdir(tmp_path)
    assert [cli("run", file, "--project-only", *where).status for where in ((), ("-C", other))] == [0, 1]
    refused = cli("run", file, "--project-only", "-C", tmp_path)
    assert (refused.status, "counts from the top of its git repository" in refused.err) == (2, True)


def test_a_notebooks_timeline_is_saved_in_the_same_way(editor, shop):
    read = str(shop / "api/orders.ts")
    widget = Project(shop).timeline(Subagent("Explore", [Read(read)]))
    widget.save(shop / "notebook.yaml")
    from_editor = save(editor, shop, timeline({"subagent": "Explore", "events": [{"read": read}]}))
    assert (shop / "notebook.yaml").read_text() == from_editor.read_text()
    with pytest.raises(CtxsimError, match="is not a scenario, so it is not overwritten"):
        widget.save(shop / "CLAUDE.md")
    with pytest.raises(CtxsimError, match="files on disk"):
        Project.from_files(SHOP).timeline("clear").save(shop / "notebook.yaml")


def test_an_event_comes_back_from_its_entry():
    events = [Write("a"), Change("b", b"\xff"), Change("c", None), Parallel([Read("d", offset=2)], usage=5)]
    events += Project.from_files({}).timeline("compact", "subagent:Plan", "prompt:Hi").events
    assert events_of(scenario_format.of(list(map(entry_of, events)), "test").events) == events
