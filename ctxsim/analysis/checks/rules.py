"""Rules that load always when they were meant to wait, or not at all."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.finding import Finding, Fix, Proposal, TextEdit
from ctxsim.analysis.checks.import_sites import Sites, loading
from ctxsim.analysis.checks.wording import listed, quoted
from ctxsim.engine.decisions import Reason
from ctxsim.engine.instructions.places import owner
from ctxsim.report.wording import counted
from ctxsim.text.patterns.pattern_set import conditions
from ctxsim.text.yaml import frontmatter

_OTHER_KEYS = "globs?|applyTo|applies_?To|apply[-_]to|fileMatchPattern|file_?patterns?|paths?"
_SCOPING_KEY = re.compile(rf"({_OTHER_KEYS}) *:", re.IGNORECASE)
_BARE_ITEM = re.compile(r"""([ \t]*- +)([*{\[!&@`%][^"'#]*?) *(?: #.*)?""")
_LATE_BLOCK = re.compile(r"\A\ufeff?(\s*+(?:<!--.*?-->\s*+)?)-{3,}+[ \t\r]*\n(?:[\w \t-].*\n){0,40}?paths *:")
_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")
_INDEX_NAMES = ("readme.md", "index.md", "_index.md")


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    sites = Sites(checked)
    for file in checked.wanted:
        if file.is_rule and not file.patterns:
            found = _unreadable(checked, file) or _unknown_key(checked, file) or _index_file(checked, file)
            yield from filter(None, [found])
    for file in checked.instructions.values():
        if not (file.is_rule or file.patterns or file.scope == "auto_memory"):
            yield from _paths_ignored(checked, sites, file)
    yield from _wrong_extensions(checked)
    yield from _skipped_links(checked)


def _waiting(path: str) -> Callable[[CheckedLaunch], bool]:
    return lambda checked: path in checked.instructions and bool(checked.instructions[path].patterns)


def _always(checked: CheckedLaunch, file: CheckedFile) -> str:
    return f"so this rule loads {checked.when(file)} ({counted(file.tokens, 'token')})"


def _block(raw: str) -> list[tuple[int, str]]:
    """The numbered lines of what its author takes for frontmatter."""
    if frontmatter.split(raw)[0] is None:
        return []
    numbered = list(enumerate(prose.lines(raw), 1))[1:]
    end = next((index for index, (_, line) in enumerate(numbered) if line.startswith("---")), 0)
    return numbered[:end]


def _quoting(raw: str) -> tuple[TextEdit, ...]:
    items = ((number, _BARE_ITEM.fullmatch(line[:1000])) for number, line in _block(raw))
    return tuple(TextEdit(number, item.end(1), item[2], f"'{item[2]}'") for number, item in items if item)


def _renaming(raw: str) -> TextEdit | None:
    keys = [TextEdit(number, 0, key[1], "paths") for number, line in _block(raw) if (key := _SCOPING_KEY.match(line))]
    return keys[0] if keys and all(edit.old != "paths" for edit in keys) else None


def _unreadable(checked: CheckedLaunch, file: CheckedFile) -> Finding | None:
    raw = file.source.raw
    parsed, edits = frontmatter.parse(raw, checked.client.yaml), _quoting(raw)
    line = next((number for number, text in _block(raw) if re.match(r"\s*paths *:", text)), None)
    fix = Fix("Put the patterns in quotes", edits)
    if parsed.status == "none":
        if not (late := _LATE_BLOCK.match(raw[:8000])):
            return None
        line, why = 1, "The frontmatter is not recognised"
        remedy = "It must open with `---` on the very first line, and close with `---`."
        blank = late[1] if late[1].isspace() else ""
        fix = Fix("Remove the empty lines above the frontmatter", (TextEdit(1, late.start(1), blank, ""),))
    elif line is None or file.source.conditions:
        return None
    elif parsed.status == "broken" and edits:
        line, why = edits[0].line, f"Without quotes, {quoted(edits[0].old)} is not valid YAML"
        remedy = "Put each pattern in quotes."
    elif parsed.status == "broken":
        why, remedy = "The client cannot read this frontmatter as YAML", "Correct its quotes, brackets and indents."
    elif "paths" not in parsed.values:
        why = "`paths` is not a key of the frontmatter as the client reads it"
        remedy = "Start its line with `paths: `, and have no `---` above it but the first."
    elif isinstance(parsed.values["paths"], dict) or edits[:1] and not edits[0].old.startswith("*"):  # noqa: RUF021
        why, remedy = "`paths` holds no string", "Put each pattern in quotes."
    else:
        return None
    proposals = (Proposal(fix, _waiting(file.path)),) if any(edit.old for edit in fix.edits) else ()
    problem = f"{why}, {_always(checked, file)}."
    return Finding("broken-frontmatter", file.real, line, problem, remedy, tokens=file.tokens, proposals=proposals)


def _unknown_key(checked: CheckedLaunch, file: CheckedFile) -> Finding | None:
    raw = file.source.raw
    if (rename := _renaming(raw)) is None:
        return None
    parsed = frontmatter.parse(raw, checked.client.yaml)
    if parsed.values.get("alwaysApply") is True:
        return None
    edits, remedy = (rename, *_quoting(raw)), "Rename it to `paths:`, and put each pattern in quotes."
    if parsed.status != "broken":
        meant = conditions(replace(parsed, values={"paths": parsed.values.get(rename.old)}), checked.client.patterns)
        if meant is None or any(pattern.text in ("*", "**", "**/*") for pattern in meant.patterns):
            return None
        base = owner(file.path) if file.scope == "project" else checked.setup.cwd
        reach = counted(sum(1 for _ in checked.index.selected(meant.patterns, base)), "file")
        written = listed([quoted(text) for text in dict.fromkeys(pattern.written for pattern in meant.patterns)])
        edits, remedy = (rename,), f"Rename it to `paths:` to load it only for {written} ({reach})."
    return Finding(
        "unknown-rule-key",
        file.real,
        rename.line,
        f"`{rename.old}:` is ignored, {_always(checked, file)}.",
        remedy,
        (0, len(rename.old)),
        file.tokens,
        proposals=(Proposal(Fix(f"Rename `{rename.old}` to `paths`", edits), _waiting(file.path)),),
    )


def _index_file(checked: CheckedLaunch, file: CheckedFile) -> Finding | None:
    name, folder = paths.name(file.path).lower(), paths.parent(file.path)
    if name not in _INDEX_NAMES or "/rules/" not in file.path:
        return None
    if name != "readme.md" and sum(other in file.text for other in checked.fs.names(folder)) < 2:
        return None
    problem = f"Every `.md` file in a rules folder is a rule, {_always(checked, file)}."
    remedy = "If it is meant for people, move it out of the folder or give it another extension."
    return Finding("rule-index-file", file.real, 1, problem, remedy, tokens=file.tokens)


def _paths_ignored(checked: CheckedLaunch, sites: Sites, file: CheckedFile) -> Iterator[Finding]:
    if "paths" not in file.source.raw or paths.extension(file.path) != ".md" or not file.source.conditions:
        return
    loads = f"{checked.priced(file.path)} loads {checked.when(file)}"
    if file.imported_by:
        for site in sites.at(file.imported_by[-1], file.path)[:1]:
            problem = f"`paths` does not count in a file that is imported here, so {loads}."
            remedy = "Remove the import, and keep the file in `.claude/rules`."
            yield site.finding("paths-ignored", problem, remedy, tokens=file.tokens)
    else:
        line = frontmatter.parse(file.source.raw, checked.client.yaml).lines["paths"]
        problem = f"`paths` counts only in a rule, so {loads}."
        yield Finding("paths-ignored", file.real, line, problem, "Move it to `.claude/rules`.", tokens=file.tokens)


def _wrong_extensions(checked: CheckedLaunch) -> Iterator[Finding]:
    for decision in checked.decided(Reason.NOT_A_RULE):
        path = decision.path
        stem = path.removesuffix(".txt") if path.endswith(".md.txt") else path
        if paths.extension(stem) not in _MARKDOWN or not checked.wants(path) or checked.loads(path):
            continue
        right, raw = f"{stem.rpartition('.')[0]}.md", checked.fs.text(path) or ""
        if checked.fs.lstat(right) or paths.name(right).lower() in _INDEX_NAMES:
            continue
        title, key = f"Rename it to {paths.name(right)}", _renaming(raw)
        proposals = [Proposal(Fix(title, (), right), loading(right))]
        if key:
            proposals.append(Proposal(Fix(f"{title}, and `{key.old}` to `paths`", (key,), right), _waiting(right)))
        problem = f"A rule's name must end in `.md`, so {checked.priced(path)} never loads."
        tokens = checked.cost(path)
        yield Finding("rule-extension", path, 1, problem, f"{title}.", tokens=tokens, proposals=tuple(proposals))


def _skipped_links(checked: CheckedLaunch) -> Iterator[Finding]:
    waiting = [decision.path for decision in checked.decided(Reason.WAITING)]
    for decision in checked.decided(Reason.LINK_LEAVES_FOLDER, Reason.MISSING):
        path, entry = decision.path, checked.fs.lstat(decision.path)
        if decision.chain or entry is None or "/rules/" not in f"{path}/":
            continue
        # The walk meets the user's own links again, as those of a project above.
        if decision.reason is not Reason.MISSING and paths.is_within(path, checked.setup.config_dir):
            continue
        remedy = "Copy it in, or keep it in ~/.claude/rules, whose links may lead anywhere."
        if decision.reason is Reason.MISSING:
            target = paths.join(paths.parent(path), entry.target)
            if checked.index.may_exist_elsewhere(target):
                continue
            if checked.is_unknown(target):
                problem = "This link leaves the repository, so it loads only for users who approve outside imports."
            else:
                problem, remedy = f"This link leads to nothing ({quoted(entry.target)}).", "Correct it or delete it."
        elif decision in checked.conversation.latest.decisions:
            problem = f"This link leaves the launch folder, so {checked.priced(decision.detail)} loads only for users "
            problem += "who approve outside imports."
        elif checked.loads_at_start(path) or (
            checked.setup.imports_approved
            and checked.fs.is_folder(path)
            and not any(paths.is_within(rule, decision.detail) for rule in waiting)
        ):
            continue
        else:
            problem = f"This link leaves the launch folder, so a read never loads {checked.priced(decision.detail)}: "
            problem += "approval counts only at the start."
        yield Finding("rule-link-skipped", path, 1, problem, remedy, tokens=checked.cost(path))
