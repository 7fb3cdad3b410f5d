"""The what-if editor: before and after, and a patch that git takes."""

import asyncio

import pytest

from ctxsim import CtxsimError, Project
from ctxsim.fs.interface import Link
from tests.analysis.trim.support import PROJECTS
from tests.support.trees import commit, fingerprint, git
from tests.widgets.support import FILES, ROOT, control, pick, screen

RULE = ".claude/rules/api.md"


def test_typing_shows_before_and_after(shop):
    editor = shop.what_if()
    assert control(editor, "Text").value == FILES["CLAUDE.md"]
    control(editor, "Text").value = "Be brief.\n"
    before, after = shop.start().context.tokens, editor.project.start().context.tokens
    assert screen(editor).labels[:4] == ["before", str(before), "after", str(after)]
    assert screen(editor).row("− docs/style.md")
    assert editor.changes == {f"{ROOT}/CLAUDE.md": "Be brief.\n"}
    assert editor.diff == shop.diff(shop.with_files(editor.changes))
    control(editor, "Revert").click()
    assert (editor.changes, editor.patch, control(editor, "Text").value) == ({}, "", FILES["CLAUDE.md"])


def test_the_risks_of_an_edit_are_listed():
    editor = Project.from_files({"CLAUDE.md": "Be brief.\n", ".env": "KEY=1"}).what_if()
    control(editor, "Text").value = "Be brief.\n\n@.env\n"
    assert "It would load .env, which may hold secrets." in screen(editor).text


def test_the_paths_box_and_the_text_follow_each_other(shop):
    editor = shop.what_if()
    pick(editor, "File", RULE)
    control(editor, "paths").value = "web/**\n\n"
    assert control(editor, "paths").value == "web/**\n\n"
    assert control(editor, "Text").value.startswith('---\npaths:\n  - "web/**"\n---\nValidate')
    assert "loses 2 files: api/*.ts" in screen(editor).text
    control(editor, "Text").value = "---\npaths: gone/**\n---\nValidate.\n"
    assert control(editor, "paths").value == "gone/**"
    assert "pattern-matches-nothing" in screen(editor).text


def test_a_budget_is_judged_and_goes_into_the_patch(shop):
    editor = shop.what_if()
    control(editor, "Start budget").value = "5"
    control(editor, "Read budget").value = "1,000"
    assert editor.changes == {f"{ROOT}/ctxsim.toml": "[budgets]\nstart = 5\nread = 1000\n"}
    assert "over the budget of 5." in screen(editor).text
    assert "read-budget" not in screen(editor).text
    control(editor, "Start budget").value = "many"
    assert "A budget is a whole number of tokens, not 'many'." in screen(editor).text
    editor.set_budget("start", None)
    editor.set_budget("read", None)
    assert (editor.changes, control(editor, "Read budget").value) == ({}, "")


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("2k", 2000), ("2.5 K", 2500), ("2,000", 2000), ("12 000", 12000), ("2x", 700), ("2.5", 700), ("2,5", 700)],
)
def test_a_budget_is_never_the_first_digits_of_what_is_typed(shop, text, tokens):
    editor = shop.with_files({"ctxsim.toml": "[budgets]\nread = 700\n"}).what_if("CLAUDE.md")
    for end in range(len(text) + 1):
        control(editor, "Read budget").value = text[:end]
    is_number = tokens != 700
    assert editor.changes == ({f"{ROOT}/ctxsim.toml": f"[budgets]\nread = {tokens}\n"} if is_number else {})
    control(editor, "Text").value = "Another edit.\n"
    assert control(editor, "Read budget").value == text
    assert ("A budget is a whole number" not in screen(editor).text) == is_number


def test_keys_that_arrive_after_a_change_of_file_go_to_their_own_file(shop):
    editor = shop.what_if(RULE)
    text, patterns = control(editor, "Text"), control(editor, "paths")
    pick(editor, "File", "web/CLAUDE.md")
    text.value, patterns.value = "Late.\n", "web/**"
    assert editor.changes == {f"{ROOT}/{RULE}": '---\npaths:\n  - "web/**"\n---\nLate.\n'}
    assert control(editor, "Text").value == FILES["web/CLAUDE.md"]
    pick(editor, "File", RULE)
    assert control(editor, "Text").value == editor.changes[f"{ROOT}/{RULE}"]


@pytest.mark.parametrize("button", ["Delete", "Revert"])
def test_undo_brings_back_the_text_that_a_button_took(shop, button):
    editor = shop.what_if()
    control(editor, "Text").value = "An hour of work.\n"
    assert control(editor, "Undo").disabled
    control(editor, button).click()
    control(editor, "Undo").click()
    assert (control(editor, "Text").value, control(editor, "Undo").disabled) == ("An hour of work.\n", True)
    control(editor, button).click()
    control(editor, "Text").value = "Newer.\n"
    assert control(editor, "Undo").disabled


def test_only_new_findings_are_new_when_a_rule_with_a_footer_is_scoped():
    footer = "Ask the platform team before you change any of this, and link the ticket that made it needed.\n"
    rules = {f".claude/rules/r{n:02}.md": f"Rule number {n}.\n\n{footer}" for n in range(20)}
    editor = Project.from_files(rules | {"api/a.ts": ""}).what_if()
    start = editor.project.start().context.tokens
    editor.set_paths(".claude/rules/r00.md", ["api/**"])
    assert "repeated-paragraph" not in screen(editor).text
    assert f"Start: {editor.project.start().context.tokens - start} " in screen(editor).text
    editor.edit(".claude/rules/r05.md", "Rule number 5.\n")
    assert "19 before, 18 after. This clears 1: repeated-paragraph." in screen(editor).text
    editor.edit(".claude/rules/r05.md", rules[".claude/rules/r05.md"])
    editor.edit(".claude/rules/new.md", f"A new rule.\n\n{footer}")
    assert screen(editor).text.count("repeated-paragraph") == 1
    assert "19 before, 20 after." in screen(editor).text


def test_a_file_is_created_and_deleted_from_the_controls(shop):
    editor = shop.what_if("web/CLAUDE.md")
    control(editor, "Delete").click()
    control(editor, "File").value = ".claude/rules/web.md"
    control(editor, "New file").click()
    control(editor, "Text").value = FILES["web/CLAUDE.md"]
    control(editor, "paths").value = "*.tsx"
    assert screen(editor).row("1 paragraph from web/CLAUDE.md to .claude/rules/web.md")[-1] == "reached 2 files, now 1"


def test_a_half_typed_configuration_is_reported_and_kept(shop):
    editor = shop.what_if("ctxsim.toml")
    control(editor, "Text").value = "[budgets"
    assert "not valid TOML" in screen(editor).text
    control(editor, "Text").value += "]\nstart = 7\n"
    assert "not valid TOML" not in screen(editor).text
    assert control(editor, "Start budget").value == "7"


def test_in_a_kernel_the_slow_part_waits_for_the_last_key(shop):
    async def type_and_wait():
        editor = shop.what_if()
        for text in ("B", "Be brief.\n"):
            control(editor, "Text").value = text
        assert editor.changes == {f"{ROOT}/CLAUDE.md": "Be brief.\n"}
        assert "+Be brief." in screen(editor).text
        assert "− docs/style.md" not in screen(editor).text
        while "− docs/style.md" not in screen(editor).text:
            await asyncio.sleep(0.02)

    asyncio.run(asyncio.wait_for(type_and_wait(), 60))


def test_nothing_is_written_and_git_applies_the_patch(tmp_path, home):
    files = {
        "AGENTS.md": "Shared.\n",
        "CLAUDE.md": Link("AGENTS.md"),
        "win/CLAUDE.md": "\ufeffOne.\r\nTwo.\nThree.\r\nFour.\r\n",
        'a "b"/é\\/CLAUDE.md': "No line end",
        "old/CLAUDE.md": "Form\x0cfeed\u2028stays.\n",
        "empty/CLAUDE.md": "",
        "pyproject.toml": '[project]\nname = "x"\n\n[tool.ctxsim.budgets]\nstart = 1_000  # agreed\n',
        RULE: "---\r\npaths: a/**\r\n---\r\nRule.\r\n",
    }
    folder = commit(tmp_path / "shop", files)
    before = fingerprint(folder), fingerprint(home)
    editor = Project(folder / "win").what_if()
    editor.edit("../CLAUDE.md", "Shared, and edited.\n")
    editor.edit("CLAUDE.md", "One.\nTwo.\nNew.\nFour.\n")
    editor.edit('../a "b"/é\\/CLAUDE.md', "Still no line end")
    editor.edit("../old/CLAUDE.md", None)
    editor.edit("../empty/CLAUDE.md", None)
    editor.edit("../new/CLAUDE.md", "New.\n")
    editor.edit("../new/blank.md", "")
    editor.edit("~/.claude/CLAUDE.md", "Personal.\n")
    editor.set_paths(f"../{RULE}", ["b/**"])
    editor.set_budget("start", 900)
    assert (fingerprint(folder), fingerprint(home)) == before
    assert "not in the patch: ~/.claude/CLAUDE.md" in screen(editor).text

    (tmp_path / "what-if.patch").write_bytes(editor.patch.encode())
    git(folder, "apply", tmp_path / "what-if.patch")
    found = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    assert {str(path.relative_to(folder)): path.read_bytes().decode() for path in found} == {
        "AGENTS.md": "Shared, and edited.\n",
        "CLAUDE.md": "Shared, and edited.\n",
        "win/CLAUDE.md": "\ufeffOne.\r\nTwo.\nNew.\r\nFour.\r\n",
        'a "b"/é\\/CLAUDE.md': "Still no line end",
        "new/CLAUDE.md": "New.\n",
        "new/blank.md": "",
        "pyproject.toml": '[project]\nname = "x"\n\n[tool.ctxsim.budgets]\nstart = 900  # agreed\n',
        RULE: '---\r\npaths:\r\n  - "b/**"\r\n---\r\nRule.\r\n',
    }


@pytest.mark.parametrize(
    ("before", "patterns", "after"),
    [
        ("Text.\n", ["*.é", 'a"b'], '---\npaths:\n  - "*.é"\n  - "a\\"b"\n---\nText.\n'),
        ("---\npaths: a\n---\nText.\n", [], "Text.\n"),
        ("---\nname: n\n---\nText.\n", ["a"], '---\npaths:\n  - "a"\nname: n\n---\nText.\n'),
        (
            "---\npaths:\n- a\n# why\n- b\nname: n\n---\nText.\n",
            ["c"],
            '---\npaths:\n  - "c"\n# why\nname: n\n---\nText.\n',
        ),
        ("---\nname: n\npaths: [\n  a,\n  b\n]\n---\nText.\n", [], "---\nname: n\n---\nText.\n"),
    ],
)
def test_only_the_paths_of_a_rule_are_rewritten(before, patterns, after):
    editor = Project.from_files({RULE: before}).what_if()
    editor.set_paths(RULE, patterns)
    assert editor.changes == {f"{ROOT}/{RULE}": after}


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("ctxsim.toml", "approve_imports = true", "approve_imports = true\n\n[budgets]\nstart = 9\n"),
        (
            "ctxsim.toml",
            "[budgets]\nread = 1\n[budgets.paths]\nstart = 2\n",
            "[budgets]\nread = 1\nstart = 9\n\n[budgets.paths]\nstart = 2\n",
        ),
        ("ctxsim.toml", "budgets = { start = 1 }  # agreed\n", "budgets = { start = 9 }  # agreed\n"),
        ("ctxsim.toml", "budgets.read = 1\n", "budgets.read = 1\nbudgets.start = 9\n"),
        ("ctxsim.toml", '["budgets"]\n  "start"=1\n', '["budgets"]\n  "start"=9\n'),
        (
            "pyproject.toml",
            "[tool.ctxsim.budgets]\nread = 1\n\n# Lint\n[tool.ruff]\n",
            "[tool.ctxsim.budgets]\nread = 1\nstart = 9\n\n# Lint\n[tool.ruff]\n",
        ),
        (
            "pyproject.toml",
            "[tool]\nctxsim.budgets.read = 1\nother = 2\n",
            "[tool]\nctxsim.budgets.read = 1\nctxsim.budgets.start = 9\nother = 2\n",
        ),
        ("pyproject.toml", "[tool.ctxsim]\r\n", "[tool.ctxsim]\r\n\r\n[tool.ctxsim.budgets]\r\nstart = 9\r\n"),
    ],
)
def test_only_the_budget_of_a_configuration_is_rewritten(name, before, after):
    editor = Project.from_files({name: before}).what_if()
    editor.set_budget("start", 9)
    assert editor.changes == {f"{ROOT}/{name}": after}


def test_what_cannot_be_edited_is_refused_in_a_sentence(shop):
    files = {"CLAUDE.md": b"caf\xe9", "link.md": Link("AGENTS.md"), "pyproject.toml": "[tool]\nctxsim = {}\n"}
    files |= {".gitignore": "CLAUDE.local.md\n", "CLAUDE.local.md": "Mine.\n"}
    editor = shop.with_files(files).with_options(project_only=True).what_if()
    for attempt, cause in [
        (lambda: editor.edit("CLAUDE.md", "x"), "is not UTF-8"),
        (lambda: editor.edit("api", "x"), "is not a readable file"),
        (lambda: editor.edit("AGENTS.md/x.md", "x"), "is not a folder"),
        (lambda: editor.edit("link.md", None), "is a link"),
        (lambda: editor.edit("CLAUDE.local.md", "x"), "left out by `project_only`"),
        (lambda: editor.set_paths(RULE, ["a---b"]), "cannot be written into its frontmatter"),
        (lambda: editor.set_budget("start", 5), "edit its text instead"),
        (lambda: editor.set_budget("strat", 5), "did you mean `start`"),
        (lambda: editor.set_budget("read", -1), "whole number"),
    ]:
        with pytest.raises(CtxsimError, match=cause):
            attempt()
    assert editor.changes == {}


def test_proposals_are_offered_and_taken():
    editor = Project.from_files(PROJECTS["summarised"] | PROJECTS["scope-key"]).what_if()
    offered = control(editor, "Proposal")
    assert [value for _, value in offered.options] == ["releases", "web", "all"]
    offered.value = "web"
    assert "Claude Code ignores `globs`" in screen(editor).text
    control(editor, "Take").click()
    assert list(editor.changes) == [f"{ROOT}/.claude/rules/web.md"]
    assert [value for _, value in offered.options] == ["releases"]
    editor.edit("CLAUDE.md", f"My own line.\n\n{PROJECTS['summarised']['CLAUDE.md']}")
    editor.take("releases")
    assert editor.changes[f"{ROOT}/CLAUDE.md"].startswith("My own line.")
    assert (offered.options, editor.project.start().context.paths) == ((), (f"{ROOT}/CLAUDE.md",))
