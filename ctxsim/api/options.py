"""How the client is launched, as users give it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypedDict, get_args

from ctxsim import tokens
from ctxsim.api.config import Config
from ctxsim.engine import arguments, clients
from ctxsim.engine.clients import Mode
from ctxsim.engine.launch import Launch
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.fs import native

StrPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    client: str | None
    """A version of Claude Code. The default is the newest recorded one."""
    mode: Mode
    counter: str
    home: StrPath
    managed_dir: StrPath
    env: Mapping[str, str]
    """The client's environment variables."""
    args: Sequence[str]
    """The client's own arguments."""
    approve_imports: bool
    project_only: bool


def launch(folder: str, options: Options) -> Launch:
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(f"There is no option {name!r}; {suggestion(name, Options.__annotations__)}")
    mode = options.get("mode", "terminal")
    if mode not in get_args(Mode):
        raise CtxsimError(f"There is no mode {mode!r}; {suggestion(mode, get_args(Mode))}")
    if isinstance(options.get("args"), str):
        raise TypeError("`args` takes a list of words, not one string.")
    client, remark = clients.select(options.get("client"))
    return Launch(
        client=client,
        mode=mode,
        counter=tokens.counter(options.get("counter", "estimate")),
        folder=folder,
        home=native.absolute(options["home"]),
        managed_dir=native.absolute(options["managed_dir"]),
        env=dict(options["env"]),
        arguments=arguments.parse(options.get("args", ())),
        approve_imports=options.get("approve_imports", False),
        project_only=options.get("project_only", False),
        remark=remark,
    )


def configured(given: Launch, options: Options, config: Config) -> Launch:
    """What was given, and the configuration's defaults for the rest."""
    return replace(given, approve_imports=options.get("approve_imports", config.approve_imports))
