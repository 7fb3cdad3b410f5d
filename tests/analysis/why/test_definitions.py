"""`why` on skills, commands, agents, their memory, output styles, and files that hooks print."""

import json

import pytest

from ctxsim import Project

DEPLOY, SQL, NESTED = (
    f"{place}/SKILL.md" for place in (".claude/skills/deploy", ".claude/skills/sql", "web/.claude/skills/css")
)
AGENT, MEMORY = ".claude/agents/reviewer.md", ".claude/agent-memory/reviewer/MEMORY.md"
STYLE, SETTINGS = ".claude/output-styles/terse.md", ".claude/settings.json"
HOOKS = [{"type": "command", "command": command} for command in ("cat docs/today.md", "./status.sh --key secret")]
FILES = {
    ".git/HEAD": "",
    DEPLOY: "---\ndescription: >\n  Ship it\n  to users.\nmodel: any\n---\nTag.\n\n<!-- a -->\nDo $0.\n",
    ".claude/skills/deploy/notes.md": "More.\n",
    SQL: "---\ndescription: Queries.\npaths: '*.sql'\n---\nJoin.\n",
    NESTED: "---\ndescription: Styles.\n---\nGrid.\n",
    ".claude/skills/manual/SKILL.md": "---\ndescription: M.\ndisable-model-invocation: true\n---\nManual.\n",
    ".claude/skills/forked/SKILL.md": "---\ndescription: F.\ncontext: fork\n---\nForked.\n",
    ".claude/skills/lower/skill.md": "Lower.\n",
    ".claude/skills/flat.md": "Flat.\n",
    ".claude/commands/git/sync.md": "# Sync the branch\n\nPull.\n",
    "web/.claude/commands/lint.md": "Lint.\n",
    AGENT: "---\nname: reviewer\ndescription: Reviews.\nmemory: project\nskills: [deploy]\n---\nBe strict.\n",
    ".claude/agents/nameless.md": "No frontmatter.\n",
    MEMORY: "---\na: b\n---\n" + "".join(f"- {n}\n" for n in range(210)),
    ".claude/agent-memory/reviewer/topic.md": "Topic.\n",
    ".claude/agent-memory/nobody/MEMORY.md": "Nobody's.\n",
    STYLE: "---\nname: Terse\n---\nFew words.\n",
    SETTINGS: json.dumps({"hooks": {"SessionStart": [{"hooks": HOOKS}]}}, indent=1),
    "docs/today.md": "Freeze on Friday.\n",
    "db/a.sql": "",
    "web/a.css": "",
}
MANUAL = ".claude/skills/manual/SKILL.md"
KIT, MANIFEST = "kit/skills/a/SKILL.md", "kit/.claude-plugin/plugin.json"
CHOSEN = {".claude/settings.local.json": '{"outputStyle": "Terse"}'}
TIGHT = {"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "10"}}


def start(files=None, **options):
    return Project.from_files(FILES | (files or {}), **options).start()


@pytest.mark.parametrize(
    ("path", "reason", "events"),
    [
        (DEPLOY, "listed", "skill:deploy"),
        (".claude/commands/git/sync.md", "listed", "skill:git:sync"),
        (SQL, "asleep", "read:/home/dev/proj/db/a.sql skill:sql"),
        (NESTED, "asleep", "read:/home/dev/proj/web/a.css skill:css"),
        (MANUAL, "not_listed", "prompt:/manual"),
    ],
)
def test_what_would_load_a_skill_does(path, reason, events):
    why = start().why(path)
    assert (why.loaded, why.reason, " ".join(map(str, why.loads_after))) == (False, reason, events)
    after = start().apply(*why.loads_after).why(path)
    assert (after.loaded, after.reason) == (True, "invoked")


@pytest.mark.parametrize(
    ("path", "options", "reason", "said"),
    [
        (DEPLOY, TIGHT, "listed", "sees only its name"),
        (DEPLOY, {"args": ["--bare"]}, "switched_off", "--bare turns it off"),
        (DEPLOY, {"args": ["--disable-slash-commands"]}, "not_found", "launched without its arguments"),
        (DEPLOY, {"files": {f"~/{DEPLOY}": "Mine."}}, "shadowed", f"~/{DEPLOY} has the same name"),
        (SQL, {"files": {"db/a.sql": None}}, "asleep", "No read of a file that is here now would trigger it"),
        (".claude/skills/deploy/notes.md", {}, "supporting_file", "belongs to the skill deploy"),
        (".claude/skills/forked/SKILL.md", {}, "forked", "runs in a fork"),
        (".claude/skills/lower/skill.md", {}, "not_a_skill", "`skills/NAME/SKILL.md`"),
        (".claude/skills/flat.md", {}, "not_a_skill", "`skills/NAME/SKILL.md`"),
        ("web/.claude/commands/lint.md", {}, "not_found", "launched in ~/proj/web"),
        (AGENT, {}, "listed", "`subagent:reviewer` would load it"),
        (".claude/agents/nameless.md", {}, "malformed", "needs a `name` and a `description`"),
        (MEMORY, {}, "agent_memory", "only the first 200 lines"),
        (MEMORY, {"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}, "switched_off", "DISABLE_AUTO_MEMORY turns it off"),
        (".claude/agent-memory/reviewer/topic.md", {}, "memory_topic", "only MEMORY.md"),
        (".claude/agent-memory/nobody/MEMORY.md", {}, "not_referenced", "no agent named nobody"),
        (STYLE, {}, "not_chosen", '`"outputStyle": "Terse"` would load it'),
        (STYLE, {"files": CHOSEN, "args": ["--bare"]}, "switched_off", "--bare turns it off"),
        (STYLE, {"files": {SETTINGS: '{"outputStyle": "Terse", "hooks": 1, "env": 1}'}}, "not_chosen", "it is ignored"),
        (f"~/{STYLE}", {"files": {f"~/{STYLE}": FILES[STYLE], **CHOSEN}}, "shadowed", f"{STYLE} has the same name"),
        (KIT, {"files": {KIT: FILES[DEPLOY]}}, "not_found", "`claude --plugin-dir kit`"),
        (KIT, {"files": {KIT: "", MANIFEST: "{"}, "args": ["--plugin-dir", "kit"]}, "malformed", MANIFEST),
        (SETTINGS, {}, "not_referenced", "the output of its hooks (SessionStart): at least"),
    ],
)
def test_why_it_is_not_in_context(path, options, reason, said):
    why = start(**options).why(path)
    assert (why.loaded, why.reason) == (False, reason)
    assert said in why.message
    assert "secret" not in str(why)


@pytest.mark.parametrize(
    ("path", "options", "said"),
    [
        (STYLE, {"files": CHOSEN}, "it is the output style Terse"),
        (AGENT, {"args": ["--agent", "reviewer"]}, "it is the prompt of the agent reviewer"),
        (MEMORY, {"args": ["--agent", "reviewer"]}, "it is the memory of the agent reviewer"),
        ("docs/today.md", {}, "a SessionStart hook printed it at the start"),
    ],
)
def test_why_it_is_in_context(path, options, said):
    why = start(**options).why(path)
    assert why.loaded
    assert said in why.verdict


@pytest.mark.parametrize(
    ("path", "events", "said"),
    [
        (DEPLOY, ["skill:deploy", "compact"], "step 2 (compact) kept it"),
        (DEPLOY, ["skill:deploy", "clear"], "it was lost at step 2 (clear)"),
        (DEPLOY, ["prompt:hello", "compact"], "Its entry in the listing was lost at step 2 (compact)"),
        (SQL, ["skill:sql"], "It did not come with step 1 (skill:sql)"),
        (MEMORY, ["subagent:reviewer"], "The subagent of step 1 (subagent:reviewer) had it"),
    ],
)
def test_after_events(path, events, said):
    assert said in start(client="2.1.240").apply(*events).why(path).message


def test_a_folder_that_is_called_rules_changes_nothing():
    session = start({f"rules-engine/{DEPLOY}": FILES[DEPLOY]}, cwd="rules-engine", args=["--bare"])
    assert session.why(DEPLOY).reason == "switched_off"


def test_a_file_that_a_later_hook_prints():
    session = start({SETTINGS: json.dumps({"hooks": {"SessionStart": [{"matcher": "compact", "hooks": HOOKS[:1]}]}})})
    why = session.apply("read:db/a.sql").why("docs/today.md")
    assert "waits for the SessionStart hook" in why.verdict
    assert session.apply(*why.loads_after).why("docs/today.md").reason == "hook_output"


def test_two_hooks_whose_output_has_the_same_size_are_told_apart():
    hooks = [{"type": "command", "command": f"cat docs/{name}.md"} for name in "ab"]
    settings = json.dumps({"hooks": {"SessionStart": [{"hooks": hooks}]}}, indent=1)
    session = start({SETTINGS: settings, "docs/a.md": "Use tabs.\n", "docs/b.md": "Use git.\n"})
    assert len({item.tokens for item in session.context if item.kind == "hook"}) == 1
    first, second = (session.why(f"docs/{name}.md").chain[-1].line for name in "ab")
    assert first < second


def test_a_skills_description_reaches_the_model_before_its_body_and_comments_stay():
    def reached(session):
        return [line for line in range(1, 11) if session.why(DEPLOY, line).loaded]

    assert reached(start()) == [2, 3, 4]
    assert reached(start(**TIGHT)) == []
    assert reached(start().apply("skill:deploy now")) == [2, 3, 4, 7, 8, 9, 10]
    assert [start().why(DEPLOY, line).reason for line in (5, 9)] == ["frontmatter", "listed"]


def test_a_first_line_stands_in_for_a_description_and_a_long_one_is_cut():
    assert [start().why(".claude/commands/git/sync.md", line).loaded for line in (1, 3)] == [True, False]
    long = "".join(f"  {word * 200}\n" for word in ("first", "again", "later"))
    session = start({DEPLOY: f"---\ndescription: >\n{long}---\nBody.\n"})
    answers = [session.why(DEPLOY, line) for line in (3, 4, 5)]
    assert [(why.loaded, "in part" in why.verdict) for why in answers] == [(True, False), (True, True), (False, False)]


def test_an_agents_memory_keeps_its_frontmatter_and_is_cut():
    assert [start().why(MEMORY, line).reason for line in (2, 200, 202)] == ["agent_memory", "agent_memory", "cut"]
    session = start(args=["--agent", "reviewer"])
    assert [session.why(MEMORY, line).loaded for line in (2, 200, 202)] == [True, True, False]


def test_a_phrase_is_found_in_skills_and_in_hook_output(cli, tmp_path):
    files = FILES | {"docs/today.md": "Ship it on Friday.\n", MANUAL: FILES[MANUAL] + "Never ship it.\n"}
    (tmp_path / "s.json").write_text(json.dumps({"files": files}))
    matches = cli("why", "--text", "ship it", "--events", tmp_path / "s.json", "--json").json["matches"]
    assert [(one["path"].removeprefix("/home/dev/proj/"), one["reason"], one["loaded"]) for one in matches] == [
        (DEPLOY, "skill_listing", True),
        (SETTINGS, "hook_output", True),
        (MANUAL, "not_listed", False),
    ]
