"""Why a file is in context, and what of it is not."""

from collections.abc import Iterator, Mapping

from ctxsim import paths
from ctxsim.analysis.why.answer import Why
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.instructions import memory, sources
from ctxsim.engine.items import Item
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted, size
from ctxsim.text.cutoff import cut
from ctxsim.text.yaml import frontmatter

_REMOVED = {"frontmatter": "the frontmatter", "comment": "a comment", "definition": "a link definition"}
_HARMLESS = (Reason.DUPLICATE, Reason.ALREADY_LOADED, Reason.WAITING, Reason.NO_MATCH)
_INVOCATIONS: Mapping[str, str] = {
    Reason.INVOKED: "{step} invoked it",
    Reason.PRELOADED: "the agent names it under `skills`",
    Reason.COMPACT: "it was invoked, and {step} kept it",
}
_ROLES = {
    "agent_prompt": "it is the prompt of the agent {name}",
    "agent_memory": "it is the memory of the agent {name}",
    "output_style": "it is the output style {name}",
    "system_prompt": "{name}-file names it",
}
_MOST = 5


def answer(inquiry: Inquiry, path: str, copies: list[Item]) -> Why:
    item = next((copy for copy in reversed(copies) if copy.path == path), copies[-1])
    number, decision = _arrival(inquiry, item, len(inquiry.steps) - 1)
    chain = decision.chain if decision else item.imported_by
    remarks = []
    if _came_back(item):
        cause = f"{inquiry.step_name(number)} brought it back, as one of the newest files"
        first, origin = _arrival(inquiry, item, number - 1, first_load=True)
        if origin:
            chain = origin.chain
            remarks.append(f"It first came with {inquiry.step_name(first)}: {clause(origin, inquiry.names)}.")
        if item.kind == "attachment":
            version = inquiry.setup.client.version
            remarks.append(f"Claude Code {version} attaches it raw, with any frontmatter and comments.")
    else:
        cause = _cause(inquiry, item, number, decision)
    if item.path != path and item.kind != "hook":
        remarks.append(f"Through a link, the model sees it as {inquiry.names(item.path or '')}.")
    held = f"It costs {size([item])}" + (f", and the model holds {len(copies)} copies of it" if len(copies) > 1 else "")
    remarks += [*_about_text(inquiry, item), *_about_imports(inquiry, item, number), f"{held}."]
    verdict = f"{inquiry.names(path)} is in {inquiry.where}: {cause}."
    certain = any(copy.certain for copy in copies)
    reason = Reason.HOOK_OUTPUT if item.kind == "hook" else item.reason
    return Why(path, True, str(reason), verdict, chain, tuple(remarks), certain)


def loadable_text(inquiry: Inquiry, item: Item) -> str | None:
    """What an instruction file would give if it were loaded now."""
    source = sources.read(inquiry.world, item.path or "")
    if isinstance(source, Reason):
        return None
    text = source.document.text
    return cut(text, inquiry.setup.client.memory_cutoff).text if item.scope == "auto_memory" else text


def cut_short(item: Item) -> Iterator[str]:
    """For what is not an instruction file."""
    if item.cut:
        culprit = {"skill": "the compaction", "hook": "the cap on a hook's output"}.get(item.kind, "the cutoff")
        yield f"Of its text, {culprit} leaves only the first {counted(item.lines, 'line')}."


def _came_back(item: Item) -> bool:
    return item.reason == Reason.COMPACT and (item.lazy or item.kind == "attachment")


def _arrival(inquiry: Inquiry, item: Item, last: int, *, first_load: bool = False) -> tuple[int, Decision | None]:
    """The latest step up to `last` that loaded the item, or with `first_load`, that did so without a compaction."""
    for number in range(last, -1, -1):
        step = inquiry.steps[number]
        for decision in inquiry.made_about(item.path or "", step):
            is_its = decision.reason != Reason.COMPACT if first_load else decision.reason == item.reason
            if (decision.loaded and is_its) or _is_printed_by(decision, item):
                return number, decision
        if not first_load and (not number or item not in inquiry.steps[number - 1].context.items):
            return number, None
    return 0, None


def _is_printed_by(decision: Decision, item: Item) -> bool:
    return decision.reason is Reason.HOOK_OUTPUT and (decision.detail, decision.tokens) == (item.reason, item.tokens)


def _cause(inquiry: Inquiry, item: Item, number: int, decision: Decision | None) -> str:
    step = inquiry.step_name(number)
    if item.reason == "mention":
        return f"{step} attached it"
    if item.kind == "hook":
        return f"a {item.reason} hook printed it at {step}"
    if item.kind == "skill":
        return _INVOCATIONS[item.reason].format(step=step)
    if item.kind != "instructions":
        return _ROLES.get(item.kind, "{step} put it there").format(step=step, name=item.name)
    if item.lazy or item.imported_by:
        cause = clause(decision or Decision(item.path or "", Reason.INCLUDE, None, item.imported_by), inquiry.names)
        return f"{cause}, so it came with {step}" if item.lazy else f"{cause} at {step}"
    what = "the index of auto memory" if item.scope == "auto_memory" else f"{item.scope} instructions"
    return f"it loads at the start, as {what}" + (f", and {step} read it again" if number else "")


def _about_text(inquiry: Inquiry, item: Item) -> Iterator[str]:
    path = item.path or ""
    if item.kind != "instructions" or not paths.is_absolute(path):
        yield from cut_short(item)
        return
    source = sources.read(inquiry.world, path)
    if isinstance(source, Reason) or loadable_text(inquiry, item) != item.text:
        yield "The file has changed since, and the model holds the text that it had then."
        return
    if item.cut:
        yield _cutoff(inquiry, source)
    removed = [
        f"line {gone.first_line} ({_REMOVED[gone.kind]})"
        if gone.first_line == gone.last_line
        else f"lines {gone.first_line}-{gone.last_line} ({_REMOVED[gone.kind]})"
        for gone in source.document.removals
    ]
    if removed:
        more = f", and {len(removed) - _MOST} more" if len(removed) > _MOST else ""
        yield f"The model does not get {', '.join(removed[:_MOST])}{more}."
    if not item.imported_by and path != memory.index_path(inquiry.setup):
        yield from _about_conditions(inquiry, item, source)


def _cutoff(inquiry: Inquiry, source: sources.InstructionFile) -> str:
    limits, lines = inquiry.setup.client.memory_cutoff, source.document.source_lines
    kept = cut(source.document.text, limits)
    limit = f"{limits.lines} lines" if kept.by == "lines" else f"{limits.units:,} characters"
    if kept.kept_lines >= len(lines):
        return f"Only its first {limit} load, so the end of line {lines[-1]} is cut off."
    first = lines[kept.kept_lines]
    lost = f"line {first} is" if first == lines[-1] else f"lines {first}-{lines[-1]} are"
    return f"Only its first {limit} load, so {lost} cut off."


def _about_conditions(inquiry: Inquiry, item: Item, source: sources.InstructionFile) -> Iterator[str]:
    """Why a file whose frontmatter looks like a condition has not waited."""
    if item.reason == Reason.PATH_GLOB_MATCH or _came_back(item):
        return
    header = frontmatter.parse(source.raw, inquiry.setup.client.yaml)
    if source.conditions:
        yield "Its `paths` has no effect, since only a rule can wait for a file."
    elif "/rules/" not in (item.path or ""):
        return
    elif header.status == "broken":
        yield "Its frontmatter is not valid YAML, so it has no `paths` and waits for no file."
    elif "paths" in header.values:
        yield f"Its `paths` (line {header.lines.get('paths', 1)}) gives no pattern, or only `**`, so it does not wait."
    elif header.values:
        keys = ", ".join(f"`{key}`" for key in header.values)
        yield f"Only `paths` makes a rule wait for a file; the client ignores {keys}."


def _about_imports(inquiry: Inquiry, item: Item, number: int) -> Iterator[str]:
    names, decisions = inquiry.names, inquiry.steps[number].decisions
    importers = [place.path for place in item.imported_by]
    for made in decisions if not item.lazy else ():
        if made.path in importers and made.reason is Reason.WAITING:
            yield (
                f"The rule {names(made.path)} waits for a matching file, but what it imports does not: "
                "move this text into the rule to make it wait too."
            )
    failed = [
        made
        for made in decisions
        if made.chain[len(importers) :][:1]
        and made.chain[len(importers)].path == item.path != made.path
        and not (made.loaded or made.reason in _HARMLESS or inquiry.copies(made.path))
        and _is_meant_as_import(inquiry, made)
    ]
    for made in failed[:_MOST]:
        token = made.chain[-2 if made.reason in (Reason.EXCLUDED, Reason.DENIED) and len(made.chain) > 1 else -1]
        yield f"The import of `{names(made.path)}` at {names.place(token)} fails: {clause(made, names)}."


def _is_meant_as_import(inquiry: Inquiry, made: Decision) -> bool:
    """Most `@` words that lead nowhere are handles and package names."""
    if made.reason is Reason.BLOCKED_BY_CLAUDE_MD:
        return False
    return inquiry.fs.is_file(made.path) or ".md" in paths.name(made.path).lower()
