"""Which findings are reported: ignores, one for many, one file's, and only the new ones."""

import pytest

from ctxsim import CtxsimError, Project
from ctxsim.api.checking import check
from tests.analysis.checks.support import RULE, findings, lines, places, project_of, rule
from tests.support.trees import commit, lay_out

MISTAKES = {"CLAUDE.md": "@gone.md\n" + lines(200), "old/CLAUDE.md": "@gone.md"}
ALL = ["CLAUDE.md:1 import-missing", "old/CLAUDE.md:1 import-missing", "CLAUDE.md:201 long-file"]
AGENTS = {"CLAUDE.md": "Main", **{f"{name}/AGENTS.md": f"About {name}" for name in "abc"}}


@pytest.mark.parametrize(
    ("ignore", "left"),
    [
        ('codes = ["import-missing"]', ALL[2:]),
        ('paths = ["old"]', [ALL[0], ALL[2]]),
        ('codes = ["import-missing"]\npaths = ["/CLAUDE.md"]', ALL[1:]),
        ('paths = ["CLAUDE.md", "!old/*"]', ALL[1:2]),
    ],
)
def test_ignores(ignore, left):
    assert places(findings(MISTAKES | {"ctxsim.toml": f"[[ignore]]\n{ignore}"})) == left


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ('[[ignore]]\ncodes = ["long-files"]', "did you mean `long-file`"),
        ("[[ignore]]", "needs `codes`, `paths` or both"),
        ('launch_folders = ["gone"]', "`launch_folders` names gone"),
        ('memory_folders = ["gone"]', "`memory_folders` names gone"),
    ],
)
def test_a_configuration_that_cannot_be_meant_is_refused(config, complaint):
    with pytest.raises(CtxsimError, match=f"ctxsim.toml: .*{complaint}"):
        findings({"ctxsim.toml": config})


def test_many_files_with_one_cause_give_one_finding_of_those_not_ignored():
    (found,) = findings(AGENTS | {"ctxsim.toml": '[[ignore]]\npaths = ["a"]'})
    assert places(found.each()) == [f"{name}/AGENTS.md:1 agents-md-not-loaded" for name in "bc"]
    assert found.message.endswith("The same goes for 1 more place.")


def test_one_file_as_it_is_being_typed():
    project = project_of(MISTAKES | {"docs/a.md": "A", "p/CLAUDE.md": "@more.md", "p/more.md": "More"})
    typed = project.with_files({"p/more.md": "More\n@docs/a.md"})
    (found,) = check(typed._inputs, only="p/more.md")
    assert (found.code, found.line, found.columns) == ("import-wrong-base", 2, (0, 10))
    assert found.fix.edits == ((2, 1, "docs/a.md", "../docs/a.md"),)
    assert check(project._inputs, only="p/more.md") == check(project._inputs, only="not/there.md") == []


def test_no_date_expires_without_a_day():
    files = {"ctxsim.toml": 'memory_folders = ["notes"]', "notes/a.md": "Until 2001-01-01."}
    assert (len(findings(files)), check(project_of(files)._inputs)) == (1, [])


def new_in(folder):
    found = Project(folder).check(since="HEAD")
    return [f"{finding.path.removeprefix(f'{folder}/')}:{finding.line} {finding.code}" for finding in found]


def test_since_keeps_only_what_is_new(tmp_path):
    commit(tmp_path, MISTAKES | {".gitignore": "CLAUDE.local.md", RULE: rule("../a/**")})
    lay_out(tmp_path, {"CLAUDE.md": "@new.md\n@gone.md\n@gone.md\n" + lines(300), "CLAUDE.local.md": "@gone.md"})
    (tmp_path / RULE).rename(tmp_path / ".claude/rules/moved.md")
    assert new_in(tmp_path) == ["CLAUDE.md:1 import-missing", "CLAUDE.md:3 import-missing"]


@pytest.mark.parametrize(("count", "new"), [(49, []), (50, []), (51, ["CLAUDE.md:1 start-budget"])])
def test_since_reports_an_overrun_that_grows(tmp_path, count, new):
    commit(tmp_path, {"CLAUDE.md": lines(50), "ctxsim.toml": "not even TOML"})
    lay_out(tmp_path, {"CLAUDE.md": lines(count), "ctxsim.toml": "budgets.start = 5"})
    assert new_in(tmp_path) == new


def test_since_knows_a_repeat_when_another_copy_loads_first(tmp_path):
    footer = "Ask the platform team before you change any of this, and link the ticket that made it needed.\n"
    commit(tmp_path, {f".claude/rules/{name}.md": f"Rule {name}.\n\n{footer}" for name in "bcde"})
    (tmp_path / ".claude/rules/b.md").rename(tmp_path / ".claude/rules/z.md")
    assert new_in(tmp_path) == []
    (tmp_path / ".claude/rules/c.md").unlink()
    assert new_in(tmp_path) == []
    lay_out(tmp_path, {f".claude/rules/{name}.md": f"Rule {name}.\n\n{footer}" for name in "xy"})
    assert new_in(tmp_path) == [".claude/rules/z.md:3 repeated-paragraph"]


def test_since_in_a_launch_folder_that_is_new(tmp_path):
    commit(tmp_path, {"a.txt": ""})
    lay_out(tmp_path, {"p/CLAUDE.md": "@gone.md"})
    assert new_in(tmp_path / "p") == ["CLAUDE.md:1 import-missing"]
