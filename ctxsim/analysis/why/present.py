"""Why a file is in context, and what of it is not."""

from collections.abc import Iterator

from ctxsim import paths
from ctxsim.analysis.why import notes
from ctxsim.analysis.why.causes import Arrived, BroughtBack
from ctxsim.analysis.why.evidence import Evidence, is_brought_back
from ctxsim.analysis.why.facts import FileFacts
from ctxsim.analysis.why.notes import FileNote, SimpleNote
from ctxsim.engine.decisions import Category, Decision, Reason
from ctxsim.engine.instructions import memory, sources
from ctxsim.engine.instructions.places import owner
from ctxsim.engine.items import Item
from ctxsim.text.cutoff import cut
from ctxsim.text.yaml import frontmatter

_MOST_FAILED_IMPORTS = 5


def explain(evidence: Evidence, path: str, copies: list[Item]) -> FileFacts:
    item = next((copy for copy in reversed(copies) if copy.path == path), copies[-1])
    step = evidence.arrival(item)
    chain = item.decision.chain if item.decision else item.imported_by
    cause: Arrived | BroughtBack = Arrived(item, step)
    if is_brought_back(item):
        first_step, first_decision = _load_before(evidence, item.path or "", step)
        cause = BroughtBack(item, step, first_step, first_decision)
        chain = first_decision.chain if first_decision else chain
    found: list[FileNote] = []
    if item.path != path and item.kind != "hook":
        seen = item.path or ""
        is_respelled = evidence.fs.fold(seen) == evidence.fs.fold(path)
        found.append(notes.SeenInOtherCase(seen) if is_respelled else notes.SeenThroughLink(seen))
    folder = owner(item.path or "") if item.scope == "project" and item.kind == "instructions" else None
    if folder and not item.imported_by and paths.is_within(paths.parent(evidence.setup.root), folder):
        found.append(notes.FromFolderAbove(folder))
    found += (*_about_text(evidence, item), *_about_imports(evidence, item, step), notes.HeldCopies(item, len(copies)))
    reason = Reason.HOOK_OUTPUT if item.kind == "hook" else item.reason
    certain = any(copy.certain for copy in copies)
    return FileFacts(path, reason, cause, chain, tuple(found), loaded=True, certain=certain)


def loadable_text(evidence: Evidence, item: Item) -> str | None:
    """Return what an instruction file would give if it were loaded now."""
    source = sources.read(evidence.world, item.path or "")
    if isinstance(source, Reason):
        return None
    text = source.document.text
    return cut(text, evidence.setup.client.memory_cutoff).text if item.scope == "auto_memory" else text


def _load_before(evidence: Evidence, path: str, compaction: int) -> tuple[int, Decision | None]:
    """Return the latest earlier step that loaded the file and was no compaction, with its decision."""
    for step in range(compaction - 1, -1, -1):
        for decision in evidence.decisions_about(path, evidence.steps[step]):
            if decision.loaded and decision.reason is not Reason.COMPACT:
                return step, decision
    return 0, None


def _about_text(evidence: Evidence, item: Item) -> Iterator[FileNote]:
    path = item.path or ""
    if item.kind != "instructions" or not paths.is_absolute(path):
        if item.cut:
            yield notes.CutShort(item)
        return
    source = sources.read(evidence.world, path)
    if isinstance(source, Reason) or loadable_text(evidence, item) != item.text:
        yield SimpleNote.CHANGED_SINCE_LOADING
        return
    if item.cut:
        lines, kept = source.document.source_lines, cut(source.document.text, evidence.setup.client.memory_cutoff)
        first_lost = lines[kept.kept_lines] if kept.kept_lines < len(lines) else None
        yield notes.IndexCut(kept.by or "size", first_lost, lines[-1])
    if source.document.removals:
        yield notes.RemovedText(tuple(source.document.removals))
    if not item.imported_by and path != memory.index_path(evidence.setup):
        yield from _about_conditions(evidence, item, source)


def _about_conditions(evidence: Evidence, item: Item, source: sources.InstructionFile) -> Iterator[FileNote]:
    """Yield why a file has not waited, although its frontmatter looks like a condition."""
    if item.reason == Reason.PATH_GLOB_MATCH or is_brought_back(item):
        return
    header = frontmatter.parse(source.raw, evidence.setup.client.yaml)
    if source.conditions:
        yield SimpleNote.PATHS_OUTSIDE_A_RULE
    elif not (item.decision and item.decision.rules_folder):
        return
    elif header.status == "broken":
        yield SimpleNote.BROKEN_FRONTMATTER
    elif "paths" in header.values:
        yield notes.PathsMatchEverything(header.lines.get("paths", 1))
    elif header.values:
        yield notes.IgnoredKeys(tuple(header.values))


def _about_imports(evidence: Evidence, item: Item, step: int) -> Iterator[FileNote]:
    decisions, importers = evidence.steps[step].decisions, [place.path for place in item.imported_by]
    for decision in () if item.lazy else decisions:
        if decision.path in importers and decision.reason is Reason.WAITING:
            yield notes.ImporterWaits(decision.path)
    failed = [decision for decision in decisions if _is_below(decision, item) and _is_failed_import(evidence, decision)]
    for decision in failed[:_MOST_FAILED_IMPORTS]:
        ends_at_a_setting = decision.reason in (Reason.EXCLUDED, Reason.DENIED) and len(decision.chain) > 1
        yield notes.FailedImport(decision, decision.chain[-2 if ends_at_a_setting else -1])


def _is_below(decision: Decision, item: Item) -> bool:
    """Return whether the decision is about a file that the item imports, directly or not."""
    depth = len(item.imported_by)
    return len(decision.chain) > depth and decision.chain[depth].path == item.path != decision.path


def _is_failed_import(evidence: Evidence, decision: Decision) -> bool:
    if decision.reason.category in (Category.LOADED, Category.WAITING) or evidence.copies(decision.path):
        return False
    if decision.reason in (Reason.DUPLICATE, Reason.ALREADY_LOADED, Reason.BLOCKED_BY_CLAUDE_MD):
        return False
    # Most `@` words that lead nowhere are handles and package names.
    return evidence.fs.is_file(decision.path) or ".md" in paths.name(decision.path).lower()
