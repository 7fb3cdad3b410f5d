"""What each kind of item, each item, each event and each launch is called."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.event_base import Event
from ctxsim.engine.hooks.fired import OBJECTION
from ctxsim.engine.items import Item
from ctxsim.report.wording import clipped

OVERHEAD = "Claude Code's own prompt and tools"
BY_ITSELF = "by Claude Code itself"
"""Marks the step of an automatic compaction, for which no event stands."""
MEASURED = "measured"
"""The mark of a size that `ctxsim replay --learn` took from a real conversation."""


class Series(StrEnum):
    """The groups that a chart stacks, from the bottom up."""

    START = "instructions at the start"
    SYSTEM_PROMPT = "system prompt and style"
    SKILLS = "skills and agents"
    HOOKS = "hooks and servers"
    MEMORY = "memory"
    LAZY = "instructions loaded later"
    FILES = "files read"
    CONVERSATION = "conversation"


class KindName(NamedTuple):
    noun: str
    """What several are counted as."""
    title: str
    """What one is called, with `{name}` and `{path}` for its own."""
    series: Series


KINDS: Mapping[str, KindName] = {
    "instructions": KindName("instruction file", "{path}", Series.START),
    "system_prompt": KindName("system prompt text", "text of {name}", Series.SYSTEM_PROMPT),
    "output_style": KindName("output style", "output style {name}", Series.SYSTEM_PROMPT),
    "agent_prompt": KindName("agent prompt", "prompt of agent {name}", Series.SYSTEM_PROMPT),
    "agent_memory": KindName("agent memory file", "memory of agent {name}", Series.MEMORY),
    "agent_listing": KindName("listed agent", "listed agent {name}", Series.SKILLS),
    "skill_listing": KindName("listed skill", "listed skill {name}", Series.SKILLS),
    "skill": KindName("skill", "skill {name}", Series.SKILLS),
    "hook": KindName("hook", "{name} hook", Series.HOOKS),
    "mcp_server": KindName("MCP server", "MCP server {name}", Series.HOOKS),
    "injected": KindName("injected note", "{name} (a model)", Series.MEMORY),
    "attachment": KindName("attached file", "{path}", Series.FILES),
    "read": KindName("file read", "{path}", Series.FILES),
    "prompt": KindName("prompt", "prompt", Series.CONVERSATION),
    "write": KindName("write", "{path}", Series.CONVERSATION),
    "tool_result": KindName("tool result", "result for {path}", Series.CONVERSATION),
    "notice": KindName("change notice", "changed lines of {path}", Series.CONVERSATION),
    "reminder": KindName("reminder", "reminder about {path}", Series.CONVERSATION),
    "reference": KindName("named file", "{path} (named only)", Series.CONVERSATION),
    "summary": KindName("summary", "summary of the conversation", Series.CONVERSATION),
}
_COMMAND_ENDS = 24


def label(item: Item, names: PathNames) -> str:
    """Return what an item is called, with marks such as `(cut)`. A hook's has a part of its command."""
    title = _hook_title(item) if item.kind == "hook" else public_label(item.kind, item.name, item.path, names)
    marks = (
        item.name if item.kind == "reminder" else None,
        "cut" if item.cut else None,
        "raw" if item.kind == "attachment" and item.reason == "compact" else None,
        None if item.certain else "uncertain",
        MEASURED if item.measured else None,
    )
    marked = ", ".join(mark for mark in marks if mark)
    return f"{title} ({marked})" if marked else title


def as_measured(title: str, items: Sequence[Item]) -> str:
    """Return the title of several items, with a mark if the size of some or all of them is measured."""
    count = sum(item.measured for item in items)
    if not count:
        return title
    return f"{title} ({MEASURED})" if count == len(items) else f"{title} ({count:,} {MEASURED})"


def public_label(kind: str, name: str | None, path: str | None, names: PathNames) -> str:
    """Return what an item is called in text that may be published. `name` is its `public_name`."""
    title = KINDS[kind].title
    if "{path}" in title and not path:
        return KINDS[kind].noun
    return title.format(name=name, path=names(path or ""))


def text_title(item: Item, names: PathNames) -> str:
    """Return the heading above an item's text. A bare path does not say what kind of item it is."""
    title = label(item, names)
    return f"{title} ({item.kind})" if KINDS[item.kind].title == "{path}" else title


def series(item: Item) -> Series:
    if item.kind != "instructions":
        return KINDS[item.kind].series
    if item.scope == "auto_memory":
        return Series.MEMORY
    return Series.LAZY if item.lazy else Series.START


def event_title(event: Event | None, names: PathNames) -> str:
    if event is None:
        return "start"
    return clipped(" ".join(str(event.with_paths(names)).replace(":", " ", 1).split()), 200)


class Heading(NamedTuple):
    """What every answer about one launch opens with."""

    title: str
    method: str
    warning: str | None
    """Says so if the version shown is not the one that was asked for."""

    @staticmethod
    def of(setup: Setup) -> "Heading":
        launch = setup.launch
        scope = "" if launch.platform is launch.host else f", as on {launch.platform.title}"
        scope += ", project only" if launch.project_only else ""
        title = f"Claude Code {launch.client.version} in {PathNames.of(setup).from_home(setup.cwd)}"
        measured_on = launch.client.models.measured_on
        model = setup.model.label + ("" if measured_on == launch.client.version else f" as in {measured_on}")
        return Heading(title, f"{model}, {launch.mode} mode{scope}; tokens by {launch.counter.name}", launch.remark)

    def __str__(self) -> str:
        return f"{self.title}, {self.method}"


def tokenizer_notes(setups: Iterable[Setup]) -> list[str]:
    """Return a warning if the same text has another count in one of the set-ups that are compared."""
    models = {setup.counter.tokenizer: setup.model.name for setup in setups}
    if len(models) < 2:
        return []
    return [f"{' and '.join(models.values())} have different tokenizers, so the same text has different counts."]


def _hook_title(item: Item) -> str:
    title = "hook's objection" if item.reason == OBJECTION else f"{item.reason} hook"
    return with_command(title, item.name)


def with_command(title: str, written: str | None) -> str:
    """Return a hook's title with the two ends of its command."""
    command = " ".join((written or "").split())
    shown = command if len(command) <= 2 * _COMMAND_ENDS else f"{command[:_COMMAND_ENDS]}…{command[-_COMMAND_ENDS:]}"
    return f"{title}: {shown}" if shown else title
