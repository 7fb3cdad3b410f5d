"""Imports that Claude Code does not follow, and imports that load more, or sooner, than their author thinks."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch, SizedFile
from ctxsim.analysis.checks.import_sites import ImportSite, ImportSites
from ctxsim.analysis.checks.mistake import Attempt, Mistake, TextEdit, loading
from ctxsim.analysis.checks.subjects import import_paths
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.instructions.sources import InstructionFile

INDEX_ENTRIES = 5
INDEX_TOKENS = 2_000
_UNRESOLVED = (Reason.MISSING, Reason.NOT_A_FILE, Reason.TRAILING_PUNCTUATION, Reason.BAD_FIRST_CHARACTER)
_STOPPED = (Reason.OUTSIDE_IMPORT, Reason.REFUSED_EXTENSION, Reason.TOO_MANY_HOPS, Reason.HIDDEN_BY_HTML)
_VERBATIM = (("<!--", "-->"), ("<pre", "</pre"), ("<code", "</code"), ("<example>", "</example>"))
_LINES_ABOVE = 200
_BARE_IMPORT = r"(?<!\S)@([^\s\0]{1,300}\w)"


class StoppedImport(NamedTuple):
    """The file exists, and the decision says why Claude Code does not follow the import."""

    written: str
    target: SizedFile
    decision: Decision
    at_start: bool


class AccidentalImport(NamedTuple):
    written: str
    target: SizedFile
    file: CheckedFile


class EarlyImport(NamedTuple):
    """A path rule imports a file, which does not wait for the rule's trigger."""

    target: SizedFile
    file: CheckedFile


class ImportsAsIndex(NamedTuple):
    entries: int
    tokens: int
    """What would not load without their `@`."""
    loading_anyway: int
    importer: CheckedFile


class ExcludedImport(NamedTuple):
    written: str
    target: SizedFile
    decision: Decision


class FencedImport(NamedTuple):
    written: str
    target: SizedFile
    fence_line: int


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    sites = ImportSites(checked)
    for decision, site in sites.decided(*_UNRESOLVED, *_STOPPED):
        if not site.is_quoted and (mistake := _not_loaded(checked, decision, site)):
            yield mistake
    yield from import_paths.not_imports(checked)
    yield from _excluded(checked, sites)
    yield from _hidden_by_fences(checked)
    yield from _loaded_too_much(checked, sites)


def _excluded(checked: CheckedLaunch, sites: ImportSites) -> Iterator[Mistake]:
    """The chain ends at the setting. One in personal settings may well be aimed at this import."""
    for decision in checked.decided(Reason.EXCLUDED):
        if len(decision.chain) < 2 or not checked.source(decision.path) or checked.loads(decision.path):
            continue
        is_shared = decision.chain[-1].path.endswith("/.claude/settings.json")
        is_shared = is_shared and paths.is_within(decision.chain[-1].path, checked.root)
        for site in sites.at(decision.chain[-2], decision.path):
            evidence = ExcludedImport(site.written, checked.sized(decision.path), decision)
            lowered = None if is_shared and not site.is_quoted else "note"
            yield site.mistake("import-excluded", evidence, evidence.target.tokens, lowered=lowered)


def _hidden_by_fences(checked: CheckedLaunch) -> Iterator[Mistake]:
    """Claude Code does not notice an `@` in code, so there is no decision to read."""
    for file in checked.wanted:
        raw = file.source.raw
        if "@" not in raw or file.scope == "auto_memory" or paths.extension(file.path) != ".md":
            continue
        for fence_line, number, line in prose.in_unclosed_fences(raw):
            for found in re.finditer(_BARE_IMPORT, prose.without_code(line)):
                target = checked.launch.syntax.imported(found[1], paths.parent(file.real))
                if checked.source(target) and not checked.loads(target):
                    evidence = FencedImport(found[0], checked.sized(target), fence_line)
                    is_alone = line.strip("-* ") == found[0] or paths.extension(target) == ".md"
                    yield Mistake(
                        "import-in-fence",
                        file.real,
                        number,
                        evidence,
                        evidence.target.tokens,
                        found.span(),
                        lowered=None if is_alone else "note",
                        subject=found[0],
                        cause=f"{file.real}:{fence_line}",
                        explains=(target,),
                    )


def _not_loaded(checked: CheckedLaunch, decision: Decision, site: ImportSite) -> Mistake | None:
    if decision.reason in _STOPPED and _exists(checked, decision, site):
        return _stopped(checked, decision, site)
    if decision.reason in (*_UNRESOLVED, Reason.OUTSIDE_IMPORT):
        return import_paths.wrong_path(checked, decision, site)
    return None


def _exists(checked: CheckedLaunch, decision: Decision, site: ImportSite) -> bool:
    if decision.reason is Reason.OUTSIDE_IMPORT and checked.is_unknown(decision.path):
        path = site.token.path
        return path.startswith(import_paths.EXPLICIT) and not import_paths.from_another_folder(checked, decision, path)
    return checked.fs.is_file(decision.path)


def _stopped(checked: CheckedLaunch, decision: Decision, site: ImportSite) -> Mistake | None:
    path, reason = decision.path, decision.reason
    if checked.loads_at_start(path) or (reason is Reason.TOO_MANY_HOPS and checked.loads(path)):
        return None
    target = SizedFile(path, None) if reason is Reason.REFUSED_EXTENSION else checked.sized(path)
    evidence = StoppedImport(site.written, target, decision, checked.decided_at_start(decision))
    if reason is Reason.REFUSED_EXTENSION:
        # In a sentence, the `@` before a script or a picture is more likely a way to point at it.
        is_pointer = _stands_in_a_sentence(site) and paths.extension(path) not in paths.DOCUMENTS
        lowered, cause = "note" if is_pointer else None, f"{site.importer}:{decision.detail}"
        return site.mistake("import-extension", evidence, lowered=lowered, cause=cause)
    if reason is Reason.TOO_MANY_HOPS:
        return site.mistake("import-too-deep", evidence, target.tokens)
    if reason is Reason.OUTSIDE_IMPORT:
        return site.mistake("import-outside", evidence, target.tokens)
    looks_like_a_path = site.token.path.startswith(import_paths.EXPLICIT) or paths.extension(path)
    if _is_only_shown(checked, site) or not looks_like_a_path:
        return None
    line_end = "\r\n" if b"\r\n" in (checked.fs.read(site.importer) or b"") else "\n"
    return site.mistake(
        "import-in-html",
        evidence,
        target.tokens,
        lowered=None if site.before.strip() in ("", "-", "*") else "warning",
        attempts=(Attempt(loading(path), (TextEdit(site.token.line, 0, "", line_end),)),),
    )


def _stands_in_a_sentence(site: ImportSite) -> bool:
    return re.search(r"[^\W\d_]{2}", site.before + site.after[len(site.token.token) :]) is not None


def _is_only_shown(checked: CheckedLaunch, site: ImportSite) -> bool:
    """Return whether an import in an HTML block is in code or an unclosed comment, where it is not meant to load."""
    lines, number = prose.lines(checked.fs.text(site.importer) or ""), site.token.line
    text = "\n".join((*lines[max(number - _LINES_ABOVE, 0) : number - 1], site.before))
    return site.before.count("`") % 2 == 1 or any(text.rfind(start) > text.rfind(end) for start, end in _VERBATIM)


def _loaded_too_much(checked: CheckedLaunch, sites: ImportSites) -> Iterator[Mistake]:
    entries, tokens = dict[str, list[ImportSite]](), Counter[str]()
    for file in checked.instructions.values():
        if not file.imported_by or not (naming := sites.at(file.imported_by[-1], file.path)):
            continue
        site, importer = naming[0], checked.instructions.get(file.imported_by[-1].path)
        if all(other.is_quoted for other in naming) and not _is_also_meant(checked, site):
            evidence = AccidentalImport(site.written, checked.sized(file.path), file)
            yield site.mistake("import-accidental", evidence, file.tokens)
        elif importer and importer.patterns and not file.patterns:
            yield site.mistake("import-loads-early", EarlyImport(checked.sized(file.path), file), file.tokens)
        elif _stands_in_a_sentence(site):
            entries.setdefault(file.imported_by[-1].path, []).append(site)
            tokens[file.imported_by[-1].path] += file.tokens
    for path, described in entries.items():
        if len(described) >= INDEX_ENTRIES and tokens[path] >= INDEX_TOKENS and path in checked.instructions:
            yield from _as_index(checked, checked.instructions[path], described)


def _as_index(checked: CheckedLaunch, importer: CheckedFile, entries: list[ImportSite]) -> Iterator[Mistake]:
    """Play the set-up without these imports, since a file may also be a rule, or have another importer."""
    targets = {checked.launch.syntax.imported(site.token.path, paths.parent(importer.real)) for site in entries}
    after = without_imports(checked, importer.source, set(map(checked.real, targets)))
    was, now = (side.loaded_with(importer) for side in (checked, after))
    saved = sum(item.tokens for item in was) - sum(item.tokens for item in now)
    if saved >= INDEX_TOKENS:
        staying = {checked.real(item.path or "") for item in now}.intersection(map(checked.real, targets))
        line = min(site.token.line for site in entries)
        yield Mistake(
            "import-index", importer.real, line, ImportsAsIndex(len(entries), saved, len(staying), importer), saved
        )


def without_imports(checked: CheckedLaunch, importer: InstructionFile, real_targets: set[str]) -> CheckedLaunch:
    """Return the set-up in which that file names these files without an `@`."""
    real, syntax = checked.real(importer.path), checked.launch.syntax
    named = ((token, syntax.imported(token.path, paths.parent(real))) for token in importer.document.imports)
    signs = ((token.line, token.column) for token, path in named if checked.real(path) in real_targets)
    return checked.changed({real: prose.without_characters(importer.raw, signs).encode(errors="replace")}, checked.only)


def _is_also_meant(checked: CheckedLaunch, site: ImportSite) -> bool:
    source = checked.source(site.importer)
    tokens = source.document.imports if source else ()
    return any(token.path == site.token.path and token.origin == "text" for token in tokens)
