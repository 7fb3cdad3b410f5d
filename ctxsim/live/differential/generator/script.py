"""The events of a case. They keep coming back to a few files, since most behaviour shows on a second meeting."""

import re
import shlex

from ctxsim import paths
from ctxsim.fs.memory import Memory
from ctxsim.live import case
from ctxsim.live.differential.generator import hooks, layout, patterns, prose
from ctxsim.live.differential.generator.draft import Draft, Entry, short

_TOOL_CALLS = {"read": 30, "write": 6, "edit": 6, "bash": 7, "grep": 1, "glob": 0.5}
_OTHERS = {"mention": 6, "prompt": 2, "change": 12, "compact": 11, "clear": 2, "resume": 6}
_COMMANDS = (
    *("cat {p}", "cat {p}", "cat -n {p}", "head -n 2 {p}", "tail -1 {p}", "sed -n '1,2p' {p}", "sed -n 9p {p}"),
    *("grep -n MARK {p}", "grep nothing {p}", "cat {p} | head -1", "echo a && cat {p}", "cat {p}; false", "nl {p}"),
    *("cd {cwd} && cat {p}", "cd {folder}", "cd {folder} && cat {name}", "wc -l {p}", "cat {p} 2>/dev/null"),
)
_PAUSE = {"bash": "sleep 1"}
"""Lets an older client notice the skills that have woken."""


def events(draft: Draft) -> list[Entry]:
    script = _Script(draft)
    weights = script.tool_calls | _OTHERS | {"subagent": 14 if draft.agents else 4}
    made: list[Entry] = []
    for _ in draft.times(4, 12):
        kind = draft.weighted(weights)
        # An older client ignores /compact as the first event, and the order of files with equal times varies.
        if kind != "compact" or (made and not script.may_have_met_twice()):
            made += script.entries(kind)
    return made


class _Script:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.tool_calls = _TOOL_CALLS | {"skill": 16 if draft.skills else 0}
        self.met: list[str] = []
        self.new_rules = 0

    def may_have_met_twice(self) -> bool:
        """Whether the client may know one file by two names, which then have the same modification time."""
        draft = self.draft
        fs = Memory(case.parse({"files": draft.files}).files)
        imports = " ".join(
            re.findall(r"@\S+", " ".join(text for text in draft.files.values() if isinstance(text, str)))
        )
        known = (*draft.instructions, *draft.aliases)
        loaded = [path for path in known if path.endswith(".md") or paths.name(path) in imports]
        names = {*self.met, *loaded, *(fs.destination(path) for path in loaded if "/rules/" in path)}
        return any(fs.destination(one) == fs.destination(other) for one in self.met for other in names - {one})

    def entries(self, kind: str) -> list[Entry]:
        draft = self.draft
        pause = [_PAUSE] if kind in ("skill", "subagent") and draft.has_sleeping_skills else []
        match kind:
            case "compact" | "clear" | "resume":
                return [{kind: True}]
            case "skill":
                return [*pause, {"skill": draft.pick(draft.skills)}]
            case "subagent":
                agent = draft.pick([*draft.agents * 3, "general-purpose", "general-purpose", "Explore", "Plan"])
                inner = [entry for _ in draft.times(0, 3) for entry in self.entries(draft.weighted(self.tool_calls))]
                return [*pause, {"subagent": agent, "events": inner}]
            case "prompt" if draft.skills:
                typed = f"/{draft.pick(draft.skills)}{draft.pick(('', ' A', ' A B'))}"
                return [_PAUSE] * draft.has_sleeping_skills + [{"prompt": typed}]
            case "prompt":
                return [{"prompt": f"see @{paths.relative(self._path(), draft.cwd)}{draft.pick(('', '.', '#L1'))}"}]
            case "bash":
                return [{"bash": self._command()}]
            case "write" | "edit":
                return [self._writing(kind)]
            case "change":
                return self._change()
        return [{kind: short(self._path())}]

    def _path(self) -> str:
        draft = self.draft
        nested = [path for path in draft.sources if paths.is_within(paths.parent(paths.parent(path)), draft.cwd)]
        missing = [f"{draft.pick(draft.folders)}/{draft.pick(('new.ts', 'fresh/new.py', 'CLAUDE.md'))}"]
        pools = (
            *[self.met, nested] * 4,
            *[draft.sources, draft.instructions, draft.aliases] * 2,
            draft.pick((missing, missing, missing, draft.folders)),
        )
        path = draft.pick(draft.pick([pool for pool in pools if pool]))
        if draft.launch != draft.cwd and paths.is_within(path, draft.cwd) and draft.chance(0.4):
            path = draft.launch + path.removeprefix(draft.cwd)
        self.met.append(path)
        return path

    def _command(self) -> str:
        draft, path = self.draft, self._path()
        named = path if draft.chance(0.4) else paths.relative(path, draft.cwd)
        words = {"p": named, "cwd": draft.cwd, "folder": paths.parent(path), "name": paths.name(path)}
        return draft.pick(_COMMANDS).format(**{key: shlex.quote(word) for key, word in words.items()})

    def _writing(self, kind: str) -> Entry:
        """The draft keeps the file as it was: only the client knows whether it lets the model write."""
        draft, path = self.draft, self._path()
        if path in draft.rules and "/.claude/" not in path:  # written anew, it would be listed first
            return {"read": short(path)}
        if kind == "write":
            return {"write": short(path), "text": self._text(path)}
        words = re.findall(r"MARK_\w+", str(draft.files.get(path, ""))) or ["code", "text", ""]
        return {"edit": short(path), "old": draft.pick(words), "new": draft.mark("EDITED")}

    def _change(self) -> list[Entry]:
        draft = self.draft
        folder = draft.pick([draft.cwd, *draft.folders])
        if draft.has("rules", 0.1):
            # The recorder's disk lists a new entry first, so its name must sort first too.
            self.new_rules += 1
            path = f"{folder}/.claude/rules/+{99 - self.new_rules}.md"
            return self._changed(path) if draft.is_free(path) else []
        fresh = [f"{folder}/{name}" for name in ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")]
        pools = (draft.instructions, draft.instructions, draft.instructions, self.met, fresh, list(draft.hook_outputs))
        path = draft.pick(draft.pick([pool for pool in pools if pool]))
        if isinstance(draft.files.get(path), str) and draft.chance(0.18):
            del draft.files[path]
            return [{"change": short(path)}]
        is_listed = path in draft.rules or "/rules/" in path or "/memory/" in path
        can_be_made = draft.is_free(path) and not is_listed
        return self._changed(path) if can_be_made or isinstance(draft.files.get(path), str) else []

    def _changed(self, path: str) -> list[Entry]:
        draft, before = self.draft, self.draft.files.get(path)
        if path in draft.hook_outputs:
            text = hooks.output(draft, draft.hook_outputs[path])
        elif before is not None and draft.chance(0.4):
            text = before + draft.pick(("", "\n", f"{draft.mark('ADDED')}\n", f"\n<!-- {draft.mark('ADDED')} -->\n"))
        else:
            text = self._text(path)
        draft.files[path] = text
        return [{"change": short(path), "text": text}]

    def _text(self, path: str) -> str:
        draft = self.draft
        if not path.endswith(".md"):
            return layout.source_text(draft)
        base, is_rule, _ = path.partition("/.claude/rules/")
        head = patterns.rule_head(draft, base) if is_rule and draft.chance(0.7) else ""
        return prose.text(draft, path, draft.instructions, head)
