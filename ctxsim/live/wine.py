"""Running the vendor's Windows build under wine. A case's `/home` is `C:\\home` there.

The build needs wine 10, so Debian 13 and its wine are installed into the user's cache.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ctxsim.engine.events import PowerShell
from ctxsim.engine.tables.platforms import LINUX, WINDOWS
from ctxsim.errors import CtxsimError
from ctxsim.live import builds
from ctxsim.live.case import HOME, Case
from ctxsim.live.recorded_steps import RecordedStep
from ctxsim.live.sandbox import Sandbox, bubblewrap

ENVIRONMENT = {
    "HOME": "/root",
    "PATH": "/usr/bin",
    "LANG": "C.UTF-8",
    "WINEPREFIX": "/prefix",
    "WINEDEBUG": "-all",
    "XDG_RUNTIME_DIR": "/tmp",
}
_POWERSHELL = "powershell-windows"
_DRIVE = "/prefix/drive_c"
_MANAGED = WINDOWS.managed_dir.removeprefix("C:").replace("\\", "/")
_PREFIX_PARTS = (".update-timestamp", "system.reg", "user.reg", "userdef.reg", "dosdevices", "drive_c/windows")
_ISOLATED = ("--die-with-parent", "--unshare-pid", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp")


def to_client(path: str) -> str:
    """Return a case's path as Claude Code is given it. One that is spelled for Windows already stays as it is."""
    return "C:" + path.replace(LINUX.managed_dir, _MANAGED).replace("/", "\\") if path.startswith("/") else path


def from_client(step: RecordedStep) -> RecordedStep:
    """Return a step with its paths in the spelling of a case."""

    def spelled(path: str) -> str:
        return re.sub(r"^[Cc]:", "", path).replace("\\", "/").replace(_MANAGED, LINUX.managed_dir)

    step = step | {"files": [file | {"path": spelled(file["path"])} for file in step["files"]]}
    return step | {"attached": list(map(spelled, step["attached"]))} if "attached" in step else step


def launch(machine: Sandbox, case: Case, binary: Path) -> tuple[list[str], dict[str, str]]:
    """Return the command and environment that start `binary` among a case's files. Each run has its own drive C:."""
    system, env = prepare(case), dict(ENVIRONMENT)
    words = [bubblewrap(), "--ro-bind", str(system), "/", *_ISOLATED, "--tmpfs", "/root", "--tmpfs", "/prefix"]
    for part in _PREFIX_PARTS:
        words += ["--ro-bind", f"{system}/prefix/{part}", f"/prefix/{part}"]
    words += ["--dir", f"{_DRIVE}/users/root/AppData/Local/Temp", "--ro-bind", str(binary.parent), f"{_DRIVE}/program"]
    for outside, inside in {"/home": "/home", "/srv": "/srv", LINUX.managed_dir: _MANAGED}.items():
        words += ["--bind-try", str(machine.outside(outside)), _DRIVE + inside]
    if _needs_powershell(case):
        words += ["--ro-bind", str(builds.cache() / _POWERSHELL / "powershell"), f"{_DRIVE}/powershell"]
        env |= {"WINEPATH": "C:\\powershell", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    # wine sets USERPROFILE itself, so a shell sets it again.
    shell = ["wine", "cmd", "/c", "set", f"USERPROFILE={to_client(HOME)}&", to_client(f"/program/{binary.name}")]
    return [*words, "--chdir", _DRIVE + case.cwd, *shell], env


def prepare(case: Case) -> Path:
    """Install what `case` needs, and return the folder of wine's Debian. That takes some minutes once, and 2 GB."""
    system = builds.cache() / "wine"
    if not system.is_dir():
        _install(system)
    if _needs_powershell(case) and not (builds.cache() / _POWERSHELL / "powershell").is_dir():
        _install_powershell(builds.cache() / _POWERSHELL)
    return system


def _needs_powershell(case: Case) -> bool:
    """Any other case has no shell, so its hooks do not run. Git Bash does not work under wine."""
    return any(isinstance(event, PowerShell) for event in case.events)


def _install_powershell(folder: Path) -> None:
    micromamba = shutil.which("micromamba")
    for_windows = ["--platform", "win-64", "-c", "conda-forge", "powershell=7.5"]
    if micromamba is None or subprocess.run([micromamba, "create", "-qy", "-p", folder, *for_windows]).returncode:
        raise CtxsimError("A case with a `powershell` event needs micromamba, to install PowerShell from conda-forge.")


def _install(system: Path) -> None:
    debootstrap = shutil.which("debootstrap")
    if debootstrap is None or os.geteuid():
        raise CtxsimError("The first recording for Windows needs root, and `apt-get install debootstrap`.")
    system.parent.mkdir(parents=True, exist_ok=True)
    # It is moved into place whole, so that an install that was stopped is not taken for a finished one.
    with tempfile.TemporaryDirectory(dir=system.parent, prefix=".installing-") as scratch:
        new = f"{scratch}/wine"
        boot = [bubblewrap(), "--bind", new, "/", *_ISOLATED, "--unshare-net", "sh", "-c", "wineboot -i; wineserver -w"]
        try:
            debian = [debootstrap, "--variant=minbase", "--include=wine,wine64", "trixie", new]
            subprocess.run(debian, check=True, stdout=sys.stderr)
            subprocess.run(boot, check=True, env=ENVIRONMENT)
        except subprocess.CalledProcessError as error:
            raise CtxsimError(f"wine could not be installed: {error.cmd[0]} failed.") from None
        Path(new).rename(system)
