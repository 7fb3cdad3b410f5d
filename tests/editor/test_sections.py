"""The lens and the code action on a heading."""

import pytest

from ctxsim import Project
from tests.editor.client import Client, RefusedError, at, span
from tests.support.trees import fingerprint, lay_out

TEXT = "# Shop\n\nBe brief.\n\n## API 🙂\n\nCheck all in `api/`.\n\n@docs/style.md\n\n## Web\n\nUse the theme.\n"
FILES = {"CLAUDE.md": TEXT, "docs/style.md": "Money is in cents.", "api/CLAUDE.md": "Handlers.", "api/a.ts": ""}


def applying(client, texts):
    """Let the client make a workspace edit in `texts`, by URI."""

    def apply(params):
        for change in params["edit"]["documentChanges"]:
            if change.get("kind") == "create":
                texts[change["uri"]] = ""
                continue
            uri, [edit] = change["textDocument"]["uri"], change["edits"]
            rows, (first, start, last, end) = texts[uri].split("\n"), span(edit)
            above, below = [*rows[:first], rows[first][:start]], [rows[last][end:], *rows[last + 1 :]]
            texts[uri] = "\n".join(above) + edit["newText"] + "\n".join(below)
        return {"applied": True}

    client.replies["workspace/applyEdit"] = apply
    return texts


def action_at(client, path, line):
    where = {"start": at(line, 2), "end": at(line, 2)}
    return client.about(path, "codeAction", range=where, context={"diagnostics": []})


def test_each_heading_has_a_lens_and_an_action(editor, tmp_path):
    path = editor.workspace(tmp_path, FILES) / "CLAUDE.md"
    editor.open(path)
    shop, api, web = (each for each in Project(tmp_path).start().sections() if each.level)
    assert [(span(lens)[0], lens["command"]["title"]) for lens in editor.about(path, "codeLens")[1:]] == [
        (0, f"This section: {shop.tokens} tokens and {shop.imported_tokens} imported"),
        (4, f"This section: {api.tokens} tokens and {api.imported_tokens} imported"),
        (10, f"This section: {web.tokens} tokens"),
    ]
    assert [[action["kind"] for action in action_at(editor, path, line)] for line in (4, 5)] == [["refactor.move"], []]


def test_a_move_edits_the_unsaved_text_as_the_command_would(editor, tmp_path):
    path, typed = editor.workspace(tmp_path, FILES) / "CLAUDE.md", f"Typed just now.\n\n{TEXT}"
    editor.open(path, typed)
    before, nested = fingerprint(tmp_path), (tmp_path / "api/CLAUDE.md").as_uri()
    texts = applying(editor, {path.as_uri(): typed, nested: FILES["api/CLAUDE.md"]})
    command = action_at(editor, path, 6)[0]["command"]
    offered = [choice["value"] for choice in editor.request("workspace/executeCommand", command)]
    assert offered == [".claude/skills/api/SKILL.md", ".claude/rules/api.md", "api/CLAUDE.md", "docs/CLAUDE.md"]

    def move(*target):
        return editor.request("workspace/executeCommand", command | {"arguments": [*command["arguments"], *target]})

    with pytest.raises(RefusedError, match="no file matches"):
        move(".claude/rules/api.md", ["*.go"], None)
    with pytest.raises(RefusedError, match="takes a URI and a line"):
        move("api/CLAUDE.md", [1], None)
    moved = move("api/CLAUDE.md", [], None)
    expected = Project(tmp_path).with_files({"CLAUDE.md": typed}).move("CLAUDE.md", 7, "api/CLAUDE.md")
    assert list(texts.values()) == [each.new.decode() for each in expected._facts.edit.rewrites]
    assert moved["message"].startswith(f"The start saves {expected.saves} tokens")
    assert (moved["uris"], fingerprint(tmp_path)) == ([nested, path.as_uri()], before)


def test_another_editor_is_asked_with_buttons(tmp_path):
    path = lay_out(tmp_path / "shop", FILES) / "CLAUDE.md"
    client = Client(tmp_path).start(path.parent)
    try:
        client.open(path)
        client.replies["window/showMessageRequest"] = lambda params: params["actions"][0]
        texts = applying(client, {path.as_uri(): TEXT})
        client.request("workspace/executeCommand", action_at(client, path, 10)[0]["command"])
        told = client.wait(lambda message: message.get("method") == "window/showMessage")
    finally:
        client.stop()
    skill = texts[(path.parent / ".claude/skills/web/SKILL.md").as_uri()]
    assert skill == "---\nname: web\ndescription: Web\n---\n\n## Web\n\nUse the theme.\n"
    assert 'Moved "Web"' in told["params"]["message"]
