"""Instruction files of every scope, what they import, links among them, and auto memory."""

import re

from ctxsim import paths
from ctxsim.live.case import HOME
from ctxsim.live.differential.generator import patterns, prose
from ctxsim.live.differential.generator.builder import MANAGED, CaseBuilder, frontmatter

_RULES = ("a.md", "b.md", "style.md", "Zed.md", "team/a.md", "team/deep/c.md", ".hidden.md", "d.txt", "CLAUDE.md")
_IMPORTED = ("guide.md", "docs/a.md", "docs/b.md", "my notes.md", "my_notes_v2.md", "conf.yaml", "r.mdc", "LICENSE")
_MEMORY_LINES = ("- [Topic](topic.md) — a fact", "> quoted", "<!-- c -->", "@topic.md", "", "规范 😀", "a\u200bb")


def add(builder: CaseBuilder) -> None:
    planned = _plan(builder)
    if builder.has("links"):
        for _ in builder.times(1, 3):
            _link(builder, planned)
    targets = [*planned, *builder.aliases, *builder.some(builder.sources, 0, 2), f"{builder.cwd}/missing.md"]
    for path, base in planned.items():
        head = patterns.rule_head(builder, base) if base and builder.chance(0.65) else ""
        if builder.put(path, prose.text(builder, path, _near(builder, path, targets), head)):
            builder.instructions.append(path)
    builder.rules = [path for path, base in planned.items() if base]
    if builder.has("AGENTS.md", 0.15) and builder.instructions:
        original = builder.pick(builder.instructions)
        builder.put(f"{builder.pick([builder.cwd, *builder.folders])}/AGENTS.md", builder.files[original])
    if builder.has("memory"):
        _memory(builder)


def _plan(builder: CaseBuilder) -> dict[str, str | None]:
    """Return each file to be created, and for a rule, where its patterns count from."""
    planned: dict[str, str | None] = {}

    def rules(folder: str, base: str, share: float) -> None:
        if builder.has("rules", share):
            planned.update({f"{folder}/{name}": base for name in builder.some(_RULES, 1, 3)})

    for folder, rules_folder, share in ((MANAGED, ".claude/rules", 0.12), (builder.config, "rules", 0.3)):
        if builder.chance(share):
            planned[f"{folder}/CLAUDE.md"] = None
        rules(f"{folder}/{rules_folder}", builder.cwd, share)
    # One CLAUDE.md on the walk turns every AGENTS.md off.
    walked = 0.0 if builder.has("AGENTS.md", 0.55) else 1.0
    shares = dict.fromkeys(builder.elsewhere, 0.4) | dict.fromkeys(builder.folders, 0.55)
    shares |= dict.fromkeys(paths.lineage(builder.cwd), 0.2) | dict.fromkeys([builder.project_root, builder.cwd], 0.85)
    for folder, share in shares.items():
        is_walked = paths.is_within(builder.cwd, folder)
        for name, part in (("CLAUDE.md", 1), (".claude/CLAUDE.md", 0.25), ("CLAUDE.local.md", 0.25)):
            if builder.chance(share * part * (walked if is_walked else 1)):
                planned[f"{folder}/{name}"] = None
        for name, part in (("AGENTS.md", 1), (".claude/AGENTS.md", 0.15)):
            if builder.has("AGENTS.md", share * part):
                planned[f"{folder}/{name}"] = None
        rules(f"{folder}/.claude/rules", folder, share if is_walked else share / 2)
    if builder.has("imports"):
        for _ in builder.times(2, 5):
            folder = paths.parent(builder.pick([*planned, f"{builder.cwd}/CLAUDE.md"]))
            planned.setdefault(f"{folder}/{builder.pick(_IMPORTED)}", folder if builder.chance(0.15) else None)
    return planned


def _near(builder: CaseBuilder, path: str, targets: list[str]) -> list[str]:
    """Mostly, a file imports what lies beside or below it."""
    folder = paths.parent(path).partition("/.claude")[0]
    near = [target for target in targets if target != path and paths.is_within(target, folder)]
    return near if near and builder.chance(0.7) else targets


def _link(builder: CaseBuilder, planned: dict[str, str | None]) -> None:
    store = builder.pick(
        (f"{builder.cwd}/shared", f"{builder.cwd}/shared", f"{HOME}/dotfiles", f"{builder.project_root}/ai")
    )
    kind = builder.weighted({"moved file": 3, "second name": 3, "moved folder": 3, "source folder": 2, "broken": 0.5})
    if kind == "source folder" or not planned:
        folder, alias = (
            builder.pick([*builder.folders, *builder.elsewhere]),
            f"{builder.pick([builder.cwd, *builder.folders])}/ln",
        )
        if builder.link(alias, folder):
            builder.aliases += [
                alias + path[len(folder) :] for path in (*builder.sources, *planned) if folder + "/" in path
            ]
        return
    path = builder.pick(list(planned))
    if kind == "moved folder":
        folder = paths.parent(path)
        folder = paths.parent(folder) if folder.endswith("/.claude/rules") and builder.chance(0.4) else folder
        target = f"{store}/{paths.name(folder).lstrip('.')}"
        if folder != builder.config and "/.claude" in folder and builder.link(folder, target):
            for inner in [inner for inner in planned if paths.is_within(inner, folder)]:
                planned[target + inner[len(folder) :]] = planned.pop(inner)
                builder.aliases.append(inner)
        return
    beside = f"{paths.parent(path)}/AGENTS.md"
    target = {
        "moved file": f"{store}/{builder.pick((paths.name(path), 'moved.md', 'moved.txt'))}",
        "second name": beside if builder.chance(0.5) else builder.pick(list(planned)),
        "broken": f"{store}/gone.md",
    }[kind]
    if target != path and builder.link(path, target):
        base = planned.pop(path)
        builder.aliases.append(path)
        if kind != "broken":
            planned.setdefault(target, base)


def _memory(builder: CaseBuilder) -> None:
    owner = builder.cwd if builder.chance(0.1) else builder.project_root
    folder = f"{builder.config}/projects/{re.sub('[^A-Za-z0-9]', '-', owner)}/memory"
    if builder.chance(0.15):
        folder = builder.pick((f"{HOME}/notes", f"{builder.cwd}/.memory"))
        builder.layer()["autoMemoryDirectory"] = builder.pick((folder, folder.replace(HOME, "~"), "notes"))
    texts = {}
    if builder.chance(0.85):
        texts["MEMORY.md"] = memory_text(builder)
    for name in builder.some(("topic.md", "feedback_tests.md", "sub/deep.md"), 0, 2):
        head = frontmatter({"name": "A topic", "description": "about it " * builder.pick((1, 20)), "type": "project"})
        texts[name] = (head if builder.chance(0.7) else "") + f"fact {builder.mark('TOPIC')}\n"
    builder.instructions += [
        f"{folder}/{name}" for name, text in texts.items() if builder.put(f"{folder}/{name}", text)
    ]


def memory_text(builder: CaseBuilder) -> str:
    count, width = builder.pick(((0, 0), (0, 0), (0, 0), (197, 1), (199, 1), (230, 1), (120, 220), (210, 130)))
    lines = [f"memory {builder.mark('MEMORY')}", *builder.some(_MEMORY_LINES, 0, 3)]
    lines += [f"- {number} {'x' * width}" for number in range(count)]
    return "\n".join([*lines, builder.mark("LAST")]) + "\n"
