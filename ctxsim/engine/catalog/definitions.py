"""The Markdown files that define skills, commands, agents and output styles, and where they lie."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ctxsim import paths
from ctxsim.engine.catalog import policy
from ctxsim.engine.decisions import Decision, Place, Reason, Switch
from ctxsim.engine.details import Because, Cause
from ctxsim.engine.items import Scope
from ctxsim.engine.world import World
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem
from ctxsim.text.javascript import trim
from ctxsim.text.yaml import frontmatter
from ctxsim.text.yaml.frontmatter import Frontmatter

_LISTED_NAME = r"[^\s,(]+(?:\([^)]*\))?"


@dataclass(eq=False, repr=False)
class Definition:
    """One such file, split into its frontmatter and its body."""

    path: str
    frontmatter: Frontmatter
    body: str

    @property
    def values(self) -> Mapping[str, object]:
        return self.frontmatter.values

    def place(self, key: str) -> Place:
        return Place(self.path, self.frontmatter.lines.get(key))

    def text(self, key: str) -> str:
        """A scalar as text. Anything else is empty."""
        value = self.values.get(key)
        return "" if value is None or isinstance(value, list | dict) else trim(as_string(value))

    def flag(self, key: str) -> bool:
        return self.text(key).lower() in ("true", "yes", "on", "1")

    def names(self, key: str) -> list[str]:
        """A list of names, or one string of them."""
        value = self.values.get(key)
        strings = (one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str))
        return [name for string in strings for name in re.findall(_LISTED_NAME, string)]


class Root(NamedTuple):
    scope: Scope
    folder: str
    added: bool = False
    """It belongs to an `--add-dir`."""


def as_string(value: object) -> str:
    """A YAML value as JavaScript turns it into a string."""
    if isinstance(value, list):
        return ",".join(map(as_string, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def read(world: World, path: str, decisions: list[Decision]) -> Definition | None:
    entry = world.fs.stat(path)
    if entry and entry.size > world.client.instruction_bytes:
        decisions.append(Decision(path, Reason.TOO_LARGE))
    elif (raw := world.fs.text(path)) is None:
        decisions.append(Decision(path, Reason.UNREADABLE if world.fs.is_file(path) else Reason.NOT_A_FILE))
    else:
        try:
            return Definition(path, frontmatter.parse(raw, world.client.yaml), frontmatter.split(raw)[1])
        except CtxsimError as error:
            decisions.append(past_limit(path, error))
    return None


def malformed(path: str, problem: str, *chain: Place) -> Decision:
    return Decision(path, Reason.MALFORMED, Because(Cause.BAD_CONTENT, problem), chain)


def past_limit(path: str, error: CtxsimError) -> Decision:
    sentence = str(error).removesuffix(".")
    return Decision(path, Reason.MALFORMED, Because(Cause.PAST_OWN_LIMIT, sentence[0].lower() + sentence[1:]))


def roots(world: World, kind: str, decisions: list[Decision], *, bare_spares_added: bool = False) -> Iterator[Root]:
    """The folders named `kind` that exist and count: managed, user, then the project's, nearest first."""
    setup = world.setup
    for scope, dot_claude, added in _dot_claude_folders(world, kind):
        folder = paths.child(dot_claude, kind)
        if not world.fs.is_folder(folder):
            continue
        bare: Switch | None = None if added and bare_spares_added else setup.early_bare
        if off := setup.scope_off(scope) or setup.safe_mode or bare or policy.folder_off(setup, kind, scope):
            decisions.append(off.skips(folder))
        else:
            yield Root(scope, folder, added)


def markdown_files(fs: FileSystem, folder: str, seen: set[str] | None = None) -> Iterator[str]:
    """At any depth, through links, each real folder once."""
    seen = set() if seen is None else seen
    pending = [folder]
    while pending:
        path = pending.pop()
        if not fs.is_folder(path):
            if path.endswith(".md") and fs.is_file(path):
                yield path
        elif (real := fs.destination(path)) not in seen:
            seen.add(real)
            pending += (paths.child(path, name) for name in reversed(fs.names(path)))


def _dot_claude_folders(world: World, kind: str) -> Iterator[Root]:
    setup = world.setup
    yield Root("managed", paths.child(setup.launch.managed_dir, ".claude"))
    yield Root("user", setup.config_dir)
    for folder in reversed([paths.ROOT, *paths.lineage(setup.cwd)]):
        if folder == setup.launch.home:
            break
        yield Root("project", paths.child(folder, ".claude"))
        if setup.repository and folder == setup.root:
            break
    if _borrows_from_main_checkout(world, kind):
        yield Root("project", paths.child(setup.project_root, ".claude"))
    if kind != "output-styles":  # style-not-from-added-folder
        yield from (Root("project", paths.child(folder, ".claude"), added=True) for folder in setup.added_folders)


def _borrows_from_main_checkout(world: World, kind: str) -> bool:
    """A worktree does so for each folder that its top lacks (worktree-borrows-definitions)."""
    setup = world.setup
    if setup.root == setup.project_root or (kind == "skills" and not world.client.worktree_borrows_skills):
        return False
    return not world.fs.is_folder(paths.join(setup.root, ".claude", kind))
