"""Imports that load more, or sooner, than their author thinks."""

import re
from collections import Counter
from collections.abc import Iterator

from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.finding import Finding
from ctxsim.analysis.checks.import_sites import Site, Sites
from ctxsim.analysis.checks.wording import quoted
from ctxsim.report.wording import counted

INDEX_ENTRIES = 5
INDEX_TOKENS = 2_000
_WORD = re.compile(r"[^\W\d_]{2}")


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    sites, entries, weights = Sites(checked), dict[str, list[Site]](), Counter[str]()
    for file in checked.instructions.values():
        if not file.imported_by or not (naming := sites.at(file.imported_by[-1], file.path)):
            continue
        site, importer = naming[0], checked.instructions.get(file.imported_by[-1].path)
        loads = f"{checked.priced(file.path)} loads {checked.when(file)}"
        if all(other.is_quoted for other in naming) and not _is_also_meant(checked, site):
            problem = f"In a list item, {quoted(site.written)} imports even from code or a comment, so {loads}."
            remedy = "Drop the `@`, or move it out of the list."
            yield site.finding("import-accidental", problem, remedy, tokens=file.tokens)
        elif importer and importer.patterns and not file.patterns:
            problem = f"An import does not wait for its rule's `paths`, so {loads}."
            remedy = "Give that file the same `paths`, or move its text into the rule."
            yield site.finding("import-loads-early", problem, remedy, tokens=file.tokens)
        elif _WORD.search(site.before + site.after[len(site.token.token) :]):
            entries.setdefault(file.imported_by[-1].path, []).append(site)
            weights[file.imported_by[-1].path] += file.tokens
    for path, described in entries.items():
        if len(described) >= INDEX_ENTRIES and weights[path] >= INDEX_TOKENS and path in checked.instructions:
            yield Finding(
                "import-index",
                described[0].importer,
                min(site.token.line for site in described),
                f"These {len(described):,} imports read like a table of contents, but all of them load "
                f"{checked.when(checked.instructions[path])} ({counted(weights[path], 'token')}).",
                "Drop the `@` from those that the model should read only when it needs them.",
                tokens=weights[path],
            )


def _is_also_meant(checked: CheckedLaunch, site: Site) -> bool:
    source = checked.source(site.importer)
    tokens = source.document.imports if source else ()
    return any(token.path == site.token.path and token.origin == "text" for token in tokens)
