"""The checks that ask git: paths, links and scripts that are gone, and what a worktree lacks."""

import json

import pytest

from ctxsim import Project
from ctxsim.git import history
from tests.support.trees import commit, git, lay_out

CODE = "export const price = 1\n" * 5
SOURCES = {"src/cart.ts": CODE, "src/other.ts": "", "docs/guide.md": "How to release the shop.\n"}


def found(folder, **options):
    return [(one.code, one.severity, one.line, one.remedy) for one in Project(folder, **options).check()]


def fixed(folder):
    Project(folder).fixes().apply()
    return (folder / "CLAUDE.md").read_text()


def scripts(**commands):
    return {"package.json": json.dumps({"scripts": commands}, indent=1)}


def test_a_rename_gives_the_new_name_in_each_form(tmp_path):
    text = "See `{0}.ts`, **./{0}.ts** and {0}.ts:12.\n[{2}]({1}.md#top)\n```sh\ntest {3}/\n```\n"
    old = text.format("src/cart", "docs/guide", "docs/guide.md", "e2e/web")
    commit(tmp_path, SOURCES | {"CLAUDE.md": old, "e2e/web/a.ts": "a", "e2e/web/b.ts": "b"})
    for move in (("src/cart.ts", "src/bag.ts"), ("src/bag.ts", "src/basket.ts"), ("docs", "manual"), ("e2e/web", "ui")):
        git(tmp_path, "mv", *move)
        commit(tmp_path, {})
    assert found(tmp_path) == [
        ("dead-path", "warning", 1, "Write `src/basket.ts`."),
        ("dead-link", "warning", 2, "Write `manual/guide.md`."),
        ("dead-path", "warning", 4, "Write `ui/`."),
    ]
    assert fixed(tmp_path) == text.format("src/basket", "manual/guide", "manual/guide.md", "ui")


def test_a_removal_names_its_commit_and_is_new_since_the_one_before(tmp_path):
    commit(tmp_path, SOURCES | {"src/CLAUDE.md": "Prices are in `cart.ts`."})
    (tmp_path / "src/cart.ts").unlink()
    assert "`cart.ts` was removed since the last commit" in Project(tmp_path).check()[0].problem
    commit(tmp_path, {})
    (finding,) = Project(tmp_path).check(since="HEAD^")
    assert f"removed in commit {git(tmp_path, 'rev-parse', '--short', 'HEAD').strip()}" in finding.problem
    assert (finding.fix, Project(tmp_path).check(since="HEAD")) == (None, [])


def test_a_staged_rename_is_seen_by_prose_imports_and_hooks(tmp_path):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "node src/cart.ts"}]}]}}
    commit(
        tmp_path, SOURCES | {"CLAUDE.md": "@docs/guide.md\n\nsrc/cart.ts", ".claude/settings.json": json.dumps(hooks)}
    )
    git(tmp_path, "mv", "src/cart.ts", "src/basket.ts")
    git(tmp_path, "mv", "docs/guide.md", "docs/release.md")
    assert found(tmp_path, project_only=True) == [
        ("import-missing", "error", 1, "Did you mean `@docs/release.md`?"),
        ("hook-script-missing", "warning", 1, "Run src/basket.ts instead."),
        ("dead-path", "warning", 3, "Write `src/basket.ts`."),
    ]


def test_a_line_that_was_written_later_is_a_note_or_nothing(tmp_path):
    git(commit(tmp_path, SOURCES), "rm", "src/cart.ts", "docs/guide.md")
    commit(tmp_path, {"CLAUDE.md": "Prices are in src/cart.ts.\n\n\nWe removed docs/guide.md."})
    assert [row[:3] for row in found(tmp_path)] == [("dead-path", "note", 1)]


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("Never there: `src/example.ts`, [a](docs/none.md), https://example.org/src/cart.ts and `@/src/cart.ts`", {}),
        ("In each package, see `src/cart.ts`.", {"a/src/cart.ts": "a", "b/src/cart.ts": "b"}),
        ("The build writes `src/cart.ts`.", {".gitignore": "src/cart.ts"}),
        ("<!-- src/cart.ts -->\nA", {}),
    ],
)
def test_what_only_looks_dead(tmp_path, text, after):
    git(commit(tmp_path, SOURCES | {"CLAUDE.md": text}), "rm", "src/cart.ts")
    assert found(commit(tmp_path, after)) == []


def test_a_folder_whose_files_come_and_go_is_not_dead(tmp_path):
    for number in range(3):
        commit(tmp_path, {"CLAUDE.md": "Drafts go in `specs/`.", f"specs/{number}.md": f"Draft {number}" * number})
        git(tmp_path, "rm", "-r", "specs")
        commit(tmp_path, {})
    assert found(tmp_path) == []


def test_a_file_outside_a_sparse_checkout_is_not_dead(tmp_path):
    git(commit(tmp_path, SOURCES | {"CLAUDE.md": "See `src/cart.ts`."}), "sparse-checkout", "set", "docs")
    assert not (tmp_path / "src").exists()
    assert found(tmp_path) == []


def test_scripts(tmp_path):
    text = "npm run {}\n\npnpm e2e:web\n\nyarn tsc, npm run moved, npm run never, pnpm audit\n"
    before = scripts(lint="eslint .", tsc="tsc -b", moved="x", audit="y", **{"e2e:web": "playwright test"})
    commit(tmp_path, before | {"CLAUDE.md": text.format("lint")})
    commit(tmp_path, scripts(check="eslint .") | {"web/package.json": '{"scripts": {"moved": "x"}}'})
    assert found(tmp_path) == [
        ("dead-script", "warning", 1, "Write `check`."),
        ("dead-script", "warning", 3, "Name what took its place, or remove this."),
    ]
    assert fixed(tmp_path) == text.format("check")


def test_git_is_not_asked_while_every_name_leads_somewhere(tmp_path, monkeypatch):
    text = "Use try/except in `src/cart.ts`, read [this](docs/guide.md), and `npm run lint`."
    commit(tmp_path, SOURCES | scripts(lint="eslint .") | {"CLAUDE.md": text})
    monkeypatch.delattr(history, "History")
    assert found(tmp_path) == []


def test_a_worktree_lacks_only_what_git_ignores(tmp_path):
    main = commit(tmp_path / "main", {".gitignore": "CLAUDE.local.md", "CLAUDE.local.md": "Mine", "CLAUDE.md": "Ours"})
    git(main, "worktree", "add", "--quiet", "../feature")
    commit(main, {".claude/rules/later.md": "It is on another branch."})
    (finding,) = Project(tmp_path / "feature").check()
    assert (finding.code, finding.path, finding.also) == ("missing-in-worktree", str(main / "CLAUDE.local.md"), ())
    assert found(lay_out(tmp_path / "feature", {"CLAUDE.local.md": "Mine"})) == found(main) == []
