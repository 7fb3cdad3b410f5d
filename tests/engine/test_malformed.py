"""A malformed file is passed over with a decision, and the rest of the answer stands."""

import json

import pytest

from ctxsim import Project
from ctxsim.engine.decisions import Reason
from ctxsim.fs.interface import Link

SOUND = {
    "CLAUDE.md": "Root.",
    ".claude/agents/good.md": "---\nname: good\ndescription: d\n---\nBody.",
    ".claude/skills/good/SKILL.md": "Good.",
    "kit/skills/k/SKILL.md": "---\ndescription: d\n---\n",
}
ALL = {None, "good", "kit:k"}
BAD_HOOK = json.dumps({"hooks": {"SessionStart": [{"hooks": [{"type": "command"}]}]}})


@pytest.mark.parametrize(
    ("path", "content", "reason", "names"),
    [
        (".claude/agents/bad.md", "No frontmatter.", Reason.MALFORMED, ALL),
        (".claude/agents/bad.md", "---\nname: [\n- x\n---\n", Reason.MALFORMED, ALL),
        (".claude/agents/bad.md", "---\nname: 5\ndescription: d\n---\n", Reason.MALFORMED, ALL),
        (".claude/agents/bad.md", "---\nname: a\ndescription: d\n---\n".encode("utf-16"), Reason.MALFORMED, ALL),
        (".claude/skills/bad.md", "A skill needs a folder.", Reason.NOT_A_SKILL, ALL),
        (".claude/skills/bad/SKILL.md", Link("nowhere"), Reason.NOT_A_FILE, ALL),
        (".claude/settings.json", BAD_HOOK, Reason.MALFORMED, ALL),
        (".claude/settings.json", '{"outputStyle": "nope"}', Reason.MALFORMED, ALL),
        (".claude/settings.json", '{"enabledPlugins": ["kit"]}', Reason.INVALID, ALL),
        (".mcp.json", "{", Reason.MALFORMED, ALL),
        ("kit/hooks/hooks.json", "{", Reason.MALFORMED, ALL),
        ("kit/hooks/hooks.json", BAD_HOOK, Reason.MALFORMED, ALL),
        ("kit/.claude-plugin/plugin.json", "[]", Reason.MALFORMED, ALL - {"kit:k"}),
    ],
)
def test_the_rest_stands(path, content, reason, names):
    [step] = Project.from_files(SOUND | {path: content}, args=["--plugin-dir", "kit"]).start().steps
    assert {item.name for item in step.context} == names
    assert reason in {made.reason for made in step.decisions if made.path.startswith(f"/home/dev/proj/{path}")}
