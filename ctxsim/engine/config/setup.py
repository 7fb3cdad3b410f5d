"""What a running client has settled before it loads a file: folders, settings and switches."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from ctxsim import paths
from ctxsim.engine.config import json_files, repository
from ctxsim.engine.config.json_files import Json
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.limits import WindowLimits, window_limits
from ctxsim.engine.config.model import ChosenModel, main_model, whole_number
from ctxsim.engine.config.repository import Repository
from ctxsim.engine.config.settings import Layer, Settings, Source, read_layer
from ctxsim.engine.decisions import Decision, Place, Reason, Switch
from ctxsim.engine.tables.clients import Client
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem
from ctxsim.text.javascript import trim
from ctxsim.tokens import Counter

ON = frozenset({"1", "true", "yes", "on"})
OFF = frozenset({"0", "false", "no", "off"})


@dataclass(frozen=True, eq=False, repr=False)
class Setup:
    """It is settled again at a resume."""

    launch: Launch
    cwd: str
    """The real path of the launch folder."""
    repository: Repository | None
    settings: Settings
    added_folders: tuple[str, ...] = ()
    working_folders: tuple[str, ...] = ()
    """Where a trigger's file must lie, by every name of each folder."""
    imports_approved: bool = False
    is_trusted: bool = False
    """A terminal session does not start without trust. Print mode does not ask, and goes by an earlier answer."""
    memory_directory: Json = None
    """The `autoMemoryDirectory` that counts."""
    earlier_model: str | None = None
    """After a resume, the id of the model that the conversation ran on."""
    subagent_tokenizer: str | None = None
    """Only a subagent's set-up has one, and only if its parent's model has another."""

    @property
    def client(self) -> Client:
        return self.launch.client

    @property
    def root(self) -> str:
        """The top of the repository. Without git, it is the launch folder."""
        return self.repository.root if self.repository else self.cwd

    @property
    def project_root(self) -> str:
        """The folder that auto memory and import approval are kept for."""
        return self.repository.main if self.repository else self.cwd

    @cached_property
    def ancestors(self) -> list[str]:
        """The folders whose instruction files count, down to the launch folder. The top of a drive is none of them."""
        return [folder for folder in paths.lineage(self.cwd) if self.launch.local_syntax.without_drive(folder)]

    @property
    def project_key(self) -> str:
        """What the state file has the project under (approval-key-slashes, approval-key-backslashes)."""
        return self.launch.syntax.spelled(self.project_root)

    def resolve(self, written: str, folder: str | None = None) -> str:
        """Return a path from a setting, a variable or an argument. A relative one starts at the launch folder."""
        return self.launch.local_syntax.resolve(written, folder or self.cwd)

    def locate(self, written: str, folder: str | None = None) -> str:
        """Like `resolve`, where Claude Code also takes `~/`."""
        return self.launch.local_syntax.locate(written, folder or self.cwd)

    def typed(self, path: str) -> str:
        """Return a path that ctxsim's user has given, as in an event."""
        return self.launch.local_syntax.typed(path, self.cwd)

    @cached_property
    def config_dir(self) -> str:
        moved = self.variable("CLAUDE_CONFIG_DIR")
        return self.resolve(moved) if moved else paths.child(self.launch.home, ".claude")

    @property
    def state_file(self) -> str:
        """Only trust, import approval and MCP servers are taken from it."""
        return paths.child(self.config_dir if self.variable("CLAUDE_CONFIG_DIR") else self.launch.home, ".claude.json")

    @cached_property
    def model(self) -> ChosenModel:
        return main_model(self)

    @cached_property
    def counter(self) -> Counter:
        """The user's counter, in its form for the model's tokenizer."""
        return self.launch.counter.for_tokenizer(self.subagent_tokenizer or self.model.tokenizer)

    @cached_property
    def limits(self) -> WindowLimits:
        return window_limits(self, self.model)

    @property
    def window(self) -> int:
        return self.limits.window

    @property
    def compacts_at(self) -> int | None:
        return self.limits.compacts_at

    @property
    def compacts_on_refusal(self) -> bool:
        return self.limits.compacts_on_refusal

    @property
    def compaction_point(self) -> int | None:
        return self.limits.compaction_point

    @property
    def can_compact(self) -> bool:
        """Whether /compact works."""
        return not self.switch("DISABLE_COMPACT")

    def variable(self, name: str) -> str:
        return self._variable(name)[0]

    def switch(self, variable: str, flag: str | None = None, *, without_project: bool = False) -> Switch | None:
        """The switch, if the flag is given or the variable is on."""
        if flag and self.launch.arguments.has(flag):
            return Switch(flag)
        value, chain = self._variable(variable, without_project=without_project)
        return Switch(variable, chain) if trim(value).lower() in ON else None

    @cached_property
    def bare(self) -> Switch | None:
        return self.switch("CLAUDE_CODE_SIMPLE", "--bare")

    @cached_property
    def early_bare(self) -> Switch | None:
        """Skills, agents and servers are found before a project's `env` counts (bare-from-project-comes-late)."""
        return self.switch("CLAUDE_CODE_SIMPLE", "--bare", without_project=True)

    @cached_property
    def safe_mode(self) -> Switch | None:
        return self.switch("CLAUDE_CODE_SAFE_MODE", "--safe-mode", without_project=True)

    @cached_property
    def late_safe_mode(self) -> Switch | None:
        """This includes a project's `env`, which comes too late to stop most (safe-mode-from-project-comes-late)."""
        return self.switch("CLAUDE_CODE_SAFE_MODE", "--safe-mode")

    @cached_property
    def instructions_off(self) -> Switch | None:
        return self.switch("CLAUDE_CODE_DISABLE_CLAUDE_MDS") or self.late_safe_mode

    @cached_property
    def memory_off(self) -> Switch | None:
        """What turns off auto memory, and that of agents with it."""
        variable = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
        if off := self.late_safe_mode or self.switch(variable):
            return off
        if trim(self.variable(variable)).lower() in OFF:
            return None
        enabled = self.settings.highest("autoMemoryEnabled")
        if enabled and enabled.value is False:
            return self.bare or Switch("autoMemoryEnabled", (enabled.place,))
        return self.bare

    @cached_property
    def lazy_files_off(self) -> Switch | None:
        """Safe mode that only a project's `env` turns on does not stop them (safe-mode-from-project-is-partial)."""
        return self.switch("CLAUDE_CODE_DISABLE_CLAUDE_MDS") or self.safe_mode or self.attachments_off

    @cached_property
    def attachments_off(self) -> Switch | None:
        """What turns off mentions, lazy files and notices of changes (attachments-off)."""
        return self.bare or self.switch("CLAUDE_CODE_DISABLE_ATTACHMENTS")

    @cached_property
    def explore_and_plan_off(self) -> Switch | None:
        return self.switch("CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS")

    @cached_property
    def read_tokens(self) -> int:
        """The most that one read gives (read-limit-lowered, read-limit-raised)."""
        return whole_number(self.variable("CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS")) or self.client.read_tokens

    def scope_off(self, scope: str) -> Switch | None:
        """What keeps the files and settings of a scope out, if anything does."""
        if self.launch.project_only and scope in ("managed", "user", "auto_memory"):
            return Switch("--project-only")
        if scope in ("user", "project", "local") and scope not in self.launch.arguments.sources:
            return Switch("--setting-sources")
        return None

    def is_working(self, path: str) -> bool:
        return any(paths.is_within(path, folder) for folder in self.working_folders)

    @cached_property
    def _spellings(self) -> Mapping[str, str]:
        """How the highest layer of settings spells each variable, where the case of a name does not count."""
        tables = (each.value for each in self.settings.each("env") if self.launch.platform.variables_ignore_case)
        return {key.upper(): key for table in tables if isinstance(table, dict) for key in table}

    def _variable(self, name: str, *, without_project: bool = False) -> tuple[str, tuple[Place, ...]]:
        protected = without_project or name in self.client.ignored_project_variables
        key = self._spellings.get(name, name)
        setting = self.settings.highest("env", key, sources=("user", "flag", "managed") if protected else None)
        if setting is None:
            return self.launch.variable(name), ()
        value = setting.value
        whole = isinstance(value, float) and value.is_integer()
        return str(int(value) if whole else value), (setting.place,)


def configure(launch: Launch, fs: FileSystem, decisions: list[Decision], earlier_model: str | None = None) -> Setup:
    cwd = fs.real(launch.folder)
    if cwd is None or not fs.is_folder(cwd):
        raise CtxsimError(f"The launch folder {launch.folder} does not exist or is not a folder.")
    setup = Setup(launch, cwd, repository.find(fs, cwd, launch.local_syntax), Settings(()), earlier_model=earlier_model)
    setup = replace(setup, settings=Settings(tuple(_layers(setup, fs, decisions))))
    answers = _answers(setup, fs)
    setup = replace(setup, is_trusted=launch.mode == "terminal" or answers.get("hasTrustDialogAccepted") is True)
    added = tuple(_added_folder(setup, folder) for folder in launch.arguments.all("--add-dir"))
    allowed = (*launch.arguments.all("--add-dir"), *_additional_directories(setup))
    named = (cwd, launch.folder, *map(setup.locate, allowed))
    return replace(
        setup,
        added_folders=added,
        working_folders=tuple({name: None for folder in named for name in (folder, fs.real(folder)) if name}),
        imports_approved=launch.approve_imports or answers.get("hasClaudeMdExternalIncludesApproved") is True,
        memory_directory=_memory_directory(setup, fs),
    )


def _added_folder(setup: Setup, folder: str) -> str:
    return setup.locate(folder) if setup.client.resolves_added_folders else setup.resolve(folder)


def _additional_directories(setup: Setup) -> Iterator[str]:
    """Those of the project's shared settings need trust (add-dir-from-project-needs-trust)."""
    given = setup.settings.strings("permissions", "additionalDirectories")
    return (setting.value for setting in given if setup.is_trusted or setting.layer.source != "project")


def _answers(setup: Setup, fs: FileSystem) -> Mapping[str, Json]:
    """What the user has told Claude Code's dialogs about this project."""
    if setup.launch.project_only:
        return {}
    given = json_files.dig(json_files.object_or_empty(fs.text(setup.state_file)), "projects", setup.project_key)
    return given if isinstance(given, dict) else {}


def _memory_directory(setup: Setup, fs: FileSystem) -> Json:
    launch, settings = setup.launch, setup.settings
    if setup.client.memory_folder_ignores_sources and launch.arguments.has("--setting-sources"):
        unlimited = replace(launch, arguments=launch.arguments.without("--setting-sources"))
        settings = Settings(tuple(_layers(replace(setup, launch=unlimited, settings=Settings(())), fs, [])))
    return settings.value("autoMemoryDirectory")


def _layers(setup: Setup, fs: FileSystem, decisions: list[Decision]) -> Iterator[Layer]:
    for source, path in _settings_files(setup, fs):
        if source == "flag":
            yield _flag_layer(setup, fs, path, decisions)
            continue
        if off := setup.scope_off(source):
            decisions.append(off.skips(path))
        elif (text := fs.text(path)) is None:
            decisions.append(Decision(path, Reason.MISSING))
        elif layer := read_layer(setup.client, source, path, text, decisions):
            yield layer
        elif source == "managed" and setup.client.broken_managed_settings_stop:
            raise CtxsimError(f"Claude Code {setup.client.version} refuses to start on {path}: {decisions[-1].detail}.")


def _settings_files(setup: Setup, fs: FileSystem) -> Iterator[tuple[Source, str]]:
    yield "user", paths.child(setup.config_dir, "settings.json")
    yield "project", paths.join(setup.cwd, ".claude/settings.json")
    yield "local", paths.join(setup.cwd, ".claude/settings.local.json")
    if setup.launch.platform.shares_local_settings and setup.project_root not in (setup.cwd, setup.launch.home):
        yield "local", paths.join(setup.project_root, ".claude/settings.local.json")
    if (given := setup.launch.arguments.last("--settings")) is not None:
        yield "flag", given
    yield "managed", paths.child(setup.launch.managed_dir, "managed-settings.json")
    drop_ins = paths.child(setup.launch.managed_dir, "managed-settings.d")
    for name in fs.names(drop_ins):
        if name.endswith(".json") and not name.startswith("."):
            yield "managed", paths.child(drop_ins, name)


def _flag_layer(setup: Setup, fs: FileSystem, given: str, decisions: list[Decision]) -> Layer:
    inline = trim(given).startswith("{")
    path = "--settings" if inline else setup.resolve(given)
    text = given if inline else fs.text(path)
    if text is None:
        raise CtxsimError(f"Claude Code's --settings names {path}, which is not a readable file.")
    layer = read_layer(setup.client, "flag", path, text, decisions)
    if layer is None and inline:
        raise CtxsimError(f"Claude Code refuses its --settings: {decisions[-1].detail}.")
    return layer or Layer("flag", path, {})
