"""`ctxsim replay`, on a disk."""

import json
import os
import shutil

import jsonschema
import pytest
import yaml

from ctxsim.engine.instructions.memory import project_name
from ctxsim.formats.replay import ReplayJson
from ctxsim.formats.transcript_lists import TranscriptsJson, UsageJson
from tests.transcripts.samples import NEW, OLD, case, lay_out, sessions
from tests.transcripts.writer import Log

RULE = "---\npaths: {}/**\n---\nrule\n"
FILES = {
    "a/CLAUDE.md": "a",
    ".claude/rules/b.md": RULE.format("b"),
    ".claude/rules/c.md": RULE.format("c"),
    "b/x.ts": "",
}


@pytest.fixture
def shop(tmp_path, home, monkeypatch):
    folder = tmp_path / "my shöp"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def kept(shop, home):
    """Three sessions of the project, one from a subfolder, and one of a neighbour whose name starts alike."""

    def log(session, folder):
        return Log(home / ".claude/projects" / project_name(str(folder)) / f"{session}.jsonl", OLD, str(folder))

    lay_out(FILES, shop, home)
    with log("aa11", shop) as first, log("aa22", shop) as second, log("bb33", shop / "b") as third:
        for one in (first, second):
            one.read("a/x.ts")
            one.load("a/CLAUDE.md", "a")
            one.edit("b/x.ts")
            one.reply()
        third.prompt("in \x1b[31mb")
    with log("cc44", f"{shop}-two") as neighbour:
        neighbour.prompt()
    first.path.with_name("empty.jsonl").write_text("")
    for time, one in enumerate((third, first, second, neighbour)):
        os.utime(one.path, (time, time))


def valid(document, model):
    jsonschema.validate(document, model.model_json_schema(mode="serialization"))
    return document


@pytest.mark.usefixtures("kept")
class TestStored:
    def test_the_default_is_the_newest(self, cli):
        result = cli("replay")
        lines = [" ".join(line.split()) for line in result.out.splitlines()]
        assert (result.status, result.err, lines[0]) == (0, "", "Session aa22, 2026-01-02 03:04 UTC")
        assert {"+ a/CLAUDE.md 1", "! made without .claude/rules/b.md", "b/x.ts, at step 2"} <= set(lines)
        assert lines[1] == "2 tool calls, 1 edit, 0 compactions; 1 edit without a rule, 0 differences."
        assert lines.index("b/x.ts, at step 2") < lines.index("Timeline tokens in all")
        assert "The files on disk may have changed since." in result.out

    def test_list(self, cli):
        listed = valid(cli("replay", "--list", "--json").json, TranscriptsJson)["transcripts"]
        assert [(one["session"], one["client"]) for one in listed] == [("aa22", OLD), ("aa11", OLD), ("bb33", OLD)]
        assert cli("replay", "--list").out.splitlines()[-1].split()[2:] == ["bb33", OLD, "0.0", "MB", "b"]

    def test_a_session_is_named_by_the_start_of_its_id(self, cli):
        out = cli("replay", "bb").out
        assert "shöp/b" in out
        assert "prompt in \\x1b[31mb" in out

    def test_all(self, cli, shop):
        summed = valid(cli("replay", "--all", "--json").json, UsageJson)
        assert [(os.path.relpath(file.pop("path")), *file.values()) for file in summed["files"]] == [
            ("a/CLAUDE.md", 2, 2, 0),
            (".claude/rules/b.md", 0, 0, 2),
            (".claude/rules/c.md", 0, 0, 0),
        ]
        assert summed["never_loaded"] == [f"{shop}/.claude/rules/{name}.md" for name in "bc"]
        assert ".claude/rules/c.md" in cli("replay", "--all").out.partition("Never loaded")[2]

    def test_a_transcript_is_replayed_in_its_own_folder_from_anywhere(self, cli, home, monkeypatch):
        monkeypatch.chdir(home)
        document = cli("replay", next(home.rglob("aa11.jsonl")), "--json").json
        assert (document["changed_files"], len(document["edits_without_rule"])) == ([], 1)

    @pytest.mark.parametrize(
        ("words", "message"),
        [
            (["aa"], "2 sessions start with 'aa'"),
            (["zz"], "has no transcript 'zz'"),
            (["gone.jsonl"], "gone.jsonl cannot be read: no such file"),
            (["a"], "a is not a regular file"),
            (["a/CLAUDE.md"], "holds no conversation"),
            (["aa11", "--all"], "--all covers every transcript"),
            (["--all", "--save", "a.yaml"], "not allowed with"),
            (["--save", "aa11.jsonl"], "needs the name of a .yaml or .json file"),
            (["--save", "no/a.yaml"], "no is not a folder"),
            (
                [next(sessions("subagent-skill-hooks", NEW)[0].parent.rglob("agent-*.jsonl"))],
                "is a subagent's transcript",
            ),
        ],
    )
    def test_refusals(self, cli, words, message):
        result = cli("replay", *words)
        assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
        assert message in result.err


@pytest.mark.parametrize("words", [[], ["--all"]])
def test_a_project_without_transcripts_is_told_where_they_would_be(cli, shop, words):
    result = cli("replay", *words)
    assert result.status == 2
    assert f".claude/projects/{project_name(str(shop))}" in result.err


def test_json_of_a_session_from_another_machine(cli, shop, home):
    lay_out(case("subagent-skill-hooks")["files"], shop, home)
    document = valid(cli("replay", *sessions("subagent-skill-hooks", OLD), "-C", shop, "--json").json, ReplayJson)
    assert (document["schema"], document["client"], document["mode"], document["differences"]) == (1, OLD, "print", [])
    last = document["steps"][-1]
    assert last["tokens"] == sum(item["tokens"] for item in last["context"])
    inner = [
        (item["path"], item["inferred"]) for item in last["subagent"][-1]["context"] if item["kind"] == "instructions"
    ]
    assert inner == [(f"{shop}/CLAUDE.md", True), (f"{shop}/a/CLAUDE.md", True)]
    assert f"It was recorded in /home/dev/proj, and is replayed in {shop}." in document["notes"]


def test_the_users_files_and_memory_move_to_this_home(cli, shop, home):
    files = case("lazy-and-compact")["files"]
    lay_out({name.replace("-home-dev-proj", project_name(str(shop))): text for name, text in files.items()}, shop, home)
    document = cli("replay", *sessions("lazy-and-compact", NEW), "-C", shop, "--json").json
    assert document["differences"] == []
    assert all(file["path"].startswith(str(shop)) for file in document["changed_files"])


def test_differences_and_a_cut_off_line_are_reported(cli, shop, home, tmp_path):
    lay_out(case("odd-calls")["files"] | {".claude/rules/new.md": RULE.format("a"), "b/CLAUDE.md": "since"}, shop, home)
    copy = shutil.copy(*sessions("odd-calls", NEW), tmp_path)
    os.utime(shop / ".claude/rules/new.md", (2**33, 2**33))
    os.truncate(copy, os.path.getsize(copy) - 5)
    result = cli("replay", copy, "-C", shop)
    out = " ".join(result.out.split())
    assert result.status == 0
    assert "new.md, at step 3 The simulation loads it, and Claude Code did not." in out
    assert "its pattern `a/**` matches a/x.ts. The file has been modified since." in out
    assert "Changed on disk, so the transcript's text is used: b/CLAUDE.md" in out
    assert "Skipped 1 line that could not be read." in out
    assert "Not simulated: 2 calls of Nope and Read." in out


@pytest.mark.parametrize("version", [OLD, NEW])
@pytest.mark.parametrize("name", ["typed-commands", "parallel-and-nested-agents", "writes-and-shell"])
def test_a_saved_scenario_passes_until_a_rule_stops_loading(cli, shop, home, name, version):
    lay_out(case(name)["files"], shop, home)
    assert cli("replay", *sessions(name, version), "-C", shop, "--save", "saved.yaml").status == 0
    text = (shop / "saved.yaml").read_text()
    assert not any(words in text for words in ("hello", "go on", "one two", "look at", "delegated", "made", str(shop)))
    assert yaml.safe_load(text)["events"][0] == {"expect": {"loaded": ["CLAUDE.md"]}}
    assert cli("run", "saved.yaml").status == 0
    for nested in shop.glob("?/CLAUDE.md"):
        nested.unlink()
    assert cli("run", "saved.yaml").status == 1


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("name", ["a.yaml", "tests/a.yaml", "../a.yaml"])
def test_a_saved_scenario_passes_on_the_folder_that_was_replayed(cli, shop, home, has_git, name):
    git_files = {".git/HEAD": "ref: refs/heads/main\n"} if has_git else {}
    lay_out(case("typed-commands")["files"] | {"tests/keep": ""} | git_files, shop, home)
    assert cli("replay", *sessions("typed-commands", NEW), "-C", shop, "--save", shop / name).status == 0
    assert cli("run", shop / name).status == 0
    assert cli("run", shop / name, "-C", shop).status == 0


def test_a_scenario_that_is_saved_in_the_repository_passes_from_any_folder(cli, shop, home, monkeypatch):
    extra = {"tests/deep/keep": "", ".git/HEAD": "ref: refs/heads/main\n"}
    lay_out(case("typed-commands")["files"] | extra, shop, home)
    saved = shop / "tests/a.ctxsim.yaml"
    assert cli("replay", *sessions("typed-commands", NEW), "-C", shop, "--save", saved).status == 0
    for folder in (shop, shop / "tests/deep", shop.parent):
        monkeypatch.chdir(folder)
        assert cli("run", saved).status == 0


def test_parallel_calls_are_one_step_with_a_line_for_each(cli, shop, home):
    lay_out(case("parallel-and-nested-agents")["files"], shop, home)
    out = " ".join(cli("replay", *sessions("parallel-and-nested-agents", NEW), "-C", shop).out.split())
    assert "read b/x.ts edit b/x.ts" in out.partition("parallel, ")[2]
    assert "! edit b/x.ts: made without b/CLAUDE.md" in out


def test_the_json_says_which_steps_belong_to_which_parallel_subagent(cli, shop, home):
    lay_out(case("partial-and-parallel")["files"], shop, home)
    document = cli("replay", *sessions("partial-and-parallel", NEW), "-C", shop, "--json").json
    jsonschema.validate(document, ReplayJson.model_json_schema())
    (step,) = (step for step in document["steps"] if step["subagent"])
    assert [call["subagent_steps"] for call in step["calls"]] == [2, 2]
    assert [inner["event"].partition(":")[0] for inner in step["subagent"]] == ["start", "read"] * 2


def test_a_saved_scenario_leaves_out_what_todays_files_do_not_give(cli, shop, home):
    lay_out({"CLAUDE.md": "root"}, shop, home)
    result = cli("replay", *sessions("lazy-and-compact", NEW), "-C", shop, "--save", "saved.json", "--json")
    assert "a/CLAUDE.md, a/i.md, .claude/rules/b.md" in result.err
    assert result.json["steps"][0]["event"] == "start"
    assert "mention:a/x.ts" in json.loads((shop / "saved.json").read_text())["events"]
    assert cli("run", "saved.json").status == 0


def test_a_long_timeline_follows_the_summary_whole_and_in_order(cli, shop, tmp_path, monkeypatch):
    monkeypatch.setattr("ctxsim.cli.commands.replay._BYTES_IN_MEMORY", 100)
    with Log(tmp_path / "long.jsonl", OLD, str(shop)) as log:
        for number in range(450):
            log.prompt(f"number{number}")
    summary, _, timeline = cli("replay", log.path).out.partition("Timeline")
    assert "0 differences." in summary
    assert [word for word in timeline.split() if word.startswith("number")] == [f"number{n}" for n in range(450)]


def test_a_compaction_shows_what_it_dropped_and_kept(cli, shop, home, tmp_path):
    lay_out({"a/CLAUDE.md": "a", "b/CLAUDE.md": "b"}, shop, home)
    with Log(tmp_path / "session.jsonl", OLD, str(shop)) as log:
        for folder in "ab":
            log.read(f"{folder}/x.ts")
            log.load(f"{folder}/CLAUDE.md", folder)
        log.compact()
        log.load("b/CLAUDE.md", "b")
        log.reply()
    rows = cli("replay", log.path).out.partition("auto-compact")[2].splitlines()[1:]
    assert [row.split()[:2] for row in rows] == [["-", "a/CLAUDE.md"], ["=", "b/CLAUDE.md"], ["+", "summary"]]


_RECORD = {"type": "user", "uuid": "1", "cwd": "/work", "message": {"role": "user", "content": "hello"}}
_FOREIGN = {**_RECORD, "message": {"role": "user", "parts": [{"text": "hello"}]}}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        *((json.dumps(_RECORD).encode(name), "saved as UTF-16") for name in ("utf-16", "utf-16-le", "utf-16-be")),
        (json.dumps(_FOREIGN).encode(), "may be another tool's log"),
        (b'{"type": "event", "payload": {"cwd": "/work"}}\n', "may be another tool's log"),
        (json.dumps({"messages": [_FOREIGN]}, indent=2).encode(), "one JSON document, such as another tool's log"),
        (b"", "it is empty"),
    ],
)
def test_a_file_that_is_no_transcript_gets_its_cause(cli, tmp_path, data, cause):
    (tmp_path / "log.jsonl").write_bytes(data)
    result = cli("replay", tmp_path / "log.jsonl", "-C", tmp_path, "--project-only")
    assert (result.status, result.out, cause in result.err) == (2, "", True)


@pytest.mark.parametrize(
    ("logged", "shown"),
    [
        ("2026-01-02T03:04:05+05:30", ", 2026-01-01 21:34 UTC"),
        ("2026-01-02T03:04:05.678Z", ", 2026-01-02 03:04 UTC"),
        ("2026-01-02T03:04:05", ", 2026-01-02 03:04"),
        ("yesterday", ""),
    ],
)
def test_the_time_is_right_in_any_zone(cli, tmp_path, logged, shown):
    with Log(tmp_path / "s1.jsonl", timestamp=logged) as log:
        log.prompt()
    assert cli("replay", log.path, "-C", tmp_path, "--project-only").out.startswith(f"Session s1{shown}\n")
