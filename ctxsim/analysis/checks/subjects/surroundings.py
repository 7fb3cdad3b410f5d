"""What loads, or does not, because of where the checkout lies: in a worktree, below home, or beside other folders."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.engine.items import LISTING_KINDS, Item

_KINDS = ("instructions", *LISTING_KINDS)


class LeftInMainCheckout(NamedTuple):
    main: str
    files: tuple[str, ...]
    """From the top of the checkout."""
    tokens: int


class HomeAsProject(NamedTuple):
    folder: str
    config_dir: str
    files: int
    pattern: str
    saved_tokens: int


class SkillsOfOtherFolder(NamedTuple):
    written: str
    items: tuple[Item, ...]
    """What `--add-dir` would list."""


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    yield from _left_in_main_checkout(checked)
    yield from _home_as_project(checked)
    yield from _skills_of_other_folders(checked)


def _items(checked: CheckedLaunch) -> dict[str, Item]:
    return {item.path: item for item in checked.conversation.latest.context if item.path and item.kind in _KINDS}


def _with_argument(checked: CheckedLaunch, flag: str, value: str) -> CheckedLaunch:
    arguments = checked.launch.arguments
    given = {**arguments.given, flag: [*arguments.all(flag), value]}
    return checked.relaunched(replace(checked.launch, arguments=arguments._replace(given=given)))


def _left_in_main_checkout(checked: CheckedLaunch) -> Iterator[Mistake]:
    root, main, fs = checked.root, checked.setup.project_root, checked.fs
    folder = paths.join(main, paths.relative(checked.setup.cwd, root))
    if main == root or not fs.is_folder(folder):
        return
    here, there = _items(checked), _items(checked.relaunched(replace(checked.launch, folder=folder)))
    twins = {path: paths.join(root, paths.relative(path, main)) for path in there if paths.is_within(path, main)}
    lost = [path for path, twin in twins.items() if path not in here and not fs.lstat(twin) and fs.ignores(path, main)]
    names, tokens = tuple(paths.relative(path, main) for path in lost), sum(there[path].tokens for path in lost)
    for path in lost:
        evidence = LeftInMainCheckout(main, names, tokens)
        yield Mistake("missing-in-worktree", path, 1, evidence, there[path].tokens, cause=main, explains=(twins[path],))


def _home_as_project(checked: CheckedLaunch) -> Iterator[Mistake]:
    """`CLAUDE_CONFIG_DIR` has moved the user's files, and ~/.claude is found as that of a folder above the project."""
    home, config_dir = checked.launch.home, checked.setup.config_dir
    folder, of_project = paths.child(home, ".claude"), (item for item in checked.start if item.scope == "project")
    items = [item for item in of_project if item.path and paths.is_within(item.path, folder) and not item.imported_by]
    if not items or checked.real(folder) == checked.real(config_dir) or paths.is_within(home, checked.root):
        return
    pattern = f"{checked.launch.syntax.normalized(checked.launch.syntax.spelled(folder))}/**"
    after = _with_argument(checked, "--settings", json.dumps({"claudeMdExcludes": [pattern]}))
    saved = sum(item.tokens for item in checked.start) - sum(item.tokens for item in after.start)
    evidence = HomeAsProject(folder, config_dir, len(items), pattern, saved)
    yield from (Mistake("home-as-project", item.path or "", 1, evidence, item.tokens, cause=home) for item in items)


def _skills_of_other_folders(checked: CheckedLaunch) -> Iterator[Mistake]:
    for setting in checked.setup.settings.strings("permissions", "additionalDirectories"):
        folder = checked.setup.locate(setting.value)
        if not (paths.is_absolute(setting.layer.path) and checked.fs.is_folder(paths.child(folder, ".claude"))):
            continue
        here, added = (
            _items(checked),
            _items(_with_argument(checked, "--add-dir", checked.launch.syntax.spelled(folder))),
        )
        new = {path: item for path, item in added.items() if path not in here and item.kind in LISTING_KINDS}
        if new:
            yield Mistake(
                "additional-directory",
                checked.real(setting.layer.path),
                setting.place.line or 1,
                SkillsOfOtherFolder(setting.value, tuple(new.values())),
                sum(item.tokens for item in new.values()),
                subject=setting.value,
                explains=tuple(new),
            )
