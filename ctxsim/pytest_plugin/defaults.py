"""How the plugin launches Claude Code."""

from pathlib import Path

import pytest

from ctxsim.api.launch.options import Options


def folder(config: pytest.Config) -> Path:
    return config.rootpath / str(config.getini("ctxsim_folder"))


def client(config: pytest.Config, own: str | None = None) -> Options:
    """The flag beats a scenario's `own` version, which beats the configured one."""
    return {"client": config.getoption("ctxsim_client") or own or config.getini("ctxsim_client") or None}
