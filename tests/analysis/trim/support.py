"""Small set-ups, each of which gives one kind of proposal."""

import json

ROOT = "/home/dev/proj"
SKILLS = ("deploy", "review", "release", "triage", "audit", "onboard")
FOOTER = "*Part of the handbook of the shop, which the platform team keeps up to date in its own repository.*"
SUMMARY = "- **Releases**: tag the commit, wait for the staging checks, then promote the build."
RULE = ".claude/rules/releases.md"


def document(title, steps=8):
    """No two titles give the same paragraphs."""
    about = "tag the commit, wait for the staging checks and promote the build"
    return f"# {title}\n" + "".join(f"\nStep {step} of {title}: {about}.\n" for step in range(steps))


def skills(names=SKILLS, description="Runs the {} procedure from the first step to the last, and reports the result"):
    text = "---\ndescription: {}\n---\nThe steps of {}.\n"
    return {f".claude/skills/{name}/SKILL.md": text.format(description.format(name), name) for name in names}


def skill_rows(names):
    return "".join(f"| `/{name}` | What we use whenever a {name} is due, in our own words |\n" for name in names)


SKILL_HEADER = "| Skill | Purpose |\n| --- | --- |\n"
PACKAGES = ("api", "web", "jobs", "billing", "search")
PROJECTS = {
    "summarised": {"CLAUDE.md": f"# Shop\n\n{SUMMARY} Full rule: @{RULE}\n", RULE: document("Releases")},
    "contents": {
        "CLAUDE.md": "# Shop\n\n- Schema: @docs/schema.md\n- Queues: @docs/queues.md\n- Mail: @docs/mail.md\n",
        **{f"docs/{name}.md": document(name) for name in ("schema", "queues", "mail")},
    },
    "rule-index": {
        "CLAUDE.md": "# Shop\n",
        ".claude/rules/README.md": document("How to write a rule"),
        ".claude/rules/money.md": "Money is in cents.\n",
    },
    "listing-table": {"CLAUDE.md": f"# Skills\n\n{SKILL_HEADER}{skill_rows(SKILLS)}\nAsk first.\n", **skills()},
    "file-index": {
        "CLAUDE.md": "# Shop\n\n"
        + "".join(f"- `{name}/CLAUDE.md`: the conventions of the {name} package and its tests\n" for name in PACKAGES),
        **{f"{name}/CLAUDE.md": f"Keep {name} small.\n" for name in PACKAGES},
    },
    "scope-key": {".claude/rules/web.md": f"---\nglobs: web/**\n---\n{document('Web')}", "web/a.ts": ""},
    "stated-scope": {".claude/rules/sql.md": "# SQL\n\n**Applies to:** `db/`, `**/*.sql`\n\nName it.\n", "db/a.py": ""},
    "imported-rule": {
        "CLAUDE.md": "@.claude/rules/ops.md\n",
        ".claude/rules/ops.md": f"---\npaths: ops/**\n---\n{document('Operations')}",
        "ops/run.sh": "",
    },
    "duplicate": {".claude/rules/style.md": document("Style"), ".claude/rules/ts/style.md": document("Style")},
    "footer": {f".claude/rules/{name}.md": f"{document(name, 1)}\n---\n\n{FOOTER}\n" for name in ("a", "b", "c")},
}


def settings(changes, name="settings.json"):
    return json.loads(changes[f"{ROOT}/.claude/{name}"])
