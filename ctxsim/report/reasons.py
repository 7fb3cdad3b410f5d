"""A decision in words."""

from collections.abc import Mapping

from ctxsim.analysis.names import PathNames
from ctxsim.engine.decisions import Decision, Reason, other_file
from ctxsim.engine.details import Lines
from ctxsim.engine.items import Item

_CLAUSES: Mapping[Reason, str] = {
    Reason.SESSION_START: "it loads at the start",
    Reason.NESTED_TRAVERSAL: "it is on the way to {file}",
    Reason.PATH_GLOB_MATCH: "its pattern `{matched}` matches {file}",
    Reason.INCLUDE: "{cause} imports it",
    Reason.COMPACT: "the compaction brought it back",
    Reason.LISTED: "it is listed as `{detail}`",
    Reason.INVOKED: "it is invoked as `{detail}`",
    Reason.PRELOADED: "the agent preloads it",
    Reason.SYSTEM_PROMPT: "it gives {detail}",
    Reason.HOOK_OUTPUT: "it declares a {detail} hook{at}",
    Reason.MISSING: "there is no such file",
    Reason.NOT_A_FILE: "it is not a regular file",
    Reason.UNREADABLE: "it cannot be read",
    Reason.EMPTY: "it has no text once frontmatter and comments are gone",
    Reason.TOO_LARGE: "it is over 4 MiB",
    Reason.REFUSED_EXTENSION: "Claude Code does not load `{detail}` files",
    Reason.NOT_A_RULE: "a rule's name must end in `.md`",
    Reason.NUL_IN_IMPORT: "one of its imports has a NUL character in it, which drops the whole file",
    Reason.DUPLICATE: "it was already found, as {file}",
    Reason.LINK_LEAVES_FOLDER: "it is a link to {file}, outside the launch folder",
    Reason.TOO_MANY_HOPS: "imports are followed for {detail} steps, and {cause} is one more",
    Reason.OUTSIDE_IMPORT: "{cause} imports it from outside the launch folder, which is not approved",
    Reason.BAD_FIRST_CHARACTER: "`@{detail}` at {cause} does not start as a path must",
    Reason.TRAILING_PUNCTUATION: "`@{detail}` at {cause} is broken by its punctuation",
    Reason.HIDDEN_BY_HTML: "`@{detail}` at {cause} is inside an HTML block",
    Reason.EXCLUDED: "claudeMdExcludes has `{detail}` at {cause}",
    Reason.DENIED: "the permission rule `{detail}` denies it{at}",
    Reason.SWITCHED_OFF: "{detail} turns it off{at}",
    Reason.MAIN_CHECKOUT: "it belongs to the main checkout, not to this worktree",
    Reason.BLOCKED_BY_CLAUDE_MD: "{file} takes its place",
    Reason.NOT_SUPPORTED: "Claude Code {detail} does not read it",
    Reason.INVALID: "it is ignored, because {detail}",
    Reason.WAITING: "it waits for a file that matches {patterns}",
    Reason.NO_MATCH: "{detail} does not match {patterns}",
    Reason.ALREADY_LOADED: "Claude Code counts it as loaded already",
    Reason.SEEN_BY_MODEL: "the model has read or written it, so it is not loaded as instructions",
    Reason.NO_TRIGGER: "it loads nothing, because {detail}",
    Reason.CALL_FAILED: "the call fails, because {detail}",
    Reason.READ_IN_PART: "the read gives only its start, because {detail}",
    Reason.MALFORMED: "it is skipped, because {detail}",
    Reason.NOT_INSTALLED: "the plugin is enabled{at}, but no known marketplace has it installed",
    Reason.NOT_A_SKILL: "a skill must be `skills/NAME/SKILL.md`, spelled exactly so",
    Reason.SHADOWED: "{file} has the same name, and wins",
    Reason.NOT_LISTED: "it is not listed, because {detail}",
    Reason.SQUEEZED_OUT: "its description is dropped from the listing, which holds {detail} characters",
    Reason.ASLEEP: "it waits until a file that matches {patterns} is read, written or mentioned",
    Reason.WOKEN: "{file} triggers it",
    Reason.FORKED: "it runs in a fork{at}, so its body stays out of this conversation",
    Reason.HOOK_SILENT: "the hook at {cause} adds nothing, because {detail}",
    Reason.OVER_CAP: "the hook at {cause} prints {detail} characters; past 10,000 only their start enters",
    Reason.NO_ROOM: "later skills fill the {detail} tokens that a compaction keeps for them",
    Reason.NOT_AMONG_NEWEST: "it is not among the {detail} newest files, which alone come back",
    Reason.ONLY_NAMED: "the compaction only names it{because}",
    Reason.DROPPED: "{detail} dropped it",
}
_SEEN_IN_PART = "the model has read only {detail} of it, and that keeps the rest from loading"
_WITHOUT_DECISION: Mapping[str, str] = {
    Reason.SESSION_START: "it loads at the start",
    Reason.SYSTEM_PROMPT: "it is part of the system prompt",
    "start": "it comes with the start",
    "compact": "it comes with the compaction",
    "change": "the file changed on disk",
    "memory_limit": "the memory index is near its limit, or over it",
}
_ONE_WORD: Mapping[str, str] = {
    Reason.SESSION_START: "start",
    Reason.NESTED_TRAVERSAL: "nested",
    Reason.PATH_GLOB_MATCH: "paths",
    Reason.INCLUDE: "import",
    Reason.SYSTEM_PROMPT: "system",
    Reason.PRELOADED: "preload",
    "memory_limit": "limit",
}


def why_in_context(item: Item, names: PathNames) -> str:
    if item.decision is None:
        return _WITHOUT_DECISION.get(item.reason, f"it comes with the {item.reason} event")
    if item.kind == "hook" and item.decision.chain:
        return f"{names.place(item.decision.chain[-1])} declares it"
    if item.kind == "mcp_server":
        return f"{names(item.decision.path)} declares it"
    if item.reason == Reason.COMPACT and item.kind == "instructions" and not item.lazy:
        return "it loads at the start, and the compaction read it again"
    return clause(item.decision, names)


def refusal(decision: Decision, names: PathNames) -> str:
    """Return why a call fails, for a sentence that has already said that it does."""
    return decision.detail if decision.reason is Reason.CALL_FAILED else clause(decision, names)


def hook_shape_advice(event: str) -> str:
    shape = f'{{"hookSpecificOutput": {{"hookEventName": "{event}", "additionalContext": "TEXT"}}}}'
    return f"To reach the model, a {event} hook must print `{shape}`."


def short_reason(item: Item) -> str:
    return "hook" if item.kind == "hook" else _ONE_WORD.get(item.reason, item.reason)


def clause(decision: Decision, names: PathNames) -> str:
    """Return why, as a clause whose subject is the decision's file."""
    cause = names.place(decision.chain[-1]) if decision.chain else ""
    return (_SEEN_IN_PART if isinstance(decision.details, Lines) else _CLAUSES[decision.reason]).format(
        detail=decision.detail,
        because=f", because {decision.detail}" if decision.detail else "",
        file=names(other_file(decision) or ""),
        cause=cause,
        at=f" ({cause})" if cause else "",
        matched=decision.matched.written if decision.matched else "",
        patterns=", ".join(f"`{pattern}`" for pattern in decision.written_patterns),
    )
