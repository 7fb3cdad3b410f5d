"""What a conversation remembers of its skills, agents and hooks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ctxsim.engine.items import Item

if TYPE_CHECKING:
    from ctxsim.engine.catalog.agent_files import Agent
    from ctxsim.engine.catalog.hook_files import Hook
    from ctxsim.engine.catalog.skill_files import SkillFile


@dataclass(frozen=True)
class Catalog:
    """What the client found at its latest start or /clear."""

    skills: tuple["SkillFile", ...] = ()
    """In the order of the listing, which is also the order of precedence."""
    agents: tuple["Agent", ...] = ()
    """The winner for each name."""
    unranked_agents: tuple["Agent", ...] = ()
    """The losers too, in the order in which the client finds them."""
    hooks: tuple["Hook", ...] = ()
    servers: tuple[Item, ...] = ()


@dataclass(frozen=True)
class Invocation:
    item: Item
    preamble: int
    """The characters that the client puts before the body."""


@dataclass(eq=False)
class Extras:
    """A part of a turn, and copied with it."""

    catalog: Catalog = Catalog()

    # Shared with subagents
    woken: tuple["SkillFile", ...] = ()
    searched: frozenset[str] = frozenset()
    """The nested skills folders that have been found."""
    agents_are_unranked: bool = False
    skill_hooks: tuple["Hook", ...] = ()
    resumes: int = 0
    uses: tuple[tuple[str, int], ...] = ()
    """The skills that have been invoked, in order, each with the `resumes` at that time. A process counts one once."""

    # This conversation's own
    agent: "Agent | None" = None
    listed_skills: Mapping[str, str] = field(default_factory=dict)
    listed_agents: frozenset[str] = frozenset()
    invoked: tuple[Invocation, ...] = ()
    """The latest invocation of each skill, oldest first."""
    restored: tuple[Invocation, ...] = ()
    """Those that the latest compaction kept. A resume knows of no others (skill-resume-then-compact)."""
    system: tuple[Item, ...] = ()
    """The system prompt as this process would write it."""
    style: Item | None = None

    @property
    def agents(self) -> tuple["Agent", ...]:
        """Those that the model is offered now. The first of a name runs."""
        return self.catalog.unranked_agents if self.agents_are_unranked else self.catalog.agents

    def shared(self) -> dict[str, Any]:
        names = ("woken", "searched", "agents_are_unranked", "skill_hooks", "resumes", "uses")
        return {name: getattr(self, name) for name in names}
