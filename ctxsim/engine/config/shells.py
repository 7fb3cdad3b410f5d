"""Which of the two shell tools Claude Code has."""

from ctxsim import paths
from ctxsim.engine.config.setup import OFF, Setup
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem
from ctxsim.text.javascript import trim

POWERSHELL_VARIABLE = "CLAUDE_CODE_USE_POWERSHELL_TOOL"
_USUAL_GIT_FOLDERS = ("C:\\Program Files\\Git\\cmd", "C:\\Program Files (x86)\\Git\\cmd")


def has_bash(setup: Setup, fs: FileSystem) -> bool:
    """On Windows it comes with Git for Windows. A machine whose disk cannot be seen is taken to have that."""
    launch = setup.launch
    if not (launch.platform.has_powershell and launch.host is launch.platform) or launch.project_only:
        return True
    if setup.variable("CLAUDE_CODE_GIT_BASH_PATH"):
        return True
    folders = (*_USUAL_GIT_FOLDERS, *filter(None, launch.variable("PATH").split(";")))
    return any(fs.is_file(paths.child(setup.resolve(folder.strip('"')), "git.exe")) for folder in folders)


def require_one(setup: Setup, fs: FileSystem) -> None:
    if not (has_powershell(setup) or has_bash(setup, fs)):
        raise CtxsimError(
            f"Claude Code refuses to start: {POWERSHELL_VARIABLE} is off, and Git for Windows is missing."
        )


def has_powershell(setup: Setup) -> bool:
    """The variable adds the tool on any platform, and takes it away on Windows."""
    is_off = trim(setup.variable(POWERSHELL_VARIABLE)).lower() in OFF
    return bool(setup.switch(POWERSHELL_VARIABLE)) or (setup.launch.platform.has_powershell and not is_off)
