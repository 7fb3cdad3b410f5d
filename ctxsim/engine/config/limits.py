"""What follows from a model and the settings: the window, when it is compacted, and the skill listing's budget."""

import re
from typing import NamedTuple

from ctxsim.engine.config.model import NO_LARGE_WINDOW, ChosenModel, Configured, whole_number
from ctxsim.engine.tables.models import LARGE_WINDOW, SMALL_WINDOW
from ctxsim.errors import CtxsimError
from ctxsim.text.javascript import trim

_LEAST_WINDOW = 100_000
_MOST_REPLY, _MARGIN = 20_000, 13_000
"""What is kept free below the compaction window: room for a reply, and a margin."""
_MANUAL_MARGIN = 3_000
_SIZE = r"([0-9]{1,9}(?:\.[0-9]{1,9})?)([km]?)"
_LEADING_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_UNITS = {"k": 1_000, "m": 1_000_000}
_LISTING_FRACTION = 0.01
_CHARACTERS_PER_TOKEN = {"4.6": 4, "4.7": 3}


class WindowLimits(NamedTuple):
    window: int
    compacts_at: int | None
    """The threshold of automatic compaction, if there is one."""
    compacts_on_refusal: bool
    """There is no threshold, and Claude Code compacts only when the API refuses a request that passes the window."""
    listing_budget: int
    """In characters."""
    stops_at: int | None = None
    """Where Claude Code's own settings turn compaction off, the total from which it sends no more requests."""
    waits_up_to: int | None = None
    """Where the threshold is the early one, the threshold of the whole window."""

    def threshold_after(self, least_usage: int | None) -> int | None:
        """An early compaction waits until the smallest request has doubled (early-compaction-waits-for-growth)."""
        if self.compacts_at and self.waits_up_to and least_usage:
            return max(self.compacts_at, min(2 * least_usage, self.waits_up_to))
        return self.compacts_at

    @property
    def compaction_point(self) -> int | None:
        """The total at which Claude Code compacts by itself, for either cause. None if it never does."""
        return self.window if self.compacts_on_refusal else self.compacts_at


def window_limits(setup: Configured, model: ChosenModel) -> WindowLimits:
    assumed = setup.launch.assumed
    window = assumed.window or model.window
    budget = _listing_budget(setup, model, window)
    if not _compacts_by_itself(setup):
        is_asked = assumed.auto_compact is False or assumed.window
        stops_at = None if is_asked else _usable(setup, model, window) - _MANUAL_MARGIN
        return WindowLimits(window, None, False, budget, stops_at)
    if assumed.window:
        reserve = _MOST_REPLY + _MARGIN if window >= _LEAST_WINDOW else 0
        return WindowLimits(window, window - reserve, False, budget)
    asked = _chosen_window(setup)
    chosen = asked or _default_window(setup, model)
    compacts_at = _threshold(setup, model, min(chosen, window)) if chosen else None
    is_early = not asked and chosen is not None and chosen == setup.launch.client.models.early_compaction
    waits_up_to = _threshold(setup, model, window) if is_early else None
    return WindowLimits(window, compacts_at, not chosen, budget, waits_up_to=waits_up_to)


def _compacts_by_itself(setup: Configured) -> bool:
    assumed = setup.launch.assumed
    if assumed.auto_compact is not None or assumed.window:
        return bool(assumed.auto_compact)
    is_off = setup.switch("DISABLE_AUTO_COMPACT") or setup.switch("DISABLE_COMPACT")
    return not is_off and setup.settings.value("autoCompactEnabled") is not False


def _chosen_window(setup: Configured) -> int | None:
    """Return the compaction window of the variable, else the flag, else the setting (compaction-variable-units)."""
    flag = setup.launch.arguments.last("--autocompact")
    of_flag = None if flag is None else _flag_window(flag)
    if of_variable := _variable_window(setup):
        return min(max(of_variable, _LEAST_WINDOW), LARGE_WINDOW)
    if flag is not None:
        return of_flag
    valid = [
        int(setting.value)
        for setting in setup.settings.each("autoCompactWindow")
        if isinstance(setting.value, float) and setting.value.is_integer() and _is_allowed(setting.value)
    ]
    return valid[-1] if valid else None


def _variable_window(setup: Configured) -> int | None:
    word = trim(setup.variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW")).lower()
    written = re.fullmatch(_SIZE, word) if word and setup.launch.client.window_variable_takes_units else None
    if written and written[2]:
        return round(float(written[1]) * _UNITS[written[2]])
    return whole_number(word)


def _flag_window(text: str) -> int | None:
    word = trim(text).lower()
    if word == "auto":
        return None
    if written := re.fullmatch(_SIZE, word):
        number = float(written[1])
        tokens = round(number * _UNITS.get(written[2], 1_000 if number <= 1_000 else 1))
        if _is_allowed(tokens):
            return tokens
    raise CtxsimError(f"Claude Code's --autocompact takes auto, or a size from 100k to 1M, not {text!r}.")


def _is_allowed(window: float) -> bool:
    return _LEAST_WINDOW <= window <= LARGE_WINDOW


def _default_window(setup: Configured, model: ChosenModel) -> int | None:
    row = model.row
    if model.known_as is None:
        waits = model.has_suffix or setup.switch("CLAUDE_CODE_DISABLE_UNKNOWN_MODEL_WINDOW_ENFORCEMENT")
        return None if waits else model.window
    if row.can_be_large and setup.switch(NO_LARGE_WINDOW):
        return SMALL_WINDOW
    early = setup.launch.client.models.early_compaction
    if early and row.can_be_large and setup.model.row.can_be_large and _percent(setup) is None:
        return early
    return row.large_compaction if model.window == LARGE_WINDOW else row.small_compaction


def _usable(setup: Configured, model: ChosenModel, window: int) -> int:
    reply = whole_number(setup.variable("CLAUDE_CODE_MAX_OUTPUT_TOKENS")) or _MOST_REPLY
    return window - min(reply, model.row.most_output, _MOST_REPLY)


def _threshold(setup: Configured, model: ChosenModel, window: int) -> int:
    """Within one compaction window, a percentage can only bring it forward (compaction-flag)."""
    usable = _usable(setup, model, window)
    return max(1, min(int(usable * (_percent(setup) or 100) / 100), usable - _MARGIN))


def _percent(setup: Configured) -> float | None:
    """A valid one also lifts the early window (compaction-percent-of-whole-window, compaction-percent-too-high)."""
    word = trim(setup.variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"))
    written = re.match(_LEADING_NUMBER, word) if word else None
    return float(written[0]) if written and 0 < float(written[0]) <= 100 else None


def _listing_budget(setup: Configured, model: ChosenModel, window: int) -> int:
    given = trim(setup.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET"))
    if re.fullmatch("[0-9]{1,12}", given) and int(given):
        return int(given)
    fraction = setup.settings.value("skillListingBudgetFraction") or _LISTING_FRACTION
    return max(1, int(min(window, 10**12) * _CHARACTERS_PER_TOKEN[model.tokenizer] * fraction))
