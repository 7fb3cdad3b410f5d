"""`Project.fixes` computes the fixes, and only `apply` writes."""

import pytest

from ctxsim import CtxsimError, Project
from tests.support.trees import commit, fingerprint

FILES = {"CLAUDE.md": "@A.md\n@gone.md\n", "a.md": "A"}


def test_nothing_is_written_until_apply(tmp_path):
    before = fingerprint(commit(tmp_path, FILES))
    fixes = Project(tmp_path).fixes()
    assert ([finding.line for finding in fixes.fixed], [finding.line for finding in fixes.left]) == ([1], [2])
    assert "-@A.md\n+@a.md\n" in fixes.patch
    assert fingerprint(tmp_path) == before

    fixes.apply()
    assert (tmp_path / "CLAUDE.md").read_text() == "@a.md\n@gone.md\n"
    assert Project(tmp_path).check() == fixes.left
    assert Project(tmp_path).fixes().patch == ""


@pytest.mark.parametrize(
    "project_of",
    [
        lambda folder: Project.from_files(FILES),
        lambda folder: Project(folder).at("HEAD"),
        lambda folder: Project(folder).with_files({"a.md": "Edited"}),
    ],
    ids=["in memory", "at a revision", "edited"],
)
def test_fixes_for_other_files_than_those_on_the_disk_are_not_applied(tmp_path, project_of):
    before = fingerprint(commit(tmp_path, FILES))
    fixes = project_of(tmp_path).fixes()
    assert "+@a.md\n" in fixes.patch
    with pytest.raises(CtxsimError, match="cannot be applied"):
        fixes.apply()
    assert fingerprint(tmp_path) == before
