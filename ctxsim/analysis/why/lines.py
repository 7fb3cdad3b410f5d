"""Whether one line of a file reaches the model."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from ctxsim.analysis.why import definitions
from ctxsim.analysis.why.answer import Why
from ctxsim.analysis.why.inquiry import Inquiry, is_loaded_text
from ctxsim.analysis.why.present import loadable_text
from ctxsim.analysis.why.prospects import prospect
from ctxsim.analysis.why.trials import Trials
from ctxsim.engine.decisions import Place, Reason
from ctxsim.engine.instructions import memory, sources
from ctxsim.engine.items import DEFINED_KINDS, LISTING_KINDS, Item
from ctxsim.errors import CtxsimError
from ctxsim.report.wording import counted
from ctxsim.text.cutoff import cut
from ctxsim.text.javascript import length
from ctxsim.text.markdown import comments
from ctxsim.text.markdown.document import Document, Removal, prepare
from ctxsim.text.yaml import frontmatter

_REMOVED = {
    "frontmatter": "the frontmatter",
    "comment": "an HTML comment",
    "definition": "a link definition",
}
_OWN_COPIES = {"read": "the model has read the file", "notice": "a notice of the file's change shows it"}
_PLACEHOLDER = re.compile(r"\$|!`")
_TELLING = 20
"""Characters that are enough to know a line by."""
_LISTED_KEYS = ("name", "description", "when_to_use")
_OF_AN_ENTRY = ("cut_from_listing",)
_NEVER_INSTRUCTIONS = ("not_referenced", "memory_topic")


@dataclass(frozen=True)
class _Loss:
    reason: str
    cause: str
    is_partial: bool = False

    @property
    def rank(self) -> int:
        """The lower, the more it tells."""
        return 1 if self.is_partial else 2 if self.reason in _OF_AN_ENTRY else 3


def answer(inquiry: Inquiry, file: Why, line: int) -> Why:
    """`file` is the answer for the whole file."""
    path, total = file.path, len(inquiry.lines(file.path))
    if not inquiry.fs.is_file(path):
        return replace(file, line=line)
    if not 1 <= line <= total:
        raise CtxsimError(f"{inquiry.names(path)} has {counted(total, 'line')}, so there is no line {line}.")
    own = (item for item in inquiry.context if item.text and item.kind != "hook" and inquiry.is_same(item.path, path))
    items = [*own, *(item for item in inquiry.copies(path) if item.kind == "hook")]
    fates = [(item, _loss_in(inquiry, item, path, line)) for item in items]
    fates.sort(key=lambda fate: (fate[1].rank if fate[1] else 0, not is_loaded_text(fate[0])))
    item, loss = fates[0] if fates else (None, None)
    if item and not loss:
        if is_loaded_text(item) or item.kind == "hook":
            return _said(inquiry, file, line, True, file.reason, "reaches the model")
        cause = _OWN_COPIES.get(item.kind, f"it is in the {item.kind.replace('_', ' ')}")
        return _said(inquiry, file, line, True, item.kind, f"reaches the model: {cause}")
    if not file.loaded and not (loss and loss.reason in _OF_AN_ENTRY):
        loss = _loss_once_loaded(inquiry, file, line)
        if loss is None or loss.is_partial:
            return _said(inquiry, file, line, False, file.reason, "does not reach the model, since its file does not")
    loss = loss or _Loss("not_included", "the text that the model holds of this file is not known")
    if loss.is_partial:
        return _said(inquiry, file, line, True, file.reason, f"reaches the model in part: {loss.cause}")
    return replace(
        _said(inquiry, file, line, False, loss.reason, f"does not reach the model: {loss.cause}"), loads_after=()
    )


def _said(inquiry: Inquiry, file: Why, line: int, loaded: bool, reason: str, outcome: str) -> Why:
    place = Place(file.path, line)
    verdict, remarks = f"{inquiry.names.place(place)} {outcome}.", (file.verdict, *file.remarks)
    why = replace(file, loaded=loaded, reason=reason, verdict=verdict, remarks=remarks, line=line)
    return inquiry.quoted(replace(why, chain=(*file.chain, place)))


def _loss_once_loaded(inquiry: Inquiry, file: Why, line: int) -> _Loss | None:
    if found := prospect(inquiry, file.path, Trials(inquiry, file.path)):
        return _loss_in(inquiry, found.item, file.path, line)
    if file.reason in _NEVER_INSTRUCTIONS or definitions.lies_among_them(file.path):
        return None
    return _loss_on_loading(inquiry, file.path, line)


def _loss_in(inquiry: Inquiry, item: Item, path: str, line: int) -> _Loss | None:
    if item.kind in LISTING_KINDS:
        return _loss_in_entry(inquiry, item, line)
    path = path if item.kind == "hook" else item.path or ""
    if item.kind == "instructions" and loadable_text(inquiry, item) == item.text:
        return _loss_on_loading(inquiry, path, line)
    lines, held = inquiry.lines(path), [text.strip() for text in (item.text or "").removeprefix("\ufeff").split("\n")]
    for how, first, last, _, _ in SequenceMatcher(None, [text.strip() for text in lines], held, False).get_opcodes():
        is_filled_in = how == "replace" and item.kind == "skill" and _PLACEHOLDER.search(lines[line - 1])
        if first < line <= last and (how == "equal" or is_filled_in):
            return None
    loss = _loss_on_loading(inquiry, path, line)
    if item.kind == "instructions":
        return loss if loss and not loss.is_partial else _Loss("changed", "it has changed since the file was loaded")
    if item.kind in DEFINED_KINDS and item.kind != "agent_memory" and loss and loss.reason == "frontmatter":
        return loss
    if item.cut:
        return _Loss("cut", f"only the first {counted(item.lines, 'line')} of its text load")
    return _Loss("not_included", f"it is not in the part of the file that the {item.kind.replace('_', ' ')} holds")


def _loss_in_entry(inquiry: Inquiry, item: Item, line: int) -> _Loss | None:
    """A listing gives some values of the frontmatter, or in their place the first line of the body."""
    lines, entry = inquiry.lines(item.path or ""), " ".join((item.text or "").split())
    raw = inquiry.fs.text(item.path or "") or ""
    header, body = frontmatter.parse(raw, inquiry.setup.client.yaml), frontmatter.split(raw)[1]
    closer = raw.count("\n", 0, len(raw[: len(raw) - len(body)].rstrip())) + 1 if body != raw else 0
    key = max(((start, key) for key, start in header.lines.items() if start <= line < closer), default=(0, ""))[1]
    words = " ".join(lines[line - 1].split()).removeprefix(f"{key}:").strip(" \"'#")
    whole = " ".join(str(header.values.get(key, words)).replace("\\n", " ").split())
    stands_in = not header.values.get("description") and line > closer and not "".join(lines[closer : line - 1]).strip()
    if not (whole and (key in _LISTED_KEYS or stands_in)):
        return _Loss("not_included", "the listing does not hold it")
    if whole in entry or (words and words in entry):
        return None
    if item.cut or not entry.endswith(("…", "...")):
        return _Loss("cut_from_listing" if item.cut else "not_included", "the listing gives only the skill's name")
    is_partial = bool(words) and words[:_TELLING] in entry
    return _Loss("cut_from_listing", "the listing cuts a long description short", is_partial)


def _loss_on_loading(inquiry: Inquiry, path: str, line: int) -> _Loss | None:
    """What the line loses when its file, as it is now, is loaded as instructions."""
    source, text = sources.read(inquiry.world, path), inquiry.lines(path)[line - 1]
    if source is Reason.EMPTY:
        document = prepare(inquiry.fs.text(path) or "", inquiry.setup.client.text)
    elif isinstance(source, Reason):
        return None
    else:
        document = source.document
    kept = document.source_lines if document.text else ()
    if removal := next((gone for gone in document.removals if gone.first_line <= line <= gone.last_line), None):
        loss = _removed(removal, document, line, text)
        return (loss.is_partial and _cut_off(inquiry, path, document, line)) or loss
    if line not in kept and not text.strip():
        return _Loss("blank", "it is blank, and is trimmed away")
    return _cut_off(inquiry, path, document, line)


def _removed(removal: Removal, document: Document, line: int, text: str) -> _Loss:
    what, rest = _REMOVED[removal.kind], text.rpartition(comments.CLOSER)[2].strip()
    starts_a_line = bool(document.text) and line in document.source_lines
    if starts_a_line or (comments.CLOSER in text and line == removal.last_line and rest and rest in document.text):
        return _Loss(removal.kind, f"the client removes {what} from it", is_partial=True)
    span = f" (lines {removal.first_line}-{removal.last_line})" if removal.last_line > removal.first_line else ""
    return _Loss(removal.kind, f"it is in {what}{span}, which the client removes")


def _cut_off(inquiry: Inquiry, path: str, document: Document, line: int) -> _Loss | None:
    if not inquiry.is_same(path, memory.index_path(inquiry.setup)):
        return None
    limits = inquiry.setup.client.memory_cutoff
    kept = cut(document.text, limits)
    if kept.by is None:
        return None
    limit = f"{limits.lines} lines" if kept.by == "lines" else f"{limits.units:,} characters"
    last = document.source_lines[max(kept.kept_lines - 1, 0)]
    if line > last:
        return _Loss("cut", f"only the first {limit} of the index load, and the cutoff falls after line {last}")
    if line == last and length(document.text.partition("\n")[0]) > limits.units:
        return _Loss("cut", f"only the first {limit} of the index load", is_partial=True)
    return None
