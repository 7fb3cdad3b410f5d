"""Git, the launch folder, and the folders and source files of a project."""

from ctxsim import paths
from ctxsim.live.case import HOME, PROJECT
from ctxsim.live.differential.generator.draft import Draft

_FOLDERS = ("src", "api", "web", "lib", "docs", "tests", "pkg", "app")
_ODD_FOLDERS = ("[id]", "(auth)", "my dir", "API", "node_modules", ".github", "données", "v1.2", "dist")
_FILES = ("x.ts", "y.ts", "view.tsx", "main.py", "x.test.ts", "README.md", "notes.txt", "data.json", "Makefile")
_ODD_FILES = ("X.TS", ".env", "a b.ts", "规范.md", "[slug].tsx", "x.d.ts", "model.bin", "t.parquet", "c#.cs")
_OUTSIDE = (f"{HOME}/other", f"{HOME}/proj-docs", "/srv/shared")


def add(draft: Draft) -> None:
    if draft.chance(0.08):
        draft.config = draft.env["CLAUDE_CONFIG_DIR"] = draft.pick((f"{HOME}/config", "/srv/config"))
    checkout = _checkout(draft)
    tree = [checkout]
    for _ in draft.times(2, 6):
        name = draft.pick(_ODD_FOLDERS if draft.chance(0.15) else _FOLDERS)
        tree.append(paths.child(draft.pick([checkout, *tree]), name))
    tree = list(dict.fromkeys(tree))
    draft.cwd = draft.launch = draft.weighted({checkout: 70, tree[1]: 20, draft.pick(tree[1:]): 8, HOME: 2})
    if draft.cwd != checkout:
        tree += [paths.child(draft.cwd, name) for name in draft.some(_FOLDERS, 1, 2)]
    if draft.cwd == HOME or not any(path.endswith("/.git") or "/.git/" in path for path in draft.files):
        draft.project_root = draft.cwd
    _inner_repositories(draft, checkout, tree)
    draft.folders = [folder for folder in tree if folder != draft.cwd and paths.is_within(folder, draft.cwd)]
    draft.elsewhere = [folder for folder in tree if not paths.is_within(folder, draft.cwd)]
    if draft.has("added folders"):
        draft.added = draft.some([*_OUTSIDE, *draft.elsewhere[:2], draft.folders[0]], 1, 2)
        draft.elsewhere += [name for folder in draft.added for name in (folder, f"{folder}/sub")]
    for folder in (draft.cwd, *draft.folders, *draft.elsewhere):
        for _ in draft.times(1, 2):
            path = paths.child(folder, draft.pick(_ODD_FILES if draft.chance(0.12) else _FILES))
            if draft.put(path, source_text(draft)):
                draft.sources.append(path)
    if draft.chance(0.15):
        draft.put(f"{checkout}/.gitignore", f"CLAUDE.local.md\n{paths.name(draft.pick(tree[1:]))}/\n")
    if draft.has("links", 0.2) and draft.link(f"{HOME}/shortcut", draft.cwd):
        draft.launch = f"{HOME}/shortcut"


def source_text(draft: Draft) -> str:
    lines = [f"code {draft.mark('CODE')}\n" for _ in draft.times(1, 3)]
    if draft.chance(0.15):
        lines[1:1] = [f"line {number}\n" for number in draft.times(8, 24)]
    return "" if draft.chance(0.02) else "".join(lines)


def _checkout(draft: Draft) -> str:
    """Lay out git's own files, and return the top of the tree that is worked in."""
    kind = draft.weighted({"none": 28, "plain": 52, "home": 3, "nested": 8, "beside": 5, "moved": 2, "outside": 2})
    if kind == "none":
        return PROJECT
    draft.project_root = {"home": HOME, "outside": "/srv/app"}.get(kind, PROJECT)
    _git_folder(draft, f"{draft.project_root}/.git")
    if kind in ("plain", "home", "outside"):
        return PROJECT if kind == "home" else draft.project_root
    nested = draft.pick((".claude/worktrees/wt", ".claude/worktrees/wt", ".trees/wt"))
    worktree = f"{HOME}/wt" if kind == "beside" else f"{PROJECT}/{nested}"
    _worktree(draft, worktree, back_link=kind != "moved")
    if kind == "moved":
        draft.project_root = worktree
    return worktree


def _inner_repositories(draft: Draft, checkout: str, tree: list[str]) -> None:
    if checkout != PROJECT or f"{PROJECT}/.git/HEAD" not in draft.files:
        return
    if draft.chance(0.08):
        worktree = f"{PROJECT}/.claude/worktrees/wt"
        _worktree(draft, worktree, back_link=True)
        tree += [worktree, f"{worktree}/src"]
    elif draft.chance(0.1):
        submodule, own = tree[1], f"{PROJECT}/.git/modules/sub"
        _git_folder(draft, own)
        draft.put(f"{submodule}/.git", f"gitdir: {paths.relative(own, submodule)}\n")
        if paths.is_within(draft.cwd, submodule):
            draft.project_root = submodule


def _git_folder(draft: Draft, folder: str) -> None:
    draft.put(f"{folder}/HEAD", "ref: refs/heads/main\n")
    for name in ("objects", "refs"):
        draft.put(f"{folder}/{name}", {"dir": True})


def _worktree(draft: Draft, worktree: str, *, back_link: bool) -> None:
    own = f"{PROJECT}/.git/worktrees/wt"
    draft.put(f"{worktree}/.git", f"gitdir: {own}\n")
    draft.put(f"{own}/HEAD", "ref: refs/heads/wt\n")
    draft.put(f"{own}/commondir", "../..\n")
    if back_link:
        draft.put(f"{own}/gitdir", f"{worktree}/.git\n")
