"""Instruction files of every scope, what they import, links among them, and auto memory."""

import re

from ctxsim import paths
from ctxsim.live.case import HOME
from ctxsim.live.differential.generator import patterns, prose
from ctxsim.live.differential.generator.draft import MANAGED, Draft, frontmatter

_RULES = ("a.md", "b.md", "style.md", "Zed.md", "team/a.md", "team/deep/c.md", ".hidden.md", "d.txt", "CLAUDE.md")
_IMPORTED = ("guide.md", "docs/a.md", "docs/b.md", "my notes.md", "my_notes_v2.md", "conf.yaml", "r.mdc", "LICENSE")
_MEMORY_LINES = ("- [Topic](topic.md) — a fact", "> quoted", "<!-- c -->", "@topic.md", "", "规范 😀", "a\u200bb")


def add(draft: Draft) -> None:
    planned = _plan(draft)
    if draft.has("links"):
        for _ in draft.times(1, 3):
            _link(draft, planned)
    targets = [*planned, *draft.aliases, *draft.some(draft.sources, 0, 2), f"{draft.cwd}/missing.md"]
    for path, base in planned.items():
        head = patterns.rule_head(draft, base) if base and draft.chance(0.65) else ""
        if draft.put(path, prose.text(draft, path, _near(draft, path, targets), head)):
            draft.instructions.append(path)
    draft.rules = [path for path, base in planned.items() if base]
    if draft.has("AGENTS.md", 0.15) and draft.instructions:
        original = draft.pick(draft.instructions)
        draft.put(f"{draft.pick([draft.cwd, *draft.folders])}/AGENTS.md", draft.files[original])
    if draft.has("memory"):
        _memory(draft)


def _plan(draft: Draft) -> dict[str, str | None]:
    """Each file to be made, and for a rule, where its patterns count from."""
    planned: dict[str, str | None] = {}

    def rules(folder: str, base: str, share: float) -> None:
        if draft.has("rules", share):
            planned.update({f"{folder}/{name}": base for name in draft.some(_RULES, 1, 3)})

    for folder, rules_folder, share in ((MANAGED, ".claude/rules", 0.12), (draft.config, "rules", 0.3)):
        if draft.chance(share):
            planned[f"{folder}/CLAUDE.md"] = None
        rules(f"{folder}/{rules_folder}", draft.cwd, share)
    # One CLAUDE.md on the walk turns every AGENTS.md off.
    walked = 0.0 if draft.has("AGENTS.md", 0.55) else 1.0
    shares = dict.fromkeys(draft.elsewhere, 0.4) | dict.fromkeys(draft.folders, 0.55)
    shares |= dict.fromkeys(paths.lineage(draft.cwd), 0.2) | dict.fromkeys([draft.project_root, draft.cwd], 0.85)
    for folder, share in shares.items():
        is_walked = paths.is_within(draft.cwd, folder)
        for name, part in (("CLAUDE.md", 1), (".claude/CLAUDE.md", 0.25), ("CLAUDE.local.md", 0.25)):
            if draft.chance(share * part * (walked if is_walked else 1)):
                planned[f"{folder}/{name}"] = None
        for name, part in (("AGENTS.md", 1), (".claude/AGENTS.md", 0.15)):
            if draft.has("AGENTS.md", share * part):
                planned[f"{folder}/{name}"] = None
        rules(f"{folder}/.claude/rules", folder, share if is_walked else share / 2)
    if draft.has("imports"):
        for _ in draft.times(2, 5):
            folder = paths.parent(draft.pick([*planned, f"{draft.cwd}/CLAUDE.md"]))
            planned.setdefault(f"{folder}/{draft.pick(_IMPORTED)}", folder if draft.chance(0.15) else None)
    return planned


def _near(draft: Draft, path: str, targets: list[str]) -> list[str]:
    """Mostly, a file imports what lies beside or below it."""
    folder = paths.parent(path).partition("/.claude")[0]
    near = [target for target in targets if target != path and paths.is_within(target, folder)]
    return near if near and draft.chance(0.7) else targets


def _link(draft: Draft, planned: dict[str, str | None]) -> None:
    store = draft.pick((f"{draft.cwd}/shared", f"{draft.cwd}/shared", f"{HOME}/dotfiles", f"{draft.project_root}/ai"))
    kind = draft.weighted({"moved file": 3, "second name": 3, "moved folder": 3, "source folder": 2, "broken": 0.5})
    if kind == "source folder" or not planned:
        folder, alias = draft.pick([*draft.folders, *draft.elsewhere]), f"{draft.pick([draft.cwd, *draft.folders])}/ln"
        if draft.link(alias, folder):
            draft.aliases += [
                alias + path[len(folder) :] for path in (*draft.sources, *planned) if folder + "/" in path
            ]
        return
    path = draft.pick(list(planned))
    if kind == "moved folder":
        folder = paths.parent(path)
        folder = paths.parent(folder) if folder.endswith("/.claude/rules") and draft.chance(0.4) else folder
        target = f"{store}/{paths.name(folder).lstrip('.')}"
        if folder != draft.config and "/.claude" in folder and draft.link(folder, target):
            for inner in [inner for inner in planned if paths.is_within(inner, folder)]:
                planned[target + inner[len(folder) :]] = planned.pop(inner)
                draft.aliases.append(inner)
        return
    beside = f"{paths.parent(path)}/AGENTS.md"
    target = {
        "moved file": f"{store}/{draft.pick((paths.name(path), 'moved.md', 'moved.txt'))}",
        "second name": beside if draft.chance(0.5) else draft.pick(list(planned)),
        "broken": f"{store}/gone.md",
    }[kind]
    if target != path and draft.link(path, target):
        base = planned.pop(path)
        draft.aliases.append(path)
        if kind != "broken":
            planned.setdefault(target, base)


def _memory(draft: Draft) -> None:
    owner = draft.cwd if draft.chance(0.1) else draft.project_root
    folder = f"{draft.config}/projects/{re.sub('[^A-Za-z0-9]', '-', owner)}/memory"
    if draft.chance(0.15):
        folder = draft.pick((f"{HOME}/notes", f"{draft.cwd}/.memory"))
        draft.layer()["autoMemoryDirectory"] = draft.pick((folder, folder.replace(HOME, "~"), "notes"))
    made = {}
    if draft.chance(0.85):
        made["MEMORY.md"] = memory_text(draft)
    for name in draft.some(("topic.md", "feedback_tests.md", "sub/deep.md"), 0, 2):
        head = frontmatter({"name": "A topic", "description": "about it " * draft.pick((1, 20)), "type": "project"})
        made[name] = head * draft.chance(0.7) + f"fact {draft.mark('TOPIC')}\n"
    draft.instructions += [f"{folder}/{name}" for name, text in made.items() if draft.put(f"{folder}/{name}", text)]


def memory_text(draft: Draft) -> str:
    count, width = draft.pick(((0, 0), (0, 0), (0, 0), (197, 1), (199, 1), (230, 1), (120, 220), (210, 130)))
    lines = [f"memory {draft.mark('MEMORY')}", *draft.some(_MEMORY_LINES, 0, 3)]
    lines += [f"- {number} {'x' * width}" for number in range(count)]
    return "\n".join([*lines, draft.mark("LAST")]) + "\n"
