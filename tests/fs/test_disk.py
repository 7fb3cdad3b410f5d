"""What the file systems say about a real repository, and how often they ask git."""

import os
from pathlib import Path

import pytest

from ctxsim import Project
from ctxsim.api.launch.head_start import git_at_work
from ctxsim.fs.confined import Confined
from ctxsim.fs.disk import Disk
from ctxsim.fs.interface import FileSystem, Link
from ctxsim.git import command
from tests.support.trees import commit, git, lay_out


@pytest.fixture
def root(tmp_path):
    tracked = {"CLAUDE.md": "Top.", "src/a.py": "", "src/gone.py": "", "src/kept.log": "", "src/to": Link("a.py")}
    project = commit(tmp_path / "project", tracked)
    git(project, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    lay_out(project, {".gitignore": "*.log\nout/\n", "src/new.py": "", "src/x.log": "", "src/out/b.py": ""})
    lay_out(project, {"module/inner.py": "", "fresh/c.py": ""})
    commit(project / "inner", {"d.py": ""})
    (project / "src/gone.py").unlink()
    return str(project)


@pytest.fixture
def git_commands(monkeypatch):
    started, start = [], command._start
    monkeypatch.setattr(
        command, "_start", lambda root, words, *pipes: started.append(words[0]) or start(root, words, *pipes)
    )
    return started


def test_the_listing_has_tracked_and_new_files_only(root):
    names = [".gitignore", "CLAUDE.md", "fresh/c.py", "src/a.py", "src/kept.log", "src/new.py", "src/to"]
    assert Disk().files(root) == [f"{root}/{name}" for name in names]


def test_a_listing_that_is_started_early_is_used(root, git_commands):
    fs = Confined(Disk(), root)
    fs.start_listing(root)
    fs.start_listing(root)
    assert git_commands == ["ls-files"]
    files = fs.files(root)
    assert git_commands == ["ls-files"]
    assert files == Disk().files(root)


def test_the_first_disk_takes_over_the_head_start_of_git(root, git_commands, monkeypatch):
    monkeypatch.chdir(f"{root}/src")
    with git_at_work(lists_files=True):
        assert git_commands == ["ls-files"]
        assert f"{root}/src/new.py" in Disk().files(root)
        assert git_commands == ["ls-files"]
        os.remove("new.py")
        assert f"{root}/src/new.py" not in Disk().files(root)


def test_a_head_start_that_nobody_used_is_not_kept(root, git_commands, monkeypatch):
    monkeypatch.chdir(root)
    with git_at_work(lists_files=True):
        pass
    Disk().files(root)
    assert git_commands == ["ls-files", "ls-files"]


def test_a_large_folder_is_asked_about_in_a_few_round_trips(root, monkeypatch):
    kept = [f"{number:03}{'é' * 40}.md" for number in range(200)]
    lay_out(Path(root), {f"many/{name}{ending}": "" for name in kept for ending in ("", ".log")})
    requests, ask = [], command.Batch.ask
    monkeypatch.setattr(command.Batch, "ask", lambda batch, *given: requests.append(given[0]) or ask(batch, *given))
    assert Confined(Disk(), root).names(f"{root}/many") == kept
    assert len(requests) < 20
    assert max(map(len, requests)) <= 4096


def test_a_sparse_checkout_leaves_its_absent_files_out(root):
    git(root, "update-index", "--skip-worktree", "src/a.py")
    os.remove(f"{root}/src/a.py")
    assert f"{root}/src/a.py" not in Disk().files(root)


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_listing_does_not_change_what_is_ignored(root, is_listed):
    disk = Disk()
    if is_listed:
        disk.files(root)
    names = ["src", "src/a.py", "src/kept.log", "src/x.log", "src/out", "src/out/b.py", "fresh", "missing.log"]
    ignored = [name for name in names if disk.ignores(f"{root}/{name}", root)]
    assert ignored == ["src/x.log", "src/out", "src/out/b.py", "missing.log"]


@pytest.mark.parametrize("is_listed", [False, True])
def test_only_a_tracked_file_inside_keeps_a_folder_from_being_ignored(tmp_path, is_listed):
    project = commit(tmp_path / "project", {"out.txt": "", "out/kept": "", "dist.txt": "", "dist2/kept": ""})
    root, disk = str(lay_out(project, {".gitignore": "out\ndist\n", "dist/new": ""})), Disk()
    if is_listed:
        disk.files(root)
    assert [name for name in ("out", "dist", "dist2") if disk.ignores(f"{root}/{name}", root)] == ["dist"]


def test_a_file_with_a_merge_conflict_is_listed_once(tmp_path):
    project = commit(tmp_path / "project", {"a.py": "first", "b.py": ""})
    versions = [git(project, "rev-parse", "HEAD^{tree}").strip()]
    for text in ("ours", "theirs"):
        git(lay_out(project, {"a.py": text}), "add", "a.py")
        versions.append(git(project, "write-tree").strip())
    git(project, "read-tree", "--empty")
    git(project, "read-tree", "-i", "-m", *versions)
    assert git(project, "ls-files").split() == ["a.py", "a.py", "a.py", "b.py"]
    assert Disk().files(str(project)) == [f"{project}/a.py", f"{project}/b.py"]


def test_kinds_agree_with_entries(root):
    os.mkfifo(f"{root}/src/pipe")
    listed = Confined(Disk(), root)
    listed.files(root)
    overlays = [Disk().overlaid(changes) for changes in ({f"{root}/x": b""}, {f"{root}/src/a.py": None})]
    for fs in (Disk(), Confined(Disk(), root), listed, *overlays):
        assert fs.kinds(f"{root}/src") == FileSystem.kinds(fs, f"{root}/src")
    assert set(Disk().kinds(f"{root}/src").values()) == {"file", "folder", "link", "other"}


def test_a_folder_that_git_refuses_is_read_without_git(tmp_path):
    root = str(lay_out(tmp_path, {".git/HEAD": "", ".gitignore": "*.log\n", "a.py": "", "x.log": ""}))
    assert Disk().files(root) == [f"{root}/.gitignore", f"{root}/a.py"]
    assert Disk().ignores(f"{root}/x.log", root)


def test_an_error_in_a_real_repository_is_not_hidden(root):
    with open(f"{root}/.git/index", "wb") as index:
        index.write(b"broken" * 20)
    with pytest.raises(command.GitError, match="ls-files failed"):
        Disk().files(root)


def test_a_start_needs_at_most_one_git_process(root, git_commands):
    Project(root).start()
    assert git_commands == []
    Project(root, project_only=True).start()
    assert git_commands == ["check-ignore"]


def test_a_map_does_not_ask_git_about_each_file(tmp_path, monkeypatch):
    root = commit(tmp_path / "project", {"CLAUDE.md": "Top.", **{f"d{n % 10}/{n}.py": "" for n in range(100)}})
    asked, ask = [], command.Batch.ask
    monkeypatch.setattr(
        command.Batch, "ask", lambda self, request, *rest: asked.append(request) or ask(self, request, *rest)
    )
    assert Project(root, project_only=True).map().file_count == 101
    assert asked == [b"./CLAUDE.md\0"]
