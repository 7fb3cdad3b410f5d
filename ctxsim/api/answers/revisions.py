"""The two projects that `ctxsim diff` compares, from git revisions or from two versions of Claude Code."""

from collections.abc import Sequence

from ctxsim import paths
from ctxsim.api.project import Project
from ctxsim.errors import CtxsimError
from ctxsim.git import command as git
from ctxsim.git import objects


def two_revisions(project: Project, words: Sequence[str]) -> tuple[Project, Project]:
    """Return the project before and after. The defaults are HEAD and the working tree."""
    first, *second = _revisions(project, words) or ["HEAD"]
    return _at(project, first), _at(project, second[0]) if second else project


def two_clients(project: Project, words: Sequence[str], clients: Sequence[str]) -> tuple[Project, Project]:
    """Return the same files on two versions of Claude Code. They are the working tree, unless a revision is given."""
    revisions = _revisions(project, words)
    if len(revisions) > 1:
        raise CtxsimError("--clients compares the same files on two versions, so it takes one revision at most.")
    files = _at(project, revisions[0]) if revisions else project
    return files.with_options(client=clients[0]), files.with_options(client=clients[1])


def _revisions(project: Project, words: Sequence[str]) -> Sequence[str]:
    """Expand a range as `git diff` does: `A..B` is `A B`, and `A...B` starts where B branched from A."""
    if len(words) > 2:
        raise CtxsimError("At most two revisions can be compared.")
    if len(words) != 1 or ".." not in words[0]:
        return words
    first, dots, second = words[0].partition("..." if "..." in words[0] else "..")
    first, second = first or "HEAD", second or "HEAD"
    return [_merge_base(project, first, second) if dots == "..." else first, second]


def _merge_base(project: Project, first: str, second: str) -> str:
    try:
        return git.run(project.root, "merge-base", "--end-of-options", first, second).decode()[:12]
    except git.GitError:
        for revision in (first, second):
            _at(project, revision)  # This raises a better error if the revision is missing.
        cure = f" in this shallow clone, so {objects.MORE_HISTORY}" if objects.is_shallow(project.root) else ""
        raise CtxsimError(f"{first} and {second} share no commit{cure}.") from None


def _at(project: Project, revision: str) -> Project:
    if not project._inputs.fs.entry(paths.child(project.root, ".git")):
        raise CtxsimError(f"{project.folder} is not in a git repository, so only --clients can be compared there.")
    top = project.with_options(cwd=project.root).at(revision)
    if not top._inputs.fs.is_folder(project.folder):
        raise CtxsimError(f"The launch folder {project.folder} does not exist in {revision}.")
    return top.with_options(cwd=project.folder)
