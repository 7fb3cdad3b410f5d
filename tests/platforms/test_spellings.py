"""The one conversion, for a machine with drives and for one that only simulates them."""

import ntpath
import stat
from functools import partial
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygls import uris

from ctxsim.editor import addresses
from ctxsim.fs import disk
from ctxsim.paths import native, windows
from ctxsim.paths.windows import WindowsSyntax

ON_WINDOWS = WindowsSyntax("/C:/Users/dev", None, "/D:/work")
SIMULATED = WindowsSyntax("/home/dev", ("C:\\Program Files\\ClaudeCode", "/etc/claude-code"), "/home/dev/proj")


@pytest.mark.parametrize(
    ("typed", "inner", "outer"),
    [
        ("\\\\wsl.localhost\\Ubuntu\\home\\a", "/wsl.localhost:Ubuntu:/home/a", "\\\\wsl.localhost\\Ubuntu\\home\\a"),
        ("//Server/share", "/server:share:", "\\\\server\\share\\"),
        ("\\\\?\\c:\\work", "/C:/work", "C:\\work"),
        ("\\\\.\\C:\\work", "/C:/work", "C:\\work"),
        ("\\\\?\\UNC\\server\\c$\\a", "/server:c$:/a", "\\\\server\\c$\\a"),
    ],
)
def test_shares_and_long_forms(typed, inner, outer):
    assert (windows.inner(typed), windows.inner(inner), windows.outer(inner)) == (inner, inner, outer)


def test_an_editors_address_of_a_share(monkeypatch):
    monkeypatch.setattr(uris, "IS_WIN", True)
    monkeypatch.setattr(addresses, "Path", PureWindowsPath)
    for name in ("inner", "outer"):
        monkeypatch.setattr(native, name, partial(getattr(native, name), windows=True))
    assert addresses.path_of("file://server/share/my%20shop/a.md") == "/server:share:/my shop/a.md"
    assert addresses.uri_of("/server:share:/my shop/a.md") == "file://server/share/my%20shop/a.md"


@pytest.mark.parametrize(
    ("written", "on_windows", "simulated"),
    [
        ("a\\b.md", "/D:/work/a/b.md", "/home/dev/proj/a/b.md"),
        ("c:\\srv\\", "/C:/srv", "/srv"),
        ("E:/srv", "/E:/srv", "/E:/srv"),
        ("\\srv", "/D:/srv", "/srv"),
        ("/c/srv", "/C:/srv", "/srv"),
        ("~/a", "/C:/Users/dev/a", "/home/dev/a"),
        ("..\\..\\..\\..\\..\\srv", "/D:/srv", "/srv"),
        ("C:\\Program Files\\ClaudeCode\\a", "/C:/Program Files/ClaudeCode/a", "/etc/claude-code/a"),
    ],
)
def test_a_written_path(written, on_windows, simulated):
    assert ON_WINDOWS.locate(written, "/D:/work") == on_windows
    assert SIMULATED.locate(written, "/home/dev/proj") == simulated


@given(st.lists(st.sampled_from(["a", "B c", "..", ".", "é"]), max_size=6), st.sampled_from(["", "\\", "C:\\", "D:"]))
def test_it_agrees_with_pythons_own_rules(names, start):
    written = start + "\\".join(names)
    expected = ntpath.normpath(ntpath.join("D:\\work", written))
    assert windows.outer(ON_WINDOWS.resolve(written, "/D:/work")) == expected


@given(
    st.lists(st.sampled_from(["/", "//", "..", "?", "UNC", "evil", "evil:share:", "share"]), max_size=8).map("/".join)
)
def test_no_import_leads_to_a_share(written):
    assert not windows.is_share(ON_WINDOWS.imported(written, "/D:/work"))


@pytest.mark.parametrize(("target", "kind"), [("\\\\?\\D:\\shared", "link"), ("\\\\?\\Volume{1}\\", "folder")])
def test_a_junction_is_a_link_and_a_mounted_volume_is_not(monkeypatch, target, kind):
    status = SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=0xA0000003)
    monkeypatch.setattr(native, "WINDOWS", True)
    monkeypatch.setattr(disk, "os", SimpleNamespace(lstat=lambda path: status, readlink=lambda path: target))
    entry = disk.Disk().entry("/C:/work/rules")
    assert (entry.kind, entry.target) == (kind, "/D:/shared" if kind == "link" else "")
