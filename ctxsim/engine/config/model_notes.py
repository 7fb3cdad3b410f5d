"""What the user is told where the model, or its window, may not be the one that is simulated."""

from collections.abc import Iterator

from ctxsim.engine.config.model import NO_LARGE_WINDOW, ChosenModel, Configured, provider
from ctxsim.engine.tables.models import LARGE_SUFFIX, LARGE_WINDOW, SMALL_WINDOW


def notes(setup: Configured, model: ChosenModel) -> Iterator[str]:
    version = setup.launch.client.models.measured_on
    if model.known_as is None:
        yield _unknown(setup, model)
    is_held_back = model.row.can_be_large and model.window == SMALL_WINDOW and not setup.switch(NO_LARGE_WINDOW)
    if is_held_back and not (provider(setup) or setup.variable("ANTHROPIC_BASE_URL") or setup.launch.assumed.window):
        yield (
            f"Claude Code {version} gives {model.name} a window of {SMALL_WINDOW:,} tokens through a gateway, "
            f"as shown here, and {LARGE_WINDOW:,} without one. For that, name the model {model.name}{LARGE_SUFFIX}."
        )


def _unknown(setup: Configured, model: ChosenModel) -> str:
    from difflib import get_close_matches

    client = setup.launch.client
    lineup = client.models
    close = get_close_matches(model.name.lower(), lineup.gateway.aliases, n=1)
    return (
        f"The model {model.name} is not known to Claude Code {lineup.measured_on}, "
        f"which assumes a window of {model.window:,} tokens for it."
    ) + (f" Did you mean `{close[0]}`?" if close else "")
