"""Simulate what Claude Code loads into context, from recordings of the real client."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ctxsim.api.context import Context
    from ctxsim.api.project import Project
    from ctxsim.api.session import Session
    from ctxsim.api.workload import Workload
    from ctxsim.engine.config.assumptions import Injector
    from ctxsim.engine.context import Step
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
        Teammate,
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
    "Injector",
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
    "Teammate",
    "Touch",
    "Workload",
    "Write",
]

# Exports are imported on first use, since pytest imports this package in every suite on the machine.
_MODULES = {
    "Context": "api.context",
    "CtxsimError": "errors",
    "Injector": "engine.config.assumptions",
    "Item": "engine.items",
    "Project": "api.project",
    "Session": "api.session",
    "Step": "engine.context",
    "Workload": "api.workload",
}
"""Where each export is defined, if it is not an event."""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"ctxsim.{_MODULES.get(name, 'engine.events')}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
