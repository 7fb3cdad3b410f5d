"""Skills, commands, agents, output styles and the system prompt."""

import json
from typing import Any

from ctxsim import paths
from ctxsim.live.differential.generator import hooks, instructions, patterns
from ctxsim.live.differential.generator.draft import MANAGED, Draft, frontmatter

SKILLS = ("ship", "tidy", "triage", "notes")
AGENTS = ("helper", "auditor", "scout")
_TOOLS = ("Read, Grep", "Read, Skill", "Read, Edit, Write, Bash", "Read, Agent", ["Read", "Bash", "Skill"])


def add(draft: Draft) -> None:
    if draft.has("skills"):
        for _ in draft.times(1, 5):
            _add_skill(draft)
        _tune_listing(draft)
    if draft.has("agents"):
        for _ in draft.times(1, 3):
            _add_agent(draft)
        if draft.agents and draft.chance(0.08):
            draft.args += ["--agent", draft.agents[0]]
    if draft.has("prompts"):
        _add_prompts(draft)


def skill_text(draft: Draft, *, sleeps: bool = False, **given: Any) -> str:
    # An older client lists a woken skill after a delay that varies, so such a description carries no mark.
    description = "a skill" if sleeps else f"{draft.mark('DESC')}{' long' * draft.pick((0, 0, 0, 40, 320))}"
    optional: list[tuple[float, str, Any]] = [
        (1 if sleeps else 0.85, "description", description + ("" if sleeps else f" {draft.mark('TAIL')}")),
        (0 if sleeps else 0.15, "when_to_use", draft.mark("WHEN")),
        (0.12, "name", draft.pick((*SKILLS, "alias"))),
        (0.12, "disable-model-invocation", True),
        (0.1, "user-invocable", False),
        (0.1, "arguments", ["first", "second"]),
    ]
    fields = {key: value for share, key, value in optional if draft.chance(share)} | given
    if draft.has("hooks", 0.25):
        fields["hooks"] = hooks.table(draft, hooks.TOOL_EVENTS)
    lines = [f"# Do {draft.mark('BODY')}"]
    lines += draft.some(("MARK_ALL_$ARGUMENTS", "MARK_ONE_$1", "MARK_NAMED_$first", "<!-- MARK_COMMENT -->"), 0, 1)
    if draft.chance(0.15):
        lines.append(f"See @{paths.relative(draft.pick(draft.sources), draft.cwd)} first")
    if draft.has("large files", 0.4):
        lines += ["a line of filler, to make it long\n" * 600, draft.mark("END")]
    return (frontmatter(fields) if fields else "") + "\n".join(lines) + "\n"


def agent_fields(draft: Draft) -> dict[str, Any]:
    optional: list[tuple[float, str, Any]] = [
        (0.95, "description", draft.mark("AGENT")),
        (0.3, "tools", draft.pick(_TOOLS)),
        (0.1, "disallowedTools", draft.pick(("Skill", "Agent", "Write, Edit"))),
        (0.4 * bool(draft.skills), "skills", draft.some(draft.skills, 1, 2)),
        (0.35, "memory", draft.pick(("user", "project", "local"))),
        (0.15, "omitClaudeMd", True),
    ]
    return {key: value for share, key, value in optional if draft.chance(share)}


def _scope(draft: Draft) -> str:
    """A folder that may hold skills, commands, agents and output styles."""
    others = (MANAGED, draft.project_root, paths.parent(draft.cwd), *draft.added)
    return draft.pick([draft.config] * 2 + [f"{folder}/.claude" for folder in (*[draft.cwd] * 5, *others)])


def _add_skill(draft: Draft) -> None:
    name, scope = draft.pick(SKILLS), _scope(draft)
    if any(paths.is_within(scope, folder) for folder in draft.added):
        name = f"added-{len(draft.skills)}"  # what a clash with an added folder's skill does is not established
    kind = draft.weighted({"skill": 6, "command": 2, "command in a folder": 1, "sleeping": 1.5, "nested": 1.5})
    if kind == "nested":
        folder = draft.pick(draft.folders)
        draft.put(f"{folder}/.claude/skills/{name}/SKILL.md", skill_text(draft, sleeps=True))
        draft.skills.append(f"{paths.relative(folder, draft.cwd)}:{name}".replace(" ", "-"))
    elif kind == "sleeping":
        text = skill_text(draft, sleeps=True, paths=patterns.rule_pattern(draft, draft.cwd))
        draft.put(f"{scope}/skills/{name}/SKILL.md", text)
    elif kind != "skill":
        name = name if kind == "command" else f"git:{name}"
        draft.put(f"{scope}/commands/{name.replace(':', '/')}.md", skill_text(draft))
    elif draft.has("links", 0.3) and draft.link(f"{scope}/skills/{name}", f"/srv/skills/{name}"):
        draft.put(f"/srv/skills/{name}/SKILL.md", skill_text(draft))
    else:
        draft.put(f"{scope}/skills/{name}/SKILL.md", skill_text(draft))
    draft.skills.append(name)
    draft.has_sleeping_skills |= kind in ("nested", "sleeping")


def _tune_listing(draft: Draft) -> None:
    if draft.chance(0.15):
        state = draft.pick(("name-only", "user-invocable-only", "off", "on"))
        draft.layer()["skillOverrides"] = {draft.pick(draft.skills): state}
    if draft.chance(0.06):
        draft.layer()["skillListingMaxDescChars"] = draft.pick((100, 400))
    if draft.chance(0.08):
        draft.layer()["disableBundledSkills"] = True
        draft.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = draft.pick(("150", "500", "2000"))


def _add_agent(draft: Draft) -> None:
    name, fields = "Explore" if draft.chance(0.05) else draft.pick(AGENTS), agent_fields(draft)
    body = f"You are {draft.mark('PROMPT')}\n"
    if draft.chance(0.1) and "--agents" not in draft.args:
        lists = {key: fields[key].split(", ") for key in ("tools", "disallowedTools") if type(fields.get(key)) is str}
        draft.args += ["--agents", json.dumps({name: {"description": "given", "prompt": body} | fields | lists})]
    else:
        if draft.has("hooks", 0.3):
            fields["hooks"] = hooks.table(draft, hooks.TOOL_EVENTS)
        file = draft.pick((name, name, name, "other", f"team/{name}"))
        scope = _scope(draft)
        if not any(path.startswith(f"{scope}/agents/") and f'"{name}"' in draft.files[path] for path in draft.files):
            draft.put(f"{scope}/agents/{file}.md", frontmatter({"name": name} | fields) + body)
    if "memory" in fields:
        add_agent_memory(draft, name)
    draft.agents.append(name)


def add_agent_memory(draft: Draft, name: str) -> None:
    folders = [f"{draft.config}/agent-memory"]
    folders += [f"{top}/.claude/agent-memory{end}" for top in (draft.cwd, draft.project_root) for end in ("", "-local")]
    for folder in folders:
        text = instructions.memory_text(draft) if draft.chance(0.2) else f"{draft.mark('RECALLED')}\n"
        draft.put(f"{folder}/{name}/MEMORY.md", text)


def _add_prompts(draft: Draft) -> None:
    if draft.chance(0.7):
        for _ in draft.times(1, 2):
            head = frontmatter({"name": draft.pick(("terse", "Other")), "description": draft.mark("ABOUT")})
            draft.put(f"{_scope(draft)}/output-styles/terse.md", head * draft.chance(0.6) + draft.mark("STYLE"))
        draft.layer()["outputStyle"] = draft.pick(("terse", "terse", "Other"))
    for flag in draft.some(("--append-system-prompt", "--append-subagent-system-prompt", "--system-prompt"), 0, 2):
        draft.args += [flag, draft.mark("SYSTEM")]
