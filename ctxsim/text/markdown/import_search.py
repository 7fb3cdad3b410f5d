"""Where Claude Code looks for `@` tokens, and which path each one names."""

import re
from collections import Counter
from collections.abc import Iterator

from ctxsim.text.javascript import NOT_SPACE, trim
from ctxsim.text.markdown import comments, limits
from ctxsim.text.markdown.block_rules import Block
from ctxsim.text.markdown.imports import Import, Origin, Refusal, may_hold_token
from ctxsim.text.markdown.outline import Outline
from ctxsim.text.markdown.source import RawText

_TOKEN = re.compile(rf"@(?<!{NOT_SPACE}@)((?:(?!\\){NOT_SPACE}|\\ )++)")
_PATH_START = re.compile(r"~/|[/A-Za-z0-9._-]")
_SENTENCE_MARKS = ".,;:!?"
_OPENER_OF = {")": "(", "]": "[", "}": "{"}


def find(outline: Outline, source: RawText, *, trims_punctuation: bool) -> tuple[Import, ...]:
    """Return every token of a document, in the order in which Claude Code finds them."""
    found: dict[tuple[int, str], Import] = {}
    for block in outline.blocks:
        if block.kind == "definition" or not may_hold_token(block.text):
            continue
        outline.budget.spend(limits.STEPS_PER_AT_SIGN * block.text.count("@"))
        at_signs = source.at_signs(block.rows)
        hidden = block.kind == "html" and not comments.is_comment_block(block.text)
        for origin, text, offsets in _scanned_texts(block, outline, at_signs):
            for offset, token in tokens(text, offsets):
                path, refusal = _read_path(token, trims_punctuation)
                entry = Import(token, path, source.line(offset), source.column(offset), origin, refusal)
                # A second find keeps the place of the first and corrects its origin.
                found[offset, token] = entry._replace(refusal="html_block") if hidden else entry
    return tuple(found.values())


def _scanned_texts(block: Block, outline: Outline, at_signs: list[int]) -> Iterator[tuple[Origin, str, list[int]]]:
    """Yield each string that is searched on its own, with the file offsets of its `@` signs."""
    text = block.text
    offset_of = dict(zip((sign.start() for sign in re.finditer("@", text)), at_signs, strict=False))
    if block.kind == "html":
        whole = (0, len(text))
        rest = comments.around(list(comments.find(text, whole)), whole)
        yield (
            "comment" if comments.is_comment_block(text) else "text",
            "".join(text[start:end] for start, end in rest),
            [offset_of[index] for span in rest for index in range(*span) if index in offset_of],
        )
        return
    if block.kind == "item_text":
        yield "list_item", text, at_signs
    for run in outline.runs(block):
        yield "text", run.text, [offset_of[index] for index in run.at_signs]


def tokens(text: str, offsets: list[int]) -> Iterator[tuple[int, str]]:
    """Yield the offset and the text of each token. `offsets` has one entry for each `@` of `text`."""
    offset_of = dict(zip((sign.start() for sign in re.finditer("@", text)), offsets, strict=True))
    return ((offset_of[token.start()], token[1]) for token in _TOKEN.finditer(text))


def _read_path(token: str, trims_punctuation: bool) -> tuple[str, Refusal | None]:
    typed = token.partition("#")[0].replace("\\ ", " ")
    path = _without_punctuation(typed) if trims_punctuation else typed
    if not _PATH_START.match(typed):
        return path, "first_character"
    if path != typed and not path.lower().endswith(".md"):
        return path, "punctuation"
    # An escaped space at the end is lost when the path is resolved (token-escaped-space-last).
    return trim(path), "nul" if "\0" in path else None


def _without_punctuation(path: str) -> str:
    """Drop what ends a sentence, and closing brackets that the path did not open (token-brackets)."""
    counts = Counter(path)
    for end in range(len(path), 0, -1):
        last = path[end - 1]
        if last not in _SENTENCE_MARKS and not (last in _OPENER_OF and counts[last] > counts[_OPENER_OF[last]]):
            return path[:end]
        counts[last] -= 1
    return ""
