"""Imports that load nothing. Most `@words` are no imports at all, so each finding needs evidence of a file."""

import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.finding import Finding, Fix, Proposal, TextEdit
from ctxsim.analysis.checks.import_sites import Site, Sites, loading
from ctxsim.analysis.checks.wording import quoted
from ctxsim.engine.decisions import Decision, Reason

_DOCUMENTS = (".md", ".mdx", ".mdc", ".markdown", ".txt", ".rst", ".adoc")
_DATA = (".json", ".yaml", ".yml", ".toml")
_EXPLICIT = ("./", "../", "~/")
_MARKS = ".,;:!?)]}>\"'*_`，。；：！？、）】》」”’"
_UP_TO_EXTENSION = re.compile(r".+?\.[A-Za-z0-9]+(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])")
_IN_QUOTES = re.compile(r"""["'“]([^"'”]+)["'”]""")
_DIRECTIVE = re.compile(r"""(?:import|include) +["']?([^\s"']+\.md)["']?""")
_TEMPLATE = re.compile(r"[*<>{}$]|\.\.\.|…|path/to/")
_SIGN_THEN_SPACE = re.compile(r"(?:[-*+] +)?@( +)(\S+) *")
_AFTER_MARK = re.compile(r"(?<!\]\()(?<=[(:,;（：，；、。\u3400-\u9fff])@([\w./~-]{1,200}?\.md)(?![A-Za-z0-9])")
_VERBATIM = (("<!--", "-->"), ("<pre", "</pre"), ("<code", "</code"), ("<example>", "</example>"))
_LINES_ABOVE = 200
_MOST_WORDS = 6


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    sites = Sites(checked)
    unresolved = (Reason.MISSING, Reason.NOT_A_FILE, Reason.TRAILING_PUNCTUATION, Reason.BAD_FIRST_CHARACTER)
    stopped = (Reason.OUTSIDE_IMPORT, Reason.REFUSED_EXTENSION, Reason.TOO_MANY_HOPS, Reason.HIDDEN_BY_HTML)
    for decision, site in sites.decided(*unresolved, *stopped):
        if site.is_quoted:
            continue
        if decision.reason in stopped and _is_there(checked, decision, site):
            found = _stopped(checked, decision, site)
        elif decision.reason in (*unresolved, Reason.OUTSIDE_IMPORT):
            found = (
                _spoilt(checked, decision, site)
                or _misplaced(checked, decision, site)
                or _absent(checked, decision, site)
            )
        else:
            found = None
        if found:
            yield found
    yield from _never_tokens(checked)


def _is_there(checked: CheckedLaunch, decision: Decision, site: Site) -> bool:
    if decision.reason is Reason.OUTSIDE_IMPORT and checked.is_unknown(decision.path):
        return site.token.path.startswith(_EXPLICIT) and not _from_another_folder(checked, decision, site.token.path)
    return checked.fs.is_file(decision.path)


def _stopped(checked: CheckedLaunch, decision: Decision, site: Site) -> Finding | None:
    """The file is there, and the client does not follow the import."""
    target, written = decision.path, quoted(site.written)
    if checked.loads_at_start(target) or (decision.reason is Reason.TOO_MANY_HOPS and checked.loads(target)):
        return None
    if decision.reason is Reason.REFUSED_EXTENSION:
        problem = f"{written} loads nothing, because the client does not import `{decision.detail}` files."
        return site.finding("import-extension", problem, "Rename it to end in `.md` or `.txt`, or drop the `@`.")
    lost, tokens = checked.priced(target), checked.cost(target)
    if decision.reason is Reason.TOO_MANY_HOPS:
        chain = " → ".join(map(checked.names.place, decision.chain))
        problem = f"The client follows {decision.detail} imports in a row, so {lost} does not load: {chain}."
        remedy = f"Import it from {checked.names(decision.chain[0].path)} instead."
        return site.finding("import-too-deep", problem, remedy, tokens=tokens)
    if decision.reason is Reason.HIDDEN_BY_HTML:
        if _is_shown_only(checked, site) or not (site.token.path.startswith(_EXPLICIT) or paths.extension(target)):
            return None
        line_end = "\r\n" if b"\r\n" in (checked.fs.read(site.importer) or b"") else "\n"
        fix = Fix("Put an empty line above it", (TextEdit(site.token.line, 0, "", line_end),))
        return site.finding(
            "import-in-html",
            f"{written} is inside an HTML block, where the client looks for no imports, so {lost} does not load.",
            "Put an empty line between the tag and the import.",
            tokens=tokens,
            lowered=None if site.before.strip() in ("", "-", "*") else "warning",
            proposals=(Proposal(fix, loading(target)),),
        )
    if decision in checked.conversation.latest.decisions:
        problem = f"{written} leaves the launch folder, so {lost} loads only for users who approve outside imports."
        remedy = "Move the file inside, or set `approve_imports = true` in ctxsim.toml if the team has approved them."
    else:
        problem = f"{written} leaves the launch folder, so {lost} does not load: approval counts only at the start."
        remedy = "Move the file inside, or import it from a file that loads at the start."
    return site.finding("import-outside", problem, remedy, tokens=tokens)


def _is_shown_only(checked: CheckedLaunch, site: Site) -> bool:
    """In an HTML block, whether it stands in code or in an unclosed comment, where it is not meant to load."""
    above = prose.lines(checked.fs.text(site.importer) or "")[
        max(site.token.line - _LINES_ABOVE, 0) : site.token.line - 1
    ]
    text = "\n".join((*above, site.before))
    return site.before.count("`") % 2 == 1 or any(text.rfind(start) > text.rfind(end) for start, end in _VERBATIM)


def _spoilt(checked: CheckedLaunch, decision: Decision, site: Site) -> Finding | None:
    """The right path is there, within other characters."""
    token, written = site.token.token, quoted(site.written)

    def finding(code: str, why: str, target: str, old: str, new: str, remedy: str) -> Finding:
        problem = f"{written} {why}, so {checked.priced(target)} does not load."
        proposals = (site.respelled(old, new, target),)
        return site.finding(code, problem, remedy, tokens=checked.cost(target), proposals=proposals)

    bare = [site.token.path, token.rstrip(_MARKS), *_UP_TO_EXTENSION.findall(token[:300])[:1]]
    for path in filter(token.startswith, bare):
        if not (target := _file(checked, site, path)):
            continue
        if decision.reason is Reason.BAD_FIRST_CHARACTER:
            new = f"./{path}" + " " * (path != token)
            why = f"starts with {quoted(token[0])}, which no import may"
            return finding("import-first-character", why, target, path, new, f"Write {quoted(f'@{new.strip()}')}.")
        if path != token:
            why = f"is spoilt by the {quoted(token[len(path) :])} that touches it"
            return finding("import-punctuation", why, target, path, f"{path} ", "Put a space after the path.")
    for old, path in _with_spaces(site):
        # In `@import "../../a.md"`, the dots take back the name that has the space.
        if (
            " " in path
            and (target := _file(checked, site, path))
            and " " in paths.relative(target, paths.parent(site.importer))
        ):
            new = path.replace(" ", "\\ ") + " " * bool(site.after[len(old) : len(old) + 1].strip())
            why = "is not how the client takes a path with a space in it"
            return finding("import-space", why, target, old, new, f"Write {quoted(f'@{new.strip()}')}.")
    directive = _DIRECTIVE.match(site.after)
    if directive and (target := _file(checked, site, directive[1])) and not checked.loads(target):
        why, remedy = "is taken for a path, not for a keyword", f"Write {quoted(f'@{directive[1]}')}."
        return finding("import-space", why, target, directive[0], directive[1], remedy)
    return None


def _with_spaces(site: Site) -> Iterator[tuple[str, str]]:
    """Each stretch after the `@` that may be a path with spaces, and that path."""
    if found := _IN_QUOTES.match(site.after):
        yield found[0], found[1]
    words = site.after.split(" ", _MOST_WORDS)
    for count in range(1, min(len(words), _MOST_WORDS) + 1):
        stretch = " ".join(words[:count]).rstrip(_MARKS)
        yield stretch, stretch.replace("%20", " ")


def _misplaced(checked: CheckedLaunch, decision: Decision, site: Site) -> Finding | None:
    path = site.token.path.rstrip(_MARKS)
    # A bare word may share its name with a script, and `@/lib/x.ts` is a common alias in code.
    is_alias = path.startswith("/") and paths.extension(path) not in _DOCUMENTS
    if is_alias or not (paths.extension(path) or "/" in path or path[:1].isupper()):
        return None
    target = _from_another_folder(checked, decision, path)
    if target is None or target == site.importer:
        return None
    right = paths.relative(target, paths.parent(site.importer)).replace(" ", "\\ ")
    return site.finding(
        "import-wrong-base",
        f"{quoted(site.written)} counts from this file's folder, so {checked.priced(target)} is not found.",
        f"Write {quoted(f'@{right}')}.",
        tokens=checked.cost(target),
        lowered="note" if checked.loads_at_start(target) else None,
        proposals=(site.respelled(path.replace(" ", "\\ "), right, target),),
    )


def _from_another_folder(checked: CheckedLaunch, decision: Decision, path: str) -> str | None:
    own = paths.parent(checked.real(decision.chain[-1].path))
    above = [folder for folder in reversed(paths.lineage(own)) if paths.is_within(folder, checked.root)]
    importers = [paths.parent(place.path) for place in decision.chain]
    # The user's own files serve every project, so this one's folders say nothing about them.
    folders = [*above, *importers, *([checked.setup.cwd, paths.child(own, ".claude")] if above else [])]
    spellings = dict.fromkeys((path.lstrip("/"), re.sub(r"\A(?:\.\./)+", "", path.lstrip("/"))))
    targets = (paths.join(folder, spelling) for spelling in spellings for folder in folders)
    return next((target for target in targets if target != decision.path and checked.fs.is_file(target)), None)


def _absent(checked: CheckedLaunch, decision: Decision, site: Site) -> Finding | None:
    path, written = site.token.path.rstrip(_MARKS), quoted(site.written)
    target = paths.locate(path, paths.parent(site.importer), checked.launch.home)
    if decision.reason is Reason.BAD_FIRST_CHARACTER or _TEMPLATE.search(path) or checked.is_unknown(target):
        return None
    if checked.fs.is_folder(target):
        if not (path.startswith(_EXPLICIT) or path.endswith("/")):
            return None
        problem = f"{written} names a folder, so it loads nothing."
        return site.finding("import-missing", problem, "Import each file in it, or drop the `@`.", lowered="note")
    is_certain = path.startswith(_EXPLICIT) or paths.extension(path) in _DOCUMENTS
    if not (is_certain or _looks_like_a_file(checked, site, path)) or checked.index.may_exist_elsewhere(target):
        return None
    problem = f"{written} loads nothing, because {checked.names(target)} does not exist."
    if (spelled := checked.index.spelled(target)) and spelled != target:
        right = paths.relative(spelled, paths.parent(site.importer)).replace(" ", "\\ ")
        proposals = (site.respelled(path, right, spelled),)
        remedy = f"Letter case counts: write {quoted(f'@{right}')}."
        return site.finding("import-missing", problem, remedy, tokens=checked.cost(spelled), proposals=proposals)
    if path.startswith("~/") and paths.is_within(site.importer, checked.root):
        return site.finding("import-missing", problem, "That is fine if each user may keep one.", lowered="note")
    namesakes = [one for one in checked.index.files_by_name.get(paths.name(target).lower(), ()) if one != target]
    hint = f"; there is a {checked.names(namesakes[0])}." if len(namesakes) == 1 else "."
    remedy = f"Correct the path or drop the `@`{hint}"
    return site.finding("import-missing", problem, remedy, lowered=None if is_certain else "warning")


def _looks_like_a_file(checked: CheckedLaunch, site: Site, path: str) -> bool:
    """`@mock.patch`, `@example.org` and `@scope/chart.js` end as files do, too."""
    extension = paths.extension(path)
    if extension not in checked.client.text_extensions or path.startswith("/"):
        return False
    if "/" not in path:
        return extension in _DATA
    top = paths.join(paths.parent(site.importer), path.partition("/")[0])
    return checked.fs.is_folder(top) or not (site.before.strip("-* ") or site.after[len(path) :].strip())


def _never_tokens(checked: CheckedLaunch) -> Iterator[Finding]:
    """`@ a.md` and `(@a.md)`, of which the client takes no notice, so that there is no decision to read."""
    for file in checked.wanted:
        raw, folder = file.source.raw, paths.parent(file.real)
        if "@" not in raw or file.scope == "auto_memory" or paths.extension(file.path) != ".md":
            continue
        loaded = set(file.source.document.source_lines)
        for number, line in prose.outside_fences(raw):
            if "@" not in line or number not in loaded or line.startswith(("    ", "\t")):
                continue
            for code, why, path, edit in _near_tokens(number, prose.without_code(line)):
                target = paths.locate(path, folder, checked.launch.home)
                if checked.fs.is_file(target) and not checked.loads(target):
                    proposal = Proposal(Fix("Set the import apart with spaces", (edit,)), loading(target))
                    yield Finding(
                        code,
                        file.real,
                        number,
                        f"{quoted(edit.old)} is no import, because {why}, so {checked.priced(target)} does not load.",
                        f"Write {quoted(f'@{path}')} between spaces.",
                        (edit.column, edit.column + len(edit.old)),
                        checked.cost(target),
                        lowered="warning",
                        subject=edit.old,
                        proposals=(proposal,),
                    )


def _near_tokens(number: int, line: str) -> Iterator[tuple[str, str, str, TextEdit]]:
    if found := _SIGN_THEN_SPACE.fullmatch(line):
        edit = TextEdit(number, found.start(1) - 1, f"@{found[1]}{found[2]}", f"@{found[2]}")
        yield "import-space", "a space follows the `@`", found[2], edit
    for found in _AFTER_MARK.finditer(line):
        new = f" {found[0]}" + " " * bool(line[found.end() : found.end() + 1].strip())
        why = f"{quoted(line[found.start() - 1])} touches the `@`"
        yield "import-punctuation", why, found[1], TextEdit(number, found.start(), found[0], new)


def _file(checked: CheckedLaunch, site: Site, path: str) -> str | None:
    target = paths.locate(path.replace("\\ ", " "), paths.parent(site.importer), checked.launch.home)
    return target if path and checked.fs.is_file(target) else None
