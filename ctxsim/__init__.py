"""Simulate what Claude Code loads into context, from recordings of the real client."""

from ctxsim.api.project import Project
from ctxsim.api.session import Session
from ctxsim.engine.context import Context, Step
from ctxsim.engine.events import (
    Bash,
    Change,
    Clear,
    Compact,
    Edit,
    Event,
    Glob,
    Grep,
    Mention,
    Prompt,
    Read,
    Resume,
    Skill,
    Subagent,
    Touch,
    Write,
)
from ctxsim.engine.items import Item
from ctxsim.errors import CtxsimError

__all__ = [
    "Bash",
    "Change",
    "Clear",
    "Compact",
    "Context",
    "CtxsimError",
    "Edit",
    "Event",
    "Glob",
    "Grep",
    "Item",
    "Mention",
    "Project",
    "Prompt",
    "Read",
    "Resume",
    "Session",
    "Skill",
    "Step",
    "Subagent",
    "Touch",
    "Write",
]
