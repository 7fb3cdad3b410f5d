"""A repeatable sample of the texts in a git repository, sorted into kinds and counted with `claude`."""

import hashlib
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path, PurePosixPath

from ctxsim.tokens import counter

MIN_BYTES = 500
MAX_CHARACTERS = 8000
FILES_PER_KIND = 80
LINE_NUMBERS = ("{:6}→", "{}\t")
"""As the Read tool of older and of newer versions writes them."""
NUMBERED_EVERY = 4
INSTRUCTIONS = re.compile(r"(^|/)(CLAUDE|AGENTS|SKILL)\.md$|(^|/)\.claude/.*\.md$")

_PROSE = {".md", ".mdx", ".rst"}
_TABLES = {".csv", ".tsv"}
_CODE = {".c", ".css", ".go", ".html", ".js", ".json", ".py", ".rs", ".sh", ".sql", ".toml", ".ts", ".tsx", ".vue"}
_CODE |= {".yaml", ".yml"}
_SCRIPTS = (
    ("Korean", "[\uac00-\ud7a3]", 0.05),
    ("Japanese", "[\u3041-\u30ff]", 0.03),
    ("Chinese", "[\u4e00-\u9fff]", 0.05),
    ("Cyrillic", "[\u0400-\u052f]", 0.1),
    ("other scripts", "[\u0370-\u1dff]", 0.1),
)
"""A text is of the first kind whose letters make up this share of it. Japanese uses Chinese characters too."""
_ENGLISH = re.compile(r"(?i)\b(?:the|and|for|with|when|use|not|this|that|are|from|you)\b")
_FOREIGN = re.compile(r"(?i)\b(?:de|la|le|que|und|der|die|di|dan|yang|bir|ve|för|och|na|się|của|và|az|și|ya)\b")


@dataclass(frozen=True)
class Sample:
    repository: str
    path: str
    kind: str
    text: str
    tokens: int


def sample(repository: Path, tokenizer: str, files: int = FILES_PER_KIND) -> Iterator[Sample]:
    """Some files of each kind at HEAD. The hashes of their contents choose them, so no seed is needed."""
    taken: dict[str, set[str]] = defaultdict(set)
    for path, text in _texts(repository):
        kind = _kind(path, text)
        quota = taken[kind + " instructions" * bool(INSTRUCTIONS.search(path))]
        digest = hashlib.sha256(text.encode()).hexdigest()
        if len(quota) < files and digest not in quota:
            quota.add(digest)
            yield Sample(str(repository), path, kind, text, counter("claude", tokenizer).count(text))


def numbered(samples: list[Sample], tokenizer: str) -> list[Sample]:
    """Copies of some of the code and the English, with line numbers in each form by turns."""
    chosen = [each for each in samples if each.kind in ("code", "English")][::NUMBERED_EVERY]
    copies = []
    for each, form in zip(chosen, cycle(LINE_NUMBERS)):
        text = "\n".join(form.format(number) + line for number, line in enumerate(each.text.split("\n"), 1))
        tokens = counter("claude", tokenizer).count(text)
        copies.append(replace(each, path="", kind="with line numbers", text=text, tokens=tokens))
    return copies


def _texts(repository: Path) -> Iterator[tuple[str, str]]:
    git = ["git", "-C", str(repository)]
    listing = subprocess.run([*git, "ls-tree", "-rz", "HEAD"], capture_output=True, check=True, encoding="utf-8")
    blobs = {
        blob: path
        for blob, path in re.findall(r"100[0-7]{3} blob (\w+)\t([^\0]+)", listing.stdout)
        if PurePosixPath(path).suffix in _PROSE | _TABLES | _CODE
    }
    with subprocess.Popen([*git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        assert reader.stdin
        assert reader.stdout
        for blob in sorted(blobs):
            reader.stdin.write(f"{blob}\n".encode())
            reader.stdin.flush()
            size = reader.stdout.readline().split()[-1]
            data = reader.stdout.read(int(size) + 1)[:-1] if size != b"missing" else b""
            if len(data) >= MIN_BYTES:
                yield blobs[blob], data.decode(errors="replace")[:MAX_CHARACTERS]


def _kind(path: str, text: str) -> str:
    suffix = PurePosixPath(path).suffix
    if suffix in _CODE:
        return "code"
    if suffix in _TABLES or sum(map(len, re.findall(r"(?m)^\|.*", text))) > len(text) / 2:
        return "tables"
    for kind, letters, share in _SCRIPTS:
        if len(re.findall(letters, text)) > share * len(text):
            return kind
    is_foreign = len(_FOREIGN.findall(text)) > len(_ENGLISH.findall(text)) / 2 + 1
    accents = len(re.findall("[\u00c0-\u00d6\u00d8-\u024f]", text))
    return "other Latin" if is_foreign or accents > len(text) / 200 else "English"
