"""Each case of tests/cases/reports is what a user ran into. `why` must tell that user the cause."""

import pytest

from tests.support import recordings

OLD, NEW = "2.1.240", "2.1.358"
MEMORY = "~/.claude/projects/-home-dev-proj/memory/MEMORY.md"

# case, client, events played, file and line, loaded, reason, what the answer says
REPORTS = [
    ("13344-plugins-share-a-folder", NEW, 0, "~/.claude/plugins/cache/shop/art/1.0.0/skills/paint/SKILL.md", False,
     "not_found", ["It looks in .claude/skills and in enabled plugins"]),
    ("299-full-before-first-prompt", NEW, 0, "~/.claude/agents/helper30.md", False, "listed",
     ["its entry in the listing (505 tokens)"]),
    ("47482-style-name-differs", NEW, 0, "~/.claude/output-styles/terse.md", True, "system_prompt", ["style Terse"]),
    ("64606-skill-descriptions-dropped", NEW, 0, ".claude/skills/job24/SKILL.md", False, "listed",
     ["dropped from the listing, which holds 8,000 characters"]),
    ("85489-automatic-compaction", NEW, 2, ".claude/rules/part7.md", True, "path_glob_match", ["14,284 tokens"]),
    ("14757-links-checked-out-as-text", NEW, 0, "CLAUDE.md", True, "session_start",
     ["holds only the path `AGENTS.md`", "`git config core.symlinks true`"]),
    ("14757-links-checked-out-as-text", NEW, 0, ".claude/skills/ship/SKILL.md", False, "missing",
     [".claude/skills:1: This file holds only the path `../.agents/skills`"]),
    ("30230-config-dir-both-load", OLD, 0, "~/.claude/CLAUDE.md", True, "session_start",
     ["the home folder is above this project", "`/home/dev/.claude/**` to `claudeMdExcludes`", "save 16 tokens"]),
    ("325900-worktree-lacks-ignored-files", NEW, 0, "CLAUDE.local.md", False, "missing",
     ["A worktree gets no file that git ignores", "`.worktreeinclude`"]),
    ("4002-large-file-read", NEW, 4, ("docs/design.md", 1502), False, "not_included",
     ["not in the part of the file that the read holds", "only its start, because it is over the 25,000 tokens"]),
    ("4002-large-file-read", NEW, 4, "docs/spec.md", False, "not_referenced",
     ["got none of it, because it is over the 25,000 tokens that a mention attaches"]),
    ("4002-large-file-read", NEW, 4, "docs/vast.md", False, "not_referenced",
     ["none of it, because it is over 256 KiB"]),
    ("55750-start-hook-preview", NEW, 0, ("notes/team.md", 252), False, "cut", ["the cap on a hook's output"]),
    ("65120-tool-hook-plain-output", NEW, 1, ".claude/settings.json", False, "hook_silent",
     ["plain text from a PostToolUse hook", "is not inside `hookSpecificOutput`", '"hookEventName": "PostToolUse"']),
    ("16299-scoped-rule-at-start", NEW, 1, ".claude/rules/orders/totals.md", False, "waiting",
     ["plants/list.py does not match `orders/**/*`", "`read:orders/cart/sum.py` would load it"]),
    ("17204-globs-key", NEW, 0, ".claude/rules/globs.md", True, "session_start",
     ["Only `paths` makes a rule wait for a file; Claude Code ignores `globs`"]),
    ("24460-lost-after-compact", NEW, 7, "pumps/CLAUDE.md", False, "not_among_newest",
     ["lost at step 7 (compact)", "misc/e.c, misc/d.c, misc/c.c, misc/b.c and misc/a.c", "`read:pumps/valve.c`"]),
    ("29423-subagent-instructions", NEW, 2, "CLAUDE.md", True, "session_start",
     ["The subagent of step 2 (subagent:Explore) started without it"]),
    ("29423-subagent-instructions", NEW, 2, ".claude/rules/loans.md", False, "waiting",
     ["(subagent:general-purpose) had it, but a subagent's context is its own"]),
    ("29595-worktree-twice", NEW, 1, "/home/dev/proj/.claude/rules/py.md", False, "main_checkout",
     ["belongs to the main checkout, not to this worktree"]),
    ("38487-write-new-file", OLD, 1, ".claude/rules/jobs.md", False, "waiting",
     ["step 1 (write:jobs/fresh.rb): in 2.1.240 a write or an edit loads nothing"]),
    ("39811-memory-past-200-lines", NEW, 0, MEMORY, True, "session_start", ["lines 201-213 are cut off"]),
    ("39811-memory-past-200-lines", NEW, 0, (MEMORY, 213), False, "cut",
     ["only the first 200 lines of the index load, and the cutoff falls after line 200"]),
    ("6235-agents-md-only", OLD, 1, "AGENTS.md", False, "not_supported",
     ["Claude Code 2.1.240 does not read it", "`@AGENTS.md`", "2.1.358 would load it"]),
    ("66027-import-in-scoped-rule", NEW, 0, "guides/rust.md", True, "include",
     [".claude/rules/rust.md:5 imports it", "waits for a matching file, but what it imports does not"]),
    ("78697-ancestor-import", NEW, 1, "../HOUSE.md", False, "outside_import",
     ["../CLAUDE.md:1 imports it from outside the launch folder", "--approve-imports", "launched in ~/proj"]),
    ("86060-import-then-punctuation", OLD, 0, "a.md", False, "missed_import",
     ["CLAUDE.md:1 names `a.md:`", "`:` is taken as part of the name", "2.1.358 would load it"]),
    ("88565-shell-instead-of-read", NEW, 1, "db/CLAUDE.md", False, "waiting",
     ["does not count this command as a view of db/001.sql"]),
    ("88565-shell-instead-of-read", OLD, 2, ".claude/rules/sql.md", False, "waiting",
     ["(bash:cat db/001.sql): in 2.1.240 a shell command loads nothing"]),
    ("88813-import-wrong-base", NEW, 0, "notes/deploy.md", False, "missed_import",
     ["notes/index.md:1 names `notes/notes/deploy.md`", "from the folder of the file that holds it", "`@deploy.md`"]),
    ("90523-rules-linked-from-outside", NEW, 1, ".claude/rules/style.md", False, "link_leaves_folder",
     ["a link to ~/team/style.md, outside the launch folder"]),
    ("90523-rules-linked-from-outside", NEW, 1, ".claude/rules/pack/go.md", False, "link_leaves_folder",
     ["skips .claude/rules/pack, since it is a link to ~/team/pack"]),
    ("90523-rules-linked-from-outside", NEW, 1, ".claude/rules/inside.md", True, "session_start",
     ["the model sees it as shared/inside.md"]),
]  # fmt: skip


@pytest.mark.parametrize("report", REPORTS, ids=lambda report: report[0])
def test_why_tells_the_cause(report):
    name, client, played, subject, loaded, reason, phrases = report
    case = recordings.load(f"reports/{name}")
    session = recordings.play(case | {"events": case.get("events", [])[:played]}, client=client)
    why = session.why(*subject) if isinstance(subject, tuple) else session.why(subject)
    assert (why.loaded, why.reason) == (loaded, reason)
    assert [phrase for phrase in phrases if phrase not in why.message] == [], why.message


def test_no_report_is_left_out():
    assert {f"reports/{report[0]}" for report in REPORTS} == set(recordings.names("reports"))
