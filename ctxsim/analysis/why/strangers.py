"""Why a file is not in context when the client never considers it, and what its author may have meant."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from ctxsim import paths
from ctxsim.analysis.why.answer import Why
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.analysis.why.trials import Trials, is_instruction_name
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.events import Read
from ctxsim.engine.instructions import memory, places
from ctxsim.engine.instructions.loader import Loader
from ctxsim.engine.instructions.places import owner
from ctxsim.report.reasons import clause

_UNFOLLOWED = (Reason.EXCLUDED, Reason.DENIED, Reason.SWITCHED_OFF, Reason.MAIN_CHECKOUT, Reason.OUTSIDE_IMPORT)
_UNFOLLOWED_TOO = (Reason.TOO_MANY_HOPS, Reason.BLOCKED_BY_CLAUDE_MD, Reason.NOT_SUPPORTED, Reason.HIDDEN_BY_HTML)
_ALIKE = 0.85


def answer(inquiry: Inquiry, path: str, trials: Trials) -> Why:
    if not inquiry.fs.is_file(path):
        reason = Reason.NOT_A_FILE if inquiry.fs.stat(path) else Reason.MISSING
        return inquiry.absent(path, reason, missing(inquiry, path), *_namesakes(inquiry, path))
    decisions = [*inquiry.decisions, *trials.decisions, *inquiry.survey.decisions]
    return (
        _behind_an_importer(inquiry, path, decisions)
        or _missed_by_an_import(inquiry, path, decisions)
        or _not_inherited(inquiry, path)
        or _misnamed(inquiry, path)
        or _memory_topic(inquiry, path)
        or _out_of_reach(inquiry, path, trials)
        or _ordinary(inquiry, path)
    )


def missing(inquiry: Inquiry, path: str) -> str:
    """Why there is no regular file at `path`, as a clause."""
    fs, folder = inquiry.fs, paths.parent(path)
    if entry := fs.stat(path):
        return "it is a folder, and only files load" if entry.kind == "folder" else "it is not a regular file"
    if link := fs.lstat(path):
        return f"it is a link to {link.target}, which leads nowhere{_unless_hidden(inquiry)}"
    for name in fs.names(folder):
        if name.lower() == paths.name(path).lower():
            return f"there is no such file, only {inquiry.names(paths.child(folder, name))}, and letter case counts"
    return f"there is no such file{_unless_hidden(inquiry)}"


def _namesakes(inquiry: Inquiry, path: str) -> Iterator[str]:
    """A rule is often asked about by its name alone."""
    stem = paths.name(path).removesuffix(".md")
    endings = (f"/{stem}.md", f"/{stem}/SKILL.md")
    known = (*inquiry.context.paths, *inquiry.survey.lazy_files, *(made.path for made in inquiry.decisions))
    if found := sorted({file for file in known if file.endswith(endings) and inquiry.fs.is_file(file)}):
        yield f"Of that name, the client knows {inquiry.listed(found)}."


def _unless_hidden(inquiry: Inquiry) -> str:
    return " in the repository, less what git ignores" if inquiry.setup.launch.project_only else ""


def _behind_an_importer(inquiry: Inquiry, path: str, decisions: list[Decision]) -> Why | None:
    passed_over = {made.path: made for made in decisions if made.reason in (*_UNFOLLOWED, *_UNFOLLOWED_TOO)}
    for made in passed_over.values():
        # No setting or boundary keeps a managed file's imports from being followed.
        imports = Loader(inquiry.world, [], approved=True).file(made.path, "managed")[1:]
        for file in imports:
            if inquiry.is_same(file.path, path):
                cause = f"only {inquiry.names(made.path)} leads to it, and that file does not load"
                remark = f"As for {inquiry.names(made.path)}, {clause(made, inquiry.names)}."
                return inquiry.absent(path, "importer_not_loaded", cause, remark, chain=made.chain + file.imported_by)
    return None


def _missed_by_an_import(inquiry: Inquiry, path: str, decisions: list[Decision]) -> Why | None:
    for made in decisions:
        is_dead_end = made.chain and made.reason is Reason.MISSING
        if is_dead_end and (slip := _slip(inquiry, path, made)):
            importer = made.chain[-1]
            relative = paths.relative(path, paths.parent(inquiry.real(importer.path))).replace(" ", "\\ ")
            cause = (
                f"the import at {inquiry.names.place(importer)} names `{inquiry.names(made.path)}`, which is not there"
            )
            remedy = f"If this file is meant, write `@{relative}`, with white space after it."
            return inquiry.absent(path, "missed_import", cause, slip, remedy, chain=made.chain)
    return None


def _slip(inquiry: Inquiry, path: str, made: Decision) -> str | None:
    """How an import that leads nowhere differs from one of `path`."""
    target, folder = made.path, paths.parent(inquiry.real(made.chain[-1].path))
    if target.lower() == path.lower():
        return "Letter case counts."
    if target.startswith(path) and not (target[len(path)].isascii() and target[len(path)].isalnum()):
        return f"An import runs up to the next white space, so `{target[len(path) :]}` is taken as part of the name."
    if path.startswith(f"{target} "):
        return "An import ends at the first space that has no backslash before it."
    written = paths.relative(target, folder)
    while written.startswith("../"):
        written = written[3:]
    if path.endswith(f"/{written}") or (path.endswith(target) and target != path):
        return "An import counts from the folder of the file that holds it."
    return None


def _not_inherited(inquiry: Inquiry, path: str) -> Why | None:
    if not (inquiry.delegation and (is_instruction_name(path) or inquiry.delegation[0].copies(path))):
        return None
    return inquiry.absent(path, "not_inherited", "it did not start with it, and no read of its own would load it")


def _misnamed(inquiry: Inquiry, path: str) -> Why | None:
    """The file, or a folder above it, is nearly at a place where the client looks."""
    setup = inquiry.setup
    slots = [*places.managed_slots(setup), *places.user_slots(setup)]
    for folder in paths.lineage(paths.parent(path))[::-1]:
        if paths.name(folder).lower() != ".claude":
            slots += (*places.folder_slots(folder), places.Slot(paths.child(folder, "AGENTS.md"), "project"))
    slots.append(places.Slot(memory.index_path(setup), "auto_memory"))
    if any(paths.is_within(path, slot.path) for slot in slots):
        return None
    for slot in slots:
        near = (part for part in paths.lineage(path) if slot.is_rules != (part == path))
        if found := next((part for part in near if _is_nearly(part, slot.path)), None):
            right = inquiry.names(slot.path + path[len(found) :])
            cause = f"the client looks for {inquiry.names(slot.path)}, spelt exactly so"
            return inquiry.absent(path, "wrong_name", cause, f"Move it to {right}, or import it.")
    if remedy := misplaced_local(inquiry, path):
        return inquiry.absent(path, "wrong_name", "the client does not look for it there", remedy)
    return None


def misplaced_local(inquiry: Inquiry, path: str) -> str | None:
    if not path.endswith("/.claude/CLAUDE.local.md"):
        return None
    return f"Its place is beside `.claude`, as {inquiry.names(paths.join(path, '../../CLAUDE.local.md'))}."


def _is_nearly(found: str, wanted: str) -> bool:
    found, wanted = found.lower(), wanted.lower()
    if paths.parent(found) != paths.parent(wanted):
        return False
    name, right = paths.name(found), paths.name(wanted)
    return name.startswith(f"{right}.") or SequenceMatcher(None, name, right).ratio() >= _ALIKE


def _memory_topic(inquiry: Inquiry, path: str) -> Why | None:
    folder, index = memory.folder(inquiry.setup), memory.index_path(inquiry.setup)
    if not paths.is_within(path, folder):
        if paths.name(path) != "MEMORY.md" and not re.search(r"/projects/[^/]+/memory/", path):
            return None
        cause = f"the auto memory of this project is in {inquiry.names(folder)}, and nothing imports this file"
        return inquiry.absent(path, "other_memory", cause, *_own_reads(inquiry, path))
    if off := memory.switched_off(inquiry.setup) or inquiry.setup.instructions_off:
        return inquiry.absent(path, Reason.SWITCHED_OFF, f"{off.name} turns auto memory off", chain=off.chain)
    name = paths.relative(path, folder)
    line = next((number for number, text in enumerate(inquiry.lines(index), 1) if name in text), None)
    if any(name in (item.text or "") for item in inquiry.copies(index)):
        remark = "The index names it, so the model can choose to read it."
    elif line:
        remark = f"Line {line} of the index names it, but that line is not in context."
    else:
        remark = "The index does not name it, so the model has no cue to read it."
    cause = "of auto memory, only MEMORY.md loads"
    chain = (Place(index, line),) if line else ()
    return inquiry.absent(path, "memory_topic", cause, remark, *_own_reads(inquiry, path), chain=chain)


def _out_of_reach(inquiry: Inquiry, path: str, trials: Trials) -> Why | None:
    is_instructions = is_instruction_name(path) or "/.claude/rules/" in path
    if not is_instructions:
        return None
    folder = owner(path)
    if paths.is_within(folder, inquiry.setup.cwd) or paths.is_within(inquiry.setup.cwd, folder):
        off = next((made for made in trials.decisions if made.reason is Reason.NO_TRIGGER), None)
        refusals = (made for made in trials.decisions if made.reason in (Reason.CALL_FAILED, Reason.DENIED))
        if not off and (refusal := next((made for made in refusals if made.chain), None)):
            cause = f"it waits for a read in {inquiry.folder_name(folder)}, and there {clause(refusal, inquiry.names)}"
            return inquiry.absent(path, "reads_refused", cause, chain=refusal.chain)
        if off is None:
            cause = f"the client does not look for it, even at a read in {inquiry.folder_name(folder)}"
            return inquiry.absent(path, "not_referenced", cause)
        return inquiry.absent(path, off.reason, f"no read loads it, because {off.detail}", chain=off.chain)
    cause = "it lies neither above the launch folder nor below it, and a read there loads nothing"
    return inquiry.absent(path, "outside_launch_folder", cause)


def _ordinary(inquiry: Inquiry, path: str) -> Why:
    own = list(_own_reads(inquiry, path))
    naming = next(_namings(inquiry, path), None)
    remarks = (
        [f"{inquiry.names.place(naming)} names it, but an import is an `@path` after white space and outside code."]
        if naming
        else []
    )
    if own:
        verdict = f"{inquiry.names(path)} is not loaded as instructions: nothing imports it."
        return Why(path, False, "not_referenced", verdict, remarks=(*own, *remarks))
    before = set(inquiry.context.paths)
    after = inquiry.after(Read(path)).steps[-1]
    refusal = next((made for made in after.decisions if made.path == path and not made.loaded), None)
    if added := [loaded for loaded in after.context.paths if loaded not in before]:
        remarks.append(f"A read of it would load {inquiry.listed(added)}.")
    elif refusal:
        remarks.append(f"If the model reads it, {clause(refusal, inquiry.names)}.")
    else:
        remarks.append("A read of it would load no more instructions.")
    cause = "nothing imports it, and it is not where the client looks for instructions"
    return inquiry.absent(path, "not_referenced", cause, *remarks, chain=(naming,) if naming else ())


def _own_reads(inquiry: Inquiry, path: str) -> Iterator[str]:
    """What the model has of a file by its own doing."""
    held = {item.kind for item in inquiry.context if inquiry.is_same(item.path, path)}
    if "reference" in held:
        yield "The latest compaction gave the model its name, but not its text."
    for number, step in reversed(list(enumerate(inquiry.steps))) if held & {"read", "write"} else ():
        if step.event and inquiry.is_same(step.event.subject, path):
            came = (made.path for made in step.decisions if made.loaded and made.path in step.context.paths)
            loaded = inquiry.listed(came) or "no instructions"
            yield f"The model has met it at {inquiry.step_name(number)}, which loaded {loaded}."
            return


def _namings(inquiry: Inquiry, path: str) -> Iterator[Place]:
    if paths.extension(path) != ".md":
        return
    for item in inquiry.context.instructions:
        holder = item.path or paths.ROOT
        written = re.compile(rf"(?<![A-Za-z0-9/-])(\./)?{re.escape(paths.relative(path, paths.parent(holder)))}")
        yield from (Place(holder, n) for n, text in enumerate(inquiry.lines(holder), 1) if written.search(text))
