"""Text that the start holds more than once: a rule that is a copy of another file, and a footer of many files."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxsim.analysis import restatements
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.analysis.trim import unloading
from ctxsim.analysis.trim.plans import Idea, Plan
from ctxsim.analysis.trim.start import Start, is_rule, slug
from ctxsim.analysis.trim.unloading import Unloaded


class DuplicateRule(NamedTuple):
    rule: CheckedFile
    original: CheckedFile
    unloaded: Unloaded | None
    """None if the copy is deleted."""


class DroppedFooter(NamedTuple):
    files: int
    keeper: str


def duplicates(start: Start) -> Iterator[Idea]:
    by_text: dict[str, list[CheckedFile]] = {}
    for file in start.staying():
        if not file.source.document.imports:  # The same import may name another file in another folder.
            by_text.setdefault(" ".join(file.text.split()), []).append(file)
    pairs = []
    for same in by_text.values():
        # Of two rules, the one that is filed in a folder is the more likely original.
        original, *copies = sorted(same, key=lambda file: (_is_only_a_rule(file), -file.path.count("/")))
        pairs += [(copy, original) for copy in copies if _is_only_a_rule(copy) and copy.real != original.real]
    named = unloading.named_elsewhere(start, {copy.path: () for copy, _ in pairs})
    for copy, original in pairs:
        plan, unloaded = Plan(moved=((copy.path, None),), leaving=frozenset([copy.path])), None
        if copy.path in named or start.before.other_tools.name_of(copy.real):
            if (unloaded := unloading.excluded(start, copy)) is None:
                continue
            plan = unloaded.plan(copy.path, start.before.root)
        evidence = DuplicateRule(copy, original, unloaded)
        yield Idea(start.id_of(copy.path), "duplicate", copy.path, 1, evidence, plan, copy.tokens)


def footers(start: Start) -> Iterator[Idea]:
    """Only the files that stay lose their footer: one that goes on demand is read alone, and needs it."""
    files = {file.real: file for file in start.staying() if not start.before.other_tools.name_of(file.real)}
    texts = {path: start.saved(file).loaded_part(file) for path, file in files.items()}
    for footer in restatements.shared_footers(texts):
        keeper, *others = footer.places
        saved = [(start.saved(files[path]), footer.places[path]) for path in others]
        # A comment between the text and its footer would go too.
        splices = tuple(text.replacing(rows, "") for text, rows in saved if not _has_comment(text.lines, rows))
        if splices:
            name = "-".join(slug(footer.text).split("-")[:2])[:20]
            line = saved[0][1].stop - footer.text.count("\n")
            evidence, tokens = DroppedFooter(len(splices) + 1, keeper), start.checked.count(footer.text) * len(splices)
            yield Idea(f"footer-{name}", "footer", others[0], line, evidence, Plan(splices), tokens)


def _is_only_a_rule(file: CheckedFile) -> bool:
    return is_rule(file) and not file.imported_by


def _has_comment(lines: list[str], rows: range) -> bool:
    return any("<!--" in line for line in lines[rows.start : rows.stop])
