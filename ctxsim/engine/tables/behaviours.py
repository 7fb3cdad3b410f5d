"""Everything in which versions of Claude Code differ. The engine asks for a behaviour, and never compares versions.

To add a behaviour, add a field with the value that the oldest version has, and change it in `versions.VERSIONS`.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ctxsim.engine.tables.extensions import BINARY_EXTENSIONS, TEXT_EXTENSIONS
from ctxsim.engine.tables.models import FIRST_LINEUP, Lineup
from ctxsim.engine.tables.overhead_parts import FIRST_PARTS, OverheadParts
from ctxsim.engine.tables.versions import Figures
from ctxsim.text.dialects import Cutoff, PatternDialect, TextDialect, YamlDialect

Mode = Literal["terminal", "print"]


class Wrapping(NamedTuple):
    """Tokens of Claude Code's own wording around an item, measured with the `claude` counter on recorded requests."""

    startup_block: int = 74
    block_scopes: tuple[str, ...] = ("managed", "user", "project", "local", "auto_memory")
    """A file of one of these scopes opens the startup block."""
    startup_file: Mapping[str, int] = {"managed": 18, "user": 19, "project": 20, "local": 20, "auto_memory": 22}
    memory_line: int = 0
    memory_warning: Mapping[str, int] = {"lines": 62, "size": 75}
    lazy_file: int = 6
    notice: int = 89
    file_after_compaction: int = 34


class Client(NamedTuple):
    """One recorded version. The defaults are those of the oldest."""

    version: str
    figures: Figures
    wrapping: Wrapping = Wrapping()

    # Text
    text: TextDialect = TextDialect(
        drops_link_definitions=True,
        any_comment_folds_line_ends=True,
        quote_takes_any_lazy_line=True,
        trims_import_punctuation=False,
    )
    yaml: YamlDialect = YamlDialect(
        closing_bracket_needs_indent=True, repairs_crlf_lines=False, repair_spares_commented_values=False
    )
    patterns: PatternDialect = PatternDialect(nested_braces=False, brace_area=4 * 1024 * 1024)
    memory_cutoff: Cutoff = Cutoff(lines=200, units=25_000, split_character="\ufffd", cleans=False)

    # The start
    reads_agents_md: bool = False
    generates_memory_index: bool = False
    memory_folder_ignores_sources: bool = True
    """`autoMemoryDirectory` counts even in settings that `--setting-sources` leaves out."""
    bare_loads_with_added_folder: bool = True
    resolves_added_folders: bool = False
    """A relative `--add-dir` is made absolute, and `~` is expanded."""
    added_settings_follow_sources: bool = False
    """`--setting-sources` also leaves out the `enabledPlugins` of an added folder."""
    skips_home_when_config_moved: bool = False
    checks_linked_dot_claude: bool = False
    """A `.claude` that is a link out of the launch folder loses its rules."""
    refused_link_marks_target: bool = True
    """An imported link with a refused extension keeps its target from loading."""
    broken_managed_settings_stop: bool = False
    ignored_project_variables: frozenset[str] = frozenset({"CLAUDE_CODE_DISABLE_POLICY_SKILLS"})
    deny_rules_hide_instructions: bool = False
    denies_attachment_through_link: bool = False
    """A deny rule for a link's target keeps the link from being attached. A read of it is always denied."""
    denies_in_added_folders: bool = False
    """A relative deny pattern counts from each added folder too."""
    denied_read_tool_hides_files: bool = False
    """A deny rule for the whole Read tool keeps out a project's instruction files, and mentioned files."""

    # Triggers
    write_triggers: bool = False
    shell_view_triggers: bool = False
    shell_checks_output: bool = False
    """A file counts as viewed only if its lines were printed."""
    shell_keeps_folder: bool = False
    """A `cd` lasts into the next prompt."""
    shell_denial_follows_cd: bool = False
    """A deny rule for reading also stops a command that names the file after a relative `cd`."""
    shell_denial_sees_input: bool = False
    """The same for a file after `<`."""
    shell_denial_sees_link_names: bool = False
    """Such a rule counts for the path as it is written, and not only for where its links lead."""
    shell_failure_slack: int = 0
    """By how many characters a failed command's output may pass its limit and stay whole."""
    binary_extensions: frozenset[str] = BINARY_EXTENSIONS
    hides_changed_secrets: bool = False
    """The notice of a change shows no lines of a file that is named like a secret."""
    nests_by_name_prefix: bool = True
    """An added folder counts as nested if its path merely starts with that of the launch folder."""
    skips_worktree_folders: bool = False
    skips_text_in_context: bool = False
    """A lazy file whose text is in context already is not added again."""
    rereads_unchanged_files: bool = False
    """A read gives the text again, though the model has it already (auto-keeps-a-repeated-read)."""
    repeats_mentioned_range: bool = False
    """The same lines of an unchanged file are attached again at a second mention."""
    edits_unread_outside_files: bool = False
    edit_keeps_partial_sight: bool = False
    """A file that must be read before a write, since it was only named or altered, still must be after an edit."""
    memory_needs_read_before_write: bool = False
    """The model cannot write over a topic file of auto memory that it has not read."""
    blind_edit_shows_lines: bool = False
    """An edit of a file that the model has not seen gives back its first lines and those around the edit."""
    write_keeps_byte_order_mark: bool = False
    denies_link_write: bool = False
    """A write or edit of a link is denied like one without permission, so no failure hook runs. Else it fails."""
    asks_before_link_leaves: bool = False
    """A write through a linked folder that leaves the working folders needs the user's approval."""
    refuses_folder_write: bool = False
    """A write to a folder is refused before any hook hears of it, and does not just fail."""

    # Compaction and resume
    compacts_one_exchange: bool = False
    """`/compact` works straight after the first prompt of a start or a /clear."""
    auto_compaction_rereads_at_once: bool = False
    """Otherwise the startup files are read again when the next turn begins (auto-start-is-a-turn-late)."""
    refill_keeps_last_exchange: bool = True
    """A compaction that closely follows another in one turn keeps it, as the first does (auto-refills)."""
    compaction_attaches: bool = True
    """Chosen files come back raw. Otherwise only lazy files come back, as instructions."""
    checks_writes_across_compaction: bool = False
    """A write is refused if the file has changed since the model saw it, even before a compaction."""
    bare_restores_files: bool = True
    """A compaction brings files back under `--bare` too."""
    compaction_size_limit: int = 5_000
    """In Claude Code's rough tokens where files come back raw, else in bytes."""
    resume_appends_changes: bool = False
    resume_knows_triggered_skills: bool = False
    """A skill that was listed before a resume is not listed again when a file triggers it anew."""
    shows_change_of_forgotten_text: bool = True
    """The notice for a large file that the model wrote or printed shows all of it. Otherwise it shows nothing."""

    # Skills
    bundled_descriptions: tuple[int, ...] = (1135, 690, 228, 176, 163, 306, 1068, 361)
    """The characters of each description in `Figures.bundled_listing`."""
    least_bundled_listing: int = 0
    """The characters of the listing that Claude Code's own skills take under `disableBundledSkills`."""
    least_bundled_descriptions: tuple[int, ...] = ()
    workflow_skill_head: int = 0
    """With the next, the characters that the listing loses when workflows are off."""
    workflow_skill_description: int = 0
    worktree_borrows_skills: bool = False
    """A worktree with no skills folder gets the main checkout's, as it gets agents, commands and styles."""
    prefixes_added_skills: bool = False
    """A skill of an added folder whose name is taken gets the folder as a prefix, and is not left out."""
    lists_skill_aliases: bool = False
    folds_listed_space: bool = False
    relists_skills_after_compaction: bool = False
    relists_changed_skills: bool = False
    """A name that the model has been told of is listed again when its text changes."""
    unknown_command_is_prompt: bool = False
    """Mentions count after a `/name` that names no skill."""
    project_can_enable_skill_commands: bool = True
    """`disableSkillShellExecution: false` counts in project settings (plugin-skills-folder-denied)."""

    # Agents
    knows_omit_claude_md: bool = False
    skill_trigger_unranks_agents: bool = True
    """Once a skill is triggered, all agents are listed, and the first wins a name (agent-clash-after-waking)."""
    quotes_dropped_memory_line: bool = False
    resume_keeps_system_prompt: bool = False
    """What has changed in it waits for a compaction or /clear."""

    # Hooks
    project_can_enable_hooks: bool = True
    """`disableAllHooks: false` counts in project settings."""
    blocks_despite_wrong_event: bool = False
    """A hook whose output names another event can still block, by `decision` or before a tool by its status."""
    pre_compact_cap: int | None = None
    """The characters that are kept of a PreCompact hook's output."""
    drops_broken_json_output: bool = False
    quotes_errors_after_bad_json: bool = False
    """A compaction's hook that fails with unusable JSON is quoted with its standard error too."""
    resume_keeps_pre_tool_context: bool = False
    resume_keeps_side_items: bool = False
    """Otherwise only the last of parallel calls keeps its skill's and hooks' text (parallel-then-resume)."""
    refuses_bad_search_path: bool = True
    """Such a call is refused before any hook hears of it, and does not just fail."""
    spares_sound_hooks: bool = False
    """A malformed hook is dropped alone, unless it guards a tool call."""

    overhead_parts: OverheadParts = FIRST_PARTS
    language_in_history: bool = False
    """The `language` setting is a message, and not a part of the system prompt that a flag can replace."""
    style_in_history: bool = False
    """The output style is a message, and not a part of the system prompt that a flag can replace."""
    style_name_ignores_case: bool = False
    """This holds for Claude Code's own styles and the user's, and not for a project's or a plugin's."""

    managed_hooks_go_first: tuple[str, ...] = ()
    """The events at which no other hook runs once a managed one has ended with status 2."""
    bare_runs_managed_compaction_hooks: bool = False
    safe_mode_runs_managed_plugins_hooks: bool = False
    managed_hooks_hear_failures: bool = False
    """A managed PostToolUse hook runs after a failed call of the main conversation too."""

    # Models
    models: Lineup = FIRST_LINEUP
    resume_drops_default_suffix: bool = True
    """The default model has the small window after a resume (skill-listing-budget-after-resume)."""
    claude_prefix_fixes_window: bool = True
    """CLAUDE_CODE_MAX_CONTEXT_TOKENS does not count for an unknown id that starts with `claude-`."""
    window_variable_takes_units: bool = False
    """CLAUDE_CODE_AUTO_COMPACT_WINDOW reads `500k` as 500,000, and not as 500."""
    subagent_variable_wins: bool = True
    """CLAUDE_CODE_SUBAGENT_MODEL beats an agent's own model. Else it is for agents that name none."""
    explore_inherits_unknown_model: bool = False
    best_is_pinned_fable: bool = True
    """`best` is the model of ANTHROPIC_DEFAULT_FABLE_MODEL, if that is set."""
    later_model_counts_as_known: bool = True
    """`claude-opus-5-6` is taken for Opus 5. That never holds for the models that are called just 4."""

    # Limits
    text_extensions: frozenset[str] = TEXT_EXTENSIONS
    instruction_bytes: int = 4 * 1024 * 1024
    import_hops: int = 4
    read_bytes: int = 256 * 1024
    read_tokens: int = 25_000
    compaction_slots: int = 5
    notice_margin: int = 8

    def __hash__(self) -> int:
        return hash(self.version)
