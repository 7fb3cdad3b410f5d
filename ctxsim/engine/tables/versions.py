"""The recorded versions of Claude Code, and what changed in each. To add a version, add a row to `VERSIONS`."""

from collections.abc import Mapping
from typing import NamedTuple

from ctxsim.engine.tables.extensions import BINARY_EXTENSIONS, extensions
from ctxsim.engine.tables.models import LATEST_LINEUP
from ctxsim.engine.tables.overhead_parts import LATEST_PARTS


class Figures(NamedTuple):
    """The size of a version's own wording, as `python -m ctxsim.live.record figures` measures it.

    All are tokens of the `claude` counter, except `bundled_listing`, which is in characters.
    """

    print_prompt: int
    terminal_prompt: int
    print_tools: int
    terminal_tools: int
    first_request: int
    bundled_listing: int


class Release(NamedTuple):
    figures: Figures
    changes: Mapping[str, object]
    """New values for the fields of `behaviours.Client`. A name with a dot is a field of one of its parts."""


_SWITCHES = frozenset({"CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_DISABLE_POLICY_SKILLS"})

VERSIONS = {
    "2.1.240": Release(Figures(3093, 3167, 22064, 26147, 2242, 4276), {}),
    "2.1.246": Release(Figures(3093, 3167, 22354, 26437, 2363, 4731), {"ignored_project_variables": _SWITCHES}),
    "2.1.247": Release(Figures(3092, 3166, 22354, 26437, 2363, 4731), {"shell_failure_slack": 1024}),
    "2.1.248": Release(Figures(3093, 3167, 17971, 22054, 2448, 5014), {"drops_broken_json_output": True}),
    "2.1.251": Release(
        Figures(3091, 3165, 17994, 22077, 2541, 5315), {"ignored_project_variables": _SWITCHES | {"CLAUDE_CONFIG_DIR"}}
    ),
    "2.1.257": Release(
        Figures(3102, 3176, 17994, 22077, 2589, 5315),
        {
            "spares_sound_hooks": True,
            "skill_trigger_unranks_agents": False,
            "shell_denial_sees_input": True,
        },
    ),
    "2.1.259": Release(
        Figures(3102, 3176, 17994, 22077, 2589, 5315),
        {
            "broken_managed_settings_stop": True,
            "shell_denial_follows_cd": True,
        },
    ),
    "2.1.260": Release(Figures(3104, 3178, 17994, 22077, 2589, 5315), {"refuses_bad_search_path": False}),
    "2.1.261": Release(Figures(3103, 3177, 17994, 22077, 2589, 5315), {"resume_keeps_pre_tool_context": True}),
    "2.1.268": Release(
        Figures(2958, 3032, 18011, 22094, 2786, 5315),
        {
            "resume_appends_changes": True,
            "quotes_dropped_memory_line": True,
            "resume_keeps_system_prompt": True,
            "style_in_history": True,
            "shell_denial_sees_link_names": True,
        },
    ),
    "2.1.269": Release(Figures(2958, 3032, 18011, 22094, 2862, 5315), {"compacts_one_exchange": True}),
    "2.1.271": Release(
        Figures(2957, 3031, 18166, 22249, 2862, 5315),
        {
            "knows_omit_claude_md": True,
            "resume_drops_default_suffix": False,
        },
    ),
    "2.1.274": Release(Figures(2957, 3031, 18268, 22351, 2876, 5362), {"unknown_command_is_prompt": True}),
    "2.1.277": Release(Figures(2957, 3031, 17750, 21833, 2876, 5362), {"worktree_borrows_skills": True}),
    "2.1.280": Release(
        Figures(1942, 2016, 17811, 21833, 2919, 5362), {"denies_link_write": True, "asks_before_link_leaves": True}
    ),
    "2.1.281": Release(
        Figures(1944, 2018, 17811, 21833, 2919, 5362),
        {
            "reads_agents_md": True,
            "shows_change_of_forgotten_text": False,
            "skips_text_in_context": True,
            "managed_hooks_hear_failures": True,
            "managed_hooks_go_first": ("PreToolUse",),
        },
    ),
    "2.1.283": Release(Figures(1943, 2017, 17811, 21833, 2919, 5362), {"edit_keeps_partial_sight": True}),
    "2.1.284": Release(
        Figures(1947, 2021, 17816, 21838, 2919, 5362),
        {
            "memory_cutoff.split_character": "",
            "memory_cutoff.cleans": True,
            "checks_linked_dot_claude": True,
        },
    ),
    "2.1.285": Release(Figures(1948, 2022, 17923, 21945, 2905, 5362), {"generates_memory_index": True}),
    "2.1.286": Release(
        Figures(1948, 2022, 17923, 21945, 2993, 5612),
        {
            "bare_loads_with_added_folder": False,
            "bare_restores_files": False,
            "nests_by_name_prefix": False,
            "skips_worktree_folders": True,
            "managed_hooks_go_first": ("PreToolUse", "SessionStart", "SubagentStart", "PostCompact"),
        },
    ),
    "2.1.287": Release(Figures(1948, 2022, 17923, 21945, 2993, 5612), {"bare_runs_managed_compaction_hooks": True}),
    "2.1.288": Release(Figures(1948, 2022, 17923, 21852, 3040, 5761), {"write_triggers": True}),
    "2.1.289": Release(Figures(1948, 2022, 17923, 21852, 3040, 5761), {"denies_attachment_through_link": True}),
    "2.1.290": Release(
        Figures(1947, 2021, 17987, 21916, 3181, 5753),
        {
            "deny_rules_hide_instructions": True,
            "lists_skill_aliases": True,
            "ignored_project_variables": _SWITCHES | {"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_DISABLE_ATTACHMENTS"},
        },
    ),
    "2.1.293": Release(
        Figures(1934, 2008, 18116, 22073, 3181, 5753),
        {
            "shell_view_triggers": True,
            "shell_keeps_folder": True,
        },
    ),
    "2.1.295": Release(
        Figures(1938, 2012, 18116, 22073, 3189, 5772),
        {
            "shell_checks_output": True,
            "memory_folder_ignores_sources": False,
        },
    ),
    "2.1.299": Release(Figures(1939, 2013, 18272, 22229, 3189, 5772), {"write_keeps_byte_order_mark": True}),
    "2.1.300": Release(Figures(1939, 2013, 18272, 22251, 3189, 5772), {"folds_listed_space": True}),
    "2.1.301": Release(
        Figures(1938, 2012, 18272, 22251, 3189, 5772),
        {"binary_extensions": BINARY_EXTENSIONS | extensions("parquet npy heic avif zst whl apk dmg")},
    ),
    "2.1.302": Release(Figures(1937, 2011, 18408, 22251, 3189, 5772), {"yaml.closing_bracket_needs_indent": False}),
    "2.1.304": Release(
        Figures(1937, 2011, 11250, 12647, 3334, 5770),
        {
            "relists_skills_after_compaction": True,
            "relists_changed_skills": True,
            "resume_knows_triggered_skills": True,
            "overhead_parts": LATEST_PARTS,  # from here on, the figures are nearer to those of 2.1.358
        },
    ),
    "2.1.309": Release(Figures(1938, 2012, 11749, 13146, 3334, 5770), {"prefixes_added_skills": True}),
    "2.1.314": Release(Figures(1968, 2042, 11831, 13312, 3403, 5968), {"pre_compact_cap": 10000}),
    "2.1.317": Release(
        Figures(1962, 2036, 11831, 13312, 3403, 5968),
        {
            "rereads_unchanged_files": True,
            "repeats_mentioned_range": True,
            "added_settings_follow_sources": True,
        },
    ),
    "2.1.326": Release(Figures(1972, 2046, 11906, 13387, 3433, 6066), {"safe_mode_runs_managed_plugins_hooks": True}),
    "2.1.327": Release(Figures(1970, 2044, 12059, 13540, 3433, 6066), {"resolves_added_folders": True}),
    "2.1.330": Release(
        Figures(2302, 2376, 12280, 13761, 3469, 6076),
        {
            "text.drops_link_definitions": False,
            "text.any_comment_folds_line_ends": False,
        },
    ),
    "2.1.331": Release(Figures(2302, 2376, 12280, 13761, 3469, 6076), {"text.quote_takes_any_lazy_line": False}),
    "2.1.333": Release(Figures(2302, 2376, 12276, 13757, 3469, 6076), {"yaml.repairs_crlf_lines": True}),
    "2.1.334": Release(Figures(2302, 2376, 12277, 13758, 3469, 6076), {"patterns.nested_braces": True}),
    "2.1.339": Release(
        Figures(2304, 2378, 12317, 13511, 3477, 6089),
        {
            "text.trims_import_punctuation": True,
            "yaml.repair_spares_commented_values": True,
        },
    ),
    "2.1.340": Release(
        Figures(2302, 2376, 12317, 13511, 3477, 6089),
        {
            "yaml.longest_block": 65536,
            "patterns.brace_area": None,
            "patterns.brace_characters": 262144,
        },
    ),
    "2.1.345": Release(
        Figures(2304, 2378, 12330, 13481, 3477, 6085),
        {
            "refused_link_marks_target": False,
            "compaction_attaches": False,
            "checks_writes_across_compaction": True,
            "compaction_size_limit": 20000,
            "wrapping.file_after_compaction": 58,
        },
    ),
    "2.1.347": Release(
        Figures(2304, 2378, 12386, 13537, 3477, 6085),
        {"skips_home_when_config_moved": True, "memory_needs_read_before_write": True},
    ),
    "2.1.353": Release(
        Figures(2303, 2377, 12394, 13545, 3553, 6316),
        {
            "edits_unread_outside_files": True,
            "blind_edit_shows_lines": True,
            "project_can_enable_hooks": False,
        },
    ),
    # These sizes are measured on the oldest and the newest client only.
    "2.1.358": Release(
        Figures(2304, 2378, 12386, 13537, 3554, 6316),
        {
            "hides_changed_secrets": True,
            "models": LATEST_LINEUP,
            "language_in_history": True,
            "denied_read_tool_hides_files": True,
            "claude_prefix_fixes_window": False,
            "window_variable_takes_units": True,
            "subagent_variable_wins": False,
            "explore_inherits_unknown_model": True,
            "best_is_pinned_fable": False,
            "later_model_counts_as_known": False,
            "least_bundled_listing": 275,
            "least_bundled_descriptions": (255,),
            "workflow_skill_head": 23,
            "workflow_skill_description": 230,
            "bundled_descriptions": (1436, 690, 228, 1060, 176, 163, 336, 1172, 230, 361, 255),
            "blocks_despite_wrong_event": True,
            "project_can_enable_skill_commands": False,
            "style_name_ignores_case": True,
            "denies_in_added_folders": True,
            "refuses_folder_write": True,
            "auto_compaction_rereads_at_once": True,
            "refill_keeps_last_exchange": False,
            "quotes_errors_after_bad_json": True,
            "resume_keeps_side_items": True,
            "wrapping.startup_block": 82,
            "wrapping.block_scopes": ("managed", "user", "project", "local"),
            "wrapping.startup_file": {"managed": 18, "user": 19, "project": 20, "local": 20, "auto_memory": 74},
            "wrapping.memory_line": 1,
            "wrapping.memory_warning": {"lines": 86, "size": 99},
            "wrapping.lazy_file": 22,
        },
    ),
}
"""Oldest first."""
