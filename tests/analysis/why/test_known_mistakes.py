"""`why` names the causes that no decision records, and finds a phrase where it is lost or nearly is."""

import pytest

from ctxsim import Read
from tests.analysis.checks.memory_cases import AGENT
from tests.analysis.checks.support import RULE, project_of, rule
from tests.support import recordings
from tests.support.trees import lay_out

OLD_MEMORY = "~/.claude/projects/-home-dev-old/memory/MEMORY.md"
SKILL = "~/lib/.claude/skills/a/SKILL.md"
SETTINGS = ".claude/settings.json"

# fmt: off
CAUSES = [
    ({"CLAUDE.md": f"See @{RULE}", RULE: "A"}, RULE, "Without this import it would load anyway, as a rule."),
    ({"CLAUDE.md": "@a.md\n@b.md", "b.md": "@a.md", "a.md": "A"}, "a.md", "anyway, since b.md:1 imports it too."),
    ({"CLAUDE.md": "@READNE.md", "README.md": "A"}, "README.md", "Did you mean `@README.md`?"),
    ({"CLAUDE.md": "```\n@a.md", "a.md": "A"}, "a.md", "CLAUDE.md:2: A code fence is not closed"),
    ({"CLAUDE.md": "@a.md", "a.md": "A", SETTINGS: '{"claudeMdExcludes": ["**/a.md"]}'}, "a.md", "has `**/a.md`"),
    ({RULE: rule("**/r.md")}, RULE, "is the rule itself"),
    ({"~/CLAUDE.md": "A"}, "~/CLAUDE.md", "looks in every folder above the launch folder, and ~ is one"),
    ({OLD_MEMORY: "A"}, OLD_MEMORY, "If this project was moved or renamed"),
    ({OLD_MEMORY: "A"}, OLD_MEMORY.replace("old", "proj"), "If this project was moved or renamed"),
    ({SETTINGS: '{"autoMemoryDirectory": "n"}', "n/MEMORY.md": "A"}, "n/MEMORY.md", "ignores the relative `n`"),
    ({SETTINGS: '{"permissions": {"additionalDirectories": ["../lib"]}}', SKILL: "A"}, SKILL, "`--add-dir ../lib`"),
]
# fmt: on


@pytest.mark.parametrize(("files", "path", "says"), CAUSES, ids=lambda value: value if isinstance(value, str) else "")
def test_the_cause_is_named(files, path, says):
    assert says in project_of(files).start().why(path).message


def test_an_agents_memory_from_a_subfolder():
    why = project_of(AGENT, cwd="web").start().why("../.claude/agent-memory/a/MEMORY.md")
    assert "Launch Claude Code in ~/proj" in why.message


def test_an_imported_path_rule_would_not_load_anyway():
    assert "anyway" not in project_of({"CLAUDE.md": f"@{RULE}", RULE: rule("*.ts")}).start().why(RULE).message


def test_a_read_that_gives_the_first_page_has_not_failed():
    step = project_of({"a.md": "A line of text.\n" * 8000}).start().apply(Read("a.md")).steps[-1]
    assert [decision.reason for decision in step.decisions if decision.path.endswith("a.md")] == ["read_in_part"]


@pytest.mark.parametrize(
    ("case", "phrase", "says"),
    [
        ("55750-start-hook-preview", "Ask before a refund", "15,433 characters, which is past the cap of 10,000"),
        ("65120-tool-hook-plain-output", "MARK_PLAIN", '"additionalContext": "TEXT"'),
    ],
)
def test_a_phrase_that_a_hook_prints_in_vain(case, phrase, says):
    (match,) = recordings.play(recordings.load(f"reports/{case}")).find(phrase)
    assert not match.loaded
    assert says in match.why.message


@pytest.mark.parametrize("line", ["Pushing to `main` is forbidden.", "**Pushing** to [main](a.md) is _forbidden_"])
def test_a_near_match(cli, tmp_path, line):
    scenario = "events:\n  - expect: {text: Pushing to main is forbidden}\n"
    folder = lay_out(tmp_path, {"CLAUDE.md": f"# Git\n{line}\n", "s.yaml": scenario})
    asked = ("why", "--text", "Pushing to main is forbidden", "-C", folder)
    for result in (cli(*asked), cli("run", folder / "s.yaml", "-C", folder)):
        assert f"CLAUDE.md:2 nearly does, and is in context: “{line}”" in " ".join(result.out.split())
    document = cli(*asked, "--json").json
    assert (document["matches"], [near["line"] for near in document["near"]]) == ([], [2])
