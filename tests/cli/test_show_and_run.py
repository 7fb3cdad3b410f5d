import io
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from ctxsim.cli.output import cells
from ctxsim.formats import schemas
from tests.support import recordings
from tests.support.trees import lay_out

DOCS = Path(__file__).parents[2] / "docs"
FILES = {
    "CLAUDE.md": "Root.\n@docs/a.md\n",
    "docs/a.md": "Imported.\n",
    ".claude/rules/api.md": "---\npaths: api/**\n---\nRule.\n",
    "api/x.ts": "x\n",
    ".claude/agents/rev.md": "---\nname: rev\ndescription: Reviews.\n---\nBe thorough.\n",
}


@pytest.fixture
def project(home, monkeypatch):
    monkeypatch.chdir(lay_out(home / "proj", FILES))
    return home / "proj"


def test_the_view_indents_imports_and_lists_waiting_rules(cli, project):
    out = cli().out
    assert "\n  CLAUDE.md " in out
    assert "\n  └ docs/a.md " in out
    assert "The path rule .claude/rules/api.md waits for api/**." in out


def test_a_read_shows_what_it_adds(cli, project):
    out = cli("api/x.ts").out
    assert "+ .claude/rules/api.md" in out
    assert "matches api/**" in out
    assert "waits for" not in out


def test_a_compaction_shows_what_it_loses(cli, project):
    lay_out(project, {f"{n}.txt": "x" for n in range(5)})
    out = cli("run", "read:api/x.ts", *(f"edit:{n}.txt" for n in range(5)), "compact").out
    assert "- .claude/rules/api.md" in out
    assert "not among the 5 newest" in out


def test_all_adds_the_places_that_are_empty(cli, project):
    assert "CLAUDE.local.md" not in cli().out
    assert "CLAUDE.local.md: there is no such file" in cli("--all").out


def test_text_prints_what_the_model_gets(cli, project):
    out = cli("api/x.ts", "--text").out
    assert "Rule." in out
    assert "paths:" not in out


def test_a_subagent_is_shown_alone(cli, project):
    out = cli("--subagent", "rev", "api/x.ts").out
    assert "prompt of agent rev" in out
    assert "+ .claude/rules/api.md" in out
    assert "At the start" not in out
    assert "Be thorough." in cli("show", "--subagent", "rev", "--text").out


def test_show_never_walks_the_tree(cli, project, monkeypatch):
    listed, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: listed.append(path) or listdir(path))
    monkeypatch.setattr(os, "scandir", None)
    assert cli("api/x.ts").status == 0
    assert listed
    assert all("/.claude/" in path for path in listed)


@pytest.mark.parametrize("name", recordings.names("[ahps]*s")[::6] + recordings.names("reports"))
def test_the_view_fits_80_columns_and_is_plain_in_a_pipe(cli, name):
    out = cli("run", recordings.CASES / f"{name}.json", "--all", "--budget").out
    assert max(map(cells, out.splitlines())) <= 80
    assert "\x1b" not in out


def test_wide_and_control_characters_stay_text(cli, project):
    lay_out(project, {f".claude/rules/{'规' * 60}\x1b[2J.md": "\x1b]0;title\x07"})
    assert max(map(cells, cli().out.splitlines())) <= 80
    assert "\x1b" not in cli().out + cli("--text").out + cli("--json").out


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(project, variables, coloured):
    reader, writer = pty.openpty()
    env = os.environ | {"TERM": "xterm"} | variables
    subprocess.run([sys.executable, "-m", "ctxsim", "--project-only"], stdout=writer, env=env, check=True)
    shown = os.read(reader, 65536).decode()
    os.close(reader)
    os.close(writer)
    assert "CLAUDE.md" in shown
    assert ("\x1b[36m" in shown) == coloured


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["nope.ts"], "nope.ts does not exist"),
        (["api"], "is a folder"),
        (["chek"], "did you mean `ctxsim check`?"),
        (["-C", "nowhere"], "nowhere does not exist"),
        (["--client", "new"], "not a version of Claude Code"),
        (["--counter", "words"], "words"),
        (["--subagent", "rew"], "did you mean `rev`?"),
        (["--window", "big"], "--window"),
        (["--window", "0"], "at least 1"),
        (["--hook-output", "x=missing.txt"], "missing.txt"),
        (["--mcp-tokens", "x=many"], "whole number"),
        (["--inject", "claude-men"], "did you mean `claude-mem`?"),
        (["--inject", "later:1x1"], "cannot run on 'later'"),
        (["--turns", "0"], "between 1 and 2,000"),
        (["--prices", "inptu=1"], "did you mean `input`?"),
        (["--prices", "input=$3"], "plain number"),
        (["--prices", "input=1,cache-read=1"], "two prices"),
        (["--", "--settings"], "needs a value"),
        (["run"], "needs events"),
        (["run", "raed:x"], "did you mean `read`?"),
        (["run", "missing.yaml"], "missing.yaml cannot be read"),
        (["run", "CLAUDE.md"], "CLAUDE.md"),
    ],
)
def test_wrong_use_gets_one_sentence(cli, project, words, said):
    result = cli(*words)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err


def test_an_unrecorded_version_is_named(cli, project):
    assert "older than every recorded version" in cli("--client", "2.0.1").out
    assert cli("--client", "2.1.241", "--json").json["client"] == "2.1.240"


def test_json_keeps_to_its_published_schema(cli):
    document = cli(
        "run", DOCS / "examples/team.yaml", "subagent:reviewer", "--prices", "input=1", "--all", "--json"
    ).json
    jsonschema.validate(document, json.loads((DOCS / "schemas/run.json").read_text()))
    assert [step["event"] for step in document["steps"]] == ["start", "subagent:reviewer"]
    assert document["cost"]["turns"] == 2


@pytest.mark.parametrize("name", schemas.MODELS)
def test_the_published_schemas_are_current(name):
    assert (DOCS / f"schemas/{name}.json").read_text(encoding="utf-8") == schemas.schema(schemas.MODELS[name])


@pytest.mark.parametrize(
    "saved",
    [
        '[{"read": "api/é x.ts"}, "compact"]'.encode(),
        '\ufeff[{"read": "api/é x.ts"},\r\n {"compact": true}]\r\n'.encode(),
        "\ufeff- read: api/é x.ts\r\n- compact\r\n".encode(),
        "events:\n- read:api/é x.ts\n- compact: yes\n".encode("utf-16"),
    ],
)
def test_events_work_as_people_save_them(cli, project, monkeypatch, saved):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved)))
    steps = cli("run", "--events", "-", "--json").json["steps"]
    assert [step["event"] for step in steps] == ["start", f"read:{project}/api/é x.ts", "compact"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ("evnets: []", "`events`"),
        ("events: [{raed: x}]", "`read`"),
        ("events: [{write: x, txet: y}]", "`text`"),
        ("schema: 2", "upgrade"),
        ("events: [", "not valid YAML"),
        ("events: []\nevents: []", "twice"),
        ("events: [{subagent: Plan, events: [compact]}]", "only call tools"),
    ],
)
def test_a_wrong_scenario_names_the_cause(cli, project, text, said):
    (project / "s.yaml").write_text(text)
    result = cli("run", "s.yaml")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert said in result.err


def test_hooks_of_unknown_size_and_rules_that_wait_are_one_row_each(cli, tmp_path):
    hooks = [{"type": "command", "command": f"./hook-{number}.sh"} for number in range(17)]
    files = {f".claude/rules/r{number}.md": f"---\npaths: ['*.x{number}']\n---\nA" for number in range(65)}
    lay_out(tmp_path, files | {".claude/settings.json": json.dumps({"hooks": {"SessionStart": [{"hooks": hooks}]}})})
    brief, whole = (cli("show", "-C", tmp_path, *more).out for more in ((), ("--all",)))
    assert "17 hooks of unknown size" in brief
    assert "65 path rules wait for a file" in brief
    assert [name in text for text in (brief, whole) for name in ("hook-16.sh", "r64.md")] == [False, False, True, True]
