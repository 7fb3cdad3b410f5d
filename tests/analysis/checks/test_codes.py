"""Each code fires, stays silent, and has an entry in the docs."""

import re
from pathlib import Path

import pytest

from ctxsim.analysis.checks.codes import CODES
from ctxsim.api.checking import check, repair
from tests.analysis.checks import file_cases, import_cases, launch_cases, memory_cases, rule_cases, skill_and_hook_cases
from tests.analysis.checks.support import TODAY, findings, places, project_of, short

SUBJECTS = (import_cases, rule_cases, file_cases, memory_cases, skill_and_hook_cases, launch_cases)
FIRES = [case for subject in SUBJECTS for case in subject.FIRES]
SILENT = [case for subject in SUBJECTS for case in subject.SILENT]
NEED_EVERY_READ = (
    "read-budget",
    "path-budget",
    "identical-stubs",
    "repeated-paragraph",
    "large-read",
    "other-tool-rule",
)
NEED_GIT = {"dead-path", "dead-link", "dead-script", "missing-in-worktree"}
"""test_history.py has these."""


@pytest.mark.parametrize("case", FIRES, ids=lambda case: case.code)
def test_a_mistake_gives_one_finding(case):
    project = project_of(case.files, **case.options or {})
    found = check(project._inputs, today=TODAY)
    assert [(one.code, f"{short(one.path)}:{one.line} {one.severity}") for one in found] == [(case.code, case.at)]
    assert case.says in found[0].message

    repaired = repair(project._inputs, today=TODAY)
    assert {short(rewrite.new_path): rewrite.new.decode() for rewrite in repaired.rewrites} == (case.fixed or {})
    assert places(repaired.left) == ([] if case.fixed else places(found))

    if case.code not in NEED_EVERY_READ:
        assert check(project._inputs, only=found[0].path, today=TODAY) == found


@pytest.mark.parametrize("case", SILENT, ids=lambda case: f"{case.code}: {case.about}")
def test_what_only_looks_like_a_mistake_gives_none(case):
    assert [f"{one.code}: {one.message}" for one in findings(case.files, **case.options or {})] == []


def test_no_code_is_left_out():
    assert {case.code for case in FIRES} == {case.code for case in SILENT} == set(CODES) - NEED_GIT


def test_the_docs_have_each_code_with_its_severity():
    page = (Path(__file__).parents[3] / "docs/checks.md").read_text(encoding="utf-8")
    entries = re.findall(r"^\| `([a-z0-9-]+)` \| (error|warning|note) \|", page, re.MULTILINE)
    assert sorted(entries) == sorted((name, code.severity) for name, code in CODES.items())
