"""Whether one line of a file reaches the model."""

import re
from difflib import SequenceMatcher

from ctxsim.analysis.names import PathNames
from ctxsim.analysis.why import definition_loads, definitions
from ctxsim.analysis.why.attempts import LoadAttempts
from ctxsim.analysis.why.causes import SimpleCause
from ctxsim.analysis.why.evidence import Evidence, is_loaded_text
from ctxsim.analysis.why.facts import FileFacts, LineFacts, LineLoss, OutsideHeldPart, PastIndexLimit, SimpleLoss
from ctxsim.analysis.why.notes import CutShort
from ctxsim.analysis.why.present import loadable_text
from ctxsim.engine.decisions import Reason
from ctxsim.engine.instructions import memory, sources
from ctxsim.engine.items import DEFINED_KINDS, LISTING_KINDS, Item
from ctxsim.errors import CtxsimError
from ctxsim.text.cutoff import cut
from ctxsim.text.javascript import length
from ctxsim.text.markdown import comments
from ctxsim.text.markdown.document import Document, Removal, prepare
from ctxsim.text.yaml import frontmatter

_PLACEHOLDER = re.compile(r"\$|!`")
_ENOUGH_TO_RECOGNISE = 20
"""How many characters identify a line."""
_LISTED_KEYS = ("name", "description", "when_to_use")
_CUT_FROM_LISTING = "cut_from_listing"
_NEVER_INSTRUCTIONS = ("not_referenced", "memory_topic")


def explain(evidence: Evidence, file: FileFacts, line: int) -> LineFacts:
    """`file` is the answer for the whole file, which must exist."""
    path, total = file.path, len(evidence.lines(file.path))
    if not 1 <= line <= total:
        name, noun = PathNames.of(evidence.setup)(path), "line" if total == 1 else "lines"
        raise CtxsimError(f"{name} has {total:,} {noun}, so there is no line {line}.")
    own = (item for item in evidence.context if item.text and item.kind != "hook" and evidence.is_same(item.path, path))
    items = [*own, *(item for item in evidence.copies(path) if item.kind == "hook")]
    fates = [(item, _loss_in(evidence, item, path, line)) for item in items]
    fates.sort(key=lambda fate: (_rank(fate[1]), not is_loaded_text(fate[0])))
    item, loss = fates[0] if fates else (None, None)
    if item and not loss:
        if is_loaded_text(item) or item.kind == "hook":
            return LineFacts(file, line, True, file.reason)
        return LineFacts(file, line, True, item.kind, carried_by=item.kind)
    is_read_in_part = item is not None and item.kind == "read" and file.cause is SimpleCause.ONLY_READ
    if not (file.loaded or is_read_in_part or (loss and loss.reason == _CUT_FROM_LISTING)):
        loss = _loss_once_loaded(evidence, file, line)
        if loss is None or loss.is_partial:
            return LineFacts(file, line, False, file.reason)
    loss = loss or LineLoss("not_included", SimpleLoss.TEXT_UNKNOWN)
    return LineFacts(file, line, loss.is_partial, file.reason if loss.is_partial else loss.reason, loss)


def _rank(loss: LineLoss | None) -> int:
    """The item with the lowest rank has the most of the line, or else the best explanation."""
    if loss is None:
        return 0
    if loss.is_partial:
        return 1
    return 2 if loss.reason == _CUT_FROM_LISTING else 3


def _loss_once_loaded(evidence: Evidence, file: FileFacts, line: int) -> LineLoss | None:
    if way := definition_loads.find(evidence, file.path, LoadAttempts(evidence, file.path)):
        return _loss_in(evidence, way.item, file.path, line)
    if file.reason in _NEVER_INSTRUCTIONS or definitions.is_among_definitions(file.path):
        return None
    return _loss_on_loading(evidence, file.path, line)


def _loss_in(evidence: Evidence, item: Item, path: str, line: int) -> LineLoss | None:
    if item.kind in LISTING_KINDS:
        return _loss_in_entry(evidence, item, line)
    path = path if item.kind == "hook" else item.path or ""
    if item.kind == "instructions" and loadable_text(evidence, item) == item.text:
        return _loss_on_loading(evidence, path, line)
    lines, held = evidence.lines(path), [text.strip() for text in (item.text or "").removeprefix("\ufeff").split("\n")]
    for how, first, last, _, _ in SequenceMatcher(None, [text.strip() for text in lines], held, False).get_opcodes():
        is_filled_in = how == "replace" and item.kind == "skill" and _PLACEHOLDER.search(lines[line - 1])
        if first < line <= last and (how == "equal" or is_filled_in):
            return None
    loss = _loss_on_loading(evidence, path, line)
    if item.kind == "instructions":
        return loss if loss and not loss.is_partial else LineLoss("changed", SimpleLoss.CHANGED)
    if item.kind in DEFINED_KINDS and item.kind != "agent_memory" and loss and loss.reason == "frontmatter":
        return loss
    if item.cut:
        return LineLoss("cut", CutShort(item))
    return LineLoss("not_included", OutsideHeldPart(item.kind))


def _loss_in_entry(evidence: Evidence, item: Item, line: int) -> LineLoss | None:
    """A listing gives some values of the frontmatter, or in their place the first line of the body."""
    lines, entry = evidence.lines(item.path or ""), " ".join((item.text or "").split())
    raw = evidence.fs.text(item.path or "") or ""
    header, body = frontmatter.parse(raw, evidence.setup.client.yaml), frontmatter.split(raw)[1]
    closer = raw.count("\n", 0, len(raw[: len(raw) - len(body)].rstrip())) + 1 if body != raw else 0
    key = max(((start, key) for key, start in header.lines.items() if start <= line < closer), default=(0, ""))[1]
    words = " ".join(lines[line - 1].split()).removeprefix(f"{key}:").strip(" \"'#")
    whole = " ".join(str(header.values.get(key, words)).replace("\\n", " ").split())
    stands_in = not header.values.get("description") and line > closer and not "".join(lines[closer : line - 1]).strip()
    if not (whole and (key in _LISTED_KEYS or stands_in)):
        return LineLoss("not_included", SimpleLoss.NOT_IN_LISTING)
    if whole in entry or (words and words in entry):
        return None
    if item.cut or not entry.endswith(("…", "...")):
        return LineLoss(_CUT_FROM_LISTING if item.cut else "not_included", SimpleLoss.ONLY_NAME_LISTED)
    is_partial = bool(words) and words[:_ENOUGH_TO_RECOGNISE] in entry
    return LineLoss(_CUT_FROM_LISTING, SimpleLoss.DESCRIPTION_CUT, is_partial)


def _loss_on_loading(evidence: Evidence, path: str, line: int) -> LineLoss | None:
    """Return what the line loses when its file, as it is now, is loaded as instructions."""
    source, text = sources.read(evidence.world, path), evidence.lines(path)[line - 1]
    if source is Reason.EMPTY:
        document = prepare(evidence.fs.text(path) or "", evidence.setup.client.text)
    elif isinstance(source, Reason):
        return None
    else:
        document = source.document
    kept = document.source_lines if document.text else ()
    if removal := next((gone for gone in document.removals if gone.first_line <= line <= gone.last_line), None):
        loss = _removed(removal, document, line, text)
        return (loss.is_partial and _cut_off(evidence, path, document, line)) or loss
    if line not in kept and not text.strip():
        return LineLoss("blank", SimpleLoss.BLANK)
    return _cut_off(evidence, path, document, line)


def _removed(removal: Removal, document: Document, line: int, text: str) -> LineLoss:
    rest = text.rpartition(comments.CLOSER)[2].strip()
    keeps_start = bool(document.text) and line in document.source_lines
    keeps_end = comments.CLOSER in text and line == removal.last_line and bool(rest) and rest in document.text
    return LineLoss(removal.kind, removal, is_partial=keeps_start or keeps_end)


def _cut_off(evidence: Evidence, path: str, document: Document, line: int) -> LineLoss | None:
    if not evidence.is_same(path, memory.index_path(evidence.setup)):
        return None
    limits = evidence.setup.client.memory_cutoff
    kept = cut(document.text, limits)
    if kept.by is None:
        return None
    last = document.source_lines[max(kept.kept_lines - 1, 0)]
    if line > last:
        return LineLoss("cut", PastIndexLimit(kept.by, last))
    if line == last and length(document.text.partition("\n")[0]) > limits.units:
        return LineLoss("cut", PastIndexLimit(kept.by, last), is_partial=True)
    return None
