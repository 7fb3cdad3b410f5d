"""`--fix` and `--diff`, on a real disk."""

import os
import subprocess
import sys

from ctxsim.api.checking import repair
from ctxsim.fs.interface import Link
from tests.analysis.checks.support import RULE, findings, places, project_of, short
from tests.support.trees import commit, fingerprint, git, lay_out

ODD = b"\xef\xbb\xbf---\r\nglobs: ./src/*.ts \r\n---\r\nCaf\xc3\xa9\rmixed\nends \xff\xe2\x82 " + b"and words " * 9
BROKEN = {
    RULE: ODD.replace(b"./", b""),
    "my docs/café.mdc": "Not a rule",
    ".claude/rules/café é.mdc": "---\nglobs: src/*.ts\n---\nTyped.",
    "CLAUDE.md": "See (@a.md) and @my docs/b.md",
    "a.md": "A",
    "my docs/b.md": "@my\\ docs/c.md\n",
    "my docs/c.md": "C",
    "src/a.ts": "",
}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_fix_changes_no_other_byte_and_follows_what_it_uncovers(cli, tmp_path):
    commit(tmp_path, BROKEN)
    (tmp_path / RULE).chmod(0o640)
    expected = contents(tmp_path)
    del expected[".claude/rules/café é.mdc"]
    expected |= {
        RULE: ODD.replace(b"globs: ./", b"paths: "),
        ".claude/rules/café é.md": b"---\npaths: src/*.ts\n---\nTyped.",
        "CLAUDE.md": b"See ( @a.md ) and @my\\ docs/b.md",
        "my docs/b.md": b"@c.md\n",
    }
    result = cli("check", "--fix", "--json", "-C", tmp_path)
    assert contents(tmp_path) == expected
    assert (tmp_path / RULE).stat().st_mode & 0o777 == 0o640
    assert (result.status, len(result.json["fixed"])) == (0, 5)
    assert [one["code"] for one in result.json["findings"]] == ["not-utf-8"]
    assert cli("check", "--fix", "--json", "-C", tmp_path).json["fixed"] == []


def test_diff_writes_nothing_and_is_a_patch_that_does_what_fix_does(cli, tmp_path):
    patched, fixed = commit(tmp_path / "patched", BROKEN), commit(tmp_path / "fixed", BROKEN)
    before = fingerprint(patched)
    command = [sys.executable, "-m", "ctxsim", "check", "--diff", "--fix", "--project-only", "-C", patched]
    result = subprocess.run(command, capture_output=True)
    assert (result.returncode, fingerprint(patched)) == (1, before)
    (tmp_path / "patch").write_bytes(result.stdout)
    git(patched, "apply", tmp_path / "patch")
    assert "fixed" in cli("check", "--fix", "-C", fixed).out
    assert contents(patched) == contents(fixed)


def test_fix_stays_inside_the_repository(cli, tmp_path):
    outside = lay_out(tmp_path / "outside", {"main.md": "@my notes.md", "my notes.md": "N", "rules/r.md": "R"})
    files = {"CLAUDE.md": Link("../outside/main.md"), ".claude/rules": Link("../../outside/rules")}
    inside = commit(tmp_path / "inside", files | {".claude/rule/s.md": "S"})
    before = fingerprint(outside)
    result = cli("check", "--fix", "--json", "--approve-imports", "-C", inside).json
    assert {"import-space", "misnamed-file"} <= {one["code"] for one in result["findings"]}
    assert (result["fixed"], fingerprint(outside)) == ([], before)


def test_a_linked_file_is_fixed_at_its_target(cli, tmp_path):
    commit(tmp_path, {"GUIDE.md": "@A.md", "a.md": "A", "CLAUDE.md": Link("GUIDE.md")})
    assert cli("check", "--fix", "-C", tmp_path).status == 0
    assert (os.readlink(tmp_path / "CLAUDE.md"), (tmp_path / "GUIDE.md").read_text()) == ("GUIDE.md", "@a.md")


def test_among_many_fixes_only_those_that_work_are_offered():
    patterns = {number: "../*.ts" if number == 13 else "*.ts" for number in range(30)}
    rules = {
        f".claude/rules/{number}.md": f"---\nglobs: {text}\n---\nRule {number}" for number, text in patterns.items()
    }
    assert [short(one.path) for one in findings(rules | {"a.ts": ""}) if not one.fix] == [".claude/rules/13.md"]


def test_two_files_are_not_renamed_to_one_name():
    repaired = repair(project_of({".claude/rules/a.mdc": "One", ".claude/rules/a.mdx": "Two"})._inputs)
    assert [(short(one.path), short(one.new_path)) for one in repaired.rewrites] == [
        (".claude/rules/a.mdc", ".claude/rules/a.md")
    ]


def test_each_pattern_of_a_line_is_fixed():
    repaired = repair(project_of({RULE: "---\npaths: ./a/*.ts, ./b/*.ts\n---\nA", "a/a.ts": "", "b/b.ts": ""})._inputs)
    assert (repaired.rewrites[0].new, places(repaired.left)) == (b"---\npaths: a/*.ts, b/*.ts\n---\nA", [])
