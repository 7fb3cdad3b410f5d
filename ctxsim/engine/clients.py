"""How the recorded clients differ. The engine asks a row for a behaviour, and never compares versions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ctxsim.engine.extras.dialect import ExtrasDialect
from ctxsim.errors import CtxsimError
from ctxsim.text.cutoff import Cutoff
from ctxsim.text.document import TextDialect
from ctxsim.text.frontmatter import YamlDialect
from ctxsim.text.patterns import PatternDialect

Mode = Literal["terminal", "print"]


def _extensions(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


TEXT_EXTENSIONS = _extensions(
    """md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx
    mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala gradle c cpp cc cxx h hpp hxx cs swift sh bash zsh
    fish ps1 bat cmd env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl
    pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile sbt lock log diff
    patch"""
)
BINARY_EXTENSIONS = _extensions(
    """bin exe dll so dylib o a obj lib app msi deb rpm zip tar gz bz2 7z rar xz z tgz iso doc docx xls xlsx ppt pptx
    odt ods odp ttf otf woff woff2 eot pyc pyo class jar war ear node wasm rlib sqlite sqlite3 db mdb idx psd ai eps
    sketch fig xd blend 3ds max swf fla lockb dat data bmp ico tiff tif mp4 mov avi mkv webm wmv flv m4v mpeg mpg mp3
    wav ogg flac aac m4a wma aiff opus"""
)


@dataclass(frozen=True)
class Wrapping:
    """Tokens of the client's own wording, measured with the `claude` counter on recorded requests."""

    system_prompt: Mapping[Mode, int]
    tools: Mapping[Mode, int]
    first_request: int
    """The rest of an empty project's first request: listings, the date and so on."""
    startup_block: int
    block_scopes: tuple[str, ...]
    """A file of one of these scopes opens the startup block."""
    startup_file: Mapping[str, int]
    memory_line: int
    memory_warning: Mapping[str, int]
    lazy_file: int
    notice: int
    file_after_compaction: int


@dataclass(frozen=True)
class Client:
    """One recorded version. The defaults are the limits that all recorded versions share."""

    version: str
    wrapping: Wrapping = field(compare=False)

    # Text
    text: TextDialect
    yaml: YamlDialect
    patterns: PatternDialect
    memory_cutoff: Cutoff

    # The start
    reads_agents_md: bool
    generates_memory_index: bool
    bare_loads_with_added_folder: bool
    resolves_added_folders: bool
    """A relative `--add-dir` is made absolute, and `~` is expanded."""
    skips_home_when_config_moved: bool
    checks_linked_dot_claude: bool
    """A `.claude` that is a link out of the launch folder loses its rules."""
    refused_link_marks_target: bool
    """An imported link with a refused extension keeps its target from loading."""
    broken_managed_settings_stop: bool
    ignored_project_variables: frozenset[str]
    deny_rules_hide_instructions: bool

    # Triggers
    write_triggers: bool
    shell_view_triggers: bool
    shell_checks_output: bool
    """A file counts as viewed only if its lines were printed."""
    shell_keeps_folder: bool
    """A `cd` lasts into the next prompt."""
    shell_failure_slack: int
    """By how many characters a failed command's output may pass its limit and stay whole."""
    binary_extensions: frozenset[str]
    nests_by_name_prefix: bool
    """An added folder counts as nested if its path merely starts with that of the launch folder."""
    skips_worktree_folders: bool
    skips_text_in_context: bool
    """A lazy file whose text is in context already is not added again."""
    rereads_lazy_files: bool
    edits_unread_outside_files: bool
    blind_edit_shows_lines: bool
    """An edit of a file that the model has not seen gives back its first lines and those around the edit."""
    denies_link_write: bool
    """A write or edit of a link is denied like one without permission, so no failure hook runs. Else it fails."""

    # Compaction and resume
    compaction_attaches: bool
    """Chosen files come back raw. Otherwise only lazy files come back, as instructions."""
    compaction_size_limit: int
    """In the client's rough tokens where files come back raw, else in bytes."""
    resume_appends_changes: bool

    extras: ExtrasDialect

    text_extensions: frozenset[str] = TEXT_EXTENSIONS
    instruction_bytes: int = 4 * 1024 * 1024
    import_hops: int = 4
    read_bytes: int = 256 * 1024
    read_tokens: int = 25_000
    compaction_slots: int = 5
    notice_margin: int = 8


_2_1_240 = Client(
    version="2.1.240",
    wrapping=Wrapping(
        system_prompt={"print": 3093, "terminal": 3167},
        tools={"print": 22064, "terminal": 26147},
        first_request=2242,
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
    edits_unread_outside_files=False,
    blind_edit_shows_lines=False,
    denies_link_write=False,
    compaction_attaches=True,
    compaction_size_limit=5_000,
    resume_appends_changes=False,
    extras=ExtrasDialect(
        window=1_000_000,
        bundled_listing=4_276,
        least_bundled_listing=0,
        lists_skill_aliases=False,
        folds_listed_space=False,
        relists_skills_after_compaction=False,
        unknown_command_is_prompt=False,
        knows_omit_claude_md=False,
        quotes_dropped_memory_line=False,
        resume_keeps_system_prompt=False,
        project_can_enable_hooks=True,
        drops_broken_json_output=False,
        resume_keeps_pre_tool_context=False,
        refuses_bad_search_path=True,
        spares_sound_hooks=False,
        style_in_history=False,
        resumed_listing_budget=6_000,
        managed_hooks_hear_failures=False,
    ),
)

_2_1_358 = replace(
    _2_1_240,
    version="2.1.358",
    wrapping=Wrapping(
        system_prompt={"print": 2304, "terminal": 2378},
        tools={"print": 12386, "terminal": 13537},
        first_request=3554,
        startup_block=82,
        block_scopes=("managed", "user", "project", "local"),
        startup_file={"managed": 18, "user": 19, "project": 20, "local": 20, "auto_memory": 74},
        memory_line=1,
        memory_warning={"lines": 86, "size": 99},
        lazy_file=22,
        notice=89,
        file_after_compaction=58,
    ),
    text=TextDialect(
        drops_link_definitions=False,
        any_comment_folds_line_ends=False,
        quote_takes_any_lazy_line=False,
        trims_import_punctuation=True,
    ),
    yaml=YamlDialect(
        closing_bracket_needs_indent=False,
        repairs_crlf_lines=True,
        repair_spares_commented_values=True,
        longest_block=65_536,
    ),
    patterns=PatternDialect(nested_braces=True, brace_characters=256 * 1024),
    memory_cutoff=Cutoff(lines=200, units=25_000, split_character="", cleans=True),
    reads_agents_md=True,
    generates_memory_index=True,
    bare_loads_with_added_folder=False,
    resolves_added_folders=True,
    skips_home_when_config_moved=True,
    checks_linked_dot_claude=True,
    refused_link_marks_target=False,
    broken_managed_settings_stop=True,
    ignored_project_variables=frozenset(
        {"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_DISABLE_ATTACHMENTS"}
    ),
    deny_rules_hide_instructions=True,
    write_triggers=True,
    shell_view_triggers=True,
    shell_checks_output=True,
    shell_keeps_folder=True,
    shell_failure_slack=1024,
    binary_extensions=BINARY_EXTENSIONS | _extensions("parquet npy heic avif zst whl apk dmg"),
    nests_by_name_prefix=False,
    skips_worktree_folders=True,
    skips_text_in_context=True,
    rereads_lazy_files=True,
    edits_unread_outside_files=True,
    blind_edit_shows_lines=True,
    denies_link_write=True,
    compaction_attaches=False,
    compaction_size_limit=20_000,
    resume_appends_changes=True,
    extras=ExtrasDialect(
        window=400_000,
        bundled_listing=6_316,
        least_bundled_listing=275,
        lists_skill_aliases=True,
        folds_listed_space=True,
        relists_skills_after_compaction=True,
        unknown_command_is_prompt=True,
        knows_omit_claude_md=True,
        quotes_dropped_memory_line=True,
        resume_keeps_system_prompt=True,
        project_can_enable_hooks=False,
        drops_broken_json_output=True,
        resume_keeps_pre_tool_context=True,
        refuses_bad_search_path=False,
        spares_sound_hooks=True,
        style_in_history=True,
        resumed_listing_budget=None,
        managed_hooks_hear_failures=True,
    ),
)

CLIENTS = (_2_1_240, _2_1_358)
"""Oldest first. Each row states only what changed since the one before it."""


def select(version: str | None) -> tuple[Client, str | None]:
    """The row for `version` (by default the newest), and a remark if it is not that version's own."""
    if version is None:
        return CLIENTS[-1], None
    if not re.fullmatch(r"v?[0-9]{1,9}(\.[0-9]{1,9}){2}", version):
        recorded = " and ".join(client.version for client in CLIENTS)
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
