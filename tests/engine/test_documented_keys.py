"""The table of documented keys agrees with the code and the manual, and no key in it is ignored in silence."""

import ast
import json
import re
from pathlib import Path

import pytest

import ctxsim
from ctxsim import Project
from ctxsim.engine.tables.documented_keys import KEYS, SUBJECTS
from tests.support.trees import lay_out

PACKAGE = Path(ctxsim.__file__).parent
MANUAL = Path(__file__).parents[2] / "docs/settings.md"
ONLY_NAME_KEYS = ("documented_keys.py", "setting_types.py", "arguments.py")
ONCE_IGNORED = """
    model ANTHROPIC_MODEL ANTHROPIC_DEFAULT_FABLE_MODEL ANTHROPIC_DEFAULT_OPUS_MODEL ANTHROPIC_DEFAULT_SONNET_MODEL
    ANTHROPIC_DEFAULT_HAIKU_MODEL CLAUDE_CODE_DISABLE_1M_CONTEXT CLAUDE_CODE_MAX_CONTEXT_TOKENS CLAUDE_CODE_USE_BEDROCK
    CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_USE_FOUNDRY autoCompactWindow autoCompactEnabled --autocompact
    CLAUDE_CODE_AUTO_COMPACT_WINDOW CLAUDE_AUTOCOMPACT_PCT_OVERRIDE DISABLE_AUTO_COMPACT DISABLE_COMPACT
    skillListingBudgetFraction CLAUDE_CODE_DISABLE_BUNDLED_SKILLS CLAUDE_CODE_DISABLE_POLICY_SKILLS
    disableSkillShellExecution strictPluginOnlyCustomization force-for-plugin agent --plugin-dir
    CLAUDE_CODE_PLUGIN_CACHE_DIR disabledMcpServers deniedMcpServers allowedMcpServers permissions.deny
    ENABLE_TOOL_SEARCH alwaysLoad CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS --tools allowManagedPermissionRulesOnly --bare
    includeGitInstructions language keep-coding-instructions disableWorkflows CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT
    CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS policyHelper DISABLE_PROMPT_CACHING CLAUDE_CODE_PROJECT_DIR_NAME
    --append-subagent-system-prompt
"""
READ_IN_PART = ("strictKnownMarketplaces", "blockedMarketplaces")
"""Only their effect on the plugins of the skills folder is modelled, so they keep their note."""
NOTED = [key for key in KEYS.values() if not key.is_modelled]


@pytest.fixture(scope="module")
def strings():
    """The strings in the engine and the analysis, and a pattern for each f-string that could spell a key."""
    files = [path for layer in ("engine", "analysis") for path in (PACKAGE / layer).rglob("*.py")]
    trees = [ast.parse(path.read_text("utf-8")) for path in files if path.name not in ONLY_NAME_KEYS]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    plain = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    spelled = [
        "".join(re.escape(part.value) if isinstance(part, ast.Constant) else "[A-Za-z-]+" for part in node.values)
        for node in nodes
        if isinstance(node, ast.JoinedStr) and any(len(part.value) > 4 for part in texts(node))
    ]
    return plain, spelled


def texts(node):
    return [part for part in node.values if isinstance(part, ast.Constant)]


def is_read(key, strings):
    plain, spelled = strings
    return plain.issuperset(key.name.split(".")) or any(re.fullmatch(pattern, key.name) for pattern in spelled)


def notes(files=None, **options):
    return Project.from_files(files or {}, **options).start().steps[0].notes


def test_each_key_is_listed_once():
    assert len(KEYS) == sum(map(len, SUBJECTS.values()))


def test_the_keys_that_the_first_release_ignored_are_listed():
    assert [name for name in ONCE_IGNORED.split() if name not in KEYS] == []


def test_a_key_is_marked_as_modelled_if_the_code_reads_it(strings):
    assert [key.name for key in KEYS.values() if key.is_modelled and not is_read(key, strings)] == []
    assert [key.name for key in NOTED if key.name in strings[0]] == list(READ_IN_PART)


def test_the_manual_has_the_same_table():
    rows = []
    for subject, keys in SUBJECTS.items():
        rows.append(f"### {subject[0].upper()}{subject[1:]}")
        rows += [
            f"| `{key.name}`{f' in {key.found_in}' if key.found_in else ''} | {key.effect} "
            f"| {'yes' if key.is_modelled else 'no'} |"
            for key in keys
        ]
    tables = MANUAL.read_text("utf-8").partition("## Every key")[2]
    assert [line for line in tables.splitlines() if line.startswith(("| `", "#"))] == rows


@pytest.mark.parametrize("key", [key for key in NOTED if key.kind != "field"], ids=lambda key: key.name)
def test_a_key_that_is_not_modelled_gets_a_note(key):
    if key.kind == "flag":
        found = notes(args=[key.name])
    elif key.kind == "variable":
        found = notes(env={key.name: "7"})
    else:
        value = {"permissions.defaultMode": "plan", "attribution": {"pr": ""}}.get(key.name, "x")
        value = not key.neutral[0] if key.neutral and isinstance(key.neutral[0], bool) else value
        for name in reversed(key.name.split(".")):
            value = {name: value}
        found = notes({".claude/settings.json": json.dumps(value)})
    assert len([note for note in found if key.name in note and "not modelled" in note]) == 1


def test_a_note_says_where_the_key_is_set_and_shows_no_value():
    files = {
        ".claude/settings.json": '{\n"sandbox": {\n"enabled": true}}',
        "~/.claude/settings.json": '{"env": {"TASK_MAX_OUTPUT_LENGTH": "4321"}}',
    }
    found = notes(files, env={"MAX_MCP_OUTPUT_TOKENS": "4321"}, args=["--settings", '{"ultracode": true}'])
    assert [note.partition(",")[0] for note in found] == [
        "`TASK_MAX_OUTPUT_LENGTH` is set in ~/.claude/settings.json:1",
        "`MAX_MCP_OUTPUT_TOKENS` is set in the environment",
        "`sandbox.enabled` is set in .claude/settings.json:3",
        "`ultracode` is set in --settings",
    ]
    assert "4321" not in "".join(found)


def test_a_value_that_changes_nothing_gets_no_note():
    files = {
        "~/.claude/settings.json": '{"sandbox": {"enabled": true}}',
        ".claude/settings.json": '{"sandbox": {"enabled": false}, "theme": "dark"}',
    }
    assert notes(files, env={"CLAUDE_CODE_DISABLE_CRON": "False", "TASK_MAX_OUTPUT_LENGTH": ""}) == ()


def test_check_shows_the_notes_and_does_not_fail_on_them(cli, home):
    folder = lay_out(home / "proj", {".claude/settings.json": '{"sandbox": {"enabled": true}}'})
    expected = "`sandbox.enabled` is set in .claude/settings.json:1"
    shown = cli("check", "-C", folder, "--fail-on", "note")
    assert (shown.status, expected in shown.out) == (0, True)
    as_json = cli("check", "-C", folder, "--json")
    assert (as_json.json["findings"], expected in as_json.err) == ([], True)
