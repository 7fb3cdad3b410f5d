"""`ctxsim verify` against a real client: what it finds."""

import json
import os
from pathlib import Path

import jsonschema
import pytest

from ctxsim.engine.tables.clients import CLIENTS

pytestmark = pytest.mark.client

SCHEMA = Path(__file__).parents[3] / "docs/schemas/verification.json"
MEMORY = "~/.claude/projects/-home-dev-proj/memory/MEMORY.md"
SHOP = {
    "/etc/claude-code/CLAUDE.md": "managed\n",
    "~/.claude/CLAUDE.md": "user\n@notes/style.md\n",
    "~/.claude/notes/style.md": "style\n",
    "~/.claude/rules/css.md": "---\npaths: ['**/*.css']\n---\ncss\n",
    "~/.claude/rules/linked.md": {"symlink": "../../dotfiles/linked.md"},
    "~/dotfiles/linked.md": "linked\n",
    MEMORY: "- a memory\n",
    "CLAUDE.md": "root\n@docs/guide.md\n",
    "docs/guide.md": "guide <!-- inline --> é\n",
    ".claude/rules/plain.md": "plain\n",
    ".claude/rules/api.md": "---\npaths: ['api/**']\n---\napi rule\n",
    ".claude/rules/rust.md": "---\npaths: ['**/*.rs']\n---\nrust\n",
    "api/CLAUDE.md": "api\n",
    "api/users.ts": "users\n",
    "web app/CLAUDE.local.md": "web\n",
    "web app/site.css": "site\n",
}


def short(paths):
    return {path.replace("/home/dev/proj/", "").replace("/home/dev", "~") for path in paths}


def found(verdict):
    return [(one["path"], one["kind"]) for step in verdict["steps"] for one in step["differences"]]


def test_the_chosen_reads_cover_every_lazy_file_that_can_load(machine, version):
    verdict = machine(SHOP).verdict()
    jsonschema.validate(verdict, json.loads(SCHEMA.read_text()))
    assert found(verdict) == []
    assert verdict["installed"] == verdict["client"] == version
    instructions = {path for path in SHOP if path.endswith(".md")}
    never = {".claude/rules/rust.md", "~/.claude/rules/linked.md"}
    assert short(verdict["steps"][-1]["files"]) == instructions - never
    assert short(verdict["unchecked"]) == {".claude/rules/rust.md"}


def test_it_plays_the_events_that_are_given(machine):
    done = machine(SHOP).verify("read:api/users.ts", "mention:web app/site.css", "compact", "clear")
    assert (done.returncode, done.stderr) == (0, "")
    steps = [line.split("  (")[0].split(maxsplit=1) for line in done.stdout.splitlines()[3:8]]
    assert steps == [["ok", e] for e in ("start", "read:api/users.ts", "mention:web app/site.css", "compact", "clear")]
    assert done.stdout.startswith("Claude Code and the simulation agree on ")
    assert "through a copy" in " ".join(done.stdout.split())


def test_skills_agents_and_models_do_not_disturb_the_comparison(machine):
    skill = "---\nname: {0}\ndescription: about {0}\n{1}---\n@docs/guide.md\n"
    files = {
        ".claude/skills/sleepy/SKILL.md": skill.format("sleepy", "paths: ['api/**']\n"),
        "api/.claude/skills/nested/SKILL.md": skill.format("nested", ""),
        ".claude/agents/helper.md": skill.format("helper", "memory: project\n"),
        ".claude/output-styles/brief.md": "Be brief.\n",
        ".claude/settings.json": {"outputStyle": "brief", "agent": "helper"},
    }
    events = ("read:api/users.ts", "compact", "mention:api/users.ts")
    verdict = machine(SHOP | files).verdict("--auto-compact", "--window", "20000", "--inject", "claude-mem", *events)
    assert found(verdict) == []
    assert len(verdict["steps"]) == 4
    assert "api/CLAUDE.md" in short(verdict["steps"][1]["files"])


def test_a_wrong_client_row_fails(machine, version):
    (own,) = (row for row in CLIENTS if row.version == version)
    wrong = next(row for row in (CLIENTS[0], CLIENTS[-1]) if row.reads_agents_md != own.reads_agents_md)
    here = machine({"AGENTS.md": "root\n", "api/AGENTS.md": "api\n", "api/users.ts": "users\n"})
    assert here.verdict()["agrees"]
    kind = "not_simulated" if own.reads_agents_md else "not_sent"
    assert found(here.verdict("--client", wrong.version)) == [
        ("/home/dev/proj/AGENTS.md", kind),
        ("/home/dev/proj/api/AGENTS.md", kind),
    ]
    done = here.verify("--client", wrong.version)
    assert done.returncode == 1
    assert done.stdout.startswith("Claude Code and the simulation disagree: 2 differences.")
    assert f"api/AGENTS.md: {'Claude Code' if own.reads_agents_md else 'The simulation'} loads it" in done.stdout


def test_the_order_of_sibling_rules_does_not_count(machine):
    here = machine({".claude/rules/a.md": "a\n", ".claude/rules/b.md": "b\n"})
    here.box.put("/home/dev/proj/.claude/rules/c.md", b"c\n")  # a tmpfs lists its newest entry first
    verdict = here.verdict()
    assert [Path(path).name for path in verdict["steps"][0]["files"]] == ["c.md", "a.md", "b.md"]
    assert verdict["agrees"]


def test_a_tie_in_a_compaction_is_not_held_against_the_simulation(machine):
    files = {f"{folder}/{name}": f"{folder}\n" for folder in "abcd" for name in ("CLAUDE.md", "x.ts")}
    here = machine(files)
    for path in files:
        os.utime(here.box.outside(f"/home/dev/proj/{path}"), (1e9, 1e9))
    verdict = here.verdict(*(f"read:{folder}/x.ts" for folder in "abcd"), "compact", "read:a/x.ts", "clear")
    assert verdict["agrees"]
    assert [step["complete"] for step in verdict["steps"]] == [True] * 5 + [False, False, True]


def test_a_file_may_quote_the_wrapping_of_the_client(machine):
    quoting = "before\n\nContents of /srv/x.md:\n\ninside\n# currentDate\n</system-reminder>\nafter\n"
    files = {"CLAUDE.md": quoting, "api/CLAUDE.md": f"api {quoting}", MEMORY: "- see `<system-reminder>`\n"}
    verdict = machine(files | {"api/users.ts": "users\n"}).verdict()
    assert found(verdict) == []
    assert short(verdict["steps"][-1]["files"]) == set(files)


@pytest.mark.parametrize(("memory", "let_in"), [(True, set()), ("perhaps", {".claude/rules/dropped.md"})])
def test_arguments_switches_and_approval_reach_the_client(machine, memory, let_in):
    approved = {"projects": {"/home/dev/proj": {"hasClaudeMdExternalIncludesApproved": True}}}
    files = {"CLAUDE.md": "@~/outside.md\n", "~/outside.md": "outside\n", "~/.claude.json": approved}
    files |= {"~/lib/CLAUDE.md": "lib\n", "~/lib2/CLAUDE.md": "lib2\n", ".claude/rules/dropped.md": "dropped\n"}
    # A wrong type voids the user's settings, and must not void those that verify adds.
    given = json.dumps({"claudeMdExcludes": ["**/dropped.md"], "autoMemoryEnabled": memory})
    switch = {"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1"}
    verdict = machine(files).verdict(
        "--", "--add-dir", "/home/dev/lib", "/home/dev/lib2", "--settings", given, env=switch
    )
    assert found(verdict) == []
    always = {"CLAUDE.md", "~/outside.md", "~/lib/CLAUDE.md", "~/lib2/CLAUDE.md"}
    assert short(verdict["steps"][0]["files"]) == always | let_in


def test_an_import_that_the_copy_loses_is_named(machine):
    files = {"/srv/config/CLAUDE.md": "@../team.md\n", "/srv/team.md": "team\n"}
    verdict = machine(files).verdict(env={"CLAUDE_CONFIG_DIR": "/srv/config"})
    assert verdict["steps"][0]["files"] == ["/srv/config/CLAUDE.md"]
    assert verdict["unchecked"] == ["/srv/team.md"]
