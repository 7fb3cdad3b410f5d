import pytest

import ctxsim
from ctxsim import Compact, CtxsimError, Project, Read, Touch
from ctxsim.fs.interface import Link
from ctxsim.paths import native
from tests.support.trees import commit, lay_out


def texts(project):
    return [item.text for item in project.start().context.instructions]


def test_every_export_is_there():
    assert all(getattr(ctxsim, name).__name__ == name for name in ctxsim.__all__)


def test_a_project_keeps_the_disk_as_it_saw_it_until_refresh(tmp_path):
    project = Project(lay_out(tmp_path, {"CLAUDE.md": "One."}))
    session = project.start()
    lay_out(tmp_path, {"CLAUDE.md": "Two."})
    assert session.apply("clear").context.text == "One."
    assert texts(project.refresh()) == ["Two."]
    assert session.apply("clear").context.text == "One."


def test_a_revision_is_read_without_a_checkout(tmp_path):
    commit(tmp_path, {"CLAUDE.md": Link("AGENTS.md"), "AGENTS.md": "Old. @a.md", "a.md": "A."})
    commit(tmp_path, {"AGENTS.md": "New."})
    project = Project(tmp_path)
    assert texts(project.at("HEAD~1")) == ["Old. @a.md", "A."]
    assert texts(project.at("HEAD~1").with_files({"a.md": None})) == ["Old. @a.md"]
    assert texts(project) == ["New."]
    with pytest.raises(CtxsimError, match="nope"):
        project.at("nope")


def test_project_only_leaves_out_all_that_a_clone_lacks(home):
    lay_out(home, {".claude/CLAUDE.md": "User.", "CLAUDE.md": "Above.", "secret.md": "Secret."})
    files = {"CLAUDE.md": "Shared.", ".gitignore": "*.local.md", ".claude/CLAUDE.md": Link("../../secret.md")}
    folder = commit(home / "proj", files | {"CLAUDE.local.md": "Mine."})
    assert texts(Project(folder)) == ["User.", "Above.", "Shared.", "Secret.", "Mine."]
    assert texts(Project(folder, project_only=True)) == ["Shared."]


def test_a_tie_across_the_fifth_place_is_uncertain_until_a_touch():
    files = {f"{name}/CLAUDE.md": name for name in "abc"} | {f"{name}/x.py": "x" for name in "abc"}
    start = Project.from_files(files, project_only=True).start()
    reads = [Read(f"{name}/x.py") for name in "abc"]
    assert {item.certain for item in start.apply(*reads, Compact()).context.instructions} == {False}
    settled = start.apply(Touch("c/CLAUDE.md"), *reads, Compact()).context.instructions
    assert [item.text for item in settled if item.certain] == ["c"]


def test_wrong_arguments_are_named():
    with pytest.raises(TypeError, match="`client`"):
        Project.from_files({}, cleint="2.1.240")
    with pytest.raises(TypeError, match="list"):
        Project.from_files({}, inject="claude-mem")
    with pytest.raises(TypeError, match="not an event"):
        Project.from_files({}).start().apply(Compact)


@pytest.mark.parametrize(
    ("typed", "inner", "outer"),
    [
        ("c:\\src\\shop", "/C:/src/shop", "C:\\src\\shop"),
        ("C:/src/shop", "/C:/src/shop", "C:\\src\\shop"),
        ("D:", "/D:", "D:\\"),
        ("src\\a.ts", "src/a.ts", "src\\a.ts"),
    ],
)
def test_windows_paths_have_one_spelling_inside(typed, inner, outer):
    assert native.inner(typed, windows=True) == inner
    assert native.outer(inner, windows=True) == outer
