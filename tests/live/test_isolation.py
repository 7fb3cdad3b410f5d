"""The launch that `verify` prepares, and the reads that it chooses. No client runs."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from ctxsim import Project
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.fs.disk import Disk
from ctxsim.fs.interface import Link
from ctxsim.live.verify import guard, isolation, reads
from tests.support.trees import fingerprint, lay_out


@pytest.fixture
def isolate(home, tmp_path):
    def run(files, **options):
        lay_out(home, {"proj/CLAUDE.md": "root\n", **files})
        before = fingerprint(home)
        launch = replace(Project(home / "proj", **options)._inputs.launch, mode="print")
        world = Conversation.start(launch, Disk()).state.world
        isolated = isolation.isolate(world, guard.checked_layers(launch, Disk()), tmp_path, 4000)
        assert fingerprint(home) == before
        return isolated

    return run


def loaded(isolated):
    context = Conversation.start(isolated.launch, Disk()).latest.context
    return {isolated.original(item.path): item.text.strip() for item in context.instructions}


def last_settings(isolated):
    assert isolated.words[-2] == "--settings"
    return json.loads(Path(isolated.words[-1]).read_text())


def test_only_the_path_and_the_switches_of_the_environment_pass(isolate, home, tmp_path):
    given = {"PATH": "/usr/bin", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1", "ANTHROPIC_API_KEY": "secret"}
    given |= {"ANTHROPIC_AUTH_TOKEN": "secret", "HTTPS_PROXY": "secret", "CLAUDE_CODE_USE_BEDROCK": "secret"}
    env = isolate({}, env=given).launch.env
    assert "secret" not in env.values()
    assert (env["PATH"], env["HOME"], env["CLAUDE_CODE_DISABLE_AUTO_MEMORY"]) == ("/usr/bin", str(home), "1")
    assert (env["ANTHROPIC_BASE_URL"], env["CLAUDE_CONFIG_DIR"]) == ("http://127.0.0.1:4000", str(tmp_path / "config"))


def test_the_last_settings_undo_those_of_the_project(isolate, tmp_path):
    env = {"ANTHROPIC_BASE_URL": "http://127.0.0.1:9", "LD_PRELOAD": "x.so", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}
    isolated = isolate({"proj/.claude/settings.json": json.dumps({"env": env, "autoMemoryDirectory": "~/notes"})})
    settings = last_settings(isolated)
    assert {"--strict-mcp-config", "--no-session-persistence"} <= set(isolated.words)
    assert (settings["disableAllHooks"], settings["apiKeyHelper"]) == (True, "")
    assert settings["autoMemoryDirectory"] == str(tmp_path / "memory")
    assert [settings["env"].get(name) for name in env] == ["http://127.0.0.1:4000", "", None]
    assert (settings["env"]["NO_PROXY"], settings["env"]["CLAUDE_CONFIG_DIR"]) == ("*", str(tmp_path / "config"))


def test_no_key_or_history_is_copied(isolate, tmp_path):
    settings = {"env": {"ANTHROPIC_API_KEY": "secret"}, "claudeMdExcludes": ["**/proj/CLAUDE.md"]}
    files = {".claude/CLAUDE.md": "user\n@.credentials.json\n", ".claude/settings.json": json.dumps(settings)}
    files |= dict.fromkeys(
        (".claude/.credentials.json", ".claude/history.jsonl", ".claude/projects/p/s.jsonl"), "secret"
    )
    isolated = isolate(files | {".claude.json": '{"primaryApiKey": "secret"}'})
    assert [path for path in tmp_path.rglob("*") if path.is_file() and "secret" in path.read_text()] == []
    assert "root" not in loaded(isolated).values()


def test_the_copy_loads_what_the_original_does(isolate, home):
    files = {".claude/CLAUDE.md": "@notes/a.md", ".claude/notes/a.md": "a", ".claude/rules/deep/b.md": "b"}
    files |= {".claude/rules/c.md": Link("../../dotfiles/c.md"), "dotfiles/c.md": "c", "notes/MEMORY.md": "- m"}
    isolated = isolate(files | {".claude/settings.json": '\ufeff{"autoMemoryDirectory": "~/notes"}'})
    original = Project(home / "proj").start().context.instructions
    assert len(original) == 6
    assert loaded(isolated) == {item.path: item.text.strip() for item in original}


def test_nothing_is_copied_through_a_linked_folder(isolate, home):
    files = {".claude/rules": Link("../dotfiles"), "dotfiles/a.md": "a", ".claude/CLAUDE.md": "@rules/deep/b.txt"}
    assert {"a", "b"} <= set(loaded(isolate(files | {"dotfiles/deep/b.txt": "b"})).values())


def test_the_chosen_reads_are_few_and_plain():
    files = {"CLAUDE.md": "root", "README.md": "x", "api/CLAUDE.md": "api", "api/logo.png": "", "api/big.ts": "x" * 99}
    files |= {"api/a.ts": "x", "api/v2/CLAUDE.md": "v2", "api/v2/b.ts": "x", "web/AGENTS.md": "never", "web/c.js": "xx"}
    files[".claude/rules/rust.md"] = "---\npaths: ['**/*.rs']\n---\nrust"
    chosen, unreached = reads.covering(Project.from_files(files)._inputs.conversation)
    assert [read.path.removeprefix("/home/dev/proj/") for read in chosen] == ["README.md", "api/v2/b.ts", "web/c.js"]
    assert unreached == ["/home/dev/proj/.claude/rules/rust.md"]
