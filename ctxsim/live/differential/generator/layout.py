"""Git, the launch folder, and the folders and source files of a project."""

from ctxsim import paths
from ctxsim.live.case import HOME, PROJECT
from ctxsim.live.differential.generator.builder import CaseBuilder

_FOLDERS = ("src", "api", "web", "lib", "docs", "tests", "pkg", "app")
_ODD_FOLDERS = ("[id]", "(auth)", "my dir", "API", "node_modules", ".github", "données", "v1.2", "dist")
_FILES = ("x.ts", "y.ts", "view.tsx", "main.py", "x.test.ts", "README.md", "notes.txt", "data.json", "Makefile")
_ODD_FILES = ("X.TS", ".env", "a b.ts", "规范.md", "[slug].tsx", "x.d.ts", "model.bin", "t.parquet", "c#.cs")
_OUTSIDE = (f"{HOME}/other", f"{HOME}/proj-docs", "/srv/shared")


def add(builder: CaseBuilder) -> None:
    if builder.chance(0.08):
        builder.config = builder.env["CLAUDE_CONFIG_DIR"] = builder.pick((f"{HOME}/config", "/srv/config"))
    checkout = _checkout(builder)
    tree = [checkout]
    for _ in builder.times(2, 6):
        name = builder.pick(_ODD_FOLDERS if builder.chance(0.15) else _FOLDERS)
        tree.append(paths.child(builder.pick([checkout, *tree]), name))
    tree = list(dict.fromkeys(tree))
    builder.cwd = builder.launch = builder.weighted({checkout: 70, tree[1]: 20, builder.pick(tree[1:]): 8, HOME: 2})
    if builder.cwd != checkout:
        tree += [paths.child(builder.cwd, name) for name in builder.some(_FOLDERS, 1, 2)]
    if builder.cwd == HOME or not any(path.endswith("/.git") or "/.git/" in path for path in builder.files):
        builder.project_root = builder.cwd
    _inner_repositories(builder, checkout, tree)
    builder.folders = [folder for folder in tree if folder != builder.cwd and paths.is_within(folder, builder.cwd)]
    builder.elsewhere = [folder for folder in tree if not paths.is_within(folder, builder.cwd)]
    if builder.has("added folders"):
        builder.added = builder.some([*_OUTSIDE, *builder.elsewhere[:2], builder.folders[0]], 1, 2)
        builder.elsewhere += [name for folder in builder.added for name in (folder, f"{folder}/sub")]
    for folder in (builder.cwd, *builder.folders, *builder.elsewhere):
        for _ in builder.times(1, 2):
            path = paths.child(folder, builder.pick(_ODD_FILES if builder.chance(0.12) else _FILES))
            if builder.put(path, source_text(builder)):
                builder.sources.append(path)
    if builder.chance(0.15):
        builder.put(f"{checkout}/.gitignore", f"CLAUDE.local.md\n{paths.name(builder.pick(tree[1:]))}/\n")
    if builder.has("links", 0.2) and builder.link(f"{HOME}/shortcut", builder.cwd):
        builder.launch = f"{HOME}/shortcut"


def source_text(builder: CaseBuilder) -> str:
    lines = [f"code {builder.mark('CODE')}\n" for _ in builder.times(1, 3)]
    if builder.chance(0.15):
        lines[1:1] = [f"line {number}\n" for number in builder.times(8, 24)]
    return "" if builder.chance(0.02) else "".join(lines)


def _checkout(builder: CaseBuilder) -> str:
    """Lay out git's own files, and return the top of the tree that is worked in."""
    kind = builder.weighted({"none": 28, "plain": 52, "home": 3, "nested": 8, "beside": 5, "moved": 2, "outside": 2})
    if kind == "none":
        return PROJECT
    builder.project_root = {"home": HOME, "outside": "/srv/app"}.get(kind, PROJECT)
    _git_folder(builder, f"{builder.project_root}/.git")
    if kind in ("plain", "home", "outside"):
        return PROJECT if kind == "home" else builder.project_root
    nested = builder.pick((".claude/worktrees/wt", ".claude/worktrees/wt", ".trees/wt"))
    worktree = f"{HOME}/wt" if kind == "beside" else f"{PROJECT}/{nested}"
    _worktree(builder, worktree, back_link=kind != "moved")
    if kind == "moved":
        builder.project_root = worktree
    return worktree


def _inner_repositories(builder: CaseBuilder, checkout: str, tree: list[str]) -> None:
    if checkout != PROJECT or f"{PROJECT}/.git/HEAD" not in builder.files:
        return
    if builder.chance(0.08):
        worktree = f"{PROJECT}/.claude/worktrees/wt"
        _worktree(builder, worktree, back_link=True)
        tree += [worktree, f"{worktree}/src"]
    elif builder.chance(0.1):
        submodule, own = tree[1], f"{PROJECT}/.git/modules/sub"
        _git_folder(builder, own)
        builder.put(f"{submodule}/.git", f"gitdir: {paths.relative(own, submodule)}\n")
        if paths.is_within(builder.cwd, submodule):
            builder.project_root = submodule


def _git_folder(builder: CaseBuilder, folder: str) -> None:
    builder.put(f"{folder}/HEAD", "ref: refs/heads/main\n")
    for name in ("objects", "refs"):
        builder.put(f"{folder}/{name}", {"dir": True})


def _worktree(builder: CaseBuilder, worktree: str, *, back_link: bool) -> None:
    own = f"{PROJECT}/.git/worktrees/wt"
    builder.put(f"{worktree}/.git", f"gitdir: {own}\n")
    builder.put(f"{own}/HEAD", "ref: refs/heads/wt\n")
    builder.put(f"{own}/commondir", "../..\n")
    if back_link:
        builder.put(f"{own}/gitdir", f"{worktree}/.git\n")
