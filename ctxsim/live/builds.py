"""The vendor's builds of Claude Code, installed from npm into the user's cache."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ctxsim.errors import CtxsimError

_PROCESSORS = {"x86_64": "x64", "aarch64": "arm64"}


def cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ctxsim-reference")


def binary(version: str, *, for_windows: bool = False) -> Path:
    """Return the build of `version`. The first call downloads about 330 MB."""
    folder, package = _folder(version, for_windows), _package(for_windows)
    inside = Path("node_modules", package, "claude.exe" if for_windows else "claude")
    if not (folder / inside).exists():
        _install(package, version, folder)
    if not (folder / inside).exists():
        raise CtxsimError(f"{folder} holds no build of Claude Code; remove it and try again.")
    return folder / inside


def remove(version: str) -> None:
    possible = (_folder(version, for_windows) for for_windows in (False, True))
    folders = [folder for folder in possible if folder.is_dir()]
    if not folders:
        raise CtxsimError(f"There is no build of {version} in {cache()}.")
    for folder in folders:
        shutil.rmtree(folder)


def number(version: str) -> tuple[int, ...]:
    """Return what versions are sorted by."""
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9}){2}", version):
        raise CtxsimError(f"{version!r} is not a client version, such as 2.1.240.")
    return tuple(map(int, version.split(".")))


def _folder(version: str, for_windows: bool) -> Path:
    number(version)
    return cache() / (f"{version}-windows" if for_windows else version)


def _package(for_windows: bool) -> str:
    if sys.platform != "linux" or platform.machine() not in _PROCESSORS:
        raise CtxsimError("The recorder needs Linux on x86-64 or 64-bit Arm.")
    return f"@anthropic-ai/claude-code-{'win32' if for_windows else 'linux'}-{_PROCESSORS[platform.machine()]}"


def _install(package: str, version: str, folder: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise CtxsimError(f"npm is needed to install Claude Code {version}.")
    cache().mkdir(parents=True, exist_ok=True)
    # The build is moved into place whole, so that no other recorder sees half of it. npm's own copy goes with the rest.
    with tempfile.TemporaryDirectory(dir=cache(), prefix=".installing-") as scratch:
        command = [npm, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        command += ["--force"]  # or npm refuses a build for another platform
        command += ["--prefix", f"{scratch}/build", "--cache", f"{scratch}/npm", f"{package}@{version}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            reason = " ".join(done.stderr.replace("npm error", "").split())[:200]
            raise CtxsimError(f"npm could not install Claude Code {version}: {reason}")
        try:
            Path(scratch, "build").rename(folder)
        except OSError:
            if not folder.is_dir():  # else another recorder was quicker
                raise
