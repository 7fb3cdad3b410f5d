"""Text that says again what the model is given anyway: a table of the listed skills, or a footer in many files."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ctxsim.analysis import paragraphs
from ctxsim.engine.items import LISTING_KINDS, Item

LEAST_ENTRIES = 4
LEAST_SHARE = 0.7
"""Of a table's entries, those that must be known for it to count as a copy."""
LEAST_FOOTERS = 3
_SHORTEST_FOOTER = 40
"""In bytes. A shorter last line, such as "Done.", repeats by chance."""
_MOST_FOOTER_BLOCKS = 4
_BULLET = r"[-*+] +"
_TABLE_RULE = r"(?=.*-)(?=.*\|)[-|: ]++"
_FENCE = r" {0,3}(`{3,}(?!.*`)|~{3,})"
_DIVIDER = r" {0,3}(?:-{3,}|\*{3,}|_{3,})"
_NAME = r"[*_`\[@/ ]*([\w.:-]*\w)(?:[*_`\]]|\s*$|\s*[:(<\[—–-])"
_LABEL = r"(#{3,6}) .*|(\*\*)[^*]+\*\*:?"
_CATALOGUE = (
    r"(?i)[\W\d]*(?:(?:available|all|custom|project|slash|workflow|key|our|claude|code|list|of|the|and)\W+)*"
    r"(?:(?:skills?|commands?|(?:sub-?)?agents?|and)\W*)+(?:(?:quick|reference|index|list|overview|available)\W*)*"
    r"(?:\d+\W*|(?<=\()[^()]*\))?"
)
_ORDER = r"(?i)\b(?:must|never|always|do not|don't|mandatory)\b"


class TableEntry(NamedTuple):
    """A table's row, or a list's item with the lines that are indented below it."""

    rows: range
    """Its lines in the text, from 0."""
    text: str
    """Without the list marker."""
    header: range
    """The lines that it needs above it: its table's titles, and the label of its group."""

    @property
    def cells(self) -> list[str]:
        is_row = self.text.startswith("|")
        return [cell.strip() for cell in re.split(r"(?<!\\)\|", self.text.strip("| "))] if is_row else [self.text]


class CopiedTable(NamedTuple):
    """A table or a list, most of whose entries describe something that Claude Code gives the model itself.

    It may come in groups, each below a bold label or a small heading.
    """

    rows: range
    """All its lines, from 0."""
    title: str
    """The nearest heading above it."""
    copies: list[TableEntry]
    others: list[TableEntry]


class _LabelledTable(NamedTuple):
    label: str
    """The marks that start its label. Empty if it has none."""
    top: int
    end: int
    entries: list[TableEntry]


class SharedFooter(NamedTuple):
    text: str
    """Without the divider above it."""
    places: Mapping[str, range]
    """Its lines in each file, from 0, with the divider and the empty lines above it."""


def listing_copies(text: str, start: Sequence[Item]) -> Iterator[tuple[str, CopiedTable]]:
    """Yield each table or list of `text` that copies a listing of `start`, with that listing's kind.

    An entry is no copy if its skill is listed without a description, or if it gives an order. A table of a few skills
    may say something of its own about them, so it counts only under a title such as "Available skills".
    """
    described = [item for item in start if item.kind in LISTING_KINDS and ": " in (item.text or "")]
    for kind in LISTING_KINDS:
        names = {item.name for item in described if item.kind == kind and not item.cut}
        listed = {item.name for item in start if item.kind == kind}
        if len(names) < LEAST_ENTRIES:
            continue
        for table in tables_of(text, lambda entry: _first_name(entry) in listed):  # noqa: B023 - used up in this round
            times = Counter(map(_first_name, table.copies))
            once = {name for name in names if times[name] == 1}  # Several entries explain a skill's arguments.
            copies = [entry for entry in table.copies if _first_name(entry) in once and not gives_order(entry)]
            others = sorted({*table.copies, *table.others}.difference(copies), key=lambda entry: entry.rows.start)
            is_catalogue = 2 * len(table.copies) >= len(listed) or re.fullmatch(_CATALOGUE, table.title)
            if is_catalogue and len(copies) >= LEAST_ENTRIES:
                yield kind, table._replace(copies=copies, others=others)


def tables_of(text: str, is_known: Callable[[TableEntry], bool]) -> Iterator[CopiedTable]:
    """Yield the tables and lists in which most entries are known."""
    lines = text.removeprefix("\ufeff").split("\n")
    runs: list[list[_LabelledTable]] = []
    for group in _groups(lines):
        if 2 * sum(map(is_known, group.entries)) >= len(group.entries) > 0:
            last = runs[-1][-1] if runs else None
            if last and group.label and last.label == group.label and not "".join(lines[last.end : group.top]).strip():
                runs[-1].append(group)
            else:
                runs.append([group])
    for run in runs:
        # The label of a single group is its author's lead-in, and stays.
        entries = [
            entry._replace(header=range(group.top, entry.header.stop)) if len(run) > 1 else entry
            for group in run
            for entry in group.entries
        ]
        known = [is_known(entry) for entry in entries]
        if sum(known) >= max(LEAST_ENTRIES, LEAST_SHARE * len(entries)):
            copies = [entry for entry, is_copy in zip(entries, known, strict=True) if is_copy]
            others = [entry for entry, is_copy in zip(entries, known, strict=True) if not is_copy]
            rows = range(entries[0].header.start, run[-1].end)
            title = next((lines[row] for row in reversed(range(rows.start)) if lines[row].startswith("#")), "")
            yield CopiedTable(rows, title.strip("# \r")[:200], copies, others)


def gives_order(entry: TableEntry) -> bool:
    return re.search(_ORDER, entry.text) is not None


def shared_footers(texts: Mapping[str, str]) -> list[SharedFooter]:
    """Return the closing paragraphs that three or more of `texts`, which are by path, have in common."""
    endings = {path: _endings(text) for path, text in texts.items()}
    by_last: dict[str, list[str]] = {}
    for path, found in endings.items():
        if found:
            by_last.setdefault(found[0][0], []).append(path)
    footers = []
    for holders in (holders for holders in by_last.values() if len(holders) >= LEAST_FOOTERS):
        depths = zip(*(endings[path] for path in holders), strict=False)
        shared = [same for same in depths if len({text for text, _ in same}) == 1]
        # A list or a paragraph that only ends a section of the file's own belongs to that section.
        whole = next((same for same in reversed(shared) if _stands_alone(same[0][0])), None)
        if whole and len(whole[0][0].encode(errors="replace")) >= _SHORTEST_FOOTER:
            footers.append(SharedFooter(whole[0][0], dict(zip(holders, (rows for _, rows in whole), strict=True))))
    return footers


def _first_name(entry: TableEntry) -> str | None:
    first = entry.cells[0][:200]
    # After a slash, anything may follow the name, as in `/deploy staging`.
    found = re.match(r"[*_`\[ ]*/([\w.:-]*\w)(?![\w/])", first) or re.match(_NAME, first)
    return found[1] if found else None


def _groups(lines: list[str]) -> Iterator[_LabelledTable]:
    for rows, entries in _tables(lines):
        above = next((row for row in reversed(range(rows.start)) if lines[row].strip()), None)
        label = None if above is None else re.fullmatch(_LABEL, lines[above].rstrip())
        if label and above is not None:
            yield _LabelledTable(label[1] or label[2], above, rows.stop, entries)
        else:
            yield _LabelledTable("", rows.start, rows.stop, entries)


def _tables(lines: list[str]) -> Iterator[tuple[range, list[TableEntry]]]:
    """Yield the lines and the entries of each table and bulleted list that is outside code and not indented."""
    row, fence = 0, ""
    while row < len(lines):
        line, start = lines[row].rstrip(), row
        row += 1
        if mark := re.match(_FENCE, line):
            fence = mark[1] if not fence else "" if mark[1].startswith(fence) else fence
        elif fence:
            continue
        elif line.startswith("|") and row < len(lines) and re.fullmatch(_TABLE_RULE, lines[row].rstrip()):
            body = row = row + 1
            while row < len(lines) and lines[row].startswith("|"):
                row += 1
            cells = ((range(at, at + 1), lines[at].rstrip()) for at in range(body, row))
            yield range(start, row), [TableEntry(span, text, range(start, body)) for span, text in cells]
        elif re.match(_BULLET, line):
            while row < len(lines) and lines[row].strip() and re.match(rf"{_BULLET}|[ \t]", lines[row]):
                row += 1
            starts = [at for at in range(start, row) if re.match(_BULLET, lines[at])]
            spans = map(range, starts, [*starts[1:], row])
            words = ((span, " ".join(lines[span.start : span.stop]).split()[1:]) for span in spans)
            yield range(start, row), [TableEntry(span, " ".join(text), range(start, start)) for span, text in words]


def _endings(text: str) -> list[tuple[str, range]]:
    """Return the text's last block, its last two, and so on, each with its lines. The first block is never one."""
    lines, found = [line.rstrip() for line in text.split("\n")], list[tuple[str, range]]()
    row = len(lines)
    while row and not lines[row - 1]:
        row -= 1
    end = row
    while len(found) < _MOST_FOOTER_BLOCKS:
        while row and lines[row - 1] and not _is_divider(lines, row - 1):
            row -= 1
        ending, divided = "\n".join(lines[row:end]), False
        while row and (not lines[row - 1] or _is_divider(lines, row - 1)):
            row, divided = row - 1, divided or bool(lines[row - 1])
        if not (row and ending) or re.search(r"```|~~~|<!--|-->", ending):
            break
        found.append((ending, range(row, end)))
        if divided or ending.startswith("#"):
            break
    return found


def _is_divider(lines: list[str], row: int) -> bool:
    """Directly below text, dashes underline a heading or close the frontmatter."""
    return re.fullmatch(_DIVIDER, lines[row]) is not None and row > 0 and not lines[row - 1]


def _stands_alone(ending: str) -> bool:
    return any(paragraphs.split(ending)) and not re.match(r"[ \t|]|[-*+] |[0-9]+[.)] ", ending)
