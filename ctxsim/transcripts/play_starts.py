"""Playing the start, a compaction and a resume as the log has them."""

from collections.abc import Sequence
from dataclasses import replace

from ctxsim.engine import events
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import Item, Log
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.text.cutoff import cut
from ctxsim.transcripts import history
from ctxsim.transcripts.conversation import ReplayedConversation
from ctxsim.transcripts.logged import LoggedAttachment, LoggedFile, LoggedStart
from ctxsim.transcripts.past_files import same_text
from ctxsim.transcripts.steps import ReplayedStep


def restore(side: ReplayedConversation, opening: LoggedStart) -> bool:
    """Put the startup files back as the log shows them, and say whether any had to be."""
    for path in opening.removed:
        side.past.remove(side.state, path)
    # The memory index is logged as it was cut, which is not a text to put on a disk.
    logged = [load for load in opening.startup or () if load.scope != "auto_memory" and side.sees(load)]
    return sum(side.past.restore(side.state, load) for load in logged) > 0


def started(side: ReplayedConversation, opening: LoggedStart) -> ReplayedStep:
    _settle_front(side, opening, Reason.SESSION_START)
    return side.moment(None, opening.time, side.state.step(None).context.items)


def resume(side: ReplayedConversation, opening: LoggedStart) -> ReplayedStep:
    side.state = side.state.next()
    restore(side, opening)
    before = side.state
    side.play(events.Resume(), Observed(hook_texts=tuple(opening.hooks)))
    state, held = side.state, set(map(id, before.conversation.log))
    added = [item for item in state.conversation.log if id(item) not in held and item.kind != "notice"]
    earlier = [item for item in state.conversation.log if id(item) in held]
    if opening.startup is not None:
        # The log's memory index is not put on the disk, so the simulation may take it for changed.
        simulated = [item for item in added if _is_startup(item) and item.scope != "auto_memory"]
        files = _as_logged(side, simulated, opening, Reason.SESSION_START)
        added = history.swapped(added, _is_startup, files)
        latest = {
            item.path: item for item in (*before.conversation.startup.items, *files) if item.path not in opening.removed
        }
        state.conversation.front, state.conversation.startup = (
            before.conversation.front,
            state.conversation.startup._replace(items=tuple(latest.values())),
        )
    else:
        side.infer((*added, *(item for item in state.conversation.front if item not in before.conversation.front)))
    state.conversation.log = Log(latest=(*earlier, *added))
    entered = (*(item for item in state.conversation.front if item not in before.conversation.front), *added)
    return side.moment(opening.event, opening.time, entered, inferred=opening.inferred)


def compact(side: ReplayedConversation, opening: LoggedStart) -> ReplayedStep:
    side.state = side.state.next()
    restore(side, opening)
    returns = [one for one in opening.brought_back if side.sees(one)]
    is_logged = opening.complete or bool(returns)
    returned = [_prepared(side, one) for one in returns]
    preserved = [(file, _as_entered(side, file)) for file in opening.preserved if side.sees(file)]
    places = tuple(item.path or "" for item in returned)
    side.play(events.Compact(), Observed(places if is_logged else None, tuple(opening.hooks)))
    state, side.seen, side.doubted = side.state, set(), set()
    items = [item for item in state.conversation.log if item.kind != "summary"]
    if is_logged:
        state.conversation.front = (
            *(item for item in returned if item.lazy),
            *(item for item in state.conversation.front if not item.lazy),
        )
        others = [item for item in returned if not item.lazy]
        items = history.swapped(items, lambda item: item.kind in ("attachment", "reference"), others)
        skills = [side.skill(name, text, items, Reason.COMPACT) for name, text in opening.skills]
        items = history.swapped(items, lambda item: item.kind == "skill", skills)
    else:
        side.infer(state.conversation.front)
    state.conversation.log = Log()
    state.add_text("summary", None, opening.summary, Reason.COMPACT)
    state.add(*(side.enter(file, item) if isinstance(file, LoggedFile) else item for file, item in preserved), *items)
    _settle_front(side, opening, Reason.COMPACT)
    return side.moment(
        opening.event, opening.time, (*state.conversation.front, *state.conversation.log), automatic=opening.automatic
    )


def _prepared(side: ReplayedConversation, returned: LoggedFile | LoggedAttachment | str) -> Item:
    """What came back. The engine's table is given the entry that leads to it, as changes on disk are not logged."""
    state, wrapping = side.state, side.state.client.wrapping.file_after_compaction
    if isinstance(returned, LoggedFile):
        side.past.restore(state, returned)
        return side.enter(returned, replace(_as_entered(side, returned), reason=Reason.COMPACT))
    path = returned if isinstance(returned, str) else returned.path
    side.past.put(state, path, returned.text if isinstance(returned, LoggedAttachment) and returned.whole else None)
    state.remember(path, SeenAs.READ)
    if isinstance(returned, str):
        return Item("reference", path, None, 0, Reason.COMPACT, wrapping=wrapping)
    return replace(_as_entered(side, returned), reason=Reason.COMPACT, wrapping=wrapping)


def _as_entered(side: ReplayedConversation, file: LoggedFile | LoggedAttachment) -> Item:
    if isinstance(file, LoggedAttachment):
        return file.item(side.state.world.count)
    known = side.state.seen_files.get(file.path)
    if known and known.item and known.item.lazy and same_text(known.item.text, file.text):
        return side.confirmed(known.item, file)
    return side.item_of(file)


def _settle_front(side: ReplayedConversation, opening: LoggedStart, reason: Reason) -> None:
    state = side.state
    simulated = [item for item in state.conversation.front if _is_startup(item)]
    if opening.startup is None:
        side.infer(simulated)
        return
    files = _as_logged(side, simulated, opening, reason)
    state.conversation.front = tuple(history.swapped(state.conversation.front, _is_startup, files))
    if not state.conversation.is_subagent:
        state.conversation.startup = state.conversation.startup._replace(items=tuple(files))


def _as_logged(
    side: ReplayedConversation, simulated: Sequence[Item], opening: LoggedStart, reason: Reason
) -> list[Item]:
    waiting, files = {item.path: item for item in simulated}, []
    for load in filter(side.sees, opening.startup or ()):
        item = waiting.pop(load.path, None)
        if load.scope == "auto_memory":
            files.append(_memory(side, load, reason))
        elif item:
            files.append(side.confirmed(item, load))
        else:
            side.differs("only_in_log", load.path)
            files.append(side.item_of(load, reason, is_lazy=False))
    for path in waiting:
        side.differs("only_simulated", path)
    return files


def _memory(side: ReplayedConversation, load: LoggedFile, reason: Reason) -> Item:
    item = next((item for item in side.state.conversation.startup.items if item.path == load.path), None)
    # The log has it before it is cleaned, and with the client's warning after a cut.
    sent = cut(load.text, side.state.client.memory_cutoff).text
    if item and same_text(item.text, sent[: len(item.text or "")] if item.cut else sent):
        return side.confirmed(item, replace(load, text=item.text or ""))
    if item or not side.state.fs.is_file(load.path):
        side.past.report(load.path)
    else:
        side.differs("only_in_log", load.path)
    return side.item_of(load, reason, is_lazy=False)


def _is_startup(item: Item) -> bool:
    return item.kind == "instructions" and not item.lazy
