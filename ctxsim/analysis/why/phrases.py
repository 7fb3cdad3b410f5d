"""Every instruction line that holds a phrase."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from ctxsim import paths
from ctxsim.analysis.why import files, lines
from ctxsim.analysis.why.answer import Why
from ctxsim.analysis.why.inquiry import Inquiry, is_loaded_text
from ctxsim.analysis.why.trials import is_instruction_name
from ctxsim.engine.decisions import Reason
from ctxsim.engine.instructions import memory
from ctxsim.engine.items import LISTING_KINDS
from ctxsim.errors import CtxsimError

_OF_A_CALL = (Reason.CALL_FAILED, Reason.NO_TRIGGER, Reason.NOT_AMONG_NEWEST, Reason.ONLY_NAMED, Reason.DENIED)


@dataclass(frozen=True)
class Hit:
    why: Why
    """Of the line on which the phrase starts. It has no line if the text is in context but not in a file."""
    text: str
    file: Why


def pattern(phrase: str, *, ignore_case: bool) -> re.Pattern[str]:
    """To be searched in `normal` text. Any white space matches any other, so a phrase may be wrapped."""
    if not phrase.strip():
        raise CtxsimError("The phrase to look for is blank.")
    return re.compile(r"\s+".join(map(re.escape, normal(phrase).split())), re.IGNORECASE if ignore_case else 0)


def normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def find(inquiry: Inquiry, phrase: str) -> list[Hit]:
    """What is in context comes first, in its order, then what a read would load, then the rest."""
    wanted = pattern(phrase, ignore_case=True)
    first_names: dict[str, str] = {}
    for path in _instruction_files(inquiry):
        first_names.setdefault(inquiry.real(path), path)
    hits = [hit for path in first_names.values() for hit in _hits(inquiry, path, wanted)]
    return sorted((*hits, *_printed(inquiry, wanted)), key=lambda hit: not (hit.why.loaded or hit.file.loaded))


def _printed(inquiry: Inquiry, wanted: re.Pattern[str]) -> Iterator[Hit]:
    """A hook's output stands in no instruction file, so its settings file answers for it."""
    for item in dict.fromkeys(item for item in inquiry.context if item.kind == "hook" and item.path):
        verdict = f"{inquiry.names(item.path or '')} is not the text itself: its {item.reason} hook prints this line."
        why = Why(item.path or "", True, str(Reason.HOOK_OUTPUT), verdict)
        yield from (Hit(why, text, why) for text in _matching((item.text or "").split("\n"), wanted).values())


def _hits(inquiry: Inquiry, path: str, wanted: re.Pattern[str]) -> Iterator[Hit]:
    on_disk = _matching(inquiry.lines(path), wanted)
    held = [text for item in inquiry.copies(path) for text in _matching((item.text or "").split("\n"), wanted).values()]
    if not (on_disk or held):
        return
    file = files.answer(inquiry, path)
    hits = [Hit(lines.answer(inquiry, file, line), text, file) for line, text in on_disk.items()]
    if not any(hit.why.loaded for hit in hits):
        yield from (Hit(replace(file, line=None), text, file) for text in held)
    yield from hits


def _matching(texts: list[str], wanted: re.Pattern[str]) -> dict[int, str]:
    text, found = normal("\n".join(texts)), {}
    line, position = 1, 0
    for match in wanted.finditer(text):
        line, position = line + text.count("\n", position, match.start()), match.start()
        found[line] = " ".join(part.strip() for part in texts[line - 1 : line + match[0].count("\n")])
    return found


def _instruction_files(inquiry: Inquiry) -> Iterator[str]:
    survey, fs = inquiry.survey, inquiry.fs
    yield from (item.path for item in inquiry.context if item.path and is_loaded_text(item))
    yield from (item.path for item in inquiry.context if item.path and item.kind in LISTING_KINDS)
    yield from _in_load_order(inquiry)
    met = {made.path for made in (*inquiry.decisions, *survey.decisions) if made.reason not in _OF_A_CALL}
    named = (path for path in survey.files if is_instruction_name(path) or _is_under_dot_claude(path))
    topics = []
    if not memory.switched_off(inquiry.setup):
        folder = memory.folder(inquiry.setup)
        topics = [paths.child(folder, name) for name in fs.names(folder) if name.endswith(".md")]
    for path in sorted({*met, *named, *topics}):
        entry = fs.stat(path) if paths.is_absolute(path) and paths.extension(path) != ".json" else None
        if entry and entry.kind == "file" and entry.size <= inquiry.setup.client.instruction_bytes:
            yield path


def _is_under_dot_claude(path: str) -> bool:
    return path.endswith(".md") and "/.claude/" in path and "/.claude/worktrees/" not in path


def _in_load_order(inquiry: Inquiry) -> list[str]:
    """The lazy files, so that two that one read loads stand in the order in which it loads them."""
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(inquiry.survey.lazy_files, ()))
    for group in inquiry.survey.groups:
        for earlier, later in pairwise(group.loads):
            sorter.add(later, earlier)
    try:
        return list(sorter.static_order())
    except CycleError:  # two importers name the same files in opposite orders
        return list(inquiry.survey.lazy_files)
