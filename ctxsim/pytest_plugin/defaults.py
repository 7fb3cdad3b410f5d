"""How the plugin launches Claude Code."""

from pathlib import Path

import pytest

from ctxsim.api.launch.options import Options


def folder(config: pytest.Config) -> Path:
    return config.rootpath / str(config.getini("ctxsim_folder"))


def client(config: pytest.Config, own: str | None = None) -> Options:
    """The flag beats a scenario's `own` version, which beats the configured one."""
    return {"client": config.getoption("ctxsim_client") or own or config.getini("ctxsim_client") or None}


def name_launch_folder(item: pytest.Item, when: str, launch_folder: str) -> None:
    """pytest shows this below a failure. Without a configuration, its rootdir is wherever it was started."""
    text = f"Claude Code is launched in {launch_folder}, and relative paths count from there."
    if item.config.inipath is None:
        text += "\npytest found no configuration. Start it at the top of the repository, or put a pytest.ini there."
    item.add_report_section(when, "ctxsim", text)
