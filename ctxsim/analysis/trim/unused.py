"""Skills and MCP servers that the user's conversations listed and never called, and a listing that is full."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.trim.plans import Idea, NewSetting, Plan
from ctxsim.analysis.trim.start import Start, slug
from ctxsim.engine.decisions import Reason
from ctxsim.engine.details import Limit
from ctxsim.engine.items import Item


class NeverCalled(NamedTuple):
    """What the transcripts say of one skill or server."""

    kind: str
    name: str
    tokens: int
    sessions: int


class TurnedOff(NamedTuple):
    unused: tuple[NeverCalled, ...]
    settings: str
    size_known: bool = True


class FullListing(NamedTuple):
    """Whatever is cut from a full listing makes room for a description that was dropped."""

    dropped: int
    characters: int
    """How many must go for all of it to fit."""


def full_listing(start: Start) -> FullListing | None:
    dropped = (each for each in start.before.conversation.latest.decisions if each.reason is Reason.SQUEEZED_OUT)
    limits = [each.details for each in dropped if isinstance(each.details, Limit)]
    return FullListing(len(limits), limits[0].excess) if limits else None


def find(start: Start, never_called: Sequence[NeverCalled]) -> Iterator[Idea]:
    setup = start.before.setup
    # One person's logs say little of the team's needs, so the setting is personal where it can be.
    name = "settings.json" if setup.launch.project_only else "settings.local.json"
    settings, by_name = paths.join(setup.cwd, ".claude", name), {(each.kind, each.name): each for each in never_called}
    skills: list[tuple[Item, NeverCalled]] = []
    for item in start.before.conversation.latest.context:
        kind = "skill" if item.kind == "skill_listing" else item.kind
        unused = by_name.get((kind, item.name or ""))
        # A plugin's skill takes no override, and only the servers of a `.mcp.json` can be turned off in a project.
        if unused and kind == "skill" and item.scope and (item.cut or ": " in (item.text or "")):
            skills.append((item, unused))
        elif unused and kind == "mcp_server" and item.scope == "project" and item.path:
            plan = Plan(settings=(NewSetting(settings, "disabledMcpjsonServers", unused.name),))
            evidence = TurnedOff((unused,), settings, item.size_known)
            yield Idea(f"server-{slug(unused.name)}", "unused-server", item.path, 1, evidence, plan, unused.tokens)
    # In a full listing, one skill alone saves nothing.
    is_full = full_listing(start) is not None
    for group in filter(None, [skills] if is_full else [[skill] for skill in skills]):
        first, logged = group[0][0], tuple(unused for _, unused in group)
        plan = Plan(settings=tuple(NewSetting(settings, "skillOverrides", each.name, "name-only") for each in logged))
        name, tokens = "unused-skills" if is_full else f"skill-{slug(logged[0].name)}", sum(i.tokens for i, _ in group)
        yield Idea(name, "unused-skill", first.path or settings, 1, TurnedOff(logged, settings), plan, tokens)
