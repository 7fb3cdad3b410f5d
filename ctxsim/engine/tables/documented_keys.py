"""The settings, variables and flags in the vendor's docs that affect context, and whether ctxsim models each.

A key that is set and not modelled gets a note at the start. When you model one, change its mark here and in
docs/settings.md; tests/engine/test_documented_keys.py holds both against the code.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

MODELLED, NOTED = True, False
_OFF = ("0", "false", "no", "off")


class DocumentedKey(NamedTuple):
    name: str
    is_modelled: bool
    effect: str
    """It goes on from the key's name to make a sentence."""
    neutral: tuple[object, ...] = ()
    """The values that change nothing, and so get no note."""
    found_in: str = ""
    """The file that holds it, if it is not a setting, a variable or a flag."""

    @property
    def kind(self) -> Literal["field", "flag", "variable", "setting"]:
        if self.found_in:
            return "field"
        if self.name.startswith("--"):
            return "flag"
        return "variable" if self.name.isupper() else "setting"


_Key = DocumentedKey

SUBJECTS: Mapping[str, tuple[DocumentedKey, ...]] = {
    "sources": (
        _Key("env", MODELLED, "sets variables from a settings file"),
        _Key("--settings", MODELLED, "adds a layer of settings"),
        _Key("--setting-sources", MODELLED, "leaves out the settings and files of other scopes"),
        _Key("CLAUDE_CONFIG_DIR", MODELLED, "moves the user's files"),
        _Key("CLAUDE_CODE_PROJECT_DIR_NAME", MODELLED, "names the folder of auto memory and transcripts"),
        _Key("--bare", MODELLED, "leaves out the set-up and most tools"),
        _Key("CLAUDE_CODE_SIMPLE", MODELLED, "does what `--bare` does"),
        _Key("--safe-mode", MODELLED, "leaves out the set-up"),
        _Key("CLAUDE_CODE_SAFE_MODE", MODELLED, "does what `--safe-mode` does"),
        _Key("policyHelper", NOTED, "names a program whose output replaces the managed settings"),
        _Key("forceRemoteSettingsRefresh", NOTED, "waits for managed settings from a server", (False,)),
        _Key("wslInheritsWindowsSettings", NOTED, "adds the managed settings of Windows under WSL", (False,)),
        _Key("disableSideloadFlags", NOTED, "refuses the flags that add plugins, agents and MCP servers", (False,)),
        _Key("--continue", NOTED, "starts with the latest conversation; the `resume` event stands for it"),
        _Key("--resume", NOTED, "starts with an earlier conversation; `replay` shows one"),
        _Key("--worktree", NOTED, "launches in a new worktree"),
    ),
    "instructions": (
        _Key("claudeMd", MODELLED, "adds instructions from managed settings"),
        _Key("claudeMdExcludes", MODELLED, "keeps instruction files out"),
        _Key("CLAUDE_CODE_DISABLE_CLAUDE_MDS", MODELLED, "keeps all instruction files out"),
        _Key("CLAUDE_CODE_DISABLE_ATTACHMENTS", MODELLED, "turns off lazy loading and mentions"),
        _Key("--add-dir", MODELLED, "adds a working folder, with its skills and agents"),
        _Key("permissions.additionalDirectories", MODELLED, "adds working folders"),
        _Key("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", MODELLED, "loads the instructions of added folders"),
        _Key("autoMemoryEnabled", MODELLED, "turns auto memory on or off"),
        _Key("CLAUDE_CODE_DISABLE_AUTO_MEMORY", MODELLED, "overrides `autoMemoryEnabled`"),
        _Key("autoMemoryDirectory", MODELLED, "moves auto memory"),
    ),
    "model and window": (
        _Key("--model", MODELLED, "chooses the model, and with it the window and the overhead"),
        _Key("ANTHROPIC_MODEL", MODELLED, "chooses the model, unless `--model` does"),
        _Key("model", MODELLED, "chooses the model, unless a flag or a variable does"),
        _Key("ANTHROPIC_DEFAULT_MODEL", MODELLED, "chooses the model if nothing else does"),
        _Key("ANTHROPIC_DEFAULT_FABLE_MODEL", MODELLED, "says which model `fable` means"),
        _Key("ANTHROPIC_DEFAULT_OPUS_MODEL", MODELLED, "says which model `opus` means"),
        _Key("ANTHROPIC_DEFAULT_SONNET_MODEL", MODELLED, "says which model `sonnet` means"),
        _Key("ANTHROPIC_DEFAULT_HAIKU_MODEL", MODELLED, "says which model `haiku` means"),
        _Key("availableModels", NOTED, "limits the models that can be chosen"),
        _Key("enforceAvailableModels", NOTED, "applies that limit to the default model", (False,)),
        _Key("modelOverrides", NOTED, "gives models a provider's own names", ({},)),
        _Key("fallbackModel", NOTED, "names the models that take over when the first is overloaded"),
        _Key("--fallback-model", NOTED, "overrides `fallbackModel`"),
        _Key("CLAUDE_CODE_SUBAGENT_MODEL", MODELLED, "chooses the model of subagents"),
        _Key("CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP", MODELLED, "keeps an old Opus from being replaced"),
        _Key("CLAUDE_CODE_DISABLE_1M_CONTEXT", MODELLED, "takes away the window of a million tokens"),
        _Key("CLAUDE_CODE_MAX_CONTEXT_TOKENS", MODELLED, "sets the window that Claude Code assumes"),
        _Key("ANTHROPIC_BASE_URL", MODELLED, "names a gateway, which can change the window and turn tool search off"),
        _Key("CLAUDE_CODE_USE_BEDROCK", MODELLED, "uses the models of Amazon Bedrock"),
        _Key("CLAUDE_CODE_USE_MANTLE", NOTED, "uses the models of Bedrock's Mantle endpoint", _OFF),
        _Key("CLAUDE_CODE_USE_VERTEX", MODELLED, "uses the models of Google Cloud"),
        _Key("CLAUDE_CODE_USE_FOUNDRY", MODELLED, "uses the models of Microsoft Foundry"),
        _Key("CLAUDE_CODE_USE_ANTHROPIC_AWS", MODELLED, "uses the models of Claude Platform on AWS"),
    ),
    "compaction": (
        _Key("autoCompactEnabled", MODELLED, "turns automatic compaction on or off"),
        _Key("autoCompactWindow", MODELLED, "sets the window that automatic compaction goes by"),
        _Key("--autocompact", MODELLED, "overrides `autoCompactWindow`"),
        _Key("CLAUDE_CODE_AUTO_COMPACT_WINDOW", MODELLED, "overrides `autoCompactWindow` and `--autocompact`"),
        _Key("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", MODELLED, "compacts at a percentage of that window"),
        _Key("CLAUDE_CODE_MAX_OUTPUT_TOKENS", MODELLED, "changes the room for a reply, and so the point of compaction"),
        _Key("DISABLE_AUTO_COMPACT", MODELLED, "turns automatic compaction off"),
        _Key("DISABLE_COMPACT", MODELLED, "turns `/compact` off too"),
        _Key(
            "CLAUDE_CODE_DISABLE_UNKNOWN_MODEL_WINDOW_ENFORCEMENT",
            MODELLED,
            "lets an unknown model go on until the API refuses",
        ),
    ),
    "skills": (
        _Key("skillOverrides", MODELLED, "hides a skill, or its description"),
        _Key("skillListingMaxDescChars", MODELLED, "cuts each description in the listing, Claude Code's own too"),
        _Key("skillListingBudgetFraction", MODELLED, "sets the listing's share of the window"),
        _Key("SLASH_COMMAND_TOOL_CHAR_BUDGET", MODELLED, "sets the listing's budget in characters"),
        _Key("disableBundledSkills", MODELLED, "takes Claude Code's own skills out of the listing"),
        _Key("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", MODELLED, "does what `disableBundledSkills` does"),
        _Key("CLAUDE_CODE_DISABLE_POLICY_SKILLS", MODELLED, "leaves out managed skills"),
        _Key("disableSkillShellExecution", MODELLED, "keeps a skill's commands from running"),
        _Key("strictPluginOnlyCustomization", MODELLED, "allows only what is managed or from a plugin"),
        _Key("--disable-slash-commands", MODELLED, "leaves out all skills and commands"),
        _Key("syncClaudeAiSkills", NOTED, "shows or hides the skills of a claude.ai account"),
        _Key("CLAUDE_CODE_SYNC_SKILLS", NOTED, "downloads the skills of a claude.ai account", _OFF),
    ),
    "agents": (
        _Key("agent", MODELLED, "runs the main conversation as an agent"),
        _Key("--agent", MODELLED, "overrides `agent`"),
        _Key("--agents", MODELLED, "defines agents"),
        _Key("--append-subagent-system-prompt", MODELLED, "adds to each subagent's prompt, in print mode"),
        _Key("CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS", MODELLED, "takes away the Explore and Plan agents"),
        _Key("CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS", NOTED, "takes away all built-in agents, in print mode", _OFF),
        _Key("CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH", NOTED, "limits which subagents can start their own"),
        _Key("CLAUDE_CODE_FORK_SUBAGENT", NOTED, "offers subagents that start with a copy of the conversation"),
        _Key("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", NOTED, "adds the tools for teams of agents", _OFF),
        _Key("TASK_MAX_OUTPUT_LENGTH", NOTED, "cuts a subagent's result"),
    ),
    "hooks": (
        _Key("hooks", MODELLED, "runs commands whose output can enter"),
        _Key("disableAllHooks", MODELLED, "turns hooks off"),
        _Key("allowManagedHooksOnly", MODELLED, "turns off the hooks that are not managed"),
        _Key("allowedHttpHookUrls", NOTED, "turns off the HTTP hooks with other addresses"),
    ),
    "plugins": (
        _Key("enabledPlugins", MODELLED, "turns plugins on or off"),
        _Key("--plugin-dir", MODELLED, "adds a plugin"),
        _Key("--plugin-url", NOTED, "downloads a plugin"),
        _Key("CLAUDE_CODE_PLUGIN_CACHE_DIR", MODELLED, "moves the installed plugins"),
        _Key("CLAUDE_CODE_PLUGIN_SEED_DIR", NOTED, "adds folders of installed plugins"),
        _Key("extraKnownMarketplaces", NOTED, "adds marketplaces, whose plugins count here once installed", ({},)),
        _Key("strictKnownMarketplaces", NOTED, "allows only the plugins of some marketplaces"),
        _Key("blockedMarketplaces", NOTED, "refuses the plugins of some marketplaces", ([],)),
        _Key("disableCommandPluginSources", NOTED, "refuses the plugins that a command installs", (False,)),
        _Key("force-for-plugin", MODELLED, "applies a plugin's output style unasked", found_in="an output style"),
    ),
    "MCP": (
        _Key("--mcp-config", MODELLED, "adds servers"),
        _Key("--strict-mcp-config", MODELLED, "leaves out all other servers"),
        _Key("disabledMcpjsonServers", MODELLED, "turns off servers of `.mcp.json`"),
        _Key("disabledMcpServers", MODELLED, "turns off servers for one project", found_in="`~/.claude.json`"),
        _Key("deniedMcpServers", MODELLED, "refuses servers by name, command or address"),
        _Key("allowedMcpServers", MODELLED, "refuses all other servers"),
        _Key("allowManagedMcpServersOnly", MODELLED, "counts only the managed `allowedMcpServers`"),
        _Key("ENABLE_TOOL_SEARCH", MODELLED, "says whether the definitions of tools wait for a search"),
        _Key("alwaysLoad", MODELLED, "loads a server's tools without a search", found_in="a server's entry"),
        _Key("CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS", NOTED, "turns tool search off", _OFF),
        _Key("MAX_MCP_OUTPUT_TOKENS", NOTED, "limits the result of a server's tool"),
        _Key("ENABLE_CLAUDEAI_MCP_SERVERS", NOTED, "adds the connectors of a claude.ai account", _OFF),
        _Key("allowAllClaudeAiMcps", NOTED, "adds those connectors beside managed servers", (False,)),
        _Key("--channels", NOTED, "lets servers send messages into the conversation"),
        _Key("--chrome", NOTED, "adds the browser's tools"),
        _Key("--ide", NOTED, "adds an editor's tools and its selection"),
    ),
    "tools": (
        _Key("permissions.deny", MODELLED, "takes away tools, files, skills and agents"),
        _Key("--disallowedTools", MODELLED, "adds to `permissions.deny`"),
        _Key("--tools", MODELLED, "takes away the built-in tools that it does not name"),
        _Key("allowManagedPermissionRulesOnly", MODELLED, "counts only managed permission rules"),
        _Key("--permission-mode", MODELLED, "lets print mode write anywhere, as `bypassPermissions`"),
        _Key("--dangerously-skip-permissions", MODELLED, "lets print mode write anywhere"),
        _Key(
            "permissions.defaultMode",
            NOTED,
            "starts in a mode that has its own instructions or refusals",
            ("default", "manual", "acceptEdits"),
        ),
        _Key("sandbox.enabled", NOTED, "describes the sandbox to the model, and confines commands", (False,)),
        _Key("CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS", MODELLED, "limits one read"),
        _Key("BASH_MAX_OUTPUT_LENGTH", MODELLED, "limits a command's output"),
        _Key("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR", MODELLED, "undoes a `cd` after each command"),
        _Key("CLAUDE_CODE_GLOB_HIDDEN", NOTED, "says whether Glob lists hidden files", ("true",)),
        _Key("CLAUDE_CODE_GLOB_NO_IGNORE", NOTED, "says whether Glob lists what git ignores", ("true",)),
        _Key("CLAUDE_CODE_USE_POWERSHELL_TOOL", MODELLED, "adds or removes the PowerShell tool"),
        _Key("CLAUDE_CODE_ENABLE_TODO_TOOLS", NOTED, "adds the tools for a list of tasks", _OFF),
        _Key("CLAUDE_CODE_ENABLE_TASKS", NOTED, "chooses between two sets of those tools"),
        _Key("CLAUDE_CODE_DISABLE_CRON", NOTED, "takes away the tools for scheduled tasks", _OFF),
        _Key("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", NOTED, "takes background runs out of the tools", _OFF),
        _Key("enableArtifact", NOTED, "adds the Artifact tool", (False,)),
        _Key("advisorModel", NOTED, "adds the advisor tool"),
        _Key("--advisor", NOTED, "overrides `advisorModel`"),
        _Key("--json-schema", NOTED, "adds a schema for the answer"),
    ),
    "Claude Code's prompt": (
        _Key("--system-prompt", MODELLED, "replaces the system prompt"),
        _Key("--system-prompt-file", MODELLED, "replaces it with a file"),
        _Key("--append-system-prompt", MODELLED, "adds to the system prompt"),
        _Key("--append-system-prompt-file", MODELLED, "adds a file to it"),
        _Key("outputStyle", MODELLED, "adds an output style"),
        _Key("keep-coding-instructions", MODELLED, "keeps the advice on coding", found_in="an output style"),
        _Key("language", MODELLED, "tells the model which language to answer in"),
        _Key("includeGitInstructions", MODELLED, "keeps or drops the instructions for commits"),
        _Key("CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS", MODELLED, "overrides `includeGitInstructions`"),
        _Key("attribution", NOTED, "changes the lines that the model is told to put in commits"),
        _Key("includeCoAuthoredBy", NOTED, "keeps or drops those lines", (True,)),
        _Key("disableWorkflows", MODELLED, "takes away the Workflow tool"),
        _Key("enableWorkflows", MODELLED, "takes it away too, as `false`"),
        _Key("CLAUDE_CODE_DISABLE_WORKFLOWS", MODELLED, "does what `disableWorkflows` does"),
        _Key("ultracode", NOTED, "tells the model to plan workflows", (False,)),
        _Key("workflowSizeGuideline", NOTED, "tells the model how large a workflow should be"),
        _Key(
            "CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT", MODELLED, "chooses the short or the long prompt and tool descriptions"
        ),
        _Key("--exclude-dynamic-system-prompt-sections", NOTED, "moves the machine's details to the first message"),
    ),
    "cost": (
        _Key("DISABLE_PROMPT_CACHING", MODELLED, "turns the prompt cache off"),
        _Key("DISABLE_PROMPT_CACHING_FABLE", MODELLED, "turns the prompt cache off for Fable"),
        _Key("DISABLE_PROMPT_CACHING_OPUS", MODELLED, "turns the prompt cache off for Opus"),
        _Key("DISABLE_PROMPT_CACHING_SONNET", MODELLED, "turns the prompt cache off for Sonnet"),
        _Key("DISABLE_PROMPT_CACHING_HAIKU", MODELLED, "turns the prompt cache off for Haiku"),
        _Key("ENABLE_PROMPT_CACHING_1H", NOTED, "asks for the cache of one hour", _OFF),
        _Key("FORCE_PROMPT_CACHING_5M", NOTED, "asks for the cache of five minutes", _OFF),
    ),
}

KEYS: Mapping[str, DocumentedKey] = {key.name: key for keys in SUBJECTS.values() for key in keys}
