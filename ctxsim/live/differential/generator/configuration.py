"""Settings, switches and the client's arguments."""

import json

from ctxsim import paths
from ctxsim.live.case import HOME
from ctxsim.live.differential.generator import patterns
from ctxsim.live.differential.generator.draft import MANAGED, Draft

_AGENTS_MD = "agents-md@builtin"
_MODES = ("claude-md-and-agents-md",) * 4 + ("claude-md", "claude-md-or-agents-md", "managed-only")
_VARIABLES = (
    *("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "CLAUDE_CODE_DISABLE_AUTO_MEMORY", "CLAUDE_CODE_DISABLE_ATTACHMENTS"),
    *("CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"),
)


def add(draft: Draft) -> None:
    if draft.has("excludes"):
        for _ in draft.times(1, 3):
            draft.layer().setdefault("claudeMdExcludes", []).append(patterns.exclude(draft))
    if draft.has("AGENTS.md", 0.35):
        options = {"options": {"instructionFiles": draft.pick(_MODES)}}
        draft.layer("user", "user", "flag", "managed", "project")["pluginConfigs"] = {_AGENTS_MD: options}
    if draft.has("AGENTS.md", 0.04):
        draft.layer().setdefault("enabledPlugins", {})[_AGENTS_MD] = False
    if draft.chance(0.06):
        draft.layer("managed", "managed", "user")["claudeMd"] = "inline policy\n<!-- kept -->\n@guide.md\n"
    if draft.has("memory", 0.12):
        draft.layer()["autoMemoryEnabled"] = draft.chance(0.2)
    if draft.has("imports", 0.3) or draft.has("links", 0.3):
        approved = {draft.pick((*[draft.project_root] * 4, draft.cwd)): {"hasClaudeMdExternalIncludesApproved": True}}
        draft.put(f"{draft.env.get('CLAUDE_CONFIG_DIR', HOME)}/.claude.json", json.dumps({"projects": approved}))
    if draft.has("denials"):
        _deny(draft)
    if draft.has("switches"):
        _switch(draft)
    _add_folders(draft)
    for path, values in draft.settings.items():
        _write_settings(draft, path, values)


def _set_variable(draft: Draft, name: str, value: str) -> None:
    (draft.env if draft.chance(0.65) else draft.layer().setdefault("env", {}))[name] = value


def _switch(draft: Draft) -> None:
    kind = draft.weighted({"sources": 6, "variable": 3, "flag": 1})
    if kind == "sources":
        draft.args += ["--setting-sources", ",".join(draft.some(("user", "project", "local"), 0, 2))]
    elif kind == "variable":
        _set_variable(draft, draft.pick(_VARIABLES), draft.pick(("1", "1", "true", "0")))
    else:
        draft.args.append(draft.pick(("--bare", "--safe-mode")))


def _deny(draft: Draft) -> None:
    path = draft.pick([*draft.sources, *draft.instructions])
    folder = paths.relative(paths.parent(path), draft.cwd) or "src"
    pattern = draft.pick((f"/{path}", f"./{paths.relative(path, draft.cwd)}", f"{folder}/**", f"**/{paths.name(path)}"))
    rule = f"{draft.pick(('Read', 'Read', 'Edit'))}({pattern})"
    draft.layer().setdefault("permissions", {}).setdefault("deny", []).append(rule)


def _add_folders(draft: Draft) -> None:
    gives_files = bool(draft.added) and draft.chance(0.7)
    if gives_files:
        _set_variable(draft, "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", "1")
    for number, folder in enumerate(draft.added):
        alias = f"{HOME}/added-{number}"
        if draft.has("links", 0.4) and draft.link(alias, folder):
            draft.aliases += [alias + path[len(folder) :] for path in draft.sources if paths.is_within(path, folder)]
            folder = alias
        # An older client shows a relative folder's files under relative paths, which a recording cannot hold.
        named = draft.pick((folder, folder + "/", folder if gives_files else paths.relative(folder, draft.cwd)))
        if draft.chance(0.15):
            draft.layer().setdefault("permissions", {}).setdefault("additionalDirectories", []).append(named)
        else:
            draft.args += ["--add-dir", named]


def _write_settings(draft: Draft, path: str, values: dict[str, object]) -> None:
    text = json.dumps(values)
    if path == "--settings":
        in_file = draft.chance(0.3) and draft.put("/srv/settings.json", text)
        draft.args += [path, "/srv/settings.json" if in_file else text]
        return
    if draft.chance(0.05) and not paths.is_within(path, MANAGED):  # a broken managed file stops the client
        text = draft.pick((f"// note\n{text}", f"\ufeff{text}", json.dumps(values | {"cleanupPeriodDays": "7"})))
    draft.put(path, text + "\n")
