"""The words for text that one context holds twice."""

from ctxsim.analysis.checks.subjects.repeats import CopiedListing, FooterCopies, IdenticalStubs, RepeatedText
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, tokens, when


def _identical_stubs(fact: IdenticalStubs, names: PathNames) -> Advice:
    return Advice(
        f"{fact.copies:,} nested files hold the same few lines, and each loads on any read below it "
        f"({tokens(fact.tokens)}).",
        "Delete them if a tool made them, or say it once in a folder above them.",
    )


def _repeated(fact: RepeatedText, names: PathNames) -> Advice:
    what = "This paragraph is" if fact.paragraphs == 1 else f"This paragraph and {fact.paragraphs - 1:,} more are"
    where = f"in {names(fact.other_path)}:{fact.other_line}" if fact.other_path else f"on line {fact.other_line}"
    return Advice(f"{what} also {where}, so one context pays twice for {tokens(fact.tokens)}.", "Keep one copy.")


def _footer(fact: FooterCopies, names: PathNames) -> Advice:
    return Advice(
        f"{fact.files:,} files end with this same text, so one context pays for it several times.",
        f"Keep one copy, which saves {tokens(fact.tokens)}.",
    )


def _copied_listing(fact: CopiedListing, names: PathNames) -> Advice:
    noun = "skill" if fact.kind == "skill_listing" else "agent"
    return Advice(
        f"This describes {fact.entries:,} {noun}s, which Claude Code already lists with their descriptions.",
        f"Remove these entries to save {tokens(fact.tokens)} {when(fact.file, names)}. "
        f"What only they say belongs in each {noun}'s `description`.",
    )


SENTENCES: Sentences = {
    IdenticalStubs: _identical_stubs,
    RepeatedText: _repeated,
    FooterCopies: _footer,
    CopiedListing: _copied_listing,
}
