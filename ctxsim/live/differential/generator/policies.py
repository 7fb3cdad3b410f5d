"""Settings that take away skills, agents, tools or parts of Claude Code's own prompt."""

from ctxsim.live.differential.generator.builder import CaseBuilder

_SURFACES = ("skills", "agents", "hooks", "mcp")
_KINDS = {"plugins only": 3, "listing": 1, "tools": 2, "deny": 1.5, "read limit": 2, "language": 1, "switch": 5}
_TOOLS = ("Read,Edit,Write,Bash", "Read,Agent,Skill", "Bash,Skill,Edit", "Read,Write,Grep,Glob,Task", "default")
_VARIABLES = (
    *("CLAUDE_CODE_DISABLE_POLICY_SKILLS", "CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS"),
    *("CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT", "DISABLE_PROMPT_CACHING"),
)
_SETTINGS = {"disableSkillShellExecution": True, "includeGitInstructions": False, "disableWorkflows": True}


def add(builder: CaseBuilder) -> None:
    if not builder.has("policies"):
        return
    for _ in builder.times(1, 3):
        _add_policy(builder)


def _add_policy(builder: CaseBuilder) -> None:
    match builder.weighted(_KINDS):
        case "plugins only":
            locked = True if builder.chance(0.4) else builder.some(_SURFACES, 1, 2)
            builder.layer("managed", "managed", "managed", "project")["strictPluginOnlyCustomization"] = locked
        case "listing":
            builder.env["CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"] = "1"
            builder.layer()["skillListingBudgetFraction"] = builder.pick((0.0002, 0.001, 0.05))
        case "tools" if "--tools" not in builder.args:
            builder.args += ["--tools", builder.pick(_TOOLS)]
        case "deny":
            builder.deny(builder.pick(("Skill", "Agent", "Bash", "Edit", "Read", "G*")))
        case "read limit":
            builder.set_variable("CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS", builder.pick(("2000", "4000", "50000")))
        case "language":
            builder.layer()["language"] = builder.mark("LANGUAGE")
        case "switch":
            name = builder.pick((*_VARIABLES, *_SETTINGS))
            if name in _SETTINGS:
                builder.layer()[name] = _SETTINGS[name]
            else:
                builder.set_variable(name, "1")
