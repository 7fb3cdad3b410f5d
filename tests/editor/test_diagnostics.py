import pytest

from tests.editor.client import at, span
from tests.support.trees import lay_out

WIDE = "日本語 🎉🎉 @./missing.md\n"
SCOPED = "---\nglobs: api/**\n---\nValidate each request.\n"


def coded(found, code):
    return [span(one) for one in found if one["code"] == code]


def fixes(editor, path, line):
    where = {"start": at(line, 0), "end": at(line, 0)}
    return editor.about(path, "codeAction", range=where, context={"diagnostics": [], "only": ["quickfix"]})


def test_a_finding_comes_and_goes_as_one_types(editor, shop):
    rule = shop / ".claude/rules/api.md"
    saved = rule.read_text()
    assert editor.diagnostics(rule, editor.open(rule)) == []
    [found] = editor.diagnostics(rule, editor.type(rule, SCOPED))
    assert (found["code"], found["severity"], span(found)) == ("unknown-rule-key", 2, (1, 0, 1, 5))
    assert editor.diagnostics(rule, editor.type(rule, saved)) == []
    assert rule.read_text() == saved


@pytest.mark.parametrize(
    ("saved", "line"),
    [
        (WIDE, 0),
        (f"\ufeff{WIDE}", 0),
        (f"\ufeff# 标题\r\n\r\n{WIDE}".replace(".md\n", ".md\r\n"), 2),
        (f"one\x0ctwo\u2028three\n\n{WIDE}", 2),
        (f"one\r\r{WIDE}", 2),
    ],
    ids=["plain", "BOM", "CRLF", "form feed", "CR"],
)
def test_columns_count_utf_16_units_after_cjk_and_emoji(editor, tmp_path, saved, line):
    file = editor.workspace(tmp_path, {"CLAUDE.md": saved}) / "CLAUDE.md"
    text = saved.removeprefix("\ufeff")
    assert coded(editor.diagnostics(file, editor.open(file)), "import-missing") == [(line, 9, line, 22)]
    typed = editor.type(file, text.replace("日本語", "日本語🎉"))
    assert coded(editor.diagnostics(file, typed), "import-missing") == [(line, 11, line, 24)]


def test_columns_follow_the_encoding_that_the_editor_asks_for(own_server, tmp_path):
    file = lay_out(tmp_path, {"CLAUDE.md": WIDE}) / "CLAUDE.md"
    editor = own_server().start(tmp_path, capabilities={"general": {"positionEncodings": ["utf-8"]}})
    assert editor.capabilities["positionEncoding"] == "utf-8"
    assert coded(editor.diagnostics(file, editor.open(file)), "import-missing") == [(0, 19, 0, 32)]


def test_a_quick_fix_edits_the_unsaved_text(editor, shop):
    file = shop / "CLAUDE.md"
    editor.open(file, "# Shop\n\n見て 🎉 @style.md\n")
    editor.type(file, "# Shop\n\n見て 🎉 @docs/style.md。\n")
    [action] = fixes(editor, file, 2)
    [edit] = action["edit"]["changes"][file.as_uri()]
    units = "見て 🎉 @docs/style.md。".encode("utf-16-le")
    _, start, _, end = span(edit)
    fixed = units[: 2 * start].decode("utf-16-le") + edit["newText"] + units[2 * end :].decode("utf-16-le")
    assert fixed == "見て 🎉 @docs/style.md 。"
    assert fixes(editor, file, 0) == []


def test_a_quick_fix_renames_a_file(editor, tmp_path):
    rules = editor.workspace(tmp_path, {".claude/rules/api.mdc": SCOPED, "api/a.ts": ""}) / ".claude/rules"
    editor.open(rules / "api.mdc")
    [action] = fixes(editor, rules / "api.mdc", 0)
    edit, rename = action["edit"]["documentChanges"]
    assert [one["newText"] for one in edit["edits"]] == ["paths"]
    assert (rename["kind"], rename["newUri"]) == ("rename", (rules / "api.md").as_uri())


def test_only_the_comments_that_are_stripped_are_dimmed(editor, shop):
    file = shop / "CLAUDE.md"
    text = "<!-- 🎉 --> kept\n\nInline <!-- stays -->\n\n<!--\ngone\n-->\n\n```\n<!-- code -->\n```\n"
    found = editor.diagnostics(file, editor.open(file, text))
    assert coded(found, "stripped") == [(0, 0, 0, 11), (4, 0, 6, 3)]
    assert {(one["severity"], *one["tags"]) for one in found if one["code"] == "stripped"} == {(4, 1)}


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("<!-- not counted -->\n" + "- an entry\n" * 203, (201, 0)),
        ("x" * 25_010, (0, 25_000)),
        ("- an entry\n" * 200, None),
    ],
    ids=["lines", "size", "fits"],
)
def test_what_lies_past_the_memory_cutoff_is_dimmed(editor, shop, text, start):
    settings = '{"autoMemoryDirectory": "~/.claude/notes"}'
    lay_out(editor.home, {".claude/settings.json": settings, ".claude/notes/MEMORY.md": text})
    index = editor.home / ".claude/notes/MEMORY.md"
    found = coded(editor.diagnostics(index, editor.open(index)), "cut-off")
    assert [one[:2] for one in found] == ([start] if start else [])


def test_an_agents_memory_is_dimmed_past_its_cutoff(editor, shop):
    agent = "---\nname: critic\ndescription: Reviews.\nmemory: project\n---\nReview.\n"
    name = ".claude/agent-memory/critic/MEMORY.md"
    index = lay_out(shop, {".claude/agents/critic.md": agent, name: ""}) / name
    found = editor.diagnostics(index, editor.open(index, "- an entry\n" * 203))
    assert coded(found, "cut-off") == [(200, 0, 203, 0)]


def test_an_edit_changes_the_findings_of_another_open_file(editor, shop):
    main, new = shop / "CLAUDE.md", shop / "docs/new.md"
    version = editor.open(main, "@docs/new.md\n")
    assert coded(editor.diagnostics(main, version), "import-missing")
    editor.open(new, "")
    editor.type(new, "Not saved yet.\n")
    while coded(editor.diagnostics(main, version), "import-missing"):
        pass


def test_an_imported_file_is_checked_and_an_ordinary_one_is_not(editor, shop):
    lay_out(shop, {"docs/notes.md": "@./missing.md\n"})
    imported, ordinary = shop / "docs/commits.md", shop / "docs/notes.md"
    editor.open(ordinary)
    assert editor.about(ordinary, "codeLens") is None
    assert coded(editor.diagnostics(imported, editor.open(imported, "@./missing.md\n")), "import-missing")
    assert not [one for one in editor.heard if one.get("params", {}).get("uri") == ordinary.as_uri()]


def test_closing_a_file_clears_its_findings(editor, shop):
    rule = shop / ".claude/rules/api.md"
    assert editor.diagnostics(rule, editor.open(rule, SCOPED))
    editor.close(rule)
    assert editor.diagnostics(rule, None) == []


def test_a_file_that_the_editor_decodes_is_still_judged_by_its_bytes(editor, tmp_path):
    file = editor.workspace(tmp_path, {"CLAUDE.md": "Keep it short.\n".encode("utf-16")}) / "CLAUDE.md"
    assert coded(editor.diagnostics(file, editor.open(file, "Keep it short.\n")), "not-utf-8")


def test_a_broken_configuration_is_marked_in_its_own_file(editor, shop):
    config = lay_out(shop, {"ctxsim.toml": ""}) / "ctxsim.toml"
    [found] = editor.diagnostics(config, editor.open(config, "[budgets\n"))
    assert "not valid TOML" in found["message"]
    assert editor.about(shop / "CLAUDE.md", "documentLink") is None
    assert editor.diagnostics(config, editor.type(config, "[budgets]\n")) == []


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("ctxsim.toml", "# strat\n[budgets]\nread = 5\nstrat = 9\n", 4),
        ("ctxsim.toml", "\ufeff[budgets]\r\nread = 5\r\nstart = true\r\n", 3),
        ("ctxsim.toml", "[[ignore]]\ncodes = []\n[[ignore]]\ncodes = [\n  1,\n]\n", 4),
        ("ctxsim.toml", '[budgets.paths]\n"a.b/**" = 1\n"*.ts" = -1\n', 3),
        ("ctxsim.toml", "[budgets]\nread = 5\nstart =\n# end\n", 3),
        ("pyproject.toml", '[project]\nclients = 1\n[tool.ctxsim]\nclients = ["x"]\n', 4),
        ("pyproject.toml", "[tool.other]\nschema = 1\n[tool.ctxsim]\nschema = 9\n", 4),
    ],
)
def test_a_refused_configuration_is_marked_at_its_line(editor, tmp_path, name, text, line):
    config = editor.workspace(tmp_path, {name: text}) / name
    [found] = editor.diagnostics(config, editor.open(config))
    assert span(found) == (line - 1, 0, line, 0)
