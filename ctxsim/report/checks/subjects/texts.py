"""The words for text that reaches the model garbled, in part, or at too great a length."""

from ctxsim.analysis.checks.subjects.texts import (
    LongFile,
    NotUtf8,
    UnclosedComment,
    WrongFrontmatterEnd,
)
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, tokens, when
from ctxsim.report.wording import counted


def _not_utf_8(fact: NotUtf8, names: PathNames) -> Advice:
    if fact.bad_places is None:
        problem = "This file is UTF-16, but Claude Code reads UTF-8. Its text loads garbled, "
        problem += "and its imports and frontmatter do not work."
    else:
        problem = f"This file is not UTF-8, so the model sees `\ufffd` in {counted(fact.bad_places, 'place')}."
    return Advice(problem, "Save it as UTF-8.")


def _wrong_frontmatter_end(fact: WrongFrontmatterEnd, names: PathNames) -> Advice:
    if fact.lost_tokens is None:
        return Advice(
            "The first `---` closes the frontmatter, even inside a line, so the rest of it loads as text.",
            "Write this line without `---`.",
        )
    return Advice(
        f"Lines 1 to {fact.last_line} are read as frontmatter, so their text ({tokens(fact.lost_tokens)}) never loads.",
        "Remove the `---` of the first line.",
    )


def _unclosed_comment(fact: UnclosedComment, names: PathNames) -> Advice:
    problem = "This comment is never closed, so it loads as text, and no import below it is followed."
    if fact.next_comment:
        problem = f"This comment ends only with the one that opens on line {fact.next_comment}, "
        problem += f"so the text between them ({tokens(fact.lost_tokens)}) never loads."
    return Advice(problem, "Close it with `-->`.")


def _long_file(fact: LongFile, names: PathNames) -> Advice:
    remedy = "Move what only some tasks need into rules with `paths`, or into skills."
    if fact.file.patterns:
        remedy = "Split it into rules with narrower `paths`, or move reference text to a file that is read on demand."
    size = counted(fact.size, fact.unit)
    return Advice(f"All {size} of this file ({tokens(fact.file.tokens)}) load {when(fact.file, names)}.", remedy)


SENTENCES: Sentences = {
    NotUtf8: _not_utf_8,
    WrongFrontmatterEnd: _wrong_frontmatter_end,
    UnclosedComment: _unclosed_comment,
    LongFile: _long_file,
}
