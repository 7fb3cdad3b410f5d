"""Settings that the client ignores, and excludes that exclude nothing."""

import json
import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.finding import Finding, Fix, Proposal, TextEdit
from ctxsim.analysis.checks.wording import quoted
from ctxsim.engine.config.excludes import Excludes
from ctxsim.engine.config.settings import Layer, Setting, Settings, read_layer
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES
from ctxsim.report.wording import counted

_FILES = ("/.claude/settings.json", "/.claude/settings.local.json")
_OPENS_ABSOLUTE = ("/", "\\", "**", "{", "(", "@(", "!")


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    for decision in {one.path: one for one in (*_in_packages(checked), *checked.decided(Reason.INVALID))}.values():
        place = decision.chain[-1]
        lost = "this file, with all its settings" if decision.path == place.path else decision.path.rpartition("#")[2]
        problem = f"The client ignores {lost}, because {decision.detail}."
        remedy = (
            "Correct it; JSON has no comments and no trailing commas." if "JSON" in problem else "Correct the value."
        )
        if paths.is_absolute(place.path):
            yield Finding("invalid-settings", checked.real(place.path), place.line or 1, problem, remedy)
    for setting in checked.setup.settings.strings("claudeMdExcludes"):
        if paths.is_absolute(setting.layer.path) and checked.wants(setting.layer.path):
            yield from _idle_exclude(checked, setting)


def _in_packages(checked: CheckedLaunch) -> list[Decision]:
    """What the client would decide of the settings of other launch folders."""
    decisions: list[Decision] = []
    for path in [checked.only] if checked.only else checked.index.related:
        if path.endswith(_FILES) and not checked.index.is_sample(path):
            read_layer(checked.client, "project", path, checked.fs.text(path) or "", decisions)
    return decisions


def _excluded(checked: CheckedLaunch, pattern: str) -> list[str]:
    """The client's decisions name only the first pattern that matches, so each is tried alone."""
    excludes = Excludes(Settings((Layer("project", "", {"claudeMdExcludes": [pattern]}),)), checked.fs)
    return [path for path in checked.candidates if excludes.drop(path)]


def _idle_exclude(checked: CheckedLaunch, setting: Setting) -> Iterator[Finding]:
    pattern: str = setting.value
    if any(one.detail == pattern for one in checked.decided(Reason.EXCLUDED)) or _excluded(checked, pattern):
        return
    if pattern.startswith("~/"):
        whole, why = checked.launch.home + pattern[1:], "`~` is not expanded"
    elif not pattern.startswith(_OPENS_ABSOLUTE) and not re.match("[A-Za-z]:", pattern):
        whole, why = f"**/{pattern.removeprefix('./')}", "it is tried on whole absolute paths"
    else:
        whole, why = pattern, ""
    right = next((one for one in (whole, f"{whole.rstrip('/')}/**") if _excluded(checked, one)), None)
    path, line = checked.real(setting.layer.path), setting.place.line or 1
    old = json.dumps(pattern, ensure_ascii=False)
    columns = prose.columns_of(setting.layer.text, line, old)
    if not (why or right):
        if setting.layer.source == "project" and not _may_match_elsewhere(checked, pattern):
            problem, remedy = f"{quoted(pattern)} excludes no instruction file here.", "Correct it, or remove it."
            yield Finding(
                "exclude-matches-nothing", path, line, problem, remedy, columns, None, lowered="note", subject=old
            )
        return
    problem = f"{quoted(pattern)} excludes nothing, because {why or 'a folder does not cover its contents'}."
    remedy, proposals, tokens = f"Write {quoted(right or whole)}.", list[Proposal](), None
    if right:
        files = [file for file in map(checked.instructions.get, _excluded(checked, right)) if file]
        tokens = sum(file.tokens for file in files)
        remedy = f"Write {quoted(right)} to exclude {counted(len(files), 'file')} ({counted(tokens, 'token')})."
        # `**/CLAUDE.md` would drop every such file, and one user's home has no place in a team's settings.
        is_wide = right.removeprefix("**/").removeprefix(".claude/") in INSTRUCTION_NAMES
        if columns and not is_wide and not (pattern.startswith("~") and setting.layer.source == "project"):
            edit = TextEdit(line, columns[0], old, json.dumps(right, ensure_ascii=False))
            fix = Fix(f"Write `{right}`", (edit,))
            proposals.append(Proposal(fix, lambda after: not any(after.loads(file.path) for file in files)))
    yield Finding(
        "exclude-matches-nothing", path, line, problem, remedy, columns, tokens, subject=old, proposals=tuple(proposals)
    )


def _may_match_elsewhere(checked: CheckedLaunch, pattern: str) -> bool:
    """It may be aimed at what git ignores, or at what lies above the repository on someone's machine."""
    if not pattern.startswith(("**/", f"{checked.root}/")):
        return True
    named = pattern.removeprefix("**/").removeprefix(f"{checked.root}/").replace("*", "x")
    return checked.index.may_exist_elsewhere(paths.join(checked.root, named))
