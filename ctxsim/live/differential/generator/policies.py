"""Settings that take away skills, agents, tools or parts of Claude Code's own prompt."""

from ctxsim.live.differential.generator.builder import CaseBuilder

_SURFACES = ("skills", "agents", "hooks", "mcp")


def add(builder: CaseBuilder) -> None:
    if not builder.has("policies"):
        return
    for _ in builder.times(1, 3):
        _add_policy(builder)


def _add_policy(builder: CaseBuilder) -> None:
    match builder.weighted({"plugins only": 3, "managed skills": 1, "listing": 1, "shell": 1}):
        case "plugins only":
            locked = True if builder.chance(0.4) else builder.some(_SURFACES, 1, 2)
            builder.layer("managed", "managed", "managed", "project")["strictPluginOnlyCustomization"] = locked
        case "managed skills":
            builder.set_variable("CLAUDE_CODE_DISABLE_POLICY_SKILLS", "1")
        case "listing":
            builder.env["CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"] = "1"
            builder.layer()["skillListingBudgetFraction"] = builder.pick((0.0002, 0.001, 0.05))
        case "shell":
            builder.layer()["disableSkillShellExecution"] = True
