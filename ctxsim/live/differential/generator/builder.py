"""A random case while it is being built."""

import json
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from ctxsim import paths
from ctxsim.live.case import HOME, PROJECT

T = TypeVar("T")
Entry = dict[str, Any]
"""An event, as a case's file has it."""

MANAGED = "/etc/claude-code"
TOPICS = {
    "added folders": 0.2,
    "agents": 0.25,
    "AGENTS.md": 0.4,
    "denials": 0.08,
    "excludes": 0.25,
    "full windows": 0.45,
    "hooks": 0.25,
    "imports": 0.7,
    "large files": 0.12,
    "links": 0.3,
    "markup": 0.5,
    "memory": 0.35,
    "models": 0.3,
    "odd patterns": 0.4,
    "parallel calls": 0.35,
    "partial reads": 0.5,
    "plugins": 0.12,
    "policies": 0.2,
    "prompts": 0.12,
    "rules": 0.8,
    "servers": 0.08,
    "skills": 0.3,
    "switches": 0.18,
}
"""The share of seeds that has each. Leaving topics out lets the others meet more often than if every case had all."""


class CaseBuilder:
    """Every path is absolute until the case is written."""

    def __init__(self, seed: int) -> None:
        self.seed, self.random = seed, Random(seed)
        self.topics = [topic for topic, share in TOPICS.items() if self.chance(share)]
        self.files: dict[str, Any] = {}
        self.settings: dict[str, dict[str, Any]] = {}
        """By path; under `--settings`, those of the command line."""
        self.project_state: dict[str, dict[str, Any]] = {}
        """The entries of `projects` in `.claude.json`."""
        self.env: dict[str, str] = {}
        self.args: list[str] = []

        self.cwd = self.launch = PROJECT
        """The launch folder's real path, and the path by which it is entered."""
        self.project_root = PROJECT
        self.config = f"{HOME}/.claude"
        self.folders: list[str] = []
        """Those below the launch folder."""
        self.elsewhere: list[str] = []
        """Other folders with files: added ones, and those beside the launch folder."""
        self.added: list[str] = []

        self.sources: list[str] = []
        self.instructions: list[str] = []
        self.rules: list[str] = []
        self.aliases: list[str] = []
        """Paths of files that lead through a link."""
        self.hook_outputs: dict[str, str] = {}
        """The hook event that prints each of these files."""
        self.skills: list[str] = []
        self.agents: list[str] = []
        self.has_skills_with_paths = False
        self.has_large_window = True
        """Whether the model is sure to take a million tokens."""
        self.waits_for_refusal = False
        """Whether Claude Code is sure to compact only when the API refuses a request."""
        self.any_order = False
        self._marks = 0

    def has(self, topic: str, share: float = 1) -> bool:
        return topic in self.topics and self.chance(share)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def some(self, choices: Sequence[T], least: int, most: int) -> list[T]:
        return self.random.sample(choices, min(len(choices), self.random.randint(least, most)))

    def times(self, least: int, most: int) -> range:
        return range(self.random.randint(least, most))

    def mark(self, kind: str) -> str:
        """Return a word that no other text has, and that is not the start of another."""
        self._marks += 1
        return f"MARK_{self._marks}_{kind}"

    def is_free(self, path: str) -> bool:
        blocked = any(self.files.get(above, {"dir": True}) != {"dir": True} for above in paths.lineage(path)[:-1])
        return not blocked and not any(paths.is_within(other, path) for other in self.files)

    def put(self, path: str, content: Any) -> bool:
        """Add a file, unless something stands in its way."""
        if free := self.is_free(path):
            self.files[path] = content
        return free

    def link(self, path: str, target: str) -> bool:
        written = target if self.chance(0.3) else paths.relative(target, paths.parent(path)) or "."
        return self.put(path, {"symlink": written})

    def layer(self, *sources: str) -> dict[str, Any]:
        """Return the settings of one of these layers, by default of any."""
        places = {
            "user": [f"{self.config}/settings.json"],
            "project": [f"{self.cwd}/.claude/settings.json"] * 3 + [f"{self.project_root}/.claude/settings.json"],
            "local": [f"{self.cwd}/.claude/settings.local.json", f"{self.project_root}/.claude/settings.local.json"],
            "flag": ["--settings"],
            "managed": [f"{MANAGED}/managed-settings.json"] * 2 + [f"{MANAGED}/managed-settings.d/10-team.json"],
        }
        source = self.pick(sources or ("user", "project", "project", *places))
        return self.settings.setdefault(self.pick(places[source]), {})

    def set_variable(self, name: str, value: str) -> None:
        (self.env if self.chance(0.65) else self.layer().setdefault("env", {}))[name] = value

    def deny(self, rule: str) -> None:
        self.layer().setdefault("permissions", {}).setdefault("deny", []).append(rule)

    def shuffled_files(self) -> dict[str, Any]:
        """Return the files as they are now. Their order is that of their modification times."""
        return dict(self.random.sample(list(self.files.items()), len(self.files)))

    def written(self, files: Mapping[str, Any], events: Sequence[Entry]) -> dict[str, Any]:
        case = {
            "about": f"Seed {self.seed}: {', '.join(self.topics)}.",
            "files": {short(path): content for path, content in files.items()},
            "cwd": self.launch != PROJECT and short(self.launch),
            "env": self.env,
            "args": self.args,
            "any_order": self.any_order,
            "events": events,
        }
        return {key: value for key, value in case.items() if value or key == "files"}


def short(path: str) -> str:
    """Return a path as a case names it."""
    if path.startswith(f"{PROJECT}/"):
        return paths.relative(path, PROJECT)
    return f"~{path.removeprefix(HOME)}" if path.startswith(f"{HOME}/") else path


def frontmatter(fields: Mapping[str, Any]) -> str:
    """JSON values are YAML too."""
    return "---\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items()) + "---\n"
