"""Small projects with mistakes and waste in them. Each paragraph has a word of its own, by which it is followed."""

from itertools import count

from ctxsim.fs.interface import Link

SOURCES = {"api/a.ts": "", "api/db/b.sql": "", "web/c.tsx": ""}
WORDS = ["check", "each", "request", "never", "trust", "header", "keep", "names", "short", "prefer", "cursor", "tests"]
DOCUMENTS = ["docs/guide.md", "docs/my notes.md", "api/notes.md", "notes.md", ".claude/notes.md", "private.md", ".env"]
IMPORTS = ["@{}", "- @{}", "See @{} for details.", "See (@{}) too.", "Read @{}。", "@ {}", "[The text]({})", "@./{}"]
SCOPES = ["", "paths: api/**", "paths: ./web/*.tsx", "globs: '**/*.sql'", "applyTo: web/**", "globs: nowhere/*.go"]
INSTRUCTIONS = ["CLAUDE.md", "AGENTS.md", "claude.md", ".claude/CLAUDE.md", "api/CLAUDE.md", "api/AGENTS.md"]
INSTRUCTIONS += ["web/AGENTS.md", "web/Claude.md", "CLAUDE.local.md", ".claude/CLAUDE.local.md"]
IGNORED = [".claude/", "*.local.md", "/notes.md", "docs/", ".claude/rules/b.*", "api/CLAUDE.md"]


class ProjectMaker:
    def __init__(self, random):
        self.random, self.numbers = random, count()

    def files(self):
        pick, some = self.random.choice, self.some
        ignored = ["private.md", ".env", *some(IGNORED, 0.15)]
        files = {".git/HEAD": "ref: refs/heads/main\n", ".gitignore": "\n".join(ignored), **SOURCES}
        files |= {name: self.text(name, imports=0.1) for name in DOCUMENTS}
        files |= {
            name: self.text(name) for name in {pick(INSTRUCTIONS[:2]): 0, **dict.fromkeys(some(INSTRUCTIONS, 0.2))}
        }
        footer = f"\n{self.paragraph()}\n" * (self.random.random() < 0.3)
        for stem in some(["a", "b", "c", "README"], 0.6):
            name, scope = f".claude/rules/{stem}{pick(['.md', '.md', '.mdc'])}", pick(SCOPES)
            files[name] = f"---\n{scope}\n---\n" * bool(scope) + self.text(name, imports=0.1) + footer
            if self.random.random() < 0.25:
                files[pick([f".cursor/rules/{stem}.mdc", f"docs/{stem}-link.md"])] = name
        if self.random.random() < 0.15:
            files[".claude/settings.json"] = '{"claudeMdExcludes": ["api/CLAUDE.md"]}'
        return {name: self.saved(name, text, files) for name, text in files.items()}

    def saved(self, name, text, files):
        if text in files:
            return Link("../" * name.count("/") + text)
        is_odd = name.endswith(".md") and self.random.random() < 0.15
        return (text.replace("\n", "\r\n") if is_odd else text).encode()

    def some(self, items, share):
        return [item for item in items if self.random.random() < share]

    def paragraph(self):
        return f"Mark{next(self.numbers)}z {' '.join(self.random.choices(WORDS, k=self.random.randint(6, 30)))}."

    def text(self, name, imports=0.5):
        blocks = []
        for _ in range(self.random.randint(1, 3)):
            blocks += [f"{'#' * self.random.randint(1, 3)} Part {next(self.numbers)}", self.paragraph()]
            if self.random.random() < imports:
                target = "../" * name.count("/") * (self.random.random() < 0.8) + self.random.choice(DOCUMENTS)
                blocks.append(self.random.choice(IMPORTS).format(target.replace(" ", self.random.choice([" ", "\\ "]))))
        return "\n\n".join(blocks) + "\n"

    def destination(self):
        """Return a destination, and its options."""
        return self.random.choice(
            [
                (".claude/rules/moved.md", {"paths": [self.random.choice(["api/**", "*.tsx", "*.go"])]}),
                (".claude/rules/a.md", {}),
                (".claude/skills/moved/SKILL.md", {"description": "Use it."}),
                *((name, {}) for name in ("api/CLAUDE.md", "api/db/CLAUDE.md", "web/CLAUDE.md", "web/CLAUDE.local.md")),
            ]
        )
