"""Instruction text in the pieces that people move: paragraphs, list items, table rows and code blocks."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

SIMILAR = 0.6
"""The share of words that a reworded paragraph has in common with its earlier text."""
_COMMON = 50
"""A word in more new paragraphs than this is no help in finding one."""

_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_ITEM = re.compile(r"(?:[-*+]|[0-9]{1,9}[.)])\s+|(?=\|)")
_STRUCTURE = re.compile(r"#{1,6}(?:\s.*)?|[-=*_|:\s]*|(?:[-*+]\s+)?@\S+")
# These are slow to compile and only a diff needs them, so `re` compiles them at their first use.
_SENTENCE_BREAK = r"(?<=[.!?]) |(?<=[。！？]) ?"
_WORD = r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+"


class Paragraph(NamedTuple):
    row: int
    """Its first line in the text, from 0."""
    text: str
    """Without a list marker, and with all white space as single spaces, so that wrapping does not count."""


def split(text: str) -> Iterator[Paragraph]:
    """Yield the paragraphs. Headings, dividers and lone imports are skipped, since they change when text is moved."""
    start, words, fence = 0, list[str](), ""
    for row, line in enumerate(map(str.strip, text.split("\n"))):
        if fence:
            closes = line.startswith(fence) and not line.strip(fence[0])
            words += line.split()
            if closes:
                yield Paragraph(start, " ".join(words))
                words, fence = [], ""
            continue
        item = _ITEM.match(line)
        body = line[item.end() :] if item else line
        opening, is_structure = _FENCE.match(body), _STRUCTURE.fullmatch(line)
        if words and (item or opening or is_structure):
            yield Paragraph(start, " ".join(words))
            words = []
        if not is_structure:
            start = start if words else row
            words += body.split()
            fence = opening[0] if opening else ""
    if words:
        yield Paragraph(start, " ".join(words))


def regroupings(gone: Sequence[str], kept: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each paragraph that was split or joined, with its pieces and the paragraph that now holds each piece."""
    holders = {sentence: text for text in kept for sentence in _sentences(text)}
    for text in gone:
        if all(sentence in holders for sentence in _sentences(text)):
            yield text, {" ".join(piece): holder for holder, piece in groupby(_sentences(text), holders.__getitem__)}


def rewordings(gone: Sequence[str], new: Sequence[str]) -> Mapping[str, str]:
    """Return the most similar new paragraph for each one that is gone, if any is similar enough."""
    words = [_words(text) for text in new]
    numbers_by_word: dict[str, list[int]] = {}
    for number, word_set in enumerate(words):
        for word in word_set:
            numbers_by_word.setdefault(word, []).append(number)
    found = {}
    for text in gone:
        own = _words(text)
        rare = sorted(own & numbers_by_word.keys(), key=lambda word: (len(numbers_by_word[word]), word))
        near = Counter(number for word in rare for number in numbers_by_word[word][:_COMMON]).most_common(5)
        share, number = max(((len(own & words[n]) / len(own | words[n]), n) for n, _ in near), default=(0, 0))
        if share >= SIMILAR:
            found[text] = new[number]
    return found


def _sentences(text: str) -> list[str]:
    return list(filter(None, re.split(_SENTENCE_BREAK, text)))


def _words(text: str) -> set[str]:
    """Chinese and Japanese have no spaces, so each character counts as a word."""
    return set(re.findall(_WORD, text.lower()))
