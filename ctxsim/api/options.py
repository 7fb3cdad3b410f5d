"""How the client is launched, as users give it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypedDict, get_args

from ctxsim import tokens
from ctxsim.api.config import Config
from ctxsim.engine.config import arguments
from ctxsim.engine.config.assumptions import Assumptions, Injector, injectors
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.tables import clients
from ctxsim.engine.tables.clients import Mode
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.paths import native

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
    window: int
    """In tokens. The default is that of the client's default model."""
    auto_compact: bool
    summary_tokens: int
    hook_outputs: Mapping[str, str]
    """What hooks print, by a part of the command or by the event's name."""
    mcp_tokens: Mapping[str, int]
    inject: Sequence[str | Injector]


def launch(folder: str, options: Options) -> Launch:
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(f"There is no option {name!r}; {suggestion(name, Options.__annotations__)}")
    mode = options.get("mode", "terminal")
    if mode not in get_args(Mode):
        raise CtxsimError(f"There is no mode {mode!r}; {suggestion(mode, get_args(Mode))}")
    for name in ("args", "inject"):
        if isinstance(options.get(name), str):
            raise TypeError(f"`{name}` takes a list, not one string.")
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
        assumed=_assumptions(options, Config()),
    )


def configured(given: Launch, options: Options, config: Config) -> Launch:
    """What was given, and the configuration's defaults for the rest."""
    approved = options.get("approve_imports", config.approve_imports)
    return replace(given, approve_imports=approved, assumed=_assumptions(options, config))


def _assumptions(options: Options, config: Config) -> Assumptions:
    assumed = Assumptions(
        window=options.get("window", config.window),
        auto_compact=options.get("auto_compact", False),
        summary_tokens=options.get("summary_tokens", config.summary_tokens),
        hook_outputs={**config.hook_outputs, **options.get("hook_outputs", {})},
        mcp_tokens={**config.mcp_tokens, **options.get("mcp_tokens", {})},
        injectors=tuple(injector for given in options.get("inject", ()) for injector in injectors(given)),
    )
    if assumed.window is not None and assumed.window < 1:
        raise CtxsimError(f"The window must be at least 1 token, not {assumed.window}.")
    if min([assumed.summary_tokens or 0, *assumed.mcp_tokens.values()]) < 0:
        raise CtxsimError("The size of a summary or of an MCP server cannot be below 0 tokens.")
    return assumed
