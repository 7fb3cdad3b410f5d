"""The notes for what is set, affects context, and is not modelled. No note shows the value of a variable."""

from collections.abc import Iterator

from ctxsim import paths
from ctxsim.engine.config.settings import Setting
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.tables.documented_keys import KEYS, DocumentedKey
from ctxsim.text.javascript import trim


def notes(setup: Setup) -> Iterator[str]:
    if ignored := setup.launch.arguments.ignored:
        yield f"These arguments of Claude Code are not modelled: {' '.join(ignored)}"
    for key in KEYS.values():
        if not key.is_modelled and (where := _where_set(setup, key)):
            yield f"`{key.name}` is set in {where}, and is not modelled. It {key.effect}."


def _where_set(setup: Setup, key: DocumentedKey) -> str | None:
    if key.kind == "variable":
        if trim(setup.variable(key.name)).lower() in ("", *key.neutral):
            return None
        setting = setup.settings.highest("env", key.name)
        return _place(setup, setting) if setting else "the environment"
    setting = setup.settings.highest(*key.name.split(".")) if key.kind == "setting" else None
    return _place(setup, setting) if setting and setting.value not in key.neutral else None


def _place(setup: Setup, setting: Setting) -> str:
    path, line = setting.place.path, setting.place.line
    if not paths.is_absolute(path):
        return path
    if paths.is_within(path, setup.root):
        path = paths.relative(path, setup.root)
    elif paths.is_within(path, setup.launch.home):
        path = f"~/{paths.relative(path, setup.launch.home)}"
    return f"{path}:{line}" if line else path
