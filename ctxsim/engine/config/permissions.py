"""Permission rules such as `Read(secrets/**)`, as far as they keep text out of context."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.details import Name
from ctxsim.engine.events import Bash, FileEvent, Skill, ToolCall
from ctxsim.fs.interface import FileSystem
from ctxsim.text.patterns.pattern import Pattern
from ctxsim.text.patterns.pattern_set import PatternSet

_RULE = re.compile(r"([^\s,()]+)(?:\((.*)\))?", re.DOTALL)
_LISTED_RULE = re.compile(r"[^\s,()]+(?:\([^)]*\))?")


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """One permission rule, or the `if` of a hook."""

    text: str
    tool: str
    argument: str | None
    root: str
    """Where a pattern that starts with one slash counts from."""
    cwd: str
    home: str
    chain: tuple[Place, ...] = ()

    def seen_from(self, folder: str) -> "Rule":
        """A relative pattern follows a `cd` (permission-patterns-follow-cd)."""
        return self if folder == self.cwd else replace(self, cwd=folder)

    def applies_to(self, call: ToolCall) -> bool:
        if self.tool not in spellings(call.tool):
            return False
        if isinstance(call, FileEvent):
            return self.names_whole_path(call.path) or self.as_condition.covers(call.path)
        if isinstance(call, Bash):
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
        written = self.argument or ""
        base, text = self.cwd, written.removeprefix("./")
        for prefix, start in (("//", paths.ROOT), ("~/", self.home), ("/", self.root)):
            if written.startswith(prefix):
                base, text = start, written[len(prefix) - 1 :]
                break
        return base, PatternSet((Pattern(text.removesuffix("/**") or "*", written, 1),))


def spellings(tool: str) -> tuple[str, ...]:
    return (tool, "Task") if tool == "Agent" else (tool,)


def rule(text: str, setup: Setup, root: str, chain: tuple[Place, ...] = ()) -> Rule | None:
    found = _RULE.fullmatch(text)
    if not found:
        return None
    argument = None if found[2] in (None, "", "*") else found[2]
    return Rule(text, found[1], argument, root, setup.cwd, setup.launch.home, chain)


class Denials:
    """The deny rules of all settings layers and of the command line."""

    def __init__(self, setup: Setup, fs: FileSystem) -> None:
        self._fs = fs
        self.rules = [found for found in _deny_rules(setup) if found]

    def of_tool(self, tool: str, subject: str) -> Decision | None:
        """A rule that takes a whole tool away."""
        found = next((rule for rule in self.rules if rule.argument is None and rule.tool in spellings(tool)), None)
        return Decision(subject, Reason.DENIED, Name(found.text), found.chain) if found else None

    def of_name(self, tool: str, name: str) -> Decision | None:
        """A rule against one skill or agent."""
        found = next((rule for rule in self.rules if rule.tool in spellings(tool) and rule.names(name)), None)
        return Decision(name, Reason.DENIED, Name(found.text), found.chain) if found else None

    def of_path(
        self, path: str, *tools: str, chain: tuple[Place, ...] = (), folder: str | None = None
    ) -> Decision | None:
        """A relative pattern counts from the launch folder, and also from the shell's `folder`."""
        for rule in (*self.rules, *(rule.seen_from(folder) for rule in self.rules if folder)):
            if rule.tool in tools and rule.argument and (rule.covers(path) or rule.covers(self._fs.destination(path))):
                return Decision(path, Reason.DENIED, Name(rule.text), (*chain, *rule.chain))
        return None


def _deny_rules(setup: Setup) -> Iterator[Rule | None]:
    for setting in setup.settings.strings("permissions", "deny"):
        root = setup.config_dir if setting.layer.source == "user" else setup.cwd
        yield rule(setting.value, setup, root, (setting.place,))
    for listed in setup.launch.arguments.all("--disallowedTools"):
        yield from (rule(text, setup, setup.cwd) for text in _LISTED_RULE.findall(listed))
