import pytest

from ctxsim import Project
from tests.editor.client import at, span
from tests.editor.conftest import SHOP
from tests.support.trees import lay_out


def hover(editor, path, line, character):
    found = editor.about(path, "hover", position=at(line, character))
    return found and found["contents"]


def completions(editor, path, text):
    editor.open(path, text)
    found = editor.about(path, "completion", position=at(0, len(text.encode("utf-16-le")) // 2))
    return {one["textEdit"]["newText"]: span(one["textEdit"]) for one in found or ()}


def lenses(editor, path):
    return [(span(lens)[0], lens["command"]["title"]) for lens in editor.about(path, "codeLens")]


def test_imports_of_files_are_links(editor, shop):
    file = shop / "CLAUDE.md"
    editor.open(file, "🎉 @docs/style.md and @someone\n\n`@api/orders.ts`\n")
    [link] = editor.about(file, "documentLink")
    assert (span(link), link["target"]) == ((0, 3, 0, 17), (shop / "docs/style.md").as_uri())


def test_a_hover_gives_the_cost_with_further_imports(editor, shop):
    _, style, commits = (item.tokens for item in Project.from_files(SHOP).start().context)
    editor.open(shop / "CLAUDE.md")
    sentences = f"docs/style.md ({style} tokens) loads in every conversation. "
    sentences += f"With the 1 file that it imports, that is {style + commits} tokens."
    assert hover(editor, shop / "CLAUDE.md", 2, 4) == {"kind": "plaintext", "value": sentences}
    assert hover(editor, shop / "CLAUDE.md", 0, 3) is None


def test_a_hover_says_when_and_why_not(editor, shop):
    lay_out(shop.parent, {"outside.md": "Far away.\n"})
    nested = shop / "api/CLAUDE.md"
    editor.open(nested, "@users.ts\n\n@../../outside.md\n")
    assert "loads on any read in api" in hover(editor, nested, 0, 1)["value"]
    assert "from outside the launch folder" in hover(editor, nested, 2, 1)["value"]


def test_completion_lists_what_can_be_imported(editor, shop):
    lay_out(shop, {"docs/my notes.md": "", "docs/logo.png": "", "été.md": ""})
    file = shop / "CLAUDE.md"
    assert completions(editor, file, "🎉 @docs/st") == dict.fromkeys(
        ["commits.md", "my\\ notes.md", "style.md"], (0, 9, 0, 11)
    )
    assert list(completions(editor, file, "@")) == [".claude/", "api/", "docs/", "web/", "./été.md"]


@pytest.mark.parametrize(("name", "text"), [("CLAUDE.md", "mail me@"), ("CLAUDE.md", "@gone/"), ("api/users.ts", "@")])
def test_completion_keeps_quiet_elsewhere(editor, shop, name, text):
    assert completions(editor, shop / name, text) == {}


@pytest.mark.parametrize(
    ("name", "when"),
    [
        ("CLAUDE.md", "in every conversation"),
        ("api/CLAUDE.md", "on any read in api"),
        (".claude/rules/api.md", "on each match"),
    ],
)
def test_the_first_lens_gives_the_cost(editor, shop, name, when):
    context = Project.from_files(SHOP).start().apply("read:api/orders.ts").context
    [tokens] = (item.tokens for item in context if item.relative_path == name)
    editor.open(shop / name)
    assert lenses(editor, shop / name)[0] == (0, f"{tokens} tokens {when}")


def test_the_lens_on_paths_follows_typing_and_new_files(editor, shop):
    rule = shop / ".claude/rules/api.md"
    editor.open(rule)
    assert lenses(editor, rule)[1] == (1, "2 matching files")
    editor.type(rule, "---\nname: api\npaths: '**/*.py'\n---\nText.\n")
    assert lenses(editor, rule)[1] == (2, "No matching file")
    editor.report(lay_out(shop, {"tools/deep/make.py": ""}) / "tools/deep/make.py", "created")
    assert lenses(editor, rule)[1] == (2, "1 matching file")


def test_the_lens_lists_the_matching_files(editor, shop):
    rule = shop / ".claude/rules/api.md"
    editor.open(rule)
    command = editor.about(rule, "codeLens")[1]["command"]
    listed = editor.request("workspace/executeCommand", command)
    assert {one["label"]: one["value"] for one in listed} == {
        name: (shop / name).as_uri() for name in ("api/orders.ts", "api/users.ts")
    }


def test_another_editor_is_asked_which_matching_file_to_open(own_server, tmp_path):
    rule = lay_out(tmp_path, SHOP) / ".claude/rules/api.md"
    editor = own_server().start(tmp_path, capabilities={"window": {"showDocument": {"support": True}}})
    editor.replies["window/showMessageRequest"] = lambda params: params["actions"][1]
    editor.replies["window/showDocument"] = lambda params: {"success": True}
    editor.open(rule)
    editor.request("workspace/executeCommand", editor.about(rule, "codeLens")[1]["command"])
    shown = editor.wait(lambda message: message.get("method") == "window/showDocument")
    assert shown["params"]["uri"] == (tmp_path / "api/users.ts").as_uri()
