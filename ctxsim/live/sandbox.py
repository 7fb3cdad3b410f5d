"""A machine that holds only a case's files and /usr, and whose only network is its own loopback."""

import os
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ctxsim import paths
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import Content, Folder, Link
from ctxsim.live.case import HOME, PROJECT

CLIENT = "/opt/claude"
"""Where a sandbox has Claude Code."""
ENVIRONMENT = {"HOME": HOME, "PATH": "/usr/bin"}
API_PORT = 40_404

_MOUNTS = ("/home", "/etc", "/srv")
_TMPFS = "/dev/shm"
# Runs first in the new network. It hands a listening socket out, so that the API can stay in the caller's process.
_LISTEN = f"""
import os, socket, sys
with socket.socket(fileno=int(sys.argv[1])) as channel, socket.create_server(("127.0.0.1", {API_PORT})) as listener:
    socket.send_fds(channel, [b"."], [listener.fileno()])
os.execv(sys.argv[2], sys.argv[2:])
"""


@dataclass(frozen=True)
class Sandbox:
    root: Path

    def outside(self, path: str) -> Path:
        """Return where this machine has the sandbox's `path`. It refuses links, which could lead out of it."""
        if not any(paths.is_within(path, mount) for mount in _MOUNTS):
            raise CtxsimError(f"A case's files lie under {', '.join(_MOUNTS)}, and {path} does not.")
        target = self.root / path[1:]
        if not Path(os.path.realpath(target.parent)).is_relative_to(self.root):
            raise CtxsimError(f"{path} leads through a link; a case must name the file's real place.")
        return target

    def put(self, path: str, content: Content | None) -> None:
        """Create or replace one entry. None deletes it."""
        target = self.outside(path)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if content is None and target.is_dir() and not target.is_symlink():
                shutil.rmtree(target)
            elif content is None or isinstance(content, Link) or target.is_symlink():
                target.unlink(missing_ok=True)
            if isinstance(content, Link):
                target.symlink_to(content.target)
            elif isinstance(content, Folder):
                target.mkdir(exist_ok=True)
            elif content is not None:
                target.write_bytes(content)
        except OSError as error:
            raise CtxsimError(f"The case's {path} cannot be made: {str(error.strerror).lower()}.") from None

    def touch(self, path: str) -> None:
        target = self.outside(path)
        if target.is_symlink() or not target.exists():
            raise CtxsimError(f"A recorded touch needs a file that exists and is no link, unlike {path}.")
        os.utime(target)

    def command(self, cwd: str, shared: Mapping[str, str], *, network: bool = False) -> list[str]:
        """Return what to put before a command. `shared` maps paths inside to read-only paths of this machine.

        With `network`, the command keeps the network that it is started in: see `with_listener`.
        """
        command = [bubblewrap(), "--die-with-parent", "--unshare-pid", *([] if network else ["--unshare-net"])]
        command += ["--ro-bind", "/usr", "/usr", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        for name in ("bin", "lib", "lib64"):
            command += ["--symlink", f"usr/{name}", f"/{name}"]
        for mount in _MOUNTS:
            command += ["--bind", str(self.outside(mount)), mount]
        for inside, outside in shared.items():
            command += ["--ro-bind", outside, inside]
        return [*command, "--chdir", cwd]


@contextmanager
def laid_out(files: Mapping[str, Content]) -> Iterator[Sandbox]:
    """Make a sandbox whose folders list their entries by name, with each of `files` newer than the one before it."""
    bubblewrap()
    with tempfile.TemporaryDirectory(dir=_TMPFS, prefix="ctxsim-") as root:
        sandbox = Sandbox(Path(root).resolve())
        every = {name for path in (*files, PROJECT, *_MOUNTS) for name in paths.lineage(path)}
        # A tmpfs lists its newest entry first, so siblings are made in reverse order, a level at a time.
        for path in sorted(sorted(every, reverse=True), key=lambda path: path.count("/")):
            sandbox.put(path, files.get(path, Folder()))
        began = time.time() - 3600
        for number, path in enumerate(files):
            os.utime(sandbox.outside(path), (began + number / 100,) * 2, follow_symlinks=False)
        yield sandbox


def with_listener(command: Sequence[str], channel: socket.socket) -> list[str]:
    """Return `command` in a network of its own. A socket that listens there on `API_PORT` is sent through `channel`."""
    network = [bubblewrap(), "--die-with-parent", "--dev-bind", "/", "/", "--unshare-net"]
    return [*network, sys.executable, "-I", "-S", "-c", _LISTEN, str(channel.fileno()), *command]


def received_listener(channel: socket.socket) -> socket.socket:
    descriptors = socket.recv_fds(channel, 1, 1)[1]
    if not descriptors:
        raise CtxsimError("bubblewrap could not make a sandbox; it needs root or unprivileged user namespaces.")
    return socket.socket(fileno=descriptors[0])


def bubblewrap() -> str:
    if found := shutil.which("bwrap"):
        return found
    raise CtxsimError("The recorder needs Linux and bubblewrap, as from `apt-get install bubblewrap`.")
