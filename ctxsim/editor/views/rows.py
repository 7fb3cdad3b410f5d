"""Items and decisions as rows of a tree, ready to draw."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.engine.context import Step
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.items import Item
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted

Json = dict[str, Any]

WARNING = "list.warningForeground"
FAINT = "descriptionForeground"
_SCOPE_COLORS = {
    "managed": "charts.red",
    "user": "charts.purple",
    "project": "charts.blue",
    "local": "charts.yellow",
    "auto_memory": "charts.green",
}
_KINDS = {
    "system_prompt": ("settings", "system prompt"),
    "output_style": ("symbol-color", "output style"),
    "agent_prompt": ("hubot", "agent's prompt"),
    "agent_memory": ("database", "agent's memory"),
    "agent_listing": ("hubot", "listed agent"),
    "skill_listing": ("tools", "listed skill"),
    "skill": ("tools", "skill"),
    "hook": ("zap", "hook"),
    "mcp_server": ("plug", "MCP server"),
    "injected": ("beaker", "a model of injected memory"),
    "attachment": ("file-text", "attached"),
    "read": ("go-to-file", "its own text"),
    "prompt": ("comment", "prompt"),
    "write": ("edit", "written"),
    "tool_result": ("output", "tool result"),
    "notice": ("diff", "changed lines"),
    "reference": ("link", "named only"),
    "summary": ("fold", "summary"),
}
"""An icon, and what the kind is called."""
_FOLDED = ("skill_listing", "agent_listing", "mcp_server")
_COMMON_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "SKILL.md", "README.md")
_WAITS = (Reason.WAITING, Reason.NO_MATCH, Reason.ASLEEP)


@dataclass
class Row:
    label: str
    description: str = ""
    tooltip: str = ""
    icon: str | None = None
    color: str | None = None
    key: str = ""
    """Names it among its siblings, so that it stays open or closed while its text changes."""
    file: str | None = None
    target: Json | None = None
    cause: Json | None = None
    step: int | None = None
    tags: list[str] = field(default_factory=list)
    expanded: bool = True
    children: list["Row"] = field(default_factory=list)


def drawn(rows: Iterable[Row], above: str = "") -> list[Json]:
    met, result = Counter[str](), []
    for row in rows:
        key = row.key or row.label
        met[key] += 1
        # VS Code keeps a row's state by its id, even that of having had no children.
        own = f"{above}/{key}#{met[key]}{'+' * bool(row.children)}"
        fields = {name: value for name, value in vars(row).items() if value is not None and name != "key"}
        tooltip = row.tooltip or "\n".join(filter(None, (row.label, row.description)))
        result.append(fields | {"id": own, "tooltip": tooltip, "children": drawn(row.children, own)})
    return result


def size(items: Sequence[Item]) -> str:
    tokens = sum(item.tokens for item in items)
    if all(item.size_known for item in items):
        return counted(tokens, "token")
    return f"at least {counted(tokens, 'token')}" if tokens else "size unknown"


def kind_of(item: Item) -> str:
    return _KINDS[item.kind][1] if item.kind in _KINDS else item.kind.replace("_", " ")


@dataclass
class Painter:
    names: PathNames
    link: Callable[[str], str | None]
    """The URI of a path, if there is a file to open."""
    steps: Sequence[Step]

    def items(self, items: Iterable[Item]) -> list[Row]:
        """In order. An import stands under its importer, and a listing's entries under one row."""
        top: list[Row] = []
        by_path: dict[str | None, Row] = {}
        for kind, run in groupby(items, lambda item: item.kind):
            alike = list(run)
            if kind in _FOLDED and len(alike) > 1:
                label, rows = f"{len(alike):,} {kind_of(alike[0])}s", list(map(self.item, alike))
                top.append(Row(label, size(alike), icon=rows[0].icon, key=kind, expanded=False, children=rows))
                continue
            for item in alike:
                importer = by_path.get(item.imported_by[-1].path) if item.imported_by else None
                by_path[item.path] = self.item(item)
                (importer.children if importer else top).append(by_path[item.path])
        return top

    def item(self, item: Item) -> Row:
        decision = self._loading(item)
        chain = (decision.chain if decision else ()) or item.imported_by
        label = item.name or (self.short(item.path) if item.path else kind_of(item))
        marks = (item.cut and "cut", not item.certain and "uncertain")
        kind = item.kind != "instructions" and kind_of(item) != label and kind_of(item)
        matched = decision and decision.matched and decision.matched.written
        facts = (size([item]), *marks, (item.scope or "").replace("_", " "), kind, matched)
        description = " · ".join(fact for fact in facts if fact)
        why = decision and f"Loaded: {clause(decision, self.names)}."
        doubt = not item.certain and "Equal modification times decide whether it comes back."
        told = (self.names(item.path) if item.path else label, description, why, doubt)
        color = WARNING if any(marks) else _SCOPE_COLORS.get(item.scope or "")
        row = Row(label, description, "\n".join(line for line in told if line), self._icon(item), color)
        row.key = f"{item.kind} {item.path} {item.name}"
        return self._linked(row, item.path, chain, opens_cause=False)

    def passed_over(self, decision: Decision) -> Row:
        why = clause(decision, self.names)
        waits = decision.reason in _WAITS
        description = f"waits for {', '.join(decision.written_patterns)}" if waits else why
        cost = f"\nIt would add {counted(decision.tokens, 'token')}." if decision.tokens else ""
        tooltip = f"{self.names(decision.path)}\nNot loaded: {why}.{cost}"
        row = Row(self.short(decision.path), description, tooltip, "watch" if waits else "circle-slash", FAINT)
        row.key = decision.path
        return self._linked(row, decision.path, decision.chain, opens_cause=True)

    def file(self, path: str) -> Row:
        return self._linked(Row(self.names(path), icon="book", color=FAINT), path, (), opens_cause=False)

    def remarks(self, step: Step) -> Iterator[Row]:
        """What went otherwise than the event asked."""
        subject = step.event.subject if step.event else None
        for made in step.decisions:
            is_refusal = made.reason is Reason.DENIED and made.path == subject
            if is_refusal or made.reason in (Reason.CALL_FAILED, Reason.NO_TRIGGER, Reason.FORKED):
                row = Row(clause(made, self.names), icon="info", color=WARNING)
                yield self._linked(row, None, made.chain, opens_cause=True)

    def short(self, path: str) -> str:
        """A file's name, after that of its folder if many files have that name."""
        parts = self.names(path).replace("\\", "/").split("/")
        count = 1 if parts[-1] not in _COMMON_NAMES else 3 if parts[-2:-1] == [".claude"] else 2
        return "/".join(parts[-count:])

    def _icon(self, item: Item) -> str:
        if item.kind != "instructions":
            return _KINDS[item.kind][0] if item.kind in _KINDS else "note"
        if item.imported_by:
            return "mention"
        return "database" if item.scope == "auto_memory" else "law" if "/rules/" in (item.path or "") else "book"

    def _loading(self, item: Item) -> Decision | None:
        """A settings file declares many hooks, which only their events and sizes tell apart."""
        made = self._loaded.get(item.path or "", ())
        if item.kind != "hook":
            return next((one for one in made if one.reason == item.reason), None)
        fitting = {one for one in made if one.detail == item.reason and one.tokens == item.tokens}
        return fitting.pop() if len(fitting) == 1 else None

    @cached_property
    def _loaded(self) -> dict[str, list[Decision]]:
        """The latest first."""
        found: dict[str, list[Decision]] = {}
        for step in reversed(self.steps):
            for made in reversed(step.decisions):
                if made.loaded:
                    found.setdefault(made.path, []).append(made)
        return found

    def _linked(self, row: Row, path: str | None, chain: Sequence[Place], *, opens_cause: bool) -> Row:
        own, cause = self._place(Place(path)) if path else None, self._place(chain[-1]) if chain else None
        row.file = own["uri"] if own else None
        if cause and (opens_cause or own is None or cause["uri"] == row.file):
            row.target = cause
        else:
            row.target, row.cause = own, cause
        return row

    def _place(self, place: Place) -> Json | None:
        uri = self.link(place.path) if paths.is_absolute(place.path) else None
        return {"uri": uri, "line": (place.line or 1) - 1} if uri else None
