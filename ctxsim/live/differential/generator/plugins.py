"""Plugins: given on the command line, in a folder that is a marketplace, or installed from one."""

import json
from typing import Any

from ctxsim.live.differential.generator import hooks, skills
from ctxsim.live.differential.generator.builder import CaseBuilder, frontmatter

_NAME = "kit"


def add(builder: CaseBuilder) -> None:
    if not builder.has("plugins"):
        return
    kind = builder.pick(("argument", "argument", "directory", "git", "skills folder"))
    store = f"{builder.config}/plugins"
    if builder.chance(0.15):
        store = builder.env["CLAUDE_CODE_PLUGIN_CACHE_DIR"] = "/srv/plugins"
    roots = {"git": f"{store}/cache/shop/{_NAME}/1.0.0", "skills folder": f"{builder.config}/skills/{_NAME}"}
    root = roots.get(kind, f"/srv/shop/{_NAME}")
    _add_contents(builder, root)
    if kind == "skills folder":
        return
    if kind == "argument":
        builder.args += ["--plugin-dir", root]
        return
    market = f"{store}/marketplaces/shop" if kind == "git" else "/srv/shop"
    source = {"source": kind} | ({"url": "file:///srv/shop.git"} if kind == "git" else {"path": market})
    known = {"shop": {"source": source, "installLocation": market, "lastUpdated": "2026-01-01T00:00:00.000Z"}}
    builder.put(f"{store}/known_marketplaces.json", json.dumps(known))
    entry: dict[str, Any] = {"name": _NAME, "source": f"./{_NAME}"}
    if builder.chance(0.3) and builder.put(f"{root}/extra/listed.md", skills.skill_text(builder)):
        entry["commands"] = ["./extra/listed.md"]
        builder.skills.append(f"{_NAME}:listed")
    listed = {"name": "shop", "owner": {"name": "dev"}, "plugins": [entry]}
    builder.put(f"{market}/.claude-plugin/marketplace.json", json.dumps(listed))
    if kind == "git":
        installed = {f"{_NAME}@shop": [{"scope": "user", "installPath": root, "version": "1.0.0"}]}
        builder.put(f"{store}/installed_plugins.json", json.dumps({"version": 2, "plugins": installed}))
    for _ in builder.times(1, 2):
        builder.layer().setdefault("enabledPlugins", {})[f"{_NAME}@shop"] = builder.chance(0.85)


def _add_contents(builder: CaseBuilder, root: str) -> None:
    manifest: dict[str, Any] = {"name": _NAME}
    for name in builder.some(skills.SKILLS, 1, 3):
        place = builder.pick((f"skills/{name}/SKILL.md",) * 3 + (f"commands/{name}.md", f"more/{name}/SKILL.md"))
        if place.startswith("more"):
            manifest["skills"] = ["./more"]
        builder.put(f"{root}/{place}", skills.skill_text(builder))
        builder.skills.append(f"{_NAME}:{name}")
    for name in builder.some(skills.AGENTS, 0, 1):
        fields = skills.agent_fields(builder)
        builder.put(f"{root}/agents/{name}.md", frontmatter({"name": name} | fields) + f"{builder.mark('PROMPT')}\n")
        if "memory" in fields:
            skills.add_agent_memory(builder, f"{_NAME}-{name}")
        builder.agents.append(f"{_NAME}:{name}")
        if builder.chance(0.15):
            builder.put(f"{root}/settings.json", json.dumps({"agent": name}))
    if builder.chance(0.2):
        head = frontmatter({"description": "a style", "force-for-plugin": builder.chance(0.8)})
        builder.put(f"{root}/output-styles/house.md", head + builder.mark("STYLE"))
    if builder.chance(0.5):
        builder.put(f"{root}/hooks/hooks.json", json.dumps({"hooks": hooks.table(builder, hooks.EVENTS)}))
    if builder.chance(0.9):
        builder.put(f"{root}/.claude-plugin/plugin.json", json.dumps(manifest))
