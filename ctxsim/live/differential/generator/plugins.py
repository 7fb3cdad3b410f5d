"""Plugins: given on the command line, in a folder that is a marketplace, or installed from one."""

import json
from typing import Any

from ctxsim.live.differential.generator import hooks, skills
from ctxsim.live.differential.generator.draft import Draft, frontmatter

_NAME = "kit"


def add(draft: Draft) -> None:
    if not draft.has("plugins"):
        return
    kind = draft.pick(("argument", "argument", "directory", "git"))
    root = f"{draft.config}/plugins/cache/shop/{_NAME}/1.0.0" if kind == "git" else f"/srv/shop/{_NAME}"
    _add_contents(draft, root)
    if kind == "argument":
        draft.args += ["--plugin-dir", root]
        return
    market = f"{draft.config}/plugins/marketplaces/shop" if kind == "git" else "/srv/shop"
    source = {"source": kind} | ({"url": "file:///srv/shop.git"} if kind == "git" else {"path": market})
    known = {"shop": {"source": source, "installLocation": market, "lastUpdated": "2026-01-01T00:00:00.000Z"}}
    draft.put(f"{draft.config}/plugins/known_marketplaces.json", json.dumps(known))
    listed = {"name": "shop", "owner": {"name": "dev"}, "plugins": [{"name": _NAME, "source": f"./{_NAME}"}]}
    draft.put(f"{market}/.claude-plugin/marketplace.json", json.dumps(listed))
    if kind == "git":
        installed = {f"{_NAME}@shop": [{"scope": "user", "installPath": root, "version": "1.0.0"}]}
        draft.put(f"{draft.config}/plugins/installed_plugins.json", json.dumps({"version": 2, "plugins": installed}))
    for _ in draft.times(1, 2):
        draft.layer().setdefault("enabledPlugins", {})[f"{_NAME}@shop"] = draft.chance(0.85)


def _add_contents(draft: Draft, root: str) -> None:
    manifest: dict[str, Any] = {"name": _NAME}
    for name in draft.some(skills.SKILLS, 1, 3):
        place = draft.pick((f"skills/{name}/SKILL.md",) * 3 + (f"commands/{name}.md", f"more/{name}/SKILL.md"))
        if place.startswith("more"):
            manifest["skills"] = ["./more"]
        draft.put(f"{root}/{place}", skills.skill_text(draft))
        draft.skills.append(f"{_NAME}:{name}")
    for name in draft.some(skills.AGENTS, 0, 1):
        fields = skills.agent_fields(draft)
        draft.put(f"{root}/agents/{name}.md", frontmatter({"name": name} | fields) + f"{draft.mark('PROMPT')}\n")
        if "memory" in fields:
            skills.add_agent_memory(draft, f"{_NAME}-{name}")
        draft.agents.append(f"{_NAME}:{name}")
    if draft.chance(0.5):
        draft.put(f"{root}/hooks/hooks.json", json.dumps({"hooks": hooks.table(draft, hooks.EVENTS)}))
    if draft.chance(0.9):
        draft.put(f"{root}/.claude-plugin/plugin.json", json.dumps(manifest))
