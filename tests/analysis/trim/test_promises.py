"""What holds for every proposal: its figure is exact, no text is lost, and a second run is empty."""

import random

import pytest

from ctxsim import Project
from ctxsim.analysis.loss import fates
from ctxsim.analysis.loss.reachable import Reachable
from ctxsim.analysis.trim.plans import KINDS
from tests.analysis.trim.support import PROJECTS

SPELLINGS = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no last line end": lambda text: text.removesuffix("\n"),
}


def assert_promises(project, proposals):
    before = Reachable(project._inputs.conversation)
    for ids, saves in (*(([each.id], each.saves) for each in proposals), ([], proposals.choose().saves)):
        chosen = proposals.choose(*ids)
        after = project.with_files(chosen.changes)
        assert proposals.startup_tokens - after.start().context.tokens == saves > 0
        assert fates.losses(before, after._inputs.conversation) == []
    assert after.trim() == []


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("kind", PROJECTS)
def test_each_kind(kind, spelling):
    # A byte order mark hides the frontmatter of a skill from some versions, which is not the subject here.
    spelled = {path: text if "SKILL" in path else SPELLINGS[spelling](text) for path, text in PROJECTS[kind].items()}
    project = Project.from_files(spelled)
    proposals = project.trim()
    assert {(each.kind, each.effect) for each in proposals} == {(kind, KINDS[kind])}
    assert_promises(project, proposals)
    if spelling == "windows":
        texts = [text for path, text in proposals.choose().changes.items() if text and path.endswith(".md")]
        assert [text for text in texts if "\n" in text.replace("\r\n", "")] == []


@pytest.mark.parametrize("seed", range(6))
def test_mixed_set_ups(seed):
    chance, files = random.Random(seed), {}
    kinds = chance.sample(sorted(PROJECTS), 6)
    for path, text in (pair for kind in kinds for pair in PROJECTS[kind].items()):
        files[path] = f"{files[path]}\n{text}" if path in files else text
    project = Project.from_files(files, client=chance.choice(Project.CLIENTS))
    proposals = project.trim()
    assert {each.kind for each in proposals} == set(kinds)
    assert [each.saves for each in proposals] == sorted((each.saves for each in proposals), reverse=True)
    assert_promises(project, proposals)
    first, *others = proposals
    left = project.with_files(proposals.choose(first.id).changes).trim()
    assert {each.id for each in left} == {each.id for each in others}
