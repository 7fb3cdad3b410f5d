"""Where a section may go, and the frontmatter that it needs there."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.edits import rewriting
from ctxsim.analysis.edits.original import Original
from ctxsim.engine.catalog.skill_files import FILE_NAME
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES, owner
from ctxsim.errors import CtxsimError, naming
from ctxsim.text.yaml import frontmatter

DestinationKind = Literal["rule", "nested", "skill"]
_NOUNS: dict[DestinationKind, str] = {"rule": "a rule", "nested": "a nested file", "skill": "a skill"}


class Destination(NamedTuple):
    kind: DestinationKind
    path: str
    real: str
    saved: str | None
    """Its text, if it is there already. The section then goes at its end."""
    header: str
    """The frontmatter of a new file."""


def destination(before: Original, path: str, patterns: Sequence[str], description: str | None) -> Destination:
    """Raise `CtxsimError` unless `path` is a path rule, a nested file or a skill, with the options that it needs."""
    kind, name = _kind(before, path), before.names(path)
    if patterns and kind != "rule":
        raise CtxsimError(f"--paths is for a rule, and {name} is {_NOUNS[kind]}.")
    if description is not None and kind != "skill":
        raise CtxsimError(f"--description is for a skill, and {name} is {_NOUNS[kind]}.")
    saved = before.text(path)
    if saved is None and before.fs.lstat(path):
        raise CtxsimError(f"{name} is not a readable file.")
    if kind == "nested" and not before.fs.is_folder(owner(path)):
        raise CtxsimError(f"{before.names(owner(path))} is not a folder, so no read would load {name}.")
    with naming(name):
        header = (
            _rule_header(before, saved, list(dict.fromkeys(patterns)))
            if kind == "rule"
            else _skill_header(before, path, saved, " ".join((description or "").split()))
            if kind == "skill"
            else ""
        )
    return Destination(kind, path, before.fs.destination(path), saved, header)


def _kind(before: Original, path: str) -> DestinationKind:
    name, own = paths.name(path), before.setup.config_dir
    if "/.claude/rules/" in path or paths.is_within(path, paths.child(own, "rules")):
        if not name.endswith(".md"):
            raise CtxsimError(f"A rule's name must end in `.md`, and {before.names(path)} does not.")
        return "rule"
    if name == FILE_NAME:
        skills = paths.parent(paths.parent(path))
        if not (skills.endswith("/.claude/skills") or skills == paths.child(own, "skills")):
            raise CtxsimError(f"A skill must be at .claude/skills/NAME/{FILE_NAME}, and {before.names(path)} is not.")
        return "skill"
    if name in INSTRUCTION_NAMES:
        return "nested"
    raise CtxsimError(
        f"{before.names(path)} is not a rule (.claude/rules/NAME.md), a nested CLAUDE.md or a skill "
        f"(.claude/skills/NAME/{FILE_NAME})."
    )


def _rule_header(before: Original, saved: str | None, patterns: list[str]) -> str:
    if saved is None:
        if not patterns:
            raise CtxsimError("A new rule needs --paths, or it would load in every conversation.")
        return _header(before, {"paths": patterns})
    own = rewriting.paths_of(saved, before.setup.client.yaml)
    if not own:
        raise CtxsimError("This rule exists and has no `paths`, so name a new one.")
    if patterns and set(patterns) != set(own):
        raise CtxsimError("This rule exists with other `paths`, so leave out --paths, or name a new one.")
    return ""


def _skill_header(before: Original, path: str, saved: str | None, description: str) -> str:
    if saved is None:
        if not description:
            raise CtxsimError("A new skill needs --description, which tells the model when to call it.")
        return _header(before, {"name": paths.name(paths.parent(path)), "description": description})
    if description and description != frontmatter.parse(saved, before.setup.client.yaml).values.get("description"):
        raise CtxsimError("This skill exists with another description, so leave out --description, or name a new one.")
    return ""


def _header(before: Original, values: dict[str, object]) -> str:
    import frontmatter as library

    post = library.Post("")
    post.metadata = values
    header = library.dumps(post, sort_keys=False, width=1_000_000) + "\n"
    # Claude Code ends the block at any `---`, and its YAML is not the library's.
    if frontmatter.parse(header, before.setup.client.yaml).values != values:
        raise CtxsimError("Claude Code would not read this frontmatter as it is given; it may not hold `---`.")
    return header
