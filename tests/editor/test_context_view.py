import json

import pytest

from ctxsim import Project
from ctxsim.fs.interface import Link
from tests.editor.client import RefusedError, row, sections
from tests.editor.conftest import SHOP
from tests.support.trees import commit, lay_out

WEB_RULE = "---\npaths: web/**\n---\nValidate each request.\n"


def added(editor, file):
    return sections(editor.view("context", opened=file))[f"Added by {file.name}"]


def redrawn(editor, holds):
    while not holds():
        editor.wait(lambda message: message.get("method") == "ctxsim/changed")


def test_the_three_sections_in_order(editor, shop):
    answer = editor.view("context", opened=shop / "api/orders.ts")
    assert sections(answer) == {
        "Loaded at the start": ["CLAUDE.md", "docs/style.md", "docs/commits.md"],
        "Added by orders.ts": ["api/CLAUDE.md", ".claude/rules/api.md"],
        "Not loaded": [".claude/rules/tests.md", "In other folders", "web/CLAUDE.md"],
        "Also in context": ["Claude Code's own prompt and tools", "api/orders.ts"],
    }
    items = Project.from_files(SHOP).start().apply("read:api/orders.ts").context.instructions
    rule = row(answer["rows"][1]["children"], ".claude/rules/api.md")
    assert rule["description"] == f"{items[-1].tokens} tokens · project · matches api/**/*.ts"
    assert answer["status"]["text"] == f"{sum(item.tokens for item in items)} tokens"
    assert row(answer["rows"][2]["children"], ".claude/rules/tests.md")["description"] == "waits for **/*.test.ts"


def test_a_row_leads_to_its_file_or_to_its_cause(editor, shop):
    settings = lay_out(shop, {".claude/settings.json": '{\n"claudeMdExcludes": [\n"**/api/CLAUDE.md"]}'})
    start, _, absent, _ = editor.view("context", opened=shop / "api/orders.ts")["rows"]
    style = start["children"][0]["children"][0]
    assert style["target"] == {"uri": (shop / "docs/style.md").as_uri(), "line": 0}
    assert style["cause"] == {"uri": (shop / "CLAUDE.md").as_uri(), "line": 2}
    excluded = absent["children"][0]
    assert "claudeMdExcludes" in excluded["description"]
    assert excluded["target"] == {"uri": (settings / ".claude/settings.json").as_uri(), "line": 2}
    assert row(absent["children"], ".claude/rules/tests.md")["target"]["line"] == 2


def test_unsaved_text_counts_until_the_file_is_closed(editor, shop):
    rule, cart = shop / ".claude/rules/api.md", shop / "web/cart.tsx"
    editor.open(rule)
    editor.type(rule, WEB_RULE)
    assert added(editor, cart) == ["web/CLAUDE.md", ".claude/rules/api.md"]
    editor.close(rule)
    assert added(editor, cart) == ["web/CLAUDE.md"]


def test_the_view_stays_with_its_file_while_a_rule_is_open(editor, shop):
    cart = shop / "web/cart.tsx"
    assert editor.view("context", folder=shop, file=cart, opened=shop / "api/CLAUDE.md")["file"] == cart.as_uri()
    assert editor.view("context", folder=shop, file=cart, opened=shop / "api/users.ts")["file"].endswith("users.ts")


def test_a_read_that_fails_says_so(editor, shop):
    assert "binary" in added(editor, lay_out(shop, {"api/a.zip": ""}) / "api/a.zip")[0]


def test_a_watched_file_refreshes_the_view(editor, shop):
    cart, rule = shop / "web/cart.tsx", shop / ".claude/rules/api.md"
    assert added(editor, cart) == ["web/CLAUDE.md"]
    rule.write_text(WEB_RULE)
    editor.report(rule, "changed")
    assert added(editor, cart) == ["web/CLAUDE.md", ".claude/rules/api.md"]
    rule.unlink()
    editor.report(rule, "deleted")
    assert added(editor, cart) == ["web/CLAUDE.md"]


def test_the_users_own_files_refresh_it_unreported(editor, shop):
    cart = shop / "web/cart.tsx"
    assert added(editor, cart) == ["web/CLAUDE.md"]
    lay_out(editor.home, {".claude/rules/mine.md": WEB_RULE})
    redrawn(editor, lambda: added(editor, cart) == ["~/.claude/rules/mine.md", "web/CLAUDE.md"])


def test_files_that_git_ignores_do_not_refresh_it(editor, tmp_path):
    top = editor.workspace(commit(tmp_path, SHOP | {".gitignore": "build/\n"}), {})
    added(editor, top / "web/cart.tsx")
    editor.heard.clear()
    editor.report(lay_out(top, {"build/out.js": ""}) / "build/out.js", "created")
    editor.report(top / ".git/index.lock", "created")
    added(editor, top / "web/cart.tsx")
    assert not [message for message in editor.heard if message.get("method") == "ctxsim/changed"]


@pytest.mark.parametrize(
    ("budgets", "warns"),
    [("start = 5", True), ("read = 5", True), ('paths = {"api/**" = 5}', True), ('paths = {"web/**" = 5}', False)],
)
def test_the_status_warns_where_check_finds_an_overrun(editor, shop, budgets, warns):
    lay_out(shop, {"ctxsim.toml": f"[budgets]\n{budgets}\n"})
    status = editor.view("context", opened=shop / "api/orders.ts")["status"]
    assert (status["warning"], "over the budget of 5" in status["tooltip"]) == (warns, warns)


def test_skills_agents_and_hooks(editor, shop):
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "./news.sh"}]}]}}
    skills = {f".claude/skills/{name}/SKILL.md": f"---\ndescription: To {name}.\n---\nDo it.\n" for name in "ab"}
    with_paths = {".claude/skills/sql/SKILL.md": "---\ndescription: SQL.\npaths: '**/*.sql'\n---\nDo it.\n"}
    agent = {".claude/agents/critic.md": "---\nname: critic\ndescription: Reviews.\n---\nReview.\n"}
    lay_out(shop, skills | with_paths | agent | {".claude/settings.json": json.dumps(hooks)})
    answer = editor.view("context", folder=shop)
    start = answer["rows"][0]["children"]
    assert [one["label"] for one in row(start, "2 listed skills")["children"]] == ["listed skill a", "listed skill b"]
    assert row(start, "listed agent critic")["description"].endswith(" tokens · project")
    assert row(start, "SessionStart hook: ./news.sh")["description"] == "an unknown number of tokens · project"
    assert (
        row(row(answer["rows"], "Not loaded")["children"], ".claude/skills/sql/SKILL.md")["description"]
        == "waits for **/*.sql"
    )
    assert answer["status"]["text"].startswith("at least ")


def test_the_preview_is_the_text_as_loaded(editor, shop):
    editor.open(shop / "CLAUDE.md", "<!-- private -->\n# Shop\n")
    page = editor.view("preview", folder=shop, file=shop / "api/orders.ts")
    lines = page["text"].split("\n")
    assert [lines[number].split()[1] for number in page["headings"]] == [
        "CLAUDE.md",
        "api/orders.ts",
        "api/CLAUDE.md",
        ".claude/rules/api.md",
    ]
    assert [line for line in lines if line and not line.startswith("==> ")] == [
        "# Shop",
        "export const orders = [];",
        "Handlers live here.",
        "Validate each request.",
    ]


def test_why_answers_for_the_moment_that_is_shown(editor, shop):
    page = editor.view("why", folder=shop, file=shop / "web/cart.tsx", about=shop / ".claude/rules/api.md")
    assert "is not in context" in page["text"]
    assert "`read:api/" in page["text"]
    with pytest.raises(RefusedError, match="untitled:1 is not a file"):
        editor.view("why", folder=shop, about="untitled:1")


def test_choosing_a_launch_folder_and_a_version(editor, shop):
    offered = [one["value"] for one in editor.view("choices", folder=shop, kind="launchFolder")]
    assert offered == [".", "api", "web"]
    oldest = editor.view("choices", folder=shop, kind="client")[-1]["value"]
    editor.view("choose", folder=shop, launch={"launchFolder": "api", "client": oldest})
    answer = editor.view("context", folder=shop)
    assert answer["title"] == f"in api · {oldest} · claude-opus-5[1m]"
    assert sections(answer)["Loaded at the start"] == [str(shop / "CLAUDE.md"), "CLAUDE.md"]


def test_a_file_above_the_launch_folder_is_labelled_by_its_whole_way(editor, tmp_path):
    top = editor.workspace(commit(tmp_path, {"CLAUDE.md": "Top.\n", "a/CLAUDE.md": "A.\n", "a/b/x.py": ""}), {})
    editor.view("choose", folder=top, launch={"launchFolder": "a/b"})
    assert sections(editor.view("context", folder=top))["Loaded at the start"] == ["../../CLAUDE.md", "../CLAUDE.md"]


def test_a_launch_folder_that_is_gone_can_be_changed(editor, shop):
    editor.view("choose", folder=shop, launch={"launchFolder": "gone"})
    answer = editor.view("context", opened=shop / "api/orders.ts")
    assert ("does not exist" in answer["problem"], answer["folder"]) == (True, shop.as_uri())
    assert editor.view("choices", folder=shop, kind="launchFolder")[0]["value"] == "."


def test_each_root_of_a_workspace_is_its_own_project(editor, shop, tmp_path):
    other = editor.workspace(tmp_path / "other", {"AGENTS.md": "Other.\n", "main.py": ""})
    answer = editor.view("context", folder=shop, file=shop / "api/orders.ts", opened=other / "main.py")
    assert (answer["folder"], sections(answer)["Loaded at the start"]) == (other.as_uri(), ["AGENTS.md"])
    assert answer["title"].startswith("other · ")
    assert added(editor, shop / "web/cart.tsx") == ["web/CLAUDE.md"]


def test_a_workspace_that_is_opened_through_a_link(editor, tmp_path):
    lay_out(tmp_path / "real", SHOP)
    linked = editor.workspace(lay_out(tmp_path, {"linked": Link("real")}) / "linked", {})
    editor.open(linked / ".claude/rules/api.md", WEB_RULE)
    rule = editor.view("context", opened=linked / "web/cart.tsx")["rows"][1]["children"][1]
    assert rule["file"] == (linked / ".claude/rules/api.md").as_uri()


def test_files_of_one_name_get_two_labels(editor, tmp_path):
    names = ("a/src/main.py", "b/src/main.py", "c/main.py", "main.py", "c/only.py")
    top = editor.workspace(tmp_path / "top", dict.fromkeys(names, ""))
    added = [editor.view("context", opened=top / name)["rows"][1]["label"] for name in names]
    assert added == [f"Added by {name}" for name in (*names[:3], "top/main.py", "only.py")]
    moves = [{"event": {"read": str(top / name)}, "expect": []} for name in names]
    steps = editor.view("timeline", folder=top, timeline={"settings": {}, "expect": [], "moves": moves})
    assert [step["label"] for step in steps[1:]] == [f"read {name}" for name in names]


@pytest.mark.parametrize("was_open", [True, False], ids=["with unsaved text", "at a restart"])
def test_a_deleted_rule_stays_gone_while_its_tab_is_open(editor, shop, was_open):
    rule, text = shop / ".claude/rules/api.md", "---\npaths: api/**\n---\nEdited.\n"
    if was_open:
        editor.open(rule, text)
        assert ".claude/rules/api.md" in added(editor, shop / "api/orders.ts")
    rule.unlink()
    editor.report(rule, "deleted") if was_open else editor.open(rule, text)
    assert added(editor, shop / "api/orders.ts") == ["api/CLAUDE.md"]
    editor.type(rule, text + "Again.\n")
    assert ".claude/rules/api.md" in added(editor, shop / "api/orders.ts")


def test_a_measured_size_is_used_and_marked(editor, tmp_path):
    files = {".mcp.json": '{"mcpServers": {"tickets": {"command": "x"}}}', "a.ts": ""}
    folder = editor.workspace(tmp_path / "measured", files | {"ctxsim.toml": "measured.mcp_servers.tickets = 389\n"})
    start = editor.view("context", opened=folder / "a.ts")["rows"][0]
    assert row(start["children"], "MCP server tickets (measured)")["description"].startswith("389 tokens")
