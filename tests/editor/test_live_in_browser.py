"""The Live view in a real VS Code, following a real Claude Code that runs in the recorder's sandbox."""

import json
import os

import pytest
from playwright.sync_api import expect, sync_playwright

from ctxsim import Prompt, Read
from ctxsim.engine.instructions.memory import project_name
from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.live import builds, case, playing, recorder, requests, sandbox
from tests.editor.workbench import Workbench, code_server, ctxsim_at, program

pytestmark = pytest.mark.browser

RULE, NESTED = ".claude/rules/handlers.md", "api/CLAUDE.md"
OTHERS = [f"web/{name}.rb" for name in ("cart", "home", "login", "menu", "search", "total")]
"""A compaction brings back the newest files. These take the places of the older ones."""
SHOP = {
    "files": {
        ".claude/settings.json": json.dumps({"model": "claude-haiku-4-5", "autoCompactWindow": 200_000}),
        ".vscode/settings.json": json.dumps({"ctxsim.live": True}),
        "CLAUDE.md": "# Shop\n\nMoney is in cents.\n",
        RULE: "---\npaths: api/**\n---\nValidate each request.\n",
        NESTED: "Handlers live here.\n",
        "api/orders.py": "def total(order):\n    return sum(line.cents for line in order.lines)\n",
        "web/CLAUDE.md": "Colours come from the theme.\n",
        **dict.fromkeys(OTHERS, "page = []\n"),
    }
}
WARNING = "Not loaded for orders.py"


@pytest.fixture(scope="module")
def binary():
    """Installed before the test gets its scratch home."""
    return builds.binary(CLIENTS[-1].version)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def box():
    with sandbox.laid_out(case.parse(SHOP).files) as box:
        yield box


@pytest.fixture
def window(browser, box, tmp_path):
    """The project has another path outside the sandbox, so a link leads from that path's logs to the real ones."""
    shop, logs = box.outside(case.PROJECT), tmp_path / "home/.claude/projects"
    ctxsim = ctxsim_at(tmp_path / "bin/ctxsim", tmp_path)
    logs.mkdir(parents=True)
    written = box.outside(f"{case.HOME}/.claude/projects/{project_name(case.PROJECT)}")
    (logs / project_name(str(shop))).symlink_to(written)
    with code_server(tmp_path, path=[ctxsim.parent]) as address:
        window = Workbench(browser, address, shop, viewport={"width": 1100, "height": 640}, color_scheme="dark")
        yield window
        window.page.context.close()


def test_the_live_view_follows_a_read_and_an_automatic_compaction(window, box, binary):
    live = window.pane("Live")
    with recorder.launched_in(box, SHOP, binary) as (client, api):

        def read(path, usage):
            request = playing.play(client, api, Read(f"{case.PROJECT}/{path}", usage=usage))
            return {
                file["path"].removeprefix(f"{case.PROJECT}/") for file in requests.read(request).recorded()["files"]
            }

        def say(usage):
            playing.play(client, api, Prompt("go on", usage=usage))

        say(24_000)
        window.shows("Context", "Loaded at the start")
        window.open("api/orders.py")
        for name in ("Live", "Context", "Timeline"):
            window.pane(name).locator(".pane-header .title").click()

        # The workspace's own setting has not turned it on.
        live.get_by_role("button", name="Turn On the Live View").click()
        window.shows("Live", WARNING, NESTED, RULE, "In context", "Next compaction", "Loaded now", "CLAUDE.md")
        expect(window.row("Live", "In context")).to_contain_text("24,000 tokens billed")
        expect(window.row("Live", "Next compaction")).to_contain_text("in 143,000 tokens, at 167,000")

        assert {NESTED, RULE} < read("api/orders.py", 25_000)
        window.shows("Live", "Loaded now", NESTED, RULE)
        expect(window.row("Live", WARNING)).to_have_count(0)

        for path in OTHERS[:-1]:
            assert {NESTED, RULE} < read(path, 30_000)
        assert not {NESTED, RULE} & read(OTHERS[-1], 170_000)
        say(26_500)
        window.shows("Live", WARNING, NESTED, RULE, "Dropped by the last compaction", NESTED, RULE, "Loaded now")
        expect(window.row("Live", "Dropped by the last compaction")).to_contain_text("auto-compact")
        expect(window.row("Live", "The history")).to_contain_text("billed 170,000 before")
        expect(window.row("Live", "In context")).to_contain_text("26,500 tokens billed")
        if picture := os.environ.get("CTXSIM_LIVE_PICTURE"):
            window.widen_sidebar(520)
            window.page.screenshot(path=picture)

    window.command("ctxsim: Turn Off the Live View")
    expect(live.get_by_role("button", name="Turn On the Live View")).to_be_visible()
    expect(live.get_by_role("treeitem")).to_have_count(0)
