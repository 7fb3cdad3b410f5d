"""Indexes of what Claude Code finds by itself: of the rules, of the nested files, of the skills and of the agents.

An index is in its author's words, so it is never deleted. It goes behind a pointer.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis import restatements
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.analysis.checks.subjects import rules
from ctxsim.analysis.moving import references, sections
from ctxsim.analysis.restatements import CopiedTable, TableEntry
from ctxsim.analysis.trim import mentions, unloading
from ctxsim.analysis.trim.plans import Idea, Plan
from ctxsim.analysis.trim.start import Start, is_rule
from ctxsim.analysis.trim.unloading import Unloaded
from ctxsim.engine.items import LISTING_KINDS


class _Subject(NamedTuple):
    kind: str
    name: str
    """Of the proposal, and of the new file."""
    title: str
    pointer: str


_SUBJECTS = {
    "skill_listing": _Subject(
        "listing-table", "skill-table", "Skills", "The {other}skills are in the skill listing, and in `{path}`."
    ),
    "agent_listing": _Subject(
        "listing-table", "agent-table", "Agents", "The {other}agents are in the agent listing, and in `{path}`."
    ),
    "instructions": _Subject(
        "file-index",
        "file-index",
        "Instruction files",
        "The {other}instruction files load with the files that they cover. `{path}` lists them.",
    ),
}


class RuleIndex(NamedTuple):
    rule: CheckedFile
    unloaded: Unloaded
    pointer_in: str


class MovedTable(NamedTuple):
    subject: str
    """The kind of item that its entries describe."""
    copies: int
    others: int
    moved_to: str


def of_rules(start: Start) -> Iterator[Idea]:
    found = {mistake.path for mistake in start.rule_mistakes if isinstance(mistake.evidence, rules.IndexAsRule)}
    for rule in [file for file in start.staying() if file.real in found and is_rule(file)]:
        holders = [file for file in start.staying() if file.real not in found]
        namings = (each for file in holders for each in mentions.namings(start, file))
        naming = (each.holder for each in namings if each.target == rule.path and each.leads_there)
        unloaded = unloading.excluded(start, rule)
        if unloaded is None or not holders or rule.source.document.imports:
            continue
        plan, holder = unloaded.plan(rule.path, start.before.root), next(naming, None)
        if holder is None:
            holder = min(holders, key=lambda file: bool(start.before.other_tools.name_of(file.real)))
            pointer = f"`{start.pointer(rule.path, holder)}` describes the rules in its folder."
            plan = plan._replace(splices=(start.saved(holder).appending(pointer),))
        evidence = RuleIndex(rule, unloaded, holder.real)
        yield Idea(f"rules-{start.id_of(rule.path)}", "rule-index", rule.path, 1, evidence, plan, rule.tokens)


def tables(start: Start) -> Iterator[Idea]:
    taken, context = Counter[str](), start.before.conversation.latest.context
    listed = [item for item in context if item.kind in LISTING_KINDS]
    for file in list(start.staying()):
        text = start.saved(file).loaded_part(file)
        copies = restatements.listing_copies(text, listed)
        indexes = restatements.tables_of(text, lambda entry: _names_a_lazy_file(start, file, entry))  # noqa: B023
        found: dict[str, list[CopiedTable]] = {}
        for subject, table in (*copies, *(("instructions", table) for table in indexes)):
            lines = range(table.rows.start + 1, table.rows.stop + 1)
            if not any(token.line in lines for token in file.source.document.imports):
                found.setdefault(subject, []).append(table)
        for subject, table in ((subject, table) for subject, in_file in found.items() for table in in_file):
            if idea := _table_idea(start, file, subject, table, taken):
                yield idea


def _table_idea(start: Start, file: CheckedFile, subject: str, table: CopiedTable, taken: Counter[str]) -> Idea | None:
    about, saved = _SUBJECTS[subject], start.saved(file)
    place = None
    while place is None and taken[about.name] < 100:
        taken[about.name] += 1
        name = about.name if taken[about.name] == 1 else f"{about.name}-{taken[about.name]}"
        place = start.free_place(file.folder, f"{name}.md")
    if place is None:
        return None

    rows = [line.rstrip("\r\n").removeprefix("\ufeff") for line in saved.lines]
    pointer = about.pointer.format(other="other " if table.others else "", path=start.pointer(place, file))
    above, below = ("".join(saved.lines[row : row + 1]).strip() for row in (table.rows.start - 1, table.rows.stop))
    left = f"{_written(rows, table.others)}\n" if table.others else "\n" if above and not above.startswith("#") else ""
    splice = saved.replacing(table.rows, f"{left}{pointer}\n" + ("\n" if below else ""))
    moved = f"# {about.title}\n\n{_relinked(start, rows, table.copies, file.real, place)}"
    plan = Plan((splice,), ((place, moved.replace("\n", saved.ending)),))
    evidence = MovedTable(subject, len(table.copies), len(table.others), place)
    return Idea(name, about.kind, file.real, table.rows.start + 1, evidence, plan, start.checked.count(moved))


def _written(rows: list[str], entries: list[TableEntry]) -> str:
    groups = groupby(entries, lambda entry: entry.header)
    numbers = ([*header, *(row for entry in group for row in entry.rows)] for header, group in groups)
    return "\n\n".join("\n".join(rows[row] for row in group) for group in numbers) + "\n"


def _relinked(start: Start, rows: list[str], entries: list[TableEntry], source: str, target: str) -> str:
    """Return the entries as `target` must write them, with the link definitions that they need."""
    if not any("[" in entry.text or "<" in entry.text for entry in entries):
        return _written(rows, entries)
    layout = sections.layout("\n".join(rows))
    links = references.of_links(start.before, rows, layout, range(0), source, target, holder=target)
    rows = references.respelled(rows, links)
    needed = references.definitions_for(rows, layout, (row + 1 for entry in entries for row in entry.rows), ())
    return _written(rows, entries) + "".join(f"\n{rows[number - 1]}" for number in needed) + ("\n" if needed else "")


def _names_a_lazy_file(start: Start, holder: CheckedFile, entry: TableEntry) -> bool:
    """The name must open the entry or one of its cells. Further on, it is a pointer from a sentence of its own."""
    if ".md" not in entry.text or restatements.gives_order(entry):
        return False
    opening = (
        re.match(r"[*_`]*(?:\[[^\]]*\]\(([^)#\s]+)|([^\s`|]+(?:\.md|/)(?![\w.<-])))", one) for one in entry.cells
    )
    names = [found[1] or found[2] for found in opening if found]
    if any(re.search(r"[<*{].*/CLAUDE\.md$", name) for name in names):  # such as `apps/<name>/CLAUDE.md`
        return True
    names = [f"{name}CLAUDE.md" if name.endswith("/") and "CLAUDE.md" in entry.text else name for name in names]
    bases = (paths.parent(holder.real), holder.folder, paths.join(holder.folder, ".claude/rules"))
    known = (start.checked.instructions.get(paths.join(base, name)) for name in names for base in bases)
    return any(file and (not file.at_start or file.path.endswith("/CLAUDE.md")) for file in known)
