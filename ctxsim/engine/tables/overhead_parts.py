"""What the overhead is made of, so that a setting can take a part away.

`python -m ctxsim.live.record parts VERSION` measures these on the default model, in tokens of the `claude` counter.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Share(NamedTuple):
    prompt: int = 0
    """In Claude Code's own system prompt, which a flag or an agent can replace."""
    rest: int = 0
    """In the definitions of tools and the first message."""


class PromptStyle(NamedTuple):
    """The short or the long wording, in print mode and without tool search."""

    base: Share
    """All but the definitions of tools."""
    tools: Mapping[str, int]
    git: int
    """What the instructions for commits add to the Bash tool."""
    coding: int
    """The advice in the system prompt that an output style replaces."""


class OverheadParts(NamedTuple):
    short: PromptStyle
    long: PromptStyle
    bare: PromptStyle
    terminal: Share
    """What a terminal adds, apart from tools."""
    terminal_tools: Mapping[str, int]
    """What it adds to each definition. Some tools exist only there."""
    searches: bool
    """Tool search is on through a gateway, where the version's figures are measured."""
    deferred: tuple[str, ...]
    """The tools whose definitions wait for a search."""
    search: int
    """The tool that searches, and the names of the deferred tools."""
    beside: Mapping[str, Share]
    """What comes and goes with a tool, apart from its definition: a listing, or the lines for a commit."""
    workflows: int
    """What goes with workflows, apart from the tool."""
    explore_and_plan: int
    bundled_skills: int


FIRST_PARTS = OverheadParts(
    short=PromptStyle(
        base=Share(prompt=3093, rest=2218),
        tools={
            "Agent": 955,
            "Bash": 1026,
            "CronCreate": 1627,
            "CronDelete": 166,
            "CronList": 108,
            "Edit": 326,
            "EnterWorktree": 1381,
            "ExitWorktree": 894,
            "Glob": 261,
            "Grep": 1230,
            "NotebookEdit": 602,
            "Read": 597,
            "ReportFindings": 759,
            "ScheduleWakeup": 1509,
            "SendMessage": 553,
            "Skill": 607,
            "TaskOutput": 518,
            "TaskStop": 287,
            "WebFetch": 280,
            "WebSearch": 285,
            "Workflow": 7872,
            "Write": 219,
        },
        git=195,
        coding=0,
    ),
    long=PromptStyle(
        base=Share(prompt=9512, rest=2295),
        tools={
            "Agent": 2657,
            "Bash": 3938,
            "CronCreate": 1627,
            "CronDelete": 166,
            "CronList": 108,
            "Edit": 557,
            "EnterWorktree": 1381,
            "ExitWorktree": 894,
            "Glob": 295,
            "Grep": 1360,
            "NotebookEdit": 602,
            "Read": 895,
            "ReportFindings": 759,
            "ScheduleWakeup": 1509,
            "SendMessage": 553,
            "Skill": 607,
            "TaskOutput": 518,
            "TaskStop": 287,
            "WebFetch": 681,
            "WebSearch": 634,
            "Workflow": 7872,
            "Write": 343,
        },
        git=2266,
        coding=1045,
    ),
    bare=PromptStyle(base=Share(prompt=93, rest=100), tools={"Bash": 532, "Edit": 214, "Read": 307}, git=0, coding=0),
    terminal=Share(prompt=74, rest=467),
    terminal_tools={"Agent": 23, "AskUserQuestion": 1614, "EnterPlanMode": 1591, "ExitPlanMode": 855},
    searches=False,
    deferred=(
        "CronCreate",
        "CronDelete",
        "CronList",
        "EnterWorktree",
        "ExitWorktree",
        "NotebookEdit",
        "ScheduleWakeup",
        "SendMessage",
        "TaskOutput",
        "TaskStop",
        "WebFetch",
        "WebSearch",
    ),
    search=758,
    beside={"Bash": Share(prompt=0, rest=0), "Agent": Share(prompt=0, rest=478), "Skill": Share(prompt=59, rest=1641)},
    workflows=0,
    explore_and_plan=285,
    bundled_skills=1641,
)
"""Of 2.1.240."""

LATEST_PARTS = OverheadParts(
    short=PromptStyle(
        base=Share(prompt=2304, rest=3400),
        tools={
            "Agent": 1733,
            "Bash": 1424,
            "CronCreate": 1882,
            "CronDelete": 166,
            "CronList": 108,
            "Edit": 326,
            "EnterWorktree": 1381,
            "ExitWorktree": 1041,
            "Glob": 266,
            "Grep": 1281,
            "ListAgents": 620,
            "Monitor": 2875,
            "NotebookEdit": 602,
            "Read": 713,
            "ReportFindings": 871,
            "ScheduleWakeup": 1707,
            "SendMessage": 2110,
            "Skill": 605,
            "TaskStop": 279,
            "WebFetch": 386,
            "WebSearch": 290,
            "Workflow": 2042,
            "Write": 219,
        },
        git=311,
        coding=0,
    ),
    long=PromptStyle(
        base=Share(prompt=8858, rest=3477),
        tools={
            "Agent": 3463,
            "Bash": 4318,
            "CronCreate": 1882,
            "CronDelete": 166,
            "CronList": 108,
            "Edit": 557,
            "EnterWorktree": 1381,
            "ExitWorktree": 1041,
            "Glob": 344,
            "Grep": 1444,
            "ListAgents": 620,
            "Monitor": 2875,
            "NotebookEdit": 602,
            "Read": 980,
            "ReportFindings": 871,
            "ScheduleWakeup": 1707,
            "SendMessage": 2110,
            "Skill": 605,
            "TaskStop": 279,
            "WebFetch": 787,
            "WebSearch": 639,
            "Workflow": 2042,
            "Write": 343,
        },
        git=2325,
        coding=1045,
    ),
    bare=PromptStyle(base=Share(prompt=91, rest=0), tools={"Bash": 547, "Edit": 214, "Read": 409}, git=0, coding=0),
    terminal=Share(prompt=74, rest=471),
    terminal_tools={
        "Agent": -146,
        "AskUserQuestion": 1411,
        "Bash": -114,
        "EnterPlanMode": 1057,
        "ExitPlanMode": 847,
        "McpTaskCheck": 204,
    },
    searches=True,
    deferred=(
        "CronCreate",
        "CronDelete",
        "CronList",
        "EnterWorktree",
        "ExitWorktree",
        "Monitor",
        "NotebookEdit",
        "SendMessage",
        "TaskStop",
        "WebFetch",
        "WebSearch",
        "EnterPlanMode",
        "ExitPlanMode",
        "McpTaskCheck",
    ),
    search=738,
    beside={
        "Bash": Share(prompt=0, rest=209),
        "Agent": Share(prompt=0, rest=563),
        "Skill": Share(prompt=59, rest=2303),
    },
    workflows=78,
    explore_and_plan=333,
    bundled_skills=2189,
)
"""Of 2.1.358."""
