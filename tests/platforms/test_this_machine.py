"""Every command, the pytest plugin and the server, on the real disk of whichever platform runs the tests.

`make test-windows` runs these on Python for Windows, where git is missing.
"""

import io
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from ctxsim import Project
from ctxsim.cli import following
from ctxsim.paths import native
from tests.editor import client
from tests.editor.client import Client, isolated, sections
from tests.support.trees import lay_out
from tests.transcripts.writer import RunningLog

GUIDE = "# Shop\r\n\r\nMoney is in cents. @docs/style.md\r\n\r\n## Web\r\n\r\n" + "Colours come from the theme.\r\n" * 9
SHOP = {
    ".git/HEAD": "ref: refs/heads/main\n",
    "CLAUDE.md": GUIDE,
    "docs/style.md": "A subject is short.\r\n",
    ".claude/rules/api.md": "---\r\nglobs: api/**\r\n---\r\nValidate each request.\r\n",
    "api/CLAUDE.md": "Handlers live here.\r\n",
    "api/x.ts": "x\r\n",
    "web/cart.ts": "x\r\n",
}
AT_START = ["CLAUDE.md", "docs/style.md", ".claude/rules/api.md"]
on_windows = pytest.mark.skipif(not native.WINDOWS, reason="It needs Windows.")


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(lay_out(tmp_path / "My Shop é", SHOP))
    return tmp_path / "My Shop é"


@pytest.fixture
def log(home, shop):
    with RunningLog(home, shop) as running:
        running.at = lambda path: str(shop / path)
        running.prompt()
        running.startup({name: SHOP[name].rpartition("---")[2].strip() for name in AT_START})
        running.read("api/x.ts")
        running.load("api/CLAUDE.md", SHOP["api/CLAUDE.md"])
        running.reply()
        yield running


def in_context(answer):
    return [item["path"] for item in answer.json["steps"][-1]["context"] if item["kind"] == "instructions"]


def process(tmp_path, *words, **given):
    env, options = isolated(tmp_path)
    return subprocess.Popen([sys.executable, "-m", "ctxsim", *words, *options], env=env, **given)


def test_show_why_and_map(cli, shop):
    file = os.path.join("api", "x.ts")
    assert in_context(cli(file, "--json")) == [str(shop / name) for name in (*AT_START, "api/CLAUDE.md")]
    assert in_context(cli(shop / file, "--json")) == in_context(cli("run", f"read:{file}", "--json"))
    assert "is in context" in cli("why", f"{shop / 'CLAUDE.md'}:3").out
    assert [file["path"] for file in cli("map", "--json").json["lazy_files"]] == [str(shop / "api/CLAUDE.md")]
    assert cli("map", "--html", "map.html").status == 0
    assert "cart.ts" in (shop / "map.html").read_text(encoding="utf-8")


def test_another_platform_is_named_in_the_heading(cli, shop):
    other = "Linux" if native.WINDOWS else "Windows"
    assert f"as on {other}" in " ".join(cli("--platform", other.lower()).out.split())
    assert " as on " not in " ".join(cli().out.split())


def test_advice_for_a_json_file_has_no_backslash(cli, shop):
    lay_out(shop, {".claude/settings.json": '{"autoMemoryDirectory": "notes"}'})
    (found,) = (each for each in cli("check", "--json").json["findings"] if each["code"] == "memory-not-found")
    assert f"Write `{shop.as_posix()}/notes`" in found["message"]


def test_auto_memory_is_found(cli, log):
    index = lay_out(log.path.parent / "memory", {"MEMORY.md": "- A fact.\r\n"}) / "MEMORY.md"
    assert in_context(cli("--json"))[-1] == str(index)


@pytest.mark.parametrize("words", ["check --fix", "trim --apply api"])
def test_an_edit_keeps_the_line_ends(cli, shop, words):
    assert cli(*words.split()).status == 0
    written = (shop / ".claude/rules/api.md").read_bytes()
    assert written.startswith(b"---\r\npaths:")
    assert written.count(b"\n") == written.count(b"\r\n")
    assert len(in_context(cli("--json"))) == len(AT_START) - 1


def test_move(cli, shop):
    assert cli("move", f"{shop / 'CLAUDE.md'}:5", os.path.join("web", "CLAUDE.md")).status == 0
    assert b"Colours" not in (shop / "CLAUDE.md").read_bytes()
    assert (shop / "web/CLAUDE.md").read_bytes().count(b"Colours come from the theme.\r\n") == 9


def test_a_patch_is_the_same_on_every_platform(shop, tmp_path):
    patch = process(tmp_path, "check", "--diff", stdout=subprocess.PIPE).communicate()[0]
    assert b"--- a/.claude/rules/api.md\n" in patch
    assert b"\n-globs: api/**\r\n" in patch


def test_a_reader_that_has_gone_is_no_fault(shop, tmp_path):
    with process(tmp_path, "--json", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        running.stdout.close()
        assert running.stderr.read() == b""


def test_init_writes_what_every_platform_can_use(cli, shop):
    assert cli("init", "-C", "api").status == 0
    written = [shop / "ctxsim.toml", *shop.rglob("*.ctxsim.yaml")]
    assert [b"\\" in file.read_bytes() for file in written] == [False, False]
    assert (cli("test").status, cli("check", "--fail-on", "error").status) == (0, 0)


def test_replay_finds_the_newest_transcript(cli, shop, log):
    answer = cli("replay", "--json").json
    assert (answer["differences"], answer["changed_files"]) == ([], [])
    assert [each["path"] for each in cli("replay", "--list", "--json").json["transcripts"]] == [str(log.path)]
    assert cli("replay", "--save", "saved.ctxsim.yaml").status == 0
    assert "read:api/x.ts" in (shop / "saved.ctxsim.yaml").read_text(encoding="utf-8")
    assert cli("run", "saved.ctxsim.yaml").status == 0


def test_replay_learns(cli, shop, log):
    log.compact()
    log.reply()
    assert cli("replay", "--learn").status == 0
    assert "summary = " in (shop / "ctxsim.toml").read_text(encoding="utf-8")


def test_replay_follows(cli, log, monkeypatch):
    later = iter([lambda: log.read("web/cart.ts"), log.reply, log.reply])

    def pause(_):
        if (write := next(later, None)) is None:
            raise KeyboardInterrupt
        write()

    monkeypatch.setattr(following, "time", SimpleNamespace(sleep=pause))
    assert os.path.join("web", "cart.ts") in cli("replay", "--follow").out


def test_statusline(cli, shop, log, monkeypatch):
    def line():
        given = {"transcript_path": str(log.path), "workspace": {"project_dir": shop.as_posix()}, "version": "2.1.358"}
        given["model"] = {"id": log.model}
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(given, ensure_ascii=False).encode())))
        return cli("statusline").out

    assert "4 instruction files" in line()
    monkeypatch.setenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "100000")
    log.compact()
    assert "at 67,000" in line()
    assert f"dropped: {os.path.join('api', 'CLAUDE.md')}" in line()


def test_a_file_that_is_deleted_in_memory_is_gone(shop):
    project = Project(lay_out(shop, {"ctxsim.toml": "", "web/claude.md": "Web."}))
    without = project.with_files({"ctxsim.toml": None, "web/claude.md": None})
    assert len(without.start().apply("read:web/cart.ts").context.paths) == len(AT_START)


def test_the_pytest_plugin(pytester):
    scenario = "events:\n  - read: api/x.ts\nexpect:\n  loaded: [api/CLAUDE.md]\n  not_loaded: [web/cart.ts]\n"
    source = "def test_it(ctxsim):\n    ctxsim.apply('read:api/x.ts').assert_snapshot()\n"
    lay_out(pytester.path, SHOP | {"pytest.ini": "[pytest]\n", "api.ctxsim.yaml": scenario, "test_it.py": source})
    flags = ("-p", "no:hypothesispytest", "-p", "no:benchmark")
    pytester.runpytest_inprocess(*flags, "--ctxsim-update").assert_outcomes(passed=2)
    (snapshot,) = pytester.path.rglob("test_it*.txt")
    assert b"== instructions api/CLAUDE.md\n" in snapshot.read_bytes()
    pytester.runpytest_inprocess(*flags).assert_outcomes(passed=2)
    (pytester.path / "api/CLAUDE.md").unlink()
    pytester.runpytest_inprocess(*flags).assert_outcomes(failed=2)


def test_the_server(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "PATIENCE", 180)  # A process starts slowly under wine.
    editor, rule = Client(tmp_path).start(shop), shop / ".claude/rules/api.md"
    assert [found["code"] for found in editor.diagnostics(rule, editor.open(rule))] == ["unknown-rule-key"]
    assert sections(editor.view("context", folder=shop))["Loaded at the start"][0] == "CLAUDE.md"
    editor.request("shutdown", None)
    editor.notify("exit", None)
    assert (editor.process.wait(client.PATIENCE), editor.log.read_text()) == (0, "")


@on_windows
@pytest.mark.parametrize("respell", [str.swapcase, "\\\\?\\{}".format, lambda path: path.replace("\\", "/")])
def test_a_path_may_be_typed_in_any_of_its_spellings(cli, shop, respell):
    answer = cli("-C", respell(str(shop)), respell(str(shop / "api/x.ts")), "--json")
    assert in_context(answer) == [str(shop / name) for name in (*AT_START, "api/CLAUDE.md")]


@on_windows
def test_replay_finds_a_transcript_of_another_spelling(cli, home, shop):
    with RunningLog(home, str(shop).swapcase()) as log:
        log.prompt()
        log.reply()
    assert len(cli("replay", "--list", "--json").json["transcripts"]) == 1


@on_windows
def test_linux_is_simulated_on_this_disk(cli, shop):
    lay_out(shop, {"web/claude.md": "Web."})
    assert in_context(cli("web/cart.ts", "--json"))[-1] == str(shop / "web/CLAUDE.md")
    assert len(in_context(cli("web/cart.ts", "--json", "--platform", "linux"))) == len(AT_START)
    assert "differs-on-platform" in [each["code"] for each in cli("check", "--json").json["findings"]]
