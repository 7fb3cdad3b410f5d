"""The arguments, settings and variables that keep a client from running commands, writing files or calling out."""

from collections.abc import Mapping

from ctxsim.engine.config.json_files import Json

FLAGS = ("--strict-mcp-config", "--no-session-persistence", "--permission-mode", "acceptEdits", "--allowedTools=Read")

_HELPERS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper")
SETTINGS: Mapping[str, Json] = {
    "disableAllHooks": True,
    "disableSkillShellExecution": True,
    **dict.fromkeys(_HELPERS, ""),  # these run although hooks are off
    "agent": "",  # a main agent makes its memory folder in the project
    "sandbox": {"enabled": False},  # Claude Code's own sandbox makes folders in the home
}

VARIABLES = {
    **{name: "" for proxy in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY") for name in (proxy, proxy.lower())},
    "NO_PROXY": "*",
    "no_proxy": "*",
    "DISABLE_AUTO_COMPACT": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    # `git status` would refresh the index, and run the repository's filters and file monitor.
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "core.fsmonitor",
    "GIT_CONFIG_VALUE_0": "false",
}
