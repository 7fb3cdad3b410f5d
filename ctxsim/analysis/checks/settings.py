"""Settings that the client ignores, and excludes that exclude nothing."""

import json
import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.finding import Finding, Fix, Proposal, TextEdit
from ctxsim.analysis.checks.scene import Scene
from ctxsim.analysis.checks.wording import quoted
from ctxsim.engine.config.excludes import Excludes
from ctxsim.engine.config.settings import Layer, Setting, Settings, read_layer
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES
from ctxsim.report.wording import counted

_FILES = ("/.claude/settings.json", "/.claude/settings.local.json")
_OPENS_ABSOLUTE = ("/", "\\", "**", "{", "(", "@(", "!")


def check(scene: Scene) -> Iterator[Finding]:
    for decision in {one.path: one for one in (*_in_packages(scene), *scene.decided(Reason.INVALID))}.values():
        place = decision.chain[-1]
        lost = "this file, with all its settings" if decision.path == place.path else decision.path.rpartition("#")[2]
        problem = f"The client ignores {lost}, because {decision.detail}."
        remedy = (
            "Correct it; JSON has no comments and no trailing commas." if "JSON" in problem else "Correct the value."
        )
        if paths.is_absolute(place.path):
            yield Finding("invalid-settings", scene.real(place.path), place.line or 1, problem, remedy)
    for setting in scene.setup.settings.strings("claudeMdExcludes"):
        if paths.is_absolute(setting.layer.path) and scene.wants(setting.layer.path):
            yield from _idle_exclude(scene, setting)


def _in_packages(scene: Scene) -> list[Decision]:
    """What the client would decide of the settings of other launch folders."""
    decisions: list[Decision] = []
    for path in [scene.only] if scene.only else scene.listing.related:
        if path.endswith(_FILES) and not scene.listing.is_sample(path):
            read_layer(scene.client, "project", path, scene.fs.text(path) or "", decisions)
    return decisions


def _excluded(scene: Scene, pattern: str) -> list[str]:
    """The client's decisions name only the first pattern that matches, so each is tried alone."""
    excludes = Excludes(Settings((Layer("project", "", {"claudeMdExcludes": [pattern]}),)), scene.fs)
    return [path for path in scene.candidates if excludes.drop(path)]


def _idle_exclude(scene: Scene, setting: Setting) -> Iterator[Finding]:
    pattern: str = setting.value
    if any(one.detail == pattern for one in scene.decided(Reason.EXCLUDED)) or _excluded(scene, pattern):
        return
    if pattern.startswith("~/"):
        whole, why = scene.launch.home + pattern[1:], "`~` is not expanded"
    elif not pattern.startswith(_OPENS_ABSOLUTE) and not re.match("[A-Za-z]:", pattern):
        whole, why = f"**/{pattern.removeprefix('./')}", "it is tried on whole absolute paths"
    else:
        whole, why = pattern, ""
    right = next((one for one in (whole, f"{whole.rstrip('/')}/**") if _excluded(scene, one)), None)
    path, line = scene.real(setting.layer.path), setting.place.line or 1
    old = json.dumps(pattern, ensure_ascii=False)
    columns = prose.columns_of(setting.layer.text, line, old)
    if not (why or right):
        if setting.layer.source == "project" and not _may_match_elsewhere(scene, pattern):
            problem, remedy = f"{quoted(pattern)} excludes no instruction file here.", "Correct it, or remove it."
            yield Finding(
                "exclude-matches-nothing", path, line, problem, remedy, columns, None, lowered="note", subject=old
            )
        return
    problem = f"{quoted(pattern)} excludes nothing, because {why or 'a folder does not cover its contents'}."
    remedy, proposals, tokens = f"Write {quoted(right or whole)}.", list[Proposal](), None
    if right:
        files = [file for file in map(scene.instructions.get, _excluded(scene, right)) if file]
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


def _may_match_elsewhere(scene: Scene, pattern: str) -> bool:
    """It may be aimed at what git ignores, or at what lies above the repository on someone's machine."""
    if not pattern.startswith(("**/", f"{scene.root}/")):
        return True
    named = pattern.removeprefix("**/").removeprefix(f"{scene.root}/").replace("*", "x")
    return scene.listing.may_exist_elsewhere(paths.join(scene.root, named))
