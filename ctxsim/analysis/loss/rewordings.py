"""Telling a sentence that was edited from one that was deleted, by the words that it shares with a new one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ctxsim.analysis.loss import sentences
from ctxsim.analysis.loss.sentences import Sentence

SIMILAR = 0.5
"""The share of their words that an edited sentence and its earlier text have in common."""
CONTAINED = 0.8
"""The share of a sentence's words that a longer one must have, to have taken it in."""
CLAUSE = 3
"""Cutting this many words in a row, with nothing in their place, is a deletion and no edit."""
_COMMON = 50
"""A word in more new sentences than this is no help in finding one."""
_LONGEST = 2_000
_STEM = 4
_FILLERS = frozenset(
    ("a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "in", "is", "it", "its", "of", "on", "or", "s")
) | {"so", "that", "the", "this", "to", "was", "which", "with", "you", "your"}


class Rewording(NamedTuple):
    key: str
    """That of the new sentence."""
    only_paths: bool
    """Whether nothing but the folders of its links and imports has changed."""
    cuts: tuple[str, ...] = ()
    """The clauses that the new sentence lacks."""


def stems(key: str) -> set[str]:
    """Return the starts of the words that carry meaning, so that `push` matches `pushing`."""
    return {word[:_STEM] if word.isalpha() else word for word in key.split() if word not in _FILLERS}


def rewordings(gone: Sequence[Sentence], new: Sequence[Sentence]) -> dict[str, Rewording]:
    """Return what became of each of `gone` that was edited, by its key.

    A new sentence stands for one old one, so that editing a sentence cannot hide the deletion of its neighbour. It
    stands for a second only if that one's own words are in it too.
    """
    if not new:
        return {}
    bare = [sentences.without_folders(sentence.text) for sentence in new]
    words = [stems(sentence.key) for sentence in new]
    numbers, unclaimed = dict[Sentence, int](), dict[int, set[str]]()
    for _, old, own, number in sorted(_candidates(gone, bare, words), key=lambda pair: -pair[0]):
        shared = own & words[number]
        is_free = number not in unclaimed or (len(shared) >= CONTAINED * len(own) and bool(shared & unclaimed[number]))
        if old not in numbers and is_free:
            numbers[old], unclaimed[number] = number, unclaimed.get(number, words[number]) - own
    found, claims = dict[str, Rewording](), Counter(numbers.values())
    for old, number in numbers.items():
        only_paths = sentences.without_folders(old.text) == bare[number]
        cuts = () if only_paths else tuple(_cuts(old, new, number, is_joined=claims[number] > 1))
        found[old.key] = Rewording(new[number].key, only_paths, cuts)
    return found


def _candidates(
    gone: Sequence[Sentence], bare: Sequence[str], words: Sequence[set[str]]
) -> Iterator[tuple[float, Sentence, set[str], int]]:
    """Yield each old sentence with the numbers of the new ones that are like it, and how much."""
    by_word, by_bare = dict[str, list[int]](), dict[str, list[int]]()
    for number, stemmed in enumerate(words):
        by_bare.setdefault(bare[number], []).append(number)
        for word in stemmed:
            by_word.setdefault(word, []).append(number)
    for old in gone:
        own = stems(old.key)
        relinked = by_bare.get(sentences.without_folders(old.text), [])[:_COMMON]
        rare = sorted(own & by_word.keys(), key=lambda word: (len(by_word[word]), word))
        near = Counter(number for word in rare for number in by_word[word][:_COMMON]).most_common(5)
        for number in dict.fromkeys([*relinked, *(number for number, _ in near)]):
            shared = len(own & words[number])
            share = 2 * shared / (len(own) + len(words[number]) or 1) + (number in relinked)
            if share >= SIMILAR or shared >= CONTAINED * len(own):
                yield share, old, own, number


def _cuts(old: Sentence, new: Sequence[Sentence], number: int, *, is_joined: bool) -> Iterator[str]:
    """Yield the clauses that were cut. One that became the sentence before or after, or changed place, was not.

    Where two sentences are joined, what stands in a clause's place is the other sentence, and no edit of it.
    """
    spans = sentences.word_spans(old.text)
    was, now = [old.text[start:end].lower() for start, end in spans], new[number].key.split()
    if len(was) > _LONGEST:
        return
    nearby = stems(" ".join(sentence.key for sentence in new[max(number - 2, 0) : number + 3]))
    for change, start, end, *_ in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        cut = stems(" ".join(was[start:end]))
        is_cut = change == "delete" or (is_joined and change == "replace")
        if is_cut and len(cut) >= CLAUSE and len(cut & nearby) < CONTAINED * len(cut):
            yield old.text[spans[start][0] : spans[end - 1][1]]
