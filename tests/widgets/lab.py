"""A real JupyterLab on loopback, and a browser on it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Page, expect, sync_playwright

PATIENCE = 180_000
"""Milliseconds for any one thing to happen on a busy machine."""
_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}
_SERVER = (
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.news_url=None",
)


@dataclass
class Lab:
    page: Page
    folder: Path
    address: str
    token: str

    def open(self, name):
        """Each notebook gets a workspace of its own, so that it is the only one on the page."""
        self.page.goto(f"{self.address}lab/workspaces/{Path(name).stem}/tree/{name}?token={self.token}")
        self.page.wait_for_function(
            """() => {
                const session = window.jupyterapp?.shell.currentWidget?.sessionContext;
                return session?.isReady && session.kernelDisplayStatus === "idle";
            }"""
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, **arguments):
        """Start a command of JupyterLab, without waiting for its end."""
        self.page.evaluate(
            "([name, given]) => window.jupyterapp.commands.execute(name, given) && null", [name, arguments]
        )

    def run(self, name, *sources):
        """Make a notebook of `sources` and run it. Returns the output of each cell."""
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        self.open(name)
        self.command("notebook:run-all-cells")
        return [self.page.locator(".jp-Cell-outputArea").nth(number) for number in range(len(sources))]


@contextmanager
def started(scratch):
    folder, token = scratch / "notebooks", secrets.token_hex()
    folder.mkdir()
    for plugin, values in _SETTINGS.items():
        path = scratch / "settings" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    env = {"PATH": os.environ["PATH"], "HOME": str(scratch), "JUPYTER_TOKEN": token}
    env["JUPYTERLAB_SETTINGS_DIR"] = str(scratch / "settings")
    env["JUPYTER_RUNTIME_DIR"] = str(scratch / "runtime")
    expect.set_options(timeout=PATIENCE)
    with open(scratch / "server.log", "wb") as log, sync_playwright() as playwright:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *_SERVER], cwd=folder, env=env, stdout=log, stderr=log
        )
        try:
            address = _address(server, scratch)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), timeout=PATIENCE)
            context = browser.new_context(viewport={"width": 1280, "height": 900})
            context.set_default_timeout(PATIENCE)
            context.route(lambda url: not url.startswith(address), lambda route: route.abort())
            yield Lab(context.new_page(), folder, address, token)
        finally:
            server.terminate()
            server.wait(PATIENCE / 1000)


def _address(server, scratch):
    """The server writes this file once it knows its port."""
    about = scratch / "runtime" / f"jpserver-{server.pid}.json"
    for _ in range(PATIENCE // 100):
        with suppress(OSError, ValueError):
            return json.loads(about.read_text())["url"]
        with suppress(subprocess.TimeoutExpired):
            server.wait(0.1)
            break
    raise AssertionError(f"JupyterLab did not start:\n{(scratch / 'server.log').read_text()}")
