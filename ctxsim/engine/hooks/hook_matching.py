"""Whether a hook runs for what is happening."""

import re

from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.config import permissions
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.event_base import ToolCall
from ctxsim.errors import CtxsimError

_NAMES = re.compile(r"[A-Za-z0-9_ ,|-]+")
_MATCH_SECONDS = 1
_MAX_MATCHER = 2_000


def applies(setup: Setup, hook: Hook, subject: str | None, call: ToolCall | None, folder: str) -> bool:
    """`subject` is what the matcher sees; None where the event ignores matchers. The shell is in `folder`."""
    if subject is not None and not any(takes(hook, name) for name in permissions.spellings(subject)):
        return False
    if hook.condition is None:
        return True
    rule = permissions.rule(hook.condition, setup, setup.cwd)
    return call is not None and rule is not None and rule.seen_from(folder).applies_to(call)


def takes(hook: Hook, name: str) -> bool:
    matcher = hook.matcher
    if matcher in ("", "*"):
        return True
    if _NAMES.fullmatch(matcher):
        return name in (part.strip() for part in re.split("[|,]", matcher))
    import regex  # type: ignore[import-untyped]  # unlike `re`, it can be given a time limit

    from ctxsim.engine.shell import regex_limits

    too_hard = CtxsimError(f"{hook.place.path}: the matcher of a {hook.event} hook takes too much work to try.")
    if len(matcher) > _MAX_MATCHER or regex_limits.is_too_large(matcher) or regex_limits.recurses(matcher):
        raise too_hard
    try:
        return regex.search(matcher, name, regex.ASCII, timeout=_MATCH_SECONDS) is not None
    except regex.error:
        return False
    except (TimeoutError, RuntimeError, MemoryError):
        raise too_hard from None
