"""The fate of each piece of text that could reach the model, after a change."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.loss import entries, sentences
from ctxsim.analysis.loss.reachable import WAYS, HeldText, Reachable, Way
from ctxsim.analysis.loss.rewordings import rewordings
from ctxsim.analysis.loss.sentences import Passage, Sentence
from ctxsim.analysis.map.survey import survey
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.instructions import sources
from ctxsim.text.yaml import frontmatter

TextOutcome = Literal["edited", "moved", "copy", "scoped", "on_demand", "unreachable", "deleted"]
"""`edited` is in its own file. `copy`: another file said it already. `scoped`: it has left the start, and loads with a
read. `on_demand`: a call or a pointer leads to it. `unreachable`: a file has it, but nothing leads there."""
LOST = ("unreachable", "deleted")
_PHRASE = 4
"""A sentence of at least this many words is also looked for inside longer ones."""
_COMMENT = re.compile(r"^ {0,3}<!--.*?(?:-->|\Z)", re.MULTILINE | re.DOTALL)


class Fate(NamedTuple):
    """What became of a paragraph, or of those of its sentences that fared alike."""

    source: str
    way: Way
    """How it reached the model before."""
    line: int | None
    """Where its paragraph started."""
    text: str
    """With all white space as single spaces."""
    outcome: TextOutcome
    targets: tuple[tuple[str, Way], ...]
    """The files that hold it now."""
    reworded: bool

    @property
    def is_lost(self) -> bool:
        return self.outcome in LOST


class _Whereabouts(NamedTuple):
    holders: Sequence[HeldText]
    reworded: bool = False
    cuts: tuple[str, ...] = ()


def fates(before: Reachable, after: Reachable, elsewhere: Sequence[Reachable] = ()) -> list[Fate]:
    """Return a fate for all text that is not where and as it was, file by file.

    `elsewhere` is the state of `after` in other launch folders.
    """
    return list(_TextChange(before, after, elsewhere).fates())


def losses(before: Reachable, after: Conversation) -> list[Fate]:
    """Return what is lost. Where a few reads of `after` show that nothing is, its other files are not surveyed."""
    sample = [path for path in before.sample if after.state.fs.is_file(path)]
    if not any(fate.is_lost for fate in fates(before, Reachable(after, survey(after, files=sample)))):
        return []
    return [fate for fate in fates(before, Reachable(after)) if fate.is_lost]


class _TextChange:
    def __init__(self, before: Reachable, after: Reachable, elsewhere: Sequence[Reachable]) -> None:
        self._before, self._after = before, after
        self._was, self._now = before.holders, dict(after.holders)
        dropped = [path for path in self._was if path not in self._now and paths.is_absolute(path)]
        self._now |= {holder.path: holder for holder in after.named(dropped)}
        self._sources = [
            holder for path, holder in self._was.items() if self._now.get(path) != holder and path not in after.unknown
        ]
        for other in elsewhere if self._sources else ():
            for path, holder in other.holders.items():
                self._now.setdefault(path, holder._replace(way="elsewhere"))
        self._arrived = [holder for path, holder in self._now.items() if self._was.get(path) != holder]
        self._passages = {holder.path: sentences.passages(_guarded_text(holder)) for holder in self._sources}

    def fates(self) -> Iterator[Fate]:
        for source in self._sources:
            heir = self._heir(source)
            for passage in self._passages[source.path]:
                yield from self._of_passage(source, passage, heir)

    @cached_property
    def _old(self) -> Mapping[str, Sentence]:
        found = (one for passages in self._passages.values() for passage in passages for one in passage.sentences)
        return {sentence.key: sentence for sentence in found}

    @cached_property
    def _found(self) -> Mapping[str, _Whereabouts]:
        """Where each old sentence is now, by its key. The long documents behind pointers are searched last."""
        near = [one for one in self._now.values() if one.way in WAYS[:2] or self._was.get(one.path) != one]
        held = _index(near)
        found = {key: _Whereabouts(held[key]) for key in self._old if key in held}
        gone = [sentence for key, sentence in self._old.items() if key not in found]
        for key, edit in rewordings(gone, list(self._new_sentences()) if gone else []).items():
            found[key] = _Whereabouts(held[edit.key], not edit.only_paths, edit.cuts)
        cuts = {sentences.key_of(cut) for one in found.values() for cut in one.cuts}
        wanted = {*self._old, *cuts} - found.keys()
        far = self._now.keys() - {holder.path for holder in near}
        for holders in (near, [self._now[path] for path in sorted(far)]):
            found |= {key: _Whereabouts(inside) for key, inside in _containing(wanted - found.keys(), holders).items()}
        return found

    @cached_property
    def _stranded(self) -> Mapping[str, Sequence[HeldText]]:
        """The sentences of the files that may hold lost text, and do not reach the model."""
        after = self._after
        idle = {path: HeldText(path, "never", file.text) for path, file in after.survey.lazy_files.items()}
        created = set(after.survey.files).difference(self._before.survey.files)
        documents = sorted(path for path in created if paths.extension(path) in paths.DOCUMENTS)
        for path in (*filter(paths.is_absolute, self._passages), *documents):
            if path not in idle and path not in self._now and (holder := after.read(path, "unnamed")):
                idle[path] = holder
        return _index(holder for path, holder in idle.items() if path not in self._now)

    def _new_sentences(self) -> Iterator[Sentence]:
        """Yield what the change wrote. A document that it only points to holds no edit of anything."""
        seen, fs = set(self._old), self._before.world.fs
        for holder in self._arrived:
            is_newly_reached = holder.path not in self._was and paths.is_absolute(holder.path)
            earlier = sentences.keys(fs.text(holder.path) or "") if is_newly_reached else ()
            for passage in sentences.passages(holder.text):
                for sentence in passage.sentences:
                    if sentence.key not in seen and sentence.key not in earlier:
                        seen.add(sentence.key)
                        yield sentence

    def _heir(self, source: HeldText) -> str:
        """Return the file that has most of what only `source` said. A shared footer is taken to go along."""
        keys = (sentence.key for passage in self._passages[source.path] for sentence in passage.sentences)
        found = (self._found[key].holders for key in keys if key in self._found)
        heirs = Counter(holders[0].path for holders in found if len(holders) == 1)
        return max(heirs, key=heirs.__getitem__, default=source.path)

    def _of_passage(self, source: HeldText, passage: Passage, heir: str) -> Iterator[Fate]:
        pieces = [piece for sentence in passage.sentences for piece in self._of_sentence(source, sentence, heir)]
        if any(fate and fate.is_lost for fate in pieces) and (
            holder := entries.described(passage, source.path, self._after, self._now)
        ):
            pieces = [Fate(source.path, source.way, None, "", "copy", ((holder.path, holder.way),), True)]
        runs = [list(run) for _, run in groupby(pieces, lambda fate: fate and (fate.outcome, fate.targets))]
        for run in runs:
            if alike := [fate for fate in run if fate]:
                text = passage.text if len(runs) == 1 else " ".join(fate.text for fate in alike)
                reworded = any(fate.reworded for fate in alike)
                yield alike[0]._replace(line=self._line(source, passage.row), text=text, reworded=reworded)

    def _of_sentence(self, source: HeldText, sentence: Sentence, heir: str) -> Iterator[Fate | None]:
        """Yield None for a sentence that is where and as it was."""

        def fate(outcome: TextOutcome, holders: Iterable[HeldText], text: str, reworded: bool = False) -> Fate:
            targets = tuple((holder.path, holder.way) for holder in holders)
            return Fate(source.path, source.way, None, text, outcome, targets, reworded)

        if (found := self._found.get(sentence.key)) is None:
            holders = self._stranded.get(sentence.key, ())
            own = [holder for holder in holders if holder.path == source.path]
            yield fate("unreachable" if holders else "deleted", own or holders, sentence.text)
            return
        holders = found.holders
        for path in (source.path, heir) if len(holders) > 1 else ():
            if (one := self._now.get(path)) and (found.reworded or sentence.key in sentences.keys(one.text)):
                holders = [one] if one in found.holders else holders
                break
        outcome = self._outcome(source, sentence, holders)
        stays = outcome == "edited" and not found.reworded
        yield None if stays else fate(outcome, holders, sentence.text, found.reworded)
        yield from (fate("deleted", (), cut) for cut in found.cuts if sentences.key_of(cut) not in self._found)

    def _outcome(self, source: HeldText, sentence: Sentence, holders: Sequence[HeldText]) -> TextOutcome:
        surest = min(holders, key=lambda holder: WAYS.index(holder.way))
        if any((holder.path, holder.way) == (source.path, source.way) for holder in holders):
            return "edited"
        if source.way in WAYS[:2] and WAYS.index(surest.way) > WAYS.index(source.way):
            return "on_demand" if surest.way in ("call", "pointer") else "scoped"
        earlier = self._was.get(surest.path)
        if earlier is None or surest.path == source.path:
            return "moved"
        return "copy" if earlier == surest or sentence.key in sentences.keys(earlier.text) else "moved"

    def _line(self, source: HeldText, row: int) -> int | None:
        """Return None if the loaded text differs from the file's, as in a memory index that is cut."""
        if not paths.is_absolute(source.path):
            return None
        if source.way not in WAYS[:2]:
            return row + 1
        file = sources.read(self._before.world, source.path)
        if isinstance(file, sources.InstructionFile) and file.document.text == source.text:
            return file.document.source_lines[row]
        return None


def _guarded_text(holder: HeldText) -> str:
    """A document's frontmatter and comments would not load, so it is no loss when it becomes an instruction file."""
    if holder.way != "pointer":
        return holder.text
    body = frontmatter.split(holder.text)[1]
    blank = "\n" * (holder.text.count("\n") - body.count("\n"))
    return blank + _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body)


def _index(holders: Iterable[HeldText]) -> dict[str, list[HeldText]]:
    held: dict[str, list[HeldText]] = {}
    for holder in holders:
        for key in sentences.keys(holder.text):
            held.setdefault(key, []).append(holder)
    return held


def _containing(wanted: set[str], holders: Iterable[HeldText]) -> dict[str, list[HeldText]]:
    """Return the files that have each of `wanted`, as a sentence or within one."""
    found: dict[str, list[HeldText]] = {}
    by_start: dict[tuple[str, ...], list[str]] = {}
    for key in wanted:
        by_start.setdefault(tuple(key.split()[:_PHRASE]), []).append(key)
    # Cutting a text into sentences is slow, so where few are wanted, a text must first have the words of one.
    clues = [sorted(key.split(), key=len, reverse=True)[:8] for key in wanted] if len(wanted) <= 100 else [[]]
    for holder in holders if wanted else ():
        lowered = holder.text.lower()
        if not any(all(word in lowered for word in words) for words in clues):
            continue
        own = wanted.intersection(sentences.keys(holder.text))
        for passage in sentences.passages(holder.text):
            whole = f" {' '.join(sentence.key for sentence in passage.sentences)} "
            words = whole.split()
            for start in by_start.keys() & zip(*(words[skip:] for skip in range(_PHRASE)), strict=False):
                own.update(key for key in by_start[start] if f" {key} " in whole)
        for key in own:
            found.setdefault(key, []).append(holder)
    return found
