"""The sentences of a text: the smallest pieces whose fate is followed."""

import re
from typing import NamedTuple

from ctxsim.analysis import paragraphs
from ctxsim.caches import text_cache

_BREAK = re.compile(r"(?:(?<=[.!?;])|(?<=[.!?][*_\"')”])|(?<=[.!?]\*\*)) |(?<=[。！？；]) ?")
# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_FENCE = re.compile(r"(?:`{3,}|~{3,})[\w+-]*")
_TABLE_RULE = re.compile(r"[|: ]*-[-|: ]*\|[-|: ]*|\|[|: ]*-[-: ]*")
_ONLY_IMPORTS = re.compile(r"(?i)(?:(?:see|read|also):? )*@\S+(?: (?:and|then|@\S+))*")
"""This says nothing of its own. The text of the files is followed by itself."""
_ROW = re.compile(r"[-*+|]|[0-9]+[.)]")
_LINK_TARGET = re.compile(r"\]\([^)]*\)")
_FOLDERS = re.compile(r"(?<![\w.~/-])[\w.~/-]*/(?=[\w.-])")


class Sentence(NamedTuple):
    text: str
    key: str
    """Its words in lower case, so that emphasis, quotes and punctuation do not count."""


class Passage(NamedTuple):
    """A paragraph, list item, table row or code block. Each line of a code block counts as a sentence."""

    row: int
    text: str
    sentences: tuple[Sentence, ...]
    is_entry: bool
    """Whether it is a list item or a table row."""


@text_cache(4_096)
def passages(text: str) -> tuple[Passage, ...]:
    """Return all that has words. A table's titles are left out, as headings are."""
    lines, found = text.removeprefix("\ufeff").split("\n"), list[Passage]()
    for row, whole in paragraphs.split(text.removeprefix("\ufeff")):
        if whole.startswith("|") and row + 1 < len(lines) and _TABLE_RULE.fullmatch(lines[row + 1].strip()):
            continue
        pieces = _code_lines(lines, row, whole) if _FENCE.match(whole) else [whole]
        split = (part for piece in pieces for part in _BREAK.split(piece) if not _ONLY_IMPORTS.fullmatch(part))
        keyed = ((part, key_of(part)) for part in split)
        if sentences := tuple(Sentence(part, key) for part, key in keyed if key):
            found.append(Passage(row, whole, sentences, bool(_ROW.match(lines[row].lstrip()))))
    return tuple(found)


@text_cache(4_096)
def keys(text: str) -> frozenset[str]:
    return frozenset(sentence.key for passage in passages(text) for sentence in passage.sentences)


def key_of(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))


def without_folders(text: str) -> str:
    """Return the key that a sentence keeps when it moves, and its relative links and imports are corrected."""
    return key_of(_FOLDERS.sub("", _LINK_TARGET.sub("]", text)))


def word_spans(text: str) -> list[tuple[int, int]]:
    return [word.span() for word in _WORD.finditer(text)]


def _code_lines(lines: list[str], row: int, whole: str) -> list[str]:
    """`whole` is the block that starts at `row`, on one line."""
    opening = lines[row][min(at for at in map(lines[row].find, ("```", "~~~")) if at >= 0) :]
    left, found = len(whole.split()) - len(opening.split()), list[str]()
    while left > 0 and (row := row + 1) < len(lines):
        words = lines[row].split()
        left -= len(words)
        found.append(" ".join(words))
    return found
