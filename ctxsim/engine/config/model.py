"""Which model a conversation runs on, and the window that Claude Code assumes for it."""

import re
from typing import NamedTuple, Protocol

from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.settings import Settings
from ctxsim.engine.decisions import Switch
from ctxsim.engine.tables.models import LARGE_SUFFIX, LARGE_WINDOW, SMALL_WINDOW, Connection, Extra, ModelRow
from ctxsim.engine.tables.versions import Figures
from ctxsim.errors import CtxsimError
from ctxsim.text.javascript import trim

NO_LARGE_WINDOW = "CLAUDE_CODE_DISABLE_1M_CONTEXT"
_RETIRED = ("claude-opus-4-0", "claude-opus-4-20250514", "claude-opus-4-1", "claude-opus-4-1-20250805")
"""These stand for `opus`."""
_NEVER_DEFAULT = ("default", "inherit", "opusplan", "haiku")
_MORE_VERSION = r"-[0-9]{1,2}(?![0-9])"
"""A further part of a version, as against a date."""


class Configured(Protocol):
    """The part of `Setup` that the choice of a model depends on."""

    @property
    def launch(self) -> Launch: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def earlier_model(self) -> str | None: ...
    @property
    def model(self) -> "ChosenModel": ...
    def variable(self, name: str) -> str: ...
    def switch(self, variable: str) -> Switch | None: ...


class ChosenModel(NamedTuple):
    name: str
    """As the requests name it."""
    known_as: str | None
    """Its key in the table, if this version of Claude Code knows it."""
    row: ModelRow
    figures: Figures
    """The size of Claude Code's own wording for it."""
    window: int
    """What Claude Code assumes. ctxsim's own `window` option is not in it."""
    has_suffix: bool
    """The suffix is what gives it the large window."""

    @property
    def tokenizer(self) -> str:
        return self.row.tokenizer

    @property
    def label(self) -> str:
        return self.name + LARGE_SUFFIX if self.has_suffix else self.name


def checked(name: object, option: str) -> str:
    """Return a name that the user gave, unless no model can have it."""
    if not (isinstance(name, str) and re.fullmatch(r"[^\W_][\w.:/@+=,-]{0,2047}(\[1[mM]\])?", name.strip())):
        raise CtxsimError(f"{option} takes an alias or a model's id, such as sonnet or claude-opus-4-6, not {name!r}.")
    return name.strip()


def main_model(setup: Configured) -> ChosenModel:
    """Return the first that is set (order-flag, order-variable, order-setting, order-main-agent)."""
    flag = setup.launch.arguments.last("--model")
    given = (
        setup.launch.model,
        None if flag is None else checked(flag, "Claude Code's --model"),
        setup.launch.agent_model,
        setup.variable("ANTHROPIC_MODEL"),
    )
    if asked := next(filter(None, given), None):
        return named(setup, asked)
    usual, earlier = named(setup, setup.settings.value("model") or "default"), setup.earlier_model
    if earlier and earlier != usual.name and not (_has_pinned_model(setup) or provider(setup)):
        return with_id(setup, earlier)  # (resume-keeps-model)
    return usual


def _has_pinned_model(setup: Configured) -> bool:
    """A resume then does not restore the earlier model (resume-with-pinned-model)."""
    return any(setup.variable(f"ANTHROPIC_DEFAULT_{part}MODEL") for part in ("", "OPUS_", "SONNET_", "HAIKU_"))


def named(setup: Configured, asked: str) -> ChosenModel:
    """Return the model that an alias or an id stands for."""
    return with_id(setup, *_resolved(setup, asked))


def with_id(setup: Configured, name: str, has_suffix: bool = False) -> ChosenModel:
    client, way = setup.launch.client, connection(setup)
    lineup = client.models
    key = _key(setup, name)
    row = lineup.rows[key] if key else ModelRow(lineup.unknown)
    if key:
        is_large = row.can_be_large and (way.large is None or key in way.large)
    else:
        is_large = lineup.unknown_window == LARGE_WINDOW
    if setup.switch(NO_LARGE_WINDOW):
        is_large = has_suffix = False
    window = LARGE_WINDOW if is_large or has_suffix else SMALL_WINDOW
    declared = whole_number(setup.variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS"))
    is_foreign = not (key or has_suffix or (client.claude_prefix_fixes_window and name.lower().startswith("claude-")))
    if declared and (is_foreign or setup.switch("DISABLE_COMPACT")):
        window = declared
    return ChosenModel(
        name, key, row, _figures(client.figures, row.extra), window, has_suffix and not (key and is_large)
    )


def provider(setup: Configured) -> str | None:
    """Return the variable that selects a cloud provider, if one is on."""
    return next((name for name in setup.launch.client.models.providers if setup.switch(name)), None)


def connection(setup: Configured) -> Connection:
    lineup, variable = setup.launch.client.models, provider(setup)
    return lineup.providers[variable] if variable else lineup.gateway


def usual_default(setup: Configured) -> str:
    """Return the alias that `default` stands for, unless ANTHROPIC_DEFAULT_MODEL is set."""
    is_small = (
        _key(setup, setup.variable("ANTHROPIC_DEFAULT_OPUS_MODEL")) in setup.launch.client.models.small_as_default
    )
    return connection(setup).default.removesuffix(LARGE_SUFFIX if is_small else "")


def whole_number(text: str) -> int | None:
    """Return the number above 0 that a variable starts with. `150,000` and `1.5e5` are numbers too."""
    if not (word := trim(text)):
        return None
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3}){1,4}|[0-9]{1,9}(\.[0-9]{1,9})?[eE][0-9]", word):
        return int(float(word.replace(",", ""))) or None
    digits = re.match(r"\+?([0-9]{1,15})", word)
    return (int(digits[1]) or None) if digits else None


def _figures(usual: Figures, extra: Extra) -> Figures:
    return usual._replace(
        print_prompt=usual.print_prompt + extra.prompt,
        terminal_prompt=usual.terminal_prompt + extra.prompt,
        print_tools=usual.print_tools + extra.print_tools,
        terminal_tools=usual.terminal_tools + extra.terminal_tools,
        first_request=usual.first_request + extra.first_request,
    )


def _resolved(setup: Configured, asked: str) -> tuple[str, bool]:
    """Return the id that `asked` stands for, and whether it has the suffix."""
    way = connection(setup)
    name, has_suffix = _split(asked)
    if name.lower() == "default":
        name, has_suffix = _split(_default(setup))
    alias = name.lower()
    if alias == "opusplan":
        alias = "sonnet"
    elif alias == "best":
        is_fable = setup.launch.client.best_is_pinned_fable and setup.variable("ANTHROPIC_DEFAULT_FABLE_MODEL")
        alias, has_suffix = "fable" if is_fable else "opus", False
    elif alias in _RETIRED and way.replaces_retired and not setup.switch("CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP"):
        alias = "opus"
    if alias not in way.aliases:
        return name, has_suffix
    name, is_pinned_large = _split(setup.variable(f"ANTHROPIC_DEFAULT_{alias.upper()}_MODEL") or way.aliases[alias])
    return name, has_suffix or is_pinned_large


def _default(setup: Configured) -> str:
    chosen = trim(setup.variable("ANTHROPIC_DEFAULT_MODEL"))
    if chosen and chosen.lower() not in _NEVER_DEFAULT:
        return chosen
    is_restored = setup.earlier_model and not _has_pinned_model(setup)
    drops_suffix = is_restored and setup.launch.client.resume_drops_default_suffix
    return usual_default(setup).removesuffix(LARGE_SUFFIX if drops_suffix else "")


def _split(name: str) -> tuple[str, bool]:
    name = trim(name)
    has_suffix = LARGE_SUFFIX in name.lower()
    return name[: -len(LARGE_SUFFIX)] if name.lower().endswith(LARGE_SUFFIX) else name, has_suffix


def _key(setup: Configured, name: str) -> str | None:
    """Return the known model whose id is inside `name`, as in `us.anthropic.claude-opus-4-6-v1`."""
    client, lowered = setup.launch.client, name.lower().replace("-4-0", "-4")
    for key in sorted(client.models.rows, key=len, reverse=True):
        _, found, rest = lowered.partition(key)
        may_go_on = client.later_model_counts_as_known and not key.endswith("-4")
        if found and (may_go_on or not re.match(_MORE_VERSION, rest)):
            return key
    return None
