"""Generated monorepos. `python benchmarks/trees.py FOLDER [standard|large|wide]` writes one as a git repository."""

import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

_AREAS = ("src/api", "src/core", "src/ui", "src/ui/parts", "src/db", "src/util", "tests", "tests/unit", "docs", "tools")
_EXTENSIONS = (".ts", ".ts", ".ts", ".tsx", ".test.ts", ".py", ".py", ".md", ".json", ".css", ".sql", ".png")
_ANYWHERE = ("**/*.test.ts", "**/*.{ts,tsx}", "**/*.py", "**/*.sql", "**/docs/**")
_IN_PACKAGE = ("{0}/**", "{0}/src/api/**/*.ts", "{0}/src/**/*.{{css,tsx}}", "{0}/tests/**", "{0}/**/*.json")
_WORDS = "keep each handler small and name every test after the behaviour that it checks before you change a schema"


@dataclass(frozen=True)
class Size:
    files: int
    nested: int
    """Packages, each with a CLAUDE.md."""
    rules: int
    """Path rules at the top. Five match by name in any package; the others name one or two packages."""


STANDARD = Size(20_000, 100, 50)
LARGE = Size(200_000, 1_000, 500)


def files(size: Size = STANDARD) -> dict[str, str]:
    """Return the text of each file by its path, the same on every run. `Project.from_files` accepts the result."""
    chance = random.Random(0)
    packages = [f"packages/group{number // 20}/package{number}" for number in range(size.nested)]
    tree = {"CLAUDE.md": _prose(chance, "The repository", 30)}
    tree |= {f"{package}/CLAUDE.md": _prose(chance, package, chance.randint(3, 20)) for package in packages}
    for number in range(size.rules):
        owners = chance.choices(packages, k=chance.randint(1, 2))
        patterns = _ANYWHERE[number : number + 1] or [chance.choice(_IN_PACKAGE).format(owner) for owner in owners]
        listed = "".join(f'  - "{pattern}"\n' for pattern in patterns)
        text = _prose(chance, f"Rule {number}", chance.randint(2, 10))
        tree[f".claude/rules/rule{number}.md"] = f"---\npaths:\n{listed}---\n{text}"
    for number in range(size.files - len(tree)):
        folder = f"{packages[number % len(packages)]}/{chance.choice(_AREAS)}"
        tree[f"{folder}/file{number}{chance.choice(_EXTENSIONS)}"] = f"value = {number}\n"
    return tree


def wide_files() -> dict[str, str]:
    """Return a harder tree: 20,000 files in 2,000 folders, with patterns that must be tried in every folder.

    Its 100 nested CLAUDE.md files all hold the same paragraph, and the CLAUDE.md at the top has an import.
    """
    chance = random.Random(0)
    shared = _prose(chance, "In every package", 1)
    tree = {
        "CLAUDE.md": _prose(chance, "The repository", 30) + "\n@conventions.md\n",
        "conventions.md": _prose(chance, "Conventions", 10),
    }
    for number in range(100):
        tree[f"pkg{number}/CLAUDE.md"] = _prose(chance, f"Package {number}", chance.randint(3, 20)) + f"\n{shared}"
    for number in range(50):
        patterns = f'  - "pkg{number}/**/*.{{ts,py}}"\n  - "**/m{number}/*.go"\n'
        text = _prose(chance, f"Rule {number}", chance.randint(2, 10))
        tree[f".claude/rules/rule{number}.md"] = f"---\npaths:\n{patterns}---\n{text}"
    folders = [f"pkg{package}/m{module}" for package in range(100) for module in chance.sample(range(50), 19)]
    for number in range(20_000 - len(tree)):
        extension = chance.choice((".ts", ".py", ".go", ".md", ".json"))
        tree[f"{folders[number % len(folders)]}/file{number}{extension}"] = f"value = {number}\n"
    return tree


TREES = {"standard": files, "large": lambda: files(LARGE), "wide": wide_files}


def write(folder: Path, name: str = "standard") -> Path:
    """Write the named tree into `folder`, and commit it."""
    tree = TREES[name]()
    for parent in {path.rpartition("/")[0] for path in tree}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for path, text in tree.items():
        (folder / path).write_text(text, encoding="utf-8")
    git = ["git", "-C", str(folder), "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for words in (["init", "-q"], ["add", "--all"], ["-c", "gc.auto=0", "commit", "-qm", "Generate the tree"]):
        subprocess.run([*git, *words], check=True)
    return folder


def _prose(chance: random.Random, title: str, paragraphs: int) -> str:
    sentences = (" ".join(chance.choices(_WORDS.split(), k=24)).capitalize() for _ in range(paragraphs))
    return f"# {title}\n" + "".join(f"\n{sentence}.\n" for sentence in sentences)


if __name__ == "__main__":
    write(Path(sys.argv[1]), *sys.argv[2:3])
