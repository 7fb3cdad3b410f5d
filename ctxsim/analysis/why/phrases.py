"""Every instruction line that holds a phrase."""

import re
import unicodedata
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from ctxsim import paths
from ctxsim.analysis.why import files, lines
from ctxsim.analysis.why.attempts import is_instruction_name
from ctxsim.analysis.why.causes import IgnoredHookText, PastHookCap, PrintedByHook
from ctxsim.analysis.why.evidence import Evidence, is_loaded_text
from ctxsim.analysis.why.facts import FileFacts, PhraseHit
from ctxsim.engine.decisions import Category, Decision, Reason
from ctxsim.engine.hooks import hook_output, hooks, running
from ctxsim.engine.instructions import memory
from ctxsim.engine.items import LISTING_KINDS, Item
from ctxsim.errors import CtxsimError
from ctxsim.text.javascript import length

_BETWEEN_WORDS = r"(?:\]\([^()\s]{0,200}\)|[\W_]){0,12}+"
_MOST_NEAR = 5


def pattern(phrase: str, *, ignore_case: bool) -> re.Pattern[str]:
    """Return a pattern for `normal` text. Any white space matches any other, so a phrase may be wrapped."""
    if not phrase.strip():
        raise CtxsimError("The phrase to look for is blank.")
    return re.compile(r"\s+".join(map(re.escape, normal(phrase).split())), re.IGNORECASE if ignore_case else 0)


def normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def find(evidence: Evidence, phrase: str) -> list[PhraseHit]:
    """Return first what is in context, in its order, then what a read would load, then the rest."""
    return _find(evidence, pattern(phrase, ignore_case=True))


def near(evidence: Evidence, phrase: str) -> list[PhraseHit]:
    """Return the lines that have the phrase's words, whatever Markdown marks or punctuation stand among them."""
    words = ("[`*]*+".join(word) for word in re.findall(r"[^\W_]+", normal(phrase)))
    loose = _BETWEEN_WORDS.join(words)
    return _find(evidence, re.compile(loose, re.IGNORECASE))[:_MOST_NEAR] if loose else []


def _find(evidence: Evidence, wanted: re.Pattern[str]) -> list[PhraseHit]:
    first_names: dict[str, str] = {}
    for path in _instruction_files(evidence):
        first_names.setdefault(evidence.real(path), path)
    hits = [hit for path in first_names.values() for hit in _hits(evidence, path, wanted)]
    return sorted(
        (*hits, *_printed(evidence, wanted), *_ignored(evidence, wanted)),
        key=lambda hit: not (hit.loaded or hit.file.loaded),
    )


def _printed(evidence: Evidence, wanted: re.Pattern[str]) -> Iterator[PhraseHit]:
    """A hook's output stands in no instruction file, so its settings file answers for it."""
    for item in dict.fromkeys(item for item in evidence.context if item.kind == "hook" and item.path):
        file = FileFacts(item.path or "", Reason.HOOK_OUTPUT, PrintedByHook(item.reason), loaded=True)
        yield from (PhraseHit(text, file, None) for text in _matching((item.text or "").split("\n"), wanted).values())
        if item.cut:
            yield from _past_the_cap(evidence, item, wanted)


def _ignored(evidence: Evidence, wanted: re.Pattern[str]) -> Iterator[PhraseHit]:
    state = evidence.conversation.state
    for hook in hooks.active(state):
        run = running.predict_run(state, hook) if hook.event in hook_output.TAKE_CONTEXT else None
        if run and (because := hook_output.wrong_shape(hook.event, run, state.client)):
            file = FileFacts(hook.place.path, Reason.HOOK_SILENT, IgnoredHookText(hook.event, because), (hook.place,))
            yield from (PhraseHit(text, file, None) for text in _matching(run.output.split("\n"), wanted).values())


def _past_the_cap(evidence: Evidence, item: Item, wanted: re.Pattern[str]) -> Iterator[PhraseHit]:
    state = evidence.conversation.state
    for hook in hooks.active(state):
        is_its_hook = (hook.command, hook.event, hook.place.path) == (item.name, item.reason, item.path)
        answer = running.predict_answer(state, hook) if is_its_hook else None
        if answer and answer.context:
            cause = PastHookCap(hook.event, length(answer.context), hook_output.CAP, item.lines)
            file = FileFacts(hook.place.path, Reason.OVER_CAP, cause, (hook.place,))
            kept = _matching((item.text or "").split("\n"), wanted)
            lost = (text for line, text in _matching(answer.context.split("\n"), wanted).items() if line not in kept)
            yield from (PhraseHit(text, file, None) for text in lost)
            return


def _hits(evidence: Evidence, path: str, wanted: re.Pattern[str]) -> Iterator[PhraseHit]:
    on_disk = _matching(evidence.lines(path), wanted)
    held = [
        text for item in evidence.copies(path) for text in _matching((item.text or "").split("\n"), wanted).values()
    ]
    if not (on_disk or held):
        return
    file = files.explain(evidence, path)
    hits = [PhraseHit(text, file, lines.explain(evidence, file, line)) for line, text in on_disk.items()]
    if not any(hit.loaded for hit in hits):
        yield from (PhraseHit(text, file, None) for text in held)
    yield from hits


def _matching(texts: list[str], wanted: re.Pattern[str]) -> dict[int, str]:
    text, found = normal("\n".join(texts)), {}
    line, position = 1, 0
    for match in wanted.finditer(text):
        line, position = line + text.count("\n", position, match.start()), match.start()
        found[line] = " ".join(part.strip() for part in texts[line - 1 : line + match[0].count("\n")])
    return found


def _instruction_files(evidence: Evidence) -> Iterator[str]:
    survey, fs = evidence.survey, evidence.fs
    yield from (item.path for item in evidence.context if item.path and is_loaded_text(item))
    yield from (item.path for item in evidence.context if item.path and item.kind in LISTING_KINDS)
    yield from _in_load_order(evidence)
    decided = {decision.path for decision in (*evidence.decisions, *survey.decisions) if _is_about_setup(decision)}
    named = (path for path in survey.files if is_instruction_name(path) or _is_under_dot_claude(path))
    topics = []
    if not memory.switched_off(evidence.setup):
        folder = memory.folder(evidence.setup)
        topics = [paths.child(folder, name) for name in fs.names(folder) if name.endswith(".md")]
    for path in sorted({*decided, *named, *topics}):
        entry = fs.stat(path) if paths.is_absolute(path) and paths.extension(path) != ".json" else None
        if entry and entry.kind == "file" and entry.size <= evidence.setup.client.instruction_bytes:
            yield path


def _is_about_setup(decision: Decision) -> bool:
    """A call, a permission rule and a compaction also decide about ordinary files."""
    about_any_file = (Reason.NOT_AMONG_NEWEST, Reason.ONLY_NAMED, Reason.DENIED)
    return decision.reason.category is not Category.CALL and decision.reason not in about_any_file


def _is_under_dot_claude(path: str) -> bool:
    return path.endswith(".md") and "/.claude/" in path and "/.claude/worktrees/" not in path


def _in_load_order(evidence: Evidence) -> list[str]:
    """Return the lazy files. If one read loads two of them, they stand in the order in which it loads them."""
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(evidence.survey.lazy_files, ()))
    for group in evidence.survey.groups:
        for earlier, later in pairwise(group.loads):
            sorter.add(later, earlier)
    try:
        return list(sorter.static_order())
    except CycleError:  # two importers name the same files in opposite orders
        return list(evidence.survey.lazy_files)
