"""How the plugin launches the client."""

from pathlib import Path

import pytest

from ctxsim.api.options import Options

ISOLATED: Options = {"project_only": True, "env": {}, "home": "/nonexistent"}
"""The same answer on every machine. A real home could make `@~/x` name a file of the repository."""


def folder(config: pytest.Config) -> Path:
    return config.rootpath / str(config.getini("ctxsim_folder"))


def client(config: pytest.Config, own: str | None = None) -> Options:
    """The flag beats a scenario's `own` version, which beats the configured one."""
    return {"client": config.getoption("ctxsim_client") or own or config.getini("ctxsim_client") or None}
