import shutil

import pytest

from tests.editor.client import Client
from tests.support.trees import lay_out

SHOP = {
    "CLAUDE.md": "# Shop\n\n@docs/style.md\n",
    "docs/style.md": "Money is in cents.\n\n@commits.md\n",
    "docs/commits.md": "A subject is short.\n",
    ".claude/rules/api.md": "---\npaths: api/**/*.ts\n---\nValidate each request.\n",
    ".claude/rules/tests.md": '---\npaths:\n  - "**/*.test.ts"\n---\nA test builds its own data.\n',
    "api/CLAUDE.md": "Handlers live here.\n",
    "api/orders.ts": "export const orders = [];\n",
    "api/users.ts": "export const users = [];\n",
    "web/CLAUDE.md": "Colours come from the theme.\n",
    "web/cart.tsx": "export const Cart = null;\n",
}


@pytest.fixture(scope="session")
def _running(tmp_path_factory):
    client = Client(tmp_path_factory.mktemp("editor")).start(options={"protocol": 1})
    yield client
    client.stop()


@pytest.fixture
def editor(_running, monkeypatch):
    """One server for all tests, since it takes a second to start. `editor.workspace(folder, files)` adds a folder."""
    client, folders, opened = _running, [], []

    def change_folders(added=(), removed=()):
        added, removed = ([{"uri": path.as_uri(), "name": path.name} for path in each] for each in (added, removed))
        client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": removed}})

    def workspace(folder, files):
        folders.append(lay_out(folder, files))
        change_folders(added=[folder])
        return folder

    monkeypatch.setattr(client, "workspace", workspace, raising=False)
    monkeypatch.setattr(client, "open", lambda path, *text: opened.append(path) or Client.open(client, path, *text))
    yield client
    for path in opened:
        client.close(path)
    change_folders(removed=folders)
    shutil.rmtree(client.home / ".claude", ignore_errors=True)
    faults = [message for message in client.heard if message.get("method") == "window/showMessage"]
    client.heard.clear()
    logged = client.log.read_text()
    client.log.write_text("")
    assert (faults, logged) == ([], "")


@pytest.fixture
def shop(editor, tmp_path):
    return editor.workspace(tmp_path / "shop é", SHOP)


@pytest.fixture
def own_server(tmp_path_factory):
    """Starts a server with options of the test's own."""
    started = []

    def start(*arguments):
        started.append(Client(tmp_path_factory.mktemp("editor"), *arguments))
        return started[-1]

    yield start
    for client in started:
        client.stop()
