"""What changes with each version of the client. A name with a dot is a field of one of the row's parts."""

from typing import Any

from ctxsim.engine.tables.behaviours import BINARY_EXTENSIONS, extensions

_MODES = frozenset({"CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"})

CHANGES: dict[str, dict[str, Any]] = {
    "2.1.246": {"ignored_project_variables": _MODES},
    "2.1.247": {"shell_failure_slack": 1024},
    "2.1.248": {"extras.drops_broken_json_output": True},
    "2.1.251": {"ignored_project_variables": _MODES | {"CLAUDE_CONFIG_DIR"}},
    "2.1.257": {
        "extras.spares_sound_hooks": True,
        "extras.waking_unranks_agents": False,
    },
    "2.1.259": {"broken_managed_settings_stop": True},
    "2.1.260": {"extras.refuses_bad_search_path": False},
    "2.1.261": {"extras.resume_keeps_pre_tool_context": True},
    "2.1.268": {
        "resume_appends_changes": True,
        "extras.quotes_dropped_memory_line": True,
        "extras.resume_keeps_system_prompt": True,
        "extras.style_in_history": True,
    },
    "2.1.269": {"compacts_one_exchange": True},
    "2.1.271": {
        "extras.knows_omit_claude_md": True,
        "extras.resumed_listing_budget": None,
    },
    "2.1.274": {"extras.unknown_command_is_prompt": True},
    "2.1.277": {"extras.worktree_borrows_skills": True},
    "2.1.280": {"denies_link_write": True},
    "2.1.281": {
        "reads_agents_md": True,
        "skips_text_in_context": True,
        "extras.managed_hooks_hear_failures": True,
    },
    "2.1.284": {
        "memory_cutoff.split_character": "",
        "memory_cutoff.cleans": True,
        "checks_linked_dot_claude": True,
    },
    "2.1.285": {"generates_memory_index": True},
    "2.1.286": {
        "bare_loads_with_added_folder": False,
        "nests_by_name_prefix": False,
        "skips_worktree_folders": True,
    },
    "2.1.288": {"write_triggers": True},
    "2.1.290": {
        "deny_rules_hide_instructions": True,
        "extras.lists_skill_aliases": True,
        "ignored_project_variables": _MODES | {"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_DISABLE_ATTACHMENTS"},
    },
    "2.1.293": {
        "shell_view_triggers": True,
        "shell_keeps_folder": True,
    },
    "2.1.295": {
        "shell_checks_output": True,
        "memory_folder_ignores_sources": False,
    },
    "2.1.300": {"extras.folds_listed_space": True},
    "2.1.301": {"binary_extensions": BINARY_EXTENSIONS | extensions("parquet npy heic avif zst whl apk dmg")},
    "2.1.302": {"yaml.closing_bracket_needs_indent": False},
    "2.1.304": {
        "extras.relists_skills_after_compaction": True,
        "extras.relists_changed_skills": True,
    },
    "2.1.314": {"extras.pre_compact_cap": 10000},
    "2.1.317": {
        "rereads_lazy_files": True,
        "repeats_mentioned_range": True,
    },
    "2.1.327": {"resolves_added_folders": True},
    "2.1.330": {
        "text.drops_link_definitions": False,
        "text.any_comment_folds_line_ends": False,
    },
    "2.1.331": {"text.quote_takes_any_lazy_line": False},
    "2.1.333": {"yaml.repairs_crlf_lines": True},
    "2.1.334": {"patterns.nested_braces": True},
    "2.1.339": {
        "text.trims_import_punctuation": True,
        "yaml.repair_spares_commented_values": True,
    },
    "2.1.340": {
        "yaml.longest_block": 65536,
        "patterns.brace_area": None,
        "patterns.brace_characters": 262144,
    },
    "2.1.345": {
        "refused_link_marks_target": False,
        "compaction_attaches": False,
        "compaction_size_limit": 20000,
        "wrapping.file_after_compaction": 58,
    },
    "2.1.347": {"skips_home_when_config_moved": True},
    "2.1.353": {
        "edits_unread_outside_files": True,
        "blind_edit_shows_lines": True,
        "extras.project_can_enable_hooks": False,
    },
    # These sizes are measured on the oldest and the newest client only.
    "2.1.358": {
        "extras.window": 400000,
        "extras.least_bundled_listing": 275,
        "wrapping.startup_block": 82,
        "wrapping.block_scopes": ("managed", "user", "project", "local"),
        "wrapping.startup_file": {"managed": 18, "user": 19, "project": 20, "local": 20, "auto_memory": 74},
        "wrapping.memory_line": 1,
        "wrapping.memory_warning": {"lines": 86, "size": 99},
        "wrapping.lazy_file": 22,
    },
}
