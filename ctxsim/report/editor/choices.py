"""The entries of the pickers."""

from typing import NamedTuple


class PickerChoice(NamedTuple):
    label: str
    description: str
    value: str | None
    """None for the default."""


def default_version(given: str | None, *, is_current: bool) -> PickerChoice:
    return PickerChoice("Default", _described(given or "the newest recorded", is_current=is_current), None)


def default_model(given: str | None, *, is_current: bool) -> PickerChoice:
    return PickerChoice("As Configured", _described(given or "by Claude Code's settings", is_current=is_current), None)


def named(name: str, *, is_current: bool) -> PickerChoice:
    """Return the entry of a version or a model."""
    return PickerChoice(name, _described(is_current=is_current), name)


def launch_folder(folder: str, top_name: str, *, is_configured: bool, is_current: bool) -> PickerChoice:
    """`folder` starts at the workspace folder, which is called `top_name`."""
    is_top = folder == "."
    remarks = ("workspace folder" if is_top else "", "in launch_folders" if is_configured else "")
    return PickerChoice(top_name if is_top else folder, _described(*remarks, is_current=is_current), folder)


def skill(name: str, description: str | None) -> PickerChoice:
    return PickerChoice(name, description or "", name)


def agent(name: str, description: str | None, *, is_built_in: bool) -> PickerChoice:
    return PickerChoice(name, "built in" if is_built_in else description or "", name)


def _described(*remarks: str, is_current: bool) -> str:
    return " · ".join(filter(None, (*remarks, "current" if is_current else "")))
