"""`ctxsim trim`: its forms of output, and what it writes."""

import json
import subprocess

import jsonschema
import pytest

from ctxsim.formats.schemas import schema
from ctxsim.formats.trim import TrimJson
from tests.analysis.trim.support import PROJECTS, RULE, SKILLS, SUMMARY, document, skills
from tests.support.trees import commit, fingerprint, git, lay_out
from tests.transcripts.test_account import reply, result
from tests.transcripts.writer import Log

FILES = PROJECTS["summarised"] | PROJECTS["scope-key"] | PROJECTS["duplicate"]


@pytest.fixture
def shop(tmp_path):
    return commit(tmp_path / "shop", FILES)


def start(cli, folder, *words):
    return cli("trim", "--json", "-C", folder, *words).json["startup_tokens"]


def git_apply(folder, patch):
    subprocess.run(["git", "-C", folder, "apply"], input=patch.encode(), check=True)


def test_terminal(cli, tmp_path):
    folder = lay_out(tmp_path, PROJECTS["scope-key"] | {"CLAUDE.md": "Be brief.\n"})
    found = cli("trim", "--json", "-C", folder).json
    before, saves = found["startup_tokens"], found["saves"]
    assert " ".join(cli("trim", "-C", folder).out.split()) == (
        f"1 proposal can take the start from {before} to {before - saves} tokens (-{saves / before:.0%}), with no text "
        f"lost (Claude Code {found['client']}, tokens by estimate). "
        "`ctxsim trim --diff [ID...]` prints the patch, and `--apply ID...` writes it. "
        f"web {saves} tokens scoped .claude/rules/web.md:2 "
        "Claude Code ignores `globs`, so .claude/rules/web.md always loads. "
        "With `paths`, it loads only for `web/**` (1 file)."
    )


def test_a_shared_explanation_and_the_warning_of_strict_lines_are_given_once(cli, tmp_path):
    rules = {f".claude/rules/{name}.md": document(name) for name in ("commit", "tag", "build")}
    top = "".join(f"{SUMMARY} Full rule: @{path}\n" for path in rules)
    rules[".claude/rules/tag.md"] += "\nNEVER move a tag.\nYou MUST sign it.\n"
    folder, warning = lay_out(tmp_path, rules | {"CLAUDE.md": top}), "this puts 2 strict lines on demand"
    out = " ".join(cli("trim", "-C", folder).out.split())
    assert (out.count("summarises"), out.count("NEVER"), out.count(warning)) == (1, 1, 1)
    assert "Summarised: .claude/rules/tag.md, which has 2 strict lines. The rule moves to .claude/docs/tag.md." in out
    found = cli("trim", "-C", folder, "--json").json
    assert ["CLAUDE.md summarises" in each["message"] for each in found["proposals"]] == [True] * 3
    assert warning in found["notes"][0]
    assert warning in cli("trim", "-C", folder, "--diff").err
    assert "strict" not in cli("trim", "-C", folder, "--diff", "build").err


@pytest.mark.parametrize(
    "words", ["trim --diff", "check --diff", "move ../CLAUDE.md:1 ../.claude/skills/a/SKILL.md --description A --diff"]
)
def test_a_patch_that_is_printed_in_a_subfolder_says_where_to_apply_it(cli, shop, monkeypatch, words):
    monkeypatch.chdir(shop / "web")
    assert "Apply this with `git -C .. apply`" in cli(*words.split()).err
    monkeypatch.chdir(shop)
    assert "Apply this" not in cli(*words.split(), "-C", "web").err


def test_each_patch_saves_what_it_says(cli, shop):
    unchanged = fingerprint(shop / ".claude")
    found = cli("trim", "--json", "-C", shop).json
    assert fingerprint(shop / ".claude") == unchanged
    jsonschema.validate(found, json.loads(schema(TrimJson)))
    assert len(found["proposals"]) == 3
    for proposal in found["proposals"]:
        assert cli("trim", "-C", shop, "--diff", proposal["id"]).out == proposal["patch"]
        git_apply(shop, proposal["patch"])
        assert found["startup_tokens"] - start(cli, shop) == proposal["saves"]
        git(shop, "stash", "--include-untracked")


def test_the_whole_patch_loses_nothing_and_is_what_apply_writes(cli, shop, tmp_path):
    git_apply(shop, cli("trim", "--diff", "-C", shop).out)
    assert cli("diff", "--fail-on-loss", "-C", shop).status == 0
    twin = commit(tmp_path / "twin", FILES)
    assert cli("trim", "-C", twin, "--apply", "all").out.startswith("Applied 3 proposals: the start falls from ")
    assert len({(git(folder, "add", "--all"), git(folder, "write-tree")) for folder in (shop, twin)}) == 1
    again = cli("trim", "--diff", "-C", shop)
    assert (again.status, again.out, again.err) == (0, "", "ctxsim: There is nothing to propose.\n")


def test_apply_writes_only_what_is_named(cli, shop):
    assert cli("trim", "--json", "-C", shop, "--apply", "web", "web").json["applied"] == ["web"]
    assert git(shop, "status", "--short") == " M .claude/rules/web.md\n"


def test_the_patch_counts_from_the_top_when_launched_below(cli, shop):
    assert f"rename from {RULE}\n" in cli("trim", "--diff", "-C", shop / "web").out


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (["--apply", "web", "relases"], "There is no proposal 'relases'; did you mean `releases`?"),
        (["--diff", "7"], "There is no proposal '7'; `ctxsim trim` lists them."),
        (["--apply", "skill-idle"], "There is no proposal 'skill-idle'; `ctxsim trim --unused` lists them."),
        (["--apply"], "Argument --apply: expected at least one argument; see `ctxsim trim --help`."),
        (["--diff", "--apply", "web"], "--diff prints a patch, so it cannot be given with --apply."),
        (["--diff", "--json"], "--diff prints a patch, so it cannot be given with --json."),
    ],
)
def test_wrong_use_gets_one_sentence_and_writes_nothing(cli, shop, words, sentence):
    refused = cli("trim", "-C", shop, *words)
    assert (refused.status, refused.out, refused.err) == (2, "", f"ctxsim: {sentence}\n")
    assert git(shop, "status", "--short") == ""


@pytest.fixture
def logged(tmp_path):
    """The words for a project whose one conversation called only its first skill and the server `web`."""
    servers = json.dumps({"mcpServers": {"db.one": {"command": "serve"}, "web": {"command": "browse"}}})
    files = skills() | {".mcp.json": servers, ".gitignore": "*.local.json\n"}
    project, home = lay_out(tmp_path / "p", files), tmp_path / "home"
    folder = home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(project))
    with Log(folder / "one.jsonl", cwd=str(project)) as log:
        log.prompt()
        log.attach("skill_listing", content="\n".join(f"- {name}: Runs" for name in SKILLS), names=list(SKILLS))
        tools = ["mcp__db_one__get", "mcp__web__get"]
        log.attach("deferred_tools_delta", addedNames=tools, addedLines=tools)
        for call in (("Skill", {"skill": SKILLS[0]}), ("mcp__web__get", {})):
            reply(log, 10, 10_000, call=call)
            result(log, "")
    return project, ("trim", "--json", "-C", project, "--home", home)


def test_unused_skills_and_servers_are_proposed_only_on_request(cli, logged):
    project, words = logged
    assert cli(*words).json["proposals"] == []
    found = {each["id"]: each["saves"] for each in cli(*words, "--unused").json["proposals"]}
    assert (found.pop("server-db-one"), found.keys()) == (0, {f"skill-{name}" for name in SKILLS[1:]})
    sized = cli(*words, "--unused", "--mcp-tokens", "db.one=900").json["proposals"][0]
    assert (sized["id"], sized["saves"]) == ("server-db-one", 900)
    before = cli(*words, "--unused", "--apply", "skill-audit", "server-db-one").json["startup_tokens"]
    assert json.loads((project / ".claude/settings.local.json").read_text()) == {
        "disabledMcpjsonServers": ["db.one"],
        "skillOverrides": {"audit": "name-only"},
    }
    after = cli(*words, "--unused").json
    assert (before - after["startup_tokens"], len(after["proposals"])) == (found["skill-audit"], 4)


def test_in_a_full_listing_the_unused_skills_go_together(cli, logged, monkeypatch):
    project, words = logged
    lay_out(project, {".claude/settings.json": '{"disableBundledSkills": true}'})
    bare = cli(*words).json["startup_tokens"]
    monkeypatch.setenv("SLASH_COMMAND_TOOL_CHAR_BUDGET", "700")
    found = cli(*words, "--unused").json
    assert found["startup_tokens"] < bare
    assert [each["id"] for each in found["proposals"]] == ["unused-skills", "server-db-one"]
