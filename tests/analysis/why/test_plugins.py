"""Why a part of a plugin, or what a policy forbids, is not in context."""

import pytest

from tests.support import recordings


@pytest.mark.parametrize(
    ("case", "path", "words"),
    [
        ("plugin-in-skills-folder", ".claude/skills/team/skills/in/SKILL.md", "lack of trust"),
        ("plugin-in-skills-folder", "~/.claude/skills/off/SKILL.md", "enabledPlugins turns it off"),
        ("plugin-in-skills-folder", "~/.claude/skills/shy/agents/e.md", "defaultEnabled turns it off"),
        ("plugin-only-everything", ".claude/skills/project/SKILL.md", "strictPluginOnlyCustomization"),
        ("plugin-only-everything", "api/.claude/skills/n/SKILL.md", "strictPluginOnlyCustomization"),
        ("plugin-only-hooks", "/etc/claude-code/.claude/skills/managed/SKILL.md", "CLAUDE_CODE_DISABLE_POLICY_SKILLS"),
        ("plugin-forces-style", ".claude/output-styles/own.md", "force-for-plugin"),
        ("plugin-forces-style", "/srv/one/output-styles/a.md", "force-for-plugin"),
        ("plugin-entry-details", "/srv/shop/skills/b/SKILL.md", "does not count it among its skills"),
        ("plugin-entry-details", "/srv/shop/same/skills/a/SKILL.md", "strict: false"),
    ],
)
def test_the_answer_names_the_cause(case, path, words):
    answer = recordings.play(recordings.load(f"plugins/{case}")).why(path)
    assert not answer.loaded
    assert words in " ".join(str(answer).split())
