"""What a row of the client table holds. The engine asks a row for a behaviour, and never compares versions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ctxsim.engine.tables.dialect import ExtrasDialect
from ctxsim.text.cutoff import Cutoff
from ctxsim.text.markdown.document import TextDialect
from ctxsim.text.patterns.pattern_set import PatternDialect
from ctxsim.text.yaml.frontmatter import YamlDialect

Mode = Literal["terminal", "print"]


def extensions(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


TEXT_EXTENSIONS = extensions(
    """md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx
    mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala gradle c cpp cc cxx h hpp hxx cs swift sh bash zsh
    fish ps1 bat cmd env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl
    pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile sbt lock log diff
    patch"""
)
BINARY_EXTENSIONS = extensions(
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
    memory_folder_ignores_sources: bool
    """`autoMemoryDirectory` counts even in settings that `--setting-sources` leaves out."""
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
    repeats_mentioned_range: bool
    """The same lines of an unchanged file are attached again at a second mention."""
    edits_unread_outside_files: bool
    blind_edit_shows_lines: bool
    """An edit of a file that the model has not seen gives back its first lines and those around the edit."""
    denies_link_write: bool
    """A write or edit of a link is denied like one without permission, so no failure hook runs. Else it fails."""

    # Compaction and resume
    compacts_one_exchange: bool
    """`/compact` works straight after the first prompt of a start or a /clear."""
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
