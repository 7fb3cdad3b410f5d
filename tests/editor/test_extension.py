"""The packaged extension in a real VS Code. A window is slow to open, so these tests share one."""

import json
import os
import re
import signal

import pytest
from playwright.sync_api import expect, sync_playwright

from ctxsim import run_scenario
from ctxsim.api.expecting import ISOLATED
from tests.editor.workbench import Workbench, code_server, ctxsim_at, program, until
from tests.support.trees import lay_out

pytestmark = pytest.mark.browser

HANDLERS, TYPED, FOREIGN = (f".claude/rules/{name}.md" for name in ("handlers", "typed", "foreign"))
# No language here has a server in VS Code, which would only take time from the test.
SHOP = {
    "CLAUDE.md": "# Shop\n\n<!-- For maintainers. -->\n\n@docs/style.md\n",
    "docs/style.md": "Money is in cents.\n",
    ".claude/rules/handlers.md": "---\npaths: api/**\n---\nValidate each request.\n",
    ".claude/rules/typed.md": "---\npaths: db/**\n---\nName each column.\n",
    ".claude/rules/foreign.md": "---\nglobs: db/**\n---\nNever drop a table.\n",
    "api/CLAUDE.md": "Handlers live here.\n",
    "api/orders.py": "orders = []\n",
    "api/$(bug) [x](y) <b>.py": "",
    "web/CLAUDE.md": "Colours come from the theme.\n",
    "web/cart.rb": "cart = []\n",
    "db/schema.sql": "select 1;\n",
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return lay_out(tmp_path_factory.mktemp("extension") / "shop", SHOP)


@pytest.fixture(scope="module")
def window(browser, shop):
    """A workspace with two roots, and ctxsim in the first one's environment."""
    machine = shop.parent
    ctxsim_at(shop / ".venv/bin/ctxsim", machine)
    roots = json.dumps({"folders": [{"path": "shop"}, {"path": "other"}]})
    lay_out(machine, {"both.code-workspace": roots, "other/AGENTS.md": "Other.\n", "other/main.go": ""})
    with code_server(machine) as address:
        window = Workbench(browser, address, machine / "both.code-workspace")
        window.shows("Context", "Loaded at the start")
        yield window
        window.page.context.close()


def test_the_list_follows_the_active_file(window):
    window.open("api/orders.py")
    window.shows("Context", "CLAUDE.md", "docs/style.md", "Added by orders.py", "api/CLAUDE.md", HANDLERS, "Not loaded")
    expect(window.status).to_contain_text("tokens")
    before = window.status.inner_text()
    window.open("web/cart.rb")
    window.shows("Context", "Added by cart.rb", "web/CLAUDE.md", "Not loaded", HANDLERS)
    expect(window.status).not_to_have_text(before)
    window.open("main.go")
    window.shows("Context", "Loaded at the start", "AGENTS.md", "Added by main.go")


def test_a_rule_appears_as_its_pattern_is_typed(window, shop):
    window.open("web/cart.rb")
    window.shows("Context", "Added by cart.rb", "Not loaded", TYPED)
    window.row("Context", TYPED).click()
    window.replace_line("db/**", "paths: web/*.rb")
    window.shows("Context", "Added by cart.rb", TYPED, "Not loaded")
    expect(window.editor.get_by_text("1 matching file")).to_be_visible()
    assert (shop / ".claude/rules/typed.md").read_text() == SHOP[".claude/rules/typed.md"]
    window.command("File: Revert File")


def test_a_quick_fix(window):
    window.open("db/schema.sql")
    window.shows("Context", "Loaded at the start", FOREIGN, "Added by schema.sql")
    window.open(".claude/rules/foreign.md")
    expect(window.editor.locator(".squiggly-warning").first).to_be_attached()
    window.editor.locator(".view-line", has_text="globs").click(position={"x": 12, "y": 6})
    window.command("Quick Fix...")
    fix = window.page.locator(".action-widget").get_by_text("Rename `globs` to `paths`")
    expect(fix).to_be_visible()
    window.page.keyboard.press("Enter")
    expect(window.editor.locator(".view-line", has_text="paths: db/**")).to_be_visible()
    window.shows("Context", "Added by schema.sql", FOREIGN, "Not loaded")
    window.command("File: Revert File")


def test_a_timeline_with_a_compaction_is_reordered_saved_and_opened(window, shop):
    window.open("api/orders.py")
    window.shows("Context", "Added by orders.py")
    timeline = window.pane("Timeline")
    window.act(timeline, "Add a Read of This File")
    window.shows("Timeline", "start", "read api/orders.py", "api/CLAUDE.md", HANDLERS)
    window.act(timeline, "Add an Event")
    window.find("compact")
    window.shows("Timeline", "read api/orders.py", "compact")
    window.shows("Context", "Loaded after step 2", HANDLERS, "Not loaded")
    window.act(window.row("Timeline", "compact"), "Move Up")
    window.shows("Timeline", "compact", "read api/orders.py")
    window.shows("Context", "Loaded after step 1", "Not loaded", HANDLERS)
    window.act(timeline, "Next Step")
    window.shows("Context", "Loaded after step 2")
    window.act(window.row("Timeline", "compact"), "Remove Event")
    expect(window.row("Timeline", "compact")).to_have_count(0)

    window.command("ctxsim: Save the Timeline as a Scenario")
    window.accept_path("timeline.ctxsim.yaml")
    expect(window.editor.locator(".view-line", has_text="read: api/orders.py")).to_be_visible()
    window.command("ctxsim: Empty the Timeline")
    expect(timeline.get_by_text("Play a conversation")).to_be_visible()
    window.command("ctxsim: Open a Scenario in the Timeline")
    window.choose("timeline.ctxsim.yaml")
    window.shows("Timeline", "read api/orders.py", "1 expectation met")


def test_the_picker_asks_for_what_an_event_needs(window):
    window.command("ctxsim: Empty the Timeline")
    window.open("web/cart.rb")
    window.act(window.pane("Timeline"), "Add an Event")
    window.find("mention:PATH")
    expect(window.page.locator(".quick-input-widget input[type=text]")).to_have_value(re.compile("web/cart.rb$"))
    window.page.keyboard.press("Enter")
    window.shows("Timeline", "start", "mention web/cart.rb", "web/CLAUDE.md")


def test_selected_lines_and_parallel_calls_are_added(window):
    window.command("ctxsim: Empty the Timeline")
    window.open("api/orders.py")
    window.editor.locator(".view-line", has_text="orders").click()
    for key in ("Home", "Shift+ArrowDown"):
        window.page.keyboard.press(key)
    window.act(window.pane("Timeline"), "Add a Read of the Selected Lines")
    window.shows("Timeline", "start", "read api/orders.py#L1")
    window.open("web/cart.rb")
    window.act(window.row("Timeline", "read api/orders.py#L1"), "Read This File in Parallel")
    window.shows("Timeline", "parallel read:api/orders.py#L1,read:web/cart.rb")

    window.command("ctxsim: Empty the Timeline")
    window.act(window.pane("Timeline"), "Add an Event")
    window.find("parallel:read:A,read:B")
    box = window.page.locator(".quick-input-widget input[type=text]")
    for number, word in enumerate(("read:PATH", "grep:PATH"), 1):
        expect(box).to_have_attribute("placeholder", f"Call {number} of the reply")
        window.find(word)
        expect(box).to_have_value(re.compile("web/cart.rb$"))
        window.page.keyboard.press("Enter")
    window.choose("Done")
    window.shows("Timeline", "start", "parallel read:web/cart.rb,grep:web/cart.rb", "web/CLAUDE.md")


def test_the_preview_follows_the_view(window):
    window.open("api/orders.py")
    window.command("ctxsim: Show Context for This File")
    window.shows("Context", "Added by orders.py")
    window.act(window.pane("Context"), "Preview the Text")
    preview = window.page.locator(".monaco-editor[data-uri^='ctxsim:']")
    expect(preview).to_contain_text("Handlers live here.")
    expect(preview).not_to_contain_text("For maintainers")
    window.open("web/cart.rb")
    expect(preview).to_contain_text("Colours come from the theme.")
    window.command("View: Close Editors in Other Groups")


def test_comments_are_dimmed_and_an_import_has_a_hover(window):
    window.open("shop/CLAUDE.md")
    expect(window.editor.locator(".squiggly-inline-unnecessary").first).to_contain_text("<!--")
    window.hover_shows(window.editor.locator(".detected-link").first, "loads in every conversation")


def test_the_lens_lists_files_whose_names_stay_text(window):
    name = "$(bug) [x](y) <b>.py"
    window.open(".claude/rules/handlers.md")
    window.editor.get_by_text("3 matching files").click()
    window.choose(f"api/{name}")
    window.shows("Context", f"Added by {name}")


def test_the_lens_on_a_heading_moves_its_section(window, shop):
    source, rule = shop / "ops/CLAUDE.md", shop / ".claude/rules/backups.md"
    lay_out(shop, {"ops/CLAUDE.md": "Scripts live here.\n\n## Backups\n\nSee [the job](run.sh).\n", "ops/run.sh": ""})
    window.open("ops/CLAUDE.md")
    window.editor.get_by_text("This section:").click()
    window.choose("A new rule: .claude/rules/backups.md")
    box = window.page.locator(".quick-input-widget")
    expect(box).to_contain_text("The new file")
    window.page.keyboard.press("Enter")
    expect(box).to_contain_text("The files that the rule is for")
    window.page.keyboard.type("ops/*.sh\n")
    expect(window.page.locator(".notification-list-item", has_text="The start stays")).to_be_visible()
    assert rule.read_text() == "---\npaths:\n- ops/*.sh\n---\n\n## Backups\n\nSee [the job](../../ops/run.sh).\n"
    assert source.read_text() == "Scripts live here.\n\n<!-- Moved to .claude/rules/backups.md -->\n"
    window.command("Notifications: Clear All Notifications")
    rule.unlink()


def test_the_pickers_and_the_budget(window, shop):
    window.open("api/orders.py")
    window.shows("Context", "Added by orders.py")
    header = window.pane("Context").locator(".pane-header")
    window.act(header, "Choose the Claude Code Version")
    window.find("2.1.240")
    expect(header).to_contain_text("2.1.240")
    window.act(header, "Choose the Model")
    window.find("haiku")
    expect(header).to_contain_text("claude-haiku")
    window.act(header, "Choose the Model")
    window.choose("As Configured")
    expect(header).not_to_contain_text("claude-haiku")
    window.act(header, "Choose the Launch Folder")
    window.choose("api")
    window.shows("Context", "Loaded at the start", str(shop / "CLAUDE.md"), "CLAUDE.md", "Added by orders.py")
    window.act(header, "Choose the Launch Folder")
    window.choose("shop")
    window.act(header, "Choose the Claude Code Version")
    window.choose("Default")
    expect(header).not_to_contain_text("2.1.240")
    lay_out(shop, {"ctxsim.toml": "[budgets]\nread = 5\n"})
    expect(window.status).to_contain_text("over budget")
    (shop / "ctxsim.toml").unlink()
    expect(window.status).not_to_contain_text("over budget")


def test_a_crashed_server_restarts(window, shop):
    started = shop / ".venv/bin/ctxsim.pids"
    before = started.read_text().split()
    os.kill(int(before[-1]), signal.SIGKILL)
    until(lambda: started.read_text().split() != before, lambda: "a new server")
    window.open("db/schema.sql")
    window.shows("Context", "Added by schema.sql")
    window.command("ctxsim: Show the Log")
    expect(window.page.locator(".part.panel")).to_contain_text("Server will restart")
    window.command("View: Toggle Panel Visibility")


def test_why_follows_an_edit_and_its_undoing(window):
    window.open("api/orders.py")
    window.command("ctxsim: Show Context for This File")
    window.shows("Context", "Added by orders.py", HANDLERS)
    window.open(HANDLERS)
    window.act(window.row("Context", HANDLERS), "Why Is This Loaded")
    why = window.page.locator(".monaco-editor[data-uri^='ctxsim:']")
    expect(why).to_contain_text("handlers.md is in context")
    window.editor.locator(".view-line", has_text="api/**").click()
    window.page.keyboard.press("End")
    window.page.keyboard.type(".go")
    expect(why).to_contain_text("handlers.md is not in context")
    window.command("Undo")
    expect(why).to_contain_text("handlers.md is in context")
    window.command("View: Close Editors in Other Groups")


def test_a_scenario_and_undo_act_on_their_own_folder(window, shop):
    lay_out(shop.parent / "other", {"go.ctxsim.yaml": "- read: main.go\n- compact\n"})
    window.open("web/cart.rb")
    window.shows("Context", "Added by cart.rb")
    window.command("ctxsim: Empty the Timeline")
    window.command("ctxsim: Add a Read of This File to the Timeline")
    window.shows("Timeline", "read web/cart.rb")
    window.command("Notifications: Clear All Notifications")
    window.command("ctxsim: Open a Scenario in the Timeline")
    window.enter_path(shop.parent / "other/go.ctxsim.yaml")
    window.shows("Timeline", "read main.go", "main.go", "compact")
    window.shows("Context", "Loaded after step 2", "AGENTS.md")

    window.open("db/schema.sql")
    window.shows("Timeline", "read web/cart.rb")
    window.command("ctxsim: Empty the Timeline")
    window.open("main.go")
    window.shows("Timeline", "read main.go")
    window.command("Notifications: Show Notifications")
    window.page.locator(".notifications-center").get_by_role("button", name="Undo").click()
    window.shows("Timeline", "read web/cart.rb", "web/CLAUDE.md")
    window.command("Notifications: Clear All Notifications")
    window.open("other/AGENTS.md")
    window.shows("Timeline", "read main.go", "compact")


def test_a_subagents_reads_are_saved_reopened_and_removed(window, shop):
    window.open("api/orders.py")
    window.shows("Context", "Added by orders.py")
    window.command("ctxsim: Empty the Timeline")
    window.act(window.pane("Timeline"), "Add an Event")
    window.find("subagent:TYPE")
    window.choose("Explore")
    for name in ("api/orders.py", "web/cart.rb"):
        window.open(name)
        window.act(window.row("Timeline", "subagent Explore"), "Let the Subagent Read")
        window.shows("Timeline", f"read {name}")
    file = shop / "tests/explore.ctxsim.yaml"
    file.parent.mkdir()
    window.command("ctxsim: Save the Timeline as a Scenario")
    window.enter_path(file)
    expect(window.editor.locator(".view-line", has_text="cwd: ..")).to_be_visible()
    assert [one.passed for one in run_scenario(file, **ISOLATED).expectations if "subagent" in one.moment] == [True] * 4

    window.command("ctxsim: Open a Scenario in the Timeline")
    window.enter_path(file)
    window.shows("Timeline", "subagent Explore", "read api/orders.py", "read web/cart.rb", "4 expectations met")
    window.act(window.row("Timeline", "read api/orders.py"), "Remove Call")
    window.shows("Timeline", "subagent Explore", "read web/cart.rb", "Expectation fails")
    expect(window.row("Timeline", "read api/orders.py")).to_have_count(0)
    window.act(window.row("Timeline", "subagent Explore"), "Accept What Loads Now")
    expect(window.row("Timeline", "Expectation fails")).to_have_count(0)

    header = window.pane("Context").locator(".pane-header")
    for folder, label in (("web", "read cart.rb"), ("shop", "read web/cart.rb")):
        window.act(header, "Choose the Launch Folder")
        window.choose(folder)
        until(lambda label=label: label in window.labels("Timeline"), lambda: window.labels("Timeline"))
    window.command("Notifications: Clear All Notifications")


def test_a_refused_argument_is_named_and_a_deleted_rule_stays_gone_after_the_restart(window, shop):
    rule = lay_out(shop, {".claude/rules/gone.md": "Soon gone.\n"}) / ".claude/rules/gone.md"
    window.open("db/schema.sql")
    window.shows("Context", "Loaded at the start", ".claude/rules/gone.md", "Added by schema.sql")
    window.row("Context", ".claude/rules/gone.md").click()
    expect(window.editor).to_contain_text("Soon gone.")
    rule.unlink()
    expect(window.row("Context", ".claude/rules/gone.md")).to_have_count(0)

    workspace = shop.parent / "both.code-workspace"
    before = workspace.read_text()
    workspace.write_text(json.dumps(json.loads(before) | {"settings": {"ctxsim.arguments": ["--client=x"]}}))
    expect(window.page.locator(".notification-toast")).to_contain_text(["'x' is not a version of Claude Code"])
    stopped = window.page.locator(".statusbar-item.warning-kind", has_text="ctxsim is not running")
    expect(stopped).to_have_attribute("aria-label", re.compile("Check the setting ctxsim.arguments"))
    expect(window.page.locator(".notification-toast")).to_have_count(1)
    workspace.write_text(before)
    window.shows("Context", "Loaded at the start", "Added by schema.sql")
    expect(window.editor).to_contain_text("Soon gone.")
    assert ".claude/rules/gone.md" not in window.labels("Context")


def test_a_wrong_key_is_marked_at_its_line(window, shop):
    lay_out(shop, {"ctxsim.toml": "# Limits\n[budgets]\nread = 500\nstrat = 900\n"})
    expect(window.sidebar).to_contain_text("there is no key")
    window.open(str(shop / "ctxsim.toml"))
    window.command("Problems: Focus on Problems View")
    expect(window.page.locator(".markers-panel .monaco-list-row", has_text="strat")).to_contain_text("Ln 4")
    (shop / "ctxsim.toml").unlink()
    window.command("View: Toggle Panel Visibility")


def test_a_missing_ctxsim_and_an_untrusted_workspace(browser, tmp_path):
    folder = lay_out(
        tmp_path / "stranger", {"CLAUDE.md": "Hello.\n", ".vscode/settings.json": '{"ctxsim.path": "x/y"}'}
    )
    for name in (".venv/bin/ctxsim", "x/y", "bin/ctxsim", "bin/git"):
        ctxsim_at(folder / name, tmp_path)
    (folder / ".git").mkdir()
    trust = {"security.workspace.trust.enabled": True}
    with code_server(tmp_path, trust, path=[folder / "bin", tmp_path / "installed"]) as address:
        window = Workbench(browser, address, folder)
        for words in ("ctxsim was not found", "pipx install .", "This workspace is not trusted"):
            expect(window.sidebar).to_contain_text(words)
        ctxsim_at(tmp_path / "installed/ctxsim", tmp_path)
        window.sidebar.get_by_role("button", name="Look Again").click()
        window.shows("Context", "Loaded at the start", "CLAUDE.md")
        assert list(folder.rglob("*.pids")) == []
        window.page.context.close()
