"""The models that each version of Claude Code knows, and what it does with each. docs/models.md gives the method.

They are measured on 2.1.240 and 2.1.358, with an API key and through a gateway.
"""

from collections.abc import Mapping
from typing import NamedTuple

SMALL_WINDOW, LARGE_WINDOW = 200_000, 1_000_000
LARGE_SUFFIX = "[1m]"
"""After a name, it asks for the large window."""


class Extra(NamedTuple):
    """By how many tokens Claude Code's own wording for a model passes the version's `Figures`.

    Those are the default model's. `python -m ctxsim.live.record figures --model NAME` measures this.
    """

    prompt: int = 0
    print_tools: int = 0
    terminal_tools: int = 0
    first_request: int = 0


class ModelRow(NamedTuple):
    extra: Extra
    tokenizer: str = "4.7"
    """Its family: "4.6" up to the 4.6 models, and "4.7" from Opus 4.7 on."""
    can_be_large: bool = False
    """Its own window is the large one. Whether Claude Code counts on that depends on the connection."""
    small_compaction: int | None = None
    """The compaction window that it has in the small window. Without one, Claude Code waits for the API to refuse."""
    large_compaction: int | None = None
    """The same in the large window."""
    most_output: int = 32_000
    has_long_prompt: bool = False
    """It gets the long wording of the system prompt and the tools, unless a variable says otherwise."""
    must_read_first: bool = False
    """It may not write over a file, or edit one, that it has not read (older-model-reads-first)."""
    gets_agents_md_first: bool = False
    """A read gives it a nested AGENTS.md before the other files that load (older-model-agents-md-first)."""
    gets_second_names: bool = False
    """A CLAUDE.md loads again for each name that a linked folder gives it (older-model-second-name)."""


class Connection(NamedTuple):
    """The way to the models: a gateway, or a cloud provider."""

    aliases: Mapping[str, str]
    default: str
    large: frozenset[str] | None = None
    """The models that get the large window without the suffix. None stands for all that can."""
    replaces_retired: bool = True
    """Opus 4 and 4.1 stand for `opus`."""


class Lineup(NamedTuple):
    """The models of one version."""

    measured_on: str
    rows: Mapping[str, ModelRow]
    gateway: Connection
    providers: Mapping[str, Connection]
    """By the variable that selects each."""
    unknown: Extra
    unknown_window: int
    small_as_default: frozenset[str] = frozenset()
    """The models that do not get the default's suffix when a variable makes them `opus`."""
    early_compaction: int | None = None
    """The compaction window of all models that can be large, in a conversation whose main model is one of them."""


def _older(extra: Extra) -> dict[str, ModelRow]:
    """Return the models that have the older tokenizer. They all get the same wording."""
    row = ModelRow(
        extra, "4.6", has_long_prompt=True, must_read_first=True, gets_agents_md_first=True, gets_second_names=True
    )
    early = row._replace(small_compaction=SMALL_WINDOW)
    return {
        "claude-3-5-haiku": row._replace(most_output=8_192),
        "claude-3-7-sonnet": row,
        "claude-haiku-4-5": row,
        "claude-sonnet-4": row,
        "claude-sonnet-4-5": row,
        "claude-sonnet-4-6": early._replace(must_read_first=False),
        "claude-opus-4": row,
        "claude-opus-4-1": row,
        "claude-opus-4-5": row,
        "claude-opus-4-6": early,
    }


_HAIKU_4_5 = "claude-haiku-4-5-20251001"
_FIRST_ALIASES = {"opus": "claude-opus-5", "sonnet": "claude-sonnet-5", "haiku": _HAIKU_4_5, "fable": "claude-fable-5"}
_FIRST_CLOUD = Connection(
    _FIRST_ALIASES | {"sonnet": "claude-sonnet-4-5"}, "opus", frozenset({"claude-sonnet-5"}), replaces_retired=False
)

FIRST_LINEUP = Lineup(
    measured_on="2.1.240",
    rows={
        **_older(Extra(3108, 556, -601, -565)),
        "claude-opus-4-7": ModelRow(Extra(5469, 9328, 9474, 123), can_be_large=True, has_long_prompt=True),
        "claude-opus-4-8": ModelRow(Extra(-983), can_be_large=True, small_compaction=SMALL_WINDOW),
        "claude-opus-5": ModelRow(Extra(), can_be_large=True, small_compaction=SMALL_WINDOW),
        "claude-sonnet-5": ModelRow(
            Extra(5431, 6177, 6323, 125),
            can_be_large=True,
            small_compaction=SMALL_WINDOW,
            large_compaction=967_000,
            has_long_prompt=True,
        ),
        "claude-fable-5": ModelRow(Extra(338), can_be_large=True),
        "claude-mythos-5": ModelRow(Extra(110), can_be_large=True),
    },
    gateway=Connection(_FIRST_ALIASES, "opus[1m]", frozenset()),
    providers={
        "CLAUDE_CODE_USE_BEDROCK": _FIRST_CLOUD,
        "CLAUDE_CODE_USE_VERTEX": _FIRST_CLOUD,
        "CLAUDE_CODE_USE_FOUNDRY": _FIRST_CLOUD._replace(
            aliases={**_FIRST_CLOUD.aliases, "opus": "claude-opus-4-6", "haiku": "claude-haiku-4-5"}, default="sonnet"
        ),
        "CLAUDE_CODE_USE_ANTHROPIC_AWS": Connection(_FIRST_ALIASES | {"sonnet": "claude-sonnet-4-6"}, "opus"),
    },
    unknown=Extra(-1014, 3151, 3140),
    unknown_window=SMALL_WINDOW,
)


def _large(*extra: int) -> ModelRow:
    return ModelRow(Extra(*extra), can_be_large=True, small_compaction=SMALL_WINDOW, large_compaction=LARGE_WINDOW)


_LATEST_ALIASES = {
    "opus": "claude-opus-5-6",
    "sonnet": "claude-sonnet-5-6",
    "haiku": "claude-haiku-5-5",
    "fable": "claude-fable-5-2",
}
_LATEST_CLOUD = Connection(_LATEST_ALIASES | {"haiku": _HAIKU_4_5}, "opus", replaces_retired=False)

LATEST_LINEUP = Lineup(
    measured_on="2.1.358",
    rows={
        **_older(Extra(4114, 501, -152, -884)),
        "claude-opus-4-7": _large(6493, 5499, 5109, 232)._replace(
            has_long_prompt=True, gets_agents_md_first=True, gets_second_names=True
        ),
        "claude-opus-4-8": _large(-68, 12, 12, 23),
        "claude-opus-5": _large(950, 0, 0, 17),
        "claude-opus-5-5": _large(-2),
        "claude-opus-5-6": _large(),
        "claude-sonnet-5": _large(6455, 5499, 5109, 212)._replace(has_long_prompt=True),
        "claude-sonnet-5-5": _large(-78, 0, 0, 6),
        "claude-sonnet-5-6": _large(343, 0, 0, 6),
        "claude-haiku-5-5": _large(725, 0, 0, 26),
        "claude-fable-5": _large(1224, 0, 0, 17),
        "claude-fable-5-1": _large(1796, 0, 0, 23),
        "claude-fable-5-2": _large(1348),
        "claude-mythos-5": _large(1027, 0, 0, 20),
        "claude-mythos-5-1": _large(1603, 0, 0, 26),
    },
    gateway=Connection(_LATEST_ALIASES, "opus[1m]"),
    providers={
        "CLAUDE_CODE_USE_BEDROCK": _LATEST_CLOUD,
        "CLAUDE_CODE_USE_VERTEX": _LATEST_CLOUD,
        "CLAUDE_CODE_USE_FOUNDRY": _LATEST_CLOUD._replace(
            aliases=_LATEST_ALIASES | {"haiku": "claude-haiku-4-5"}, default="sonnet"
        ),
        "CLAUDE_CODE_USE_ANTHROPIC_AWS": _LATEST_CLOUD._replace(replaces_retired=True),
    },
    unknown=Extra(-78, 0, 0, -47),
    unknown_window=LARGE_WINDOW,
    small_as_default=frozenset({"claude-opus-4-5"}),
    early_compaction=400_000,
)

MODELS = (
    "default",
    "opus",
    "sonnet",
    "haiku",
    "fable",
    "opus[1m]",
    "sonnet[1m]",
    *(name for name in sorted(LATEST_LINEUP.rows) if name.endswith(("-5", "-6", "-7", "-8", "-5-1", "-5-2"))),
)
"""What a picker offers: the aliases, then the models from 4.5 on."""
