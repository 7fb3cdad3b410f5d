"""`ctxsim check`: its exit status, and each form of its output."""

import json
import subprocess
import sys

import jsonschema
import pytest

from ctxsim.formats.findings import FindingsJson
from ctxsim.formats.schemas import schema
from tests.analysis.checks.support import RULE, rule
from tests.support.trees import commit, lay_out

WARNING = {RULE: "---\nglobs: src/**/*.{ts,tsx}\n---\nKeep handlers small.\n", "src/a.ts": ""}
ERROR = {"my docs, é/CLAUDE.md": "# A\nSee @100%.md now"}
NOTE = {".claude/rules/s.md": rule("*.md", "gone.py")}
AGENTS = {"CLAUDE.md": "Main", "a/AGENTS.md": "A", "b/AGENTS.md": "B"}


def test_terminal(cli, tmp_path):
    assert cli("check", "-C", lay_out(tmp_path, WARNING)).out.splitlines() == [
        "1 warning (Claude Code 2.1.358, tokens by estimate).",
        "`ctxsim check --fix` fixes 1; `--diff` shows how.",
        "",
        f"{RULE}:2  warning  unknown-rule-key",
        "  `globs:` is ignored, so this rule loads in every conversation (7 tokens).",
        "  Rename it to `paths:` to load it only for `src/**/*.{ts,tsx}` (1 file).",
        "  With the fix, it loads for 1 file, and 1 loses it: 1 in .claude.",
    ]


def test_the_summary_counts_what_was_fixed_and_what_is_left(cli, tmp_path):
    lines = cli("check", "--fix", "-C", lay_out(tmp_path, WARNING | ERROR | AGENTS)).out.splitlines()
    assert lines[0].startswith("1 error and 1 warning left, 1 fixed (")
    assert lines[-1] == "  The same at b/AGENTS.md:1."


@pytest.mark.parametrize(("files", "failing"), [({}, 0), (NOTE, 1), (WARNING, 2), (ERROR, 3)])
def test_fail_on(cli, tmp_path, files, failing):
    lay_out(tmp_path, files)
    statuses = [cli("check", "-C", tmp_path, "--fail-on", level).status for level in ("note", "warning", "error")]
    assert statuses == [1] * failing + [0] * (3 - failing)
    assert cli("check", "-C", tmp_path).status == statuses[-1]
    assert cli("check", "-C", tmp_path, "--fail-on", "never").status == 0


def test_json(cli, tmp_path):
    document = cli("check", "--json", "-C", lay_out(tmp_path, WARNING | ERROR | AGENTS)).json
    jsonschema.validate(document, json.loads(schema(FindingsJson)))
    assert (document["schema"], document["client"], document["counter"]) == (1, "2.1.358", "estimate")
    error, warning, agents = document["findings"]
    assert [error[key] for key in ("code", "severity", "path", "line")] == [
        "import-missing", "error", f"{tmp_path}/my docs, é/CLAUDE.md", 2
    ]  # fmt: skip
    assert warning["fix"]["edits"] == [{"line": 2, "column": 1, "old": "globs", "new": "paths"}]
    assert [one["path"] for one in agents["also"]] == [f"{tmp_path}/b/AGENTS.md"]


def test_sarif(cli, tmp_path):
    log = cli("check", "--format", "sarif", "-C", lay_out(tmp_path, WARNING | ERROR | AGENTS)).json
    (run,) = log["runs"]
    error, warning, agents = run["results"]
    assert (log["version"], run["originalUriBaseIds"]["%SRCROOT%"]["uri"]) == ("2.1.0", f"{tmp_path.as_uri()}/")
    assert run["tool"]["driver"]["rules"][error["ruleIndex"]]["id"] == error["ruleId"] == "import-missing"
    assert error["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20docs%2C%20%C3%A9/CLAUDE.md", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 2, "startColumn": 5, "endColumn": 13},
    }
    assert "*.{{ts,tsx}}" in warning["message"]["text"]
    assert agents["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "b/AGENTS.md"


def test_github(cli, tmp_path):
    commit(tmp_path, ERROR | NOTE)
    error, note = cli("check", "--format", "github", "-C", tmp_path).out.splitlines()
    assert error.startswith("::error file=my docs%2C é/CLAUDE.md,line=2,col=5,endColumn=12,title=import-missing::")
    assert "`@100%25.md`" in error
    assert note.startswith("::notice file=.claude/rules/s.md,line=4,")


@pytest.mark.parametrize("form", ["terminal", "json", "sarif", "github"])
def test_a_repository_s_text_stays_text(cli, tmp_path, form):
    lay_out(tmp_path, {"a\n::error::b\udcff/CLAUDE.md": "@\x1b[2J\u202e.md @./\x1b[2J\u202e.md"})
    result = cli("check", "--format", form, "-C", tmp_path)
    assert result.status == 1
    assert not any(mark in result.out for mark in ("\x1b", "\u202e", "\n::error::"))


def test_today(cli, tmp_path):
    lay_out(tmp_path, {"ctxsim.toml": 'memory_folders = ["notes"]', "notes/a.md": "Until 2001-02-03."})
    days = ([], ["--today", "2001-02-04"], ["--today", "2001-02-03"])
    assert [len(cli("check", "--json", "-C", tmp_path, *day).json["findings"]) for day in days] == [1, 1, 0]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--today soon", "'soon' is not a date"),
        ("--since HEAD", "is not in a git repository"),
        ("--json --format sarif", "cannot both be given"),
        ("--diff --json", "--diff prints a patch"),
    ],
)
def test_wrong_use(cli, tmp_path, words, complaint):
    result = cli("check", "-C", tmp_path, *words.split())
    assert (result.status, result.out) == (2, "")
    assert complaint in result.err


def test_since_a_revision_that_is_missing(cli, tmp_path):
    assert "has no revision 'gone'" in cli("check", "--since", "gone", "-C", commit(tmp_path, ERROR)).err


def test_a_plain_check_imports_no_heavy_library(tmp_path):
    script = "import json, sys; from ctxsim.cli.main import main; main(); print(json.dumps(list(sys.modules)))"
    command = [sys.executable, "-c", script, "check", "--project-only", "-C", lay_out(tmp_path, WARNING)]
    modules = json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])
    assert not {"pydantic", "rich", "pygls"} & set(modules)
