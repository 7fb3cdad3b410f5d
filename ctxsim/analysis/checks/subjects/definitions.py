"""Skills, commands, agents and plugins that do not reach the model, or only in part."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import index_files
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.mistake import Attempt, Goal, Mistake
from ctxsim.engine.catalog.skill_files import FILE_NAME
from ctxsim.engine.decisions import Decision, Place, Reason, cause_of, limit_in
from ctxsim.engine.details import Cause, Limit
from ctxsim.text.yaml import frontmatter


class DroppedDescription(NamedTuple):
    listing_characters: int
    excess_characters: int
    """How much shorter the listing must be for every description to fit."""
    skills: int
    tokens: int
    """Of all the dropped descriptions."""


class IndexAsCommand(NamedTuple):
    name: str
    tokens: int


class MisplacedSkill(NamedTuple):
    right: str
    is_in_right_folder: bool


class MalformedDefinition(NamedTuple):
    decision: Decision
    key: str
    """Empty if the whole file is skipped."""
    is_prose: bool
    """It is Markdown without frontmatter, which may not be meant as a definition."""
    missing_keys: tuple[str, ...] = ()
    """Of those that an agent needs."""


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    yield from _dropped_descriptions(checked)
    yield from _indexes(checked)
    for decision in checked.decided(Reason.NOT_A_SKILL):
        yield from _misplaced(checked, decision.path)
    yield from filter(None, (_malformed(checked, decision) for decision in checked.decided(Reason.MALFORMED)))


def _dropped_descriptions(checked: CheckedLaunch) -> Iterator[Mistake]:
    dropped = checked.decided(Reason.SQUEEZED_OUT)
    tokens = sum(decision.tokens for decision in dropped)
    excess = max((each.details.excess for each in dropped if isinstance(each.details, Limit)), default=0)
    for decision in dropped:
        path, line = checked.real(decision.path), decision.chain[-1].line or 1
        evidence = DroppedDescription(limit_in(decision) or 0, excess, len(dropped), tokens)
        yield Mistake("skill-squeezed-out", path, line, evidence, decision.tokens, cause="listing")


def _indexes(checked: CheckedLaunch) -> Iterator[Mistake]:
    """A command with a description, such as one that writes a README, is meant as a command."""
    entries = {item.path: item for item in checked.conversation.latest.context if item.kind == "skill_listing"}
    for command in checked.catalog.skills:
        is_plain = command.folder is None and not (command.plugin or command.definition.text("description"))
        has_index_name = paths.name(command.path).lower() in index_files.NAMES
        if not (is_plain and has_index_name and command.path in entries and paths.name(command.path) != "readme.md"):
            continue
        if index_files.is_index(checked.fs, command.path, command.definition.body):
            evidence = IndexAsCommand(command.name, entries[command.path].tokens)
            yield Mistake("command-index-file", checked.real(command.path), 1, evidence, evidence.tokens)


def _misplaced(checked: CheckedLaunch, entry: str) -> Iterator[Mistake]:
    """`entry` is in a skills folder, which also holds READMEs and shared files."""
    fs, folder = checked.fs, paths.parent(entry)
    moves = {} if fs.is_folder(entry) else {entry: f"{entry.removesuffix('.md')}/{FILE_NAME}"}
    for name in fs.names(entry):
        path = paths.child(entry, name)
        if name.lower() in ("skill.md", "skills.md"):
            moves[path] = paths.child(entry, FILE_NAME)
        elif fs.is_file(deeper := paths.child(path, FILE_NAME)) and not paths.name(entry).startswith((".", "_")):
            moves[deeper] = f"{paths.child(folder, name)}/{FILE_NAME}"
    known = {checked.real(skill.path) for skill in checked.catalog.skills}
    for path, right in moves.items():
        is_described = "description:" in (frontmatter.split(fs.text(path) or "")[0] or "")
        if checked.real(path) in known or fs.lstat(right) or (path == entry and not is_described):
            continue
        # A skill's other files would have to move with it.
        stays = paths.parent(path) == entry
        evidence = MisplacedSkill(right, stays)
        attempts = (Attempt(_is_skill(right), (), right),) if stays else ()
        yield Mistake("skill-misplaced", path, 1, evidence, cause=None if stays else folder, attempts=attempts)


def _is_skill(path: str) -> Goal:
    return lambda checked: any(skill.path == path for skill in checked.catalog.skills)


def _malformed(checked: CheckedLaunch, decision: Decision) -> Mistake | None:
    place = decision.chain[-1] if decision.chain else Place(decision.path)
    key = decision.path[len(place.path) + 1 :]
    if cause_of(decision) is Cause.PAST_OWN_LIMIT or not (
        paths.is_absolute(place.path) and checked.fs.is_file(place.path)
    ):
        return None
    if key == "outputStyle" and checked.launch.project_only:  # The style may be each user's own.
        return None
    is_prose = place.path.endswith(".md") and frontmatter.split(checked.fs.text(place.path) or "")[0] is None
    if is_prose and paths.name(place.path).lower() in ("readme.md", "claude.md", "agents.md", "index.md"):
        return None
    is_agent = not key and "/agents/" in place.path and place.path.endswith(".md")
    header = frontmatter.parse(checked.fs.text(place.path) or "", checked.client.yaml) if is_agent else None
    missing = tuple(key for key in ("name", "description") if header and header.values and not header.values.get(key))
    return Mistake(
        "malformed-definition",
        checked.real(place.path),
        place.line or 1,
        MalformedDefinition(decision, key, is_prose, missing),
        lowered="note" if is_prose else None,
        subject=decision.detail,
        cause=None if key else f"{paths.parent(place.path)}:{decision.detail}:{missing}",
    )
