"""Where clients differ on skills, agents, hooks and output styles."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExtrasDialect:
    window: int
    """The default model's context window, as the client's /context reports it."""

    # Skills
    bundled_listing: int
    """The characters of the listing's budget that the client's own skills take (skill-listing-default-budget)."""
    least_bundled_listing: int
    """The same under `disableBundledSkills`."""
    worktree_borrows_skills: bool
    """A worktree with no skills folder gets the main checkout's, as it gets agents, commands and styles."""
    lists_skill_aliases: bool
    folds_listed_space: bool
    relists_skills_after_compaction: bool
    relists_changed_skills: bool
    """A name that the model has been told of is listed again when its text changes."""
    unknown_command_is_prompt: bool
    """Mentions count after a `/name` that names no skill."""

    # Agents
    knows_omit_claude_md: bool
    waking_unranks_agents: bool
    """Once a skill has woken, every agent is listed, and the first found wins a name (agent-clash-after-waking)."""
    quotes_dropped_memory_line: bool
    resume_keeps_system_prompt: bool
    """What has changed in it waits for a compaction or /clear."""

    # Hooks
    project_can_enable_hooks: bool
    """`disableAllHooks: false` counts in project settings."""
    pre_compact_cap: int | None
    """The characters that are kept of a PreCompact hook's output."""
    drops_broken_json_output: bool
    resume_keeps_pre_tool_context: bool
    refuses_bad_search_path: bool
    """Such a call is refused before any hook hears of it, and does not just fail."""
    spares_sound_hooks: bool
    """A malformed hook is dropped alone, unless it guards a tool call."""

    style_in_history: bool
    """The output style is a message, and not a part of the system prompt that a flag can replace."""

    managed_hooks_hear_failures: bool
    """A managed PostToolUse hook runs after a failed call of the main conversation too."""
    resumed_listing_budget: int | None
    """The skill listing's budget after a resume, if it is another (skill-listing-budget-after-resume)."""
