"""Skills, commands, agents, output styles and the system prompt."""

import json
from typing import Any

from ctxsim import paths
from ctxsim.live.differential.generator import hooks, instructions, patterns
from ctxsim.live.differential.generator.builder import MANAGED, CaseBuilder, frontmatter

SKILLS = ("ship", "tidy", "triage", "notes")
AGENTS = ("helper", "auditor", "scout")
_TOOLS = ("Read, Grep", "Read, Skill", "Read, Edit, Write, Bash", "Read, Agent", ["Read", "Bash", "Skill"])


def add(builder: CaseBuilder) -> None:
    if builder.has("skills"):
        for _ in builder.times(1, 5):
            _add_skill(builder)
        _tune_listing(builder)
    if builder.has("agents"):
        for _ in builder.times(1, 3):
            _add_agent(builder)
        if builder.agents and builder.chance(0.08):
            builder.args += ["--agent", builder.agents[0]]
    if builder.has("prompts"):
        _add_prompts(builder)


def skill_text(builder: CaseBuilder, *, has_paths: bool = False, **given: Any) -> str:
    # An older version lists a triggered skill after a delay that varies, so such a description carries no mark.
    description = "a skill" if has_paths else f"{builder.mark('DESC')}{' long' * builder.pick((0, 0, 0, 40, 320))}"
    optional: list[tuple[float, str, Any]] = [
        (1 if has_paths else 0.85, "description", description + ("" if has_paths else f" {builder.mark('TAIL')}")),
        (0 if has_paths else 0.15, "when_to_use", builder.mark("WHEN")),
        (0.12, "name", builder.pick((*SKILLS, "alias"))),
        (0.12, "disable-model-invocation", True),
        (0.1, "user-invocable", False),
        (0.1, "arguments", ["first", "second"]),
    ]
    fields = {key: value for share, key, value in optional if builder.chance(share)} | given
    if builder.has("hooks", 0.25):
        fields["hooks"] = hooks.table(builder, hooks.TOOL_EVENTS)
    lines = [f"# Do {builder.mark('BODY')}"]
    lines += builder.some(("MARK_ALL_$ARGUMENTS", "MARK_ONE_$1", "MARK_NAMED_$first", "<!-- MARK_COMMENT -->"), 0, 1)
    if builder.chance(0.15):
        lines.append(f"See @{paths.relative(builder.pick(builder.sources), builder.cwd)} first")
    if builder.has("policies", 0.3):
        lines.append(f"Now: !`echo {builder.mark('SHELL')}`")
    if builder.has("large files", 0.4):
        lines += ["a line of filler, to make it long\n" * 600, builder.mark("END")]
    return (frontmatter(fields) if fields else "") + "\n".join(lines) + "\n"


def agent_fields(builder: CaseBuilder) -> dict[str, Any]:
    optional: list[tuple[float, str, Any]] = [
        (0.95, "description", builder.mark("AGENT")),
        (0.3, "tools", builder.pick(_TOOLS)),
        (0.1, "disallowedTools", builder.pick(("Skill", "Agent", "Write, Edit"))),
        (0.4 if builder.skills else 0, "skills", builder.some(builder.skills, 1, 2)),
        (0.35, "memory", builder.pick(("user", "project", "local"))),
        (0.15, "omitClaudeMd", True),
    ]
    return {key: value for share, key, value in optional if builder.chance(share)}


def _scope(builder: CaseBuilder) -> str:
    """Return a folder that may hold skills, commands, agents and output styles."""
    others = (MANAGED, builder.project_root, paths.parent(builder.cwd), *builder.added)
    return builder.pick([builder.config] * 2 + [f"{folder}/.claude" for folder in (*[builder.cwd] * 5, *others)])


def _add_skill(builder: CaseBuilder) -> None:
    name, scope = builder.pick(SKILLS), _scope(builder)
    if any(paths.is_within(scope, folder) for folder in builder.added):
        name = f"added-{len(builder.skills)}"  # what a clash with an added folder's skill does is not established
    kind = builder.weighted({"skill": 6, "command": 2, "command in a folder": 1, "sleeping": 1.5, "nested": 1.5})
    if kind == "nested":
        folder = builder.pick(builder.folders)
        builder.put(f"{folder}/.claude/skills/{name}/SKILL.md", skill_text(builder, has_paths=True))
        builder.skills.append(f"{paths.relative(folder, builder.cwd)}:{name}".replace(" ", "-"))
    elif kind == "sleeping":
        text = skill_text(builder, has_paths=True, paths=patterns.rule_pattern(builder, builder.cwd))
        builder.put(f"{scope}/skills/{name}/SKILL.md", text)
    elif kind != "skill":
        name = name if kind == "command" else f"git:{name}"
        builder.put(f"{scope}/commands/{name.replace(':', '/')}.md", skill_text(builder))
    elif builder.has("links", 0.3) and builder.link(f"{scope}/skills/{name}", f"/srv/skills/{name}"):
        builder.put(f"/srv/skills/{name}/SKILL.md", skill_text(builder))
    else:
        builder.put(f"{scope}/skills/{name}/SKILL.md", skill_text(builder))
    builder.skills.append(name)
    builder.has_skills_with_paths |= kind in ("nested", "sleeping")


def _tune_listing(builder: CaseBuilder) -> None:
    if builder.chance(0.15):
        state = builder.pick(("name-only", "user-invocable-only", "off", "on"))
        builder.layer()["skillOverrides"] = {builder.pick(builder.skills): state}
    if builder.chance(0.06):
        builder.layer()["skillListingMaxDescChars"] = builder.pick((100, 400))
    if builder.chance(0.08):
        builder.layer()["disableBundledSkills"] = True
        builder.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = builder.pick(("150", "500", "2000"))


def _add_agent(builder: CaseBuilder) -> None:
    name, fields = "Explore" if builder.chance(0.05) else builder.pick(AGENTS), agent_fields(builder)
    body = f"You are {builder.mark('PROMPT')}\n"
    if builder.chance(0.1) and "--agents" not in builder.args:
        lists = {key: fields[key].split(", ") for key in ("tools", "disallowedTools") if type(fields.get(key)) is str}
        builder.args += ["--agents", json.dumps({name: {"description": "given", "prompt": body} | fields | lists})]
    else:
        if builder.has("hooks", 0.3):
            fields["hooks"] = hooks.table(builder, hooks.TOOL_EVENTS)
        file = builder.pick((name, name, name, "other", f"team/{name}"))
        scope = _scope(builder)
        if not any(
            path.startswith(f"{scope}/agents/") and f'"{name}"' in builder.files[path] for path in builder.files
        ):
            builder.put(f"{scope}/agents/{file}.md", frontmatter({"name": name} | fields) + body)
    if "memory" in fields:
        add_agent_memory(builder, name)
    builder.agents.append(name)


def add_agent_memory(builder: CaseBuilder, name: str) -> None:
    folders = [f"{builder.config}/agent-memory"]
    folders += [
        f"{top}/.claude/agent-memory{end}" for top in (builder.cwd, builder.project_root) for end in ("", "-local")
    ]
    for folder in folders:
        text = instructions.memory_text(builder) if builder.chance(0.2) else f"{builder.mark('RECALLED')}\n"
        builder.put(f"{folder}/{name}/MEMORY.md", text)


def _add_prompts(builder: CaseBuilder) -> None:
    if builder.chance(0.7):
        for _ in builder.times(1, 2):
            fields = {"name": builder.pick(("terse", "Other")), "description": builder.mark("ABOUT")}
            head = frontmatter(fields | {"keep-coding-instructions": builder.chance(0.3)})
            builder.put(
                f"{_scope(builder)}/output-styles/terse.md",
                (head if builder.chance(0.6) else "") + builder.mark("STYLE"),
            )
        builder.layer()["outputStyle"] = builder.pick(("terse", "terse", "Other"))
    for flag in builder.some(("--append-system-prompt", "--append-subagent-system-prompt", "--system-prompt"), 0, 2):
        builder.args += [flag, builder.mark("SYSTEM")]
