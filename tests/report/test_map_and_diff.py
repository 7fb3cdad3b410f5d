"""The reports of a map and a diff, and that every front end shows their words."""

import json
from html import unescape

import pytest

from ctxsim import Project
from ctxsim.analysis.names import PathNames
from ctxsim.api import comparing, mapping
from ctxsim.report.shortening import first_rows, where
from tests.support.trees import commit, lay_out

RULE = ".claude/rules/api.md"
CURSOR = "Page through every list with a cursor, and never with an offset.\n"
FILES = {
    "CLAUDE.md": f"Money is cents.\n\n{CURSOR}",
    RULE: "---\npaths: api/**\n---\nValidate input.\n",
    "api/a.ts": "",
    "web/b.ts": "",
}
HOOK = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "./unknown"}]}]}}
UNKNOWN = {".claude/settings.json": json.dumps(HOOK)}


def diff(changes, files=FILES):
    project = Project.from_files(files)
    return project.diff(project.with_files(changes))


def test_the_summary_gives_the_growth():
    summary = comparing.report(diff({RULE: FILES[RULE] + CURSOR})).summary
    assert summary == (
        "Start: no change, at 26 tokens. No paragraph is lost. "
        "Context grows by up to 20 tokens (with a read of api/a.ts)."
    )


def test_the_summary_leads_with_the_start_in_tokens_and_percent():
    summary = comparing.report(diff({"CLAUDE.md": "Money is cents.\n"})).summary
    assert summary == "Start: -20 (-77%), from 26 to 6 tokens. Text is lost from 1 paragraph."


def test_the_summary_says_when_a_read_takes_the_saving_back():
    summary = comparing.report(diff({"CLAUDE.md": "Money is cents.\n", RULE: FILES[RULE] + CURSOR * 2})).summary
    assert summary.startswith("Start: -20 (-77%)")
    assert summary.endswith("Context grows by up to 20 tokens (with a read of api/a.ts).")


def test_a_start_of_unknown_size_is_a_lower_bound_only_on_its_side():
    result = diff(UNKNOWN)
    start, tokens = comparing.report(result).folders[0].totals[0], result.folders[0].startup_before
    assert start.figures == (f"{tokens}", f"at least {tokens}", "0")


def test_a_short_list_keeps_the_largest_changes():
    result = diff({f".claude/rules/{n}.md": CURSOR * (n + 1) for n in range(4)})
    changes = comparing.report(result, most=2).folders[0].changes
    assert [row.label for row in changes.rows] == [".claude/rules/3.md", ".claude/rules/2.md"]
    assert changes.more == "and 2 more changes"


def test_a_notebook_does_not_count_a_new_source_file_as_a_gain():
    result = diff({"api/new.ts": "", RULE: FILES[RULE] + CURSOR})
    assert (result.changes[0].same_reach, len(result.changes[0].gained)) == (True, 1)
    assert "gains" not in result._repr_html_()
    assert "gains 1 file: web/b.ts" in diff({RULE: FILES[RULE].replace("api/**", "'*.ts'")})._repr_html_()


def test_every_view_of_a_diff_shows_the_same_words(cli, tmp_path):
    lay_out(commit(tmp_path, FILES), {"CLAUDE.md": "Money is cents.\n", "web/CLAUDE.md": CURSOR} | UNKNOWN)
    project = Project(tmp_path, project_only=True)
    result = project.at("HEAD").diff(project)
    report = comparing.report(result)
    [folder] = report.folders
    words = [report.summary, *(text for row in folder.moves.rows for text in (row.label, row.reach))]
    words += [text for row in folder.changes.rows for text in (row.label, *row.figures, *row.remarks)]
    assert {"SessionStart hook", "unknown", "gains 1 file: web/b.ts"} <= set(words)
    printed = [cli("diff", "-C", tmp_path, "--project-only", "--format", form).out for form in ("terminal", "markdown")]
    shown = [" ".join(text.replace("`", "").split()) for text in (*printed, unescape(result._repr_html_()))]
    assert [[word for word in words if word not in text] for text in shown] == [[], [], []]
    assert shown[0].startswith(report.summary)


def test_every_view_of_a_map_shows_the_same_words(cli, tmp_path):
    result = Project(lay_out(tmp_path, FILES | UNKNOWN), project_only=True).map()
    words = [f"at least {result.startup_tokens}", "most expensive read", "api/a.ts", RULE, "api/**"]
    shown = (cli("map", "-C", tmp_path, "--project-only").out, mapping.page(result), result._repr_html_())
    assert [[word for word in words if word not in text] for text in shown] == [[], [], []]


def test_only_the_rows_that_are_shown_are_built():
    built = []
    assert first_rows(range(1_003), 2, "group", built.append).more == "and 1,001 more groups"
    assert built == [0, 1]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["a/b.ts"], "a/b.ts"),
        (["a/b.ts", "a/c/d.ts"], "a/…/*.ts"),
        (["b.ts", "c.py"], "*.{py,ts}"),
        (["a/Makefile", "a/b.c"], "a/*"),
        (["a/b.c", "a/b.go", "a/b.py", "a/b.ts"], "a/*"),
    ],
)
def test_files_are_described_by_their_folder_and_extensions(files, expected):
    assert where([f"/repo/{file}" for file in files], PathNames("/repo", "/repo", "/home/dev")) == expected
