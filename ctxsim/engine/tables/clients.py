"""The client table: the oldest recorded version in full, and a row for each version where something changes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ctxsim.engine.tables.behaviours import BINARY_EXTENSIONS, Client, Mode, Wrapping
from ctxsim.engine.tables.client_changes import CHANGES
from ctxsim.engine.tables.client_figures import FIGURES
from ctxsim.engine.tables.dialect import ExtrasDialect
from ctxsim.errors import CtxsimError
from ctxsim.text.cutoff import Cutoff
from ctxsim.text.markdown.document import TextDialect
from ctxsim.text.patterns.pattern_set import PatternDialect
from ctxsim.text.yaml.frontmatter import YamlDialect

__all__ = ["CLIENTS", "Client", "Mode", "select"]

_FIRST = FIGURES["2.1.240"]
_OLDEST = Client(
    version="2.1.240",
    wrapping=Wrapping(
        system_prompt=_FIRST.system_prompt,
        tools=_FIRST.tools,
        first_request=_FIRST.first_request,
        startup_block=74,
        block_scopes=("managed", "user", "project", "local", "auto_memory"),
        startup_file={"managed": 18, "user": 19, "project": 20, "local": 20, "auto_memory": 22},
        memory_line=0,
        memory_warning={"lines": 62, "size": 75},
        lazy_file=6,
        notice=89,
        file_after_compaction=34,
    ),
    text=TextDialect(
        drops_link_definitions=True,
        any_comment_folds_line_ends=True,
        quote_takes_any_lazy_line=True,
        trims_import_punctuation=False,
    ),
    yaml=YamlDialect(
        closing_bracket_needs_indent=True,
        repairs_crlf_lines=False,
        repair_spares_commented_values=False,
    ),
    patterns=PatternDialect(nested_braces=False, brace_area=4 * 1024 * 1024),
    memory_cutoff=Cutoff(lines=200, units=25_000, split_character="\ufffd", cleans=False),
    reads_agents_md=False,
    generates_memory_index=False,
    memory_folder_ignores_sources=True,
    bare_loads_with_added_folder=True,
    resolves_added_folders=False,
    skips_home_when_config_moved=False,
    checks_linked_dot_claude=False,
    refused_link_marks_target=True,
    broken_managed_settings_stop=False,
    ignored_project_variables=frozenset(),
    deny_rules_hide_instructions=False,
    write_triggers=False,
    shell_view_triggers=False,
    shell_checks_output=False,
    shell_keeps_folder=False,
    shell_failure_slack=0,
    binary_extensions=BINARY_EXTENSIONS,
    nests_by_name_prefix=True,
    skips_worktree_folders=False,
    skips_text_in_context=False,
    rereads_lazy_files=False,
    repeats_mentioned_range=False,
    edits_unread_outside_files=False,
    blind_edit_shows_lines=False,
    denies_link_write=False,
    compacts_one_exchange=False,
    compaction_attaches=True,
    compaction_size_limit=5_000,
    resume_appends_changes=False,
    extras=ExtrasDialect(
        window=1_000_000,
        bundled_listing=_FIRST.bundled_listing,
        least_bundled_listing=0,
        worktree_borrows_skills=False,
        lists_skill_aliases=False,
        folds_listed_space=False,
        relists_skills_after_compaction=False,
        relists_changed_skills=False,
        unknown_command_is_prompt=False,
        knows_omit_claude_md=False,
        waking_unranks_agents=True,
        quotes_dropped_memory_line=False,
        resume_keeps_system_prompt=False,
        project_can_enable_hooks=True,
        pre_compact_cap=None,
        drops_broken_json_output=False,
        resume_keeps_pre_tool_context=False,
        refuses_bad_search_path=True,
        spares_sound_hooks=False,
        style_in_history=False,
        resumed_listing_budget=6_000,
        managed_hooks_hear_failures=False,
    ),
)


def _rows() -> Iterator[Client]:
    row = _OLDEST
    yield row
    for version, changes in CHANGES.items():
        figures = FIGURES[version]
        row = _changed(
            row,
            {
                "version": version,
                "wrapping.system_prompt": figures.system_prompt,
                "wrapping.tools": figures.tools,
                "wrapping.first_request": figures.first_request,
                "extras.bundled_listing": figures.bundled_listing,
                **changes,
            },
        )
        yield row


def _changed(row: Client, changes: dict[str, Any]) -> Client:
    fields: dict[str, Any] = {}
    for name, value in changes.items():
        outer, _, inner = name.partition(".")
        fields[outer] = replace(fields.get(outer) or getattr(row, outer), **{inner: value}) if inner else value
    return replace(row, **fields)


CLIENTS = tuple(_rows())
"""Oldest first."""


def select(version: str | None) -> tuple[Client, str | None]:
    """The row for `version` (by default the newest), and a remark if it is not that version's own."""
    if version is None:
        return CLIENTS[-1], None
    if not re.fullmatch(r"v?[0-9]{1,9}(\.[0-9]{1,9}){2}", version):
        recorded = f"{CLIENTS[0].version} to {CLIENTS[-1].version}"
        raise CtxsimError(f"{version!r} is not a client version; the recorded ones are {recorded}.")
    older = [client for client in CLIENTS if _number(client.version) <= _number(version)]
    if not older:
        first = CLIENTS[0]
        return first, f"Warning: {version} is older than every recorded client; {first.version} is shown instead."
    if _number(older[-1].version) == _number(version):
        return older[-1], None
    return older[-1], f"{version} is not recorded; the nearest older client, {older[-1].version}, is shown."


def _number(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.removeprefix("v").split("."))
