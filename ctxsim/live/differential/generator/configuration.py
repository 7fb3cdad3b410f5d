"""Settings, switches and Claude Code's arguments."""

import json

from ctxsim import paths
from ctxsim.live.case import HOME
from ctxsim.live.differential.generator import patterns
from ctxsim.live.differential.generator.builder import MANAGED, CaseBuilder
from ctxsim.live.recorder import ALLOWED_TOOLS

_AGENTS_MD = "agents-md@builtin"
_MODES = ("claude-md-and-agents-md",) * 4 + ("claude-md", "claude-md-or-agents-md", "managed-only")
_VARIABLES = (
    *("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "CLAUDE_CODE_DISABLE_AUTO_MEMORY", "CLAUDE_CODE_DISABLE_ATTACHMENTS"),
    *("CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"),
)


def add(builder: CaseBuilder) -> None:
    if builder.has("excludes"):
        for _ in builder.times(1, 3):
            builder.layer().setdefault("claudeMdExcludes", []).append(patterns.exclude(builder))
    if builder.has("AGENTS.md", 0.35):
        options = {"options": {"instructionFiles": builder.pick(_MODES)}}
        builder.layer("user", "user", "flag", "managed", "project")["pluginConfigs"] = {_AGENTS_MD: options}
    if builder.has("AGENTS.md", 0.04):
        builder.layer().setdefault("enabledPlugins", {})[_AGENTS_MD] = False
    if builder.chance(0.06):
        builder.layer("managed", "managed", "user")["claudeMd"] = "inline policy\n<!-- kept -->\n@guide.md\n"
    if builder.has("memory", 0.12):
        builder.layer()["autoMemoryEnabled"] = builder.chance(0.2)
    if builder.has("imports", 0.3) or builder.has("links", 0.3):
        project = builder.pick((*[builder.project_root] * 4, builder.cwd))
        builder.project_state.setdefault(project, {})["hasClaudeMdExternalIncludesApproved"] = True
    if builder.project_state:
        state = json.dumps({"projects": builder.project_state})
        builder.put(f"{builder.env.get('CLAUDE_CONFIG_DIR', HOME)}/.claude.json", state)
    if builder.has("denials"):
        _deny(builder)
    if builder.has("switches"):
        _switch(builder)
    _add_folders(builder)
    for path, values in builder.settings.items():
        _write_settings(builder, path, values)


def _switch(builder: CaseBuilder) -> None:
    kind = builder.weighted({"sources": 6, "variable": 3, "flag": 1})
    if kind == "sources":
        builder.args += ["--setting-sources", ",".join(builder.some(("user", "project", "local"), 0, 2))]
    elif kind == "variable":
        builder.set_variable(builder.pick(_VARIABLES), builder.pick(("1", "1", "true", "0")))
    else:
        builder.args.append(builder.pick(("--bare", "--safe-mode")))


def _deny(builder: CaseBuilder) -> None:
    path = builder.pick([*builder.sources, *builder.instructions])
    folder = paths.relative(paths.parent(path), builder.cwd) or "src"
    pattern = builder.pick(
        (f"/{path}", f"./{paths.relative(path, builder.cwd)}", f"{folder}/**", f"**/{paths.name(path)}")
    )
    builder.deny(f"{builder.pick(('Read', 'Read', 'Edit'))}({pattern})")
    if builder.chance(0.2):
        layer = builder.layer("managed", "managed", "user")
        layer["allowManagedPermissionRulesOnly"] = True
        # That also voids the recorder's --allowedTools, and the simulation assumes that the user permits each call.
        layer.setdefault("permissions", {})["allow"] = ALLOWED_TOOLS.split(",")


def _add_folders(builder: CaseBuilder) -> None:
    gives_files = bool(builder.added) and builder.chance(0.7)
    if gives_files:
        builder.set_variable("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", "1")
    for number, folder in enumerate(builder.added):
        alias = f"{HOME}/added-{number}"
        if builder.has("links", 0.4) and builder.link(alias, folder):
            builder.aliases += [
                alias + path[len(folder) :] for path in builder.sources if paths.is_within(path, folder)
            ]
            folder = alias
        # An older version shows a relative folder's files under relative paths, which a recording cannot hold.
        named = builder.pick((folder, folder + "/", folder if gives_files else paths.relative(folder, builder.cwd)))
        if builder.chance(0.15):
            builder.layer().setdefault("permissions", {}).setdefault("additionalDirectories", []).append(named)
        else:
            builder.args += ["--add-dir", named]


def _write_settings(builder: CaseBuilder, path: str, values: dict[str, object]) -> None:
    text = json.dumps(values)
    if path == "--settings":
        in_file = builder.chance(0.3) and builder.put("/srv/settings.json", text)
        builder.args += [path, "/srv/settings.json" if in_file else text]
        return
    if builder.chance(0.05) and not paths.is_within(path, MANAGED):  # a broken managed file stops Claude Code
        text = builder.pick((f"// note\n{text}", f"\ufeff{text}", json.dumps(values | {"cleanupPeriodDays": "7"})))
    builder.put(path, text + "\n")
