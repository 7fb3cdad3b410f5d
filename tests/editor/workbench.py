"""A real VS Code, served by code-server on loopback and driven in Chromium."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.editor.client import isolated

VSIX = Path(__file__).parents[2] / "extension/ctxsim.vsix"
PATIENCE = 180
"""Seconds. Every wait is for a condition, so this costs nothing unless a test fails."""
SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.hover.delay": 10**6,  # A tooltip would cover what is clicked next.
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def program(name):
    found = shutil.which(name)
    if found is None:
        pytest.fail(f"`{name}` is not on PATH. docs/contributing.md says how to install it.", pytrace=False)
    return Path(found)


def ctxsim_at(path, machine):
    """A `ctxsim` program that runs this checkout, and notes its process id beside itself."""
    command = shlex.join([sys.executable, "-m", "ctxsim", *isolated(machine)[1]])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho $$ >> "$0.pids"\nexec {command} "$@"\n')
    path.chmod(0o755)
    return path


def until(holds, what):
    """For what Playwright cannot wait on."""
    deadline = time.monotonic() + PATIENCE
    while not (found := holds()):
        assert time.monotonic() < deadline, f"Timed out waiting for {what()}"
        time.sleep(0.1)
    return found


@contextmanager
def code_server(machine, settings=None, path=()):
    """Gives its address. Its PATH has `path`, and no ctxsim that this machine may have."""
    if not VSIX.is_file():
        pytest.fail("extension/ctxsim.vsix is missing; `make extension` builds it.", pytrace=False)
    launcher, env = program("code-server"), isolated(machine)[0]
    usual = (folder for folder in env["PATH"].split(os.pathsep) if not shutil.which("ctxsim", path=folder))
    # It needs its own Node.js, which lies beside it.
    env |= {"PATH": os.pathsep.join(map(str, (*path, launcher.parent, *usual))), "EXTENSIONS_GALLERY": "{}"}
    env = {name: value for name, value in env.items() if not name.startswith("VSCODE_")}
    # VS Code takes its PATH from a login shell.
    env["SHELL"] = "/bin/sh"
    (machine / "home/.profile").write_text(f"export PATH={shlex.quote(env['PATH'])}\n")
    (machine / "data/User").mkdir(parents=True, exist_ok=True)
    (machine / "data/User/settings.json").write_text(json.dumps(SETTINGS | (settings or {})))
    command = [launcher, "--user-data-dir", machine / "data", "--extensions-dir", machine / "extensions"]
    subprocess.run([*command, "--install-extension", VSIX], env=env, check=True, timeout=PATIENCE)
    command += [
        "--bind-addr",
        "127.0.0.1:0",
        "--auth",
        "none",
        "--disable-telemetry",
        "--disable-update-check",
        "--disable-proxy",
    ]
    log = machine / "code-server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(command, env=env, cwd=machine, stdout=output, stderr=output, start_new_session=True)
    try:
        yield until(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()), log.read_text)[0]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Workbench:
    def __init__(self, browser, address, target, **options):
        expect.set_options(timeout=PATIENCE * 1000)
        self.page = browser.new_context(**{"viewport": {"width": 1400, "height": 1000}, **options}).new_page()
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.context.route(lambda url: url.startswith("http") and not url.startswith(address), lambda r: r.abort())
        self.page.goto(f"{address}/?{'folder' if target.is_dir() else 'workspace'}={quote(str(target))}")
        self.page.locator(".activitybar").get_by_role("tab", name="ctxsim").click()
        self.sidebar = self.page.locator(".part.sidebar")
        self.status = self.page.locator(".statusbar-item", has_text="tokens")
        self.editor = self.page.locator(".editor-group-container.active .monaco-editor").first

    def pane(self, name):
        return self.sidebar.locator(".pane", has=self.page.locator(".pane-header .title", has_text=name))

    def row(self, pane, label):
        return self.pane(pane).get_by_role("treeitem").filter(has=self.page.get_by_text(label, exact=True))

    def shows(self, pane, *labels):
        """These rows, in this order, and perhaps others."""
        expect(self.pane(pane).locator(".monaco-list-row").first).to_be_visible()
        until(lambda: _in_order(labels, self.labels(pane)), lambda: f"{labels} in {self.labels(pane)}")

    def labels(self, pane):
        """A list reuses its elements, so their order in the page is not that on the screen."""
        script = """rows => rows.sort((a, b) => a.dataset.index - b.dataset.index)
            .map(row => row.querySelector('.label-name')?.textContent)"""
        return self.pane(pane).locator(".monaco-list-row").evaluate_all(script)

    def widen_sidebar(self, width):
        edge = self.sidebar.bounding_box()
        self.page.mouse.move(edge["x"] + edge["width"], edge["y"] + 100)
        self.page.mouse.down()
        self.page.mouse.move(edge["x"] + width, edge["y"] + 100)
        self.page.mouse.up()
        self.page.mouse.move(0, 0)

    def act(self, within, name):
        within.hover()
        within.get_by_role("button", name=name).first.click()

    def choose(self, label):
        picker = self.page.locator(".quick-input-widget")
        picker.locator(".label-name", has_text=re.compile(rf"^\s*{re.escape(label)}\s*$")).first.click()

    def find(self, label):
        """Choose from a list that is too long for all its rows to be in the page."""
        self._type(label)
        self.choose(label)

    def command(self, title):
        self._ask(f">{title}")
        self.choose(title)

    def open(self, name):
        self._ask(name)
        self.choose(name.rpartition("/")[2])
        expect(self.editor).to_have_attribute("data-uri", re.compile(re.escape(name) + "$"))

    def hover_shows(self, target, words):
        """A lens that arrives late moves the line from under the mouse, so it is aimed at anew."""
        shown = self.editor.locator(".monaco-hover", has_text=words)

        def aimed():
            self.page.mouse.move(0, 0)
            target.hover()
            with suppress(AssertionError):
                expect(shown).to_be_visible(timeout=10_000)
            return shown.is_visible()

        until(aimed, lambda: f"a hover with {words!r}")

    def accept_path(self, name):
        box = self.page.locator(".quick-input-widget input[type=text]")
        expect(box).to_have_value(re.compile(re.escape(name) + "$"))
        self.page.locator(".quick-input-widget").get_by_role("button", name="OK").click()

    def enter_path(self, path):
        """The dialog sets its text anew when it has listed its first folder, so that is waited for."""
        dialog = self.page.locator(".quick-input-widget")
        box = dialog.locator("input[type=text]")
        expect(dialog.get_by_text("..", exact=True)).to_be_visible()
        expect(box).to_have_value(re.compile("^/"))
        box.fill(str(path))
        expect(dialog.locator(".monaco-progress-container.active")).to_have_count(0)
        expect(box).to_have_value(str(path))
        dialog.get_by_role("button", name="OK").click()

    def replace_line(self, old, new):
        self.editor.locator(".view-line", has_text=old).click()
        for key in ("End", "Shift+Home"):
            self.page.keyboard.press(key)
        self.page.keyboard.type(new)
        expect(self.editor.locator(".view-line", has_text=new)).to_be_visible()

    def _ask(self, text):
        self.page.keyboard.press("F1")
        self._type(text)

    def _type(self, text):
        self.page.locator(".quick-input-widget input[type=text]").fill(text)


def _in_order(wanted, found):
    rest = iter(found)
    return all(label in rest for label in wanted)
