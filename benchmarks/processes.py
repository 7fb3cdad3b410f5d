"""Running ctxsim and its peers as whole processes that see nothing of this machine's own configuration."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

CTXSIM = Path(sys.executable).with_name("ctxsim")
PEERS = Path(__file__).parent.parent / ".venv-peers/bin"
PEER_NAMES = ("rules-doctor", "agnix", "whyrule")


def run(command: Sequence[str | Path], folder: Path, home: Path, bytecode: Path) -> int:
    """Run a command to its end, and return its exit status. Bytecode is kept, as in any install."""
    env = {"HOME": str(home), "PATH": os.environ["PATH"], "PYTHONPYCACHEPREFIX": str(bytecode)}
    return subprocess.run(command, cwd=folder, env=env, stdout=subprocess.DEVNULL).returncode


def peer(name: str) -> list[str | Path]:
    """Return a peer's command. No option moves its managed folder, so it gets an empty /etc, for a few milliseconds."""
    hidden = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/etc", "--unshare-net"] if shutil.which("bwrap") else []
    return [*hidden, PEERS / name]
