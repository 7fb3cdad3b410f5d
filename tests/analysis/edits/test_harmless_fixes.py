"""`check --fix` makes no edit that does harm, and says why it makes none."""

import os

import pytest

from ctxsim import Project
from ctxsim.api.checking import check, repair
from ctxsim.fs.interface import Link
from tests.analysis.checks.support import RULE, findings, project_of, short
from tests.support.trees import commit, fingerprint, git, lay_out

GLOBS = "---\nglobs: src/*.ts\n---\nType every argument.\n"
DATA = {".env": "KEY=1", "package-lock.json": "{}", "big.json": "1, " * 9000, "NEWS.md": "News", "local.json": "{}"}


@pytest.mark.parametrize(
    "line",
    [
        "Never read or commit @.env, ever.",
        "The keys are in @.env; ask first.",
        "Do not edit @package-lock.json.",
        "It is generated, as is @package-lock.json, so leave it.",
        "The samples are in @big.json, sorted.",
        "Your own settings go in @local.json, if any.",
        "**Don't** manually modify the file @NEWS.md。",
        "Avoid touching @NEWS.md, @package-lock.json, or @gone.json.",
        "Never edit (@NEWS.md).",
    ],
)
def test_a_file_that_is_only_named_gives_no_finding(line):
    assert findings({"CLAUDE.md": line, ".gitignore": "local.json", **DATA}, client="2.1.240") == []


@pytest.mark.parametrize("line", ["Never forget @NEWS.md。", "Do not edit code before you read @NEWS.md。"])
def test_an_import_in_a_sentence_with_a_negation_is_still_fixed(line):
    assert [bool(one.fix) for one in findings({"CLAUDE.md": line, **DATA})] == [True]


WITHHELD = {
    "load notes.md, which git does not track": {"CLAUDE.md": "@Notes.md", "notes.md": "N", ".gitignore": "notes.md"},
    "load .env, which may hold secrets": {"CLAUDE.md": "@A.md", "a.md": "@.env", ".env": "KEY=1"},
    "tokens by loading a.md": {"CLAUDE.md": "@A.md", "a.md": "Many words. " * 3000},
    "where a commit would take it": {".gitignore": ".claude/", ".claude/CLAUDE.local.md": "Mine"},
    "take text that git ignores": {
        ".gitignore": ".claude/",
        ".claude/CLAUDE.local.md": "@notes.md",
        ".claude/notes.md": "Mine",
    },
    "the import at .claude/CLAUDE.local.md:1": {
        ".claude/CLAUDE.local.md": "@notes.md",
        ".claude/notes.md": "Mine",
        "notes.md": "Ours",
    },
    "change .github/instructions/ts.instructions.md, which another tool reads": {
        ".github/instructions/ts.instructions.md": GLOBS.replace("globs", "applyTo"),
        RULE: Link("../../.github/instructions/ts.instructions.md"),
    },
    "change .cursor/rules/ts.md, which another tool reads": {
        ".cursor/rules/ts.md": GLOBS,
        RULE: Link("../../.cursor/rules/ts.md"),
    },
    "reads as .cursor/rules/r.md": {RULE: GLOBS, ".cursor/rules": Link("../.claude/rules"), ".gitignore": ".cursor"},
    "reads as AGENTS.md": {"CLAUDE.md": "@A.md", "a.md": "A", "AGENTS.md": Link("CLAUDE.md")},
    "break the link docs/r.mdc": {".claude/rules/r.mdc": "Rule", "docs/r.mdc": Link("../.claude/rules/r.mdc")},
    "break the link own/notes/r.mdc": {
        ".claude/rules/r.mdc": "Rule",
        "own/notes/r.mdc": Link("../../.claude/rules/r.mdc"),
        ".gitignore": "own",
    },
    "load CLAUDE.local.md, which git does not track": {".gitignore": "*.local.md", ".claude/CLAUDE.local.md": "Mine"},
    "at AGENTS.md:3 out": {
        "AGENTS.md": "# A\n\nRun all the tests before a push.",
        "claude.md": "Run all the tests after a push.",
    },
    "at AGENTS.md:1 out of the model's reach": {"AGENTS.md": "Never push to main.", "claude.md": "Be brief."},
}


@pytest.mark.parametrize("harm", WITHHELD)
def test_a_fix_that_would_do_harm_is_withheld(harm):
    inputs = project_of({"src/a.ts": "", **WITHHELD[harm]})._inputs
    [finding] = [one for one in check(inputs) if one.fix_note]
    assert (finding.fix, repair(inputs).rewrites) == (None, [])
    assert harm in finding.fix_note
    assert [one.fix_note for one in check(inputs, only=finding.path) if one.fix or one.fix_note] == [finding.fix_note]


def test_the_remedy_keeps_the_other_tools_key():
    found = findings({"src/a.ts": "", ".cursor/rules/ts.md": GLOBS, RULE: Link("../../.cursor/rules/ts.md")})
    [finding] = [one for one in found if one.code == "unknown-rule-key"]
    assert finding.remedy == "Keep it for the other tool, and add `paths:` to load it only for `src/*.ts` (1 file)."


def test_among_many_fixes_only_the_harmful_ones_are_withheld():
    files = {f"docs/{number}.md": f"Note {number}. " * 300 for number in range(30)}
    imports = "\n".join(f"@Docs/{number}.md" for number in range(30))
    found = findings({**files, "CLAUDE.md": imports, ".gitignore": "docs/7.md\ndocs/21.md"})
    assert [one.line for finding in found for one in finding.each() if not one.fix] == [8, 22]


def test_an_ignored_folder_stays_out_of_commits(cli, tmp_path):
    commit(tmp_path, {".gitignore": ".claude/\n", ".claude/CLAUDE.local.md": "Mine"})
    assert "There is no automatic fix" in cli("check", "--fix", "-C", tmp_path).out
    assert git(tmp_path, "status", "--porcelain") == ""


def test_a_hard_link_to_another_tools_file_is_left(tmp_path):
    lay_out(tmp_path, {RULE: GLOBS, ".cursor/rules/copy.mdc": GLOBS, "src/a.ts": ""})
    assert [short(one.code) for one in Project(tmp_path).fixes().fixed] == ["unknown-rule-key"]
    os.link(tmp_path / RULE, tmp_path / ".cursor/rules/r.mdc")
    assert Project(tmp_path).fixes().patch == ""


def test_a_fix_that_scopes_a_rule_says_which_files_lose_it(cli, tmp_path):
    commit(tmp_path, {RULE: GLOBS, "src/a.ts": "", "src/b.css": "", "src/c.css": "", "x.md": ""})
    note = "With the fix, it loads for 1 file, and 4 lose it: 2 in src, 1 in .claude and x.md."
    assert cli("check", "--json", "-C", tmp_path).json["findings"][0]["fix_note"] == note
    assert note in " ".join(cli("check", "--fix", "-C", tmp_path).out.split())


def test_a_page_or_a_scenario_replaces_only_one_of_its_kind(cli, tmp_path):
    before = fingerprint(lay_out(tmp_path / "repo", {"CLAUDE.md": "Ours", "package.json": "{}"}))
    result = cli("map", "-C", tmp_path / "repo", "--html", tmp_path / "repo/CLAUDE.md")
    assert (result.status, fingerprint(tmp_path / "repo")) == (2, before)
    assert "CLAUDE.md is not a page of `ctxsim map`" in result.err
    result = cli("replay", "-C", tmp_path / "repo", "--save", tmp_path / "repo/package.json")
    assert "package.json is not a scenario" in result.err
    (tmp_path / "map.html").write_text("<!doctype html>\n<title>What each read loads in repo</title>")
    assert [cli("map", "-C", tmp_path / "repo", "--html", tmp_path / "map.html").status for _ in "12"] == [0, 0]
