"""What a recording's marks cannot show of plugins: their MCP servers, and what `check` says of them."""

import json

from ctxsim import Project
from tests.support import recordings


def servers(name):
    return {"mcpServers": {name: {"command": f"run-{name}"}}}


def test_a_lock_leaves_the_servers_of_plugins_and_of_the_flag():
    entries = [{"name": name, "source": f"./{name}", **servers("entry")} for name in ("kit", "named")]
    known = {"shop": {"source": {"source": "directory"}, "installLocation": "/srv/shop"}}
    values = {
        ".mcp.json": servers("project"),
        "~/.claude.json": servers("user"),
        "~/.claude/settings.json": {"enabledPlugins": {"kit@shop": True, "named@shop": True}},
        "~/.claude/plugins/known_marketplaces.json": known,
        "/etc/claude-code/managed-settings.json": {"strictPluginOnlyCustomization": ["mcp"]},
        "/srv/shop/.claude-plugin/marketplace.json": {"plugins": entries},
        "/srv/shop/kit/.mcp.json": servers("file"),
        "/srv/shop/named/.claude-plugin/plugin.json": {"name": "named"},
    }
    files = {path: json.dumps(value) for path, value in values.items()}
    context = Project.from_files(files, args=["--mcp-config", json.dumps(servers("flag"))]).start().context
    assert [item.name for item in context] == ["flag", "plugin:kit:file", "plugin:kit:entry"]


def test_a_plugin_in_the_skills_folder_is_no_misplaced_skill():
    files = {
        ".claude/skills/kit/.claude-plugin/plugin.json": '{"name": "kit"}',
        ".claude/skills/kit/extra/SKILL.md": "---\ndescription: Ships.\n---\nShip it.\n",
    }
    assert list(Project.from_files(files).check()) == []


def test_the_files_of_a_zip_are_shown_inside_it():
    session = recordings.play(recordings.load("plugins/plugin-zip"))
    assert "/srv/wrapped.zip!/inner/skills/a/SKILL.md" in [
        item.path for item in session.context if item.kind == "skill"
    ]
