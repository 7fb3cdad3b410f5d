"""One row for each platform that Claude Code runs on. The names in brackets are those of cases in `windows/`."""

from typing import NamedTuple

from ctxsim.errors import CtxsimError, suggestion
from ctxsim.fs.interface import Naming
from ctxsim.paths.syntax import MANAGED_DIRS

POWERSHELL_TOKENS, BARE_POWERSHELL_TOKENS = 3968, 243
"""The definition of the PowerShell tool, usually and with `--bare`: of 2.1.358 on Windows, by the `claude` counter."""


class Platform(NamedTuple):
    """The defaults are those of Linux."""

    name: str
    title: str
    managed_dir: str
    """As the platform spells it."""
    naming: Naming = Naming()
    """How its disk finds and lists names (letter-case, rule-order, read-in-another-case)."""
    has_drives: bool = False
    """Whether paths are written as on Windows. A project's folder under `projects` is named by that spelling."""
    variables_ignore_case: bool = False
    """In their names (variables-in-another-case)."""
    shares_local_settings: bool = True
    """Whether the top's settings.local.json counts in a subfolder or a worktree (local-settings-from-a-subfolder)."""
    has_powershell: bool = False
    """Whether the PowerShell tool is on by default. Bash is then there only with Git for Windows."""
    checks_out_links_as_text: bool = False
    """Whether git does so by default, as its `core.symlinks` is off."""
    remark: str | None = None
    """What to say when it is simulated on another machine."""


LINUX = Platform("linux", "Linux", MANAGED_DIRS["linux"])
MACOS = Platform(
    "macos",
    "macOS",
    MANAGED_DIRS["macos"],
    Naming(ignores_case=True, ignores_accent_form=True),
    remark="macOS is not recorded: it is simulated as Linux on a disk that ignores letter case.",
)
WINDOWS = Platform(
    "windows",
    "Windows",
    MANAGED_DIRS["windows"],
    Naming(ignores_case=True, sorts_without_case=True, keeps_spelling=True),
    has_drives=True,
    variables_ignore_case=True,
    shares_local_settings=False,
    has_powershell=True,
    checks_out_links_as_text=True,
)
PLATFORMS: dict[str, Platform] = {platform.name: platform for platform in (LINUX, MACOS, WINDOWS)}


def select(name: str) -> Platform:
    if name not in PLATFORMS:
        raise CtxsimError(f"There is no platform {name!r}; {suggestion(name, PLATFORMS)}")
    return PLATFORMS[name]
