"""Where one startup file names another, and what the words around the name say about it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.analysis.checks.import_sites import ImportSite
from ctxsim.analysis.trim.plans import Splice
from ctxsim.analysis.trim.start import Start

_PATH = r"(?a)(?<![\w./@~-])@?([\w./-]{1,300}\.md)(?![\w/-])"
_HEADING = r" {0,3}#{1,6} "
_SENTENCE_END = r"(?<=[.!?])[*_)]* (?=[^a-z@`\[])|[。！？]"
_NEAR = 2_000


class FileNaming(NamedTuple):
    """One place where `holder` imports `target`, or gives its path."""

    holder: CheckedFile
    target: str
    line: int
    column: int
    written: str
    site: ImportSite | None
    """None unless it is an import."""
    sentence: str
    """The words around it, as far as its line goes, without any path."""
    paragraph: str
    lead: str
    """The nearest heading above it, and the line that leads into its list."""
    section: range
    """The lines from that heading to the next, from 0."""

    @property
    def leads_there(self) -> bool:
        """Whether the model can follow it. A rule's bare name does not say where the rule is."""
        folders = (paths.parent(self.holder.real), self.holder.folder)
        return any(paths.join(folder, self.written.removeprefix("@")) == self.target for folder in folders)


def namings(start: Start, holder: CheckedFile) -> list[FileNaming]:
    """Return each naming of another startup file in `holder`, in order."""
    text = start.saved(holder).loaded_part(holder)
    places = sorted(_places(start, holder, text), key=lambda place: place[1:3])
    if not places:
        return []
    lines, blocks = text.split("\n"), list(paragraphs.split(text))
    first_rows = [block.row for block in blocks]
    headings = [0, *(n - 1 for n, line in prose.outside_fences(text) if n > 1 and re.match(_HEADING, line)), len(lines)]
    found = []
    for target, number, column, written, site in places:
        row, line = number - 1, lines[number - 1] if number <= len(lines) else ""
        block, above = bisect_right(first_rows, row) - 1, min(bisect_right(headings, row), len(headings) - 1)
        before, after = line[max(column - _NEAR, 0) : column], line[column + len(written) :][:_NEAR]
        sentence = f"{re.split(_SENTENCE_END, f'{before}X')[-1][:-1]} {re.split(_SENTENCE_END, after)[0]}"
        paragraph = blocks[block].text if block >= 0 and written in blocks[block].text else ""
        section = range(headings[above - 1], headings[above])
        lead = _lead(lines, section.start, row)
        found.append(
            FileNaming(holder, target, number, column, written, site, without_paths(sentence), paragraph, lead, section)
        )
    return found


def by_target(start: Start) -> dict[str, list[FileNaming]]:
    """Return the namings in all startup files, by the file that is named."""
    found: dict[str, list[FileNaming]] = {}
    for holder in (file for file in start.files.values() if file.path.endswith(".md")):
        for naming in namings(start, holder):
            found.setdefault(naming.target, []).append(naming)
    return found


def without_paths(text: str) -> str:
    return re.sub(r"(?a)\]\([^)\s(]*+\)|@\S+|(?<![\w./-])[\w./-]+\.md\b", " ", text)


def as_pointer(start: Start, naming: FileNaming, place: str) -> Splice | None:
    """Return the splice that makes `naming` a plain path to `place`, or None if its line cannot be matched."""
    saved, path = start.saved(naming.holder), start.pointer(place, naming.holder)
    line = saved.lines[naming.line - 1] if naming.line <= len(saved.lines) else ""
    column = naming.column + (naming.site is None and line.startswith("\ufeff"))
    if not line.startswith(naming.written, column):
        return None
    end = column + len(naming.written)
    if naming.site and not naming.site.is_quoted:
        fragment = re.match(r"#[\w-]*", line[end:])
        end += fragment.end() if fragment else 0
        path = f"`{path}{fragment[0] if fragment else ''}`"
    elif line.endswith("](", 0, column):
        path = paths.relative(place, paths.parent(naming.holder.real))
    return Splice(saved.path, saved.starts[naming.line - 1] + column, saved.starts[naming.line - 1] + end, path)


def _places(start: Start, holder: CheckedFile, text: str) -> Iterator[tuple[str, int, int, str, ImportSite | None]]:
    files: Mapping[str, CheckedFile] = start.files
    folder, imported = paths.parent(holder.real), set()
    for token in holder.source.document.imports:
        target = start.checked.launch.syntax.imported(token.path, folder)
        if target in files and target != holder.path and not token.refusal:
            imported.add((token.line, target))
            written = "@" + token.path.replace(" ", "\\ ")
            yield target, token.line, token.column, written, ImportSite.of(holder.real, holder.source.raw, token)
    bases = (folder, holder.folder, paths.join(holder.folder, ".claude/rules"))
    for number, line in prose.outside_fences(text):
        for found in re.finditer(_PATH, line) if ".md" in line else ():
            target = next(filter(start.before.fs.is_file, (paths.join(base, found[1]) for base in bases)), "")
            if (
                target in files
                and target != holder.path
                and not (found[0].startswith("@") and (number, target) in imported)
            ):
                yield target, number, found.start(), found[0], None


def _lead(lines: list[str], heading: int, row: int) -> str:
    """A list, a table or a lone import takes its meaning from the line above it."""
    above = row
    while above > max(heading, row - 200) and re.match(r"\s*(?:[-*+|@]|[0-9]+[.)]|$)(?!\*\S)", lines[above]):
        above -= 1
    title = lines[heading] if re.match(_HEADING, lines[heading]) else ""
    return without_paths(f"{title} {lines[above][:_NEAR] if heading <= above < row else ''}")
