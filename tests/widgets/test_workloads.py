"""Workloads: where they come from, and what they cost."""

import json
import sys
from pathlib import Path

import pytest

from ctxsim import CtxsimError, Project, Read
from ctxsim.api.workload import Workload
from ctxsim.engine.instructions.memory import project_name
from tests.support.trees import commit, fingerprint, git
from tests.transcripts.writer import Log
from tests.widgets.support import FILES, Page


def instructions(project, *events):
    return sum(item.tokens for item in project.start().apply(*events).context.instructions)


def reads(workload):
    return {title.partition(" ")[2]: [read.path for read in events] for title, events in workload.conversations.items()}


@pytest.fixture
def repository(tmp_path):
    folder = commit(tmp_path / "shop", {name: text for name, text in FILES.items() if ".git/" not in name}, "Begin")
    commit(folder, {"api/orders.ts": "1\n", "web/theme.ts": "1\n"}, "Change two")
    return commit(folder, {"api/users.ts": "2\n"}, "Change one")


def test_the_figures_are_those_of_the_engine(shop):
    plain, web, both = ["read:docs/style.md"], ["read:web/theme.ts"], ["read:web/theme.ts", "read:api/users.ts"]
    cost = Workload([*[plain] * 10, *[web] * 9, both]).run(shop)
    expected = [instructions(shop, *events) for events in ([], plain, web, both)]
    assert [cost.start, cost.median, cost.p95, cost.worst] == expected
    assert cost.median < cost.p95 < cost.worst
    assert cost.records()[-1]["tokens"] == shop.start().apply(*both).context.tokens
    assert Page(cost).row("conversation 20") == ["conversation 20", "2", str(cost.worst)]


@pytest.mark.parametrize("ending", [["clear"], ["compact"], ["clear", "read:web/theme.ts"]])
def test_a_conversation_costs_what_it_held_at_its_peak(shop, ending):
    events = ["read:api/users.ts", "read:web/theme.ts", "read:web/Cart.tsx", "read:lib/money.ts"]
    assert Workload([events + ending]).run(shop).worst == instructions(shop, *events)


def test_layouts_are_compared_on_the_same_conversations(shop):
    lean, inside = shop.with_files({"api/CLAUDE.md": None}), shop.with_options(cwd="api")
    costs = Workload([["read:api/users.ts"]]).compare({"now": shop, "lean": lean, "launched in api": inside})
    assert costs["lean"].median == instructions(lean, "read:api/users.ts") < costs["now"].median
    assert costs["launched in api"].median == instructions(inside, "read:users.ts") > costs["launched in api"].start
    assert [record["layout"] for record in costs.records()] == list(costs)
    assert Page(costs).row("lean")[-1] == f"-{1 - costs['lean'].median / costs['now'].median:.0%}"


def test_a_sample_follows_its_seed(shop):
    first, again, other = (Workload.sample(shop, 20, reads=2, seed=seed).conversations for seed in (1, 1, 2))
    assert first == again != other
    assert all(len({read.path for read in events} & set(FILES)) == 2 for events in first.values())
    assert len(Workload.sample(Project.from_files({"a": ""}), 1, reads=9).conversations["conversation 1"]) == 1


def test_each_commit_is_a_conversation(repository):
    before = fingerprint(repository)
    workload = Workload.from_commits(Project(repository / "api"), 2)
    assert reads(workload) == {"Change one": ["api/users.ts"], "Change two": ["api/orders.ts", "web/theme.ts"]}
    project = Project(repository)
    assert workload.run(project).worst == instructions(project, "read:api/orders.ts", "read:web/theme.ts")
    assert list(reads(Workload.from_commits(project.at("HEAD~1")))) == ["Change two", "Begin"]
    assert fingerprint(repository) == before


def test_what_is_left_out_is_reported(repository):
    git(repository, "switch", "--quiet", "--create", "side", "HEAD~1")
    commit(repository, {"web/Cart.tsx": "3\n"}, "On a branch")
    git(repository, "switch", "--quiet", "main")
    git(repository, "merge", "--quiet", "--no-edit", "side")
    (repository / "api/users.ts").unlink()
    commit(repository, {}, "Delete")
    workload = Workload.from_commits(Project(repository), max_files=5)
    assert set(reads(workload)) == {"On a branch", "Change two"}
    assert "leaving out 1 with over 5 files and 2 with no file that is still there" in repr(workload)


def test_odd_names_and_the_users_configuration_change_nothing(repository):
    names = [":colon", "~/tilde", "a b/é.ts", "new\nline", 'quo"te']
    commit(repository, dict.fromkeys(names, "x"), ":odd subject")
    settings = {"log.decorate": "full", "color.ui": "always", "diff.renames": "copies", "format.pretty": "fuller"}
    for key, value in settings.items():
        git(repository, "config", key, value)
    workload = Workload.from_commits(Project(repository), 1)
    assert sorted(path.removeprefix("./") for path in reads(workload)[":odd subject"]) == sorted(names)
    assert workload.run(Project(repository)).records()[0]["tokens"] == instructions(Project(repository)) + len(names)


def test_the_last_commit_of_a_shallow_clone_is_not_taken_for_work(repository, tmp_path):
    git(tmp_path, "clone", "--quiet", "--depth=2", repository.as_uri(), "shallow")
    assert list(reads(Workload.from_commits(Project(tmp_path / "shallow")))) == ["Change one"]


def test_wrong_use_is_refused_in_a_sentence(shop, tmp_path):
    (tmp_path / "plain").mkdir()
    git(tmp_path, "init", "--quiet", "new")
    for attempt, cause in [
        (lambda: Workload([]), "at least one conversation"),
        (lambda: Workload([["raed:a"]]), "did you mean `read`"),
        (lambda: Workload([[]]).compare({}), "at least one layout"),
        (lambda: Workload.sample(shop, 0), "`count` must be"),
        (lambda: Workload.sample(Project.from_files({})), "no file to read"),
        (lambda: Workload.from_commits(shop), "in memory has no commits"),
        (lambda: Workload.from_commits(Project(tmp_path / "plain")), "not a git repository"),
        (lambda: Workload.from_commits(Project(tmp_path / "new")), "no commit to read"),
    ]:
        with pytest.raises(CtxsimError, match=cause):
            attempt()
    with pytest.raises(TypeError, match="a list of events for each conversation"):
        Workload([Read("a"), Read("b")])


def test_progress_counts_every_conversation_of_every_layout(shop):
    reports = []
    Workload([[], []]).compare({"a": shop, "b": shop}, progress=lambda *report: reports.append(report))
    assert reports == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_a_slow_run_shows_a_bar_on_a_terminal(shop, monkeypatch, capsys):
    monkeypatch.setattr("ctxsim.report.progress.PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    Workload([[], []]).run(shop)
    assert "Playing conversations" in capsys.readouterr().err


def test_the_transcripts_of_a_project_are_a_workload_for_any_checkout(repository, home, shop):
    project = Project(repository)
    with pytest.raises(CtxsimError, match="has no transcripts in"):
        Workload.from_transcripts(project)
    store = home / ".claude/projects" / project_name(project.root)
    for session, path in (("one", "api/users.ts"), ("two", "web/theme.ts")):
        with Log(store / f"{session}.jsonl", cwd=project.root) as log:
            log.prompt()
            log.read(path)
            log.compact()
    workload = Workload.from_transcripts(project.with_options(project_only=True))
    expected = {"one": instructions(shop, "read:api/users.ts"), "two": instructions(shop, "read:web/theme.ts")}
    for layout in (project, shop):
        assert {record["name"]: record["setup"] for record in workload.run(layout).records()} == expected
    assert list(Workload.from_transcripts(project, "tw").conversations) == ["two"]
    with pytest.raises(CtxsimError, match="in memory has no transcripts"):
        Workload.from_transcripts(shop)


def test_a_recorded_transcript_is_a_workload():
    folder = Path(__file__).parents[1] / "transcripts/lazy-and-compact"
    case = json.loads((folder / "case.json").read_text())
    created = {event["change"]: event["text"] for event in case["events"] if "change" in event}
    project = Project.from_files(case["files"] | created)
    workload = Workload.from_transcripts(project, *sorted(folder.glob("*/*.jsonl")))
    assert all({"read", "compact"} <= {event.name for event in events} for events in workload.conversations.values())
    expected = instructions(project, "mention:a/x.ts", "read:b/y.ts")
    assert workload.run(project).median == expected > instructions(project)


def test_a_sample_keeps_to_a_folder(shop):
    conversations = Workload.sample(shop, 20, within="web").conversations.values()
    assert {event.path.partition("/")[0] for events in conversations for event in events} == {"web"}
    with pytest.raises(CtxsimError, match="The folder has no file"):
        Workload.sample(shop, within="nowhere")
