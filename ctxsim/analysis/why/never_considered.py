"""Why a file is not in context when Claude Code never considers it, and what its author may have meant."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from ctxsim import paths
from ctxsim.analysis.why import causes, notes
from ctxsim.analysis.why.attempts import LoadAttempts, is_instruction_name
from ctxsim.analysis.why.causes import FileCause, ImportMistake, SimpleCause
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.facts import FileFacts
from ctxsim.analysis.why.notes import FileNote, SimpleNote
from ctxsim.engine.decisions import Decision, Place, Reason, cause_of
from ctxsim.engine.details import Cause
from ctxsim.engine.events import Read
from ctxsim.engine.instructions import memory, places
from ctxsim.engine.instructions.loader import Loader

_IMPORTS_NOT_FOLLOWED = (
    Reason.EXCLUDED,
    Reason.DENIED,
    Reason.SWITCHED_OFF,
    Reason.MAIN_CHECKOUT,
    Reason.OUTSIDE_IMPORT,
    Reason.TOO_MANY_HOPS,
    Reason.BLOCKED_BY_CLAUDE_MD,
    Reason.NOT_SUPPORTED,
    Reason.HIDDEN_BY_HTML,
)
_SIZE_LIMITS = (Cause.ONLY_FIRST_PAGE, Cause.TOO_MANY_LINES, Cause.TOO_LONG_TO_ATTACH, Cause.OVER_KIB)
_SIMILAR_ENOUGH = 0.85


def explain(evidence: Evidence, path: str, attempts: LoadAttempts) -> FileFacts:
    if not evidence.fs.is_file(path):
        reason = Reason.NOT_A_FILE if evidence.fs.stat(path) else Reason.MISSING
        return FileFacts(path, reason, why_no_file(evidence, path), notes=tuple(_same_name_elsewhere(evidence, path)))
    decisions = [*evidence.decisions, *attempts.decisions, *evidence.survey.decisions]
    return (
        _behind_an_importer(evidence, path, decisions)
        or _missed_by_an_import(evidence, path, decisions)
        or _not_inherited(evidence, path)
        or _misnamed(evidence, path)
        or _memory_topic(evidence, path)
        or _out_of_reach(evidence, path, attempts)
        or _ordinary(evidence, path)
    )


def why_no_file(evidence: Evidence, path: str) -> FileCause:
    """Return why there is no regular file at `path`."""
    fs, folder = evidence.fs, paths.parent(path)
    if entry := fs.stat(path):
        return SimpleCause.FOLDER if entry.kind == "folder" else SimpleCause.SPECIAL_FILE
    if link := fs.lstat(path):
        return causes.BrokenLink(str(link.target))
    similar = (paths.child(folder, name) for name in fs.names(folder) if name.lower() == paths.name(path).lower())
    return causes.NoSuchFile(next(similar, None))


def misplaced_local_file(path: str) -> tuple[FileNote, ...]:
    if not path.endswith("/.claude/CLAUDE.local.md"):
        return ()
    return (notes.BelongsAt(paths.join(path, "../../CLAUDE.local.md")),)


def _same_name_elsewhere(evidence: Evidence, path: str) -> Iterator[FileNote]:
    """Users often ask about a rule by its name alone."""
    stem = paths.name(path).removesuffix(".md")
    endings = (f"/{stem}.md", f"/{stem}/SKILL.md")
    known = (*evidence.context.paths, *evidence.survey.lazy_files, *(decision.path for decision in evidence.decisions))
    if found := sorted({file for file in known if file.endswith(endings) and evidence.fs.is_file(file)}):
        yield notes.SameNameElsewhere(tuple(found))


def _behind_an_importer(evidence: Evidence, path: str, decisions: list[Decision]) -> FileFacts | None:
    skipped = {decision.path: decision for decision in decisions if decision.reason in _IMPORTS_NOT_FOLLOWED}
    for decision in skipped.values():
        # No setting or boundary keeps a managed file's imports from being followed.
        for file in Loader(evidence.world, [], approved=True).file(decision.path, "managed")[1:]:
            if evidence.is_same(file.path, path):
                chain = decision.chain + file.imported_by
                return FileFacts(path, "importer_not_loaded", causes.ImporterNotLoaded(decision), chain)
    return None


def _missed_by_an_import(evidence: Evidence, path: str, decisions: list[Decision]) -> FileFacts | None:
    for decision in decisions:
        if not decision.chain or decision.reason is not Reason.MISSING:
            continue
        folder = paths.parent(evidence.real(decision.chain[-1].path))
        if mistake := _import_mistake(path, decision.path, folder):
            cause = causes.MissedImport(decision, mistake, paths.relative(path, folder))
            return FileFacts(path, "missed_import", cause, decision.chain)
    return None


def _import_mistake(path: str, target: str, folder: str) -> ImportMistake | None:
    """Return how an import of `target` from `folder` differs from one of `path`, if it is close."""
    if target.lower() == path.lower():
        return "letter_case"
    if target.startswith(path) and not (target[len(path)].isascii() and target[len(path)].isalnum()):
        return "trailing_text"
    if path.startswith(f"{target} "):
        return "space"
    written = paths.relative(target, folder)
    while written.startswith("../"):
        written = written[3:]
    if path.endswith(f"/{written}") or (path.endswith(target) and target != path):
        return "wrong_base"
    return None


def _not_inherited(evidence: Evidence, path: str) -> FileFacts | None:
    if evidence.parent and (is_instruction_name(path) or evidence.parent.evidence.copies(path)):
        return FileFacts(path, "not_inherited", SimpleCause.NOT_INHERITED)
    return None


def _misnamed(evidence: Evidence, path: str) -> FileFacts | None:
    """Explain a file that is nearly at a place where Claude Code looks, or whose folder is."""
    setup = evidence.setup
    slots = [*places.managed_slots(setup), *places.user_slots(setup)]
    for folder in paths.lineage(paths.parent(path))[::-1]:
        if paths.name(folder).lower() != ".claude":
            slots += (*places.folder_slots(folder), places.Slot(paths.child(folder, "AGENTS.md"), "project"))
    slots.append(places.Slot(memory.index_path(setup), "auto_memory"))
    if any(paths.is_within(path, slot.path) for slot in slots):
        return None
    for slot in slots:
        candidates = (part for part in paths.lineage(path) if slot.is_rules != (part == path))
        if found := next((part for part in candidates if _is_nearly(part, slot.path)), None):
            return FileFacts(path, "wrong_name", causes.WrongName(slot.path, slot.path + path[len(found) :]))
    if advice := misplaced_local_file(path):
        return FileFacts(path, "wrong_name", SimpleCause.WRONG_PLACE, notes=advice)
    return None


def _is_nearly(found: str, wanted: str) -> bool:
    found, wanted = found.lower(), wanted.lower()
    if paths.parent(found) != paths.parent(wanted):
        return False
    name, right = paths.name(found), paths.name(wanted)
    return name.startswith(f"{right}.") or SequenceMatcher(None, name, right).ratio() >= _SIMILAR_ENOUGH


def _memory_topic(evidence: Evidence, path: str) -> FileFacts | None:
    folder, index = memory.folder(evidence.setup), memory.index_path(evidence.setup)
    if not paths.is_within(path, folder):
        if paths.name(path) != "MEMORY.md" and not re.search(r"/projects/[^/]+/memory/", path):
            return None
        return FileFacts(
            path, "other_memory", causes.OtherProjectsMemory(folder), (), tuple(_own_reads(evidence, path))
        )
    if off := memory.switched_off(evidence.setup) or evidence.setup.instructions_off:
        return FileFacts(path, Reason.SWITCHED_OFF, causes.AutoMemoryOff(off), off.chain)
    name = paths.relative(path, folder)
    line = next((number for number, text in enumerate(evidence.lines(index), 1) if name in text), None)
    cause = causes.MemoryTopic(line, any(name in (item.text or "") for item in evidence.copies(index)))
    chain = (Place(index, line),) if line else ()
    return FileFacts(path, "memory_topic", cause, chain, tuple(_own_reads(evidence, path)))


def _out_of_reach(evidence: Evidence, path: str, attempts: LoadAttempts) -> FileFacts | None:
    if not (is_instruction_name(path) or "/.claude/rules/" in path):
        return None
    folder, cwd = places.owner(path), evidence.setup.cwd
    if not (paths.is_within(folder, cwd) or paths.is_within(cwd, folder)):
        return FileFacts(path, "outside_launch_folder", SimpleCause.OUTSIDE_LAUNCH_FOLDER)
    for decision in attempts.decisions:
        if decision.reason is Reason.NO_TRIGGER:
            return FileFacts(path, decision.reason, causes.ReadsLoadNothing(decision), decision.chain)
    for decision in attempts.decisions:
        if decision.reason in (Reason.CALL_FAILED, Reason.DENIED) and decision.chain:
            return FileFacts(path, "reads_refused", causes.ReadsRefused(folder, decision), decision.chain)
    return FileFacts(path, "not_referenced", causes.NotLookedFor(folder))


def _ordinary(evidence: Evidence, path: str) -> FileFacts:
    place = next(_places_that_name(evidence, path), None)
    named = (notes.NamedNotImported(place),) if place else ()
    limited = tuple(_latest_limit(evidence, path))
    if own_reads := tuple(_own_reads(evidence, path)):
        return FileFacts(path, "not_referenced", SimpleCause.ONLY_READ, (), (*own_reads, *limited, *named))
    before, after = set(evidence.context.paths), evidence.after(Read(path)).last_event
    refusal = next((decision for decision in after.decisions if decision.path == path and not decision.loaded), None)
    effect = notes.EffectOfRead(tuple(loaded for loaded in after.context.paths if loaded not in before), refusal)
    more = (*limited, *named) if limited and limited[0].decision == refusal else (*limited, *named, effect)
    return FileFacts(path, "not_referenced", SimpleCause.NOT_REFERENCED, (place,) if place else (), more)


def _latest_limit(evidence: Evidence, path: str) -> Iterator[notes.LimitedAt]:
    for number, step in reversed(list(enumerate(evidence.steps))):
        for decision in evidence.decisions_about(path, step):
            if cause_of(decision) in _SIZE_LIMITS:
                yield notes.LimitedAt(number, decision)
                return


def _own_reads(evidence: Evidence, path: str) -> Iterator[FileNote]:
    """Yield what the model has of a file because it has read or written it."""
    held = {item.kind for item in evidence.context if evidence.is_same(item.path, path)}
    if "reference" in held:
        yield SimpleNote.ONLY_NAMED_BY_COMPACTION
    if not held & {"read", "write"}:
        return
    for number, step in reversed(list(enumerate(evidence.steps))):
        if step.event and evidence.is_same(step.event.subject, path):
            loaded = (decision.path for decision in step.decisions if decision.loaded)
            yield notes.ModelOpenedIt(number, tuple(file for file in loaded if file in step.context.paths))
            return


def _places_that_name(evidence: Evidence, path: str) -> Iterator[Place]:
    if paths.extension(path) != ".md":
        return
    for item in evidence.context.instructions:
        holder = item.path or paths.ROOT
        written = re.compile(rf"(?<![A-Za-z0-9/-])(\./)?{re.escape(paths.relative(path, paths.parent(holder)))}")
        yield from (Place(holder, line) for line, text in enumerate(evidence.lines(holder), 1) if written.search(text))
