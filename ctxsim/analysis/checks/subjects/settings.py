"""Settings that Claude Code ignores, and excludes that exclude nothing."""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.mistake import Attempt, Mistake, TextEdit
from ctxsim.engine.config.excludes import Excludes
from ctxsim.engine.config.settings import Layer, Setting, Settings, read_layer
from ctxsim.engine.decisions import Decision, Reason, name_in
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES

_OPENS_ABSOLUTE = ("/", "\\", "**", "{", "(", "@(", "!")


class InvalidSettings(NamedTuple):
    decision: Decision
    key: str | None
    """None if the whole file is ignored."""
    is_json_object: bool


class IdleExclude(NamedTuple):
    """A pattern of `claudeMdExcludes` excludes no file."""

    pattern: str
    flaw: Literal["tilde", "relative", "folder"] | None = None
    better: str = ""
    files: int | None = None
    """How many files `better` would exclude, of those that load. None if it matches no file at all."""
    tokens: int | None = None


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    decisions = (*_in_packages(checked), *checked.decided(Reason.INVALID))
    for decision in {decision.path: decision for decision in decisions}.values():
        place = decision.chain[-1]
        if paths.is_absolute(place.path):
            key = None if decision.path == place.path else decision.path.rpartition("#")[2]
            evidence = InvalidSettings(decision, key, _read(checked, place.path, []) is not None)
            yield Mistake("invalid-settings", checked.real(place.path), place.line or 1, evidence)
    for setting in checked.setup.settings.strings("claudeMdExcludes"):
        is_wanted = paths.is_absolute(setting.layer.path) and checked.wants(setting.layer.path)
        if is_wanted and (mistake := _idle_exclude(checked, setting)):
            yield mistake


def _read(checked: CheckedLaunch, path: str, decisions: list[Decision]) -> Layer | None:
    return read_layer(checked.client, "project", path, checked.fs.text(path) or "", decisions)


def _in_packages(checked: CheckedLaunch) -> list[Decision]:
    """Return what Claude Code would decide about the settings of other launch folders."""
    decisions: list[Decision] = []
    for path in checked.settings_files:
        _read(checked, path, decisions)
    return decisions


def _excluded(checked: CheckedLaunch, pattern: str) -> list[str]:
    """A decision names only the first pattern that matches, so each is tried alone."""
    excludes = Excludes(
        Settings((Layer("project", "", {"claudeMdExcludes": [pattern]}),)), checked.fs, checked.launch.syntax
    )
    return [path for path in checked.candidates if excludes.drop(path)]


def _idle_exclude(checked: CheckedLaunch, setting: Setting) -> Mistake | None:
    pattern: str = setting.value
    if pattern in map(name_in, checked.decided(Reason.EXCLUDED)) or _excluded(checked, pattern):
        return None
    evidence = _with_absolute_start(checked, pattern)
    spellings = (evidence.better, f"{evidence.better.rstrip('/')}/**")
    right = next((spelling for spelling in spellings if _excluded(checked, spelling)), None)
    path, line = checked.real(setting.layer.path), setting.place.line or 1
    old = json.dumps(pattern, ensure_ascii=False)
    columns = prose.columns_of(setting.layer.text, line, old)
    mistake = Mistake("exclude-matches-nothing", path, line, evidence, columns=columns, subject=old)
    if right is None:
        if evidence.flaw:
            return mistake
        is_likely = setting.layer.source == "project" and not _may_match_elsewhere(checked, pattern)
        return mistake._replace(lowered="note") if is_likely else None
    files = [file for file in map(checked.instructions.get, _excluded(checked, right)) if file]
    tokens = sum(file.tokens for file in files)
    evidence = IdleExclude(pattern, evidence.flaw or "folder", right, len(files), tokens)
    mistake = mistake._replace(evidence=evidence, tokens=tokens)
    # `**/CLAUDE.md` would drop every such file, and one user's home has no place in a team's settings.
    is_wide = right.removeprefix("**/").removeprefix(".claude/") in INSTRUCTION_NAMES
    if not columns or is_wide or (pattern.startswith("~") and setting.layer.source == "project"):
        return mistake
    edit = TextEdit(line, columns[0], old, json.dumps(right, ensure_ascii=False))
    return mistake._replace(attempts=(Attempt(lambda after: not any(after.loads(f.path) for f in files), (edit,)),))


def _with_absolute_start(checked: CheckedLaunch, pattern: str) -> IdleExclude:
    """Return the pattern with a start that can match an absolute path."""
    if pattern.startswith("~/"):
        return IdleExclude(pattern, "tilde", checked.launch.home + pattern[1:])
    if not pattern.startswith(_OPENS_ABSOLUTE) and not re.match("[A-Za-z]:", pattern):
        return IdleExclude(pattern, "relative", f"**/{pattern.removeprefix('./')}")
    return IdleExclude(pattern, None, pattern)


def _may_match_elsewhere(checked: CheckedLaunch, pattern: str) -> bool:
    """It may be aimed at what git ignores, or at what is above the repository on someone's machine."""
    if not pattern.startswith(("**/", f"{checked.root}/")):
        return True
    named = pattern.removeprefix("**/").removeprefix(f"{checked.root}/").replace("*", "x")
    return checked.index.may_exist_elsewhere(paths.join(checked.root, named))
