"""The events of a case. They keep coming back to a few files, since most behaviour shows on a second meeting."""

import re
import shlex
from itertools import takewhile

from ctxsim import paths
from ctxsim.fs.memory import Memory
from ctxsim.live import case
from ctxsim.live.differential.generator import hooks, layout, models, patterns, prose
from ctxsim.live.differential.generator.builder import CaseBuilder, Entry, short

_TOOL_CALLS = {"read": 30, "write": 6, "edit": 6, "bash": 7, "grep": 1, "glob": 0.5}
_OTHERS = {"mention": 6, "prompt": 2, "change": 12, "compact": 11, "clear": 2, "resume": 6}
_COMMANDS = (
    *("cat {p}", "cat {p}", "cat -n {p}", "head -n 2 {p}", "tail -1 {p}", "sed -n '1,2p' {p}", "sed -n 9p {p}"),
    *("grep -n MARK {p}", "grep nothing {p}", "cat {p} | head -1", "echo a && cat {p}", "cat {p}; false", "nl {p}"),
    *("cd {cwd} && cat {p}", "cd {folder}", "cd {folder} && cat {name}", "wc -l {p}", "cat {p} 2>/dev/null"),
)
_PARTS: tuple[Entry, ...] = (
    *({"limit": limit} for limit in (1, 1, 2, 5, 2000)),
    *({"offset": offset} for offset in (1, 2, 3, 900)),
    *({"offset": offset, "limit": limit} for offset, limit in ((1, 1), (1, 50), (2, 1), (2, 1), (2, 50), (9, 3))),
)
_PAUSE = {"bash": "sleep 1"}
"""Lets an older version notice the skills that were triggered."""


def events(builder: CaseBuilder) -> list[Entry]:
    script = _Script(builder)
    weights = script.tool_calls | _OTHERS | {"subagent": 14 if builder.agents else 4}
    made: list[Entry] = []
    for _ in builder.times(4, 12):
        kind = builder.weighted(weights)
        # An older version ignores /compact as the first event, and the order of files with equal times varies.
        if kind == "compact" and (not made or script.may_tie()):
            continue
        if kind != "resume" or not _has_racing_skill(made):
            made += script.turn(kind, in_subagent=False)
    return made


def _has_racing_skill(made: list[Entry]) -> bool:
    """A skill that opens a reply may end before the next call arrives. That decides what an older version resumes."""
    history = takewhile(lambda entry: not ("clear" in entry or "compact" in entry), reversed(made))
    return any("skill" in entry["parallel"][0] for entry in history if "parallel" in entry)


class _Script:
    def __init__(self, builder: CaseBuilder) -> None:
        self.builder = builder
        self.tool_calls = _TOOL_CALLS | {"skill": 16 if builder.skills else 0}
        self.single_calls = dict(self.tool_calls)
        self.tool_calls["parallel"] = 25 if builder.has("parallel calls") else 0
        self.met: list[str] = []
        self.new_rules = 0
        self.has_parallel_reads = self.has_resumed_them = False

    def may_tie(self) -> bool:
        """Return whether the order of files in a compaction could vary. A resume dates a read by when it ended."""
        return self.has_resumed_them or self._may_have_met_twice()

    def _may_have_met_twice(self) -> bool:
        """Return whether Claude Code may know one file by two names, which then have the same modification time."""
        builder = self.builder
        fs = Memory(case.parse({"files": builder.files}).files)
        imports = " ".join(
            re.findall(r"@\S+", " ".join(text for text in builder.files.values() if isinstance(text, str)))
        )
        known = (*builder.instructions, *builder.aliases)
        loaded = [path for path in known if path.endswith(".md") or paths.name(path) in imports]
        names = {*self.met, *loaded, *(fs.destination(path) for path in loaded if "/rules/" in path)}
        imported = [path for path in known if paths.name(path) in imports]
        return any(
            fs.destination(name) == fs.destination(other) for name in self.met for other in names - {name}
        ) or any(
            fs.destination(name) in imported
            for name in loaded
            if fs.destination(name) != name and "/rules/" not in name
        )

    def turn(self, kind: str, *, in_subagent: bool) -> list[Entry]:
        """Return the entries of one event. The window may fill with it."""
        builder, entries = self.builder, self.entries(kind)
        builder.has_large_window &= kind != "resume"  # an older version resumes with the small one
        if not in_subagent:
            self._follow_parallel_reads(kind, entries[-1] if entries else {})
        is_call = kind in (*self.tool_calls, "subagent")
        can_fill = is_call or kind in ("prompt", "mention")
        if not (can_fill and builder.has("full windows", 0.35)) or self.may_tie():
            return entries
        if is_call and kind != "subagent" and not in_subagent and builder.waits_for_refusal:
            return [*entries, {"auto-compact": True}]
        # A call in the turn of a compaction loads what the restored files trigger, in an order that varies.
        builder.any_order |= in_subagent or not is_call
        return [*entries[:-1], entries[-1] | {"usage": models.usage(builder)}]

    def _follow_parallel_reads(self, kind: str, entry: Entry) -> None:
        self.has_parallel_reads |= len({call["read"] for call in entry.get("parallel", ()) if "read" in call}) > 1
        self.has_resumed_them |= kind == "resume" and self.has_parallel_reads
        if kind in ("compact", "clear"):
            self.has_parallel_reads = self.has_resumed_them = False

    def entries(self, kind: str) -> list[Entry]:
        builder = self.builder
        pause = [_PAUSE] if kind in ("skill", "subagent") and builder.has_skills_with_paths else []
        match kind:
            case "compact" | "clear" | "resume":
                return [{kind: True}]
            case "skill":
                return [*pause, {"skill": builder.pick(builder.skills)}]
            case "subagent":
                agent = builder.pick([*builder.agents * 3, "general-purpose", "general-purpose", "Explore", "Plan"])
                kinds = [builder.weighted(self.tool_calls) for _ in builder.times(0, 3)]
                inner = [entry for call in kinds for entry in self.turn(call, in_subagent=True)]
                return [*pause, {"subagent": agent, "events": inner}]
            case "prompt" if builder.skills:
                typed = f"/{builder.pick(builder.skills)}{builder.pick(('', ' A', ' A B'))}"
                return [*([_PAUSE] if builder.has_skills_with_paths else []), {"prompt": typed}]
            case "prompt":
                return [{"prompt": f"see @{paths.relative(self._path(), builder.cwd)}{builder.pick(('', '.', '#L1'))}"}]
            case "parallel":
                return self._parallel()
            case "read" if builder.has("partial reads", 0.55):
                return [{kind: short(self._path())} | builder.pick(_PARTS)]
            case "bash":
                return [{"bash": self._command()}]
            case "write" | "edit":
                return [self._writing(kind)]
            case "change":
                return self._change()
        return [{kind: short(self._path())}]

    def _parallel(self) -> list[Entry]:
        builder = self.builder
        builder.any_order = True
        calls = [self.entries(builder.weighted(self.single_calls)) for _ in builder.times(2, 4)]
        pause = [_PAUSE] if any(_PAUSE in entries for entries in calls) else []
        first_reads: dict[str, Entry] = {}
        # Where one reply reads two parts of a file, the part that Claude Code remembers varies.
        alike = [first_reads.setdefault(call["read"], call) if "read" in call else call for *_, call in calls]
        # Whether a command's file counts as viewed varies, if another command moves the shell at the same time.
        moves = [call for call in alike if call.get("bash", "").startswith("cd ")]
        if moves and sum("bash" in call for call in alike) > 1:
            alike = [call for call in alike if "bash" not in call or call is moves[0]]
        return [*pause, {"parallel": alike}]

    def _path(self) -> str:
        builder = self.builder
        nested = [path for path in builder.sources if paths.is_within(paths.parent(paths.parent(path)), builder.cwd)]
        missing = [f"{builder.pick(builder.folders)}/{builder.pick(('new.ts', 'fresh/new.py', 'CLAUDE.md'))}"]
        pools = (
            *[self.met, nested] * 4,
            *[builder.sources, builder.instructions, builder.aliases] * 2,
            builder.pick((missing, missing, missing, builder.folders)),
        )
        path = builder.pick(builder.pick([pool for pool in pools if pool]))
        if builder.launch != builder.cwd and paths.is_within(path, builder.cwd) and builder.chance(0.4):
            path = builder.launch + path.removeprefix(builder.cwd)
        self.met.append(path)
        return path

    def _command(self) -> str:
        builder, path = self.builder, self._path()
        named = path if builder.chance(0.4) else paths.relative(path, builder.cwd)
        words = {"p": named, "cwd": builder.cwd, "folder": paths.parent(path), "name": paths.name(path)}
        return builder.pick(_COMMANDS).format(**{key: shlex.quote(word) for key, word in words.items()})

    def _writing(self, kind: str) -> Entry:
        """The builder keeps the file as it was: only Claude Code knows whether it lets the model write."""
        builder, path = self.builder, self._path()
        if path in builder.rules and "/.claude/" not in path:  # written anew, it would be listed first
            return {"read": short(path)}
        if kind == "write":
            return {"write": short(path), "text": self._text(path)}
        words = re.findall(r"MARK_\w+", str(builder.files.get(path, ""))) or ["code", "text", ""]
        return {"edit": short(path), "old": builder.pick(words), "new": builder.mark("EDITED")}

    def _change(self) -> list[Entry]:
        builder = self.builder
        folder = builder.pick([builder.cwd, *builder.folders])
        if builder.has("rules", 0.1):
            # The recorder's disk lists a new entry first, so its name must sort first too.
            self.new_rules += 1
            path = f"{folder}/.claude/rules/+{99 - self.new_rules}.md"
            return self._changed(path) if builder.is_free(path) else []
        fresh = [f"{folder}/{name}" for name in ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")]
        pools = (
            builder.instructions,
            builder.instructions,
            builder.instructions,
            self.met,
            fresh,
            list(builder.hook_outputs),
        )
        path = builder.pick(builder.pick([pool for pool in pools if pool]))
        if isinstance(builder.files.get(path), str) and builder.chance(0.18):
            del builder.files[path]
            return [{"change": short(path)}]
        is_listed = path in builder.rules or "/rules/" in path or "/memory/" in path
        can_be_made = builder.is_free(path) and not is_listed
        return self._changed(path) if can_be_made or isinstance(builder.files.get(path), str) else []

    def _changed(self, path: str) -> list[Entry]:
        builder, before = self.builder, self.builder.files.get(path)
        if path in builder.hook_outputs:
            text = hooks.output(builder, builder.hook_outputs[path])
        elif before is not None and builder.chance(0.4):
            text = before + builder.pick(
                ("", "\n", f"{builder.mark('ADDED')}\n", f"\n<!-- {builder.mark('ADDED')} -->\n")
            )
        else:
            text = self._text(path)
        builder.files[path] = text
        return [{"change": short(path), "text": text}]

    def _text(self, path: str) -> str:
        builder = self.builder
        if not path.endswith(".md"):
            return layout.source_text(builder)
        base, is_rule, _ = path.partition("/.claude/rules/")
        head = patterns.rule_head(builder, base) if is_rule and builder.chance(0.7) else ""
        return prose.text(builder, path, builder.instructions, head)
