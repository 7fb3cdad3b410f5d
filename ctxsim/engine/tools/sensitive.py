"""The names of files that Claude Code treats with care. It knows more than are recorded."""

import re

from ctxsim import paths

_GUARDED_FOLDERS = (
    ".cargo",
    ".claude",
    ".config/git",
    ".devcontainer",
    ".git",
    ".husky",
    ".idea",
    ".mvn",
    ".vscode",
    ".yarn",
)
_GUARDED_FILES = (
    *(".bash_profile", ".bashrc", ".bazelrc", ".claude.json", ".envrc", ".gitconfig", ".gitmodules", ".mcp.json"),
    *(".npmrc", ".pre-commit-config.yaml", ".profile", ".ripgreprc", ".yarnrc", ".yarnrc.yml", ".zprofile", ".zshrc"),
    *("bunfig.toml", "lefthook.yml", "pyrightconfig.json"),
)
_OPEN_IN_DOT_CLAUDE = r"/\.claude(?=/(?:worktrees|agent-memory|agent-memory-local)(?:/|$))"
_SECRET_FOLDERS = ("/.aws/", "/.ssh/")
_SECRET_NAME = (
    r"\.env(?!\.(?:example|sample|template)$)(?:\..+)?|.+\.(?:env|key|p12|pem|tfvars)|id_(?:ed25519|rsa)"
    r"|\.netrc|\.pypirc|credentials\.json|secrets\.(?:json|ya?ml)"
)


def is_guarded(path: str) -> bool:
    """Whether a write needs the user's approval, even where edits are accepted (write-guarded-names)."""
    path = re.sub(_OPEN_IN_DOT_CLAUDE, "", path.lower())
    return paths.name(path) in _GUARDED_FILES or any(f"/{name}/" in f"{path}/" for name in _GUARDED_FOLDERS)


def may_hold_secrets(path: str) -> bool:
    """The result of an edit shows no line of such a file (edit-unseen-secret-files)."""
    path = path.lower()
    return bool(re.fullmatch(_SECRET_NAME, paths.name(path))) or any(folder in path for folder in _SECRET_FOLDERS)
