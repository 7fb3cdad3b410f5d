"""Measuring the parts of a client's own wording, for engine/tables/overhead_parts.py. It takes 14 launches."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ctxsim.engine.tables.overhead_parts import OverheadParts, PromptStyle, Share
from ctxsim.live import playing, recorder, requests
from ctxsim.live.case import WrittenCase
from ctxsim.tokens import Counter

_SHORT = {"CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT": "1", "ENABLE_TOOL_SEARCH": "false"}
_LONG = _SHORT | {"CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT": "0"}


class Measured(NamedTuple):
    """The tokens of a first request."""

    prompt: int
    message: int
    tools: dict[str, int]

    @property
    def total(self) -> int:
        return self.prompt + self.message + sum(self.tools.values())

    def over(self, other: "Measured") -> Share:
        """Return by how much it passes `other`, apart from the definitions of tools."""
        return Share(self.prompt - other.prompt, self.message - other.message)


def first_request(written: WrittenCase, version: str, counter: Counter) -> Measured:
    request = recorder.first_request(written, version)
    texts = [text for text in requests.prompts({"messages": request["messages"]}) if text != playing.START.text]
    return Measured(
        counter.count("".join(block["text"] for block in request["system"])),
        sum(map(counter.count, texts)),
        {
            tool["name"]: counter.count(json.dumps(tool, ensure_ascii=False, separators=(",", ":")))
            for tool in request["tools"]
        },
    )


def measure(version: str, counter: Counter) -> OverheadParts:
    def launched(
        env: Mapping[str, str], args: Sequence[str] = (), mode: str = "print", style: str = "", **settings: object
    ) -> Measured:
        files = {".claude/output-styles/s.md": style} if style else {}
        if chosen := settings | ({"outputStyle": "s"} if style else {}):
            files[".claude/settings.json"] = json.dumps(chosen)
        return first_request({"env": dict(env), "args": list(args), "mode": mode, "files": files}, version, counter)

    short, long, bare = launched(_SHORT), launched(_LONG), launched({}, ["--bare"])
    terminal, usual = launched(_SHORT, mode="terminal"), launched({}, mode="terminal")
    # 2.1.240 does not finish a turn in the recorder's terminal with tool search on.
    searching = launched({"ENABLE_TOOL_SEARCH": "true"})
    deferred = [name for name in short.tools if name not in searching.tools]
    in_terminal = [name for name in terminal.tools if name not in short.tools and name not in usual.tools]
    no_git = launched(_SHORT, includeGitInstructions=False)
    # The style changes only the system prompt, and the git instructions only a tool.
    styled = launched(_LONG, style="x", includeGitInstructions=False)
    coding = launched(_LONG, style="---\nkeep-coding-instructions: true\n---\nx").prompt - styled.prompt
    more_tools = {name: size - short.tools.get(name, 0) for name, size in terminal.tools.items()}
    return OverheadParts(
        short=_style(short, git=short.tools["Bash"] - no_git.tools["Bash"]),
        long=_style(long, git=long.tools["Bash"] - styled.tools["Bash"], coding=coding),
        bare=_style(bare),
        terminal=terminal.over(short),
        terminal_tools={name: size for name, size in more_tools.items() if size},
        searches="ToolSearch" in usual.tools,
        deferred=(*deferred, *in_terminal),
        search=searching.total - short.total + sum(short.tools[name] for name in deferred),
        beside={
            "Bash": short.over(no_git),
            **{tool: short.over(launched(_SHORT, ["--disallowedTools", tool])) for tool in ("Agent", "Skill")},
        },
        workflows=short.over(launched(_SHORT, disableWorkflows=True)).rest,
        explore_and_plan=short.over(launched(_SHORT | {"CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS": "1"})).rest,
        bundled_skills=short.over(launched(_SHORT, disableBundledSkills=True)).rest,
    )


def _style(measured: Measured, git: int = 0, coding: int = 0) -> PromptStyle:
    return PromptStyle(Share(measured.prompt, measured.message), measured.tools, git, coding)
