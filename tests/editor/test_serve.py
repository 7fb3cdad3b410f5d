from functools import partial
from pathlib import PureWindowsPath

import pytest
from pygls import uris

from ctxsim.editor import addresses
from ctxsim.paths import native
from tests.editor.client import PATIENCE, RefusedError, sections
from tests.editor.conftest import SHOP
from tests.support.trees import lay_out


def test_the_options_of_every_command_count(own_server, tmp_path):
    editor = own_server("--project-only", "--client", "2.1.240", "-C", lay_out(tmp_path, SHOP) / "api", "--stdio")
    lay_out(editor.home, {".claude/CLAUDE.md": "Mine.\n"})
    answer = editor.start(tmp_path).view("context")
    assert answer["title"] == "in api · 2.1.240 · claude-opus-5[1m] · project only"
    assert sections(answer)["Loaded at the start"] == ["CLAUDE.md"]
    editor.request("shutdown", None)
    editor.notify("exit", None)
    assert editor.process.wait(PATIENCE) == 0, editor.log.read_text()


def test_the_managed_and_the_users_files_come_first(editor, shop):
    lay_out(editor.home, {".claude/CLAUDE.md": "Mine.\n"})
    policy = lay_out(editor.home.parent / "managed", {"CLAUDE.md": "Policy.\n"}) / "CLAUDE.md"
    start = editor.view("context", folder=shop)["rows"][0]["children"]
    policy.unlink()
    assert [one["description"].split(" · ")[1] for one in start] == ["managed", "user", "project"]


def test_an_editor_without_watchers_or_folders_sees_changes_on_disk(own_server, tmp_path):
    file = lay_out(tmp_path, {"CLAUDE.md": "@./later.md\n"}) / "CLAUDE.md"
    editor = own_server("-C", tmp_path).start(capabilities={})
    version = editor.open(file)
    assert editor.diagnostics(file, version)
    lay_out(tmp_path, {"later.md": "Here now.\n"})
    editor.wait(lambda message: message.get("params", {}).get("diagnostics") == [])


def test_an_extension_of_another_release_is_refused(own_server):
    with pytest.raises(RefusedError, match="install both from one release"):
        own_server().start(options={"protocol": 2})


def test_a_wrong_option_is_refused_before_serving(cli):
    result = cli("serve", "--client", "newest")
    assert (result.status, result.out) == (2, "")
    assert "is not a version of Claude Code" in result.err


def test_windows_uris(monkeypatch):
    monkeypatch.setattr(uris, "IS_WIN", True)
    monkeypatch.setattr(addresses, "Path", PureWindowsPath)
    for name in ("inner", "outer"):
        monkeypatch.setattr(native, name, partial(getattr(native, name), windows=True))
    assert addresses.path_of("file:///c%3A/my%20shop/CLAUDE.md") == "/C:/my shop/CLAUDE.md"
    assert addresses.uri_of("/C:/my shop/CLAUDE.md") == "file:///C:/my%20shop/CLAUDE.md"
