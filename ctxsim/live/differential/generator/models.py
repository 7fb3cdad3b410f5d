"""The model, its window, and the settings that say when it is compacted."""

from ctxsim.live.differential.generator.builder import CaseBuilder

_IDS = ("claude-opus-4-6", "claude-opus-4-7", "claude-sonnet-4-5", "claude-sonnet-4-6", "claude-opus-5", "house-model")
_NAMES = ("sonnet", "sonnet", "haiku", "haiku", "opus", "sonnet[1m]", "fable", *_IDS)
_USAGES = (40_000, 120_000, 172_000, 172_000, 172_000, 172_000)
_LARGE_USAGES = (300_000, 390_000, 390_000, 390_000)
"""Each is at least 5,000 above a threshold that the settings here can give, or 20,000 below it."""


def add(builder: CaseBuilder) -> None:
    if builder.has("full windows", 0.15):
        builder.has_large_window, builder.waits_for_refusal = False, True
        builder.args += ["--model", builder.pick(("claude-haiku-4-5", "claude-sonnet-4-5"))]
        return
    if builder.has("models"):
        builder.has_large_window = False
        for _ in builder.times(1, 2):
            _choose_model(builder)
    if builder.has("full windows", 0.85):
        _choose_window(builder)
    if builder.has("full windows", 0.2):
        _tune_compaction(builder)


def usage(builder: CaseBuilder) -> int:
    """Return an input size for the API to report. It fits the model's window, as a real one does."""
    return builder.pick(_USAGES + (_LARGE_USAGES if builder.has_large_window else ()))


def _choose_model(builder: CaseBuilder) -> None:
    name = builder.pick(_NAMES)
    match builder.weighted({"flag": 4, "variable": 2, "setting": 3, "alias": 1, "small": 1, "size": 0.5, "agents": 1}):
        case "flag":
            builder.args += ["--model", name]
        case "variable":
            builder.set_variable("ANTHROPIC_MODEL", name)
        case "setting":
            builder.layer()["model"] = name
        case "alias":
            alias = builder.pick(("OPUS", "OPUS", "SONNET", "HAIKU"))
            builder.set_variable(f"ANTHROPIC_DEFAULT_{alias}_MODEL", builder.pick(_IDS))
        case "small":
            builder.set_variable("CLAUDE_CODE_DISABLE_1M_CONTEXT", "1")
        case "size":
            builder.set_variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS", "300000")
        case "agents":
            builder.set_variable("CLAUDE_CODE_SUBAGENT_MODEL", name)


def _choose_window(builder: CaseBuilder) -> None:
    window = builder.pick((100_000, 200_000, 200_000, 200_000))
    match builder.weighted({"variable": 3, "setting": 2, "flag": 1}):
        case "variable":
            builder.set_variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW", str(window))
        case "setting":
            builder.layer()["autoCompactWindow"] = window
        case "flag":
            builder.args += ["--autocompact", f"{window // 1000}k"]


def _tune_compaction(builder: CaseBuilder) -> None:
    match builder.weighted({"percent": 2, "setting": 1, "variable": 2}):
        case "percent":
            builder.set_variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "90")
        case "setting":
            builder.layer()["autoCompactEnabled"] = builder.chance(0.2)
        case "variable":
            builder.set_variable(builder.pick(("DISABLE_AUTO_COMPACT", "DISABLE_COMPACT")), "1")
