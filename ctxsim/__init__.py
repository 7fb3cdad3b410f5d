"""Simulate what Claude Code loads into context, from recordings of the real program.

Start with `Project`. The names in `__all__`, and what they return, are public and keep working in later releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ctxsim.analysis.moving.sections import Section
    from ctxsim.analysis.prices import Cost
    from ctxsim.api.changing.moving import SectionMove
    from ctxsim.api.changing.trimming import Proposals, Trim
    from ctxsim.api.context import Context
    from ctxsim.api.explaining import Match, Why
    from ctxsim.api.findings import Findings, Fixes
    from ctxsim.api.learning.measurements import Measurements
    from ctxsim.api.project import Project
    from ctxsim.api.replaying import Replay
    from ctxsim.api.results import CostMap, Diff
    from ctxsim.api.scenarios import ScenarioResult, run_scenario
    from ctxsim.api.session import Session
    from ctxsim.api.team_setup import TeamSetup, init, run_scenarios
    from ctxsim.api.verifying import Verification
    from ctxsim.api.workload import Footprint, Footprints, Workload
    from ctxsim.engine.budget import Budget
    from ctxsim.engine.config.injectors import Injector
    from ctxsim.engine.context import Step
    from ctxsim.engine.decisions import Decision, Reason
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
        Parallel,
        PowerShell,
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
    from ctxsim.report.checks.finding import Finding
    from ctxsim.report.expectations import Expectation
    from ctxsim.report.learning import Measurement
    from ctxsim.report.replay import ReplayDifference
    from ctxsim.report.trim.proposal import TrimProposal
    from ctxsim.report.verification import VerifiedDifference, VerifiedStep
    from ctxsim.transcripts.billing.account import Account
    from ctxsim.transcripts.store import Transcript
    from ctxsim.transcripts.totals import EditWithoutRule

__all__ = [
    "Account",
    "Bash",
    "Budget",
    "Change",
    "Clear",
    "Compact",
    "Context",
    "Cost",
    "CostMap",
    "CtxsimError",
    "Decision",
    "Diff",
    "Edit",
    "EditWithoutRule",
    "Event",
    "Expectation",
    "Finding",
    "Findings",
    "Fixes",
    "Footprint",
    "Footprints",
    "Glob",
    "Grep",
    "Injector",
    "Item",
    "Match",
    "Measurement",
    "Measurements",
    "Mention",
    "Parallel",
    "PowerShell",
    "Project",
    "Prompt",
    "Proposals",
    "Read",
    "Reason",
    "Replay",
    "ReplayDifference",
    "Resume",
    "ScenarioResult",
    "Section",
    "SectionMove",
    "Session",
    "Skill",
    "Step",
    "Subagent",
    "TeamSetup",
    "Teammate",
    "Touch",
    "Transcript",
    "Trim",
    "TrimProposal",
    "Verification",
    "VerifiedDifference",
    "VerifiedStep",
    "Why",
    "Workload",
    "Write",
    "init",
    "run_scenario",
    "run_scenarios",
]

# Exports are imported on first use, since pytest imports this package in every suite on the machine.
_MODULES = {
    "Proposals": "api.changing.trimming",
    "Trim": "api.changing.trimming",
    "TrimProposal": "report.trim.proposal",
    "Context": "api.context",
    "Match": "api.explaining",
    "Why": "api.explaining",
    "Findings": "api.findings",
    "Fixes": "api.findings",
    "Measurements": "api.learning.measurements",
    "Measurement": "report.learning",
    "Project": "api.project",
    "Replay": "api.replaying",
    "CostMap": "api.results",
    "Diff": "api.results",
    "ScenarioResult": "api.scenarios",
    "run_scenario": "api.scenarios",
    "Section": "analysis.moving.sections",
    "SectionMove": "api.changing.moving",
    "Session": "api.session",
    "TeamSetup": "api.team_setup",
    "init": "api.team_setup",
    "run_scenarios": "api.team_setup",
    "Verification": "api.verifying",
    "Footprint": "api.workload",
    "Footprints": "api.workload",
    "Workload": "api.workload",
    "Cost": "analysis.prices",
    "Budget": "engine.budget",
    "Injector": "engine.config.injectors",
    "Step": "engine.context",
    "Decision": "engine.decisions",
    "Reason": "engine.decisions",
    "Item": "engine.items",
    "CtxsimError": "errors",
    "Finding": "report.checks.finding",
    "Account": "transcripts.billing.account",
    "Transcript": "transcripts.store",
    "EditWithoutRule": "transcripts.totals",
    "ReplayDifference": "report.replay",
    "VerifiedDifference": "report.verification",
    "VerifiedStep": "report.verification",
    "Expectation": "report.expectations",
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
