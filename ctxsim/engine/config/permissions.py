"""Permission rules such as `Read(secrets/**)`, as far as they keep text out of context."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property

from ctxsim import paths
from ctxsim.engine.config import shells
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Place, Reason, failure
from ctxsim.engine.details import Cause, Name
from ctxsim.engine.event_base import ToolCall
from ctxsim.fs.interface import FileSystem
from ctxsim.paths.syntax import PathSyntax
from ctxsim.text.patterns.pattern import Pattern
from ctxsim.text.patterns.pattern_set import PatternSet

_RULE = r"(?s)([^\s,()]+)(?:\((.*)\))?"
_LISTED_RULE = r"[^\s,()]+(?:\([^)]*\))?"


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """One permission rule, or the `if` of a hook."""

    text: str
    tool: str
    argument: str | None
    root: str
    """Where a pattern that starts with one slash counts from."""
    cwd: str
    syntax: PathSyntax
    chain: tuple[Place, ...] = ()

    def seen_from(self, folder: str) -> "Rule":
        """A relative pattern follows a `cd` (permission-patterns-follow-cd)."""
        return self if folder == self.cwd else replace(self, cwd=folder)

    def applies_to(self, call: ToolCall) -> bool:
        from ctxsim.engine.events import Bash, FileEvent, PowerShell, Skill

        if self.tool not in spellings(call.tool):
            return False
        if isinstance(call, FileEvent):
            return self.names_whole_path(call.path) or self.as_condition.covers(call.path)
        if isinstance(call, Bash | PowerShell):
            return any(self.names(part.strip()) for part in (call.command, *re.split(r"[;&|\n]+", call.command)))
        return self.names(call.skill if isinstance(call, Skill) else call.subject)

    @property
    def as_condition(self) -> "Rule":
        """In a hook's `if`, `src/**` is only the launch folder's own src (hook-if-folder-is-anchored)."""
        top = re.fullmatch(r"(?:\./)?([^/~]+/\*\*)", self.argument or "")
        return replace(self, argument=f"/{top[1]}", root=self.cwd) if top else self

    def names(self, subject: str) -> bool:
        """Whether it takes in a command or a name. `*` is any text, and a last ` *` or `:*` may be nothing."""
        pattern = re.sub(r"[\[?]", r"[\g<0>]", self.argument or "*")
        stem = re.sub(r"[ :]\*\Z", "", pattern)
        return fnmatchcase(subject, stem) or (stem != pattern and fnmatchcase(subject, f"{stem} *"))

    def names_whole_path(self, path: str) -> bool:
        """A hook's condition is tried on the absolute path too (hook-if-matches-whole-path)."""
        return self.argument == path or ((self.argument or "").startswith("*") and self.names(path))

    def covers(self, path: str) -> bool:
        if self.argument is None:
            return True
        base, patterns = self.patterns
        return patterns.match(paths.relative(path, base)) is not None

    @cached_property
    def patterns(self) -> tuple[str, PatternSet]:
        """The folder that its path pattern counts from, and the pattern."""
        written = self.syntax.rule_pattern(self.argument or "")
        base, text = self.cwd, written.removeprefix("./")
        for prefix, start in (("//", paths.ROOT), ("~/", self.syntax.home), ("/", self.root)):
            if written.startswith(prefix):
                base, text = start, written[len(prefix) - 1 :]
                break
        return base, PatternSet((Pattern(text.removesuffix("/**") or "*", written, 1),))


def spellings(tool: str) -> tuple[str, ...]:
    return (tool, "Task") if tool == "Agent" else (tool,)


def wildcard_matches(pattern: str, text: str) -> bool:
    """Return whether `pattern` matches all of `text`. Only `*` is special in it."""
    return fnmatchcase(text, re.sub(r"[\[?]", r"[\g<0>]", pattern)) if "*" in pattern else pattern == text


def rule(text: str, setup: Setup, root: str, chain: tuple[Place, ...] = ()) -> Rule | None:
    found = re.fullmatch(_RULE, text)
    if not found:
        return None
    argument = None if found[2] in (None, "", "*") else found[2]
    return Rule(text, found[1], argument, root, setup.cwd, setup.launch.syntax, chain)


class Denials:
    """The deny rules of all settings layers and of the command line, and what else takes a tool away."""

    def __init__(self, setup: Setup, fs: FileSystem) -> None:
        self._fs = fs
        self.rules = [found for found in _deny_rules(setup) if found]
        self._whole_tools = [found for found in self.rules if found.argument is None]
        self._listed = _listed_tools(setup)
        self.has_bash = shells.has_bash(setup, fs)
        """Whether the machine has it, even if a rule takes the tool away."""
        self._lacking = {
            "Bash": None if self.has_bash else Cause.NO_GIT_BASH,
            "PowerShell": None if shells.has_powershell(setup) else Cause.NO_POWERSHELL,
        }
        folders = setup.working_folders if setup.client.denies_in_added_folders else ()
        self._anchored = [
            rule.seen_from(folder) for folder in dict.fromkeys((setup.cwd, *folders)) for rule in self.rules
        ]

    def leaves(self, tool: str) -> bool:
        """Return whether the set-up leaves one of Claude Code's own tools."""
        return self.of_tool(tool, tool) is None

    def of_tool(self, tool: str, subject: str) -> Decision | None:
        """A rule or a flag that takes a whole tool away (deny-tool-patterns, tools-flag)."""
        if found := self._against(subject, *spellings(tool)):
            return found
        if cause := self._lacking.get(tool):
            return failure(subject, cause)
        is_unlisted = self._listed is not None and self._listed.isdisjoint(spellings(tool))
        return failure(subject, Cause.TOOL_NOT_LISTED, tool) if is_unlisted else None

    def of_every_file(self, path: str, chain: tuple[Place, ...] = ()) -> Decision | None:
        """A rule against the whole Read tool (deny-read-tool). Only one in settings counts (deny-read-tool-by-flag)."""
        found = self._against(path, "Read")
        return replace(found, chain=(*chain, *found.chain)) if found and found.chain else None

    def of_server(self, server: str, subject: str) -> Decision | None:
        """A rule that takes all the tools of an MCP server away, whatever their names are (mcp-denied)."""
        name = "mcp__" + re.sub(r"[^A-Za-z0-9_-]", "_", server)
        return self._against(subject, name, f"{name}__*")

    def _against(self, subject: str, *names: str) -> Decision | None:
        for found in self._whole_tools:
            if any(wildcard_matches(found.tool, name) for name in names):
                return Decision(subject, Reason.DENIED, Name(found.text), found.chain)
        return None

    def of_name(self, tool: str, name: str) -> Decision | None:
        """A rule against one skill or agent."""
        found = next((rule for rule in self.rules if rule.tool in spellings(tool) and rule.names(name)), None)
        return Decision(name, Reason.DENIED, Name(found.text), found.chain) if found else None

    def of_path(
        self,
        path: str,
        *tools: str,
        chain: tuple[Place, ...] = (),
        folder: str | None = None,
        follows_links: bool = True,
    ) -> Decision | None:
        """A relative pattern counts from the launch folder and the shell's `folder`.

        In newer versions it counts from each added folder too (deny-counts-from-added-folders).
        """
        for rule in (*self._anchored, *(rule.seen_from(folder) for rule in self.rules if folder)):
            if rule.tool not in tools or not rule.argument:
                continue
            if rule.covers(path) or (follows_links and rule.covers(self._on_disk(path))):
                return Decision(path, Reason.DENIED, Name(rule.text), (*chain, *rule.chain))
        return None

    def _on_disk(self, path: str) -> str:
        return self._fs.stored(self._fs.destination(path))


def _listed_tools(setup: Setup) -> frozenset[str] | None:
    """Return the names after `--tools`, or None for all tools."""
    arguments = setup.launch.arguments
    names = frozenset(name for listed in arguments.all("--tools") for name in re.findall(_LISTED_RULE, listed))
    return names if arguments.has("--tools") and "default" not in names else None


def _deny_rules(setup: Setup) -> Iterator[Rule | None]:
    """Under `allowManagedPermissionRulesOnly`, those of the command line still count (managed-rules-only)."""
    is_locked = setup.settings.value("allowManagedPermissionRulesOnly", sources=["managed"]) is True
    for setting in setup.settings.strings("permissions", "deny"):
        if is_locked and setting.layer.source != "managed":
            continue
        root = setup.config_dir if setting.layer.source == "user" else setup.cwd
        yield rule(setting.value, setup, root, (setting.place,))
    for listed in setup.launch.arguments.all("--disallowedTools"):
        yield from (rule(text, setup, setup.cwd) for text in re.findall(_LISTED_RULE, listed))
