"""The table of all findings. A code never changes its meaning; docs/checks.md has an entry for each."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Code(NamedTuple):
    severity: Severity
    """The most severe that it can be. A finding with weaker evidence or a smaller loss takes a lower one."""
    summary: str
    about_size: bool = False
    """It is about the size of text that loads as it was meant to, so it does not count against a fix."""
    is_overrun: bool = False
    """It is over a limit, and `--since` reports it again whenever it grows."""
    by_cost: bool = False
    """Its findings come last among those of their severity, the most expensive first."""


CODES: Mapping[str, Code] = {
    # imports.py, import_paths.py
    "import-missing": Code("error", "An import names no file."),
    "import-wrong-base": Code("error", "An import is written from another folder than that of its file."),
    "import-punctuation": Code("error", "Punctuation touches an import and breaks it."),
    "import-space": Code("error", "A space ends an import too early."),
    "import-first-character": Code("error", "An import starts with a character that Claude Code refuses."),
    "import-extension": Code("warning", "An import has an extension that Claude Code does not load."),
    "import-too-deep": Code("error", "An import is one hop more than Claude Code follows."),
    "import-outside": Code("warning", "An import leaves the launch folder without approval."),
    "import-in-html": Code("error", "An HTML block hides an import."),
    "import-in-fence": Code("error", "A code fence that is not closed hides an import."),
    "import-excluded": Code("warning", "`claudeMdExcludes` drops an imported file."),
    "import-accidental": Code("warning", "Code or a comment in a list item imports a file."),
    "import-loads-early": Code("warning", "A path rule's import loads without waiting for the rule."),
    "import-index": Code("note", "Imports serve as a table of contents, and so all load at once."),
    # rules.py, patterns.py
    "unknown-rule-key": Code("warning", "A rule is scoped with a key that Claude Code ignores."),
    "broken-frontmatter": Code("error", "A rule's `paths` cannot be read, so the rule always loads."),
    "paths-ignored": Code("warning", "`paths` is in a file that is not loaded as a rule."),
    "rule-extension": Code("warning", "A rule's name does not end in `.md`."),
    "rule-link-skipped": Code("warning", "A link in a rules folder is not followed."),
    "rule-index-file": Code("warning", "A rules folder's own README or index loads as a rule."),
    "pattern-never-matches": Code("error", "A pattern is written so that it cannot match."),
    "pattern-matches-nothing": Code("warning", "A pattern names a folder or file that is not there."),
    "pattern-any-depth": Code("note", "`dir/**` also matches deeper folders of that name."),
    # files.py, texts.py, settings.py
    "misnamed-file": Code("warning", "An instruction file has the wrong letter case or place."),
    "agents-md-not-loaded": Code("warning", "An AGENTS.md never loads."),
    "file-skipped": Code("error", "Claude Code skips an instruction file that it finds."),
    "link-as-text": Code("warning", "A link was checked out as a text file that holds its target."),
    "not-utf-8": Code("error", "An instruction file loads garbled."),
    "text-in-frontmatter": Code("warning", "Text is taken for frontmatter, or frontmatter for text."),
    "unclosed-comment": Code("warning", "An HTML comment is not closed where it was meant to be."),
    "long-file": Code(
        "warning", "An instruction file is over 200 lines or 40,000 characters.", about_size=True, by_cost=True
    ),
    "invalid-settings": Code("error", "Claude Code ignores a settings file."),
    "exclude-matches-nothing": Code("warning", "A pattern of `claudeMdExcludes` excludes no file."),
    # repeats.py
    "repeated-paragraph": Code("warning", "One context holds a paragraph twice.", by_cost=True),
    "copied-listing": Code("warning", "A table repeats the listing of skills or agents.", by_cost=True),
    "identical-stubs": Code("note", "Many nested files hold the same few lines."),
    # other_tools.py, surroundings.py
    "other-tool-rule": Code("note", "A Cursor or Copilot rule has no counterpart, or one with another scope."),
    "missing-in-worktree": Code("warning", "A worktree lacks instruction files that git ignores."),
    "home-as-project": Code("warning", "~/.claude loads as a project's, although CLAUDE_CONFIG_DIR is elsewhere."),
    "additional-directory": Code("note", "The skills of a folder in `additionalDirectories` are not listed."),
    # references.py
    "dead-path": Code("warning", "Instructions name a file or folder that was deleted or renamed."),
    "dead-link": Code("warning", "Instructions link to a file that was deleted or renamed."),
    "dead-script": Code("warning", "Instructions name a script that package.json no longer has."),
    # memory.py, lost_memory.py
    "memory-not-found": Code("warning", "Memory exists, but Claude Code looks for it in another place."),
    "memory-cut": Code("error", "Lines of a memory index are past the cutoff.", is_overrun=True),
    "memory-near-cutoff": Code("warning", "A memory index is close to the cutoff."),
    "memory-broken-link": Code("warning", "A memory index links to nothing."),
    "memory-unindexed": Code("warning", "No line of a memory index leads to a topic file."),
    "memory-stale-path": Code("note", "A memory names a path that is not in the repository."),
    "memory-relative-date": Code("note", "A memory gives a date relative to an unknown day."),
    "memory-expired": Code("note", "A memory's end date has passed."),
    # definitions.py
    "skill-squeezed-out": Code("warning", "A skill's description does not fit in the listing."),
    "skill-misplaced": Code("warning", "A skill is not where Claude Code looks for one."),
    "command-index-file": Code("note", "A commands folder's own README or index is listed as a command."),
    "malformed-definition": Code("warning", "Claude Code skips an agent, hook, plugin, style or MCP file."),
    # hooks.py
    "hook-script-missing": Code("warning", "A hook runs a script that is not there."),
    "hook-output-ignored": Code("warning", "A hook prints text in a form that does not reach the model."),
    "hook-over-cap": Code("warning", "A hook prints more than reaches the model."),
    # launches.py
    "lost-in-package": Code("warning", "Something stops loading when Claude Code is launched in a package."),
    "differs-on-client": Code(
        "warning", "A file loads differently on another Claude Code version that the team lists."
    ),
    # platforms.py
    "differs-on-platform": Code("warning", "A file loads on only some of the team's platforms."),
    # budgets.py
    "start-budget": Code("error", "The start is over its budget.", is_overrun=True),
    "read-budget": Code("error", "One read loads more than its budget.", is_overrun=True),
    "path-budget": Code("error", "A read under a pattern loads more than its budget.", is_overrun=True),
    "large-start": Code("note", "Over 50,000 characters load at the start, and no budget is set."),
    "large-read": Code("warning", "One read loads over 20,000 tokens, and no budget is set.", about_size=True),
    "large-agent-listing": Code("warning", "The descriptions of the agents take over 5,000 tokens.", about_size=True),
}
