"""An edit is simulated, and each kind of harm is found before anything is written."""

import pytest

from ctxsim import CtxsimError, Project
from ctxsim.analysis.edits.simulation import combined, simulate
from ctxsim.api.changing import applying
from ctxsim.fs.interface import Link
from ctxsim.report.edits import risk_sentence
from tests.support.trees import commit, git

TOP = "/home/dev/proj"
TEXT = "Run the linter before each commit."
RULE = ".claude/rules/r.md"


def scoped(pattern, text=TEXT):
    return f"---\npaths: {pattern}\n---\n{text}\n"


def tried(files, changes, renames=None, **options):
    before = applying.original(Project.from_files({"src/a.ts": "", **files}, **options)._inputs)
    renames = {f"{TOP}/{old}": f"{TOP}/{new}" for old, new in (renames or {}).items()}
    return simulate(before, {f"{TOP}/{path}": text for path, text in changes.items()}, renames)


HARM = {
    "loads private": ({"CLAUDE.md": "A", ".gitignore": "n.md", "n.md": "N"}, {"CLAUDE.md": "A\n\n@n.md"}),
    "loads secret": ({"CLAUDE.md": "A", ".env": "KEY=1"}, {"CLAUDE.md": "A\n\n@.env"}),
    "adds much": (
        {"src/CLAUDE.md": "A", "a.md": "@b.md\n\n" + "word " * 2500, "b.md": "other " * 3000},
        {"src/CLAUDE.md": "A\n\n@../a.md"},
    ),
    "loses text": ({RULE: TEXT}, {RULE: scoped("nowhere/*.ts")}),
    "other tool": ({RULE: TEXT, ".cursor/rules/r.mdc": Link(f"../../{RULE}")}, {RULE: scoped("src/*.ts")}),
    "ignore rules": ({".gitignore": "a"}, {".gitignore": "b"}),
    "becomes tracked": ({".gitignore": "*.local.md", "CLAUDE.local.md": TEXT}, {"CLAUDE.local.md": "", RULE: TEXT}),
    "becomes ignored": ({".gitignore": ".claude/", "CLAUDE.md": TEXT}, {"CLAUDE.md": "", RULE: TEXT}),
    "broken link": ({"a.txt": "A", "docs/b.txt": Link("../a.txt")}, {}, {"a.txt": "c.txt"}),
    "import changes": ({"CLAUDE.md": "@a.md", "a.md": TEXT}, {}, {"a.md": RULE}),
    "outside": ({}, {"../notes.txt": "N"}),
}


@pytest.mark.parametrize("kind", HARM)
def test_each_kind_of_harm_is_found_and_said(kind):
    edit = tried(*HARM[kind])
    assert [risk.kind for risk in edit.risks] == [kind]
    assert edit.before.names(edit.risks[0].path) in risk_sentence(edit.risks[0], edit.before.names)


@pytest.mark.parametrize(
    ("files", "changes"),
    [
        ({RULE: TEXT}, {RULE: scoped("src/*.ts")}),
        ({"CLAUDE.md": TEXT}, {"CLAUDE.md": "", "src/CLAUDE.md": TEXT}),
        ({"CLAUDE.md": TEXT, "src/CLAUDE.md": TEXT}, {"CLAUDE.md": ""}),
        ({"CLAUDE.md": "word " * 9000}, {"CLAUDE.md": "", RULE: scoped("src/*.ts", "word " * 9000)}),
    ],
    ids=["scoped", "moved down", "a copy stays", "much text that is not new"],
)
def test_a_saving_without_harm_has_no_risk(files, changes):
    edit = tried(files, changes)
    assert (edit.risks, edit.saves, edit.after.startup_tokens) == ([], edit.before.startup_tokens, 0)


def test_an_ignored_file_that_is_hidden_from_view_still_counts():
    edit = tried(*HARM["loads private"], project_only=True)
    assert [risk.kind for risk in edit.risks] == ["loads private"]


@pytest.mark.parametrize(
    ("changes", "renames", "message"),
    [
        ({"link.md": None}, {}, "link.md is a link"),
        ({"src": "A"}, {}, "src is not a readable file"),
        ({}, {"a.md": "link.md"}, "link.md is in the way of a.md"),
    ],
)
def test_what_cannot_be_written_is_refused(changes, renames, message):
    with pytest.raises(CtxsimError, match=message):
        tried({"a.md": "A", "link.md": Link("a.md")}, changes, renames)


def test_edits_in_a_row_give_one_patch_that_does_what_the_writer_does(tmp_path):
    files = {"CLAUDE.md": b"\xef\xbb\xbfOne\r\n\xff", "gone.md": "Gone", "old.md": "Old\n"}
    patched, written = commit(tmp_path / "patched", files), commit(tmp_path / "written", files)
    inputs = Project(written)._inputs
    before, top = applying.original(inputs), inputs.root
    changes = {f"{top}/CLAUDE.md": before.text(f"{top}/CLAUDE.md") + "Two", f"{top}/gone.md": None, f"{top}/n.md": "N"}
    first = simulate(before, changes, {f"{top}/old.md": f"{top}/new é/new.md"})
    second = simulate(first.after, {f"{top}/new é/new.md": "New\n"}, {f"{top}/n.md": f"{top}/m.md"})
    edit = combined(before, [first, second])
    (tmp_path / "patch").write_bytes(edit.patch.encode(errors="surrogateescape"))
    git(patched, "apply", tmp_path / "patch")
    applying.apply(inputs, edit.rewrites)
    for folder in (patched, written):
        found = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.md")}
        assert found == {"CLAUDE.md": b"\xef\xbb\xbfOne\r\n\xffTwo", "m.md": b"N", "new é/new.md": b"New\n"}
