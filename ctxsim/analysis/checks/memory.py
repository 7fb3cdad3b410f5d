"""A memory index and its topic files: auto memory, and the folders that a team keeps by hand."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ctxsim import paths
from ctxsim.analysis.checks import memory_notes, prose
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.finding import Finding
from ctxsim.analysis.checks.wording import quoted
from ctxsim.engine.instructions.sources import InstructionFile
from ctxsim.report.wording import counted
from ctxsim.text import javascript
from ctxsim.text.cutoff import cut

NEAR = 0.9
"""The share of a limit from which an index is close to it."""
_INDEX_NAMES = ("MEMORY.md", "INDEX.md", "index.md", "README.md")
_NOT_TOPICS = ("logs", "team")
_LINK = re.compile(r"\]\((?:<([^<>]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500})(?: +\"[^\"]{0,500}\")?)\)")
_WORD = re.compile(r"[A-Za-z0-9_./-]+")


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    for folder in checked.memory_folders:
        if checked.only and not paths.is_within(checked.only, folder):
            continue
        files = list(_files(checked, folder, folder))
        index = next((path for name in _INDEX_NAMES if (path := paths.child(folder, name)) in files), None)
        if index and (source := checked.source(index)):
            yield from _cutoff(checked, source)
            yield from _broken_links(checked, source)
        if index:
            yield from _unindexed(checked, index, files)
        for path in filter(checked.wants, files):
            if source := checked.source(path):
                yield from memory_notes.of_file(checked, folder, source)


def _files(checked: CheckedLaunch, folder: str, top: str) -> Iterator[str]:
    for name in checked.fs.names(folder):
        path = paths.child(folder, name)
        entry = checked.fs.lstat(path)
        if entry is None or name.startswith("."):
            continue
        if entry.kind == "folder" and not (folder == top and name in _NOT_TOPICS):
            yield from _files(checked, path, top)
        elif name.endswith(".md"):
            yield path


def _cutoff(checked: CheckedLaunch, index: InstructionFile) -> Iterator[Finding]:
    path, document, limits = index.path, index.document, checked.client.memory_cutoff
    is_auto = any(
        file.scope == "auto_memory" and file.real == checked.real(path) for file in checked.instructions.values()
    )
    # An index that is imported loads whole.
    if not is_auto and (checked.loads(path) or paths.name(path) != "MEMORY.md"):
        return
    kept, rows = cut(document.text, limits), document.text.split("\n")
    remedy = "Keep each entry to one short line, and move the detail into topic files."
    if kept.by:
        row = min(kept.kept_lines, len(rows) - 1)
        tokens = max(checked.count(document.text) - checked.count(kept.text), 0)
        limit = f"{limits.lines:,} lines" if kept.by == "lines" else f"{limits.units:,} characters"
        lost = f"{counted(len(rows) - row, 'line')} from here on" if kept.kept_lines == row else "the end of this line"
        problem = f"Only the first {limit} of a memory index load, which leaves out {lost} "
        problem += f"({counted(tokens, 'token')})."
        line = document.source_lines[row]
        yield Finding("memory-cut", path, line, problem, remedy, tokens=tokens, lowered=None if is_auto else "warning")
        return
    sizes = ((len(rows), limits.lines, "lines"), (javascript.length(document.text), limits.units, "characters"))
    size, most, unit = max(sizes, key=lambda each: each[0] / each[1])
    if size >= NEAR * most:
        problem = f"This index has {size:,} of the {most:,} {unit} that load, so new entries will soon be cut off."
        yield Finding("memory-near-cutoff", path, document.source_lines[-1], problem, remedy)


def _broken_links(checked: CheckedLaunch, index: InstructionFile) -> Iterator[Finding]:
    folder, loaded = paths.parent(index.path), set(index.document.source_lines)
    for number, line in prose.outside_fences(index.raw):
        for link in _LINK.finditer(prose.without_code(line)) if number in loaded else ():
            written = link[1] or link[2]
            name = written.partition("#")[0]
            if not name or ":" in name:
                continue
            targets = [
                paths.locate(spelling, base, checked.launch.home)
                for spelling in (unquote(name), name)
                for base in (folder, checked.root)
            ]
            if any(map(checked.fs.stat, targets)) or checked.may_exist_elsewhere(targets[0]):
                continue
            problem = f"{quoted(written)} does not exist, so this line sends the model to nothing."
            remedy, columns = "Correct the link, or remove the line.", link.span(1 if link[1] else 2)
            yield Finding("memory-broken-link", index.path, number, problem, remedy, columns, subject=written)


def _unindexed(checked: CheckedLaunch, index: str, files: list[str]) -> Iterator[Finding]:
    folder = paths.parent(index)
    left = [path for path in files if path != index and paths.name(path) != "README.md"]
    reached = [index]
    while reached and left:
        text = unquote("\n".join(checked.fs.text(path) or "" for path in reached))
        words = {word.removeprefix("./").rstrip(".") for word in _WORD.findall(text)}
        words |= {paths.name(word) for word in words}
        named = {path: _is_named(paths.relative(path, folder), words, text) for path in left}
        reached, left = [path for path in left if named[path]], [path for path in left if not named[path]]
    for path in left:
        if checked.source(path) and not checked.loads(path):
            problem = (
                f"Nothing in {paths.name(index)} leads to {checked.priced(path)}, so the model has no cue to read it."
            )
            remedy = "Give it a line in the index, or delete it."
            yield Finding("memory-unindexed", path, 1, problem, remedy, tokens=checked.cost(path), cause=index)


def _is_named(relative: str, words: set[str], text: str) -> bool:
    """By its name, by a wiki link, or by its folder."""
    name, folder = paths.name(relative), relative.rpartition("/")[0]
    if name in words or (not _WORD.fullmatch(name) and name in text):
        return True
    return f"[[{name.removesuffix('.md')}" in text or (bool(folder) and f"{folder}/" in words)
