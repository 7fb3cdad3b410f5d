"""Plugins: given on the command line, in a folder that is a marketplace, or installed from one."""

import json
from typing import Any

from ctxsim.live.differential.generator import hooks, skills
from ctxsim.live.differential.generator.builder import CaseBuilder, frontmatter

_NAME = "kit"


def add(builder: CaseBuilder) -> None:
    if not builder.has("plugins"):
        return
    kind = builder.pick(("argument", "argument", "directory", "git"))
    root = f"{builder.config}/plugins/cache/shop/{_NAME}/1.0.0" if kind == "git" else f"/srv/shop/{_NAME}"
    _add_contents(builder, root)
    if kind == "argument":
        builder.args += ["--plugin-dir", root]
        return
    market = f"{builder.config}/plugins/marketplaces/shop" if kind == "git" else "/srv/shop"
    source = {"source": kind} | ({"url": "file:///srv/shop.git"} if kind == "git" else {"path": market})
    known = {"shop": {"source": source, "installLocation": market, "lastUpdated": "2026-01-01T00:00:00.000Z"}}
    builder.put(f"{builder.config}/plugins/known_marketplaces.json", json.dumps(known))
    listed = {"name": "shop", "owner": {"name": "dev"}, "plugins": [{"name": _NAME, "source": f"./{_NAME}"}]}
    builder.put(f"{market}/.claude-plugin/marketplace.json", json.dumps(listed))
    if kind == "git":
        installed = {f"{_NAME}@shop": [{"scope": "user", "installPath": root, "version": "1.0.0"}]}
        builder.put(
            f"{builder.config}/plugins/installed_plugins.json", json.dumps({"version": 2, "plugins": installed})
        )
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
    if builder.chance(0.5):
        builder.put(f"{root}/hooks/hooks.json", json.dumps({"hooks": hooks.table(builder, hooks.EVENTS)}))
    if builder.chance(0.9):
        builder.put(f"{root}/.claude-plugin/plugin.json", json.dumps(manifest))
