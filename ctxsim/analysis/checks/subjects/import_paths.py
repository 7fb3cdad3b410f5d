"""Imports whose path is written wrongly. Most `@words` are not imports, so each mistake needs evidence of a file."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch, SizedFile
from ctxsim.analysis.checks.import_sites import ImportSite
from ctxsim.analysis.checks.mistake import Attempt, Mistake, TextEdit, loading
from ctxsim.analysis.checks.named_files import is_only_named
from ctxsim.engine.decisions import Decision, Reason

EXPLICIT = ("./", "../", "~/")
_DATA = (".json", ".yaml", ".yml", ".toml")
_MARKS = ".,;:!?)]}>\"'*_`，。；：！？、）】》」”’"
_MOST_WORDS = 6
_MOST_SUGGESTIONS = 3
_MOST_NEIGHBOURS = 200
_SHORTEST_SLIP = 8
_COMMON_NAMES = ("README.md", "CLAUDE.md", "AGENTS.md", "index.md", "package.json")
# Few set-ups need these, so `re` compiles each when it is first used.
_UP_TO_EXTENSION = r".+?\.[A-Za-z0-9]+(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"
_IN_QUOTES = r"""["'“]([^"'”]+)["'”]"""
_DIRECTIVE = r"""(?:import|include) +["']?([^\s"']+\.md)["']?"""
_TEMPLATE = r"[*<>{}$]|\.\.\.|…|path/to/"
_SIGN_THEN_SPACE = r"(?:[-*+] +)?@( +)(\S+) *"
_AFTER_MARK = r"(?<!\]\()(?<=[(:,;（：，；、。\u3400-\u9fff])@([\w./~-]{1,200}?\.md)(?![A-Za-z0-9])"

ImportFlaw = Literal["first character", "punctuation", "space", "keyword", "wrong base", "letter case"]
_CODES: dict[ImportFlaw, str] = {
    "first character": "import-first-character",
    "punctuation": "import-punctuation",
    "space": "import-space",
    "keyword": "import-space",
    "wrong base": "import-wrong-base",
    "letter case": "import-missing",
}


class MisspelledImport(NamedTuple):
    """The file exists, and `new` in place of `old` would name it."""

    written: str
    flaw: ImportFlaw
    target: SizedFile
    old: str
    new: str
    loads_anyway: CheckedFile | None = None
    """The file, if it loads at the start or is a path rule."""


class MissingImport(NamedTuple):
    written: str
    target: str
    is_folder: bool = False
    is_personal: bool = False
    """A file of the repository imports it from the home folder."""
    is_untracked: bool = False
    """It exists, and `--tracked-only` leaves it out."""
    suggestions: tuple[str, ...] = ()
    """How to write the files that it may mean."""


class NotAnImport(NamedTuple):
    """Claude Code does not take this `@` for an import."""

    written: str
    path: str
    target: SizedFile
    touching: str | None
    """The character in front of the `@`. None if the mistake is a space after it."""


def wrong_path(checked: CheckedLaunch, decision: Decision, site: ImportSite) -> Mistake | None:
    """Return the mistake behind an import that names no file, if it was meant as an import."""
    if checked.index.is_not_checked_out(decision.path):
        return None
    if checked.index.is_untracked(decision.path):
        return site.mistake("import-missing", MissingImport(site.written, decision.path, is_untracked=True))
    found = (
        _broken(checked, decision, site) or _wrong_base(checked, decision, site) or _missing(checked, decision, site)
    )
    target = found.evidence.target.path if found and isinstance(found.evidence, MisspelledImport) else None
    return None if found is None or is_only_named(checked, site.before, target) else found


def _misspelled(checked: CheckedLaunch, site: ImportSite, flaw: ImportFlaw, path: str, old: str, new: str) -> Mistake:
    evidence, known = MisspelledImport(site.written, flaw, checked.sized(path), old, new), None
    if checked.loads(path):
        known = next(file for file in checked.instructions.values() if file.real == checked.real(path))
    attempts = site.respelled(old, new, path)
    if known and (known.at_start or known.patterns):
        # An import that worked would make a path rule load always.
        harmless = attempts if known.at_start else ()
        evidence, cause = evidence._replace(loads_anyway=known), f"{site.importer}:{known.at_start}"
        return site.mistake(_CODES[flaw], evidence, attempts=harmless, lowered="note", cause=cause)
    return site.mistake(_CODES[flaw], evidence, evidence.target.tokens, attempts=attempts, explains=(path,))


def _broken(checked: CheckedLaunch, decision: Decision, site: ImportSite) -> Mistake | None:
    """Look for the right path among other characters."""
    token = site.token.token
    bare = [site.token.path, token.rstrip(_MARKS), *re.findall(_UP_TO_EXTENSION, token[:300])[:1]]
    for path in filter(token.startswith, bare):
        if not (target := _file(checked, site, path)):
            continue
        if decision.reason is Reason.BAD_FIRST_CHARACTER:
            new = f"./{path}" if path == token else f"./{path} "
            return _misspelled(checked, site, "first character", target, path, new)
        if path != token:
            return _misspelled(checked, site, "punctuation", target, path, f"{path} ")
    for old, path in _with_spaces(site):
        target = _file(checked, site, path) if " " in path else None
        # In `@import "../../a.md"`, the dots take back the name that has the space.
        if target and " " in paths.relative(target, paths.parent(site.importer)):
            new = path.replace(" ", "\\ ") + _gap_before(site.after[len(old) :])
            return _misspelled(checked, site, "space", target, old, new)
    directive = re.match(_DIRECTIVE, site.after)
    if directive and (target := _file(checked, site, directive[1])) and not checked.loads(target):
        return _misspelled(checked, site, "keyword", target, directive[0], directive[1])
    return None


def _gap_before(rest: str) -> str:
    """Return the space that keeps an import apart from the rest of its line, if it needs one."""
    return " " if rest[:1].strip() else ""


def _with_spaces(site: ImportSite) -> Iterator[tuple[str, str]]:
    """Yield each text after the `@` that may be a path with spaces, and that path."""
    if found := re.match(_IN_QUOTES, site.after):
        yield found[0], found[1]
    words = site.after.split(" ", _MOST_WORDS)
    for count in range(1, min(len(words), _MOST_WORDS) + 1):
        text = " ".join(words[:count]).rstrip(_MARKS)
        yield text, text.replace("%20", " ")


def _wrong_base(checked: CheckedLaunch, decision: Decision, site: ImportSite) -> Mistake | None:
    path = site.token.path.rstrip(_MARKS)
    # A bare word may share its name with a script, and `@/lib/x.ts` is a common alias in code.
    is_alias = path.startswith("/") and paths.extension(path) not in paths.DOCUMENTS
    if is_alias or not (paths.extension(path) or "/" in path or path[:1].isupper()):
        return None
    target = from_another_folder(checked, decision, path)
    if target is None or target == site.importer:
        return None
    return _misspelled(checked, site, "wrong base", target, path.replace(" ", "\\ "), _spelling(site, target))


def _spelling(site: ImportSite, target: str) -> str:
    return paths.relative(target, paths.parent(site.importer)).replace(" ", "\\ ")


def from_another_folder(checked: CheckedLaunch, decision: Decision, path: str) -> str | None:
    """Return the file that `path` names from another folder that its author may have had in mind."""
    own = paths.parent(checked.real(decision.chain[-1].path))
    above = [folder for folder in reversed(paths.lineage(own)) if paths.is_within(folder, checked.root)]
    importers = [paths.parent(place.path) for place in decision.chain]
    # The user's own files serve every project, so this one's folders say nothing about them.
    folders = [*above, *importers, *([checked.setup.cwd, paths.child(own, ".claude")] if above else [])]
    spellings = dict.fromkeys((path.lstrip("/"), re.sub(r"\A(?:\.\./)+", "", path.lstrip("/"))))
    targets = (paths.join(folder, spelling) for spelling in spellings for folder in folders)
    return next((target for target in targets if target != decision.path and checked.fs.is_file(target)), None)


def _missing(checked: CheckedLaunch, decision: Decision, site: ImportSite) -> Mistake | None:
    path = site.token.path.rstrip(_MARKS)
    target = checked.launch.syntax.imported(path, paths.parent(site.importer))
    if decision.reason is Reason.BAD_FIRST_CHARACTER or re.search(_TEMPLATE, path) or checked.is_unknown(target):
        return None
    if checked.fs.is_folder(target) or (path.endswith("/") and path.startswith(EXPLICIT)):
        if not (path.startswith(EXPLICIT) or path.endswith("/")):
            return None
        return site.mistake("import-missing", MissingImport(site.written, target, is_folder=True), lowered="note")
    is_certain = path.startswith(EXPLICIT) or paths.extension(path) in paths.DOCUMENTS
    if not (is_certain or _looks_like_a_file(checked, site, path)) or checked.index.may_exist_elsewhere(target):
        return None
    if (spelled := checked.index.spelled(target)) and spelled != target:
        return _misspelled(checked, site, "letter case", spelled, path, _spelling(site, spelled))
    if path.startswith("~/") and paths.is_within(site.importer, checked.root):
        return site.mistake("import-missing", MissingImport(site.written, target, is_personal=True), lowered="note")
    meant, is_sure = _meant(checked, site, path, target)
    evidence = MissingImport(site.written, target, suggestions=tuple(_spelling(site, other) for other in meant))
    attempts = site.respelled(path.replace(" ", "\\ "), evidence.suggestions[0], meant[0]) if is_sure else ()
    mistake = site.mistake("import-missing", evidence, attempts=attempts, explains=tuple(meant))
    return mistake._replace(lowered=None if is_certain else "warning")


def _meant(checked: CheckedLaunch, site: ImportSite, path: str, target: str) -> tuple[list[str], bool]:
    """Return the files that a missing import may mean, and whether there is one that it surely means."""
    from ctxsim.analysis.checks import gone

    departure = gone.paths_gone(checked, [target]).get(target)
    if departure and departure.successor:
        return [departure.successor], True
    name, folder = paths.name(target), paths.parent(target)
    beside = checked.fs.names(folder)[:_MOST_NEIGHBOURS]
    slips = [
        paths.child(folder, other) for other in beside if abs(len(other) - len(name)) < 2 and _is_slip(name, other)
    ]
    namesakes = checked.index.files_by_name.get(name.lower(), ())
    meant = [other for other in (*namesakes, *slips) if other not in (target, site.importer) and checked.source(other)]
    is_below = len(meant) == 1 and meant[0].endswith(f"/{path.removeprefix('./')}") and name not in _COMMON_NAMES
    is_slip = len(meant) == 1 and meant == slips and len(name) >= _SHORTEST_SLIP
    return meant if len(meant) <= _MOST_SUGGESTIONS else [], not departure and (is_below or is_slip)


def _is_slip(typed: str, name: str) -> bool:
    """Return whether one character is wrong, extra or missing, or two are swapped. `v1.md` is no slip for `v2.md`."""
    same = next((at for at, (a, b) in enumerate(zip(f"{typed}/", f"{name}/", strict=False)) if a != b), 0)
    a, b = typed[same:], name[same:]
    is_near = a[1:] in (b[1:], b) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
    return typed != name and is_near and not (a[:1].isdigit() or b[:1].isdigit())


def _looks_like_a_file(checked: CheckedLaunch, site: ImportSite, path: str) -> bool:
    """An extension is not enough: `@mock.patch`, `@example.org` and `@scope/chart.js` have one too."""
    extension = paths.extension(path)
    if extension not in checked.client.text_extensions or path.startswith("/"):
        return False
    if "/" not in path:
        return extension in _DATA
    top = paths.join(paths.parent(site.importer), path.partition("/")[0])
    return checked.fs.is_folder(top) or not (site.before.strip("-* ") or site.after[len(path) :].strip())


def not_imports(checked: CheckedLaunch) -> Iterator[Mistake]:
    """Find `@ a.md` and `(@a.md)`. Claude Code does not notice them, so there is no decision to read."""
    for file in checked.wanted:
        raw, folder = file.source.raw, paths.parent(file.real)
        if "@" not in raw or file.scope == "auto_memory" or paths.extension(file.path) != ".md":
            continue
        loaded = set(file.source.document.source_lines)
        for number, line in prose.outside_fences(raw):
            if "@" not in line or number not in loaded or line.startswith(("    ", "\t")):
                continue
            for path, touching, edit in _near_imports(number, prose.without_code(line)):
                target = checked.launch.syntax.imported(path, folder)
                is_wanted = checked.fs.is_file(target) and not checked.loads(target)
                if is_wanted and not is_only_named(checked, line[: edit.column], target):
                    yield Mistake(
                        "import-punctuation" if touching else "import-space",
                        file.real,
                        number,
                        NotAnImport(edit.old, path, checked.sized(target), touching),
                        checked.cost(target),
                        (edit.column, edit.column + len(edit.old)),
                        lowered="warning",
                        subject=edit.old,
                        attempts=(Attempt(loading(target), (edit,)),),
                    )


def _near_imports(number: int, line: str) -> Iterator[tuple[str, str | None, TextEdit]]:
    """Yield each path, the character in front of its `@` if that is the mistake, and the edit that fixes it."""
    if "@ " in line and (found := re.fullmatch(_SIGN_THEN_SPACE, line)):
        yield found[2], None, TextEdit(number, found.start(1) - 1, f"@{found[1]}{found[2]}", f"@{found[2]}")
    has_touched_sign = "@" in line[1:].replace(" @", "")
    for found in re.finditer(_AFTER_MARK, line) if has_touched_sign else ():
        new = f" {found[0]}{_gap_before(line[found.end() :])}"
        yield found[1], line[found.start() - 1], TextEdit(number, found.start(), found[0], new)


def _file(checked: CheckedLaunch, site: ImportSite, path: str) -> str | None:
    target = checked.launch.syntax.imported(path.replace("\\ ", " "), paths.parent(site.importer))
    return target if path and checked.fs.is_file(target) else None
