"""Show what a change, or another client, does to context. Nothing is checked out.

examples:
  ctxsim diff                             HEAD against the working tree
  ctxsim diff v1.0 main                   two revisions
  ctxsim diff main...HEAD                 what a branch has changed since it left main
  ctxsim diff --clients 2.1.240 2.1.358   the same files on two clients
  ctxsim diff main --max-growth 500 --format markdown
"""

import argparse

from ctxsim.api.project import Project
from ctxsim.cli import common, diff_markdown, diff_view, output, progress
from ctxsim.cli.diff_words import Words
from ctxsim.errors import CtxsimError
from ctxsim.git import command as git


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("revisions", metavar="REV", nargs="*", help="before (default: HEAD), and after (default: the working tree)")
    add("--clients", metavar=("A", "B"), nargs=2, help="compare two versions of Claude Code")
    add("--max-growth", metavar="N", type=int, help="exit with 1 if the start, or it and one read, grows by more")
    add("--format", choices=("terminal", "markdown", "json"), help="markdown is fit for a pull-request comment")
    add("--all", action="store_true", help="list every file that gains or loses a rule, and every paragraph")


def run(options: argparse.Namespace) -> int:
    if options.json and options.format not in (None, "json"):
        raise CtxsimError(f"--json and --format {options.format} cannot both be given.")
    if (options.max_growth or 0) < 0:
        raise CtxsimError(f"--max-growth takes 0 or more tokens, not {options.max_growth}.")
    before, after = _sides(common.project(options), options)
    with progress.bar("Comparing") as report:
        found = before.diff(after, progress=report)
    limit = options.max_growth
    is_over = limit is not None and found.growth > limit
    if options.json or options.format == "json":
        from ctxsim.formats.diff import Diff

        output.write_json(Diff.of(found).model_dump(by_alias=True))
        if is_over:
            output.complain(Words(found, str).growth(limit))
    elif options.format == "markdown":
        output.write_text(diff_markdown.comment(found, limit))
    else:
        output.write(diff_view.lines(found, limit, everything=options.all))
    return int(is_over)


def _sides(project: Project, options: argparse.Namespace) -> tuple[Project, Project]:
    revisions = _ends(project, options.revisions)
    if len(revisions) > 2:
        raise CtxsimError("At most two revisions can be compared.")
    if options.clients:
        if options.client or len(revisions) > 1:
            raise CtxsimError(
                "--clients compares one tree on two clients, so it takes one revision at most and no --client."
            )
        tree = _at(project, revisions[0]) if revisions else project
        return tree.with_options(client=options.clients[0]), tree.with_options(client=options.clients[1])
    first, *second = revisions or ["HEAD"]
    return _at(project, first), _at(project, second[0]) if second else project


def _ends(project: Project, words: list[str]) -> list[str]:
    """As in `git diff`, `A..B` is `A B`, and `A...B` starts where B left A."""
    if len(words) != 1 or ".." not in words[0]:
        return words
    first, dots, second = words[0].partition("..." if "..." in words[0] else "..")
    first, second = first or "HEAD", second or "HEAD"
    if dots == "...":
        try:
            first = git.run(project.root, "merge-base", "--end-of-options", first, second).decode()[:12]
        except git.GitError:
            _at(project, first), _at(project, second)  # These name a revision that is missing.
            raise CtxsimError(
                f"{first} and {second} share no commit here; a shallow clone needs more history."
            ) from None
    return [first, second]


def _at(project: Project, revision: str) -> Project:
    if not project._inputs.fs.entry(f"{project.root}/.git"):
        raise CtxsimError(f"{project.folder} is not in a git repository, so only --clients can be compared there.")
    top = project.with_options(cwd=project.root).at(revision)
    if not top._inputs.fs.is_folder(project.folder):
        raise CtxsimError(f"The launch folder {project.folder} does not exist in {revision}.")
    return top.with_options(cwd=project.folder)
