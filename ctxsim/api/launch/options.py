"""The options of a launch. Each is declared once, in `Options`.

Its keyword in Python, its flag and help on the command line, and its key in ctxsim.toml all follow from that.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypedDict, cast, get_args

from ctxsim import paths, tokens
from ctxsim.api.launch import config_values as values
from ctxsim.api.version import CLIENT_VERSIONS
from ctxsim.engine.config import arguments
from ctxsim.engine.config.assumptions import Assumptions
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.model import checked
from ctxsim.engine.tables import clients, platforms
from ctxsim.engine.tables.clients import Mode
from ctxsim.engine.tables.models import MODELS
from ctxsim.engine.tables.platforms import Platform
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.paths import native

if TYPE_CHECKING:
    from ctxsim.engine.config.injectors import Injector

StrPath = str | os.PathLike[str]
IN_SCENARIOS = ("client", "model", "platform", "mode", "args")
"""The options that a saved scenario keeps."""


class Option(NamedTuple):
    help: str
    placeholder: str | None = None
    """What follows its flag. None for a flag that stands alone."""
    parse: Callable[[str, Any], Any] | None = None
    """Takes the flag and what was typed, and returns the value. Without it, the value is the text."""
    repeats: bool = False
    has_flag: bool = True
    suggestions: Sequence[str] = ()
    """What a shell completes."""
    in_config: values.Reader[Any] | None = None
    """How ctxsim.toml gives it, if it can."""


def token_count(flag: str, text: str) -> int:
    try:
        return values.amount(text)
    except ValueError:
        raise CtxsimError(f"{flag} takes a whole number of tokens, such as 12000 or 200k, not {text!r}.") from None


def pairs(flag: str, words: Sequence[str]) -> Iterator[tuple[str, str]]:
    for word in words:
        name, _, value = word.rpartition("=")
        if not (name and value):
            raise CtxsimError(f"{flag} takes two parts joined by `=`, not {word!r}.")
        yield name, value


def _folder(flag: str, folder: str) -> str:
    if not os.path.isdir(os.path.expanduser(folder)):
        raise CtxsimError(f"{flag} names {folder}, which is not a folder.")
    return folder


def _sizes(flag: str, words: Sequence[str]) -> dict[str, int]:
    return {name: token_count(flag, size) for name, size in pairs(flag, words)}


def _samples(flag: str, words: Sequence[str]) -> dict[str, str]:
    samples = {}
    for match, file in pairs(flag, words):
        try:
            with open(file, encoding="utf-8-sig", errors="replace") as opened:
                samples[match] = opened.read()
        except OSError as error:
            raise CtxsimError(f"{flag} names {file}, which cannot be read: {str(error.strerror).lower()}.") from None
    return samples


_STATUS = "a whole number from 0 to 255"


def _is_status(value: object) -> bool:
    return type(value) is int and 0 <= value <= 255


def _statuses(flag: str, words: Sequence[str]) -> dict[str, int]:
    statuses = dict(pairs(flag, words))
    for text in statuses.values():
        if not (text.isdecimal() and len(text) <= 3 and _is_status(int(text))):
            raise CtxsimError(f"{flag} takes {_STATUS}, not {text!r}.")
    return {match: int(text) for match, text in statuses.items()}


class Options(TypedDict, total=False):
    client: Annotated[
        str | None,
        Option(f"the version of Claude Code (default: {CLIENT_VERSIONS[-1]})", "VERSION", suggestions=CLIENT_VERSIONS),
    ]
    model: Annotated[
        str | None,
        Option("an alias or a model's id (default: as Claude Code chooses)", "NAME", suggestions=MODELS),
    ]
    platform: Annotated[
        str | None,
        Option(
            "where Claude Code runs (default: as this machine)",
            "{linux,macos,windows}",
            suggestions=tuple(platforms.PLATFORMS),
            in_config=values.one_of(platforms.PLATFORMS),
        ),
    ]
    mode: Annotated[Mode, Option("how it is run (default: terminal)", "{terminal,print}", suggestions=get_args(Mode))]
    counter: Annotated[
        str, Option("estimate (default), claude or tiktoken:ENCODING", "NAME", suggestions=("estimate", "claude"))
    ]
    home: Annotated[StrPath, Option("the user's home folder", "DIR", _folder)]
    managed_dir: Annotated[StrPath, Option("the folder of managed policy", "DIR", _folder)]
    env: Annotated[Mapping[str, str], Option("Claude Code's environment variables", has_flag=False)]
    args: Annotated[Sequence[str], Option("Claude Code's own arguments", has_flag=False)]
    approve_imports: Annotated[bool, Option("as if outside imports had been approved", in_config=values.flag)]
    project_only: Annotated[bool, Option("only what every clone of the repository has")]
    tracked_only: Annotated[bool, Option("the same, without the files that git does not track")]
    window: Annotated[
        int,
        Option("the context window, such as 200k", "TOKENS", token_count, in_config=values.tokens(values.above_zero)),
    ]
    auto_compact: Annotated[bool, Option("compact by itself, even with --window or against the settings")]
    summary_tokens: Annotated[
        int, Option("the size of a compaction's summary", "TOKENS", token_count, in_config=values.tokens(values.count))
    ]
    hook_outputs: Annotated[
        Mapping[str, str],
        Option(
            "what hooks with MATCH in their command print",
            "MATCH=FILE",
            _samples,
            repeats=True,
            in_config=values.table_of(values.path_inside),
        ),
    ]
    hook_stderr: Annotated[
        Mapping[str, str],
        Option(
            "what those hooks print to standard error",
            "MATCH=FILE",
            _samples,
            repeats=True,
            in_config=values.table_of(values.path_inside),
        ),
    ]
    hook_status: Annotated[
        Mapping[str, int],
        Option(
            "the exit status of those hooks (default: 0)",
            "MATCH=STATUS",
            _statuses,
            repeats=True,
            in_config=values.table_of(values.plain(_STATUS, _is_status)),
        ),
    ]
    mcp_tokens: Annotated[
        Mapping[str, int],
        Option(
            "the size of an MCP server's tools",
            "NAME=TOKENS",
            _sizes,
            repeats=True,
            in_config=values.table_of(values.tokens(values.count)),
        ),
    ]
    inject: Annotated[
        Sequence["str | Injector"],
        Option(
            "a memory system: a preset, or notes such as prompt:3x200",
            "PRESET",
            repeats=True,
        ),
    ]


OPTIONS: Mapping[str, Option] = {name: get_args(declared)[1] for name, declared in Options.__annotations__.items()}
_ODD_FLAGS = {"hook_outputs": "--hook-output"}
FLAGS = {
    name: _ODD_FLAGS.get(name, f"--{name.replace('_', '-')}") for name, option in OPTIONS.items() if option.has_flag
}


def merged(configured: Options, given: Options) -> Options:
    """Return the options that were given, and the configuration's for the rest. Tables are joined key by key."""
    options: dict[str, Any] = {**configured, **given}
    for name, table in configured.items():
        if isinstance(table, Mapping):
            options[name] = {**table, **options[name]}
    return cast(Options, options)


def is_confined(options: Options) -> bool:
    return options.get("project_only", False) or options.get("tracked_only", False)


def launch(folder: str, options: Options, host: Platform) -> Launch:
    """`host` is the platform of the machine whose files are used."""
    for name in options:
        if name not in OPTIONS:
            raise TypeError(f"There is no option {name!r}; {suggestion(name, OPTIONS)}")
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
        home=folder_on(host, options["home"]),
        managed_dir=folder_on(host, options["managed_dir"]),
        env=dict(options["env"]),
        arguments=arguments.parse(options.get("args", ())),
        approve_imports=options.get("approve_imports", False),
        project_only=is_confined(options),
        remark=remark,
        assumed=_assumptions(options),
        model=None if (model := options.get("model")) is None else checked(model, "The model option"),
        platform=host if (platform := options.get("platform")) is None else platforms.select(platform),
        host=host,
    )


def folder_on(host: Platform, path: StrPath) -> str:
    """Files in memory lie on no drive, even where this machine has drives."""
    is_in_memory = native.WINDOWS and not host.has_drives
    return paths.join(paths.ROOT, native.inner(path)) if is_in_memory else native.absolute(path)


def preset_names() -> list[str]:
    from ctxsim.engine.config.injectors import PRESETS

    return list(PRESETS)


def _injectors(options: Options) -> Iterator["Injector"]:
    for model in options.get("inject", ()):
        from ctxsim.engine.config.injectors import injectors  # few runs have one

        yield from injectors(model)


def _assumptions(options: Options) -> Assumptions:
    """An option that has the name of a field of `Assumptions` reaches the engine as it is."""
    given: dict[str, Any] = {name: value for name, value in options.items() if name in Assumptions._fields}
    copied: dict[str, Any] = {
        name: dict(value) if isinstance(value, Mapping) else value for name, value in given.items()
    }
    assumed = Assumptions(injectors=tuple(_injectors(options)))._replace(**copied)
    if assumed.window is not None and assumed.window < 1:
        raise CtxsimError(f"The window must be at least 1 token, not {assumed.window}.")
    if min([assumed.summary_tokens or 0, *assumed.mcp_tokens.values()]) < 0:
        raise CtxsimError("The size of a summary or of an MCP server cannot be below 0 tokens.")
    for status in assumed.hook_status.values():
        if not _is_status(status):
            raise CtxsimError(f"A hook's exit status must be {_STATUS}, not {status!r}.")
    return assumed
