"""The recorded cases hold every oddity that Claude Code is known to have."""

import pytest

from ctxsim.api.checking import check, repair
from tests.support import recordings

REPORTS = {
    "14757-links-checked-out-as-text": ("2.1.358", "link-as-text"),
    "299-full-before-first-prompt": ("2.1.358", "large-agent-listing"),
    "30230-config-dir-both-load": ("2.1.240", "home-as-project"),
    "325900-worktree-lacks-ignored-files": ("2.1.358", "missing-in-worktree"),
    "65120-tool-hook-plain-output": ("2.1.358", "hook-output-ignored"),
    "17204-globs-key": ("2.1.358", "unknown-rule-key"),
    "39811-memory-past-200-lines": ("2.1.358", "memory-cut"),
    "55750-start-hook-preview": ("2.1.358", "hook-over-cap"),
    "6235-agents-md-only": ("2.1.240", "agents-md-not-loaded"),
    "64606-skill-descriptions-dropped": ("2.1.358", "skill-squeezed-out"),
    "66027-import-in-scoped-rule": ("2.1.358", "import-loads-early"),
    "78697-ancestor-import": ("2.1.358", "import-outside"),
    "85489-automatic-compaction": ("2.1.358", "large-read", "long-file"),
    "86060-import-then-punctuation": ("2.1.240", "import-punctuation"),
    "88813-import-wrong-base": ("2.1.358", "import-wrong-base"),
    "90523-rules-linked-from-outside": ("2.1.358", "rule-link-skipped"),
}


@pytest.mark.parametrize("name", recordings.names("reports"))
def test_a_report_that_comes_of_a_mistake_is_found_and_no_other(name):
    client, *codes = REPORTS.get(name.removeprefix("reports/"), ("2.1.358",))
    found = recordings.project_of(recordings.load(name), client=client).check()
    assert sorted({one.code for one in found}) == codes


@pytest.mark.parametrize("name", [name for name in recordings.names("text") if "/token-" in name])
def test_fixing_comes_to_an_end_and_loses_no_file(name):
    project = recordings.project_of(recordings.load(name), client="2.1.240")
    repaired = repair(project._inputs)
    after = project.with_files({rewrite.path: rewrite.new for rewrite in repaired.rewrites})
    assert [one for one in check(after._inputs) if one.fix] == []
    assert set(after.start().context.paths) >= set(project.start().context.paths)
