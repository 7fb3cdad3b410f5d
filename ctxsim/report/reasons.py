"""A decision in words."""

from collections.abc import Mapping

from ctxsim.analysis.names import PathNames
from ctxsim.engine.decisions import Decision, Reason

_CLAUSES: Mapping[Reason, str] = {
    Reason.SESSION_START: "it loads at the start",
    Reason.NESTED_TRAVERSAL: "it lies on the way to {file}",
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
    Reason.REFUSED_EXTENSION: "the client does not load `{detail}` files",
    Reason.NOT_A_RULE: "a rule's name must end in `.md`",
    Reason.NUL_IN_IMPORT: "one of its imports has a NUL character in it, which drops the whole file",
    Reason.DUPLICATE: "it was met before, as {file}",
    Reason.LINK_LEAVES_FOLDER: "it is a link to {file}, outside the launch folder",
    Reason.TOO_MANY_HOPS: "imports are followed for {detail} hops, and {cause} is one more",
    Reason.OUTSIDE_IMPORT: "{cause} imports it from outside the launch folder, which is not approved",
    Reason.BAD_FIRST_CHARACTER: "`@{detail}` at {cause} does not start as a path must",
    Reason.TRAILING_PUNCTUATION: "`@{detail}` at {cause} is spoilt by its punctuation",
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
    Reason.ALREADY_LOADED: "the client counts it as loaded already",
    Reason.SEEN_BY_MODEL: "the model has read or written it, so it is not loaded as instructions",
    Reason.NO_TRIGGER: "it loads nothing, because {detail}",
    Reason.CALL_FAILED: "the call fails, because {detail}",
    Reason.MALFORMED: "it is passed over, because {detail}",
    Reason.NOT_INSTALLED: "the plugin is enabled{at}, but no known marketplace has it installed",
    Reason.NOT_A_SKILL: "a skill must be `skills/NAME/SKILL.md`, spelt so",
    Reason.SHADOWED: "{file} has the same name, and wins",
    Reason.NOT_LISTED: "it is not listed, because {detail}",
    Reason.SQUEEZED_OUT: "its description is squeezed out of the listing, which holds {detail} characters",
    Reason.ASLEEP: "it sleeps until a file that matches {patterns} is read, written or mentioned",
    Reason.WOKEN: "{file} wakes it",
    Reason.FORKED: "it runs in a fork{at}, so its body stays out of this conversation",
    Reason.HOOK_SILENT: "the hook at {cause} adds nothing, because {detail}",
    Reason.OVER_CAP: "the hook at {cause} prints {detail} characters; past 10,000 only their start enters",
    Reason.NO_ROOM: "later skills fill the {detail} tokens that a compaction keeps for them",
    Reason.NOT_AMONG_NEWEST: "it is not among the {detail} newest files, which alone come back",
    Reason.ONLY_NAMED: "the compaction only names it{because}",
    Reason.DROPPED: "{detail} dropped it",
}


def clause(decision: Decision, names: PathNames) -> str:
    """Why, as a clause whose subject is the decision's file."""
    cause = names.place(decision.chain[-1]) if decision.chain else ""
    return _CLAUSES[decision.reason].format(
        detail=decision.detail,
        because=f", because {decision.detail}" if decision.detail else "",
        file=names(decision.detail),
        cause=cause,
        at=f" ({cause})" if cause else "",
        matched=decision.matched.written if decision.matched else "",
        patterns=", ".join(f"`{pattern}`" for pattern in decision.written_patterns),
    )
