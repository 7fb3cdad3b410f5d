"""A scratch machine, so that nothing sees this one's own Claude or git configuration."""

import os

from ctxsim.paths import native


def isolate(machine, monkeypatch):
    """Make a home and a managed folder in `machine`, and return the home."""
    for name in ("home", "managed"):
        (machine / name).mkdir()
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "ANTHROPIC", "GIT_", "XDG_CONFIG")) or name in ("NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(machine / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setattr(native, "managed_dir", lambda: str(machine / "managed"))
    return machine / "home"
